package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// replay is something that mattered and that the viewer missed. The queue is the
// race's events less the history, so it needs no state. Several are shown together, as a reel.
type replay struct{}

func (replay) traits() Traits { return Traits{Kind: sequence.StoryReplay, Whole: true, Once: true} }

const (
	// replaySec is about how long one replay lasts, and settledSec how old an event must be to be replayed whole.
	replaySec, settledSec = 8, 6
	// One replay shows the events of its cars that are within sameMomentSec.
	sameMomentSec = 2
)

// ReplayStart is the session time at which a story's replay begins.
func ReplayStart(s sequence.Story) float64 {
	switch s.Event {
	case phase.EventPass:
		return s.Time - 3.2
	case phase.EventIncident, phase.EventPitStop:
		// These are dated from their end.
		return s.Time - 6
	}
	return s.Time - 5
}

func (replay) find(m *Ranking) {
	if !m.Rig.Serves(sequence.IntentReplay) || len(m.History) == 0 || !m.roomForReplay() {
		return
	}
	first, waiting := len(m.Stories), 0.0
	for i := range m.Race.Events {
		e := m.Race.Events[i]
		if m.Now-e.Time < settledSec || e.Time < m.History[0].Start {
			continue
		}
		if score := m.replayWorth(&e); score > 1 && m.Car(e.Car) != nil && !m.wasShown(&e) {
			m.addEvent(sequence.StoryReplay, score, e)
			waiting += score
		}
	}
	for i := first; i < len(m.Stories); i++ {
		s := &m.Stories[i]
		if s.Score += m.P.ReelShare * min(waiting-s.Score, 2*s.Score); m.Shot.Replay() {
			// The jumps to the tape and back are paid for already.
			s.Score *= 3
		}
		s.Score /= 1 + m.Rig.SeekSec/replaySec
	}
}

