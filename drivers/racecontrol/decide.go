package racecontrol

import (
	"context"
	"time"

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
	d, err := b.h.executors.Next(ctx, b.executorKey(), r)
	if err != nil {
		return d, err
	}
	d.Range = casting.Narrowed(d.Range, r.MaxMs)
	d.Sequence, _, err = r.Gate(d.Story, d.Range).Sanitize(d.Sequence)
	return d, err
}

func (b *scope) executorKey() string { return b.center.ID + "/" + b.session.ID }

// released logs a failure to close an executor.
func (h *Handler) released(err error) {
	if err != nil {
		h.opts.Logger.Warn("an executor did not close cleanly", "cause", err)
	}
}
