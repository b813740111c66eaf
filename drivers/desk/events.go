package desk

import (
	"slices"

	"github.com/director/director/phase"
)

const (
	listedEvents = 24
	// listedRoutine caps the stops, and the finishes outside the top three, since a whole field can make them at once.
	listedRoutine = 5
	// causeWithinSec is how long before a caution an incident counts as its cause.
	causeWithinSec = 45
)

// An event is one line of the list of events.
type event struct {
	phase.Event
	// Cause marks the incident that brought out the caution under way.
	Cause bool `json:"cause,omitempty"`
}

// An eventList remembers the cause of a caution, which can outlast the race's own memory of events.
type eventList struct{ cause *phase.Event }

// of lists the cause of any caution first, and then the newest events.
func (l *eventList) of(r *phase.RaceContext) []event {
	if !r.Neutralised() || l.cause != nil && l.cause.Time > r.Time {
		l.cause = nil
	} else if cause := causeOfCaution(r); cause != nil {
		l.cause = cause
	}
	events := []event{}
	if l.cause != nil {
		events = append(events, event{*l.cause, true})
	}
	routine := map[phase.EventKind]int{}
	for _, e := range slices.Backward(r.Events) {
		if e.Kind == phase.EventPitEntry || e.Kind == phase.EventPitExit || l.cause != nil && e == *l.cause {
			continue
		}
		if e.Kind == phase.EventPitStop || e.Kind == phase.EventFinish && e.Place > 3 {
			if routine[e.Kind]++; routine[e.Kind] > listedRoutine {
				continue
			}
		}
		if events = append(events, event{Event: e}); len(events) == listedEvents {
			break
		}
	}
	return events
}

// causeOfCaution returns the last incident before the latest caution, or nil.
func causeOfCaution(r *phase.RaceContext) *phase.Event {
	caution := r.Last(phase.EventCaution)
	if caution == nil {
		return nil
	}
	for _, e := range slices.Backward(r.Events) {
		if before := caution.Time - e.Time; e.Kind == phase.EventIncident && before >= 0 && before <= causeWithinSec {
			return &e
		}
	}
	return nil
}
