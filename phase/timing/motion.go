package timing

import (
	"math"

	"github.com/director/director/phase"
)

const (
	// blinkSec is the absence through which a car is carried on at its last speed.
	blinkSec = 1.5
	// lostSec is the absence after which only the lap counter can say where a car is.
	lostSec = 5
	// speedWindowSec is long enough that a late sample does not look like a crash.
	speedWindowSec = 0.45
	topSpeed       = 130 // m/s
	topAccel       = 40  // m/s²
	jumpM          = 20
	towM           = 150
	// resyncSec is how long the lap counter must disagree before it is believed.
	resyncSec = 3
)

// A car is all that is known of one competitor. Distances are in laps from the start line.
type car struct {
	Entry
	class  *class
	sample Sample

	known  bool
	seenAt float64
	dist   float64
	// glitchAt is the last time that the car's motion was not to be believed.
	glitchAt   float64
	disagreeAt float64
	fixes      [4]fix // recent positions, newest last
	speed      float64
	speedKnown bool
	trail      trail
	// towedFrom caps the car's rank after a tow, which may have carried it forward.
	towed     bool
	towedFrom float64

	condition
	laps
	standing
}

type fix struct{ time, dist float64 }

func newCar() *car {
	c := &car{seenAt: never, glitchAt: never}
	c.status, c.racingAt, c.movingAt, c.pitAt, c.incidentAt = phase.Gone, never, never, never, never
	c.crossedAt = never
	return c
}

// move takes one sample of a car.
func (t *Tracker) move(c *car, s Sample) {
	now := t.frame.Time
	s.Present = s.Present && s.Pct > -0.1 && s.Pct < 1.1 && s.Laps > -10 && s.Laps < 1e6
	if !s.Present {
		c.sample.Present, c.glitchAt = false, now
		return
	}
	c.sample = s
	dt := now - c.seenAt
	if !c.known || dt > lostSec {
		t.place(c)
		return
	}
	step := wrapped(s.Pct - c.dist)
	metres := step * t.length
	if metres > towM+topSpeed*dt || metres < -towM {
		t.place(c)
		return
	}
	excess := metres - c.speed*dt
	if c.speedKnown && excess > jumpM+topAccel*dt*dt/2 || metres < -jumpM*(1+dt) {
		// A jump moves the car without telling anything of its speed.
		c.glitchAt = now
		for i := range c.fixes {
			c.fixes[i].dist += excess / t.length
		}
	}
	from := fix{c.seenAt, c.dist}
	c.seenAt, c.dist = now, c.dist+step
	if crossedAt, crossed := c.trail.extend(from, fix{now, c.dist}); crossed {
		t.crossLine(c, crossedAt)
	}
	t.resync(c)
}

// place puts a car where its sample says, with no path that led there.
func (t *Tracker) place(c *car) {
	now, s := t.frame.Time, c.sample
	dist := float64(s.Laps) + s.Pct
	if t.frame.State.BeforeStart() {
		dist = t.besideGrid(s.Pct)
	} else if c.known && !c.towed && s.Pit {
		c.towed, c.towedFrom = true, c.dist
	}
	c.known, c.seenAt, c.glitchAt, c.disagreeAt, c.dist = true, now, now, now, dist
	c.speed, c.speedKnown, c.flying = 0, false, false
	c.racingAt, c.movingAt = never, never
	for i := range c.fixes {
		c.fixes[i] = fix{now, dist}
	}
	c.trail.restart(dist)
}

// besideGrid gives a distance near the other cars', since lap counters mean nothing before the start.
func (t *Tracker) besideGrid(pct float64) float64 {
	for _, c := range t.order {
		if c.known && c.sample.Present && !c.sample.Pit {
			return c.dist + wrapped(pct-c.dist)
		}
	}
	return wrapped(pct)
}

// resync follows the lap counter once it has disagreed for a while, away from
// the line, where counter and distance roll over on different frames.
func (t *Tracker) resync(c *car) {
	off := math.Round(float64(c.sample.Laps) + c.sample.Pct - c.dist)
	nearLine := math.Abs(wrapped(c.sample.Pct)) < 0.02
	if off == 0 || nearLine || t.frame.State.BeforeStart() {
		c.disagreeAt = t.frame.Time
	} else if t.frame.Time-c.disagreeAt > resyncSec {
		c.shift(off)
		c.glitchAt = t.frame.Time
	}
}

// shift moves a car and its history by whole laps.
func (c *car) shift(laps float64) {
	c.dist += laps
	for i := range c.fixes {
		c.fixes[i].dist += laps
	}
	c.trail.shift(int(laps))
}

// measureSpeed records a fix and updates the speed from the newest one that is old enough.
func (t *Tracker) measureSpeed(c *car) {
	for i := len(c.fixes) - 1; i >= 0; i-- {
		if dt := c.seenAt - c.fixes[i].time; dt >= speedWindowSec {
			c.speed, c.speedKnown = (c.dist-c.fixes[i].dist)*t.length/dt, true
			break
		}
	}
	copy(c.fixes[:], c.fixes[1:])
	c.fixes[len(c.fixes)-1] = fix{c.seenAt, c.dist}
}

// position is the car's distance now, carried on through a blink.
func (t *Tracker) position(c *car) float64 {
	return c.dist + c.speed*min(t.frame.Time-c.seenAt, blinkSec)/t.length
}
