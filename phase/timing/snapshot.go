package timing

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
)

const (
	packGapSec = 0.3
	// trendSec is the span of a battle's trend, and trendChange the change in gap that makes one.
	trendSec, trendChange = 15, 0.12
	closingSec            = 1.5
	// zoneSec is how far ahead a battle's Zone looks.
	zoneSec = 5
)

// Snapshot returns the race as of the last frame. It shares no memory that the Tracker will change.
func (t *Tracker) Snapshot() phase.RaceContext {
	f := t.frame
	r := phase.RaceContext{
		Time: t.stamp, Began: t.began, Session: t.session.Session, State: f.State, Flags: f.Flags,
		LapsRemain: max(0, f.LapsRemain), TimeRemainSec: f.TimeRemainSec,
		Slowed: t.field.slowed, Pace: t.field.pace, Rain: f.Rain, Wet: f.Wet, OnCamera: f.OnCamera,
		Settling: t.settling(), Frozen: t.clock.frozenSec > maxFrozenSec,
		Cars: make([]phase.Car, len(t.order)), Events: slices.Clip(t.events), Laps: slices.Clip(t.laps),
	}
	r.Flags.OneToGreen = t.oneToGreen()
	for _, k := range t.classes {
		k.timeLap(t.length)
		k.ahead = nil
		if k.count > 0 && (r.LapSec == 0 || k.lapSec < r.LapSec) {
			r.LapSec = k.lapSec
		}
	}
	for i, c := range t.order {
		r.Cars[i] = t.describe(c)
	}
	if t.session.Type.IsRace() {
		t.addGaps(&r)
		t.addProgress(&r)
		t.addResults(r.Cars)
	}
	r.Stage, r.Battles = t.stage(r.Cars), t.battles(r.Cars)
	return r
}

func (t *Tracker) describe(c *car) phase.Car {
	out := phase.Car{
		Number: c.Number, Driver: c.Driver, Account: c.Account, Team: c.Team, Class: c.Class, Position: c.place, ClassPosition: c.classPlace,
		Status: c.status, LastLapSec: c.lastSec, BestLapSec: c.bestSec, Stops: c.stops,
		Unsure: c.unsure(), Tyres: c.tyres, Penalty: c.penalty(),
	}
	if t.session.Type.IsRace() {
		out.Gained = cmp.Or(c.startPlace, c.classPlace) - c.classPlace
		underWay := !t.frame.State.BeforeStart() && t.frame.Time-max(t.began, t.progress.startAt) > launchSec
		out.NonStarter = !c.started && !c.finished && (underWay || t.finish.won)
	}
	dist := t.position(c)
	if c.known {
		out.StatusSec, out.Laps, out.Pct = t.frame.Time-c.statusAt, max(0, int(dist)), fraction(dist)
	}
	if laps, ok := c.officialLaps(); ok {
		out.Laps = max(out.Laps, int(laps))
	}
	gone := t.frame.Time-c.seenAt > blinkSec
	if c.finished {
		out.Laps, out.Away = int(c.finishedLaps), gone || c.stoodSec > awaySec
	}
	if out.Out = t.out(c); gone {
		return out
	}
	out.Pace = c.smoothPace
	out.OffTrack, out.Speed, out.Flying, out.DeltaSec = c.sample.OffTrack, c.speed, c.flying, c.delta()
	out.ToLineSec = c.class.secondsToLine(dist)
	if !t.green() || c.inPit {
		out.ToLineSec = (1 - out.Pct) * t.length / max(c.speed, crawlSpeed)
	}
	return out
}

func (t *Tracker) addGaps(r *phase.RaceContext) {
	for i, c := range t.order {
		if !c.known {
			continue
		}
		out := &r.Cars[i]
		if i > 0 {
			out.GapSec = t.interval(t.order[i-1], c)
		}
		if ahead := c.class.ahead; ahead != nil {
			out.ClassGapSec = t.interval(ahead, c)
		}
		// A car that a ruling has moved has no place in the chain of gaps.
		if !c.demoted {
			c.class.ahead = c
		}
	}
}

// interval is the gap between two cars, as it stood at the flag once both have taken it.
func (t *Tracker) interval(ahead, behind *car) float64 {
	if ahead.finished && behind.finished && ahead.finishedLaps == behind.finishedLaps {
		return max(0, behind.finishedAt-ahead.finishedAt)
	}
	if ahead.finished && !behind.finished && behind.status.Running() && math.Floor(behind.dist)+1 == ahead.finishedLaps {
		return t.frame.Time - ahead.finishedAt + behind.class.secondsToLine(behind.dist)
	}
	if !ahead.known {
		return 0
	}
	return t.gap(ahead, behind)
}

