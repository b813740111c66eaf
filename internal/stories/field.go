package stories

import (
	"fmt"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// field is the car that has waited longest to be seen.
type field struct{}

func (field) traits() Traits { return Traits{Kind: sequence.StoryField, Quiet: true, AnyCar: true} }

func (field) find(m *Ranking) {
	if m.Phase == phase.PreGreen || m.Phase == phase.Caution {
		return
	}
	var neglected *phase.Car
	var need float64
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		switch {
		case !car.Status.Running() || m.wanted(car.Number) || m.Place(car) == 1 && m.racing():
		case m.Telling(sequence.StoryField, car):
			m.add(sequence.StoryField, m.keepsUp(sequence.StoryField, car, 0.5), car.Number)
		default:
			if n := min(1.2, m.UnseenSec(car.Number)/200) + 1.5/float64(m.Place(car)+1) + 0.04*float64(max(0, min(10, car.Gained))); n > need {
				neglected, need = car, n
			}
		}
	}
	if neglected != nil {
		m.add(sequence.StoryField, min(m.P.LullScore, 0.6+need), neglected.Number)
	}
}

func (field) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	if car.Gained > 1 {
		return fmt.Sprintf("%s, up %d places", m.runs(car), car.Gained)
	}
	return m.runs(car)
}

func (field) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	return m.Speaker().Solo(car)
}

// featured is a car that the operator or the Executor wants to see, even when it is alone.
type featured struct{ field }

func (featured) traits() Traits { return Traits{Kind: sequence.StoryFeatured, Quiet: true} }

func (featured) find(m *Ranking) {
	if len(m.Featured)+len(m.Guidance.Cars) == 0 || m.Phase == phase.PreGreen || m.Phase == phase.Caution {
		return
	}
	for i := range m.Race.Cars {
		if car := &m.Race.Cars[i]; car.Status.Running() && m.wanted(car.Number) {
			m.add(sequence.StoryFeatured, m.keepsUp(sequence.StoryFeatured, car, 1.2+min(7, m.UnseenSec(car.Number)/12)), car.Number)
		}
	}
}

func (m *Ranking) wanted(number string) bool {
	return m.IsFeatured(number) || slices.ContainsFunc(m.Guidance.Cars, func(w sequence.CarWeight) bool { return w.Car == number && w.Weight > 1 })
}

// scenic is a breath of the circuit when nobody is fighting, which ends on the car that has waited longest.
type scenic struct{}

func (scenic) traits() Traits {
	return Traits{Kind: sequence.StoryScenic, Quiet: true, AnyCar: true, Once: true}
}

func (scenic) find(m *Ranking) {
	const everySec = 360
	if n := len(m.Stories); n > 0 && m.Stories[n-1].Kind == sequence.StoryField && m.Phase == phase.Rhythm && len(m.History) > 3 &&
		!m.AiredWithin(sequence.StoryScenic, everySec) && !m.AiredWithin(sequence.StoryRestart, everySec/4) {
		m.add(sequence.StoryScenic, 1.05*m.P.LullScore, m.Stories[n-1].Cars...)
	}
}

func (scenic) explain(*Ranking, *sequence.Story, *phase.Car) string { return "A look at the circuit" }

func (scenic) cue(*Ranking, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }

// recap walks down the order from the leader in a lull. Under a caution it goes on to the next three, and the next.
type recap struct{ field }

func (recap) traits() Traits { return Traits{Kind: sequence.StoryRecap, Quiet: true, Once: true} }

func (recap) find(m *Ranking) {
	const everySec, lowestPlace = 300, 9
	front, from := m.FirstRunning(), 1
	if front == nil || m.Race.LeaderLap < 2 || !m.Race.Session.Type.IsRace() || front.FinalLap || m.Race.Flags.Checkered || m.Race.Flags.OneToGreen {
		return
	}
	if m.Last != nil && m.Last.Story.Kind == sequence.StoryRecap && m.Phase == phase.Caution && m.Last.Story.Place+3 < lowestPlace {
		from = m.Last.Story.Place + 3
	} else if len(m.History) < 4 || m.AiredWithin(sequence.StoryRecap, everySec) {
		return
	}
	var cars []string
	for car := front; car != nil && len(cars) < 3; car = m.Neighbour(car, +1) {
		if m.Place(car) == from+len(cars) {
			cars = append(cars, car.Number)
		}
	}
	if len(cars) == 3 {
		m.add(sequence.StoryRecap, m.P.LullScore*(1.2+0.3*min(1, m.UnseenSec(cars[0])/m.P.LeaderDueSec)), cars...)
	}
}

func (recap) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	return "Down the order, from " + m.placeName(car, m.Place(car))
}

// segment is a scheduled sequence of the operator's. The loop plays it, so the ranking never offers one.
type segment struct{ scenic }

func (segment) traits() Traits { return Traits{Kind: sequence.StorySegment, Whole: true, Once: true} }

func (segment) find(*Ranking) {}

func (segment) explain(*Ranking, *sequence.Story, *phase.Car) string { return "A scheduled segment" }
