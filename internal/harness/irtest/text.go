package irtest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/phase"
)

// text writes the session text as iRacing does, with nothing escaped.
func (s *Simulator) text() []byte {
	var b strings.Builder
	now, mode := s.session(), "full"
	if s.Saved {
		mode = "replay"
	}
	fmt.Fprintf(&b, "---\nWeekendInfo:\n Encoding: UTF8\n TrackLength: %.4f km\n TrackDisplayName: %s\n", now.TrackLengthM/1000, now.Track)
	fmt.Fprintf(&b, " SubSessionID: %d\n SimMode: %s\n WeekendOptions:\n", s.SubSession, mode)
	fmt.Fprintf(&b, "  CourseCautions: %s\n\n", strings.Replace(string(now.Cautions), "none", "off", 1))
	s.writeSessions(&b)
	b.WriteString("\nCameraInfo:\n Groups:\n")
	for _, g := range now.CameraGroups {
		fmt.Fprintf(&b, " - GroupNum: %d\n   GroupName: %s\n", g.Number, g.Name)
		if g.Name == "Scenic" {
			b.WriteString("   IsScenic: true\n")
		}
		b.WriteString("   Cameras:\n   - CameraNum: 1\n     CameraName: Cam 1\n")
	}
	s.writeDrivers(&b)
	b.WriteString("\n...\n")
	if s.EditText != nil {
		return []byte(s.EditText(b.String()))
	}
	return []byte(b.String())
}

func (s *Simulator) writeSessions(b *strings.Builder) {
	b.WriteString("SessionInfo:\n Sessions:\n")
	for i, session := range s.sessions {
		laps, time := "unlimited", "unlimited"
		if session.TotalLaps > 0 {
			laps = fmt.Sprint(session.TotalLaps)
		}
		if session.TotalTimeSec > 0 {
			time = fmt.Sprintf("%.4f sec", session.TotalTimeSec)
		}
		kind := map[phase.SessionType]string{phase.Practice: "Practice", phase.Qualify: "Open Qualify"}[session.Type]
		fmt.Fprintf(b, " - SessionNum: %d\n   SessionLaps: %s\n   SessionTime: %s\n", i, laps, time)
		fmt.Fprintf(b, "   SessionType: %s\n   ResultsPositions:\n", cmp.Or(kind, "Race"))
	}
	for place, sc := range s.results() {
		fmt.Fprintf(b, "   - Position: %d\n     CarIdx: %d\n", place+1, s.Slot(sc.number))
		fmt.Fprintf(b, "     FastestTime: %.4f\n     LastTime: %.4f\n", cmp.Or(sc.bestSec, -1), cmp.Or(sc.lastSec, -1))
		fmt.Fprintf(b, "     LapsComplete: %d\n     %s\n", sc.laps, sc.reasonOut())
	}
	b.WriteString("\nQualifyResultsInfo:\n Results:\n")
	for _, car := range s.session().Cars {
		if car.Grid > 0 {
			fmt.Fprintf(b, " - Position: %d\n   CarIdx: %d\n", car.Grid-1, s.Slot(car.Number))
		}
	}
}

func (s *Simulator) writeDrivers(b *strings.Builder) {
	const format = " - CarIdx: %d\n   UserName: %s\n   UserID: %s\n   CarNumber: \"%s\"\n   CarNumberRaw: %d\n" +
		"   CarClassID: %d\n   CarIsPaceCar: %d\n   CarScreenName: %s\n   CarClassShortName: %s\n   IsSpectator: %d\n"
	fmt.Fprintf(b, "\nDriverInfo:\n DriverCarIdx: %d\n PaceCarIdx: %d\n DriverTires:\n", userSlot, paceCarSlot)
	for i, name := range compounds() {
		fmt.Fprintf(b, " - TireIndex: %d\n   TireCompoundType: \"%s\"\n", i, name)
	}
	b.WriteString(" Drivers:\n")
	fmt.Fprintf(b, format, paceCarSlot, "Pace Car", "-1", "0", 0, 11, 1, "Safety car", "", 0)
	fmt.Fprintf(b, format, userSlot, "Spectator", "1", "999", 999, 0, 0, "", "", 1)
	var classes []string
	for _, car := range s.session().Cars {
		if !slices.Contains(classes, car.Class) {
			classes = append(classes, car.Class)
		}
		class := 100 + slices.Index(classes, car.Class)
		fmt.Fprintf(b, format, s.Slot(car.Number), car.Driver, car.Account, car.Number, rawNumber(car.Number), class, 0, car.Model, car.Class, 0)
		fmt.Fprintf(b, "   TeamName: %s\n", cmp.Or(car.Team, car.Driver))
	}
}
