package stories

import (
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// pit is a stop that matters: near the front, by a featured driver, or any under a caution. It is watched to its end, unless it turns into a repair.
type pit struct{}

func (pit) traits() Traits {
	return Traits{Kind: sequence.StoryPit, Brief: true, Whole: true, Held: true}
}

func (pit) find(m *Ranking) {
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
		place := m.Place(car)
		if e := m.lastOf(phase.EventPitEntry, car.Number); e != nil {
			place = e.Place
		}
		if place > lowestPlace && !everyStop && !m.wanted(car.Number) && !m.Telling(sequence.StoryPit, car) {
			continue
		}
		// Both places count, so that the stops of many small classes do not fill the race.
		overall := place + max(0, car.Position-m.Place(car))
		score := 0.8 + m.P.StopScore*m.stake(place)*m.stake(overall)
		if m.Phase == phase.Caution {
			score += 2
		}
		news := false
		switch stopped := m.lastOf(phase.EventPitStop, car.Number); {
		case m.Telling(sequence.StoryPit, car) && m.ToldSec(&m.Last.Story) < 2*repairSec:
			score += m.P.WatchScore
		case m.AiredWithin(sequence.StoryPit, restSec), m.wasWatchedPitting(car), stopped != nil && m.Now-stopped.Time < repairSec:
			score /= 3
		case i == 0:
			// The lead of the race is at stake.
			score, news = score+m.P.StopScore, true
		case m.Place(car) == 1:
			// So is the lead of another class, but that is not news.
			score += m.P.StopScore
		}
		story := m.add(sequence.StoryPit, score, car.Number)
		story.Place, story.News = place, news
	}
}

// wasWatchedPitting reports whether the viewer has seen a car in the pits lately, so that another visit is no news.
func (m *Ranking) wasWatchedPitting(car *phase.Car) bool {
	const latelySec = 300
	return m.Aired(func(a *sequence.Aired) bool {
		return a.Story.Kind == sequence.StoryPit && a.Story.Subject() == car.Number && m.Now-a.Start < latelySec
	})
}

func (m *Ranking) lastOf(kind phase.EventKind, number string) *phase.Event {
	return m.Race.Last(kind, number, 300)
}

func (pit) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	if s.Place == 0 {
		return m.who(car.Number) + " is in the pits"
	}
	return m.who(car.Number) + " pits from " + m.placeName(car, s.Place)
}

func (pit) cue(m *Ranking, s *sequence.Story, car *phase.Car) words.Cue {
	if e := m.lastOf(phase.EventPitEntry, car.Number); e != nil && !m.Telling(s.Kind, car) && !m.Race.Neutralised() {
		return words.Cue{Topic: "pit-from", Cars: s.Cars, Place: e.Place}
	}
	return words.About("pit", car.Number)
}

// rejoin follows a stop that was on air back onto the track. Its second car is the rival that it comes out beside, if there is one.
type rejoin struct{}

func (rejoin) traits() Traits { return Traits{Kind: sequence.StoryRejoin, Whole: true, Once: true} }

func (rejoin) find(m *Ranking) {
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
	score := m.P.WatchScore + m.P.StopScore*m.stake(m.Place(car))
	if len(cars) > 1 {
		score += 2 * m.P.UrgentScore
	}
	m.add(sequence.StoryRejoin, score, cars...)
}

func (rejoin) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	why := m.who(car.Number) + " rejoins in " + m.placeName(car, m.Place(car))
	if len(s.Cars) > 1 {
		why += ", beside " + m.who(s.Cars[1])
	}
	return why
}

func (rejoin) cue(m *Ranking, s *sequence.Story, car *phase.Car) words.Cue {
	switch rival := m.Car(s.Cars[len(s.Cars)-1]); {
	case rival == nil || rival == car:
		return words.About("rejoin", car.Number)
	case m.Place(rival) > m.Place(car):
		return words.About("rejoin-ahead", s.Cars...)
	}
	return words.About("rejoin-behind", s.Cars...)
}
