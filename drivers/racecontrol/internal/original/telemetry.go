package original

import "slices"

// A TelemetryEvent is something that a rig saw happen.
type TelemetryEvent struct {
	ID            string `json:"id"`
	RaceSessionID string `json:"raceSessionId"`
	Type          string `json:"type"`
	// Timestamp is in Unix milliseconds, by the clock of the rig that sent it.
	Timestamp   float64      `json:"timestamp,omitempty"`
	SessionTime float64      `json:"sessionTime,omitempty"`
	Car         TelemetryCar `json:"car,omitzero"`
}

// A TelemetryCar is an event's subject.
type TelemetryCar struct {
	CarNumber  string `json:"carNumber,omitempty"`
	DriverName string `json:"driverName,omitempty"`
}

// The types of event that inform a decision.
const (
	spin        = "SPIN_DETECTED"
	stopped     = "STOPPED_ON_TRACK"
	overtake    = "OVERTAKE"
	leadTaken   = "OVERTAKE_FOR_LEAD"
	green       = "RACE_GREEN"
	localYellow = "FLAG_YELLOW_LOCAL"
	fullYellow  = "FLAG_YELLOW_FULL_COURSE"
	red         = "FLAG_RED"
	white       = "FLAG_WHITE"
	checkered   = "RACE_CHECKERED"
)

const keptIDs, keptEvents = 200, 100

// An Inbox holds a session's latest events until a decision reads them.
type Inbox struct {
	// Count is the number of events ever added to Events.
	Count  int              `json:"count"`
	Events []TelemetryEvent `json:"events,omitempty"`
	// Seen are the latest ids of every type.
	Seen []string `json:"seen,omitempty"`
}

// Add takes an event, and reports false for one that it has had already.
func (in *Inbox) Add(e TelemetryEvent) bool {
	if slices.Contains(in.Seen, e.ID) {
		return false
	}
	in.Seen = append(latest(in.Seen, keptIDs-1), e.ID)
	switch e.Type {
	case spin, stopped, overtake, leadTaken, green, localYellow, fullYellow, red, white, checkered:
		e.ID, e.RaceSessionID = "", ""
		in.Events = append(latest(in.Events, keptEvents-1), e)
		in.Count++
	}
	return true
}

// since returns the events added after the count was n.
func (in *Inbox) since(n int) []TelemetryEvent {
	if n > in.Count {
		// The inbox expired and was begun again.
		n = 0
	}
	return latest(in.Events, in.Count-n)
}

func latest[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
