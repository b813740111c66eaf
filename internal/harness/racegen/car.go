package racegen

import "github.com/director/director/phase"

// A mode is what a car is busy with.
type mode uint8

const (
	running  mode = iota
	spinning      // sliding to a halt
	stranded      // at rest after a spin
	laneIn        // on pit road, before its stall
	inStall
	laneOut
	away // not in the world: under tow, in the garage or retired
)

type car struct {
	slot   int // in the roster
	grid   int // cars that start ahead of it
	number string
	crew   int // names its drivers
	swaps  int
	friend *car
	spinAt float64 // friends spin by the clock

	class     int
	classPace float64
	skill     float64 // share of its class's pace
	daring    float64

	mode  mode
	until float64 // when a mode that waits ends
	laps  int
	pos   float64 // metres past the line
	speed float64
	pace  float64 // speed as a share of the reference speed here
	zone  zone

	form    float64 // drifts over laps
	flow    float64 // drawn for each corner
	headway float64 // seconds at which it follows
	wide    bool    // has run off the track in this corner
	slowTil float64 // still getting up to speed
	fight
	fate fate

	stall   float64 // metres from the pit entry
	pitting bool    // will take the pit entry
	repair  float64 // seconds added to its next stop
	stops   int
	stopAt  float64 // share of the race at which it next stops

	runLaps          int // flying laps left in this run
	flying           bool
	crossedAt        float64
	lastLap, bestLap float64
	finished         bool
	score

	// These serve only the truth.
	lapsRun   int
	towedOver bool    // began this lap on the truck
	enteredAt float64 // when it last entered pit road
	openStop  int     // the stop that it has yet to leave, counted from 1
}

func (c *car) onPitRoad() bool { return c.mode == laneIn || c.mode == inStall || c.mode == laneOut }

// drive sets the speed of c, which is r.road[i], for the coming step.
func (r *Race) drive(c *car, i int) {
	here := r.track.at(c.pos)
	switch c.mode {
	case running:
		if here.zone != c.zone {
			r.enterZone(c, i, here)
		}
		if r.now >= c.until {
			c.chase(r.approachPits(c, r.wantedSpeed(c, i, here)))
		}
	case spinning, stranded:
		r.slide(c)
	default:
		r.driveInPits(c)
	}
	c.pace = c.speed / here.speed
}

// chase moves the car's speed towards want, as far as grip and power allow.
func (c *car) chase(want float64) {
	most := c.speed + 1.25*c.classPace*c.classPace*traction(c.speed/c.classPace/1.06)*stepSec
	c.speed = max(0, min(want, most), c.speed-2*braking*stepSec)
}

func (r *Race) wantedSpeed(c *car, i int, here *spot) float64 {
	if r.paceCar.out {
		return r.queueSpeed(c, i, here)
	}
	pace := c.classPace * (c.skill + c.form + c.flow + c.effort)
	switch {
	case c.finished:
		pace *= 0.6
	case c.flying: // rubber goes down, so the best laps come late
		pace *= 1 + 0.012*r.progress()
	case !r.opts.Type.IsRace():
		pace *= 0.85
	}
	return here.speed * r.inTraffic(c, i, here, pace)
}

// racing reports whether c is on track and up to speed under green.
func (r *Race) racing(c *car) bool {
	return c.mode == running && r.now >= c.slowTil && !c.finished && !r.paceCar.out && r.state != phase.Cooldown
}

// enterZone is where a driver makes decisions and mistakes.
func (r *Race) enterZone(c *car, i int, here *spot) {
	c.zone = here.zone
	if !r.racing(c) {
		c.fight, c.flow, c.wide = fight{}, 0, false
		return
	}
	t := r.track
	switch here.zone {
	case straight, approach:
		c.wide = false
		if c.flow < -3*t.wobble {
			c.flow /= 4
		}
		if here.zone == approach {
			r.considerAttack(c, i, here)
		} else {
			r.endAttack(c)
		}
	case brakes:
		c.form += -c.form/20 + r.rng.NormFloat64()*t.wobble/10
		c.flow, c.wide = r.rng.NormFloat64()*t.wobble+r.friendship(c), false
		c.headway = t.headwaySec * (1 + 1.2*r.rng.ExpFloat64()/c.daring)
		r.lunge(c)
	case turn:
		if !r.maybeSpin(c) && r.chance(t.mistakes*c.daring) {
			loss := r.between(3, 16)
			c.flow, c.wide = -loss*t.wobble, loss > 11 && !r.opts.Oval
		}
	case exit:
		c.effort /= 2
	}
}

// friendship is the pace that keeps two friends together in mid-field.
func (r *Race) friendship(c *car) float64 {
	if c.friend == nil {
		return 0
	}
	secondsBehind := func(other *car) float64 {
		return (r.dist(other) - r.dist(c)) / r.track.lengthM * r.track.lapSec
	}
	if lead := -secondsBehind(c.friend); lead > 3 {
		return -min(0.12, 0.025*(lead-3))
	}
	return max(-0.02, min(0.05, 0.005*secondsBehind(r.order[len(r.order)/2])))
}
