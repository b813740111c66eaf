package stories

import (
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// grid walks back through the field before the start.
type grid struct{}

func (grid) traits() Traits { return Traits{Kind: sequence.StoryGrid, Quiet: true, AnyCar: true} }

func (grid) find(m *Ranking) {
	if m.Phase == phase.PreGreen {
		m.addTour(sequence.StoryGrid)
	}
}

func (grid) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	return m.who(car.Number) + " starts " + m.placeName(car, m.Place(car))
}

func (grid) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	return m.Speaker().Solo(car)
}

// addTour offers the best-placed car that has not been seen lately, the one on air and the wanted ones.
func (m *Ranking) addTour(kind sequence.StoryKind) {
	var next *phase.Car
	var need float64
	front := m.FirstRunning()
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if !car.Status.Running() {
			continue
		}
		n := 1 + min(1, m.UnseenSec(car.Number)/120)*(0.5+m.stake(m.Place(car)))
		switch {
		case m.Telling(kind, car) || m.wanted(car.Number):
			m.add(kind, m.keepsUp(kind, car, n), m.WithFollower(car)...)
		case n > need && (m.Last != nil || car == front):
			next, need = car, n
		}
	}
	if next != nil {
		m.add(kind, need, m.WithFollower(next)...)
	}
}

// start is the front of the field, from just before the green flag until it is through the first corners.
type start struct{}

func (start) traits() Traits { return Traits{Kind: sequence.StoryStart, Field: true, Whole: true} }

func (start) find(m *Ranking) {
	m.addGreenFlag(sequence.StoryStart, phase.EventStart, phase.PreGreen, 1)
}

func (start) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	return "The start: " + m.runs(car)
}

func (start) cue(m *Ranking, s *sequence.Story, car *phase.Car) words.Cue {
	if !m.racing() {
		return words.Cue{}
	}
	return words.About(string(s.Kind), car.Number)
}

// restart is a start after a caution. The field is strung out already, so it is held for less time.
type restart struct{ start }

func (restart) traits() Traits { return Traits{Kind: sequence.StoryRestart, Field: true, Whole: true} }

func (restart) find(m *Ranking) {
	m.addGreenFlag(sequence.StoryRestart, phase.EventRestart, phase.Caution, 0.7)
}

func (restart) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	return "The restart: " + m.runs(car)
}

// addGreenFlag offers the front of the field as a phase of waiting ends. The hold is share times a start's.
func (m *Ranking) addGreenFlag(kind sequence.StoryKind, flag phase.EventKind, waiting phase.Phase, share float64) {
	if !m.Race.Session.Type.IsRace() || m.Phase != waiting && !m.racing() {
		return
	}
	front, e := m.FirstRunning(), m.lastWithin(flag, m.P.StartSec*share)
	// A bare leaderboard has no events: the green flag shows only as a change of phase.
	if m.Race.Events == nil && m.Last != nil && m.Last.Phase == phase.Caution && waiting == phase.Caution {
		e = &phase.Event{Kind: flag, Time: m.Now}
	}
	switch {
	case front == nil:
	case m.Phase == waiting:
		if m.greenIsNear(front) {
			m.add(kind, m.P.MajorScore, m.WithFollower(front)...).Must = true
		}
	case e != nil:
		story := m.add(kind, m.P.StartScore, m.WithFollower(front)...)
		story.Event, story.Time = e.Kind, e.Time
		if age := m.Now - e.Time; age < m.P.LaunchSec*share {
			if story.Must, story.Score = m.AheadSec == 0 || age < m.P.MinShotSec, m.P.MajorScore; !story.Must {
				// With a delay, the launch gives way to a pass near the front that is known to come.
				story.Score = m.P.LaunchScore * share
			}
		}
	}
}

// lastWithin returns the latest event of a kind if it is less than some seconds old, or nil.
func (m *Ranking) lastWithin(kind phase.EventKind, seconds float64) *phase.Event {
	// Events are dated up to lateSec before they are listed.
	const lateSec = 15
	for i := len(m.Race.Events) - 1; i >= 0 && m.Now-m.Race.Events[i].Time < seconds+lateSec; i-- {
		if e := &m.Race.Events[i]; e.Kind == kind && m.Now-e.Time < seconds {
			return e
		}
	}
	return nil
}

// greenIsNear reports whether a start or restart is seconds away.
func (m *Ranking) greenIsNear(front *phase.Car) bool {
	const knownSec, runUpSec, rollingSpeed = 4, 20, 5
	for _, e := range m.Ahead {
		if (e.Kind == phase.EventStart || e.Kind == phase.EventRestart) && e.Time-m.Now < knownSec {
			return true
		}
	}
	return m.Race.Flags.OneToGreen && front.Speed > rollingSpeed && front.ToLineSec < runUpSec
}
