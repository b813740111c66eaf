// Package logqueue lets a broadcast write to a terminal or a log that may stall.
package logqueue

import (
	"context"
	"log/slog"
	"sync"
)

// maxUnlogged is how many records wait for a Logger that has stalled. Later ones are counted and dropped.
const maxUnlogged = 1000

// A Queue does writes in the background, in order, so that a slow one holds nothing up.
type Queue struct {
	mu      sync.Mutex
	waiting []func()
	dropped int
	// idle is closed when the queue has been emptied. It is nil while nothing is being written.
	idle chan struct{}
	// deferred is set by Begin. Before that, records are written at once.
	deferred bool
	logger   *slog.Logger
}

// New returns a Queue that tells logger how many writes it has dropped.
func New(logger *slog.Logger) *Queue { return &Queue{logger: logger} }

// Wrap returns a logger that writes through a Queue. One that already does is returned as it is.
func Wrap(logger *slog.Logger) (*slog.Logger, *Queue) {
	if h, queued := logger.Handler().(queuedHandler); queued {
		return logger, h.queue
	}
	q := New(logger)
	return slog.New(queuedHandler{logger.Handler(), q}), q
}

// Begin moves the writes to the background.
func (q *Queue) Begin() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.deferred = true
}

// Add does a write, and after Begin never waits for it.
func (q *Queue) Add(write func()) {
	q.mu.Lock()
	deferred := q.deferred
	switch {
	case !deferred:
	case len(q.waiting) >= maxUnlogged:
		q.dropped++
	default:
		if q.waiting = append(q.waiting, write); q.idle == nil {
			q.idle = make(chan struct{})
			go q.drain()
		}
	}
	if q.mu.Unlock(); !deferred {
		write()
	}
}

func (q *Queue) drain() {
	for {
		q.mu.Lock()
		batch, dropped := q.waiting, q.dropped
		if q.waiting, q.dropped = nil, 0; len(batch) == 0 {
			close(q.idle)
			q.idle = nil
			q.mu.Unlock()
			return
		}
		q.mu.Unlock()
		for _, write := range batch {
			write()
		}
		if dropped > 0 {
			q.logger.Warn("the log could not keep up", "dropped", dropped)
		}
	}
}

// Flush waits until all that is queued has been written, or ctx ends.
func (q *Queue) Flush(ctx context.Context) {
	q.mu.Lock()
	idle := q.idle
	q.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		}
	}
}

// queuedHandler is a slog.Handler that writes through a Queue.
type queuedHandler struct {
	slog.Handler
	queue *Queue
}

func (h queuedHandler) Handle(ctx context.Context, r slog.Record) error {
	r = r.Clone()
	// As with slog's own Logger, a record that cannot be written is lost.
	h.queue.Add(func() { _ = h.Handler.Handle(context.WithoutCancel(ctx), r) })
	return nil
}

func (h queuedHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return queuedHandler{h.Handler.WithAttrs(attrs), h.queue}
}

func (h queuedHandler) WithGroup(name string) slog.Handler {
	return queuedHandler{h.Handler.WithGroup(name), h.queue}
}
