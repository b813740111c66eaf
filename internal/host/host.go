// Package host runs other people's Executors, for the local Control and for Race Control.
package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/sequence"
)

// Executors are one for each session that asks. Each is made at its first request, is asked one
// thing at a time, and is closed only when idle. Losing one loses only a model's cache.
type Executors struct {
	// New makes one. Nil means executor.Rules.
	New func() executor.Executor
	// Patience is how long closing waits for one that is busy, which is then closed whenever it returns. Zero means no limit.
	Patience time.Duration

	mu       sync.Mutex
	running  map[string]*hosted
	shutDown bool
}

type hosted struct {
	usedAt time.Time
	// The one place in busy guards executor. Closing keeps it for good.
	busy     chan struct{}
	executor executor.Executor
}

// Next asks a session's Executor.
func (e *Executors) Next(ctx context.Context, session string, r executor.Request) (sequence.Decision, error) {
	if e.New == nil {
		return executor.Rules{}.Next(ctx, r)
	}
	h, err := e.take(session)
	if err != nil {
		return sequence.Decision{}, err
	}
	defer func() { <-h.busy }()
	return Guarded(func() (sequence.Decision, error) {
		if h.executor == nil {
			h.executor = e.New()
		}
		return h.executor.Next(ctx, r)
	})
}

func (e *Executors) take(session string) (*hosted, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.shutDown {
		return nil, errors.New("the executor has been closed")
	}
	if e.running == nil {
		e.running = map[string]*hosted{}
	}
	if e.running[session] == nil {
		e.running[session] = &hosted{busy: make(chan struct{}, 1)}
	}
	h := e.running[session]
	select {
	case h.busy <- struct{}{}:
		h.usedAt = time.Now()
		return h, nil
	default:
		return nil, errors.New("the executor is still busy with an earlier request")
	}
}

// Release closes a session's Executor. A later request gets a new one.
func (e *Executors) Release(session string) error {
	return e.closeWhere(func(s string, _ *hosted) bool { return s == session })
}

// ReleaseIdle closes those that have not been asked for this long.
func (e *Executors) ReleaseIdle(idle time.Duration) error {
	return e.closeWhere(func(_ string, h *hosted) bool { return time.Since(h.usedAt) > idle })
}

// Close closes them all, and refuses later requests.
func (e *Executors) Close() error {
	e.mu.Lock()
	e.shutDown = true
	e.mu.Unlock()
	return e.closeWhere(func(string, *hosted) bool { return true })
}

// closeWhere closes executors side by side, since each may have a model's cache to delete.
func (e *Executors) closeWhere(leaves func(string, *hosted) bool) (err error) {
	faults, leaving := make(chan error), 0
	e.mu.Lock()
	for session, h := range e.running {
		if leaves(session, h) {
			delete(e.running, session)
			leaving++
			go func() { faults <- h.close(e.Patience) }()
		}
	}
	e.mu.Unlock()
	for range leaving {
		err = errors.Join(err, <-faults)
	}
	return err
}

func (h *hosted) close(patience time.Duration) error {
	var late <-chan time.Time
	if patience > 0 {
		late = time.After(patience)
	}
	idle, closed := make(chan struct{}), make(chan error, 1)
	go func() {
		h.busy <- struct{}{}
		close(idle)
		var err error
		if closer, ok := h.executor.(io.Closer); ok {
			_, err = Guarded(func() (struct{}, error) { return struct{}{}, closer.Close() })
		}
		closed <- err
	}()
	select {
	case <-idle:
		return <-closed
	case <-late:
		return nil
	}
}

// Guarded turns a panic in someone else's code into an error.
func Guarded[T any](do func() (T, error)) (value T, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("it panicked: %v", fault)
		}
	}()
	return do()
}
