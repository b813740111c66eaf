package timing

import (
	"math"

	"github.com/director/director/phase"
)

const (
	// gridHoldSec keeps the grid's order after the green, while cars in a row are still level.
	gridHoldSec = 2
	// rowLaps is how far ahead of pole another car may be at the start.
	rowLaps = 0.02
)

// readGrid takes each car's starting place in its class from the simulator's grid.
func (t *Tracker) readGrid() {
	for _, c := range t.cars {
		if c.Grid <= 0 {
			continue
		}
		c.startPlace = 1
		for _, other := range t.cars {
			if other.class == c.class && other.Grid > 0 && other.Grid < c.Grid {
				c.startPlace++
			}
		}
	}
}

// gridKey ranks a car before the start: by the simulator's grid, then along the track, then along pit road.
func (c *car) gridKey() float64 {
	const tier = 1e4 // laps
	switch {
	case c.Grid > 0:
		return 2*tier - float64(min(c.Grid, tier))
	case !c.known:
		return never
	case c.sample.Pit || c.status == phase.Parked:
		return c.dist - tier
	}
	return c.dist
}

// besideGrid gives a distance near the other cars', since lap counters mean nothing before the start.
func (t *Tracker) besideGrid(pct float64) float64 {
	for _, c := range t.cars {
		if c.known && c.sample.Present && !c.sample.Pit {
			return c.dist + wrapped(pct-c.dist)
		}
	}
	return wrapped(pct)
}

// lineUp discards the pace laps at the start. The first car is near the line,
// every other is within the lap behind it, and pit road is behind them all.
func (t *Tracker) lineUp() {
	front, back := math.NaN(), 0.0
	for _, c := range t.order {
		// A car that vanished from its place on the grid does not start from it.
		c.ended, c.hiding = phase.Lap{}, c.hiding && c.speed > crawlSpeed
		if !c.known || c.sample.Pit {
			continue
		}
		if math.IsNaN(front) {
			front = wrapped(c.dist) + rowLaps
		}
		c.shift(math.Floor(front - c.dist))
		c.lineAt, back = never, min(back, c.dist)
	}
	for _, c := range t.order {
		if c.known && c.sample.Pit {
			c.shift(-math.Round(c.dist))
			c.lineAt, c.towed, c.towedFrom = never, !math.IsNaN(front), back-hair
		}
	}
}

// retakeStartPlaces forgets the order in which the cars were first seen, when a lap count in it has just proved wrong.
func (t *Tracker) retakeStartPlaces() {
	if t.stamp-t.began > staleSec || t.progress.startAt != never {
		return
	}
	for _, c := range t.order {
		if c.Grid <= 0 {
			c.startPlace = 0
		}
	}
}
