// Package storetest checks that a [store.Store] keeps its contract.
package storetest

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/director/director/drivers/store"
)

// Run checks the stores that open returns. It calls open once for each subtest;
// each store must be empty, and open arranges any clean-up.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	for _, check := range []struct {
		name string
		run  func(subject)
	}{
		{"Versions", versions},
		{"Delete", deletion},
		{"Bodies", bodies},
		{"Scopes", scopes},
		{"Order", order},
		{"Paging", paging},
		{"HostileKeys", hostileKeys},
		{"BadKeys", badKeys},
		{"AllOrNone", allOrNone},
		{"Expiry", expiry},
		{"Sweep", sweep},
		{"Cancelled", cancelled},
		{"RacingPuts", racingPuts},
		{"RacingDeletes", racingDeletes},
		{"RacingUpdates", racingUpdates},
		{"CrossingPuts", crossingPuts},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(subject{t, open(t)}) })
	}
}

// A subject is the store under test, with assertions about it.
type subject struct {
	*testing.T
	store store.Store
}

func key(id string) store.Key { return store.Key{Kind: "kind", Center: "c", Session: "s", ID: id} }

func everything() store.Query { return store.Query{Kind: "kind", Center: "c", Session: "s"} }

func doc(id string, version int64, body string) store.Document {
	return store.Document{Key: key(id), Version: version, Body: []byte(body)}
}

func (s subject) put(want error, docs ...store.Document) {
	s.Helper()
	if err := s.store.Put(s.Context(), docs...); !errors.Is(err, want) {
		s.Fatalf("Put = %v, want %v", err, want)
	}
}

func (s subject) delete(want error, k store.Key, version int64) {
	s.Helper()
	if err := s.store.Delete(s.Context(), k, version); !errors.Is(err, want) {
		s.Fatalf("Delete(%q, %d) = %v, want %v", k, version, err, want)
	}
}

func (s subject) has(want store.Document) store.Document {
	s.Helper()
	got, err := s.store.Get(s.Context(), want.Key)
	if err != nil {
		s.Fatalf("Get(%q): %v", want.Key, err)
	}
	s.same(got, want)
	return got
}

func (s subject) same(got, want store.Document) {
	s.Helper()
	if got.Key != want.Key || got.Version != want.Version || !got.Expires.Equal(want.Expires) || !bytes.Equal(got.Body, want.Body) {
		const form = "%q, version %d, expiring %v, body %.80q"
		s.Fatalf("got "+form+"\nwant "+form,
			got.Key, got.Version, got.Expires, got.Body, want.Key, want.Version, want.Expires, want.Body)
	}
}

func (s subject) lacks(k store.Key) {
	s.Helper()
	if _, err := s.store.Get(s.Context(), k); !errors.Is(err, store.ErrNotFound) {
		s.Fatalf("Get(%q) = %v, want %v", k, err, store.ErrNotFound)
	}
}

func (s subject) lists(q store.Query, want ...string) []store.Document {
	s.Helper()
	docs, err := s.store.List(s.Context(), q)
	var ids []string
	for _, d := range docs {
		ids = append(ids, d.ID)
	}
	if err != nil || !slices.Equal(ids, want) {
		s.Fatalf("List(%+v) = %q, %v; want %q", q, ids, err, want)
	}
	return docs
}
