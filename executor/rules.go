package executor

import (
	"context"

	"github.com/director/director/internal/casting"
	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

// Rules is the Executor that needs no model. It keeps no state, so one serves any number of sessions.
type Rules struct{}

// Next tells r.Story, or else the best story, with a template drawn by weight
// from those that fit. It fails only with [ErrNothingToShow].
func (Rules) Next(_ context.Context, r Request) (sequence.Decision, error) {
	return casting.Caster{Board: survey(&r)}.Decide()
}

// Fallback lets the rules decide in place of an Executor whose answer failed or
// cannot be used. The result records the cause, and keeps what that answer cost,
// the guidance that it gave and the lines that it lost.
func Fallback(ctx context.Context, r Request, failed sequence.Decision, cause error) (sequence.Decision, error) {
	d, err := Rules{}.Next(ctx, r)
	d.Fallback, d.Usage, d.Guidance, d.Unspoken = text.Line(cause.Error(), 500), failed.Usage, failed.Guidance, failed.Unspoken
	return d, err
}
