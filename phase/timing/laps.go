package timing

import (
	"cmp"
	"math"

	"github.com/director/director/phase"
)

const (
	// A simulator gives a lap's time from earlyTimeSec before we see the crossing until lateTimeSec after.
	earlyTimeSec, lateTimeSec = 3, 5
	// A best lap is news for freshTimeSec after its crossing.
	freshTimeSec = 10
	// maxMissedLaps are entered for a car that comes back from an absence.
	maxMissedLaps = 50
)

// laps is a car's lap timing.
type laps struct {
	// flying is set while the lap that it is on could be its best, and endedFlying if the one before could.
	flying, endedFlying bool
	// current holds what has marked the lap that it is on. ended is the one before, while it waits for the simulator's time.
	current, ended phase.Lap
	tyres          string
	lastSec        float64
	// bestSec was set at bestAt. It is the simulator's if that times laps, and otherwise ownBestSec.
	bestSec, bestAt, ownBestSec float64
	// toldSec is the simulator's last lap time, which changed at toldAt.
	toldSec, toldAt float64
	// timedAway is set once the simulator has given its best lap while it was not in the world.
	timedAway bool
}

// reachLine records a crossing that was seen, or else worked out after an absence or reported by the simulator.
func (t *Tracker) reachLine(c *car, line, at float64, seen bool) {
	first := c.lineAt == never && line > math.Floor(c.dist)-1 && c.sample.Present
	if line <= c.line && !first {
		// A car that has never been seen has only the simulator's count, which may be put right.
		if !c.known {
			c.line = line
		}
		return
	}
	seconds := 0.0
	if line == 1 && t.progress.startAt > never && seen {
		seconds = at - t.progress.startAt
	} else if seen && c.lineSeen && c.lineAt > never && line == c.line+1 {
		seconds = at - c.lineAt
	}
	if seconds < t.length/topSpeed {
		seconds = 0
	}
	if seconds > 0 && c.flying && !c.sample.Pit {
		c.ownBestSec = min(seconds, cmp.Or(c.ownBestSec, seconds))
		c.class.keepSplits(c, at)
	}
	if !t.frame.State.BeforeStart() && !t.isHome(c) && (c.known || c.lineAt > never) {
		t.endLaps(c, line, at, seconds)
	}
	c.line, c.lineAt, c.lineSeen, c.current, c.endedFlying = line, at, seen, phase.Lap{}, c.flying
	c.flying = seen && t.green() && !c.sample.Pit && c.speed > strickenSpeed && (t.session.Type.IsRace() || !t.flagOut())
}

// endLaps ends the lap with a number, and any before it whose crossings were missed.
func (t *Tracker) endLaps(c *car, line, at, seconds float64) {
	from := fix{c.lineAt, c.line}
	if c.lineAt == never {
		from = fix{at, line - 1}
	}
	for n := max(1, from.dist+1, line-maxMissedLaps); n <= line; n++ {
		t.enterLap(c)
		c.ended = c.current
		l := &c.ended
		l.Car, l.Driver, l.Account, l.Tyres, l.Place, l.Position = c.Number, c.Driver, c.Account, c.tyres, c.classPlace, c.place
		l.Lap, l.Time, l.Seconds = int(n), interpolate(from, fix{at, line}, n)+t.clock.skew, math.Round(seconds*1000)/1000
		c.lastSec = l.Seconds
	}
}

// enterLap puts the lap that has ended, if any, in the journal.
func (t *Tracker) enterLap(c *car) {
	if c.ended.Lap > 0 {
		t.lapIDs++
		c.ended.ID = t.lapIDs
		t.laps, c.ended = append(withRoom(t.laps), c.ended), phase.Lap{}
	}
}

// keepSplits keeps the checkpoints of a lap that has just ended, if it is the class's best.
func (k *class) keepSplits(c *car, at float64) {
	lap := at - c.lineAt
	if k.splitsSec > 0 && lap >= k.splitsSec {
		return
	}
	k.splitsSec = lap
	for i, reached := range c.trail.times {
		// The first few checkpoints may already belong to the new lap.
		if k.splits[i] = reached - c.lineAt; reached >= at {
			k.splits[i] -= lap
		}
	}
}

