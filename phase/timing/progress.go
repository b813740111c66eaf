package timing

import (
	"math"

	"github.com/director/director/phase"
)

// lateFlagSec allows for a checkered flag that shows just after the winner has crossed.
const lateFlagSec = 3

// earlyFlagSec is the longest that a flag comes before the lap that it is for.
const earlyFlagSec = 20

// restartLagSec is the longest that a field takes to follow its leaders up to speed.
const restartLagSec = 8

// progress is where a race stands between its start and its finish.
type progress struct {
	// greenAt is the last start or restart.
	greenAt     float64
	neutralised bool
	// oneToGreenAt is when that flag last came out.
	oneToGreenAt float64
	// lastLap is the distance at which the leader will finish, or zero while unknown.
	lastLap float64
	// settled is set once a flag has fixed lastLap; byLaps while a lap limit gives it.
	settled, byLaps bool
	flagged         bool
	// wonAt is when the winner crossed the line, or zero.
	wonAt     float64
	finishers int
}

func (t *Tracker) watchFlags(before Frame) {
	now, p := t.frame.Time, &t.progress
	if before.State.BeforeStart() && !t.frame.State.BeforeStart() && t.session.Type.IsRace() {
		// Pace laps do not count: the race starts with every car near the line.
		for _, c := range t.cars {
			if c.known {
				c.shift(math.Round(wrapped(c.dist) - c.dist))
			}
		}
		p.greenAt = now
		t.emit(phase.Event{Kind: phase.EventStart, Time: now})
	}
	if t.frame.Flags.OneToGreen && !before.Flags.OneToGreen {
		p.oneToGreenAt = now
	}
	neutralised := t.neutralised() && !t.frame.State.BeforeStart()
	switch {
	case neutralised && !p.neutralised:
		t.emit(phase.Event{Kind: phase.EventCaution, Time: now})
	case p.neutralised && !neutralised && !t.flagOut():
		p.greenAt = now
		at := now
		if !before.Flags.Caution && !before.Flags.Red {
			// With no flag, the restart was when the front of the field went.
			at = max(t.field.heldAt, now-restartLagSec)
		}
		t.emit(phase.Event{Kind: phase.EventRestart, Time: at})
	}
	p.neutralised = neutralised
}

// oneToGreen reports whether the next crossing of the line starts the racing. The flag
// comes out just before the crossing that begins that lap, and simulators also raise it
// on the grid, in qualifying and after the finish.
func (t *Tracker) oneToGreen() bool {
	f, leader := t.frame, t.leader()
	early := leader != nil && fraction(leader.dist) > 0.75 && f.Time-t.progress.oneToGreenAt < earlyFlagSec && f.Flags.Caution
	return f.Flags.OneToGreen && !early && !t.flagOut() && (f.Flags.Caution || f.State == phase.Pacing)
}

func (t *Tracker) flagOut() bool {
	return t.frame.State == phase.Checkered || t.frame.State == phase.Cooldown || t.frame.Flags.Checkered
}

func (t *Tracker) leader() *car {
	if len(t.order) == 0 || !t.order[0].known {
		return nil
	}
	return t.order[0]
}

// watchFinish gives the flag to the leader, then to each car at its own next crossing.
func (t *Tracker) watchFinish() {
	p, leader := &t.progress, t.leader()
	if leader == nil || !t.session.Type.IsRace() || t.frame.State.BeforeStart() {
		return
	}
	if p.wonAt == 0 {
		t.placeFinish(leader)
		if p.lastLap == 0 || leader.dist < p.lastLap || !p.flagged && !p.byLaps {
			return
		}
		p.wonAt = leader.crossedAt
	}
	for {
		var next *car
		for _, c := range t.order {
			if !c.finished && c.crossedAt >= p.wonAt && c.crossedAt > never && (next == nil || c.crossedAt < next.crossedAt) {
				next = c
			}
		}
		if next == nil {
			return
		}
		p.finishers++
		next.finished, next.finishKey = true, math.Round(next.dist)+1e-7*float64(MaxCars-p.finishers)
		next.status, next.statusAt, next.finishedAt = phase.Finished, t.frame.Time, next.crossedAt
		t.rank(0)
		t.emit(phase.Event{Kind: phase.EventFinish, Time: next.crossedAt, Car: next.Number, Place: next.classPlace})
	}
}

// placeFinish works out on which lap the leader will finish.
func (t *Tracker) placeFinish(leader *car) {
	p, f := &t.progress, t.frame
	lap, pct := math.Floor(leader.dist), fraction(leader.dist)
	switch {
	case p.flagged:
	case t.flagOut():
		p.flagged, p.lastLap = true, lap+1
		if f.Time-leader.crossedAt < lateFlagSec && (p.settled || p.byLaps || f.Flags.Checkered) {
			p.lastLap = lap
		}
	case f.Flags.White && !p.settled:
		// The white flag comes shortly before the last lap begins.
		p.settled, p.lastLap = true, lap+1
		if pct > 0.6 {
			p.lastLap++
		}
	case p.settled && leader.dist < p.lastLap+0.05:
	case p.lastLap == 0 || pct > 0.05 && pct < 0.95:
		p.settled = false
		p.lastLap, p.byLaps = t.limit(leader)
	}
}

// limit returns the nearer of the lap limit and the lap on which time will run out.
func (t *Tracker) limit(leader *car) (lastLap float64, byLaps bool) {
	f, lap := t.frame, math.Floor(max(0, leader.dist))
	if f.LapsRemain > 0 {
		lastLap = lap + float64(f.LapsRemain)
	} else if total := float64(t.session.TotalLaps); total > lap {
		lastLap = total
	}
	byTime := 0.0
	if f.TimeRemainSec > 0 {
		leader.class.timeLap(t.length)
		lapSec := leader.class.lapSec
		if math.Abs(leader.lastSec/lapSec-1) < 0.1 {
			lapSec = leader.lastSec
		}
		byTime = math.Floor(leader.dist+f.TimeRemainSec/lapSec) + 1
	} else if p := t.progress; p.lastLap > 0 && !p.byLaps {
		byTime = lap + 1 // the clock has run out
	}
	if byTime > 0 && (lastLap == 0 || byTime < lastLap) {
		return byTime, false
	}
	return lastLap, lastLap > 0
}
