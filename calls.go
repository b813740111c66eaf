package director

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/internal/host"
	"github.com/director/director/internal/loop"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// These bound calls to the Control, in real time.
const nextWithin, reportWithin, planWithin = 15 * time.Second, 10 * time.Second, 5 * time.Minute

// bounded makes a call that may panic, or ignore its context, safe to wait for.
// A call that outstays its context is left to end by itself.
func bounded[T any](ctx context.Context, within time.Duration, do func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := host.Guarded(func() (T, error) { return do(ctx) })
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, fmt.Errorf("no answer came within %s: %w", within, ctx.Err())
	}
}

// A slot is full while a call of one kind to the Control runs.
type slot chan struct{}

// alone refuses a call while the last one of its kind, which outstayed its context, has not returned.
// So a Control never has to serve two at once.
func alone[T any](running slot, do func(context.Context) (T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (none T, err error) {
		select {
		case running <- struct{}{}:
			defer func() { <-running }()
			return do(ctx)
		default:
			return none, errors.New("an earlier call has not returned, though its context has ended")
		}
	}
}

// call runs a Control call off the loop, and gives the loop its result. A rehearsal
// makes the call at once, and holds the result back by the latency that it reports.
func call[T any](d *Director, within time.Duration, do func(context.Context) (T, error), usage func(T) sequence.Usage, apply func(T, error)) {
	take := func(value T, err error) {
		apply(value, err)
		if d.ctx.Err() == nil {
			d.loop.Step()
		}
	}
	if !d.rehearsing {
		d.workers.Go(func() {
			value, err := bounded(d.ctx, within, do)
			d.mu.Lock()
			defer d.mu.Unlock()
			take(value, err)
			d.carryOut()
		})
		return
	}
	value, err := bounded(d.ctx, within, do)
	if ms := usage(value).LatencyMs; ms > 0 {
		d.calls.hold(d.loop.Now()+time.Duration(ms)*time.Millisecond, func() { apply(value, err) })
	} else {
		take(value, err)
	}
}

// heldCalls are the results that a rehearsal has yet to let through, soonest first.
type heldCalls []heldCall

type heldCall struct {
	until time.Duration
	apply func()
}

func (h *heldCalls) hold(until time.Duration, apply func()) {
	*h = append(*h, heldCall{until, apply})
	slices.SortStableFunc(*h, func(a, b heldCall) int { return cmp.Compare(a.until, b.until) })
}

// nextDue returns when the first result is due, or limit if that is sooner.
func (h heldCalls) nextDue(limit time.Duration) time.Duration {
	if len(h) == 0 {
		return limit
	}
	return min(limit, h[0].until)
}

func (h *heldCalls) deliver(now time.Duration) {
	for len(*h) > 0 && (*h)[0].until <= now {
		first := (*h)[0]
		*h = (*h)[1:]
		first.apply()
	}
}

func (d *Director) ask(r executor.Request) {
	call(d, nextWithin, alone(d.asking, func(ctx context.Context) (sequence.Decision, error) { return d.opts.Control.Next(ctx, r) }),
		func(decision sequence.Decision) sequence.Usage { return decision.Usage }, d.loop.Answered)
}

func (d *Director) checkIn(b planner.Brief) {
	call(d, planWithin, alone(d.planning, func(ctx context.Context) (sequence.Plan, error) { return d.opts.Control.CheckIn(ctx, b) }),
		func(p sequence.Plan) sequence.Usage { return p.Usage }, d.loop.CheckedIn)
}

func (d *Director) report(batch loop.Batch) {
	call(d, reportWithin, alone(d.reporting, func(ctx context.Context) (Orders, error) { return d.opts.Control.Report(ctx, Report(batch)) }),
		func(Orders) sequence.Usage { return sequence.Usage{} },
		func(orders Orders, err error) {
			if d.loop.Reported(batch, err == nil || errors.Is(err, ErrNoResend), err); err == nil {
				d.obey(orders)
			}
		})
}

func (d *Director) obey(orders Orders) {
	if orders.Replan {
		d.loop.Replan()
	}
	if orders.Library != nil {
		d.loop.SetLibrary(slices.Concat(orders.Library, d.opts.Library))
	}
	if orders.Config != nil {
		if err := orders.Config.Validate(); err != nil {
			d.opts.Logger.Warn("the Control's config is ignored", "cause", err)
		} else {
			d.config.ordered = *orders.Config
		}
	}
	if orders.Library != nil || orders.Config != nil {
		d.reconfigure()
	}
	if err := orders.Evening.Validate(); err != nil {
		d.opts.Logger.Warn("the Control's results are ignored", "cause", err)
	} else if len(orders.Evening) > 0 {
		d.loop.MergeEvening(orders.Evening)
	}
	if orders.Plan != nil {
		d.loop.UsePlan(*orders.Plan)
	}
	for _, command := range orders.Commands {
		if err := d.loop.Command(command, "a command from Race Control"); err != nil {
			d.opts.Logger.Warn("command refused", "cause", err)
		}
	}
}

// flush reports what is left once the loop has stopped, and the report that it cut short has returned.
// It keeps the slot, so that no report follows the last.
func (d *Director) flush(ctx context.Context) error {
	select {
	case d.reporting <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		d.mu.Lock()
		batch := d.loop.Unreported()
		d.mu.Unlock()
		if batch.Empty() {
			return nil
		}
		if _, err := d.opts.Control.Report(ctx, Report(batch)); err != nil && !errors.Is(err, ErrNoResend) {
			return err
		}
		d.mu.Lock()
		d.loop.Reported(batch, true, nil)
		d.mu.Unlock()
	}
}
