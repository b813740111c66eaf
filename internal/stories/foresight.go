package stories

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// passLeadSec is how long before two cars change places the camera must be on them.
const passLeadSec = 1.3

// addKnownPass plans over all that a delay shows. Of the passes that are coming, it finds the run
// that is worth most once each jump between them is paid for, and offers the first of that run.
func (m *Ranking) addKnownPass() {
	var coming []phase.Event
	for _, e := range m.Ahead {
		if e.Kind == phase.EventPass && e.Time > m.Now && m.Car(e.Car) != nil && m.Car(e.Other) != nil {
			coming = append(coming, e)
		}
	}
	slices.SortStableFunc(coming, func(a, b phase.Event) int { return cmp.Compare(a.Time, b.Time) })
	// runs holds the worth of the best run that begins with each pass.
	runs, first, best := make([]float64, len(coming)), -1, 0.0
	for i := range slices.Backward(coming) {
		e := &coming[i]
		for j := i + 1; j < len(coming); j++ {
			if cost, possible := m.hop(e, &coming[j]); possible {
				runs[i] = max(runs[i], runs[j]-cost)
			}
		}
		runs[i] += m.passWorth(e)
		if cost, possible := m.reach(e); possible && runs[i]-cost >= best {
			first, best = i, runs[i]-cost
		}
	}
	if first < 0 {
		return
	}
	e := coming[first]
	m.clearSec = m.cutFor(e.Time) - m.Now
	story := m.addEvent(sequence.StoryBattle, min(m.P.OverdueScore-1, m.P.PassScore*runs[first]), e)
	if story.Ahead, story.News = true, m.clearSec < m.P.ArriveSec; m.clearSec > m.P.StaySec {
		// There is time for something else first. Failing that, arriving early saves a jump.
		story.Score = m.P.UrgentScore
	}
}

// passWorth is a pass's worth in passes for the lead.
func (m *Ranking) passWorth(e *phase.Event) float64 {
	if m.IsFeatured(e.Car) || m.IsFeatured(e.Other) {
		return m.stake(e.Place) * m.P.FeaturedBoost
	}
	return m.stake(e.Place)
}

// hop returns what it costs to see one pass and then another.
func (m *Ranking) hop(from, to *phase.Event) (cost float64, possible bool) {
	switch apart := m.MetresApart(from.Car, to.Car); {
	case apart < m.P.InFrameM:
		return 0, true
	case apart < m.P.NearM:
		return 0, m.cutFor(to.Time)-from.Time > passLeadSec
	}
	return m.jumpAfter(from, to)
}

// reach returns what it costs to go from the picture on air to a pass.
func (m *Ranking) reach(e *phase.Event) (cost float64, possible bool) {
	switch spare := m.cutFor(e.Time) - m.Now; {
	case m.onAir(e.Car, e.Other) || m.within(m.P.InFrameM, e.Car, e.Other):
		return 0, true
	case m.within(m.P.NearM, e.Car):
		return 0, spare > 0
	case spare <= max(0, m.P.MinStorySec-m.PlaceSec()):
		return 0, false
	}
	if fresh := m.freshPass(); fresh != nil {
		return m.jumpAfter(fresh, e)
	}
	return m.P.JumpStake, true
}

// jumpAfter returns the cost of crossing the circuit from one pass to another. Leaving the
// first before it has paid off loses most of its worth, and is never done to a podium place.
func (m *Ranking) jumpAfter(from, to *phase.Event) (cost float64, possible bool) {
	staySec := m.cutFor(to.Time) - from.Time
	if staySec > m.payOffSec(from.Place) {
		return m.P.JumpStake, true
	}
	return m.P.JumpStake + m.P.HurryShare*m.passWorth(from), from.Place > 3 && staySec > m.P.PayOffSec/2
}

// cutFor is the last moment at which the camera can be sent to a pass.
func (m *Ranking) cutFor(passTime float64) float64 { return passTime - passLeadSec - m.Rig.CutSec }

// LastChance reports whether a story is a known pass that the camera must go to now or miss.
func (m *Ranking) LastChance(s *sequence.Story) bool {
	// nextLookSec covers the time until the reflex looks again.
	const nextLookSec = 0.35
	return s.Ahead && s.Event == phase.EventPass && m.cutFor(s.Time)-m.Now < nextLookSec
}
