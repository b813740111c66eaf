package racegen

import "math"

// A fate is how a spin ends.
type fate uint8

const (
	rejoins fate = iota
	pitsForRepair
	towed
	retires
)

const (
	crawl    = 8 // m/s
	towSpeed = 28
)

// planSpin spaces spins more evenly than chance would, so that a race of any
// length has its share.
func (r *Race) planSpin() { r.spinDue = r.track.spinEvery * r.between(0.3, 1.7) }

// maybeSpin is asked as c turns in. Once a spin is due, it most likely falls to
// a car in a fight, which may collect its rival.
func (r *Race) maybeSpin(c *car) bool {
	if c.friend != nil {
		if r.now < c.spinAt {
			return false
		}
		c.spinAt = r.now + r.between(220, 520)
		r.spin(c, rejoins)
		return true
	}
	risk := 0.02 * c.daring
	if c.target != nil {
		risk *= 10
	}
	if r.spinDue > 0 || !r.chance(risk) {
		return false
	}
	r.planSpin()
	if other := c.target; other != nil && r.racing(other) && other.friend == nil && r.chance(0.4) {
		r.spin(other, r.drawFate())
	}
	r.spin(c, r.drawFate())
	return true
}

func (r *Race) drawFate() fate {
	switch x := r.rng.Float64(); {
	case x < 0.55 && !r.opts.Oval:
		return rejoins
	case x < 0.75:
		return pitsForRepair
	case x < 0.9 || r.retired >= len(r.cars)/4:
		return towed
	}
	r.retired++
	return retires
}

func (r *Race) spin(c *car, f fate) {
	r.endAttack(c)
	c.mode, c.fate, c.flying, c.slowTil = spinning, f, false, math.Inf(1)
}

// slide brings a spinning car to rest, rolls it back a little and sends it on its way.
func (r *Race) slide(c *car) {
	if c.mode == spinning {
		before := c.speed
		c.speed -= 14 * stepSec
		if before >= crawl && c.speed < crawl {
			r.noteIncident(c)
		}
		if c.speed < -2.5 {
			c.mode, c.until = stranded, r.now+r.between(1, 4)
			if c.fate >= towed {
				c.until += r.between(6, 20)
			}
			r.showYellow(c)
		}
		return
	}
	c.speed = min(0, c.speed+2*stepSec)
	if r.now < c.until {
		return
	}
	c.speed = 0
	switch c.fate {
	case retires:
		c.mode, c.until = away, math.Inf(1)
	case towed:
		// The truck is slower than any car, so a tow gains no place.
		c.mode, c.until, c.repair = away, r.now+30+r.track.ahead(c.pos, r.track.wrap(r.track.pitM))/towSpeed, r.between(20, 60)
	case pitsForRepair:
		c.pitting, c.repair = true, r.between(5, 25)
		fallthrough
	case rejoins:
		c.mode, c.slowTil = running, r.now+8
	}
}
