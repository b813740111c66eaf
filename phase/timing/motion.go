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
	// maxPct is the furthest that a lap fraction runs where the finish lies beyond the start.
	maxPct = 1.5
)

// A car is all that is known of one competitor. Distances are in laps from the start line.
type car struct {
	Entry
	class  *class
	sample Sample

	known  bool
	seenAt float64
	dist   float64
	// seenLaps is its lap counter at seenAt.
	seenLaps int
	// glitchAt is the last time that the car's motion was not to be believed.
	glitchAt   float64
	disagreeAt float64
	// lapUnsure is set while a car that was placed by the line is still near it.
	lapUnsure  bool
	fixes      [12]fix // recent positions, newest last
	speed      float64
	speedKnown bool
	// crawledAt is the last time that the car was all but still.
	crawledAt float64
	trail     trail
	// towedFrom caps the car's rank after a tow, which may have carried it forward.
	towed     bool
	towedFrom float64
	placedAt  float64

	absence
	condition
	laps
	result
	standing
}

type fix struct{ time, dist float64 }

func newCar() *car {
	c := &car{seenAt: never, glitchAt: never, crawledAt: never}
	c.trail.times = new([checkpoints]float64)
	c.status, c.racingAt, c.movingAt, c.pitAt, c.incidentAt = phase.Gone, never, never, never, never
	c.lineAt, c.stumbledAt, c.troubleAt, c.toldAt = never, never, never, never
	return c
}

// move takes one sample of a car.
func (t *Tracker) move(c *car, sample *Sample) {
	now, s := t.frame.Time, &c.sample
	wasPresent, wasInPit, lastPct := s.Present, s.Pit, s.Pct
	*s = *sample
	s.Present = s.Present && s.Pct > -0.1 && s.Pct < maxPct && s.Laps > -10 && s.Laps < 1e6
	c.accident = c.accident || s.Accident
	if !s.Present {
		s.Pit, s.OffTrack, s.Pct, c.glitchAt = wasInPit, false, lastPct, now
		if wasPresent {
			t.vanish(c)
		}
		if laps, ok := c.officialLaps(); ok && (!c.known || laps > c.dist) {
			t.reachLine(c, laps, now, false)
		}
		return
	}
	c.hiding, c.seenLaps = false, s.Laps
	dt := now - c.seenAt
	if !c.known || dt > lostSec {
		t.place(c)
		return
	}
	step := wrapped(s.Pct - c.dist)
	metres := step * t.length
	if lastPct > 1 && s.Pct < 1 && step < 0 {
		// The car goes on from the start, which lies behind the finish.
		c.jump(step - c.speed*dt/t.length)
		c.seenAt, c.glitchAt, c.dist = now, now, c.dist+step
		c.trail.restart(c.dist)
		return
	}
	if metres > towM+topSpeed*dt || metres < -towM {
		t.place(c)
		return
	}
	excess := metres - c.speed*dt
	if c.speedKnown && excess > jumpM+topAccel*dt*dt/2 || metres < -jumpM*(1+dt) {
		// A jump moves the car without telling anything of its speed.
		c.glitchAt = now
		c.jump(excess / t.length)
	}
	from := fix{c.seenAt, c.dist}
	c.seenAt, c.dist = now, c.dist+step
	if crossedAt, crossed := c.trail.extend(from, fix{now, c.dist}); crossed {
		t.reachLine(c, math.Floor(c.dist), crossedAt, true)
	}
	if !c.lapUnsure && math.Abs(float64(s.Laps)+s.Pct-c.dist) < 0.5 {
		c.disagreeAt = now
	} else {
		t.resync(c)
	}
}

// place puts a car where its sample says, with no path that led there.
func (t *Tracker) place(c *car) {
	now, s := t.frame.Time, c.sample
	dist := float64(s.Laps) + s.Pct
	if s.Pct >= 1 {
		dist--
	}
	switch line := math.Floor(dist); {
	case t.frame.State.BeforeStart():
		dist = t.besideGrid(s.Pct)
	case c.known && s.Pit && !t.couldDriveTo(c, dist):
		if !c.towed {
			c.towed, c.towedFrom = true, c.dist
		}
	case !c.known && line < c.line:
		// The laps that the simulator gave it while it was away were those of the session before.
		c.line, c.lineAt = 0, never
	case c.known && line > c.dist && (s.Pct < 0.5 || !nearLine(s.Pct)):
		t.reachLine(c, line, interpolate(fix{c.seenAt, c.dist}, fix{now, dist}, line), false)
	}
	c.lapUnsure, c.placedAt = nearLine(s.Pct), now
	c.known, c.seenAt, c.glitchAt, c.disagreeAt, c.dist = true, now, now, now, dist
	c.speed, c.speedKnown, c.flying = 0, false, false
	// Outside a race, a lap with a visit to the garage in it has no time.
	c.racingAt, c.movingAt, c.lineSeen = never, never, c.lineSeen && t.session.Type.IsRace()
	for i := range c.fixes {
		c.fixes[i] = fix{now, dist}
	}
	c.trail.restart(dist)
}

