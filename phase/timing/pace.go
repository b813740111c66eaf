package timing

import (
	"math"

	"github.com/director/director/phase"
)

const (
	profileSlots = 100
	// racingPace, of the class's speed at that point, separates racing from cruising.
	racingPace = 0.68
	// A field above flatOutPace is not being held back.
	flatOutPace = 0.85
	// paceMemorySec smooths a car's pace.
	paceMemorySec = 1.2
	usualSpeed    = 45 // m/s, until the track has been learnt
)

// A class holds what is learnt from cars of one kind.
type class struct {
	name string
	// profile is the racing speed in each part of the lap, or zero.
	profile [profileSlots]float64
	// typical is the mean speed of racing cars in each part, or zero. In a hairpin it is far below profile.
	typical [profileSlots]float64
	// toLine is the time from the start of each part to the line, and lapSec from line to line.
	toLine [profileSlots + 1]float64
	lapSec float64

	bestSec float64
	lead
	// splits time each checkpoint of the best lap seen whole, which took splitsSec.
	splits    [checkpoints]float64
	splitsSec float64

	// count, racing and ahead are scratch for walks along the order.
	count  int
	racing bool
	ahead  *car
}

// learn tracks the quick end of the speeds seen: up fast, down slowly, and not for a car in trouble.
func (k *class) learn(part int, speed, dt float64, racing bool) {
	switch usual := &k.profile[part]; {
	case *usual == 0 && speed > 5:
		*usual = speed
	case speed > *usual && *usual > 0:
		*usual += 0.25 * (speed - *usual)
	case speed > 0.75**usual && *usual > 0:
		*usual += 0.02 * (speed - *usual)
	case racing:
		// Cars that are at racing speed elsewhere slowly undo a speed that one freak lap has set.
		*usual *= 1 - 0.02*dt
	}
}

func (k *class) learnTypical(part int, speed float64) {
	if mean := &k.typical[part]; *mean == 0 {
		*mean = speed
	} else {
		*mean += 0.05 * (speed - *mean)
	}
}

// slowestNear is the typical speed in a part or the next on either side, whichever is lowest.
func (k *class) slowestNear(part int) float64 {
	slowest := math.Inf(1)
	for _, step := range []int{profileSlots - 1, 0, 1} {
		if speed := k.typical[(part+step)%profileSlots]; speed > 0 {
			slowest = min(slowest, speed)
		}
	}
	return slowest
}

// brakingAhead finds the slowest point that a car will reach in the next seconds. It returns when, and what share of its usual speed here is lost by then.
func (k *class) brakingAhead(dist, length float64) (inSec, depth float64) {
	const lookSec = 8
	part := slot(dist, profileSlots)
	here := k.profile[part]
	for seconds := 0.0; seconds < lookSec && here > 0 && k.profile[part] > 0; part = (part + 1) % profileSlots {
		if lost := 1 - k.profile[part]/here; lost > depth {
			inSec, depth = seconds, lost
		}
		seconds += length / profileSlots / k.profile[part]
	}
	return inSec, depth
}

// timeLap refreshes toLine and lapSec.
func (k *class) timeLap(length float64) {
	for part := profileSlots - 1; part >= 0; part-- {
		speed := k.profile[part]
		if speed == 0 {
			speed = usualSpeed
		}
		// An ordinary lap is a little slower than the quick end of every part.
		k.toLine[part] = k.toLine[part+1] + 1.03*length/profileSlots/speed
	}
	k.lapSec = k.toLine[0]
}

func (k *class) secondsToLine(dist float64) float64 {
	part := slot(dist, profileSlots)
	done := fraction(dist)*profileSlots - float64(part)
	return k.toLine[part] + done*(k.toLine[part+1]-k.toLine[part])
}

// measurePaces compares each car's speed with its class's, and learns from those that are racing.
func (t *Tracker) measurePaces(dt float64) {
	now, green := t.frame.Time, t.green()
	windowSec, smoothing := t.clock.speedWindowSec(), dt/(paceMemorySec+dt)
	for _, c := range t.cars {
		if !c.sample.Present {
			continue
		}
		t.measureSpeed(c, windowSec)
		if c.pace = 1; !c.speedKnown {
			c.smoothPace = 1
			continue
		}
		part := slot(c.dist, profileSlots)
		if green && !c.sample.Pit && !c.finished && now-c.glitchAt > speedWindowSec && c.speed < topSpeed {
			c.class.learn(part, c.speed, dt, now-c.racingAt < 2 && t.field.pace > flatOutPace)
			if c.status == phase.Running && c.slowSec == 0 && now-c.racingAt < 2 {
				c.class.learnTypical(part, c.speed)
			}
		}
		if usual := c.class.profile[part]; usual > 0 {
			c.pace = c.speed / usual
		}
		c.smoothPace += (c.pace - c.smoothPace) * smoothing
	}
}
