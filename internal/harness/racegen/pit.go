package racegen

import (
	"math"

	"github.com/director/director/phase"
)

const pitBraking = 9 // m/s²

func (t *track) pitEntry() float64 { return t.wrap(t.pitM - pitHalfM) }

// inLane is how far along pit road a point of the lap is.
func (t *track) inLane(pos float64) float64 { return t.ahead(t.pitEntry(), pos) }

// planStop spreads the field's stops around even stints.
func (r *Race) planStop(c *car) {
	c.stopAt = math.Inf(1)
	if c.stops < r.opts.Stops {
		c.stopAt = (float64(c.stops+1) + r.between(-0.2, 0.2)) / float64(r.opts.Stops+1)
	}
}

// wantsToPit is asked once a lap, half a lap from the pits.
func (r *Race) wantsToPit(c *car) bool {
	switch {
	case !r.opts.Type.IsRace():
		return !c.flying && c.runLaps <= 0 || c.finished
	case r.state != phase.Racing || r.white:
		return false
	case r.paceCar.out:
		return r.pitsOpen() && (r.dist(r.order[0])-r.dist(c) > r.track.lengthM || r.chance(0.85))
	}
	return r.progress() >= c.stopAt
}

// approachPits slows a car that is about to stop to the limit, and turns it in.
func (r *Race) approachPits(c *car, want float64) float64 {
	t := r.track
	step := c.speed * stepSec
	if half := t.lengthM/2 + t.pitM; c.pos >= half && c.pos < half+step && !c.pitting {
		c.pitting = r.wantsToPit(c)
	}
	if !c.pitting {
		return want
	}
	if lane := t.inLane(c.pos); lane < 20 && c.speed < pitLimit+3 {
		r.endAttack(c)
		c.mode, c.pitting, c.flying, c.wide = laneIn, false, false, false
		c.enteredAt = r.now
		return pitLimit
	}
	most := math.Sqrt(pitLimit*pitLimit + 2*pitBraking*max(0, t.ahead(c.pos, t.pitEntry())-step))
	if most < want {
		c.slowTil = r.now + 1
	}
	return min(want, most)
}

func (r *Race) driveInPits(c *car) {
	lane := r.track.inLane(c.pos)
	switch {
	case c.mode == laneIn && lane < c.stall:
		c.chase(min(pitLimit, 0.5+math.Sqrt(2*pitBraking*(c.stall-lane))))
	case c.mode == laneIn:
		r.service(c)
	case c.mode == laneOut && lane < 2*pitHalfM:
		c.chase(pitLimit)
	case c.mode == laneOut:
		c.mode, c.slowTil = running, r.now+8
		r.notePitExit(c)
	case r.now < c.until:
	case c.mode == away:
		r.returnToStall(c)
	case !r.opts.Type.IsRace() && (c.runLaps <= 0 || r.won):
		c.mode, c.until, c.openStop = away, r.now+r.between(40, 150), 0
	default:
		c.mode = laneOut
	}
}

func (r *Race) service(c *car) {
	seconds := r.between(22, 28)
	if r.opts.Oval {
		seconds = r.between(12, 16)
	}
	if r.chance(0.08) {
		seconds += r.between(3, 10)
	}
	c.mode, c.speed, c.until, c.repair = inStall, 0, r.now+seconds+c.repair, 0
	// A stop in the second half of a stint stands for the planned one.
	if r.progress() > c.stopAt-0.5/float64(r.opts.Stops+1) {
		c.stops++
		r.planStop(c)
	}
	r.noteStop(c)
	if r.opts.DriverSwaps {
		r.swapDriver(c)
	}
}

// returnToStall ends a tow, or starts a run from the garage.
func (r *Race) returnToStall(c *car) {
	if r.state != phase.Racing {
		c.until = math.Inf(1)
		return
	}
	if t := r.track; t.inLane(c.pos) > 2*pitHalfM {
		nextVisit := math.Ceil((r.dist(c) - t.pitM) / t.lengthM)
		r.place(c, nextVisit*t.lengthM+t.pitM-pitHalfM+c.stall)
		r.noteLap(c, Lap{Time: r.now, Towed: true})
		r.score(c, r.now)
	}
	c.mode, c.until, c.repair, c.pitting = inStall, r.now+r.between(3, 8)+c.repair, 0, false
	c.runLaps = 3 + r.rng.IntN(5)
	if r.opts.Type == phase.Qualify {
		c.runLaps = 2
	}
}
