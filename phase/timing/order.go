package timing

import (
	"math"
	"slices"

	"github.com/director/director/phase"
)

const (
	// settleSec is how long a change of places must stand to be a pass.
	settleSec = 2
	// trustSec is how long before it both cars must have moved without a glitch.
	trustSec = 1
	// For gettingAwaySec after a standstill a car is still getting up to speed, and places are gained without a fight.
	gettingAwaySec = 9
	// sideBySideM is the furthest apart that two cars can be as they change places on track.
	sideBySideM = 60
	zoneSlots   = 50
	// zonePrior is the number of passes that it takes to trust where they happen.
	zonePrior = 25
	// hair is a distance in laps that only breaks ties.
	hair = 1e-6
)

// standing is a car's place in the order.
type standing struct {
	// A higher key is a better place, and among equal keys a lower tie. lastKey is key at the analysis before.
	key, tie, lastKey             float64
	place, classPlace, startPlace int
	listed                        bool
	// It has been close behind rival since it was at fightFrom, and last was at foughtAt.
	rival               *car
	fightFrom, foughtAt float64
}

// A swap is a change of places in class that has not yet stood long enough.
type swap struct {
	winner, loser     *car
	time, dist, speed float64
	// fought is false when a glitch, a stop or a spin explains it.
	fought bool
}

func (c *car) outranks(other *car) bool {
	return c.key > other.key || c.key == other.key && c.tie < other.tie
}

// rankKey returns a car's key and tie. Cars whose race is over rank by their laps, and then by who completed them first.
func (t *Tracker) rankKey(c *car) (key, tie float64) {
	switch {
	case c.sample.Penalty == phase.Disqualified:
		return 2 * never, 0
	case !t.session.Type.IsRace():
		if c.bestSec > 0 {
			return -c.bestSec, c.bestAt
		}
		return never, 0
	case c.finished:
		return c.finishedLaps, c.finishedAt
	case t.frame.State.BeforeStart():
		return c.gridKey(), 0
	case t.finish.won && c.lineAt >= t.finish.wonAt:
		return c.line, c.lineAt // home, and waiting to be given its place
	case t.hasStopped(c) && c.lineAt > never:
		return c.line, c.lineAt
	}
	if laps, ok := c.officialLaps(); ok && (!c.known || laps > c.dist) {
		return t.officialKey(c, laps), 0
	}
	switch {
	case !c.known:
		return never, 0
	case c.towed:
		return min(c.towedFrom, c.dist), 0
	case c.unsure():
		return c.dist, 0
	case c.sample.Pct >= 1:
		// Past the finish, and not yet on the next lap.
		return math.Round(c.dist) - hair*(maxPct-c.sample.Pct), 0
	case t.finish.won:
		// Only a crossing that was seen may put it among the finishers.
		return min(t.position(c), math.Floor(c.dist)+1-hair), 0
	}
	return t.position(c), 0
}

// officialLaps returns the laps that the simulator credits to a car that is not in the world.
func (c *car) officialLaps() (laps float64, ok bool) {
	s := &c.sample
	return float64(s.Laps), !s.Present && s.Position > 0 && s.Laps >= 0 && s.Laps < 1e6
}

// officialKey places a car that cannot be seen just ahead of those that the simulator puts behind it, within its lap.
func (t *Tracker) officialKey(c *car, laps float64) float64 {
	key := laps
	for _, other := range t.order {
		if other.sample.Present && other.sample.Position > c.sample.Position {
			key = max(key, min(other.dist, laps+0.999))
		}
	}
	return key + hair/float64(c.sample.Position)
}

// enlist keeps in the order only the cars that take part. A place on the grid is enough until the start.
func (t *Tracker) enlist() {
	for _, c := range t.cars {
		takesPart := c.known || c.sample.Position > 0 || c.sample.BestLapSec > 0 || c.bestSec > 0 || c.Grid > 0 && t.frame.State.BeforeStart()
		if takesPart && !c.listed {
			t.order = append(t.order, c)
		} else if c.listed && !takesPart {
			t.order = slices.DeleteFunc(t.order, func(listed *car) bool { return listed == c })
		}
		c.listed = takesPart
	}
}

// rank sorts by insertion, so that each change of places between two cars is seen.
func (t *Tracker) rank(dt float64) {
	for _, c := range t.order {
		c.lastKey = c.key
		c.key, c.tie = t.rankKey(c)
	}
	if t.session.Type.IsRace() {
		t.holdHiddenPlaces(dt)
	}
	for i := 1; i < len(t.order) && t.frame.Time-t.progress.startAt > gridHoldSec; i++ {
		for j := i; j > 0 && t.order[j].outranks(t.order[j-1]); j-- {
			winner, loser := t.order[j], t.order[j-1]
			t.order[j-1], t.order[j] = winner, loser
			if winner.class == loser.class && t.session.Type.IsRace() {
				t.noteSwap(winner, loser, dt)
			}
		}
	}
	t.applyRuling()
	t.number()
}

