package stories

import (
	"math"

	"github.com/director/director/phase"
)

// [Signs.Chance] is that of a pass between ChanceLeadSec and ChanceSec from now. A cut is too late for one that comes sooner.
const (
	ChanceLeadSec = 1.2
	ChanceSec     = 9
)

// Signs are what is known about a fight, as the terms of a logistic model.
type Signs [4]float64

// SignsOf returns a fight's signs: a constant, the gap, the gap that the present
// rate of closing leads to in a second, and whether the trend is closing.
func SignsOf(b *phase.Battle) Signs {
	return Signs{1, b.GapSec, math.Log(max(0, b.GapSec-b.Closing) + 0.05), oneIf(b.Trend == phase.Closing)}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Weigh returns the chance that a model with these weights gives.
func (s Signs) Weigh(weights Signs) float64 {
	var odds float64
	for i := range s {
		odds += s[i] * weights[i]
	}
	return 1 / (1 + math.Exp(-odds))
}

// Chance estimates how likely the two cars of a fight are to change places soon.
// The weights come from internal/cmd/fitchance.
func (s Signs) Chance() float64 { return s.Weigh(Signs{-2.42, -4.49, -0.61, 0.40}) }
