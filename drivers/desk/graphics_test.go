package desk

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func twoClasses() director.View {
	return director.View{
		Health: []director.Health{{Name: "timing", OK: true}}, Shot: sequence.Shot{Car: "3"},
		Race: phase.RaceContext{Time: 500, Cars: []phase.Car{
			{Number: "1", Class: "P", Laps: 6, Pct: 0.5},
			{Number: "2", Class: "GT", Laps: 5, Pct: 0.9, GapSec: 50},
			{Number: "3", Class: "GT", Laps: 5, Pct: 0.89, GapSec: 0.6, ClassGapSec: 0.6},
			{Number: "4", Class: "GT", Laps: 5, Pct: 0.8, GapSec: 9, ClassGapSec: 9},
			{Number: "5", Class: "P", Laps: 5, Pct: 0.01, GapSec: 70, ClassGapSec: 129.6, Status: phase.PitStop, StatusSec: 4.2},
		}, Events: []phase.Event{
			{Kind: phase.EventPitEntry, Car: "5", Time: 300}, {Kind: phase.EventPitStop, Car: "5", Time: 330, Seconds: 20},
			{Kind: phase.EventPitExit, Car: "5", Time: 340}, {Kind: phase.EventPitEntry, Car: "5", Time: 488},
		}},
	}
}

func after(t *testing.T, v director.View, steps ...sequence.Step) graphics {
	t.Helper()
	o := NewOverlay()
	for _, step := range steps {
		if err := o.Do(t.Context(), step); err != nil {
			t.Fatal(err)
		}
	}
	return graphicsOf(&v, o.raised())
}

func TestStandingsAreByClass(t *testing.T) {
	var got []standing
	for _, row := range after(t, twoClasses(), show("Standings")).Standings.Rows {
		got = append(got, row.standing)
	}
	want := []standing{
		{Place: 1}, {Place: 2, Status: phase.PitStop, Interval: 129.6, Gap: 129.6, LapsDown: 1},
		{Place: 1}, {Place: 2, Interval: 0.6, Gap: 0.6}, {Place: 3, Interval: 9, Gap: 9.6},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestQualifyingComparesBestLaps(t *testing.T) {
	r := phase.RaceContext{Session: phase.Session{Type: phase.Qualify}, Cars: []phase.Car{{BestLapSec: 90, Laps: 9}, {BestLapSec: 90.25}, {BestLapSec: 91}, {}}}
	want := []standing{{Place: 1}, {Place: 2, Interval: 0.25, Gap: 0.25}, {Place: 3, Interval: 0.75, Gap: 1}, {Place: 4}}
	if diff := cmp.Diff(want, standingsOf(&r)); diff != "" {
		t.Error(diff)
	}
}

func TestBattleGap(t *testing.T) {
	for _, c := range []struct {
		cars          []string
		ahead, behind string
		gap           float64
	}{
		{[]string{"4", "2"}, "2", "4", 9.6},
		{[]string{"2", "3"}, "2", "3", 0.6},
		{[]string{"2"}, "2", "3", 0.6},
		{nil, "2", "3", 0.6},
		{[]string{"3", "1"}, "1", "3", 50.6},
	} {
		if b := after(t, twoClasses(), show("battle", c.cars...)).Battle; b.Ahead.Number != c.ahead || b.Behind.Number != c.behind || b.GapSec != c.gap {
			t.Errorf("cars %v give %+v", c.cars, b)
		}
	}
	if b := after(t, twoClasses(), show("battle", "2", "left")).Battle; b != nil {
		t.Errorf("a car that has left gives %+v", b)
	}
}

func TestPitStopTimesTheLatestVisit(t *testing.T) {
	v := twoClasses()
	if p := after(t, v, show("pit_stop", "5")).PitStop; p.LaneSec != 12 || p.StopSec != 4.2 {
		t.Errorf("in the stall: %+v", p)
	}
	v.Race.Time, v.Race.Cars[4].Status = 530, phase.Running
	v.Race.Events = append(v.Race.Events, phase.Event{Kind: phase.EventPitStop, Car: "5", Seconds: 8.5}, phase.Event{Kind: phase.EventPitExit, Car: "5", Time: 515})
	if p := after(t, v, show("pit-stop", "5")).PitStop; p.LaneSec != 27 || p.StopSec != 8.5 {
		t.Errorf("back on track: %+v", p)
	}
}

func TestWhatIsUp(t *testing.T) {
	if g := after(t, twoClasses(), show("battle"), show("flag"), show("standings"), show("driver"), hide("standings"), hide("battle")); g.Battle != nil ||
		g.Standings != nil || g.Flag == nil || g.Driver.Number != "3" {
		t.Errorf("up: %s", encode(g))
	}
	replay, lost := twoClasses(), twoClasses()
	replay.Shot.Speed, lost.Health[0].OK = 1, false
	suggested := replay
	suggested.Suggested = true
	for want, v := range map[string]director.View{`{"replay":true}`: replay, `{}`: lost, `{"flag":{"flag":"green"}}`: suggested} {
		if got := string(encode(after(t, v, show("flag")))); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
	if err := NewOverlay().Do(t.Context(), show("weather")); err == nil || !strings.Contains(err.Error(), "standings") {
		t.Errorf("an unknown graphic gives %v", err)
	}
}

func TestEveryPartEncodesWhateverTheRace(t *testing.T) {
	broken := twoClasses()
	broken.Race.Cars[2].Pct, broken.Race.Cars[2].ClassGapSec = math.NaN(), math.Inf(1)
	d, _ := idle(t, nil)
	overlay := NewOverlay()
	overlay.up = map[string]sequence.ShowOverlay{sequence.OverlayStandings: {}, sequence.OverlayBattle: {}}
	for _, v := range []director.View{broken, d.View()} {
		c := composer{view: func() director.View { return v }, opts: Options{Overlay: overlay}}
		for name, part := range c.compose(map[audience]bool{operator: true, viewers: true}, true) {
			if strings.Contains(string(part), "null") {
				t.Errorf("%s is %s", name, part)
			}
		}
	}
}
