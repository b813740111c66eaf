package timing

import "math"

const (
	// A frame is mistimed when nearly every moving car seems to have jumped or stalled at once.
	stalledRatio, jumpedRatio = 0.6, 1.45
	mistimedShare             = 0.8
	mistimedMinCars           = 4
	// maxStallSec is how long a frozen field is blamed on the clock before it is believed.
	maxStallSec = 3
	// Speed is measured over jitterWindows times the stamps' usual error, up to maxWindowSec.
	jitterWindows, maxWindowSec = 15, 2
	jitterMemorySec             = 5
)

// A clock is the time that the cars' motion agrees with. A capture that stamps
// frames as they arrive, and not as they were sampled, makes the whole field
// seem to stop or leap; speeds and gaps are measured without that error.
type clock struct {
	// skew is session time less this clock's.
	skew       float64
	stalledSec float64
	// jitter is the usual error of a step between two stamps.
	jitter float64
}

// speedWindowSec is long enough that errors in the stamps do not look like braking.
func (c *clock) speedWindowSec() float64 {
	return max(speedWindowSec, min(maxWindowSec, jitterWindows*c.jitter))
}

// motionTime returns when a frame was sampled, by the clock.
func (t *Tracker) motionTime(f Frame) float64 {
	dt := f.Time - t.clock.skew - t.frame.Time
	if dt <= 0 || dt > lostSec {
		return t.frame.Time + max(0, dt)
	}
	var moving, stalled, jumped, metres, speeds float64
	for i, c := range t.cars {
		if s := &f.Cars[i]; s.Present && c.sample.Present && c.speed > strickenSpeed && s.Pct > -0.1 && s.Pct < 1 {
			step := wrapped(s.Pct-c.dist) * t.length
			moving, metres, speeds = moving+1, metres+step, speeds+c.speed
			if step < stalledRatio*c.speed*dt {
				stalled++
			} else if step > jumpedRatio*c.speed*dt {
				jumped++
			}
		}
	}
	if moving > 0 {
		// One long stall or one car's jump says little about the stamps in general.
		wrong := min(math.Abs(dt-metres/speeds), 0.3)
		t.clock.jitter += (wrong - t.clock.jitter) * dt / (jitterMemorySec + dt)
	}
	if moving < mistimedMinCars || max(stalled, jumped) < mistimedShare*moving {
		t.clock.stalledSec = 0
		return t.frame.Time + dt
	}
	implied := max(0, metres/speeds)
	if t.clock.stalledSec += dt; t.clock.stalledSec > maxStallSec+dt || implied > lostSec {
		return t.frame.Time + dt
	}
	t.clock.skew += dt - implied
	return t.frame.Time + implied
}
