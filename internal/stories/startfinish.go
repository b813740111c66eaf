package stories

import (
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// The start and a restart hold the camera for this long after the green flag.
	startSec, restartSec = 9, 5
	greenLeadSec         = 3
	// runInSec is how long before the line a finisher is picked up, and pastLineSec how long a winner is kept.
	runInSec, pastLineSec = 10, 4
)

// addGrid walks back through the field, and returns to the front as the start nears.
func (m *Ranking) addGrid() {
	front := m.FirstRunning()
	if front == nil {
		return
	}
	if m.greenIsNear(front) {
		m.add(sequence.StoryStart, 100, m.WithFollower(front)...).Must = true
	}
	m.addTour(sequence.StoryGrid, front)
}

// greenIsNear reports whether a start or restart is seconds away.
func (m *Ranking) greenIsNear(front *phase.Car) bool {
	for _, e := range m.Ahead {
		if wait := e.Time - m.Now; (e.Kind == phase.EventStart || e.Kind == phase.EventRestart) && wait < greenLeadSec && wait > -restartSec {
			return true
		}
	}
	return m.Race.Flags.OneToGreen && front.Speed > 5 && front.ToLineSec < 20
}

// addTour offers the best-placed car that has not been seen lately, the one on air and the featured ones.
func (m *Ranking) addTour(kind sequence.StoryKind, front *phase.Car) {
	var next *phase.Car
	var need float64
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if !car.Status.Running() {
			continue
		}
		n := 1 + min(1, m.UnseenSec(car.Number)/120)*(0.5+stake(m.Place(car)))
		switch {
		case m.Telling(kind, car) || m.IsFeatured(car.Number):
			m.add(kind, m.keepsUp(kind, car, n), m.WithFollower(car)...)
		case n > need && (m.Last != nil || car == front):
			next, need = car, n
		}
	}
	if next != nil {
		m.add(kind, need, m.WithFollower(next)...)
	}
}

func (m *Ranking) WithFollower(car *phase.Car) []string {
	if next := m.Neighbour(car, +1); next != nil {
		return []string{car.Number, next.Number}
	}
	return []string{car.Number}
}

func (m *Ranking) addGreenFlag() {
	e, front := m.Race.Last(phase.EventStart, phase.EventRestart), m.FirstRunning()
	if front == nil {
		return
	}
	// A thin context has no events: the green flag shows only as a change of phase.
	if m.Race.Events == nil && m.Last != nil && m.Last.Phase == phase.Caution {
		e = &phase.Event{Kind: phase.EventRestart, Time: m.Now}
	}
	if e == nil {
		return
	}
	kind, holdSec := sequence.StoryStart, float64(startSec)
	if e.Kind == phase.EventRestart {
		kind, holdSec = sequence.StoryRestart, restartSec
	}
	if m.AheadSec > 0 {
		// Any trouble in the first corner will be known in time.
		holdSec = restartSec
	}
	if age := m.Now - e.Time; age < holdSec+6 {
		story := m.add(kind, 8, m.WithFollower(front)...)
		story.Event, story.Time = e.Kind, e.Time
		// A restart with no flag is noticed late, and is still shown.
		if told := m.ToldSec(*story); age < holdSec || told > 0 && told < minStorySec || !m.AiredWithin(kind, 20) && m.MetresApart(m.Shot().Car, front.Number) > nearM {
			story.Must, story.Score = true, 100
		}
	}
}

// addCaution tells a caution in order: its cause, the field, the line-up and the run to green.
// Replays and pit stops outscore the field, and so fall in between.
func (m *Ranking) addCaution() {
	front := m.FirstRunning()
	if m.CautionIsNews() {
		if e := m.Race.Last(phase.EventIncident); e != nil && m.Now-e.Time < 20 && m.stillStricken(e.Car) {
			story := m.add(sequence.StoryIncident, 300, incidentCars(*e)...)
			story.Must, story.Event, story.Time = true, e.Kind, e.Time
		} else if front != nil {
			m.add(sequence.StoryCaution, 300, m.WithFollower(front)...).Must = true
		}
	}
	switch {
	case front == nil:
	case m.greenIsNear(front):
		m.add(sequence.StoryRestart, 100, m.WithFollower(front)...).Must = true
	case m.Race.Flags.OneToGreen:
		m.add(sequence.StoryLineUp, 5, m.WithFollower(front)...)
	default:
		m.addTour(sequence.StoryCaution, front)
	}
}

// CautionIsNews reports whether racing is suspended and the broadcast has not yet reacted.
func (m *Ranking) CautionIsNews() bool {
	return m.Phase == phase.Caution && (m.Last == nil || m.Last.Phase != phase.Caution)
}

// addFinish shows each class winner at the line, and then whoever comes next.
func (m *Ranking) addFinish() {
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		place := m.Place(car)
		switch {
		case car.Status == phase.Finished:
			m.addFinished(car, place)
		case !car.Status.Running():
		case car.FinalLap && place == 1 && car.ToLineSec < runInSec:
			story := m.add(sequence.StoryVictory, 400-10*car.ToLineSec, car.Number)
			if story.Must = true; !m.FinishIsSure() {
				story.Kind = sequence.StoryFinalLap
			}
		case car.FinalLap && place == 1:
			m.add(sequence.StoryFinalLap, 4+60/car.ToLineSec*stake(car.Position), car.Number)
		case car.FinalLap && m.Race.Flags.Checkered && car.ToLineSec < runInSec && (car.ToLineSec > 3 || m.Telling(sequence.StoryFinish, car)):
			m.add(sequence.StoryFinish, 3+12*stake(place), car.Number)
		case i == 0 && car.ToLineSec == 0 && m.Race.Flags.Checkered && !m.AiredWithin(sequence.StoryVictory, 600):
			// A thin context does not say where the leader is, only that the flag is out.
			m.add(sequence.StoryVictory, 300, car.Number).Must = true
		case i == 0 && car.ToLineSec == 0 && (m.Race.Flags.White || m.Race.LapsRemain == 1):
			m.add(sequence.StoryFinalLap, 8, car.Number)
		}
	}
}

func (m *Ranking) addFinished(car *phase.Car, place int) {
	switch {
	case place == 1 && car.StatusSec < pastLineSec && m.Shot().Car == car.Number:
		m.add(sequence.StoryVictory, 330-20*car.StatusSec, car.Number).Must = true
	case place == 1:
		m.add(sequence.StoryVictory, m.keepsUp(sequence.StoryVictory, car, 0.8+min(1.5, m.UnseenSec(car.Number)/30)), car.Number)
	case car.StatusSec < 1.5 && m.Shot().Car == car.Number && m.Last != nil:
		m.add(sequence.StoryFinish, 20, m.Last.Story.Cars...)
	case place <= 5 || m.IsFeatured(car.Number) || m.Telling(sequence.StoryFinish, car):
		m.add(sequence.StoryFinish, m.keepsUp(sequence.StoryFinish, car, 0.4+stake(place)*min(1.5, m.UnseenSec(car.Number)/30)), car.Number)
	}
}
