package executor

import (
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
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

// Reflex judges the sequence on air, which is the last of r.History: it leaves when the best run of the next seconds begins elsewhere.
func Reflex(r Request) Verdict {
	if stories.TooSoon((*moment.Request)(&r)) {
		return Verdict{}
	}
	board := survey(&r)
	move, story := board.Judge()
	if Move(move) != Leave {
		return Verdict{Action: Move(move), Story: story}
	}
	return Verdict{Leave, story, board.Reason(story)}
}