func isLapTime(seconds float64) bool { return seconds > 0 && seconds < 1e5 }

// watchLap marks the lap that a car is on, and takes the simulator's times.
func (t *Tracker) watchLap(c *car) {
	now, s, l := t.frame.Time, &c.sample, &c.current
	c.tyres = cmp.Or(s.Tyres, c.tyres)
	// The mark of an invalid lap can outlast it by a frame or two.
	l.Invalid = l.Invalid || s.Invalid && now-c.lineAt > 1
	l.Pit, l.Caution, c.flying = l.Pit || s.Pit, l.Caution || t.neutralised(), c.flying && !l.Invalid
	if isLapTime(s.LastLapSec) && s.LastLapSec != c.toldSec {
		c.toldSec, c.toldAt, c.lastSec = s.LastLapSec, now, s.LastLapSec
	}
	if s.LastLapSec == 0 && c.toldAt == t.began && c.lineAt == never && s.Present {
		// It was a time from the session before.
		c.toldSec, c.lastSec = 0, 0
	}
	if told := c.toldAt > max(t.began, c.lineAt-earlyTimeSec); c.ended.Lap > 0 && (!c.lapUnsure && (told || !t.officialTimes) || now-c.lineAt > lateTimeSec) {
		if told {
			c.ended.Seconds, c.ended.Official, c.lastSec = c.toldSec, true, c.toldSec
		}
		t.enterLap(c)
	}
	t.setBest(c, t.bestLap(c))
}

// bestLap is the simulator's word on a car's best lap, where it gives one.
func (t *Tracker) bestLap(c *car) float64 {
	switch s := &c.sample; {
	case isLapTime(s.BestLapSec):
		t.officialTimes, c.timedAway, c.ownBestSec = true, c.timedAway || !s.Present, s.BestLapSec
	case t.officialTimes && (s.Present || c.timedAway && !c.unlisted):
		// Some simulators say nothing of a car in the garage, and that deletes no lap.
		c.ownBestSec = 0
	}
	return c.ownBestSec
}

// setBest records a car's best lap. It is news only if it was just set, and in a race only once there is a time to beat.
func (t *Tracker) setBest(c *car, lap float64) {
	was, k, now := c.bestSec, c.class, t.frame.Time
	if lap == was {
		return
	}
	c.bestSec, c.bestAt = lap, now
	if was > 0 && (lap == 0 || lap > was) {
		t.deleteLap(c, was)
	} else if k.bestSec == 0 || lap < k.bestSec {
		if now-c.lineAt < freshTimeSec && !t.settling() && (k.bestSec > 0 || !t.session.Type.IsRace()) {
			e := t.emit(phase.EventFastestLap, now, c)
			e.Seconds, e.Lap = lap, int(c.line)
		}
		k.bestSec = lap
	}
}

// deleteLap takes back a best lap that the simulator no longer counts.
func (t *Tracker) deleteLap(c *car, lap float64) {
	// Our own time for a lap differs from the simulator's by less than errorSec.
	const errorSec = 0.15
	k := c.class
	k.bestSec = 0
	for _, other := range t.order {
		if other.class == k && other.bestSec > 0 {
			k.bestSec = min(other.bestSec, cmp.Or(k.bestSec, other.bestSec))
		}
	}
	for i := range t.events {
		if e := &t.events[i]; e.Kind == phase.EventFastestLap && e.Car == c.Number && e.Seconds == lap && !e.Struck {
			t.amend()[i].Struck = true
		}
	}
	if c.lineAt > never && t.stamp-t.began > staleSec && math.Abs(c.bestSec-lap) > errorSec {
		e := t.emit(phase.EventPenalty, t.frame.Time, c)
		e.Detail, e.Seconds = string(phase.LapDeleted), lap
	}
}

// delta compares a flying lap, at its last checkpoint, with the class's best.
func (c *car) delta() float64 {
	k := c.class
	if !c.flying || k.splitsSec == 0 {
		return 0
	}
	checkpoint := ringIndex(c.trail.last)
	scale := 1.0
	if k.bestSec > 0 {
		scale = k.bestSec / k.splitsSec
	}
	return c.trail.times[checkpoint] - c.lineAt - k.splits[checkpoint]*scale
}
