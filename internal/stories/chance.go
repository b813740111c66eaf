package stories

import (
	"cmp"
	"math"

	"github.com/director/director/phase"
)

// ChanceSec is the span within which [Signs.Chance] expects a pass.
const ChanceSec = 8

// Signs are what is known about a fight, as the terms of a logistic model.
type Signs [8]float64

// SignsOf returns a fight's signs.
func SignsOf(b *phase.Battle, race *phase.RaceContext) Signs {
	// Rates of closing beyond this come from a braking zone, and do not last.
	const fastestClosing = 0.15
	closing := max(-fastestClosing, min(fastestClosing, b.Closing))
	s := Signs{1, math.Log(b.GapSec + 0.05), b.GapSec, 10 * closing, math.Log(cmp.Or(b.Zone, 1))}
	for i, holds := range [...]bool{b.Swapped, b.Trend == phase.Closing, race.LeaderLap == 1} {
		if holds {
			s[5+i] = 1
		}
	}
	return s
}

// Weigh returns the chance that a model with these weights gives.
func (s Signs) Weigh(weights Signs) float64 {
	var odds float64
	for i := range s {
		odds += s[i] * weights[i]
	}
	return 1 / (1 + math.Exp(-odds))
}

// Chance estimates how likely the two cars of a fight are to change places within [ChanceSec].
// The weights come from internal/cmd/fitchance.
func (s Signs) Chance() float64 { return s.Weigh(Signs{-2.77, -0.94, -4.67, 1.08, -0.03, 0.17, 0.20, 0.35}) }
