package scorecard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/director/director/phase"
)

const (
	// listedMoments are the passes and incidents among a session's highlights.
	listedMoments = 15
	maxLandmarks  = 200
)

// isLandmark reports whether an event belongs among the highlights whatever else happens.
func isLandmark(e phase.Event, session phase.SessionType) bool {
	switch e.Kind {
	case phase.EventStart, phase.EventCaution, phase.EventRestart:
		return session.IsRace()
	case phase.EventFinish:
		return e.Place == 1
	case phase.EventFastestLap:
		return !session.IsRace()
	}
	return false
}

// interest ranks a moment as a highlight. A pass for a lead comes before any incident.
func (m *moment) interest() float64 {
	switch {
	case m.Kind == phase.EventIncident:
		return 1.5 * m.weight()
	case m.Place == 1:
		return 2
	}
	return m.weight()
}

// highlights lists a session's landmarks and biggest moments in order, whether or not they were shown.
func (b *broadcast) highlights() []momentRow {
	biggest := slices.Clone(b.moments)
	slices.SortStableFunc(biggest, func(x, y moment) int { return cmp.Compare(y.interest(), x.interest()) })
	var rows []momentRow
	for _, m := range biggest[:min(listedMoments, len(biggest))] {
		rows = append(rows, momentRow{Time: m.Time, Lap: m.lap, What: b.describe(&m), Verdict: m.verdict.String()})
	}
	for _, e := range b.landmarks {
		// A winner has just begun another lap.
		rows = append(rows, momentRow{Time: e.Time, Lap: b.laps.lapAt(e.Time - 1), What: b.describeLandmark(e)})
	}
	slices.SortStableFunc(rows, func(x, y momentRow) int { return cmp.Compare(x.Time, y.Time) })
	return rows
}

func (b *broadcast) describeLandmark(e phase.Event) string {
	car, inClass := b.entry(e.Car), ""
	if b.multiclass() && car.class != "" {
		inClass = " in " + car.class
	}
	switch e.Kind {
	case phase.EventStart:
		return start.title
	case phase.EventCaution:
		return underCaution.title
	case phase.EventRestart:
		return restart.title
	case phase.EventFinish:
		return fmt.Sprintf("%s wins%s", car, inClass)
	}
	return fmt.Sprintf("%s goes fastest%s: %s", car, inClass, lapTime(e.Seconds))
}
