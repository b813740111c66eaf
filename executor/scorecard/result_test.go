package scorecard

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// flagged is a race that car 1 wins at 50 s. Car 3 retires, car 5 is lapped, and the rest are home at 60 s.
var flagged = script{
	session: phase.Session{Type: phase.Race, Track: "Elm Park"},
	events: []phase.Event{
		{Kind: phase.EventStart, Time: 1}, pass(20, "4", "5", 1),
		{Kind: phase.EventFinish, Time: 50, Car: "1", Place: 1}, {Kind: phase.EventFinish, Time: 50.2, Car: "2", Place: 2},
	},
	change: func(r *phase.RaceContext) {
		for i, homeAt := range []float64{50, 50.2, 999, 56, 60} {
			if r.Cars[i].Laps = 3; r.Time >= homeAt {
				r.Cars[i].Status = phase.Finished
			}
		}
		if r.Time >= 50 {
			r.Stage = map[bool]phase.Stage{false: phase.Provisional, true: phase.Final}[r.Time >= 60]
		}
		r.Cars[2].Status, r.Cars[2].Out, r.Cars[4].LapsDown = phase.Gone, true, 1
	},
}

func linesOf(r *phase.Result) (lines []string) {
	for _, p := range r.Cars {
		lines = append(lines, fmt.Sprintf("%d %d #%s %s", p.Position, p.ClassPosition, p.Number, p.Summary))
	}
	return lines
}

func TestTheResultIsAsTheRaceLastStood(t *testing.T) {
	for end, want := range map[float64]phase.Stage{40: phase.Unfinished, 55: phase.Provisional, 70: phase.Final} {
		if got := flagged.record(new(Recorder), aired("a", end, on(0, "1"))).Scorecard().Result; got.Stage != want {
			t.Errorf("at %g s the result is %s, want %s", end, got.Stage, want)
		}
	}
	grid := script{change: func(r *phase.RaceContext) { r.State = phase.Grid }}
	if got := grid.record(new(Recorder), aired("a", 5, on(0, "1"))).Scorecard().Result; got != nil {
		t.Errorf("there is a result on the grid: %+v", got)
	}
}

func TestTheResultIsTheLastRaces(t *testing.T) {
	qualifying := script{session: phase.Session{Type: phase.Qualify}, change: func(r *phase.RaceContext) {
		r.Cars[0].BestLapSec, r.Cars[1].BestLapSec, r.Cars[3].BestLapSec = 59.9996, 60.25, 71.5
	}}
	r := qualifying.record(new(Recorder), aired("a", 10, on(0, "1")))
	want := []string{"1 1 #1 1:00.000", "2 2 #2 1:00.250", "3 3 #3 No time", "4 1 #4 1:11.500", "5 2 #5 No time"}
	if got := r.Scorecard().Result; !slices.Equal(linesOf(got), want) || got.Cars[1].GapSec != 0.25 || got.Cars[2].GapSec != 0 {
		t.Errorf("qualifying gives %+v", got)
	}
	flagged.record(r, aired("a", 70, on(0, "1")))
	qualifying.record(r, aired("a", 10, on(0, "1")))
	want = []string{"1 1 #1 3 laps", "2 2 #2 +0.200", "3 3 #3 Out", "4 1 #4 3 laps", "5 2 #5 +1 lap"}
	if diff := cmp.Diff(want, linesOf(r.Scorecard().Result)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheReportOpensWithTheResultAndHighlightsWithoutOBS(t *testing.T) {
	p := reportOf(t, flagged.record(new(Recorder), aired("a", 70, on(0, "1"))))
	if got := p.texts("h2", "")[:2]; !slices.Equal(got, []string{"Race: result", "Highlights"}) {
		t.Errorf("the report opens with %q", got)
	}
	p.want(t, "td", "driver", "#1 Ana Reis", "#2 Tom Vale", "#3 Driver 3", "#4 Ida Holm", "#5 Max Orr")
	p.want(t, "td", "highlight", "The start", "#4 Ida Holm passes #5 Max Orr for P1 in GT4", "#1 Ana Reis wins in GT3")
}

func TestAirtimeGoesToTheDriverInThePicture(t *testing.T) {
	race := script{change: func(r *phase.RaceContext) {
		if r.Time >= 30 {
			r.Cars[0].Driver = "Eli Sand"
			r.Events = []phase.Event{{ID: 1, Kind: phase.EventDriverSwap, Time: 30, Car: "1", Driver: "Eli Sand", OtherDriver: "Ana Reis"}}
		}
	}}
	got := race.coverage(aired("a", 100, on(0, "1"), replayOn(50, "1", 10), on(60, "4"), on(95, "1"))).Drivers
	want := []CarShare{{"1", "Ana Reis", "GT3", 40, 40}, {"4", "Ida Holm", "GT4", 35, 35}, {"1", "Eli Sand", "GT3", 25, 25}}
	if diff := cmp.Diff(want, got[:3]); diff != "" || len(got) != 6 {
		t.Errorf("got %d drivers (-want +got):\n%s", len(got), diff)
	}
}

func TestAUnixTimeReadsAsTheTimeOfDay(t *testing.T) {
	reportOf(t, script{}.record(new(Recorder), aired("Late", 1.8e9+5, on(1.8e9, "1")))).want(t, "rect", "field", "8:00:00 #1 Ana Reis, TV1, 5.0 s (Late)")
}

func TestTheReportCreditsAPassToTheDriverWhoMadeIt(t *testing.T) {
	early := pass(10, "1", "2", 1)
	early.Driver = "Eli Sand"
	reportOf(t, script{events: []phase.Event{early}}.record(new(Recorder), aired("a", 70, on(0, "1")))).
		want(t, "td", "highlight", "#1 Eli Sand passes #2 Tom Vale for P1 in GT3")
}

func TestHighlightsAreNoReplaysOfTheRacing(t *testing.T) {
	clip := aired("Highlights", 200, replayOn(100, "1", 0))
	clip.Category = sequence.CategoryHighlights
	wantPercent(t, "replays", script{}.coverage(aired("a", 100, on(0, "1"), replayOn(50, "1", 10), on(60, "1")), clip).ReplayShare, 10)
}
