package sqlite

import (
	"context"
	"slices"
	"sync"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/internal/sqlstore"
)

// A queue lets the Puts that arrive during one commit share the next. There is
// one writer, and most of a commit is the wait for the disk.
type queue struct {
	*sqlstore.Store
	// turn is held by the caller that commits for all who wait.
	turn    chan struct{}
	mu      sync.Mutex
	waiting []*put
}

type put struct {
	docs []store.Document
	done chan error
}

func newQueue(s *sqlstore.Store) *queue { return &queue{Store: s, turn: make(chan struct{}, 1)} }

// Get is over sooner than the goroutines that would watch its context are started.
func (q *queue) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if err := ctx.Err(); err != nil {
		return store.Document{}, err
	}
	return q.Store.Get(context.WithoutCancel(ctx), key)
}

func (q *queue) Put(ctx context.Context, docs ...store.Document) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p := &put{docs, make(chan error, 1)}
	q.mu.Lock()
	q.waiting = append(q.waiting, p)
	q.mu.Unlock()
	select {
	case err := <-p.done:
		return err
	case <-ctx.Done():
		if q.withdraw(p) {
			return ctx.Err()
		}
	case q.turn <- struct{}{}:
		q.commit(ctx, p)
		<-q.turn
	}
	return <-p.done
}

func (q *queue) withdraw(p *put) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := len(q.waiting)
	q.waiting = slices.DeleteFunc(q.waiting, func(other *put) bool { return other == p })
	return len(q.waiting) < before
}

// commit writes all that waits, unless the last commit took the caller's own.
func (q *queue) commit(ctx context.Context, own *put) {
	if len(own.done) > 0 {
		return
	}
	q.mu.Lock()
	puts := q.waiting
	q.waiting = nil
	q.mu.Unlock()
	if len(puts) == 1 {
		own.done <- q.Store.Put(ctx, own.docs...)
		return
	}
	groups := make([][]store.Document, len(puts))
	for i, p := range puts {
		groups[i] = p.docs
	}
	for i, err := range q.PutEach(context.WithoutCancel(ctx), groups) {
		puts[i].done <- err
	}
}
