package reflex

import (
	"math"

	"github.com/director/director/internal/stories"
	"github.com/director/director/sequence"
)

// This file says what it takes to cut a sequence short.

// fadedScore is the worth of a story on air that the race no longer offers.
const fadedScore = 1

// mayChallenge reports whether a story is one that can take the camera from the current one in mid-sequence.
func (m judge) mayChallenge(s, current *sequence.Story) bool {
	switch {
	case stories.Same(s, current), s.Kind == sequence.StoryReplay, m.CanWait(s):
		// These come between sequences.
		return false
	case m.InPicture(s) && stories.Pairing(current):
		// The viewer sees it already.
		return false
	case s.News, m.CanWait(current), current.Score == fadedScore:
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
	if !s.News && m.leftSec() < m.P.FinishUpSec {
		more *= m.P.FinishUpFactor
	}
	if (stories.Pairing(s) || !s.News) && s.Score < m.P.OverdueScore {
		// In a race with fights everywhere, the viewer must still see some of them through.
		more *= math.Pow(m.P.RestlessFactor, 10*max(0, m.cutShortShare()-m.P.CalmShare))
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
