package forecast

import (
	"math"

	"github.com/director/director/phase"
)

// A Chase is a car that has been catching the next in its class, lap after lap.
type Chase struct {
	Car    string `json:"car"`
	Target string `json:"target"`
	// Place is the target's.
	Place int `json:"place"`
	// Gaps are those at the line on the last few laps, oldest first.
	Gaps []float64 `json:"gaps"`
	// GainSec is what it has been gaining in a lap.
	GainSec float64 `json:"gainSec"`
	// It should be within a second in InSec, which is so many Laps.
	InSec float64 `json:"inSec"`
	Laps  int     `json:"laps"`
}

const (
	// A chase is over at caughtSec, and is not worth a forecast under farSec.
	caughtSec, farSec = 1, 2
	// It is judged on up to chaseLaps, and must end within horizonSec at its present rate.
	chaseLaps, horizonSec = 4, 900
	// Only lastingShare of a gain lasts, since the laps that draw attention are partly luck.
	lastingShare = 0.7
)

// Chases lists those that should end before the race does. Gaps are compared at the same point of the lap, so a fast corner is not taken for a gain.
func Chases(race *phase.RaceContext) (chases []Chase) {
	if race.LapSec <= 0 || len(race.Cars) == 0 {
		return nil
	}
	// The slowest class is taken to lap within twice the time of the fastest.
	recent, ahead := map[string][]*phase.Lap{}, map[string]*phase.Car{}
	laps := lapsSince(race, race.Time-2*(chaseLaps+1)*race.LapSec)
	for i := range laps {
		recent[laps[i].Car] = append(recent[laps[i].Car], &laps[i])
	}
	for i := range race.Cars {
		car := &race.Cars[i]
		if target := ahead[car.Class]; target != nil && car.Status.Running() && target.Status.Running() && car.ClassGapSec > caughtSec {
			if c, found := chase(recent[car.Number], recent[target.Number], car.ClassGapSec); found && c.InSec < min(horizonSec/lastingShare, leftSec(race)) {
				c.Car, c.Target, c.Place = car.Number, target.Number, target.Place()
				chases = append(chases, c)
			}
		}
		ahead[car.Class] = car
	}
	return chases
}

// chase judges two cars by their latest laps, and the gap between them now.
func chase(laps, targets []*phase.Lap, gapNow float64) (c Chase, found bool) {
	var lapSec float64
	for i, j := len(laps)-1, len(targets)-1; i >= 0 && j >= 0 && len(c.Gaps) <= chaseLaps; j-- {
		if targets[j].Lap > laps[i].Lap {
			continue
		}
		if targets[j].Lap < laps[i].Lap || laps[i].Time < targets[j].Time {
			break
		}
		c.Gaps = append([]float64{math.Round(100*(laps[i].Time-targets[j].Time)) / 100}, c.Gaps...)
		if !isClean(laps[i]) || !isClean(targets[j]) {
			break
		}
		lapSec, i = max(lapSec, laps[i].Seconds), i-1
	}
	n := len(c.Gaps)
	// Traffic costs a lap now and then, so over all the laps one loss is forgiven.
	if n < 3 || lapSec == 0 || c.Gaps[n-1] < farSec || c.Gaps[n-1] >= c.Gaps[n-3] || n <= chaseLaps && (c.Gaps[n-1] >= c.Gaps[n-2] || c.Gaps[n-2] >= c.Gaps[n-3]) {
		return c, false
	}
	gains := make([]float64, n-1)
	for i := range gains {
		gains[i] = c.Gaps[i] - c.Gaps[i+1]
	}
	// One mistake by the target is no chase, so the middle gain counts. A gap that has grown by much since the line has ended it.
	if c.GainSec = min(median(gains), (c.Gaps[0]-c.Gaps[n-1])/float64(n-1)); c.GainSec <= 0 || gapNow > c.Gaps[n-3]+caughtSec {
		return c, false
	}
	c.Laps = int(math.Ceil((c.Gaps[n-1] - caughtSec) / (lastingShare * c.GainSec)))
	c.InSec = math.Round(float64(c.Laps) * lapSec)
	return c, true
}
