package timing

import (
	"cmp"
	"math"
)

const (
	// A flag is for the crossing just made if it shows within lateFlagSec of it,
	// or within expectedFlagSec when the white flag has announced that crossing.
	lateFlagSec, expectedFlagSec = 3, 8
	// retimeSec spaces the estimates of the leader's lap time.
	retimeSec = 2
)

// A distance is where a race will end, by what the simulator says now.
type distance struct {
	// lastLap is the number of laps that the winner will run, or zero while unknown.
	lastLap float64
	source  distanceSource
	// lapsRemain is the simulator's count at the analysis before.
	lapsRemain int
	// mayExtend is set under a caution, which can send a race into overtime.
	mayExtend bool
	// expiredLap is the lap on which the clock ran out, or zero.
	expiredLap float64
	// timedAt is when the leader's lap time was last worked out.
	timedAt float64
}

// A distanceSource is what gave a lastLap.
type distanceSource uint8

const (
	fromClock distanceSource = iota
	fromWhiteFlag
	fromLapCount
	fromCheckeredFlag
)

// measureDistance works out on which lap the leader will finish.
func (t *Tracker) measureDistance(leader *car) {
	d, f := &t.finish.distance, t.frame
	lap, pct := math.Floor(leader.dist), fraction(leader.dist)
	sinceLine := f.Time - leader.lineAt
	announced := d.source == fromWhiteFlag && (lap < d.lastLap || sinceLine < expectedFlagSec)
	// While the count is this low it tells more exactly than the white flag, which comes early.
	counting := f.LapsRemain == 1 || f.LapsRemain == 2
	added := f.LapsRemain - d.lapsRemain
	d.lapsRemain, d.mayExtend = f.LapsRemain, f.Flags.Caution
	switch {
	case leader.sample.Finished:
		d.source, d.lastLap = fromCheckeredFlag, float64(leader.sample.Laps)
	case d.source == fromCheckeredFlag:
	case t.flagOut():
		due := lap == d.lastLap && (announced || d.source == fromLapCount)
		if d.source, d.lastLap = fromCheckeredFlag, lap+1; due || sinceLine < lateFlagSec && f.LapsRemain != 1 {
			d.lastLap = lap
		}
	case announced && added <= 0:
	case f.Flags.White && !counting && (d.source != fromLapCount || f.LapsRemain > 0):
		d.source, d.lastLap = fromWhiteFlag, lap+1
		if sinceLine > lateFlagSec && (pct > 0.6 || leader.class.secondsToLine(leader.dist) < earlyFlagSec/2) {
			d.lastLap++
		}
	case d.lastLap == 0 || pct > 0.05 && pct < 0.95:
		d.lastLap, d.source = t.limit(leader)
	case d.source == fromLapCount && added > 0 && added < f.LapsRemain:
		// Near the line the count and the lap change on different frames, so only a rise is news.
		d.lastLap += float64(added)
	}
}

// limit returns the nearer of the lap limit and the lap on which time will run out.
func (t *Tracker) limit(leader *car) (lastLap float64, source distanceSource) {
	f, lap := t.frame, math.Floor(max(0, leader.dist))
	if f.LapsRemain > 0 {
		lastLap = max(lap, t.order[0].line) + float64(f.LapsRemain)
	} else if total := float64(t.session.TotalLaps); total > lap {
		lastLap = total
	}
	byTime := 0.0
	if f.TimeRemainSec > 0 {
		if d := &t.finish.distance; f.Time-d.timedAt >= retimeSec || leader.class.lapSec == 0 {
			d.timedAt = f.Time
			leader.class.timeLap(t.length)
		}
		lapSec := leader.class.lapSec
		if math.Abs(leader.lastSec/lapSec-1) < 0.1 {
			lapSec = leader.lastSec
		}
		byTime = math.Floor(leader.dist+f.TimeRemainSec/lapSec) + 1
	} else if d := &t.finish.distance; d.lastLap > 0 && d.source == fromClock && lastLap != lap+1 {
		// The clock has run out.
		byTime, d.expiredLap = lap+1, cmp.Or(d.expiredLap, lap+1)
	}
	if lastLap == 0 || byTime > 0 && byTime < lastLap {
		return byTime, fromClock
	}
	return lastLap, fromLapCount
}

// isBinding reports whether the first car to complete lastLap wins, with no further word from the simulator.
func (d *distance) isBinding() bool {
	return d.source == fromCheckeredFlag || d.source == fromLapCount && !d.mayExtend
}

// isCertain reports whether lastLap is known, and no estimate. When the clock runs
// out, some series add a lap; that one is certainly the last.
func (d *distance) isCertain() bool {
	return d.source != fromClock || d.expiredLap > 0 && d.lastLap > d.expiredLap
}

// isNominalClock reports whether a time limit is only a simulator's way to say that there is none:
// it is days long, or a race's laps could be run at a crawl before it ends.
func (t *Tracker) isNominalClock(seconds float64) bool {
	const longestSec, slowestSpeed = 3 * 24 * 3600, 15
	laps := float64(t.session.TotalLaps)
	return t.nominalClock || seconds > longestSec || t.session.Type.IsRace() && laps > 0 && seconds > laps*t.length/slowestSpeed
}

// dropNominalLimits removes a limit of time or laps that the session cannot reach before the other.
func (t *Tracker) dropNominalLimits() {
	s := &t.session
	t.nominalClock = false
	if t.nominalClock = t.isNominalClock(s.TotalTimeSec); t.nominalClock {
		s.TotalTimeSec = 0
	}
	if s.TotalTimeSec > 0 && float64(s.TotalLaps)*t.length/topSpeed > s.TotalTimeSec {
		s.TotalLaps = 0
	}
}
