// Package docstore gives a store's documents their types.
package docstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/director/director/drivers/store"
)

// A Table is the documents of one kind, centre and session, as values of T.
type Table[T any] struct {
	Store                 store.Store
	Kind, Center, Session string
	// TTL is how long a document lives after each write. Zero means for ever.
	TTL time.Duration
}

// Key returns the key of the document with this id.
func (t Table[T]) Key(id string) store.Key {
	return store.Key{Kind: t.Kind, Center: t.Center, Session: t.Session, ID: id}
}

// Get returns a value and its version.
func (t Table[T]) Get(ctx context.Context, id string) (T, int64, error) {
	doc, err := t.Store.Get(ctx, t.Key(id))
	if err != nil {
		var zero T
		return zero, 0, fmt.Errorf("%s %q: %w", t.Kind, id, err)
	}
	value, err := t.decode(doc)
	return value, doc.Version, err
}

// List returns values by id. It fills in the kind, centre and session of q.
func (t Table[T]) List(ctx context.Context, q store.Query) ([]T, error) {
	q.Kind, q.Center, q.Session = t.Kind, t.Center, t.Session
	docs, err := t.Store.List(ctx, q)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(docs))
	for i, doc := range docs {
		if values[i], err = t.decode(doc); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Document encodes a value, for a [store.Store.Put] of several at once.
func (t Table[T]) Document(id string, version int64, value T) (store.Document, error) {
	body, err := json.Marshal(value)
	doc := store.Document{Key: t.Key(id), Version: version, Body: body}
	if t.TTL > 0 {
		doc.Expires = time.Now().Add(t.TTL)
	}
	return doc, err
}

// Put writes a value over the given version, as [store.Store.Put] does.
func (t Table[T]) Put(ctx context.Context, id string, version int64, value T) error {
	doc, err := t.Document(id, version, value)
	if err != nil {
		return err
	}
	return t.Store.Put(ctx, doc)
}

// Update reads a value, or the zero value when there is none, lets change edit
// it and writes it back. It starts again when someone else wrote first, so
// change may run more than once. An error from change is returned unwritten.
func (t Table[T]) Update(ctx context.Context, id string, change func(value *T, exists bool) error) (T, error) {
	for {
		value, version, err := t.Get(ctx, id)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return value, err
		}
		if err := change(&value, version > 0); err != nil {
			return value, err
		}
		if err := t.Put(ctx, id, version, value); !errors.Is(err, store.ErrConflict) {
			return value, err
		}
	}
}

func (t Table[T]) decode(doc store.Document) (T, error) {
	var value T
	if err := json.Unmarshal(doc.Body, &value); err != nil {
		return value, fmt.Errorf("stored %s %q is damaged: %w", t.Kind, doc.ID, err)
	}
	return value, nil
}
