package reflex

import (
	"math"

	"github.com/director/director/internal/stories"
	"github.com/director/director/sequence"
)

// This file says what it takes to cut a sequence short.

// nothingToFinish reports whether the story on air is filler, or one that the race no longer offers.
func (m judge) nothingToFinish(current *sequence.Story) bool {
	_, offered := m.Find(*current)
	return m.CanWait(current) || !offered && !stories.TraitsOf(current.Kind).Once
}

// mayChallenge reports whether a story is one that can take the camera from the current one in mid-sequence.
func (m judge) mayChallenge(s, current *sequence.Story) bool {
	switch {
	case stories.Same(s, current), s.Kind == sequence.StoryReplay, m.CanWait(s):
		// These come between sequences.
		return false
	case m.InPicture(s) && stories.Pairing(current):
		// The viewer sees it already.
		return false
	case s.News, m.nothingToFinish(current):
		return true
	}
	return !stories.TraitsOf(current.Kind).Whole && (m.Near(s) || m.PlaceSec() >= m.P.StaySec)
}

// scoreToBeat is what a story must be worth to take the camera from the current one.
func (m judge) scoreToBeat(s, current *sequence.Story) float64 {
	if s.News && s.Ahead {
		return current.Score * m.P.SureMargin
	}
	more := m.P.MarginScore
	// In a race with fights everywhere, the viewer must still see some sequences through.
	restless := math.Pow(m.P.RestlessFactor, 10*max(0, m.cutShortShare()-m.P.CalmShare))
	switch {
	case s.Score >= m.P.OverdueScore, s.News && (!stories.Pairing(s) || m.nothingToFinish(current)):
	case s.News:
		more = min(more*restless, m.P.NewsMarginScore)
	case m.leftSec() < m.P.FinishUpSec:
		more *= restless * m.P.FinishUpFactor
	default:
		more *= restless
	}
	return current.Score*m.P.Margin + more
}

// cutShortShare is the share of the last few sequences that the reflex cut short.
func (m judge) cutShortShare() float64 {
	const few = 16
	ended, cut := m.History[:len(m.History)-1], 0.0
	for i := max(0, len(ended)-few); i < len(ended); i++ {
		if ended[i].Ending == sequence.Interrupted {
			cut++
		}
	}
	return cut / few
}
