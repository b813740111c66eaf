// Package chance rates how likely the two cars of a fight are to change places soon.
package chance

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"math"
	"sync"

	"github.com/director/director/phase"
)

// The chance is that of a pass between LeadSec and WithinSec from now. A cut is too late for one that comes sooner.
const (
	LeadSec   = 1.2
	WithinSec = 9
)

// Signs are what is known about a fight. The first GapSigns say only how close it is, and how that is changing.
type Signs [14]float64

// GapSigns counts the signs that a bare leaderboard could give.
const GapSigns = 4

// SignsOf returns a fight's signs. A pace that is unknown counts as the usual one.
func SignsOf(race *phase.RaceContext, b *phase.Battle) Signs {
	const usualPace = 0.93
	field, attacker, defender := cmp.Or(race.Pace, usualPace), usualPace, usualPace
	var inFront float64
	for i := range race.Cars {
		switch c := &race.Cars[i]; c.Number {
		case b.Behind:
			attacker = cmp.Or(c.Pace, field)
		case b.Ahead:
			defender, inFront = cmp.Or(c.Pace, field), c.ClassGapSec
		}
	}
	return Signs{
		1, b.GapSec, math.Log(max(0, b.GapSec-b.Closing) + 0.05), oneIf(b.Trend == phase.Closing),
		field, attacker - field, defender - field, b.PaceGap, b.BrakingSec, b.Braking,
		math.Log(cmp.Or(b.Zone, 1)), math.Log1p(b.Laps), min(2, cmp.Or(inFront, 2)), oneIf(b.Swapped),
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// A Model adds up log odds: a weight for each sign, and a leaf of each tree.
type Model struct {
	Weights Signs  `json:"weights"`
	Trees   []Tree `json:"trees,omitempty"`
}

// Depth is the number of questions that a Tree asks.
const Depth = 3

// A Tree asks whether each of some signs is above its limit. The answers, as bits, pick a leaf.
type Tree struct {
	Signs  [Depth]int          `json:"signs"`
	Limits [Depth]float64      `json:"limits"`
	Leaves [1 << Depth]float64 `json:"leaves"`
}

// Leaf returns the index of the leaf that some signs pick.
func (t *Tree) Leaf(s *Signs) (leaf int) {
	for i, sign := range t.Signs {
		// The sign of the difference saves a branch that no processor can foretell.
		leaf |= int(math.Float64bits(t.Limits[i]-s[sign])>>63) << i
	}
	return leaf
}

// Odds returns the log odds of a pass.
func (m *Model) Odds(s *Signs) (odds float64) {
	for i := range s {
		odds += s[i] * m.Weights[i]
	}
	for i := range m.Trees {
		odds += m.Trees[i].Leaves[m.Trees[i].Leaf(s)]
	}
	return odds
}

// FromOdds turns log odds into a chance.
func FromOdds(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// model.json is written by internal/cmd/fitchance.
//
//go:embed model.json
var modelJSON []byte

// fitted is a constant that costs too much to read twice. A test proves that the file reads.
var fitted = sync.OnceValue(func() (m Model) {
	_ = json.Unmarshal(modelJSON, &m)
	return m
})

// Of returns the chance of a pass in a fight.
func Of(race *phase.RaceContext, b *phase.Battle) float64 { return Rate(new(SignsOf(race, b))) }

// Rate returns the chance of a pass in a fight that has some signs.
func Rate(s *Signs) float64 {
	// Higher ratings than this come true no more often, in races that the model has not seen.
	const most = 0.35
	m := fitted()
	return min(most, FromOdds(m.Odds(s)))
}
