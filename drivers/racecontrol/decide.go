package racecontrol

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/director/director"
	"github.com/director/director/executor"
	"github.com/director/director/internal/casting"
	"github.com/director/director/sequence"
)

const (
	executorIdle = 10 * time.Minute
	// recentFeedback is how many verdicts a decision heeds.
	recentFeedback = 50
)

// complete adds to a request all that the server knows. Its Style outranks the plan's.
func (b *scope) complete(ctx context.Context, st *state, r *executor.Request) error {
	p, err := b.plan(ctx, st)
	if err != nil {
		return err
	}
	style := r.Plan.Style
	if r.Plan, r.Library = p.Plan, p.Library; st.Lease.Original {
		style = style.Over(p.Plan.Style)
	}
	r.Plan.Style, r.Notes, r.Summary = style, b.center.DirectorNotes, b.session.Summary
	r.Feedback, err = b.history(st.Lease.Demo).Feedback(ctx, recentFeedback)
	return err
}

// decide asks the session's executor within a deadline, and the rules if that fails. Either answer has passed the gate.
func (b *scope) decide(ctx context.Context, r executor.Request, within time.Duration) (d sequence.Decision, err error) {
	if b.h.opts.NewExecutor == nil {
		d, err = executor.Rules{}.Next(ctx, r)
	} else if d, err = b.askExecutor(ctx, r, within); err != nil {
		d, err = executor.Fallback(ctx, r, d, err)
	}
	if err != nil {
		return d, err
	}
	d.Sequence.ID = r.ID
	b.h.metrics.decided(&d)
	return d, nil
}

func (b *scope) askExecutor(ctx context.Context, r executor.Request, within time.Duration) (sequence.Decision, error) {
	if err := b.h.spend(ctx, b.center.ID, b.session.ID, "model decisions", decisionsPerMinute); err != nil {
		return sequence.Decision{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	d, err := guarded(func() (sequence.Decision, error) { return b.h.executors.next(ctx, b.executorKey(), r) })
	if err != nil {
		return d, err
	}
	d.Range = casting.Narrowed(d.Range, r.MaxMs)
	d.Sequence, _, err = r.Gate(d.Story, d.Range).Sanitize(d.Sequence)
	return d, err
}

func (b *scope) executorKey() string { return b.center.ID + "/" + b.session.ID }

// executors are this server's, one for each session that asks it. Losing one loses only a model's cache.
type executors struct {
	create func() director.Executor
	logger *slog.Logger

	mu      sync.Mutex
	running map[string]*sessionExecutor
	closed  bool
}

type sessionExecutor struct {
	// usedAt is guarded by the mutex of executors, and the rest by the one place in busy.
	usedAt   time.Time
	busy     chan struct{}
	executor director.Executor
	closed   bool
}

func (e *executors) next(ctx context.Context, key string, r executor.Request) (sequence.Decision, error) {
	s := e.of(key)
	select {
	case s.busy <- struct{}{}:
	default:
		return sequence.Decision{}, errors.New("the executor is still busy with an earlier request")
	}
	defer func() { <-s.busy }()
	if s.closed {
		return sequence.Decision{}, errors.New("the executor has been closed")
	}
	if s.executor == nil {
		s.executor = e.create()
	}
	return s.executor.Next(ctx, r)
}

func (e *executors) of(key string) *sessionExecutor {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.running == nil {
		e.running = map[string]*sessionExecutor{}
	}
	if e.running[key] == nil {
		e.running[key] = &sessionExecutor{busy: make(chan struct{}, 1), closed: e.closed}
	}
	e.running[key].usedAt = time.Now()
	return e.running[key]
}

func (e *executors) release(key string) {
	e.warn(e.closeWhere(func(k string, _ *sessionExecutor) bool { return k == key }))
}

func (e *executors) closeIdle() {
	e.warn(e.closeWhere(func(_ string, s *sessionExecutor) bool { return time.Since(s.usedAt) > executorIdle }))
}

func (e *executors) shutDown() error {
	e.mu.Lock()
	e.closed = true
	e.mu.Unlock()
	return e.closeWhere(func(string, *sessionExecutor) bool { return true })
}

func (e *executors) warn(err error) {
	if err != nil {
		e.logger.Warn("an executor did not close cleanly", "cause", err)
	}
}

// closeWhere closes executors side by side, since each may have a model's cache to delete.
func (e *executors) closeWhere(done func(string, *sessionExecutor) bool) error {
	var leaving []*sessionExecutor
	e.mu.Lock()
	maps.DeleteFunc(e.running, func(key string, s *sessionExecutor) bool {
		leaves := done(key, s)
		if leaves {
			leaving = append(leaving, s)
		}
		return leaves
	})
	e.mu.Unlock()
	faults := make([]error, len(leaving))
	var all sync.WaitGroup
	for i, s := range leaving {
		all.Go(func() {
			s.busy <- struct{}{}
			defer func() { <-s.busy }()
			s.closed = true
			if closer, ok := s.executor.(io.Closer); ok {
				_, faults[i] = guarded(func() (none, error) { return none{}, closer.Close() })
			}
		})
	}
	all.Wait()
	return errors.Join(faults...)
}