func (t *Tracker) addProgress(r *phase.RaceContext) {
	leader, p := t.leader(), &t.finish
	if leader == nil || t.frame.State.BeforeStart() {
		return
	}
	r.LeaderLap = r.Cars[0].Laps + 1
	if p.won {
		r.LeaderLap, r.LapsRemain = r.Cars[0].Laps, 0
		r.Flags.Checkered = true
	} else if p.lastLap > 0 {
		r.LapsRemain = max(1, int(p.lastLap)-r.Cars[0].Laps)
		r.Flags.White = r.Flags.White || r.LapsRemain == 1 && p.isCertain() && !t.flagOut()
	}
	switch laps, total := int(p.lastLap), r.Session.TotalLaps; {
	case total == 0:
	case p.source != fromClock && (laps > total || p.source == fromLapCount):
		r.Session.TotalLaps, r.Overtime, r.LeaderLap = laps, laps > total, min(r.LeaderLap, laps)
	case r.LeaderLap == total+1 && t.frame.Time-leader.lineAt < lateTimeSec && !t.neutralised():
		// The flag may yet come.
		r.LeaderLap = total
	case r.LeaderLap > total:
		r.Session.TotalLaps, r.Overtime = 0, true
	}
	if !p.won && r.LapsRemain != 1 {
		return
	}
	for i, c := range t.order {
		// A faster car that crosses before the leader does has another lap to go.
		afterWinner := p.won || r.Cars[i].ToLineSec >= r.Cars[0].ToLineSec
		r.Cars[i].FinalLap = c.status != phase.Gone && !c.finished && afterWinner && c.dist > 0
	}
}

func (t *Tracker) battles(cars []phase.Car) []phase.Battle {
	battles := []phase.Battle{}
	if !t.session.Type.IsRace() || !t.green() {
		return battles
	}
	limit := t.battleGap(cars)
	for _, k := range t.classes {
		k.ahead = nil
	}
	for _, c := range t.order {
		if !t.racing(c) {
			continue
		}
		if ahead := c.class.ahead; ahead != nil {
			if gap := t.gap(ahead, c); gap <= limit && ahead.key-c.key < 0.5 && (ahead.sample.Pct >= 1) == (c.sample.Pct >= 1) {
				battles = append(battles, t.battle(ahead, c, gap))
			}
		}
		c.class.ahead = c
	}
	return battles
}

// battleGap shrinks when the whole field is close, since then nearness alone means nothing.
func (t *Tracker) battleGap(cars []phase.Car) float64 {
	if t.BattleGapSec > 0 {
		return t.BattleGapSec
	}
	var buffer [MaxCars]float64
	gaps := buffer[:0]
	for i := range cars {
		if cars[i].Status == phase.Running && cars[i].ClassGapSec > 0 {
			gaps = append(gaps, cars[i].ClassGapSec)
		}
	}
	if len(gaps) < 8 {
		return phase.BattleGapSec
	}
	slices.Sort(gaps)
	return max(packGapSec, min(phase.BattleGapSec, 2*gaps[len(gaps)/2]))
}

func (t *Tracker) battle(ahead, behind *car, gap float64) phase.Battle {
	b := phase.Battle{
		Ahead: ahead.Number, Behind: behind.Number, GapSec: gap, Place: ahead.classPlace, Trend: phase.Steady,
		Zone:    t.zones.ahead(behind.dist, zoneSec*max(0, behind.speed)/t.length),
		Swapped: t.swapOf(ahead, behind) >= 0, PaceGap: behind.pace - ahead.pace,
	}
	b.BrakingSec, b.Braking = behind.class.brakingAhead(behind.dist, t.length)
	if behind.rival == ahead {
		b.Laps = max(0, behind.dist-behind.fightFrom)
	}
	if before, elapsed, ok := t.gapAgo(ahead, behind, closingSec); ok {
		b.Closing = (before - gap) / elapsed
	}
	if before, _, ok := t.gapAgo(ahead, behind, trendSec); ok && math.Abs(before-gap) > trendChange {
		b.Trend = phase.Fading
		if gap < before {
			b.Trend = phase.Closing
		}
	}
	return b
}
