package loop

import (
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// noteSeen records on the sequence on air each pass and incident that the viewer has now seen, live or in its replay.
func (m *Machine) noteSeen() {
	// An event is certain, and its window over, within lateSec.
	const lateSec = 12
	a, now := &m.air, m.clock.pictureTime()
	if a.current == nil || a.current.silent || a.current.highlight {
		return
	}
	aired, from := a.onAir(), now-lateSec
	if at := slices.IndexFunc(aired.Shots, sequence.Shot.Replay); at >= 0 {
		from = min(from, aired.Shots[at].ReplayOf-lateSec)
	}
	for e := range m.clock.race.Recent(m.clock.race.Time - from) {
		if sight.Counts(e) && !sight.Recorded(a.history, e) && sight.In(a.history, e, now) != sight.Missed {
			aired.Saw = append(slices.Clip(aired.Saw), phase.Event{ID: e.ID, Kind: e.Kind, Time: e.Time, Car: e.Car, Other: e.Other, Place: e.Place})
		}
	}
}

// noteAirtime counts the time since the last look to the car on screen, and sees whether the viewer has had a proper look at a leader.
func (a *air) noteAirtime(race *phase.RaceContext) {
	shown := race.Car(a.shot.Car)
	if shown != nil {
		a.airtime.Cars[shown.Number] += max(0, race.Time-max(a.countedAt, a.shot.Time))
	}
	a.countedAt = race.Time
	for _, leader := range moment.Leaders(race) {
		class := leader.Class
		if _, begun := a.airtime.Leads[class]; !begun || race.State.BeforeStart() {
			a.airtime.Leads[class] = race.Time
		}
		switch since, looking := a.lookSince[class]; {
		case shown == nil || a.shot.Replay() || moment.Metres(race, shown, leader) > moment.NearM:
			delete(a.lookSince, class)
		case !looking:
			a.lookSince[class] = race.Time
		case race.Time-since >= moment.LookSec-lookEvery.Seconds()*2:
			a.airtime.Leads[class] = race.Time
		}
	}
}
