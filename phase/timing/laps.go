package timing

import "github.com/director/director/phase"

// laps is a car's lap timing.
type laps struct {
	crossedAt float64
	// flying is set while the lap begun at crossedAt can be timed.
	flying           bool
	lastSec, bestSec float64
}

func (t *Tracker) crossLine(c *car, at float64) {
	if lap := at - c.crossedAt; c.flying && !c.sample.Pit && lap > t.length/topSpeed {
		if !t.officialTimes {
			c.lastSec = lap
			t.setBest(c, lap, true)
		}
		if k := c.class; k.splitsSec == 0 || lap < k.splitsSec {
			k.splitsSec = lap
			for i, reached := range c.trail.times {
				// The first few checkpoints may already belong to the new lap.
				k.splits[i] = reached - c.crossedAt
				if reached >= at {
					k.splits[i] -= lap
				}
			}
		}
	}
	c.crossedAt = at
	c.flying = t.green() && !c.sample.Pit && c.speed > strickenSpeed && (t.session.Type.IsRace() || !t.flagOut())
}

func (t *Tracker) takeOfficialTimes(c *car) {
	if last := c.sample.LastLapSec; last > 0 && last < 1e5 {
		c.lastSec = last
	}
	if best := c.sample.BestLapSec; best > 0 && best < 1e5 {
		t.officialTimes = true
		t.setBest(c, best, t.frame.Time-c.crossedAt < 10)
	}
}

// setBest records a lap. It is news only if it was just set, and in a race only once there is a time to beat.
func (t *Tracker) setBest(c *car, lap float64, justSet bool) {
	if c.bestSec > 0 && lap >= c.bestSec {
		return
	}
	c.bestSec = lap
	k := c.class
	if k.bestSec > 0 && lap >= k.bestSec {
		return
	}
	if justSet && (k.bestSec > 0 || !t.session.Type.IsRace()) {
		t.emit(phase.Event{Kind: phase.EventFastestLap, Time: t.frame.Time, Car: c.Number, Place: c.classPlace, Seconds: lap})
	}
	k.bestSec = lap
}

// delta compares a flying lap, at its last checkpoint, with the class's best.
func (c *car) delta() float64 {
	k := c.class
	if !c.flying || k.splitsSec == 0 {
		return 0
	}
	checkpoint := (c.trail.last%checkpoints + checkpoints) % checkpoints
	scale := 1.0
	if k.bestSec > 0 {
		scale = k.bestSec / k.splitsSec
	}
	return c.trail.times[checkpoint] - c.crossedAt - k.splits[checkpoint]*scale
}
