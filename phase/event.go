package phase

// An Event is something that happened in a session.
type Event struct {
	Kind EventKind `json:"kind"`
	// Time is when it happened, which can be a few seconds before it was certain.
	Time float64 `json:"time"`
	// Car is its subject; Other is the car that was passed or collected.
	Car   string `json:"car,omitempty"`
	Other string `json:"other,omitempty"`
	// Place is the subject's class position: after a pass, before an incident.
	Place int `json:"place,omitempty"`
	// Seconds is the lap time of a fastest lap, or the time stood still at a pit stop.
	Seconds float64 `json:"seconds,omitempty"`
}

// An EventKind names what happened.
type EventKind string

// The kinds of event.
const (
	// EventStart is the green flag that opens a race.
	EventStart EventKind = "start"
	// EventPass is a change of class position on track, at speed, that stood.
	EventPass EventKind = "pass"
	// EventIncident is a car becoming stricken.
	EventIncident EventKind = "incident"
	EventPitEntry EventKind = "pit-entry"
	// EventPitStop comes when the car leaves its stall.
	EventPitStop EventKind = "pit-stop"
	EventPitExit EventKind = "pit-exit"
	// EventFastestLap is a new best lap of the car's class.
	EventFastestLap EventKind = "fastest-lap"
	// EventCaution is a full-course caution, a red flag or a field slowed with no flag.
	EventCaution EventKind = "caution"
	EventRestart EventKind = "restart"
	// EventFinish comes for each car as it takes the flag.
	EventFinish EventKind = "finish"
)
