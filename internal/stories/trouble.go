package stories

import (
	"math"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	incidentScore = 60
	// incidentFadeSec halves an incident's worth, once the car has come to rest.
	incidentFadeSec = 2
)

func incidentCars(e phase.Event) []string {
	if e.Other != "" {
		return []string{e.Car, e.Other}
	}
	return []string{e.Car}
}

func (m *Ranking) stillStricken(number string) bool {
	car := m.Car(number)
	return car != nil && car.Status == phase.Stricken
}

func (m *Ranking) addIncidents() {
	for _, e := range m.Race.Events {
		car, age := m.Car(e.Car), m.Now-e.Time
		if e.Kind != phase.EventIncident || age > 30 || car == nil || car.Status == phase.Gone || car.Status.InPits() {
			continue
		}
		telling := m.Telling(sequence.StoryIncident, car)
		score := m.incidentWorth(e) * math.Exp2(-max(0, age-3)/incidentFadeSec)
		switch {
		case telling && m.IsFeatured(e.Car) && m.ToldSec(m.Last.Story) < float64(m.Style.ReactionHoldMs)/1000:
			score = max(score, incidentScore)
		case car.Status == phase.Stricken && m.Phase == phase.Caution && (telling || m.UnseenSec(e.Car) > age):
			score = max(score, 12)
		case car.Status != phase.Stricken && age > 4 && !(telling && car.Status.Running() && age < 10):
			continue
		}
		story := m.add(sequence.StoryIncident, score, incidentCars(e)...)
		story.Event, story.Time = e.Kind, e.Time
	}
	for _, e := range m.Ahead {
		// An incident is dated from the crawl at its end, so the camera must be there well before.
		if car := m.Car(e.Car); e.Kind == phase.EventIncident && e.Time-m.Now < 4.5 && car != nil && car.Status.Watchable() {
			story := m.add(sequence.StoryIncident, m.incidentWorth(e), incidentCars(e)...)
			story.Event, story.Time = e.Kind, e.Time
		}
	}
}

func (m *Ranking) incidentWorth(e phase.Event) float64 {
	worth := incidentScore * (1 + stake(e.Place))
	if !m.Race.Session.Type.IsRace() {
		worth /= 4
	}
	return worth
}

// addPits offers the stops that matter: near the front, or by a featured driver. A long repair is left.
func (m *Ranking) addPits() {
	if !m.Race.Session.Type.IsRace() || m.Phase == phase.PreGreen || m.Race.Flags.Checkered {
		return
	}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		telling := m.Telling(sequence.StoryPit, car)
		switch {
		case car.Status.InPits() && (car.Status == phase.PitLane || car.StatusSec < 25):
			place := m.Place(car)
			if e := m.lastOf(phase.EventPitEntry, car.Number); e != nil {
				place = e.Place
			}
			score := 0.8 + 6/float64(max(1, place))
			if m.Phase == phase.Caution {
				score += 2
			}
			if !telling && m.UnseenSec(car.Number) < 20 && m.AiredWithin(sequence.StoryPit, 20) || telling && m.ToldSec(m.Last.Story) > staleSec {
				score /= 3
			}
			m.add(sequence.StoryPit, score, car.Number)
		case car.Status.Running() && car.StatusSec < 8 && (telling || m.Telling(sequence.StoryRejoin, car)):
			m.add(sequence.StoryRejoin, 3+4*stake(m.Place(car)), car.Number)
		}
	}
}

func (m *Ranking) lastOf(kind phase.EventKind, number string) *phase.Event {
	for i := len(m.Race.Events) - 1; i >= 0; i-- {
		if e := &m.Race.Events[i]; e.Kind == kind && e.Car == number {
			return e
		}
	}
	return nil
}
