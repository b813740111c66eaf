package timing

import (
	"math"
	"slices"

	"github.com/director/director/phase"
)

// maxEntries is how many events, and how many laps, a journal holds. A day's race of 60 cars has a
// quarter as many. When there are more, the older half is dropped.
const maxEntries = 250_000

// A journal only grows, so snapshots share it. An entry is corrected in a copy.
type journal struct {
	events []phase.Event
	laps   []phase.Lap
	// eventIDs and lapIDs count the entries made, and fresh the events that Update has yet to return.
	eventIDs, lapIDs, fresh int
}

func withRoom[T any](entries []T) []T {
	if len(entries) >= maxEntries {
		return slices.Clone(entries[maxEntries/2:])
	}
	return entries
}

// emit enters an event at a time on the cars' clock, about a car or nil. The caller fills in the rest before it emits another.
func (t *Tracker) emit(kind phase.EventKind, at float64, c *car) *phase.Event {
	t.eventIDs, t.fresh = t.eventIDs+1, t.fresh+1
	e := phase.Event{ID: t.eventIDs, Kind: kind, Time: min(t.stamp, at+t.clock.skew), Noted: t.stamp}
	if c != nil {
		e.Car, e.Driver, e.Account, e.Place, e.Position, e.Lap = c.Number, c.Driver, c.Account, c.classPlace, c.place, c.lap()
	} else if leader := t.leader(); leader != nil {
		if e.Lap = leader.lap(); kind == phase.EventStart || kind == phase.EventRestart {
			e.Near = []string{leader.Number}
		}
	}
	t.events = append(withRoom(t.events), e)
	return &t.events[len(t.events)-1]
}

// lap is the one that a car is on, from 1.
func (c *car) lap() int { return int(max(0, math.Floor(c.dist))) + 1 }

// lapFraction is how far round the lap a distance is, to a metre or so.
func lapFraction(dist float64) float64 { return math.Round((dist-math.Floor(dist))*1e4) / 1e4 }

func (j *journal) takeFresh() []phase.Event {
	fresh := j.events[max(0, len(j.events)-j.fresh):]
	j.fresh = 0
	return slices.Clip(fresh)
}

// amend returns the events, in a copy that no snapshot shares yet.
func (j *journal) amend() []phase.Event {
	j.events = slices.Clone(j.events)
	return j.events
}

// indexOf returns where the event with an ID is, or -1.
func (j *journal) indexOf(id int) int { return max(-1, len(j.events)-1-(j.eventIDs-id)) }

// swapDriver enters a swap, unless only the spelling of a name has changed.
func (t *Tracker) swapDriver(c *car, was Entry) {
	if c.Account != "" && c.Account == was.Account {
		t.renameDriver(c, was)
	} else if c.listed && !c.finished && !t.frame.State.BeforeStart() {
		t.emit(phase.EventDriverSwap, t.frame.Time, c).OtherDriver = was.Driver
	}
}

func (t *Tracker) renameDriver(c *car, was Entry) {
	rename := func(number string, name *string) {
		if number == c.Number && *name == was.Driver {
			*name = c.Driver
		}
	}
	for i := range t.amend() {
		e := &t.events[i]
		rename(e.Car, &e.Driver)
		rename(e.Other, &e.OtherDriver)
	}
	t.laps = slices.Clone(t.laps)
	for i := range t.laps {
		rename(t.laps[i].Car, &t.laps[i].Driver)
	}
	rename(c.ended.Car, &c.ended.Driver)
}

// An incident from causeSec before a caution, or noted within lateCauseSec after it, may be its cause.
const causeSec, lateCauseSec = 45, 5

// causeOfCaution returns the ID of the latest incident whose car has not driven on or, failing that, of the latest.
func (t *Tracker) causeOfCaution() (id int) {
	for i := len(t.events) - 1; i >= 0 && t.stamp-t.events[i].Noted < causeSec; i-- {
		e := &t.events[i]
		if e.Kind != phase.EventIncident {
			continue
		}
		if slices.ContainsFunc(t.order, func(c *car) bool { return c.Number == e.Car && c.status != phase.Running }) {
			return e.ID
		}
		id = max(id, e.ID)
	}
	return id
}

// blameLate gives an incident to a caution that came out just before it was certain, and has no cause.
func (t *Tracker) blameLate(id int) {
	for i := len(t.events) - 1; i >= 0 && t.stamp-t.events[i].Noted < lateCauseSec; i-- {
		if e := &t.events[i]; e.Kind == phase.EventCaution && e.Cause == 0 {
			t.amend()[i].Cause = id
		}
	}
}

// lead is who heads a class, as the journal has it, and who has been first in the order since claimedAt.
type lead struct {
	leader, claimant *car
	claimedAt        float64
}

// watchLeads enters each new leader of a class once the lead has stood. A car whose place is a guess takes none.
func (t *Tracker) watchLeads() {
	// Two cars side by side trade the lead with every frame, and under a caution it passes round the pits.
	standSec, now := settleSec+analysisSec, t.frame.Time
	if t.neutralised() {
		standSec = 20
	}
	for _, c := range t.order {
		k := c.class
		if c.classPlace != 1 || !t.session.Type.IsRace() {
			continue
		}
		if k.claimant != c || c.unsure() {
			k.claimant, k.claimedAt = c, now
		}
		switch {
		case k.leader == nil || t.frame.State.BeforeStart() || c.Grid <= 0 && t.stamp-t.began < staleSec:
			// Without a grid, the order in which the cars were first seen may have been wrong.
			k.leader = c
		case k.leader != c && now-k.claimedAt >= standSec && c.status.Running() && c.speed > crawlSpeed:
			e := t.emit(phase.EventLead, k.claimedAt, c)
			e.Other, e.OtherDriver, k.leader = k.leader.Number, k.leader.Driver, c
		}
	}
}
