package scorecard

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

func TestTheReportHoldsTheEveningAsTheStewardsLeftIt(t *testing.T) {
	heat, feature := flagged, flagged
	heat.session.Name, heat.session.ID, feature.session.Name, feature.session.ID = "Heat 1", "1", "Feature", "2"
	evening := league.Evening{}.Record(1, new(heat.at(70))).Record(2, new(feature.at(70)))
	evening[0].Rulings = []phase.Ruling{{ID: 1, Car: "2", Kind: phase.PointsDocked, Amount: 1.5, Reason: "<b>Late</b>"}}
	evening[1].Rulings = []phase.Ruling{
		{ID: 2, Car: "1", Kind: phase.Investigation}, {ID: 3, Car: "1", Kind: phase.SecondsAdded, Amount: 5, Reason: "Jump start"},
		{ID: 4, Car: "2", Kind: phase.Disqualification, Undone: true},
	}
	// The heat was before a restart, and the rulings came after the last frame.
	r := feature.record(new(Recorder), aired("a", 70, on(0, "1"), on(20, "4"), on(25, "1"), on(30, "2"), on(60, "1")))
	r.Evening(evening)
	r.League(&league.League{Points: league.PointsTable{10, 6}, Entries: []league.Entry{
		{Number: "1", Name: "Ana Reis", Team: "Red", Points: 80}, {Number: "2", Name: "Tom Vale", Team: "Red", Points: 85},
	}})
	p := reportOf(t, r)
	if got := p.texts("h2", "")[:3]; !slices.Equal(got, []string{"Feature: result", "Heat 1: result", "Championship"}) {
		t.Errorf("the report opens with %q", got)
	}
	p.want(t, "tr", "ruling", "#1 Ana Reis 5 seconds added Jump start", "#2 Tom Vale 1.5 points docked <b>Late</b>")
	p.want(t, "tr", "standing", "1 #2 Tom Vale 85 4.5 10 99.5", "2 #1 Ana Reis 80 10 6 96", "1 Red 165 14.5 16 195.5")
	p.want(t, "tr", "account", "#2 Tom Vale P2 P1  0 0:30 0:30–1:00", "#1 Ana Reis P1 P2  0 0:35 0:00–0:30, 1:00–1:10",
		"#3 Driver 3 P3 Out  0 0:00", "#4 Ida Holm P1 P1  1 0:05 0:20–0:25", "#5 Max Orr P2 P2  0 0:00")
	if winner := r.Scorecard().Result.Cars[0].Number; winner != "2" {
		t.Errorf("the scorecard's winner is #%s", winner)
	}
}

func TestARaceThatWasGivenUpSaysSo(t *testing.T) {
	r := flagged.record(new(Recorder), aired("a", 30, on(0, "1")))
	reportOf(t, flagged.record(r, aired("a", 70, on(0, "1")))).want(t, "p", "void", "It was given up or run again, and does not count.")
}

func TestPassesAreCountedAsWellAsWeighed(t *testing.T) {
	race := script{events: []phase.Event{pass(10, "1", "2", 1), pass(20, "5", "4", 9)}}
	if figures := race.record(new(Recorder), aired("a", 40, on(0, "1"))).Scorecard().Figures(); !slices.Contains(figures, Figure{"Coverage", "Passes live", "1 of 2"}) ||
		!slices.Contains(figures, Figure{"Coverage", "Passes live, by weight", "75.0%"}) {
		t.Error(figures)
	}
}

func TestACameraHasTheRoleThatItsAdapterDeclares(t *testing.T) {
	var rig sequence.Rig
	rig.Capabilities.CameraGroups = []timing.CameraGroup{{Name: "TV1", Role: sequence.CameraOnboard}}
	shot := on(0, "1").After(0, &rig)
	wantPercent(t, "by name", Of([]sequence.Aired{aired("a", 10, on(0, "1"))}).Establishing, 100)
	wantPercent(t, "as declared", Of([]sequence.Aired{aired("a", 10, shot)}).Establishing, 0)
}

func TestTheReportOfADayLongRaceFitsRaceControl(t *testing.T) {
	const cars, everySec, daySec = 60, 12.0, 24 * 3600
	var r Recorder
	race := phase.RaceContext{Session: phase.Session{Type: phase.Race}, State: phase.Racing}
	for i := range cars {
		race.Cars = append(race.Cars, phase.Car{Number: fmt.Sprint(i), Driver: "A driver with a long name", Status: phase.Running, Speed: 50})
	}
	for n := 1; float64(n)*everySec <= daySec; n++ {
		at := n * 37 % (cars - 1)
		race.Time, race.LeaderLap, race.Cars = float64(n)*everySec, 1+n/10, slices.Clone(race.Cars)
		race.Cars[at], race.Cars[at+1] = race.Cars[at+1], race.Cars[at]
		e := pass(race.Time-5, race.Cars[at].Number, race.Cars[at+1].Number, at+1)
		e.ID, e.Position = n, at+1
		race.Events = []phase.Event{e}
		r.Race(race)
		a := aired("Battle for position", race.Time, on(race.Time-everySec, e.Car), on(race.Time-3, e.Other))
		a.Reason, a.Spoken = strings.Repeat("why ", 20), []string{strings.Repeat("said ", 15)}
		r.Aired(a)
	}
	p := reportOf(t, &r)
	if t.Log(len(p.source), "bytes"); len(p.source) > 2<<20 || len(p.texts("tr", "account")) != cars || !strings.Contains(p.source, "Of so long a session") {
		t.Errorf("the report has %d bytes", len(p.source))
	}
}
