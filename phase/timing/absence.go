package timing

import (
	"math"

	"github.com/director/director/phase"
)

const (
	// hiddenSec is the longest that a running car is thought to be missing, when the simulator does not count its laps.
	hiddenSec = 150
	// leastHiddenSec is allowed however short the lap is.
	leastHiddenSec = 60
	// A crossing has been missed when it is overdue by lateShare of a lap and lateTimeSec more.
	lateShare = 0.15
)

// absence is what is guessed of a car that telemetry has lost.
type absence struct {
	// hiding is set from when it vanished while it drove, until something tells what became of it.
	hiding bool
	// reckoned is how far it would have come at the field's pace.
	reckoned float64
	// lastPosition is the simulator's as it vanished.
	lastPosition int
	// unlisted is set while it is off the roster.
	unlisted bool
}

// unsure reports whether a car's place is a guess.
func (c *car) unsure() bool { return c.hiding && c.status == phase.Gone }

// vanish takes the first frame without a car. One that had slowed is being towed, and is not hiding.
func (t *Tracker) vanish(c *car) {
	driving := c.speed > crawlSpeed && (c.pace > recoveredPace || !t.green()) || c.speed > strickenSpeed
	c.hiding = c.status == phase.Running && (driving || t.frame.State.BeforeStart()) && t.session.Type.IsRace()
	c.reckoned, c.lastPosition = c.dist, c.sample.Position
}

// stillHiding reports whether nothing has yet shown that a hidden car has stopped.
func (t *Tracker) stillHiding(c *car) bool {
	if c.sample.Retired || c.sample.Penalty == phase.Disqualified || t.frame.State == phase.Cooldown {
		return false
	}
	late := lateShare + lateTimeSec*c.speed/t.length
	if laps, counted := c.officialLaps(); counted && laps >= math.Floor(c.dist) {
		return c.reckoned < laps+1+late
	}
	// With nobody to count its laps, one crossing may go unseen.
	goneSec := t.frame.Time - c.seenAt
	return goneSec < hiddenSec && (goneSec < leastHiddenSec || c.reckoned < math.Floor(c.dist)+2+late)
}

// holdHiddenPlaces keeps each hidden car between the cars of its class that it was between, unless the simulator has moved it since.
func (t *Tracker) holdHiddenPlaces(dt float64) {
	for i := len(t.order) - 1; i >= 0; i-- {
		c := t.order[i]
		if !c.hiding || t.isHome(c) {
			continue
		}
		if t.frame.State.BeforeStart() {
			// On a pace lap the whole field runs in one line.
			if c.reckoned = c.dist; c.Grid <= 0 && i+1 < len(t.order) {
				c.key = max(c.key, t.order[i+1].key)
			}
			continue
		}
		speed := c.class.profile[slot(c.reckoned, profileSlots)] * t.field.pace
		if speed == 0 {
			speed = c.speed
		}
		if c.reckoned += dt * speed / t.length; c.lineAt == t.frame.Time {
			c.reckoned = c.line
		}
		if c.hiding = t.stillHiding(c); c.unsure() {
			t.holdPlace(c, i)
		}
	}
}

func (t *Tracker) holdPlace(c *car, at int) {
	ruled := c.sample.Position > 0 && (c.sample.Position != c.lastPosition || c.lineAt > c.seenAt)
	guess := c.reckoned
	if t.finish.won {
		// Its next crossing ends its race.
		guess = min(guess, max(math.Floor(c.dist), c.line)+1-hair)
	}
	var follower *car
	for i, other := range t.order {
		switch ahead := i < at || ruled && other.sample.Position > 0 && other.sample.Position < c.sample.Position; {
		case other == c || other.class != c.class:
		case ahead && other.status == phase.Running:
			guess = min(guess, other.key-hair)
		case !ahead && (follower == nil || other.outranks(follower)):
			follower = other
		}
	}
	if c.key = max(c.key, guess); follower != nil && follower.outranks(c) {
		c.key, c.tie = follower.key, follower.tie
	}
}
