package stories

import (
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// grid walks back through the field before the start.
type grid struct{}

func (grid) traits() Traits { return Traits{Kind: sequence.StoryGrid, Quiet: true, AnyCar: true} }

func (grid) offer(m *Board) {
	if m.Phase == phase.PreGreen {
		m.addTour(sequence.StoryGrid)
	}
}

func (grid) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return m.who(car.Number) + " starts " + m.placeName(car, car.Place())
}

func (grid) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	return m.Speaker().Solo(car)
}

// addTour offers the best-placed car that has not been seen lately, the one on air and the wanted ones.
func (m *Board) addTour(kind sequence.StoryKind) {
	var next *phase.Car
	var need float64
	front := m.FirstRunning()
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if !car.Status.Running() {
			continue
		}
		n := 1 + min(1, m.UnseenSec(car.Number)/120)*(0.5+phase.Stake(car.Place())) + oneIf(m.Airtime.Cars[car.Number] < moment.LookSec)
		switch {
		case m.Telling(kind, car) || m.wanted(car.Number):
			m.add(kind, n, m.WithFollower(car)...)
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

func (start) traits() Traits { return Traits{Kind: sequence.StoryStart, Field: true} }

func (start) offer(m *Board) {
	m.addGreenFlag(sequence.StoryStart, phase.EventStart, phase.PreGreen, 1)
}

func (start) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return "The start: " + m.runs(car)
}

func (start) cue(m *Board, s *sequence.Story, car *phase.Car) words.Cue {
	if !m.racing() {
		return words.Cue{}
	}
	return words.About(string(s.Kind), car.Number)
}

// restart is a start after a caution. The field is strung out already, so it is held for less time.
type restart struct{ start }

func (restart) traits() Traits { return Traits{Kind: sequence.StoryRestart, Field: true} }

func (restart) offer(m *Board) {
	m.addGreenFlag(sequence.StoryRestart, phase.EventRestart, phase.Caution, 0.7)
}

func (restart) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return "The restart: " + m.runs(car)
}

// addGreenFlag offers the front of the field as a phase of waiting ends. The hold is share times a start's.
func (m *Board) addGreenFlag(kind sequence.StoryKind, flag phase.EventKind, waiting phase.Phase, share float64) {
	if !m.Race.Session.Type.IsRace() || m.Phase != waiting && !m.racing() {
		return
	}
	front, e := m.FirstRunning(), m.Race.Last(flag, "", 2*launchSec*share)
	switch {
	case front == nil:
	case m.Phase == waiting:
		if m.greenIsNear(front) {
			m.add(kind, mustPoints, m.WithFollower(front)...).must()
		}
	case e != nil:
		age := m.Now - e.Time
		o := m.add(kind, startPoints, m.WithFollower(front)...)
		// With a delay, the launch gives way to a pass near the front that is known to come.
		if o.Event, o.Time = e.Kind, e.Time; age < launchSec*share && (m.AheadSec == 0 || age < shotSec) {
			o.must().Score = mustPoints / 5
		} else if age < launchSec*share {
			o.Score = passPoints * share / 2
		}
	}
}

// hasMovedOn reports whether the car on air has stalled while the rest have gone.
func (start) hasMovedOn(m *Board, _ *sequence.Story) bool {
	const creepSpeed, launchSpeed = 0.5, 8
	front, car := m.FirstRunning(), m.Car(m.Last.Story.Subject())
	return front != nil && (car == nil || !car.Status.Running() || car.Speed <= creepSpeed && front.Speed >= launchSpeed)
}

// greenIsNear reports whether a start or restart is seconds away.
func (m *Board) greenIsNear(front *phase.Car) bool {
	const knownSec, runUpSec, rollingSpeed = 4, 20, 5
	for _, e := range m.Ahead {
		if (e.Kind == phase.EventStart || e.Kind == phase.EventRestart) && e.Time-m.Now < knownSec {
			return true
		}
	}
	return m.Race.Flags.OneToGreen && front.Speed > rollingSpeed && front.ToLineSec < runUpSec
}
