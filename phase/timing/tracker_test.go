package timing_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func track(t testing.TB, src sim.Source) (events []phase.Event, last phase.RaceContext) {
	t.Helper()
	var tracker timing.Tracker
	for _, u := range racetest.Record(src, 0) {
		if u.Session != nil {
			if err := tracker.SetSession(*u.Session); err != nil {
				t.Fatal(err)
			}
		}
		events = append(events, racetest.Must(tracker.Update(u.Frame))(t)...)
	}
	return events, tracker.Snapshot()
}

func told(events []phase.Event) []string {
	var lines []string
	for _, e := range events {
		if e.Kind != phase.EventFastestLap && e.Kind != phase.EventLead {
			lines = append(lines, fmt.Sprintf("%s %s %s", e.Kind, e.Car, e.Other))
		}
	}
	return lines
}

// until edits the frames from 100 s on.
func until(to float64, edit func(*timing.Frame)) func(*timing.Frame) {
	return func(f *timing.Frame) {
		if f.Time >= 100 && f.Time < to {
			edit(f)
		}
	}
}

func TestEvents(t *testing.T) {
	type script = racetest.Script
	slowAll := func(s *script) {
		for _, car := range s.Session.Cars {
			s.Gain[car.Number] = func(t float64) (metres float64) {
				for step := range 8 {
					metres += racetest.Ramp(100+float64(step)/2, 140+float64(step)/2, -40*31.0/8)(t)
				}
				return metres
			}
		}
	}
	for name, c := range map[string]struct {
		edit func(*script)
		want []string
	}{
		"a pass": {func(s *script) { s.Gain["3"] = racetest.Ramp(90, 130, 200) }, []string{"pass 3 2"}},
		"a nose ahead for a second": {func(s *script) {
			s.Gain["3"] = racetest.Sum(racetest.Ramp(90, 120, 152), racetest.Ramp(120, 130, -50))
		}, nil},
		"another class goes by": {func(s *script) { s.Session.Cars[2].Class, s.Gain["3"] = "LMP2", racetest.Ramp(90, 130, 200) }, nil},
		"a blink": {func(s *script) {
			s.Gain["3"] = racetest.Ramp(0, 50, 140)
			s.Edit = until(101, func(f *timing.Frame) { f.Cars[1] = timing.Sample{} })
		}, nil},
		"a long absence": {func(s *script) { s.Edit = until(120, func(f *timing.Frame) { f.Cars[1] = timing.Sample{} }) }, nil},
		"a tow": {func(s *script) {
			s.Edit = until(999, func(f *timing.Frame) { f.Cars[1] = timing.Sample{Present: true, Pit: true, Laps: 5, Pct: 0.98} })
		}, nil},
		"the lap counter ticks early": {func(s *script) {
			s.Edit = func(f *timing.Frame) {
				if f.Cars[2].Pct > 0.995 {
					f.Cars[2].Laps++
				}
			}
		}, nil},
		"frames stamped late": {func(s *script) {
			s.Hz = 1
			for _, car := range s.Session.Cars {
				s.Gain[car.Number] = racetest.Sum(racetest.Halt(100, 101), racetest.Ramp(101, 102, 50))
			}
		}, nil},
		"a spin": {func(s *script) { s.Gain["2"] = racetest.Halt(100, 108) }, []string{"incident 2 "}},
		"a pit stop": {func(s *script) {
			s.Gain["2"] = racetest.Sum(racetest.Ramp(100, 106, -180), racetest.Halt(106, 116), racetest.Ramp(116, 122, -180))
			s.Edit = until(122, func(f *timing.Frame) { f.Cars[1].Pit = true })
		}, []string{"pit-entry 2 ", "pit-stop 2 ", "pit-exit 2 "}},
		"a flagged caution":      {func(s *script) { s.Edit = until(130, func(f *timing.Frame) { f.Flags.Caution = true }) }, []string{"caution  ", "restart  "}},
		"a slow phase, no flags": {slowAll, []string{"caution  ", "restart  "}},
		"the finish": {func(s *script) { s.Session.TotalLaps, s.Session.Cars = 6, s.Session.Cars[:3] },
			[]string{"finish 1 ", "finish 2 ", "finish 3 "}},
	} {
		t.Run(name, func(t *testing.T) {
			s := racetest.NewScript(6, 170)
			c.edit(s)
			events, _ := track(t, s)
			if diff := cmp.Diff(c.want, told(events)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestGapsAndTrends(t *testing.T) {
	s := racetest.NewScript(6, 100)
	s.Gain["2"] = racetest.Ramp(0, 100, 130)
	s.Gain["4"] = racetest.Sum(racetest.Ramp(0, 40, 145), racetest.Ramp(80, 100, -25))
	s.Gain["6"] = racetest.Ramp(0, 40, 110)
	_, race := track(t, s)
	var got []string
	for _, b := range race.Battles {
		got = append(got, fmt.Sprintf("%s on %s for P%d, %.2f s, %s", b.Behind, b.Ahead, b.Place, b.GapSec, b.Trend))
	}
	want := []string{"2 on 1 for P1, 0.40 s, closing", "4 on 3 for P3, 0.60 s, fading", "6 on 5 for P5, 0.80 s, steady"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestALappedCarIsNoFight(t *testing.T) {
	s := racetest.NewScript(3, 60)
	s.Gain["3"] = func(float64) float64 { return 300 - racetest.LapM + 20 }
	_, race := track(t, s)
	if len(race.Battles) != 0 {
		t.Errorf("battles %v", race.Battles)
	}
}

func TestTheBattleGapShrinksInAPack(t *testing.T) {
	s := racetest.NewScript(12, 60)
	for i, car := range s.Session.Cars {
		s.Gain[car.Number] = func(float64) float64 { return float64(i)*140 - float64(i/6)*30 }
	}
	_, race := track(t, s)
	if len(race.Battles) != 10 {
		t.Errorf("the 0.8 s between two packs of six counted as a fight: %+v", race.Battles)
	}
}

func TestLapsToGoInATimedRace(t *testing.T) {
	s := racetest.NewScript(3, 200)
	s.Edit = func(f *timing.Frame) { f.TimeRemainSec = 500 - f.Time }
	// Time runs out at 10.35 laps, so the flag falls at 11; the leader has done 6.
	if _, race := track(t, s); race.LapsRemain != 5 || race.LeaderLap != 7 {
		t.Errorf("lap %d with %d left", race.LeaderLap, race.LapsRemain)
	}
}

func TestEventsAgreeWithWhatReallyHappened(t *testing.T) {
	var found, real, phantom, reported, incidents, noticed float64
	for seed := range uint64(3) {
		race := racetest.Must(racegen.New("sprint", seed))(t)
		events, _ := track(t, race)
		truth := race.Truth()
		matches := func(e phase.Event, p racegen.Pass) bool {
			return e.Kind == phase.EventPass && e.Car == p.Car && e.Other == p.Passed && math.Abs(e.Time-p.Time) < 1.5
		}
		for _, p := range truth.Passes {
			if real++; slices.ContainsFunc(events, func(e phase.Event) bool { return matches(e, p) }) {
				found++
			}
		}
		for _, e := range events {
			if e.Kind != phase.EventPass {
				continue
			}
			if reported++; !slices.ContainsFunc(truth.Passes, func(p racegen.Pass) bool { return matches(e, p) }) {
				phantom++
			}
		}
		for _, i := range truth.Incidents {
			if incidents++; slices.ContainsFunc(events, func(e phase.Event) bool {
				return e.Kind == phase.EventIncident && e.Car == i.Car && math.Abs(e.Time-i.Time) < 3
			}) {
				noticed++
			}
		}
	}
	t.Logf("passes: %v of %v found, %v of %v reported were not true; incidents: %v of %v", found, real, phantom, reported, noticed, incidents)
	if !(found/real > 0.9 && phantom/reported < 0.15 && noticed/incidents > 0.8) {
		t.Fail()
	}
}

func TestAnyFramesGiveASaneOrder(t *testing.T) {
	wild := rapid.OneOf(rapid.Float64Range(-0.2, 1.2), rapid.SampledFrom([]float64{0, 1, -0.0004, math.NaN(), math.Inf(1), 1e300}))
	racetest.Check(t, func(t *rapid.T) {
		var tracker timing.Tracker
		session := racetest.NewScript(rapid.IntRange(0, 6).Draw(t, "cars"), 0).Session
		session.TrackLengthM, session.TotalLaps = wild.Draw(t, "length")*5000, rapid.IntRange(-1, 3).Draw(t, "laps")
		if err := tracker.SetSession(session); err != nil {
			t.Fatal(err)
		}
		now := 0.0
		for range 40 {
			now += rapid.SampledFrom([]float64{0, 0.1, 1, 3, 100, -5}).Draw(t, "step")
			f := timing.Frame{Time: now, TimeRemainSec: wild.Draw(t, "left") * 100, State: rapid.SampledFrom([]phase.State{"", phase.Grid, phase.Checkered}).Draw(t, "state")}
			for range session.Cars {
				f.Cars = append(f.Cars, timing.Sample{Present: rapid.Bool().Draw(t, "in"), Pit: rapid.Bool().Draw(t, "pit"), Laps: rapid.IntRange(-1, 3).Draw(t, "lap"), Pct: wild.Draw(t, "pct")})
			}
			if _, err := tracker.Update(f); err != nil {
				t.Fatal(err)
			}
			for i, car := range tracker.Snapshot().Cars {
				if sum := car.GapSec + car.Speed + car.ToLineSec + car.Pct; car.Position != i+1 || car.GapSec < 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Fatalf("%+v", car)
				}
			}
		}
	})
}

func TestBadRostersAndFramesAreRefused(t *testing.T) {
	var tracker timing.Tracker
	for _, cars := range [][]timing.Entry{{{}}, {{Number: "7"}, {Number: "7"}}, make([]timing.Entry, timing.MaxCars+1)} {
		if tracker.SetSession(timing.Session{Cars: cars}) == nil {
			t.Errorf("accepted a roster of %d", len(cars))
		}
	}
	for _, f := range []timing.Frame{{Cars: make([]timing.Sample, 1)}, {Time: math.NaN()}} {
		if _, err := tracker.Update(f); err == nil {
			t.Errorf("accepted %+v", f)
		}
	}
}

func BenchmarkFrame64(b *testing.B) {
	for _, hz := range []float64{5, 60} {
		b.Run(fmt.Sprintf("%vHz", hz), func(b *testing.B) {
			tape := racetest.Record(racetest.Must(racegen.Custom(racegen.Options{Cars: 64, Classes: 3, Hz: hz, Minutes: 20}))(b), 600)
			var tracker timing.Tracker
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				u := tape[i%len(tape)]
				if u.Session != nil {
					_ = tracker.SetSession(*u.Session)
				}
				if _, err := tracker.Update(u.Frame); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestOneFreakLapDoesNotSetTheUsualSpeedForGood(t *testing.T) {
	s := racetest.NewScript(20, 900)
	s.Gain["20"] = racetest.Ramp(100, 120, 800)
	if _, race := track(t, s); race.Pace < 0.95 || slices.ContainsFunc(race.Cars, func(c phase.Car) bool { return c.Pace < 0.9 }) {
		t.Errorf("the field is at %.2f of its usual speed: %+v", race.Pace, race.Cars)
	}
}
