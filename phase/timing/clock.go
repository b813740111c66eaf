package timing

import (
	"math"

	"github.com/director/director/phase"
)

const (
	// A frame is mistimed when nearly every moving car seems to have jumped or stalled at once.
	stalledRatio, jumpedRatio = 0.6, 1.45
	mistimedShare             = 0.8
	mistimedMinCars           = 4
	// maxStallSec is how long a field that seems to crawl or leap is blamed on the clock before it is believed.
	maxStallSec = 3
	// Frames whose stamps are bunchedRatio times closer than usual have arrived together.
	bunchedRatio = 5
	// No simulator gives more than maxHz frames a second.
	maxHz = 100
	// The timing is lost once no car has moved for maxFrozenSec.
	maxFrozenSec = 2
	// Speed is measured over jitterWindows times the stamps' usual error, up to maxWindowSec.
	jitterWindows, maxWindowSec = 15, 2
	jitterMemorySec             = 5
)

// A clock is the time that the cars' motion agrees with. A capture that stamps
// frames as they arrive, and not as they were sampled, makes the whole field
// seem to stop or leap; speeds and gaps are measured without that error.
type clock struct {
	// skew is session time less this clock's.
	skew float64
	// offset is added to the stamps, to make up for the times that they have stepped back.
	offset float64
	// These are how long the frames have been mistimed, and all the same.
	stalledSec, frozenSec float64
	// usualSec is the usual time between two frames.
	usualSec float64
	// jitter is the usual error of a step between two stamps.
	jitter float64
}

// speedWindowSec is long enough that errors in the stamps do not look like braking.
func (c *clock) speedWindowSec() float64 {
	return max(speedWindowSec, min(maxWindowSec, jitterWindows*c.jitter))
}

// motion is how the cars that were at speed have moved since the frame before.
type motion struct {
	// These count cars: all of them, those that went far less and far more than the stamps imply, and those that went a moment's way.
	moving, stalled, jumped, steady float64
	metres, speeds                  float64
	// changed is set when any car at all has moved.
	changed bool
}

func (t *Tracker) measureMotion(f *Frame, dt float64) (m motion) {
	for i, c := range t.cars {
		s := &f.Cars[i]
		if !s.Present || !c.sample.Present {
			continue
		}
		if m.changed = m.changed || s.Pct != c.sample.Pct; c.speed <= strickenSpeed || !(s.Pct > -0.1 && s.Pct < 1) {
			continue
		}
		step := wrapped(s.Pct-c.dist) * t.length
		m.moving, m.metres, m.speeds = m.moving+1, m.metres+step, m.speeds+c.speed
		if step < stalledRatio*c.speed*dt {
			m.stalled++
		} else if step > jumpedRatio*c.speed*dt {
			m.jumped++
		}
		if step >= 0 && step < maxStallSec*c.speed && (nearLine(s.Pct) || math.Abs(float64(s.Laps)+s.Pct-c.dist) < 0.5) {
			m.steady++
		}
	}
	return m
}

// seconds is the time that the motion implies.
func (m motion) seconds() float64 { return max(0, m.metres/max(1, m.speeds)) }

// drivesOn reports whether the field has gone only a moment's way, whatever the stamps say.
func (m motion) drivesOn() bool { return m.moving > 0 && m.steady >= mistimedShare*m.moving }

// motionTime takes a frame's stamp, and returns when the frame was sampled by the clock.
func (t *Tracker) motionTime(f *Frame) float64 {
	c, stamp := &t.clock, f.Time+t.clock.offset
	dt := stamp - c.skew - t.frame.Time
	m := t.measureMotion(f, dt)
	if stamp < t.stamp-rewindSec {
		// Restarts has found that the cars drive on.
		dt = m.seconds()
		c.offset, stamp = t.stamp+dt-f.Time, t.stamp+dt
	}
	t.stamp = max(t.stamp, stamp)
	// Under a red flag, or after the race, a simulator may really hold the cars.
	if m.moving > 1 && !m.changed && !f.Flags.Red && f.State != phase.Cooldown {
		c.frozenSec, c.skew = c.frozenSec+dt, c.skew+dt
		return t.frame.Time
	}
	if c.frozenSec > 0 && (!m.drivesOn() || m.seconds() > dt+c.frozenSec/2) {
		// The race went on while the feed stood still.
		dt += c.frozenSec
	} else {
		dt = c.step(m, dt)
	}
	c.frozenSec, c.skew = 0, stamp-t.frame.Time-dt
	return t.frame.Time + dt
}

// step returns the true time between two frames whose stamps are dt apart.
func (c *clock) step(m motion, dt float64) float64 {
	implied, usual := m.seconds(), c.usualSec
	// Frames that only come more often than they did have stamps that fit the motion.
	bunched := dt < usual/bunchedRatio && m.changed && (dt < implied/2 || dt < 1.0/maxHz)
	late := dt > lostSec && m.drivesOn() || dt > 2*usual && m.moving > 1 && m.stalled >= mistimedShare*m.moving
	fits := func(ratio float64) bool { return implied > usual/ratio && implied < usual*ratio }
	switch {
	case bunched && (m.moving == 0 || fits(2)), late && fits(jumpedRatio):
		// The stamp is no guide, and the speeds may be out of date. The usual step fits the motion.
		return usual
	case m.moving == 0 || implied > lostSec || dt > lostSec && !late:
		return max(0, dt)
	case bunched || late && usual > 0:
		return implied
	}
	// One long stall or one car's jump says little about the stamps in general.
	c.jitter += (min(math.Abs(dt-implied), 0.3) - c.jitter) * dt / (jitterMemorySec + dt)
	if c.usualSec += (min(dt, 2*usual) - usual) / 20; usual == 0 {
		c.usualSec = dt
	}
	switch {
	case m.moving < mistimedMinCars || max(m.stalled, m.jumped) < mistimedShare*m.moving:
		c.stalledSec = 0
	case c.stalledSec <= maxStallSec:
		c.stalledSec += dt
		return implied
	}
	return max(0, dt)
}
