package irtest

import (
	"cmp"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A score is what iRacing remembers of a car from its last crossing of the line.
type score struct {
	number                string
	laps                  int
	crossedAt             float64
	lastSec, bestSec      float64
	retired, disqualified bool
}

// results are the scores with the rulings applied, which the telemetry's positions lack.
func (s *Simulator) results() []score {
	rank := func(sc score) float64 { return 2*bit(sc.disqualified) + bit(slices.Contains(s.Demoted, sc.number)) }
	return slices.SortedStableFunc(slices.Values(s.scores), func(a, b score) int { return cmp.Compare(rank(a), rank(b)) })
}

func (sc *score) reasonOut() string {
	switch {
	case sc.disqualified:
		return "ReasonOutId: 29\n     ReasonOutStr: DQ"
	case sc.retired:
		return "ReasonOutId: 32\n     ReasonOutStr: Disconnected"
	}
	return "ReasonOutId: 0\n     ReasonOutStr: Running"
}

// keepScore notes the cars that have completed a lap, and ranks them.
func (s *Simulator) keepScore() {
	for i, car := range s.frame.Cars {
		number := s.session().Cars[i].Number
		place := s.position(number)
		if place == 0 {
			if !car.Present || car.Laps < 1 {
				continue
			}
			s.scores = append(s.scores, score{number: number})
			place = len(s.scores)
		}
		s.scores[place-1].update(car, s.frame.Time)
	}
	race := s.session().Type.IsRace()
	slices.SortStableFunc(s.scores, func(a, b score) int {
		if race {
			return cmp.Or(b.laps-a.laps, cmp.Compare(a.crossedAt, b.crossedAt))
		}
		const noTime = 1e9
		return cmp.Compare(cmp.Or(a.bestSec, noTime), cmp.Or(b.bestSec, noTime))
	})
	for i, entry := range s.roster {
		s.frame.Cars[i].Position = s.position(entry.Number)
	}
}

func (sc *score) update(car timing.Sample, now float64) {
	sc.retired, sc.disqualified = car.Retired, car.Penalty == phase.Disqualified
	if !car.Present {
		return
	}
	if car.Laps > sc.laps {
		// Of two cars that cross within one row, the one further on crossed first.
		sc.laps, sc.crossedAt = car.Laps, now-car.Pct/1000
	}
	sc.lastSec, sc.bestSec = car.LastLapSec, car.BestLapSec
}

// position is a car's official place, or zero until it has completed a lap.
func (s *Simulator) position(number string) int {
	return 1 + slices.IndexFunc(s.scores, func(sc score) bool { return sc.number == number })
}
