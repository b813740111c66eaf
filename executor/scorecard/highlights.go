package scorecard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/director/director/phase"
)

// listedMoments are the passes and incidents among a session's highlights.
const listedMoments = 15

// isLandmark reports whether an event belongs among the highlights whatever else happens.
func isLandmark(e *phase.Event, session phase.SessionType) bool {
	switch e.Kind {
	case phase.EventStart, phase.EventCaution, phase.EventRestart:
		return session.IsRace()
	case phase.EventFinish:
		return e.Place == 1
	case phase.EventFastestLap:
		return !session.IsRace() && !e.Struck
	}
	return false
}

// highlights lists a session's landmarks and biggest moments in order, whether or not they were shown.
func (b *broadcast) highlights() []momentRow {
	biggest := slices.Clone(b.moments)
	slices.SortStableFunc(biggest, func(x, y moment) int { return cmp.Compare(b.about.Worth(&y.Event), b.about.Worth(&x.Event)) })
	var rows []momentRow
	for _, m := range biggest[:min(listedMoments, len(biggest))] {
		rows = append(rows, momentRow{Time: m.Time, Lap: b.laps.lapAt(m.Time), What: b.describe(&m), Verdict: m.verdict.String()})
	}
	for i := range b.events {
		// A winner has just begun another lap.
		if e := &b.events[i]; isLandmark(e, b.about.Type) {
			rows = append(rows, momentRow{Time: e.Time, Lap: b.laps.lapAt(e.Time - 1), What: b.describeLandmark(e)})
		}
	}
	slices.SortStableFunc(rows, func(x, y momentRow) int { return cmp.Compare(x.Time, y.Time) })
	return rows
}

func (b *broadcast) describeLandmark(e *phase.Event) string {
	car, inClass := b.entryThen(e.Car, e.Driver), ""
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
	return fmt.Sprintf("%s goes fastest%s: %s", car, inClass, phase.LapTime(e.Seconds))
}