// replayWorth values an event, and names the second car of a collision or a close finish in it.
func (m *Ranking) replayWorth(e *phase.Event) float64 {
	const photoFinishSec = 0.3
	if e.Kind != phase.EventPass && e.Kind != phase.EventIncident && e.Kind != phase.EventFinish {
		return 0
	}
	fade := math.Exp2(-(m.Now - e.Time) / m.P.ReplayFadeSec)
	switch car := m.Car(e.Car); {
	case car == nil:
	case e.Kind == phase.EventIncident && m.wasHarmless(e, car):
	case e.Kind == phase.EventIncident:
		if e.Other = cmp.Or(e.Other, m.collectedBy(e)); m.Phase == phase.Caution {
			fade = 1
		}
		return m.P.ReplayScore * (0.5 + m.stake(e.Place)) * fade
	case e.Kind == phase.EventPass && (m.wasAnswered(e) || e.Place > 3 && m.cameOffTheLine(e)):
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
	again := slices.ContainsFunc(m.History, func(a sequence.Aired) bool {
		s := &a.Story
		return s.Kind == sequence.StoryReplay && s.Event == incident.Kind && s.Subject() == car.Number && math.Abs(s.Time-incident.Time) < sameTroubleSec
	})
	return again || float64(incident.Place) > m.P.ReplayPlaces && incident.Other == "" && car.Status.Running() && !m.IsFeatured(car.Number) && m.Phase != phase.Caution
}

// cameOffTheLine reports whether a pass was part of the scramble at the start.
func (m *Ranking) cameOffTheLine(pass *phase.Event) bool {
	const scrambleSec = 12
	return slices.ContainsFunc(m.Race.Events, func(e phase.Event) bool { return e.Kind == phase.EventStart && pass.Time-e.Time < scrambleSec })
}

// wasAnswered reports whether two cars changed places and at once changed back. For a podium
// place only the first of the two passes is left out, so that the answer is replayed.
func (m *Ranking) wasAnswered(pass *phase.Event) bool {
	const answerSec = 8
	for i := range m.Race.Events {
		e := &m.Race.Events[i]
		if later := e.Time - pass.Time; e.Kind == phase.EventPass && math.Abs(later) < answerSec && e.Car == pass.Other && e.Other == pass.Car && (later > 0 || pass.Place > 3) {
			return true
		}
	}
	return false
}

// collectedBy names a car that ran into an incident just after it began.
func (m *Ranking) collectedBy(incident *phase.Event) string {
	for _, e := range m.Race.Events {
		if e.Kind == phase.EventIncident && e.Other == incident.Car && math.Abs(e.Time-incident.Time) < sameMomentSec {
			return e.Car
		}
	}
	return ""
}

// roomForReplay reports whether the race can be left for a replay, and the viewer has not had too many.
func (m *Ranking) roomForReplay() bool {
	const spanSec, leastSpanSec, cautionGapSec = 300, 120, 12
	needSec := replaySec + 2*m.Rig.SeekSec
	if m.Phase == phase.PreGreen || m.CautionIsNews() || m.clearSec < needSec || m.TooLateToReplay() ||
		m.Race.Session.Type.IsRace() && m.Race.LeaderLap == 1 && !m.Race.Flags.Checkered && !m.Race.Flags.Red {
		return false
	}
	gapSec, budget := m.P.ReelGapSec, m.P.ReplayBudget*max(leastSpanSec, min(spanSec, m.Now-m.History[0].Start))
	if !m.racing() || m.Race.Flags.Checkered {
		gapSec, budget = cautionGapSec, 1.5*budget
	}
	var usedSec, reelSec float64
	inReel := true
	for i := len(m.History) - 1; i >= 0 && m.Now-m.EndOf(&m.History[i]) < spanSec; i-- {
		a := &m.History[i]
		if inReel = inReel && a.Story.Kind == sequence.StoryReplay; a.Story.Kind != sequence.StoryReplay {
			continue
		}
		if usedSec += m.EndOf(a) - a.Start; inReel {
			reelSec = usedSec
		} else if reelSec == 0 && m.Now-m.EndOf(a) < gapSec {
			return false
		}
	}
	return usedSec < budget && reelSec+replaySec < m.P.ReelSec
}

// TooLateToReplay reports whether it is the last lap, or a restart or a podium finish could come before a replay ends.
func (m *Ranking) TooLateToReplay() bool {
	if len(m.Race.Cars) == 0 || !m.Race.Session.Type.IsRace() {
		return false
	}
	front := &m.Race.Cars[0]
	lastLap := m.Race.LapsRemain == 1 || m.Race.LapsRemain == 2 && front.ToLineSec < 2*replaySec
	return lastLap && front.Status != phase.Finished || m.FlagWithin(m.P.ReelSec)
}

// FlagWithin reports whether a start, a restart or a podium finish could come within some seconds.
func (m *Ranking) FlagWithin(seconds float64) bool {
	if front := m.FirstRunning(); front != nil && (m.Phase == phase.Caution || m.Phase == phase.PreGreen) {
		if m.greenIsNear(front) || m.Race.Flags.OneToGreen && front.ToLineSec < seconds+2*m.P.RunInSec {
			return true
		}
	}
	for i := range m.Race.Cars {
		if c := &m.Race.Cars[i]; c.FinalLap && c.Place() <= 3 && c.Status.Running() && c.ToLineSec < seconds+m.P.RunInSec {
			return true
		}
	}
	return false
}

// wasShown reports whether the viewer saw an event from its cause to its end, or was given a replay of it.
func (m *Ranking) wasShown(e *phase.Event) bool {
	from, to := e.Time-1, e.Time+1
	if e.Kind == phase.EventIncident {
		from = e.Time - 2.5
	}
	// A close finish, and the cause of a caution, are replayed even to those who saw them.
	live := e.Kind != phase.EventFinish && (e.Kind != phase.EventIncident || m.Phase != phase.Caution)
	for i := len(m.History) - 1; i >= 0; i-- {
		a := &m.History[i]
		involved := slices.Contains(a.Story.Cars, e.Car) || e.Other != "" && slices.Contains(a.Story.Cars, e.Other)
		if a.Story.Kind == sequence.StoryReplay && involved && math.Abs(a.Story.Time-e.Time) < sameMomentSec || slices.Contains(a.Saw, *e) {
			return true
		}
		for j := len(a.Shots) - 1; j >= 0; j-- {
			shot := &a.Shots[j]
			if live = live && (shot.Time >= to || !shot.Replay() && shot.Car != "" && (shot.Car == e.Car || shot.Car == e.Other)); shot.Time <= from {
				return live
			}
		}
	}
	return false
}

// Event returns the event that a story tells of.
func Event(s sequence.Story) phase.Event {
	e := phase.Event{Kind: s.Event, Time: s.Time, Car: s.Subject(), Place: s.Place}
	if len(s.Cars) > 1 {
		e.Other = s.Cars[1]
	}
	return e
}

func (replay) explain(m *Ranking, s *sequence.Story, _ *phase.Car) string {
	return "Replay: " + m.Speaker().Caption(Event(*s))
}

func (replay) cue(_ *Ranking, s *sequence.Story, _ *phase.Car) words.Cue {
	if s.Event == phase.EventPass || s.Event == phase.EventIncident {
		return words.About("replay-"+string(s.Event), s.Cars...)
	}
	return words.About("replay-other", s.Cars...)
}
