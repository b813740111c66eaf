package racegen

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase/timing"
)

// A Standing is where one car really stands, whatever its telemetry says.
type Standing struct {
	Car, Driver, Class string
	// Grid is its overall starting position, from 1.
	Grid int
	// Distance is in laps from the timing line, and below zero until the car first
	// reaches it. Once the car has finished, it is the whole laps that it ran.
	Distance float64
	// Stops counts its [Stop]s, the one in progress included.
	Stops int
	// BestLapSec is zero until it has a timed lap.
	BestLapSec float64
	// FinishedAt is the session time at which it took the flag in a race, or zero.
	FinishedAt float64
	// InPits is set on pit road. Away is set while the car is under tow, in the
	// garage or retired. Retired is set once it has left for good.
	InPits, Away, Retired bool
}

// Standings returns the field in its true order, as of the last frame or up to
// 0.1 s after it. A race is ordered by the grid until it starts and then by
// distance, with finishers on equal laps in the order that they crossed the
// line. Practice and qualifying are ordered by best lap.
func (r *Race) Standings() []Standing {
	field := make([]Standing, len(r.cars))
	for i := range r.cars {
		c := &r.cars[i]
		entry := r.session.Cars[c.slot]
		field[i] = Standing{
			Car: c.number, Driver: entry.Driver, Class: entry.Class, Grid: c.grid + 1,
			Distance: r.dist(c) / r.track.lengthM, Stops: c.served, BestLapSec: c.bestLap,
			InPits: c.onPitRoad(), Away: c.mode == away, Retired: c.retired(),
		}
		if c.finished && r.opts.Type.IsRace() {
			field[i].Distance, field[i].FinishedAt = float64(c.scoredLaps), c.scoredAt
		}
	}
	switch {
	case !r.opts.Type.IsRace():
		slices.SortStableFunc(field, func(a, b Standing) int { return compareLaps(a.BestLapSec, b.BestLapSec) })
	case !r.state.BeforeStart():
		slices.SortStableFunc(field, func(a, b Standing) int {
			return cmp.Or(cmp.Compare(b.Distance, a.Distance), cmp.Compare(a.FinishedAt, b.FinishedAt))
		})
	}
	return field
}

// compareLaps puts quicker laps first, and no lap last.
func compareLaps(a, b float64) int {
	return cmp.Compare(cmp.Or(a, math.Inf(1)), cmp.Or(b, math.Inf(1)))
}

// A score is what the simulator's own timing knows of a car. Like iRacing's, it
// changes only when a car crosses the line.
type score struct {
	scoredLaps int
	scoredAt   float64
	position   int // zero until it has completed a lap, or set a time
	served     int // stops made
}

func (c *car) retired() bool { return c.mode == away && c.fate == retires }

func (c *car) timeLap(seconds float64) float64 {
	c.lastLap = math.Round(seconds*1000) / 1000
	if c.bestLap == 0 || c.lastLap < c.bestLap {
		c.bestLap = c.lastLap
	}
	return c.lastLap
}

// score records that c began its current lap at a time, unless it has finished
// or had already begun that lap and rolled back over the line.
func (r *Race) score(c *car, at float64) {
	if !c.finished && c.laps > c.scoredLaps {
		c.scoredLaps, c.scoredAt, r.scoreboardStale = c.laps, at, true
	}
}

// updateScoreboard gives out the official positions.
func (r *Race) updateScoreboard() {
	if !r.scoreboardStale || !r.opts.Official {
		return
	}
	r.scoreboardStale = false
	race := r.opts.Type.IsRace()
	ranked := slices.DeleteFunc(slices.Clone(r.order), func(c *car) bool {
		return race && c.scoredLaps < 1 || !race && c.bestLap == 0
	})
	slices.SortStableFunc(ranked, r.classify)
	for i, c := range ranked {
		c.position = i + 1
	}
}

// classify compares two cars as the result does.
func (r *Race) classify(a, b *car) int {
	if !r.opts.Type.IsRace() {
		return compareLaps(a.bestLap, b.bestLap)
	}
	return cmp.Or(b.scoredLaps-a.scoredLaps, cmp.Compare(a.scoredAt, b.scoredAt))
}

// official is what a simulator reports of a car even while it is not in the world.
func (c *car) official() timing.Sample {
	return timing.Sample{Position: c.position, Laps: max(0, c.scoredLaps), LastLapSec: c.lastLap, BestLapSec: c.bestLap, Retired: c.retired(), Tyres: c.tyres()}
}

// tyres takes no random number, so that it leaves the racing alone.
func (c *car) tyres() string { return [...]string{"Soft", "Medium", "Hard"}[(c.slot+c.served)%3] }
