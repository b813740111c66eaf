package racegen

const (
	carLengthM = 5
	reachSec   = 0.4 // the largest gap from which an attack is launched
)

// A fight is a car's part in an attack, which lasts from the approach to a
// corner until the next straight.
type fight struct {
	target   *car    // the car that it attacks
	attacker *car    // the car that attacks it
	effort   float64 // pace won or lost by it
}

// carAhead returns the nth car up the road from r.road[i], and its distance.
func (r *Race) carAhead(i, n int) (*car, float64) {
	j := i + n
	if j >= len(r.road) {
		j -= len(r.road)
	}
	return r.road[j], r.track.ahead(r.road[i].pos, r.road[j].pos)
}

// inTraffic adjusts the pace that c would have alone for the wake of the
// nearest car, and holds it behind the first that it may not pass.
func (r *Race) inTraffic(c *car, i int, here *spot, pace float64) float64 {
	t, inWake := r.track, false
	for n := 1; n < len(r.road); n++ {
		other, metres := r.carAhead(i, n)
		gap := metres / here.speed
		if gap > t.wakeSec {
			break
		}
		if other.mode != running {
			continue
		}
		if !inWake {
			inWake = true
			pace += t.wake(c, here.zone) * (1 - gap/t.wakeSec)
		}
		if !r.mayPass(c, other, here) {
			// Closing or dropping back is gradual: nobody brakes to open a gap.
			room := gap - max(c.headway, carLengthM/here.speed)
			return min(pace, other.pace+max(-0.05, 0.3*room))
		}
	}
	return pace
}

// wake is the pace that c gains right behind another car.
func (t *track) wake(c *car, z zone) float64 {
	concertina := t.concertina
	if c.target != nil || c.attacker != nil {
		concertina = 0
	}
	switch z {
	case brakes:
		return concertina
	case turn:
		return -t.dirtyAir
	case exit:
		return -t.dirtyAir - concertina/2
	}
	return t.draft
}

func (r *Race) mayPass(c, other *car, here *spot) bool {
	switch {
	case c.target == other || c.attacker == other:
		return true
	case r.now < other.slowTil || other.finished != c.finished || other.flow < -5*r.track.wobble:
		return true
	case !r.opts.Type.IsRace():
		return c.flying && (!other.flying || here.zone != turn)
	}
	// Slower classes and lapped cars give way, but not in a corner.
	return here.zone != turn && (c.class < other.class || c.class == other.class && r.dist(c) > r.dist(other)+r.track.lengthM/2)
}

// considerAttack may pull c out of the slipstream, and the car ahead may cover the inside.
func (r *Race) considerAttack(c *car, i int, here *spot) {
	r.endAttack(c)
	if len(r.road) < 2 || !r.opts.Type.IsRace() {
		return
	}
	other, metres := r.carAhead(i, 1)
	if metres > reachSec*here.speed || !r.racing(other) || other.attacker != nil || other.class != c.class {
		return
	}
	t := r.track
	edge := (c.skill + c.form + c.flow - other.skill - other.form - other.flow) / t.spread
	if r.chance(t.boldness * here.passing * c.daring * max(0.2, 1+2*edge)) {
		c.target, other.attacker = other, c
		c.effort = t.lunge * r.between(0, 0.25)
	}
}

// lunge settles how late each of two cars brakes. Side by side, both lose time.
func (r *Race) lunge(c *car) {
	other := c.target
	if other == nil {
		return
	}
	gain := r.track.lunge * r.between(0.3, 1.7)
	if defended := r.chance(0.6 * other.daring); defended {
		gain *= 0.2
	}
	c.effort = 0.3*gain - r.track.lunge/6
	other.effort = -0.7*gain - r.track.lunge/6
}

func (r *Race) endAttack(c *car) {
	if other := c.target; other != nil && other.attacker == c {
		other.attacker, other.effort = nil, 0
	}
	c.target = nil
	if c.attacker == nil || c.attacker.target != c {
		c.attacker, c.effort = nil, 0
	}
}
