package iracing

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A watch reads every row of a world.
type watch struct {
	*world
	t    *testing.T
	rows reader
	race race
}

func newWatch(t *testing.T, numbers ...string) *watch {
	w := &watch{world: newWorld(numbers...), t: t}
	w.samples = map[string]timing.Sample{}
	return w
}

// run returns the last frame's cars.
func (w *watch) run(seconds float64) []timing.Sample {
	w.t.Helper()
	for range max(1, int(60*seconds)) {
		w.publish()
		if fresh, err := w.rows.read(bytes.NewReader(w.mem)); !fresh {
			w.t.Fatalf("no row: %v", err)
		}
		w.race.update(&w.rows)
	}
	return w.race.frame.Cars
}

func (w *watch) wantOrder(when string, seconds float64, want ...int) {
	w.t.Helper()
	var got []int
	for _, car := range w.run(seconds) {
		got = append(got, car.Position)
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("%s the positions are %v, want %v", when, got, want)
	}
}

func (w *watch) wantBest(when string, seconds, want float64) {
	w.t.Helper()
	if got := w.run(seconds)[0].BestLapSec; got != want {
		w.t.Errorf("%s the best lap is %v, want %v", when, got, want)
	}
}

func TestACarsFlagsGiveItsGravestPenalty(t *testing.T) {
	for flags, want := range map[float64]phase.Penalty{
		0x40000: "", 0xC0000: "", 0x50000: phase.BlackFlag, 0x140000: phase.Meatball, 0x150000: phase.BlackFlag,
		0x30000: phase.Disqualified, 0x200000: phase.Disqualified,
	} {
		w := newWatch(t, "1", "2")
		w.Raw["CarIdxSessionFlags"] = []float64{0, 0, flags}
		if cars := w.run(0); cars[0].Penalty != want || cars[1].Penalty != "" {
			t.Errorf("flags %#x give %+v, want %q for the first car", int(flags), cars, want)
		}
	}
}

func TestTheResultsDisqualifyACarThatIsStillInTheWorld(t *testing.T) {
	for _, reason := range []string{"ReasonOutId: 29", "ReasonOutId: 34\n     ReasonOutStr: DQ/Scoring Invalidated"} {
		w := newWatch(t, "1")
		w.EditText = strings.NewReplacer("ReasonOutId: 0\n     ReasonOutStr: Running", reason).Replace
		if car := w.run(0)[0]; car.Penalty != phase.Disqualified || !car.Present || car.Retired {
			t.Errorf("%s gives %+v", reason, car)
		}
	}
}

func TestAfterTheFlagTheResultsOutrankTheTelemetry(t *testing.T) {
	w := newWatch(t, "1", "2", "3")
	w.frame.Time, w.Demoted = 310, []string{"1"}
	w.wantOrder("while racing", 3, 1, 2, 3)
	w.frame.State = phase.Checkered
	w.wantOrder("at the flag", 0, 3, 1, 2)
	w.frame.State, w.samples["2"] = phase.Cooldown, timing.Sample{Penalty: phase.Disqualified}
	w.wantOrder("after a disqualification", 3, 2, 3, 1)
	w.absent = []string{"1", "2", "3"}
	w.wantOrder("once all have left", 3, 2, 3, 1)
}

func TestResultsThatAreALapOldDoNotUndoAPassOnTheLastLap(t *testing.T) {
	w := newWatch(t, "1", "2")
	w.frame.Time, w.frame.State = 310, phase.Checkered
	w.wantOrder("before the line", 1, 1, 2)
	w.Raw["CarIdxPosition"] = []float64{0, 0, 2, 1}
	w.wantOrder("at the line", 0, 2, 1)
	w.wantOrder("while the results may be late", resultsLagSec-1, 2, 1)
	w.wantOrder("when they still disagree", 2, 1, 2)
}

func TestASavedReplaysResultsWaitForTheFlag(t *testing.T) {
	w := newWatch(t, "1", "2")
	w.frame.Time, w.Saved, w.Demoted = 310, true, []string{"1"}
	w.wantOrder("while racing", 3, 1, 2)
	w.frame.State = phase.Checkered
	w.wantOrder("at the flag", 0, 2, 1)

	w = newWatch(t, "1", "2")
	w.session.Type, w.frame.State, w.Saved, w.Demoted = phase.Qualify, phase.Checkered, true, []string{"1"}
	w.wantOrder("at the flag in qualifying", 3, 1, 2)
	w.frame.State = phase.Cooldown
	w.wantOrder("after its last laps", 0, 2, 1)
}

