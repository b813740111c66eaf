package stories

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// field is the car that has waited longest to be seen. In a long race every driver is owed a look.
type field struct{}

func (field) traits() Traits { return Traits{Kind: sequence.StoryField, Quiet: true, AnyCar: true} }

func (field) offer(m *Board) {
	if m.Phase == phase.PreGreen || m.Phase == phase.Caution {
		return
	}
	if had := m.Airtime.Cars[m.Shot.Car]; m.lookPoints(m.Shot.Car) > 0 && m.watchable(m.Shot.Car) && !m.Shot.Replay() {
		// A look that is left half done has to be made again.
		m.add(sequence.StoryField, m.debt*had/moment.LookSec, m.Shot.Car).whole(0, moment.LookSec-had).reachM = ownCar
	}
	var neglected *phase.Car
	var most float64
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if !car.Status.Running() || m.wanted(car.Number) || car.Place() == 1 && m.racing() {
			continue
		}
		// Places gained, or a stop just made, give the voice something to say.
		news := 0.04*float64(max(0, min(10, car.Gained))) + 0.3*oneIf(car.Stops > 0 && car.StatusSec < 60)
		points := min(lullPoints, 0.6+min(1.2, m.UnseenSec(car.Number)/200)+1.5/float64(car.Place()+1)) + news
		if !slices.ContainsFunc(m.Fights, func(b phase.Battle) bool { return b.Behind == car.Number }) {
			// A car that is in a fight gets its look from that.
			points += m.lookPoints(car.Number) * (1 + news)
		}
		switch {
		case m.Telling(sequence.StoryField, car):
			m.add(sequence.StoryField, points, car.Number).reachM = ownCar
		case points > most:
			neglected, most = car, points
		}
	}
	if neglected != nil {
		m.add(sequence.StoryField, most, neglected.Number)
	}
}

// lookPoints is what a camera on a car itself earns, if its driver has yet to be seen.
func (m *Board) lookPoints(number string) float64 {
	return m.debt * oneIf(m.Airtime.Cars[number] < moment.LookSec)
}

// lookDebt is the value of a first look at a driver. It grows as the time runs out in which all those who have had none could get one.
func (m *Board) lookDebt() float64 {
	// Each look takes eachSec of the race, with the return from it. A broadcast shorter than fairSec owes none, and the last endSec are for the result.
	const eachSec, fairSec, endSec = 30, 880, 120
	leftSec := cmp.Or(m.Race.TimeRemainSec, float64(m.Race.LapsRemain)*m.LapSec(), 2*fairSec)
	var owed, airedSec float64
	for i := range m.Race.Cars {
		had := m.Airtime.Cars[m.Race.Cars[i].Number]
		owed, airedSec = owed+oneIf(m.Race.Cars[i].Status.Running() && had < moment.LookSec), airedSec+had
	}
	if m.Last == nil || owed == 0 || !m.racing() || m.Race.Flags.Checkered || min(airedSec, m.Now-m.Race.Began)+leftSec < fairSec || !m.canLeaveFor(0) {
		return 0
	}
	pressure := min(1, owed*eachSec/max(eachSec, leftSec-endSec))
	return owedPoints * pressure * pressure
}

// offerAnyCar keeps a picture up when nothing is on offer: the car that moves, or failing that any in the world.
func (field) offerAnyCar(m *Board) {
	var best *phase.Car
	for i := range m.Race.Cars {
		if car := &m.Race.Cars[i]; car.Status != phase.Gone && (best == nil || car.Speed > best.Speed+1 || best.Away && !car.Away) {
			best = car
		}
	}
	if best != nil {
		m.lookUp(m.add(sequence.StoryField, 0.1, best.Number))
	}
}

func (field) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	if car.Gained > 1 {
		return fmt.Sprintf("%s, up %d places", m.runs(car), car.Gained)
	}
	return m.runs(car)
}

func (field) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	return m.Speaker().Solo(car)
}

// featured is a car that the operator or the Executor wants to see, even when it is alone.
type featured struct{ field }

func (featured) traits() Traits { return Traits{Kind: sequence.StoryFeatured, Quiet: true} }

func (featured) offer(m *Board) {
	if len(m.Featured)+len(m.Guidance.Cars) == 0 || m.Phase == phase.PreGreen || m.Phase == phase.Caution {
		return
	}
	for i := range m.Race.Cars {
		if car := &m.Race.Cars[i]; car.Status.Running() && m.wanted(car.Number) {
			m.add(sequence.StoryFeatured, lullPoints+min(fightPoints, m.UnseenSec(car.Number)/6), car.Number).reachM = ownCar
		}
	}
}

func (m *Board) wanted(number string) bool {
	return m.IsFeatured(number) || slices.ContainsFunc(m.Guidance.Cars, func(w sequence.CarWeight) bool { return w.Car == number && w.Weight > 1 })
}

// scenic is a breath of the circuit when nobody is fighting.
type scenic struct{}

func (scenic) traits() Traits {
	return Traits{Kind: sequence.StoryScenic, Quiet: true, AnyCar: true, Once: true}
}

func (scenic) offer(m *Board) {
	const everySec = 360
	if front := m.FirstRunning(); front != nil && m.Phase == phase.Rhythm && len(m.History) > 3 &&
		!m.AiredWithin(sequence.StoryScenic, everySec) && !m.AiredWithin(sequence.StoryRestart, everySec/4) {
		m.add(sequence.StoryScenic, 1.3*lullPoints, m.WithFollower(front)[len(m.WithFollower(front))-1])
	}
}

func (scenic) explain(*Board, *sequence.Story, *phase.Car) string { return "A look at the circuit" }

func (scenic) cue(*Board, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }

// recap walks down the order from the leader in a lull. Under a caution it goes on to the next three, and the next.
type recap struct{ field }

func (recap) traits() Traits { return Traits{Kind: sequence.StoryRecap, Quiet: true, Once: true} }

func (recap) offer(m *Board) {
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
		if car.Place() == from+len(cars) {
			cars = append(cars, car.Number)
		}
	}
	if len(cars) == 3 {
		m.add(sequence.StoryRecap, 1.5*lullPoints, cars...)
	}
}

func (recap) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return "Down the order, from " + m.placeName(car, car.Place())
}
