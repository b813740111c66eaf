package forecast

import (
	"slices"

	"github.com/director/director/phase"
)

// A Lap is a flying lap as it is being driven.
type Lap struct {
	// ElapsedSec is zero when the start of the lap was not seen.
	ElapsedSec float64 `json:"elapsedSec,omitempty"`
	// DeltaSec compares it so far with the best of its class: below zero is faster.
	DeltaSec float64 `json:"deltaSec"`
	// Place is the one that the car will hold in its class if it loses no more time, and Improves is set if the lap would be its best.
	// Place is zero while there is no time to compare it with.
	Place    int  `json:"place,omitempty"`
	Improves bool `json:"improves,omitempty"`
}

// FlyingLap returns the lap that a car is on. It is false unless that is a flying one.
func FlyingLap(race *phase.RaceContext, car *phase.Car) (Lap, bool) {
	if !car.Flying {
		return Lap{}, false
	}
	lap := Lap{DeltaSec: car.DeltaSec}
	for _, l := range slices.Backward(lapsSince(race, race.Time-3*race.LapSec)) {
		if l.Car == car.Number {
			if l.Lap == car.Laps {
				lap.ElapsedSec = race.Time - l.Time
			}
			break
		}
	}
	best := find(race.Cars, func(c phase.Car) bool { return c.Class == car.Class })
	if best == nil || best.BestLapSec == 0 || car.DeltaSec == 0 {
		lap.Improves = car.BestLapSec == 0
		return lap, true
	}
	seconds := best.BestLapSec + car.DeltaSec
	if lap.Place, lap.Improves = 1, car.BestLapSec == 0 || seconds < car.BestLapSec; !lap.Improves {
		seconds = car.BestLapSec
	}
	for i := range race.Cars {
		if c := &race.Cars[i]; c.Class == car.Class && c.Number != car.Number && c.BestLapSec > 0 && c.BestLapSec <= seconds {
			lap.Place++
		}
	}
	return lap, true
}
