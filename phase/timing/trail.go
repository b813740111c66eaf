package timing

import "math"

// checkpoints divide the lap finely enough to time gaps to about 10 ms.
const checkpoints = 400

// A trail holds when a car reached each checkpoint of its last lap.
type trail struct {
	// times is kept apart, so that the cars themselves fit the processor's cache.
	times *[checkpoints]float64
	// The checkpoints from first to last, counted from the start line, have been reached.
	first, last int
}

func checkpointAt(dist float64) int { return int(math.Floor(dist * checkpoints)) }

func ringIndex(checkpoint int) int { return (checkpoint%checkpoints + checkpoints) % checkpoints }

func (r *trail) at(checkpoint int) *float64 { return &r.times[ringIndex(checkpoint)] }

func (r *trail) restart(dist float64) {
	r.last = checkpointAt(dist)
	r.first = r.last + 1
}

func (r *trail) shift(laps int) {
	r.first += laps * checkpoints
	r.last += laps * checkpoints
}

// extend records a move and reports when it crossed the line, if it did. A car
// that rolls back does not reach a checkpoint twice.
func (r *trail) extend(from, to fix) (crossedAt float64, crossed bool) {
	end := checkpointAt(to.dist)
	if r.last >= end {
		return 0, false
	}
	secPerLap := 0.0
	if to.dist > from.dist {
		secPerLap = (to.time - from.time) / (to.dist - from.dist)
	}
	for i := ringIndex(r.last); r.last < end; {
		r.last++
		time := to.time - secPerLap*(to.dist-float64(r.last)*(1.0/checkpoints))
		if i++; i == checkpoints {
			i, crossedAt, crossed = 0, time, true
		}
		r.times[i] = time
	}
	r.first = max(r.first, r.last-checkpoints+1)
	return crossedAt, crossed
}

func interpolate(a, b fix, dist float64) float64 {
	if b.dist <= a.dist {
		return b.time
	}
	return a.time + (b.time-a.time)*(dist-a.dist)/(b.dist-a.dist)
}

// timeAt returns when the car was at a distance within its last lap.
func (c *car) timeAt(dist float64) (float64, bool) {
	r, k := &c.trail, checkpointAt(dist)
	if k < r.first || k > r.last {
		return 0, false
	}
	next := fix{c.seenAt, c.dist}
	if k < r.last {
		next = fix{*r.at(k + 1), float64(k+1) / checkpoints}
	}
	return interpolate(fix{*r.at(k), float64(k) / checkpoints}, next, min(dist, next.dist)), true
}

// gap is the time since ahead was where behind is now, or an estimate where its trail does not reach.
func (t *Tracker) gap(ahead, behind *car) float64 {
	laps := t.position(ahead) - t.position(behind)
	if laps <= 0 {
		return 0
	}
	if then, ok := ahead.timeAt(behind.dist); ok && ahead.sample.Present && behind.dist <= ahead.dist {
		return max(0, behind.seenAt-then)
	}
	if laps < 0.05 && behind.speed > 5 {
		return laps * t.length / behind.speed
	}
	return laps * behind.class.lapSec
}

// gapAgo is the gap as it stood about seconds ago, below zero if the order was the other way.
func (t *Tracker) gapAgo(ahead, behind *car, seconds float64) (gap, elapsed float64, ok bool) {
	laps := seconds * max(behind.speed, 15) / t.length
	if then, known := behind.timeAt(behind.dist - laps); known && seconds > closingSec && behind.seenAt > then {
		// Over a long span, the speed of the moment is a poor guide to the distance.
		laps *= seconds / (behind.seenAt - then)
	}
	dist := behind.dist - laps
	first, okFirst := ahead.timeAt(dist)
	second, okSecond := behind.timeAt(dist)
	return second - first, behind.seenAt - second, okFirst && okSecond && behind.seenAt > second
}
