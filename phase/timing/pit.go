package timing

import "github.com/director/director/phase"

// watchPit follows a visit to the pits. The simulator's pit flag flickers, and can be off in the stall.
func (t *Tracker) watchPit(c *car, dt float64) {
	now := t.frame.Time
	if c.sample.Pit {
		c.pitAt = now
	}
	if c.towed && c.speedKnown && c.speed > pitEntrySpeed && now-c.placedAt < 1 {
		c.towed = false // it was out of sight, and drove here
	}
	if c.ledThrough && c.speed < pitEntrySpeed && !t.frame.Flags.Red && now-t.progress.redAt > restartLagSec {
		t.beginVisit(c)
	}
	if c.visiting && c.stoodSec > 0 {
		c.stopSec += dt
	} else if c.stopSec > 0 {
		if c.stopSec >= serviceSec && !c.served && !c.finished {
			c.stops, c.served = c.stops+1, true
			t.emit(phase.EventPitStop, now, c).Seconds = c.stopSec
		}
		c.stopSec = 0
	}
	placed := !c.speedKnown
	if c.sample.Pit == c.inPit || c.inPit && c.speed < crawlSpeed && !placed {
		c.pitFlipSec = 0
		return
	}
	if c.pitFlipSec == 0 {
		c.flippedAt = now - min(dt, pitDebounceSec)/2
	}
	if c.pitFlipSec += min(dt, pitDebounceSec/2); c.pitFlipSec < pitDebounceSec && !placed {
		return
	}
	c.inPit, c.pitFlipSec = c.sample.Pit, 0
	switch {
	case c.inPit && !placed && !c.towed && !t.isHome(c) && !t.frame.State.BeforeStart():
		t.pitEntry, t.pitEntryKnown = fraction(c.dist), true
		c.enteredAt, c.enteredPlace, c.enteredLap = c.flippedAt, c.classPlace, c.lap()
		if c.ledThrough = t.neutralised(); !c.ledThrough {
			t.beginVisit(c)
		}
	case !c.inPit:
		if c.visiting && !placed {
			e := t.emit(phase.EventPitExit, c.flippedAt, c)
			e.Seconds, e.Detail = c.flippedAt-c.enteredAt, c.tyres
		}
		c.visiting, c.ledThrough, c.served, c.towed, c.stopSec = false, false, false, false, 0
	}
}

// beginVisit enters a visit to the pits, as of the entry to the lane.
func (t *Tracker) beginVisit(c *car) {
	c.ledThrough, c.visiting = false, true
	e := t.emit(phase.EventPitEntry, c.enteredAt, c)
	e.Place, e.Lap = c.enteredPlace, c.enteredLap
}
