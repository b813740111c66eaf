package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// This file says which events are worth a replay.

// replayWorth values an event, and names the second car of a collision or a close finish in it.
func (m *Ranking) replayWorth(e *phase.Event) float64 {
	const photoFinishSec = 0.3
	if e.Kind != phase.EventPass && e.Kind != phase.EventIncident && e.Kind != phase.EventFinish {
		return 0
	}
	fade := math.Exp2(-(m.Now - e.Time) / m.P.ReplayFadeSec)
	switch car := m.Car(e.Car); {
	case car == nil:
	case m.Race.Cars[0].Status == phase.Finished && (e.Place > 3 || e.Kind != phase.EventFinish && (m.Shot.Replay() || m.celebrated(&m.Race.Cars[0]))):
		// After the flag the broadcast belongs to the podium, and then to the winner.
	case e.Kind == phase.EventIncident && m.wasHarmless(e, car):
	case e.Kind == phase.EventIncident:
		if e.Other = cmp.Or(e.Other, m.collectedBy(e)); m.Phase == phase.Caution {
			fade = 1
		}
		return m.P.ReplayScore * (0.5 + m.stake(e.Place)) * fade
	case e.Kind == phase.EventPass && m.wasNoFight(e):
	case e.Kind == phase.EventPass && e.Place <= 3:
		return m.P.ReplayScore * (0.5 + m.stake(e.Place)) / fade
	case e.Kind == phase.EventPass && (float64(e.Place) <= m.P.ReplayPlaces || m.IsFeatured(e.Car) || m.IsFeatured(e.Other)):
		return m.P.ReplayScore * m.stake(e.Place) * fade
	case e.Kind == phase.EventFinish && m.Place(car) <= 3:
		for i := range m.Race.Cars {
			if next := &m.Race.Cars[i]; next.Class == car.Class && m.Place(next) == m.Place(car)+1 && next.Status == phase.Finished &&
				next.Laps == car.Laps && next.ClassGapSec < photoFinishSec {
				e.Other = next.Number
				return m.P.ReplayScore * (1 + m.stake(e.Place))
			}
		}
	}
	return 0
}

// wasHarmless reports whether a car down the order had a moment alone and drove on, or has had a replay of its troubles lately.
func (m *Ranking) wasHarmless(incident *phase.Event, car *phase.Car) bool {
	const sameTroubleSec = 90
	again := m.Aired(func(a *sequence.Aired) bool {
		s := &a.Story
		return s.Kind == sequence.StoryReplay && s.Event == incident.Kind && s.Subject() == car.Number && math.Abs(s.Time-incident.Time) < sameTroubleSec
	})
	return again || float64(incident.Place) > m.P.ReplayPlaces && incident.Other == "" && car.Status.Running() && !m.IsFeatured(car.Number) && m.Phase != phase.Caution
}

// wasNoFight reports whether a place changed hands around a pit stop, or changed twice in a moment.
// For a podium place only the first of two such passes is left out, so that the answer is replayed.
func (m *Ranking) wasNoFight(pass *phase.Event) bool {
	const nearSec = 8
	for e := range m.Race.Recent(300) {
		switch later := e.Time - pass.Time; {
		case math.Abs(later) > nearSec:
		case e.Kind == phase.EventPitEntry || e.Kind == phase.EventPitExit:
			if e.Car == pass.Car || e.Car == pass.Other {
				return true
			}
		case e.Kind == phase.EventPass && e.Car == pass.Other && e.Other == pass.Car && (later > 0 || pass.Place > 3):
			return true
		}
	}
	return false
}

// collectedBy names a car that ran into an incident just after it began.
func (m *Ranking) collectedBy(incident *phase.Event) string {
	for e := range m.Race.Recent(300) {
		if e.Kind == phase.EventIncident && e.Other == incident.Car && math.Abs(e.Time-incident.Time) < sameMomentSec {
			return e.Car
		}
	}
	return ""
}

// secondLookWorth values the replay of something that the viewer saw as it happened.
func (m *Ranking) secondLookWorth(e *phase.Event) float64 {
	const freshSec = 60
	switch {
	case e.Kind == phase.EventFinish, e.Kind == phase.EventIncident && m.Phase == phase.Caution:
		// A close finish, and the cause of a caution, lose nothing by having been seen.
		return m.replayWorth(e)
	case e.Kind == phase.EventPass && e.Place <= 3 && m.Now-e.Time < freshSec:
		return m.P.SecondLookScore * m.stake(e.Place)
	}
	return 0
}

func (m *Ranking) wasReplayed(e *phase.Event) bool {
	for i := len(m.History) - 1; i >= 0 && m.History[i].Start > e.Time; i-- {
		s := &m.History[i].Story
		if s.Kind == sequence.StoryReplay && math.Abs(s.Time-e.Time) < sameMomentSec && (slices.Contains(s.Cars, e.Car) || slices.Contains(s.Cars, e.Other)) {
			return true
		}
	}
	return false
}
