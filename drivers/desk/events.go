package desk

import "github.com/director/director/phase"

const (
	listedEvents = 24
	// listedRoutine caps the stops, and the finishes outside the top three, since a whole field can make them at once.
	listedRoutine = 5
	listedSec     = 900
)

// An event is one line of the list of events.
type event struct {
	phase.Event
	// IsCause marks the incident that brought out the caution under way.
	IsCause bool `json:"isCause,omitempty"`
}

// eventsOf lists the cause of any caution first, and then the newest events.
func eventsOf(r *phase.RaceContext) []event {
	events := []event{}
	_, cause := r.Caution()
	if cause != nil {
		events = append(events, event{*cause, true})
	}
	routine := map[phase.EventKind]int{}
	for e := range r.Recent(listedSec) {
		if e.Kind == phase.EventPitEntry || e.Kind == phase.EventPitExit || e.Kind == phase.EventFlag || e == cause {
			continue
		}
		if e.Kind == phase.EventPitStop || e.Kind == phase.EventFinish && e.Place > 3 {
			if routine[e.Kind]++; routine[e.Kind] > listedRoutine {
				continue
			}
		}
		if events = append(events, event{Event: *e}); len(events) == listedEvents {
			break
		}
	}
	return events
}
