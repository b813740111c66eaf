package sqlite

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/director/director/drivers/store"
)

func TestPutsThatShareACommitKeepTheirOwnOutcomes(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "shared.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	doc := func(id string) store.Document {
		return store.Document{Key: store.Key{Kind: "k", ID: id}, Body: []byte("1")}
	}
	leaving, leave := context.WithCancel(t.Context())
	defer leave()
	puts := []struct {
		ctx  context.Context
		docs []store.Document
		want error
	}{
		{leaving, []store.Document{doc("withdrawn")}, context.Canceled},
		{t.Context(), []store.Document{doc("a"), doc("b")}, nil},
		{t.Context(), []store.Document{doc("undone"), doc("b")}, store.ErrConflict},
		{t.Context(), []store.Document{doc("a")}, store.ErrConflict},
		{t.Context(), []store.Document{doc("refused"), doc("\x00")}, store.ErrBadKey},
		{t.Context(), []store.Document{doc("c")}, nil},
	}
	q, outcomes := s.documents.(*queue), make([]chan error, len(puts))
	q.turn <- struct{}{}
	for i, p := range puts {
		outcomes[i] = make(chan error, 1)
		go func() { outcomes[i] <- s.Put(p.ctx, p.docs...) }()
		for queued := 0; queued <= i; time.Sleep(time.Millisecond) {
			q.mu.Lock()
			queued = len(q.waiting)
			q.mu.Unlock()
		}
	}
	leave()
	for i, p := range puts {
		if err := <-outcomes[i]; !errors.Is(err, p.want) {
			t.Errorf("put %d: %v, want %v", i, err, p.want)
		}
		if i == 0 {
			<-q.turn
		}
	}
	docs, err := s.List(t.Context(), store.Query{Kind: "k"})
	var ids string
	for _, d := range docs {
		ids += d.ID
	}
	if err != nil || ids != "abc" {
		t.Errorf("stored %q (%v), want abc", ids, err)
	}
}
