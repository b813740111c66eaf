package timing

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
)

const (
	// waitSec is how long a finish is held back for a hidden car that may have crossed first.
	waitSec = 4
	// awaySec of standing still parks a finisher.
	awaySec = 3
)

// finish is the end of a race.
type finish struct {
	distance
	won   bool
	wonAt float64
	// allIn is set once no car is still on its way to the flag.
	allIn bool
}

// result is how far a car has got, in whole laps.
type result struct {
	// line is the laps completed at its last crossing, which was at lineAt.
	line, lineAt float64
	// lineSeen is set if that crossing was seen, and not worked out.
	lineSeen bool

	finished                 bool
	finishedLaps, finishedAt float64
	// finishSeen is lineSeen for the crossing that ended its race.
	finishSeen bool
	verdicts
	// stranded is set once it has parked or left since the race was won. Nobody waits for it after that.
	stranded bool
}

// isHome reports whether a car has made the crossing that ends its race, though it may be waiting for its place.
func (t *Tracker) isHome(c *car) bool {
	f := &t.finish
	return c.finished || c.lineAt > never && (c.isFlagged() || f.won && c.lineAt >= f.wonAt || f.isBinding() && c.line >= f.lastLap)
}

// isFlagged reports whether the simulator has given a car the flag, at a crossing that we have too.
func (c *car) isFlagged() bool { return c.sample.Finished && c.line >= float64(c.sample.Laps) }

// watchFinish gives the flag to the first car to run the distance, then to each car at its own next crossing.
func (t *Tracker) watchFinish() {
	f, leader := &t.finish, t.leader()
	if leader == nil || !t.session.Type.IsRace() || t.frame.State.BeforeStart() || t.clock.frozenSec > 0 {
		return
	}
	if t.frame.Time == t.began {
		t.joinFinish(leader)
	}
	if !f.won {
		t.measureDistance(leader)
	}
	if !f.won && !f.isBinding() {
		return
	}
	var home []*car
	for _, c := range t.order {
		t.carryOverTheLine(c)
		if !c.finished && t.isHome(c) {
			home = append(home, c)
		}
	}
	slices.SortStableFunc(home, func(a, b *car) int { return cmp.Compare(a.lineAt, b.lineAt) })
	waits := func(c *car) bool { return t.frame.Time-c.lineAt < waitSec && t.inDoubt(c, c.line, c.lineAt) }
	if !f.won && (len(home) == 0 || waits(home[0])) {
		return
	}
	home = slices.DeleteFunc(home, waits)
	for _, c := range home {
		if !f.won {
			f.won, f.wonAt = true, c.lineAt
		}
		c.finished, c.finishedLaps, c.finishedAt = true, min(c.line, f.lastLap), c.lineAt
		c.status, c.statusAt, c.finishSeen, c.hiding = phase.Finished, t.frame.Time, c.lineSeen, false
	}
	for _, c := range t.order {
		c.stranded = c.stranded || !c.hiding && !c.status.Watchable()
	}
	if f.allIn = !slices.ContainsFunc(t.order, t.isAwaited); len(home) == 0 {
		return
	}
	t.rank(0)
	for _, c := range home {
		// Crossings before the first frame are estimates, and no news.
		if c.finishedAt > t.began {
			e := t.emit(phase.EventFinish, c.finishedAt, c)
			e.Lap, c.finishID = int(c.finishedLaps), e.ID
		}
	}
}

// carryOverTheLine gives the flag to a car that telemetry lost at speed in the last moment of its race.
func (t *Tracker) carryOverTheLine(c *car) {
	const lastMomentSec, asGoodAsSeenSec = 1.5, 0.5
	if c.sample.Present || !c.known || c.finished || c.sample.Retired || c.speed < strickenSpeed {
		return
	}
	f, laps := &t.finish, math.Floor(c.dist)+1
	toGo := (laps - c.dist) * t.length / c.speed
	// A car that is only hidden for a frame or two gives its own time.
	if toGo < lastMomentSec && t.frame.Time > c.seenAt+toGo+lastMomentSec && (f.won || laps >= f.lastLap) {
		t.reachLine(c, laps, c.seenAt+toGo, toGo < asGoodAsSeenSec)
		t.watchLap(c)
	}
}

