package phase

import (
	"iter"
	"math"
	"slices"
)

// An Event is an entry of a session's journal: something that happened, with the names and places of that moment.
type Event struct {
	// ID counts the session's events from 1. It stays the same when a ruling corrects the event.
	ID   int       `json:"id,omitempty"`
	Kind EventKind `json:"kind"`
	// Time is when it happened, and Noted the later time at which it was certain.
	Time  float64 `json:"time"`
	Noted float64 `json:"noted,omitempty"`
	// Car is its subject; Other is the car that was passed or collected, or that led before.
	Car   string `json:"car,omitempty"`
	Other string `json:"other,omitempty"`
	// Driver and Account are those of Car at that moment.
	Driver  string `json:"driver,omitempty"`
	Account string `json:"account,omitempty"`
	// OtherDriver drove Other or, in a swap, handed Car over.
	OtherDriver string `json:"otherDriver,omitempty"`
	// Place is the subject's class position: after a pass, before an incident. Position is its overall one.
	Place    int `json:"place,omitempty"`
	Position int `json:"position,omitempty"`
	// Lap is the one that the subject was on or, with no subject, the leader.
	Lap int `json:"lap,omitempty"`
	// Pct is the fraction of the lap at which a pass or an incident happened.
	Pct float64 `json:"pct,omitempty"`
	// Seconds is a fastest lap's time, the time stood still at a pit stop, or at a pit exit the time in the lane.
	Seconds float64 `json:"seconds,omitempty"`
	// Detail is explained with each kind that has one.
	Detail string `json:"detail,omitempty"`
	// Cause is the ID of the incident that brought out a caution.
	Cause int `json:"cause,omitempty"`
	// Near lists the other cars that were so close to a pass that a camera on them showed it. At a start or restart it holds the leader.
	Near []string `json:"near,omitempty"`
	// Struck is set once it no longer holds: a fastest lap was deleted, or a retired car came back.
	Struck bool `json:"struck,omitempty"`
}

// An EventKind names what happened.
type EventKind string

// The kinds of event.
const (
	// EventStart is the green flag that opens a race.
	EventStart EventKind = "start"
	// EventPass is a change of class position on track, at speed, that stood.
	EventPass EventKind = "pass"
	// EventLead is a new leader of a class, however that came about.
	EventLead EventKind = "lead"
	// EventIncident is a car becoming stricken.
	EventIncident EventKind = "incident"
	EventPitEntry EventKind = "pit-entry"
	// EventPitStop comes when the car leaves its stall. A drive-through has none.
	EventPitStop EventKind = "pit-stop"
	// EventPitExit has as its Detail the tyres that the car leaves on, where they are known.
	EventPitExit    EventKind = "pit-exit"
	EventDriverSwap EventKind = "driver-swap"
	// EventRetirement is a car that will not come back. It is dated when the car last drove.
	EventRetirement EventKind = "retirement"
	// EventPenalty has a [Penalty] as its Detail.
	EventPenalty EventKind = "penalty"
	// EventFastestLap is a new best lap of the car's class.
	EventFastestLap EventKind = "fastest-lap"
	// EventCaution is a full-course caution, a red flag or a field slowed with no flag.
	EventCaution EventKind = "caution"
	EventRestart EventKind = "restart"
	// EventFlag has the Detail "yellow", "red", "white" or "checkered".
	EventFlag EventKind = "flag"
	// EventTrack has the Detail "wet" or "dry".
	EventTrack EventKind = "track"
	// EventFinish comes for each car as it takes the flag. A ruling may correct its places.
	EventFinish EventKind = "finish"
)

// Cars returns the subject and the other car, as far as the event has them.
func (e *Event) Cars() []string {
	return slices.DeleteFunc([]string{e.Car, e.Other}, func(number string) bool { return number == "" })
}

// Involves reports whether a car is the event's subject or its other car.
func (e *Event) Involves(number string) bool {
	return number != "" && (e.Car == number || e.Other == number)
}

// Stake is what a class position is worth beside the lead, which is worth 1.
func Stake(place int) float64 { return math.Pow(float64(max(1, place)), -0.6) }

// Worth says how much an event of this session matters to a viewer. A pass for the lead is
// worth 1, and routine is worth 0. Replays, highlights and the report all rank by it.
func (s *Session) Worth(e *Event) float64 {
	stake, race := Stake(e.Place), s.Type.IsRace()
	switch {
	case e.Struck:
		return 0
	case e.Kind == EventFinish && e.Position == 1:
		return 4
	case e.Kind == EventStart:
		return 3
	case e.Kind == EventFinish && e.Place == 1:
		return 0.9
	case e.Kind == EventPass:
		return stake
	case e.Kind == EventIncident && race:
		return 0.3 + 0.4*stake
	case e.Kind == EventFastestLap && !race:
		return 0.5
	case e.Kind == EventIncident, e.Kind == EventRestart, e.Kind == EventFinish && e.Place <= 3:
		return 0.15
	case e.Kind == EventFastestLap && e.Lap > 3, e.Kind == EventPitStop && e.Place <= 3:
		return 0.03
	}
	return 0
}

// Recent yields the events of the last so many seconds, the latest to be noted first. It leaves out those that are Struck.
func (r *RaceContext) Recent(seconds float64) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for i := len(r.Events) - 1; i >= 0; i-- {
			e := &r.Events[i]
			if e.Noted != 0 && r.Time-e.Noted >= seconds {
				return
			}
			if r.Time-e.Time < seconds && !e.Struck && !yield(e) {
				return
			}
		}
	}
}

// Last returns the latest event of a kind in the last so many seconds, or nil. A car's number narrows the search; "" does not.
func (r *RaceContext) Last(kind EventKind, number string, seconds float64) *Event {
	for e := range r.Recent(seconds) {
		if e.Kind == kind && (number == "" || e.Car == number) {
			return e
		}
	}
	return nil
}

// Event returns the event with an ID, or nil.
func (r *RaceContext) Event(id int) *Event {
	if at, found := slices.BinarySearchFunc(r.Events, id, func(e Event, id int) int { return e.ID - id }); found && id > 0 {
		return &r.Events[at]
	}
	return nil
}

// Caution returns the caution under way and the incident that brought it out. Either may be nil.
func (r *RaceContext) Caution() (caution, cause *Event) {
	if !r.Neutralised() {
		return nil, nil
	}
	if caution = r.Last(EventCaution, "", math.Inf(1)); caution != nil {
		cause = r.Event(caution.Cause)
	}
	return caution, cause
}
