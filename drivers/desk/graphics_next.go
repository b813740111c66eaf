package desk

import (
	"slices"

	"github.com/director/director/phase"
)

// upNext tells of a session that has yet to begin. No simulator gives a timetable, so it is the one that has been loaded.
type upNext struct {
	Type    phase.SessionType `json:"type,omitempty"`
	Name    string            `json:"name,omitempty"`
	Track   string            `json:"track,omitempty"`
	Laps    int               `json:"laps,omitempty"`
	Minutes int               `json:"minutes,omitempty"`
	// Earlier holds the evening's latest results, oldest first.
	Earlier []outcome `json:"earlier,omitempty"`
}

// An outcome is who won a race, or took pole, overall.
type outcome struct {
	Type        phase.SessionType `json:"type,omitempty"`
	Name        string            `json:"name"`
	Driver      string            `json:"driver"`
	Provisional bool              `json:"provisional,omitempty"`
}

// upNext comes up by itself once the evening has had a session, and goes when cars take to the track.
func (m *moment) upNext() *upNext {
	const maxEarlier = 3
	at := m.Evening.Find(m.SessionID)
	if m.off[overlayUpNext] || m.Ended || at < 1 && !m.wants(overlayUpNext) || !yetToBegin(&m.Race) {
		return nil
	}
	s := m.Race.Session
	next := &upNext{Type: s.Type, Name: sessionName(&m.Race), Track: s.Track, Minutes: int(round(s.TotalTimeSec/60, 0))}
	// With two limits either may end a race, and the time is often only a cap.
	if s.Type.IsRace() && s.TotalLaps > 0 {
		next.Laps, next.Minutes = s.TotalLaps, 0
	}
	for i := range at {
		if earlier := &m.Evening[i]; earlier.Flagged() && !m.Evening.Void(i) && earlier.Session.Type != phase.Practice {
			if result := earlier.Result(); result.Cars[0].Driver != "" && result.Cars[0].BestLapSec > 0 {
				next.Earlier = append(next.Earlier, outcome{earlier.Session.Type, m.Evening.Name(i), result.Cars[0].Driver, result.Stage != phase.Final})
			}
		}
	}
	next.Earlier = next.Earlier[max(0, len(next.Earlier)-maxEarlier):]
	return next
}

func yetToBegin(r *phase.RaceContext) bool {
	if r.Session.Type.IsRace() {
		return r.State == phase.Grid
	}
	return !flagHasFallen(r) && !slices.ContainsFunc(r.Cars, func(c phase.Car) bool { return c.Status.Running() || c.BestLapSec > 0 || c.Laps > 0 })
}
