package loop

import (
	"slices"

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
