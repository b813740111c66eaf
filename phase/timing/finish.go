package timing

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
)

const (
	// hiddenSec is the longest that a running car is thought to be missing from telemetry.
	hiddenSec = 150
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
	// joinedAt is the first frame. Crossings before it are estimates, and no news.
	joinedAt float64
}

// result is how far a car has got, in whole laps.
type result struct {
	// line is the laps completed at its last crossing, which was at lineAt.
	line, lineAt float64

	finished                 bool
	finishedLaps, finishedAt float64
	// finishedPlace orders the finishers of one lap; lower is better.
	finishedPlace int
	// stranded is set once it has parked or left since the race was won. Nobody waits for it after that.
	stranded bool
}

// reachLine records a crossing, whether it was seen, worked out after an absence, or reported by the simulator.
func (c *car) reachLine(laps, at float64) {
	if laps > c.line || c.lineAt == never && laps > math.Floor(c.dist)-1 && c.sample.Present {
		c.line, c.lineAt = laps, at
	}
}

func (c *car) finishKey() float64 { return c.finishedLaps + hair/float64(c.finishedPlace) }

// watchFinish gives the flag to the first car to run the distance, then to each car at its own next crossing.
func (t *Tracker) watchFinish() {
	f, leader := &t.finish, t.leader()
	if leader == nil || !t.session.Type.IsRace() || t.frame.State.BeforeStart() {
		return
	}
	if t.frame.Time == f.joinedAt {
		t.joinFinish(leader)
	}
	if !f.won {
		t.measureDistance(leader)
	}
	if !f.won && f.source < fromLapCount {
		return
	}
	var home []*car
	for _, c := range t.order {
		t.carryOverTheLine(c)
		if !c.finished && c.lineAt > never && (f.won && c.lineAt >= f.wonAt || f.source >= fromLapCount && c.line >= f.lastLap) {
			home = append(home, c)
		}
	}
	slices.SortStableFunc(home, func(a, b *car) int { return cmp.Compare(a.lineAt, b.lineAt) })
	for i, c := range home {
		if t.frame.Time-c.lineAt < waitSec && t.inDoubt(c.line, c.lineAt) {
			home = home[:i]
			break
		}
		if !f.won {
			f.won, f.wonAt = true, c.lineAt
		}
		c.finished, c.finishedLaps, c.finishedAt = true, min(c.line, f.lastLap), c.lineAt
		c.status, c.statusAt = phase.Finished, t.frame.Time
	}
	for _, c := range t.order {
		c.stranded = c.stranded || f.won && (c.status == phase.Gone || c.status == phase.Parked)
	}
	if len(home) == 0 {
		return
	}
	t.placeFinishers()
	for _, c := range home {
		if c.finishedAt > f.joinedAt {
			t.emit(phase.Event{Kind: phase.EventFinish, Time: c.finishedAt, Car: c.Number, Place: c.classPlace})
		}
	}
}

// carryOverTheLine gives the flag to a car that telemetry lost at speed in the last moment of its race.
func (t *Tracker) carryOverTheLine(c *car) {
	const lastMomentSec = 1.5
	if c.sample.Present || !c.known || c.finished || c.sample.Retired || c.speed < strickenSpeed {
		return
	}
	f, laps := &t.finish, math.Floor(c.dist)+1
	toGo := (laps - c.dist) * t.length / c.speed
	// A car that is only hidden for a frame or two gives its own time.
	if toGo < lastMomentSec && t.frame.Time > c.seenAt+toGo+lastMomentSec && (f.won || laps >= f.lastLap) {
		c.reachLine(laps, c.seenAt+toGo)
	}
}

// placeFinishers orders the finishers by when they crossed, or by the simulator's word where that was not seen.
func (t *Tracker) placeFinishers() {
	finishers := slices.DeleteFunc(slices.Clone(t.order), func(c *car) bool { return !c.finished })
	slices.SortStableFunc(finishers, func(a, b *car) int {
		if max(a.finishedAt, b.finishedAt) <= t.finish.joinedAt && min(a.sample.Position, b.sample.Position) > 0 {
			return a.sample.Position - b.sample.Position
		}
		return cmp.Compare(a.finishedAt, b.finishedAt)
	})
	for i, c := range finishers {
		c.finishedPlace = i + 1
	}
	t.rank(0)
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

// inDoubt reports whether a car that vanished at speed could have completed so many laps by a time.
func (t *Tracker) inDoubt(laps, by float64) bool {
	now := t.frame.Time
	return t.frame.State != phase.Cooldown && slices.ContainsFunc(t.order, func(c *car) bool {
		if c.sample.Present || c.finished || c.sample.Retired || c.speed < strickenSpeed || now-c.seenAt > hiddenSec {
			return false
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
	missing := c.status == phase.Gone && (t.frame.State == phase.Cooldown || t.frame.Time-c.seenAt > hiddenSec && c.known)
	return c.sample.Retired || t.finish.won && missing
}

// addResults adds laps down, and marks the finishers whose place may yet change.
func (t *Tracker) addResults(cars []phase.Car) {
	if t.frame.State.BeforeStart() {
		return
	}
	for _, k := range t.classes {
		k.ahead = nil
	}
	stillRacing := false
	for i, c := range t.order {
		if c.class.ahead == nil {
			c.class.ahead = c
		}
		first := c.class.ahead
		switch {
		case c.finished:
			// Its class leader may still be on its last lap.
			cars[i].LapsDown = int(t.finalLaps(first) - c.finishedLaps)
			cars[i].Provisional = stillRacing || t.inDoubt(c.finishedLaps, c.finishedAt)
		case c.key > never:
			cars[i].LapsDown = int(first.key - c.key)
			onItsWay := !c.stranded && t.frame.State != phase.Cooldown
			stillRacing = stillRacing || onItsWay
		}
		cars[i].LapsDown = max(0, cars[i].LapsDown)
	}
}

// finalLaps is the laps that a car has finished with, or will if it reaches the line.
func (t *Tracker) finalLaps(c *car) float64 {
	if c.finished || c.status == phase.Gone || c.status == phase.Parked {
		return math.Floor(c.key)
	}
	return math.Floor(c.key) + 1
}
