package stories

import (
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// pit is a stop that matters: near the front, by a featured driver, or any under a caution. It is watched to its end, unless it turns into a repair.
type pit struct{}

func (pit) traits() Traits {
	return Traits{Kind: sequence.StoryPit, Brief: true}
}

func (pit) offer(m *Board) {
	// A car that has stood for repairSec is being repaired. One stop makes the next worth less for restSec.
	const repairSec, restSec, lowestPlace = 30, 30, 5
	if !m.Race.Session.Type.IsRace() || m.Phase == phase.PreGreen || m.Race.Flags.Checkered || m.Race.Flags.Red {
		return
	}
	everyStop := !m.racing() || weightOf(m.Style.Weights, sequence.StoryPit)*weightOf(m.Guidance.Stories, sequence.StoryPit) > 1
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if !car.Status.InPits() || car.Status == phase.PitStop && car.StatusSec >= repairSec {
			continue
		}
		place := car.Place()
		if e := m.lastOf(phase.EventPitEntry, car.Number); e != nil {
			place = e.Place
		}
		if place > lowestPlace && !everyStop && !m.wanted(car.Number) && !m.Telling(sequence.StoryPit, car) {
			continue
		}
		// Both places count, so that the stops of many small classes do not fill the race.
		overall := place + max(0, car.Position-car.Place())
		points := lullPoints + stopPoints*phase.Stake(place)*phase.Stake(overall)
		telling := m.Telling(sequence.StoryPit, car) && m.Now-m.Last.Start < 2*repairSec
		switch stopped := m.lastOf(phase.EventPitStop, car.Number); {
		case telling:
			points += fightPoints
		case m.AiredWithin(sequence.StoryPit, restSec), m.wasWatchedPitting(car), stopped != nil && m.Now-stopped.Time < repairSec:
			points /= 4
		}
		o := m.add(sequence.StoryPit, points, car.Number)
		// The last shot stays up until the car leaves, in place of another template.
		o.Place, o.steady = place, telling && m.leftSec() < 1
	}
}

// wasWatchedPitting reports whether the viewer has seen a car in the pits lately, so that another visit is no news.
func (m *Board) wasWatchedPitting(car *phase.Car) bool {
	const latelySec = 300
	return m.Aired(func(a *sequence.Aired) bool {
		return a.Story.Kind == sequence.StoryPit && a.Story.Subject() == car.Number && m.Now-a.Start < latelySec
	})
}

func (m *Board) lastOf(kind phase.EventKind, number string) *phase.Event {
	return m.Race.Last(kind, number, 300)
}

func (pit) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	if s.Place == 0 {
		return m.who(car.Number) + " is in the pits"
	}
	return m.who(car.Number) + " pits from " + m.placeName(car, s.Place)
}

func (pit) cue(m *Board, s *sequence.Story, car *phase.Car) words.Cue {
	if e := m.lastOf(phase.EventPitEntry, car.Number); e != nil && !m.Telling(s.Kind, car) && !m.Race.Neutralised() {
		return words.Cue{Topic: "pit-from", Cars: s.Cars, Place: e.Place}
	}
	return words.About("pit", car.Number)
}

// rejoin follows a stop that was on air back onto the track. Its second car is the rival that it comes out beside, if there is one.
type rejoin struct{}

func (rejoin) traits() Traits { return Traits{Kind: sequence.StoryRejoin, Once: true} }

func (rejoin) offer(m *Board) {
	// Within besideSec of a rival on the road, the stop has decided something.
	const besideSec = 3
	if m.Last == nil || m.Last.Story.Kind != sequence.StoryPit {
		return
	}
	car := m.Car(m.Last.Story.Subject())
	if car == nil || !car.Status.Running() {
		return
	}
	cars, nearest := []string{car.Number}, float64(besideSec)
	if ahead := m.Neighbour(car, -1); ahead != nil && car.ClassGapSec > 0 && car.ClassGapSec < nearest {
		cars, nearest = append(cars, ahead.Number), car.ClassGapSec
	}
	if behind := m.Neighbour(car, +1); behind != nil && behind.ClassGapSec > 0 && behind.ClassGapSec < nearest {
		cars = append(cars[:1], behind.Number)
	}
	points := fightPoints + stopPoints/2*phase.Stake(car.Place())
	if len(cars) > 1 {
		points += fightPoints
	}
	m.add(sequence.StoryRejoin, points, cars...)
}

func (rejoin) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	why := m.who(car.Number) + " rejoins in " + m.placeName(car, car.Place())
	if len(s.Cars) > 1 {
		why += ", beside " + m.who(s.Cars[1])
	}
	return why
}

func (rejoin) cue(m *Board, s *sequence.Story, car *phase.Car) words.Cue {
	switch rival := m.Car(s.Cars[len(s.Cars)-1]); {
	case rival == nil || rival == car:
		return words.About("rejoin", car.Number)
	case rival.Place() > car.Place():
		return words.About("rejoin-ahead", s.Cars...)
	}
	return words.About("rejoin-behind", s.Cars...)
}
