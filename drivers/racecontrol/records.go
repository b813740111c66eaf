package racecontrol

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/original"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	planLife = 7 * 24 * time.Hour
	// passingLife is for what is of no use once a broadcast is over.
	passingLife = 24 * time.Hour
)

// The kinds of document that more than one place must name. A docstore.History chooses the last two.
const kindToken, kindCenter, kindSession, kindState, kindAired, kindFeedback = "token-hash", "center", "session", "state", "aired", "feedback"

// A scope is a centre and one of its sessions as a request found them. Every key that it makes holds the centre.
type scope struct {
	h       *Handler
	center  storedCenter
	session api.Session
}

func (h *Handler) centers() docstore.Table[storedCenter] {
	return docstore.Table[storedCenter]{Store: h.store, Kind: kindCenter}
}

// table returns one of the centre's tables. Those below are keyed by session id.
func table[T any](b *scope, kind string, life time.Duration) docstore.Table[T] {
	return docstore.Table[T]{Store: b.h.store, Kind: kind, Center: b.center.ID, TTL: life}
}

// sessionTable returns a table of which each session has its own.
func sessionTable[T any](b *scope, kind string, life time.Duration) docstore.Table[T] {
	return docstore.Table[T]{Store: b.h.store, Kind: kind, Center: b.center.ID, Session: b.session.ID, TTL: life}
}

func (b *scope) sessions() docstore.Table[api.Session] { return table[api.Session](b, kindSession, 0) }
func (b *scope) states() docstore.Table[state]         { return table[state](b, kindState, 0) }
func (b *scope) briefs() docstore.Table[planner.Brief] { return table[planner.Brief](b, "brief", 0) }
func (b *scope) plans() docstore.Table[storedPlan]     { return table[storedPlan](b, "plan", planLife) }

func (b *scope) memories() docstore.Table[original.Memory] {
	return table[original.Memory](b, "memory", passingLife)
}

func (b *scope) inboxes() docstore.Table[original.Inbox] {
	return table[original.Inbox](b, "inbox", passingLife)
}

// libraries holds one document, under the centre's id.
func (b *scope) libraries() docstore.Table[[]sequence.PortableSequence] {
	return table[[]sequence.PortableSequence](b, "library", 0)
}

// find reads a session. Another centre's is as unknown as one that never was.
func (b *scope) find(ctx context.Context, id string) (err error) {
	b.session, _, err = b.sessions().Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) || b.session.Status == statusDeleted {
		return errNoSession()
	}
	return err
}

func errNoSession() error {
	return refusef(http.StatusNotFound, "the centre has no such session; GET /api/sessions lists them")
}

// getOrZero reads a value that need not exist.
func getOrZero[T any](ctx context.Context, t docstore.Table[T], id string) (T, int64, error) {
	value, version, err := t.Get(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return value, version, err
}

// writes is a Store whose Puts are held back, to be committed all or none.
type writes struct {
	store.Store
	docs []store.Document
	err  error
}

func (h *Handler) writes() *writes { return &writes{Store: h.store} }

// routine marks writes that renew a lease and change nothing else in its state, so that no rig's standing need be read again.
func (w *writes) routine(h *Handler) { w.Store = h.store.Store }

func (w *writes) Put(_ context.Context, docs ...store.Document) error {
	w.docs = append(w.docs, docs...)
	return nil
}

func write[T any](w *writes, t docstore.Table[T], id string, version int64, value T) store.Document {
	doc, err := t.Document(id, version, value)
	w.docs, w.err = append(w.docs, doc), cmp.Or(w.err, err)
	return doc
}

func (w *writes) has(kind string) bool {
	return slices.ContainsFunc(w.docs, func(d store.Document) bool { return d.Kind == kind })
}

// erase deletes documents with the rest, by making them expire.
func (w *writes) erase(keys ...store.Key) {
	for _, key := range keys {
		w.docs = append(w.docs, store.Document{Key: key, Version: store.AnyVersion, Expires: time.UnixMilli(1), Body: []byte("null")})
	}
}

func (w *writes) commit(ctx context.Context) error {
	if w.err != nil || len(w.docs) == 0 {
		return w.err
	}
	return w.Store.Put(ctx, w.docs...)
}

// retrying repeats a read and its conditional write until nobody else writes in between.
func retrying(do func() error) error {
	for {
		if err := do(); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}

// idCount is the range of the count that ends an id. Each handler starts its own at random.
const idCount = 10_000_000

// newID sorts by the time of making, as a rig's sequence ids do.
func (h *Handler) newID(prefix string) string {
	return fmt.Sprintf("%s_%013d_%07d", prefix, time.Now().UnixMilli(), h.ids.Add(1)%idCount)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// fingerprint changes when any of the values does. They came from JSON, and so go back into it.
func fingerprint(values ...any) string {
	data, _ := json.Marshal(values)
	return digest(data)[:24]
}