// joinFinish catches up with a race that was won before the first frame.
func (t *Tracker) joinFinish(leader *car) {
	f, now := &t.finish, t.frame.Time
	over := t.frame.State == phase.Cooldown
	// The checkered flag also shows before the winner, towards the end of the lap.
	if f.won || !over && (!t.flagOut() || t.frame.LapsRemain > 0 || fraction(leader.dist) > 0.5) {
		return
	}
	f.source, f.lastLap = fromCheckeredFlag, math.Floor(leader.dist)
	if total := float64(t.session.TotalLaps); total > 0 {
		f.lastLap = min(f.lastLap, total)
	}
	ago := func(c *car) float64 { return fraction(c.dist) * t.length / usualSpeed }
	f.won, f.wonAt = true, now-ago(leader)
	for _, c := range t.order {
		if c.known {
			c.line, c.lineAt = math.Floor(c.dist), now-ago(c)
		}
		if over && c.known {
			f.wonAt = min(f.wonAt, c.lineAt)
		}
	}
}

// inDoubt reports whether a car that vanished at speed could have beaten one that had completed so many laps by a time.
func (t *Tracker) inDoubt(home *car, laps, by float64) bool {
	now := t.frame.Time
	return t.frame.State != phase.Cooldown && slices.ContainsFunc(t.order, func(c *car) bool {
		if !c.hiding || c == home {
			// A towed car ranks where it stopped until it rejoins, though the truck may have carried it further.
			return c.towed && c.dist >= laps && t.isAwaited(c)
		}
		// The simulator's own results settle the matter within moments.
		if _, official := c.officialLaps(); official && now-by > waitSec {
			return false
		}
		c.class.timeLap(t.length)
		toGo := c.class.secondsToLine(c.dist) + (laps-1-math.Floor(c.dist))*c.class.lapSec
		return c.dist < laps && c.seenAt+0.9*toGo < by
	})
}

// out reports whether a car will not come back: the simulator says so, or the race has ended without it.
func (t *Tracker) out(c *car) bool {
	if c.finished {
		return false
	}
	over := t.frame.State == phase.Cooldown
	missing := c.status == phase.Gone && !c.hiding && (over || t.finish.allIn || t.frame.Time-c.seenAt > hiddenSec && c.known) || c.status == phase.Parked && over
	return c.sample.Retired || c.sample.Penalty == phase.Disqualified || t.finish.won && missing
}

// addResults adds laps down, and marks the finishers whose place may yet change.
func (t *Tracker) addResults(cars []phase.Car) {
	if t.frame.State.BeforeStart() {
		return
	}
	for _, k := range t.classes {
		k.ahead, k.racing = nil, false
	}
	for i, c := range t.order {
		k := c.class
		if k.ahead == nil {
			k.ahead = c
		}
		switch {
		case c.finished:
			// Its class leader may still be on its last lap.
			cars[i].LapsDown = int(t.finalLaps(k.ahead) - c.finishedLaps)
			cars[i].Provisional = k.racing || t.settling() || t.inDoubt(c, c.finishedLaps, c.finishedAt) || t.awaitsRuling(c)
		case c.key > never:
			cars[i].LapsDown = int(k.ahead.key - c.key)
			k.racing = k.racing || t.isAwaited(c)
		}
		cars[i].LapsDown = max(0, cars[i].LapsDown)
	}
}

// isAwaited reports whether a car may yet come to the line, and change the result.
func (t *Tracker) isAwaited(c *car) bool {
	if !t.session.Type.IsRace() {
		return c.flying && t.frame.State != phase.Cooldown
	}
	return !c.finished && !c.stranded && !t.out(c) && t.frame.State != phase.Cooldown
}

// hasStopped reports whether a car's race has ended short of the flag.
func (t *Tracker) hasStopped(c *car) bool {
	return t.out(c) || t.finish.allIn && !c.finished && !c.status.Watchable()
}

// stage says how far the order of a snapshot's cars is a result.
func (t *Tracker) stage(cars []phase.Car) phase.Stage {
	race := t.session.Type.IsRace()
	if t.settling() || !t.finish.won && (race && t.frame.State != phase.Cooldown || !t.flagOut()) {
		return phase.Unfinished
	}
	for i, c := range t.order {
		awaitsTime := c.ended.Lap > 0 && (c.finished || c.endedFlying)
		if cars[i].Provisional || t.isAwaited(c) || t.awaitsRuling(c) || awaitsTime {
			return phase.Provisional
		}
	}
	return phase.Final
}

// finalLaps is the laps that a car has finished with, or will if it reaches the line.
func (t *Tracker) finalLaps(c *car) float64 {
	if c.finished || c.status == phase.Gone || c.status == phase.Parked {
		return math.Floor(c.key)
	}
	return math.Floor(c.key) + 1
}
