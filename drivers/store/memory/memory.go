// Package memory is a [store.Store] that lasts as long as the process.
package memory

import (
	"bytes"
	"container/heap"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/director/director/drivers/store"
)

// A Store keeps documents in memory. Every call first frees those that have
// expired, so nobody needs to call Sweep.
type Store struct {
	mu       sync.Mutex
	shelves  map[scope]shelf
	expiring expiryQueue
}

type scope struct{ kind, center, session string }

func scopeOf(key store.Key) scope { return scope{key.Kind, key.Center, key.Session} }

type entry struct {
	store.Document
	queueIndex int // meaningful only if the document expires
}

func (e *entry) clone() store.Document {
	doc := e.Document
	doc.Body = bytes.Clone(doc.Body)
	return doc
}

// A shelf is the documents of one scope, sorted by ID.
type shelf []*entry

func (s shelf) search(id string) (int, bool) {
	return slices.BinarySearchFunc(s, id, func(e *entry, id string) int { return strings.Compare(e.ID, id) })
}

// New returns an empty Store.
func New() *Store { return &Store{shelves: map[scope]shelf{}} }

// Get implements [store.Store].
func (s *Store) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := s.lock(ctx); err != nil {
		return store.Document{}, err
	}
	defer s.mu.Unlock()
	e := s.find(key)
	if e == nil {
		return store.Document{}, store.ErrNotFound
	}
	return e.clone(), nil
}

// List implements [store.Store].
func (s *Store) List(ctx context.Context, q store.Query) ([]store.Document, error) {
	if err := s.lock(ctx); err != nil {
		return nil, err
	}
	defer s.mu.Unlock()
	if !(store.Key{ID: q.After}).Valid() {
		return nil, nil
	}
	entries := s.shelves[scope{q.Kind, q.Center, q.Session}]
	if q.After != "" {
		switch i, found := entries.search(q.After); {
		case q.Descending:
			entries = entries[:i]
		case found:
			entries = entries[i+1:]
		default:
			entries = entries[i:]
		}
	}
	count := len(entries)
	if q.Limit > 0 {
		count = min(count, q.Limit)
	}
	docs := make([]store.Document, count)
	for i := range docs {
		from := i
		if q.Descending {
			from = len(entries) - 1 - i
		}
		docs[i] = entries[from].clone()
	}
	return docs, nil
}

// Put implements [store.Store].
func (s *Store) Put(ctx context.Context, docs ...store.Document) error {
	if slices.ContainsFunc(docs, func(doc store.Document) bool { return !doc.Valid() }) {
		return store.ErrBadKey
	}
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.mu.Unlock()
	// A key that is named twice sees its own earlier write.
	versions := make(map[store.Key]int64, len(docs))
	for _, doc := range docs {
		current, written := versions[doc.Key]
		if e := s.find(doc.Key); !written && e != nil {
			current = e.Version
		}
		if doc.Version != store.AnyVersion && doc.Version != current {
			return store.ErrConflict
		}
		versions[doc.Key] = current + 1
	}
	for _, doc := range docs {
		doc.Version = versions[doc.Key]
		s.write(doc)
	}
	return nil
}

// Delete implements [store.Store].
func (s *Store) Delete(ctx context.Context, key store.Key, version int64) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	defer s.mu.Unlock()
	e := s.find(key)
	if e == nil {
		return store.ErrNotFound
	}
	if version != store.AnyVersion && version != e.Version {
		return store.ErrConflict
	}
	s.remove(e)
	return nil
}

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context) error {
	if err := s.lock(ctx); err != nil {
		return err
	}
	s.mu.Unlock()
	return nil
}

// lock takes the mutex and drops what has expired, unless ctx is done.
func (s *Store) lock(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	for now := time.Now(); len(s.expiring) > 0 && !s.expiring[0].Expires.After(now); {
		s.remove(s.expiring[0])
	}
	return nil
}

func (s *Store) find(key store.Key) *entry {
	entries := s.shelves[scopeOf(key)]
	if i, found := entries.search(key.ID); found {
		return entries[i]
	}
	return nil
}

func (s *Store) write(doc store.Document) {
	e := &entry{Document: doc}
	e.Body = bytes.Clone(doc.Body)
	if !doc.Expires.IsZero() {
		e.Expires = time.UnixMilli(doc.Expires.UnixMilli())
		heap.Push(&s.expiring, e)
	}
	entries := s.shelves[scopeOf(doc.Key)]
	if i, found := entries.search(doc.ID); found {
		s.unqueue(entries[i])
		entries[i] = e
	} else {
		s.shelves[scopeOf(doc.Key)] = slices.Insert(entries, i, e)
	}
}

func (s *Store) remove(e *entry) {
	s.unqueue(e)
	where := scopeOf(e.Key)
	entries := s.shelves[where]
	switch i, _ := entries.search(e.ID); {
	case len(entries) == 1:
		delete(s.shelves, where)
	case i == 0: // histories expire from the front, so that must not shift the rest
		entries[0] = nil
		s.shelves[where] = entries[1:]
	default:
		s.shelves[where] = slices.Delete(entries, i, i+1)
	}
}

func (s *Store) unqueue(e *entry) {
	if !e.Expires.IsZero() {
		heap.Remove(&s.expiring, e.queueIndex)
	}
}
