// Package sight decides whether the viewer saw a pass or an incident.
package sight

import (
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Verdict says how an event reached the viewer.
type Verdict uint8

// The verdicts.
const (
	Missed Verdict = iota
	Replayed
	Live
)

func (v Verdict) String() string { return [...]string{"missed", "replayed", "live"}[v] }

// seenSec of an event's window must be in the picture: all of a pass's, and a quarter of an incident's.
const seenSec = 2 - 1e-3

// Counts reports whether an event is one that a viewer can see or miss.
func Counts(e *phase.Event) bool { return e.Kind == phase.EventPass || e.Kind == phase.EventIncident }

// Window returns the session times between which an event can be seen.
func Window(e *phase.Event) (from, to float64) {
	if e.Kind == phase.EventPass {
		return e.Time - 1, e.Time + 1
	}
	return e.Time - 3, e.Time + 5
}

// Shows reports whether a camera on a car has an event in its picture.
func Shows(car string, e *phase.Event) bool { return e.Involves(car) || slices.Contains(e.Near, car) }

// A Viewing adds up how much of one event was on screen. Its zero value, with the Event set, has seen nothing.
type Viewing struct {
	Event *phase.Event
	// At is when the event was on screen, unless it was missed.
	At                 float64
	liveSec, replaySec float64
}

// Add takes a shot that was on screen between two times.
func (v *Viewing) Add(shot *sequence.Shot, from, to float64) {
	opens, closes := Window(v.Event)
	seconds := min(closes, shot.Showing(to)) - max(opens, shot.Showing(from))
	switch {
	case seconds <= 0 || !Shows(shot.Car, v.Event):
	case !shot.Replay():
		v.liveSec, v.At = v.liveSec+seconds, v.Event.Time
	case v.Verdict() == Missed:
		v.replaySec, v.At = v.replaySec+seconds, max(from, min(to, shot.Time+(v.Event.Time-shot.ReplayOf)/shot.Speed))
	}
}

// Verdict judges the shots so far.
func (v *Viewing) Verdict() Verdict {
	switch {
	case v.liveSec >= seenSec:
		return Live
	case v.replaySec >= seenSec:
		return Replayed
	}
	return Missed
}

// In judges an event by a history, whose last shot lasts until now.
func In(history []sequence.Aired, e *phase.Event, now float64) Verdict {
	v, until := Viewing{Event: e}, now
	opens, _ := Window(e)
	for i := len(history) - 1; i >= 0 && until > opens; i-- {
		a := &history[i]
		if a.Unconfirmed {
			continue
		}
		// A shot stays up between sequences, unless a person has taken over.
		if a.Ending == sequence.Overridden || a.Ending == sequence.Stopped {
			until = min(until, a.End)
		}
		for j := len(a.Shots) - 1; j >= 0; j-- {
			v.Add(&a.Shots[j], a.Shots[j].Time, until)
			until = a.Shots[j].Time
		}
	}
	return v.Verdict()
}

// Recorded reports whether a history records that the viewer saw an event.
func Recorded(history []sequence.Aired, e *phase.Event) bool {
	for i := len(history) - 1; i >= 0 && (history[i].Ending == "" || history[i].End >= e.Time); i-- {
		for j := range history[i].Saw {
			if seen := &history[i].Saw[j]; seen.Time == e.Time && seen.Car == e.Car && seen.Kind == e.Kind && seen.Other == e.Other {
				return true
			}
		}
	}
	return false
}