func (t *Tracker) number() {
	for _, k := range t.classes {
		k.count = 0
	}
	for i, c := range t.order {
		c.class.count++
		c.place, c.classPlace = i+1, c.class.count
		if c.Grid <= 0 && (c.startPlace == 0 || t.frame.State.BeforeStart()) {
			c.startPlace = c.classPlace
		}
	}
}

func (t *Tracker) swapOf(winner, loser *car) int {
	return slices.IndexFunc(t.swaps, func(s swap) bool { return s.winner == winner && s.loser == loser })
}

func (t *Tracker) noteSwap(winner, loser *car, dt float64) {
	if undone := t.swapOf(loser, winner); undone >= 0 {
		t.swaps = slices.Delete(t.swaps, undone, undone+1)
		return
	}
	if math.Abs(winner.key-loser.key)*t.length > sideBySideM || len(t.swaps) >= MaxCars {
		return
	}
	now := t.frame.Time
	if behind, ahead := loser.lastKey-winner.lastKey, winner.key-loser.key; behind >= 0 && ahead > 0 {
		now -= dt * ahead / (ahead + behind)
	}
	fought := t.green() && t.fighting(winner, now) && t.fighting(loser, now)
	t.swaps = append(t.swaps, swap{winner: winner, loser: loser, time: now, dist: winner.dist - (t.frame.Time-now)*winner.speed/t.length, speed: winner.speed, fought: fought})
}

// fighting reports whether the car has raced cleanly since just before a swap.
func (t *Tracker) fighting(c *car, swappedAt float64) bool {
	return t.racing(c) && c.glitchAt < swappedAt-trustSec && c.crawledAt < swappedAt-gettingAwaySec
}

func (t *Tracker) settleSwaps() {
	t.swaps = slices.DeleteFunc(t.swaps, func(s swap) bool {
		if t.frame.Time-s.time < settleSec {
			return false
		}
		// A car that slows for pit road is passed without a fight.
		pitting := t.nearPitEntry(s.loser) && s.loser.pace < racingPace
		if s.fought && !pitting && !t.field.slowed && t.fighting(s.winner, s.time) && t.fighting(s.loser, s.time) {
			t.zones.add(s.dist)
			e := t.emit(phase.EventPass, s.time, s.winner)
			e.Other, e.OtherDriver, e.Near, e.Pct = s.loser.Number, s.loser.Driver, t.witnesses(&s), lapFraction(s.dist)
		}
		return true
	})
}

// watchFights follows how long each car has been with the one ahead in its class. A fight goes on when they change places.
func (t *Tracker) watchFights() {
	const closeSec, brokenSec = 1.2, 20
	now := t.frame.Time
	for _, k := range t.classes {
		k.ahead = nil
	}
	for _, c := range t.order {
		ahead := c.class.ahead
		if c.class.ahead = c; ahead == nil || !t.green() || (ahead.key-c.key)*t.length > closeSec*c.speed {
			continue
		}
		if ahead.rival == c && now-ahead.foughtAt < brokenSec {
			c.rival, c.fightFrom, ahead.rival = ahead, ahead.fightFrom, nil
		} else if c.rival != ahead || now-c.foughtAt > brokenSec {
			c.rival, c.fightFrom = ahead, c.dist
		}
		c.foughtAt = now
	}
}

// witnesses lists the other cars that came by the place of a pass with it, and are still close.
func (t *Tracker) witnesses(s *swap) (numbers []string) {
	const inFrameM = 20
	apartM := func(a, b *car) float64 { return math.Abs(wrapped(a.dist-b.dist)) * t.length }
	for _, c := range t.order {
		if c == s.winner || c == s.loser || !c.sample.Present || min(apartM(c, s.winner), apartM(c, s.loser)) > inFrameM {
			continue
		}
		if at, came := c.timeAt(s.dist + math.Round(c.dist-s.dist)); came && math.Abs(at-s.time)*s.speed < inFrameM {
			numbers = append(numbers, c.Number)
		}
	}
	return numbers
}

// zones counts the passes in each part of the lap.
type zones struct {
	passes [zoneSlots]float64
	total  float64
}

func (z *zones) add(dist float64) {
	z.passes[slot(dist, zoneSlots)]++
	z.total++
}

// ahead rates the stretch of so many laps from dist against the lap's average.
func (z *zones) ahead(dist, laps float64) float64 {
	first, parts := slot(dist, zoneSlots), min(zoneSlots, 2+int(laps*zoneSlots))
	seen := 0.0
	for i := range parts {
		seen += z.passes[(first+i)%zoneSlots]
	}
	return (seen*zoneSlots/float64(parts) + zonePrior) / (z.total + zonePrior)
}