// couldDriveTo reports whether a car that was last seen on the move has had time to come so far.
func (t *Tracker) couldDriveTo(c *car, dist float64) bool {
	c.class.timeLap(t.length)
	return c.speed > pitEntrySpeed && dist >= c.dist && (dist-c.dist)*c.class.lapSec < 1.15*(t.frame.Time-c.seenAt)+blinkSec
}

// nearLine reports whether the lap counter may be a lap out at this fraction:
// counter and fraction roll over on different frames.
func nearLine(pct float64) bool { return pct < 0.02 || pct > 0.98 }

// settleLaps corrects, in the first frame, a car by the line whose lap counter has
// rolled over before or after its fraction: by the simulator's own positions, or else by the field's.
func (t *Tracker) settleLaps() {
	for _, c := range t.cars {
		// The counter is out for one frame, in which a car goes no further than frameM.
		const frameM = 50
		if !c.lapUnsure || t.frame.State.BeforeStart() || math.Abs(wrapped(c.dist))*t.length > frameM {
			continue
		}
		if c.sample.Position != 1 && t.leadsByALap(c) {
			c.shift(-1)
			continue
		}
		if c.sample.Position <= 0 {
			continue
		}
		// Before the line the counter can only be early, and after it late.
		laps, misplaced, ifShifted := -math.Copysign(1, c.sample.Pct-0.5), 0, 0
		for _, other := range t.cars {
			if !other.known || other.lapUnsure || other.sample.Position <= 0 {
				continue
			}
			better := other.sample.Position < c.sample.Position
			if (other.dist > c.dist) != better {
				misplaced++
			}
			if (other.dist > c.dist+laps) != better {
				ifShifted++
			}
		}
		// Positions are up to a lap old, so the evidence must be strong.
		if 3*ifShifted < misplaced {
			c.shift(laps)
		}
	}
}

// leadsByALap reports whether a car just before the line would be most of a lap ahead of every car that is sure.
func (t *Tracker) leadsByALap(c *car) bool {
	const mostOfALap = 0.5
	next := never
	for _, other := range t.cars {
		if other.known && other.sample.Pct <= 0.98 {
			next = max(next, other.dist)
		}
	}
	return c.sample.Pct > 0.5 && next > never && c.dist-next > mostOfALap
}

// resync follows the lap counter once it has disagreed for a while away from the
// line, or at once for a car that was placed by the line and has now passed it.
func (t *Tracker) resync(c *car) {
	now, pct := t.frame.Time, c.sample.Pct
	off := math.Floor(float64(c.sample.Laps) + pct - c.dist + 0.5)
	switch settling := c.lapUnsure && pct < 0.5; {
	case off == 0 || t.frame.State.BeforeStart() || nearLine(pct) && !settling:
		c.disagreeAt = now
	case settling || now-c.disagreeAt > resyncSec:
		line := c.line
		if c.shift(off); off > 0 && c.lineAt > never {
			// The simulator credits a lap whose end was not seen.
			c.line = line
			t.reachLine(c, line+off, now, false)
		}
		c.glitchAt = now
		t.retakeStartPlaces()
	}
	c.lapUnsure = c.lapUnsure && nearLine(pct)
}

// shift moves a car and its history by whole laps.
func (c *car) shift(laps float64) {
	c.dist, c.line = c.dist+laps, c.line+laps
	if laps < 0 && c.ended.Lap > 0 {
		c.ended.Lap += int(laps)
	}
	c.jump(laps)
	c.trail.shift(int(laps))
}

// jump moves a car's recent positions, so that a move of so many laps does not count as speed.
func (c *car) jump(laps float64) {
	for i := range c.fixes {
		c.fixes[i].dist += laps
	}
}

// measureSpeed records a fix and updates the speed from the newest one that is old enough.
func (t *Tracker) measureSpeed(c *car, windowSec float64) {
	for i := len(c.fixes) - 1; i >= 0; i-- {
		if dt := c.seenAt - c.fixes[i].time; dt >= windowSec {
			c.speed, c.speedKnown = (c.dist-c.fixes[i].dist)*t.length/dt, true
			if c.speed < crawlSpeed {
				c.crawledAt = t.frame.Time
			}
			break
		}
	}
	copy(c.fixes[:], c.fixes[1:])
	c.fixes[len(c.fixes)-1] = fix{c.seenAt, c.dist}
}

// position is the car's distance now, carried on through a blink, and guessed through a longer absence.
func (t *Tracker) position(c *car) float64 {
	if c.seenAt == t.frame.Time {
		return c.dist
	}
	if c.unsure() {
		return c.key
	}
	return c.dist + c.speed*min(t.frame.Time-c.seenAt, blinkSec)/t.length
}
