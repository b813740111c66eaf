package executor

import (
	"github.com/director/director/internal/reflex"
	"github.com/director/director/sequence"
)

// A Move is what to do about the sequence on air.
type Move int

// The moves.
const (
	// Keep lets it play on.
	Keep Move = iota
	// Extend stops its clock, so that the shot on air stays.
	Extend
	// Leave ends it for the Verdict's Story.
	Leave
)

// A Verdict is the reflex's answer.
type Verdict struct {
	Action Move
	Story  sequence.Story
	Reason string
}

// Reflex judges the sequence on air, which is the last of r.History.
func Reflex(r Request) Verdict {
	v := reflex.Judge(rank(&r))
	return Verdict{Move(v.Action), v.Story, v.Reason}
}

// Review reports why a decision that was made a while ago should not go on air now, or "" if it should.
func Review(r Request, d sequence.Decision) string { return reflex.Review(rank(&r), d) }