func TestTheBestLapFollowsTheRuling(t *testing.T) {
	w := newWatch(t, "1", "2")
	w.session.Type, w.samples["1"] = phase.Qualify, timing.Sample{BestLapSec: 41.2}
	w.wantBest("at first", 3, 41.2)
	w.samples["1"] = timing.Sample{BestLapSec: 39.5}
	w.wantBest("as a quicker lap ends", 0, 39.5)
	w.absent = []string{"1"}
	w.wantBest("as the car leaves, before the results know", 0, 39.5)
	w.absent = nil
	w.wantBest("once they know", 3, 39.5)

	// From here on the telemetry keeps the lap.
	w.Raw["CarIdxBestLapTime"] = []float64{0, 0, 39.5}
	w.samples["1"] = timing.Sample{BestLapSec: 41.2}
	w.wantBest("once it is deleted", 3, 41.2)
	w.samples["1"] = timing.Sample{}
	w.wantBest("once both are deleted", 3, 0)
	w.samples["1"] = timing.Sample{BestLapSec: 41.2}
	w.wantBest("once one is restored", 3, 41.2)
	w.EditText = strings.NewReplacer("     CarIdx: 2\n", "     CarIdx: 70\n").Replace
	w.wantBest("once the results leave the car out", 3, 0)
	w.EditText = nil
	w.wantBest("once it is back", 3, 41.2)
	w.EditText = strings.NewReplacer("ResultsPositions:", "Unknown:").Replace
	w.wantBest("once the results are empty", 3, 0)
}

func TestTyresAreNamedOnlyForTheUsersClass(t *testing.T) {
	for name, c := range map[string]struct {
		class, user string
		want        []string
	}{
		"one class":                 {"", "1", []string{"Wet", "Soft", ""}},
		"two, and the user in one":  {"LMP2", "2", []string{"Wet", "", ""}},
		"two, and the user in none": {"LMP2", "1", []string{"", "", ""}},
	} {
		w := newWatch(t, "1", "2", "3")
		w.session.Cars[1].Class = c.class
		w.samples["1"], w.samples["2"] = timing.Sample{Tyres: "Wet"}, timing.Sample{Tyres: "Soft"}
		w.EditText = strings.NewReplacer("DriverCarIdx: 1", "DriverCarIdx: "+c.user).Replace
		if cars := w.run(0); !slices.Equal([]string{cars[0].Tyres, cars[1].Tyres, cars[2].Tyres}, c.want) {
			t.Errorf("%s: got %+v, want the tyres %q", name, cars, c.want)
		}
	}
}

func TestATrackIsWetWithoutRain(t *testing.T) {
	for _, c := range []struct {
		wetness, declared float64
		want              bool
	}{{0, 0, false}, {1, 1, false}, {2, 1, false}, {3, 0, false}, {3, 1, true}, {4, 0, true}, {7, 1, true}} {
		w := newWatch(t, "1")
		w.Raw = map[string][]float64{"TrackWetness": {c.wetness}, "WeatherDeclaredWet": {c.declared}}
		if w.run(0); w.race.frame.Wet != c.want || w.race.frame.Rain {
			t.Errorf("%+v gives %+v", c, w.race.frame)
		}
	}
}

func TestARealRaceHasTyresAndAccounts(t *testing.T) {
	image, _ := realImage(t, "sebring-61-cars")
	u := updateOf(t, image)
	for i, car := range u.Frame.Cars {
		if car.Present && car.Tyres != "Hard" || car.Penalty == phase.Disqualified || u.Frame.Wet || u.Session.Cars[i].Account == "" {
			t.Fatalf("%+v is %+v, and the track is wet: %t", u.Session.Cars[i], car, u.Frame.Wet)
		}
	}
}

// Whether a limit is only nominal is the Tracker's to judge.
func TestBothLimitsOfALapRaceArrive(t *testing.T) {
	s, err := OpenDump(testenv.Shared(t, "cases", "results", "nominal-clock.bin.gz"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	u, err := s.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if u.Session.TotalLaps != 10 || u.Session.TotalTimeSec != 86400 || u.Frame.LapsRemain != 9 || u.Frame.TimeRemainSec != 85320 {
		t.Errorf("got %+v with %d laps and %g s to go", u.Session.Session, u.Frame.LapsRemain, u.Frame.TimeRemainSec)
	}
}

func TestOvertimeAddsLapsToTheSameSession(t *testing.T) {
	w := newWatch(t, "1")
	w.session.TotalLaps, w.frame.LapsRemain = 7, 1
	w.run(1)
	before := w.race.session
	w.frame.LapsRemain = 3
	if w.run(1); w.race.frame.LapsRemain != 3 || w.race.session != before {
		t.Errorf("%d laps remain of %+v", w.race.frame.LapsRemain, w.race.session.Session)
	}
	w.session.TotalLaps, w.told = 9, false
	if w.run(1); w.race.session.TotalLaps != 9 || !w.race.session.Continues(*before) {
		t.Errorf("%+v became %+v", before.Session, w.race.session.Session)
	}
}
