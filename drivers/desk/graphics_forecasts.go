package desk

import (
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
)

// A chase is a car that has been catching the next, with the gap now.
type chase struct {
	battle
	// Gaps are those at the line on the last laps, oldest first. The chaser should be within a second in so many Laps.
	Gaps []float64 `json:"gaps"`
	Laps int       `json:"laps"`
}

// chase returns the one that a car is making, while the forecast stands.
func (m *moment) chase(subject int) *chase {
	c := m.Outlook.Chase(m.plates[subject].Number)
	if c == nil {
		return nil
	}
	if pair := m.battle(subject, c.Target); pair != nil {
		return &chase{*pair, c.Gaps, c.Laps}
	}
	return nil
}

// A rejoin is where a car should come out of the pits. Behind is a driver's short name.
type rejoin struct {
	Place  int    `json:"place"`
	Behind string `json:"behind,omitempty"`
}

func (m *moment) rejoin(car string) *rejoin {
	r := m.Outlook.Rejoin(car)
	if r == nil || m.off[overlayRejoin] {
		return nil
	}
	return &rejoin{r.Place, m.roster.Entries[r.Behind].Short}
}

// A flyingLap is a lap of practice or qualifying, as it is driven or just after.
type flyingLap struct {
	Car plate `json:"car"`
	// Pole is set when the best lap of the class is the pole.
	Pole bool `json:"pole,omitempty"`
	// Seconds is the clock, and DeltaSec the difference to that best lap. Each is zero when it is not known.
	Seconds  float64 `json:"seconds,omitempty"`
	DeltaSec float64 `json:"deltaSec,omitempty"`
	// Place is the one that the lap earns: a forecast, until it is Done. Improves is set when it is the car's best.
	Place    int  `json:"place,omitempty"`
	Improves bool `json:"improves,omitempty"`
	Done     bool `json:"done,omitempty"`
}

func (m *moment) flyingLap(subject int) *flyingLap {
	if m.Race.Session.Type.IsRace() {
		return nil
	}
	car, f := &m.Race.Cars[subject], &flyingLap{Car: m.plates[subject], Pole: m.Race.Session.Type == phase.Qualify}
	// A lap that is faster than the car's best has been deleted, or has yet to be counted.
	const slackSec = 0.002
	if seconds := justLapped(&m.Race, car.Number); car.BestLapSec > 0 && seconds > car.BestLapSec-slackSec {
		f.Done, f.Seconds, f.Place, f.Improves = true, round(seconds, 3), f.Car.Place, math.Abs(seconds-car.BestLapSec) < slackSec
		// The best lap of all is compared with that of the second car.
		rivals := slices.DeleteFunc(m.classOf(car.Number), func(p plate) bool { return f.Improves && p.Number == car.Number })
		if best := fastestOf(rivals); best != nil {
			f.DeltaSec = round(f.Seconds-best.BestLap, 3)
		}
		return f
	}
	lap, flying := forecast.FlyingLap(&m.Race, car)
	if !flying {
		return nil
	}
	f.Seconds, f.DeltaSec, f.Place, f.Improves = round(lap.ElapsedSec, 1), round(lap.DeltaSec, 3), lap.Place, lap.Improves
	return f
}

// justLapped returns the time of a whole lap that a car has ended in the last seconds, or zero.
func justLapped(r *phase.RaceContext, car string) float64 {
	const staysSec = 6
	for i := len(r.Laps) - 1; i >= 0 && r.Laps[i].Time > r.Time-staysSec; i-- {
		if l := &r.Laps[i]; l.Car == car && !l.Pit {
			return l.Seconds
		}
	}
	return 0
}
