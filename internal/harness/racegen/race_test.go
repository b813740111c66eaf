package racegen_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func TestSameSeedGivesSameFrames(t *testing.T) {
	for _, name := range racegen.Names() {
		t.Run(name, func(t *testing.T) {
			twin, other, differs := named(t, name, 1), named(t, name, 2), false
			each(t, named(t, name, 1), func(want sim.Update) {
				got, err := twin.Next(t.Context())
				sameCars := slices.Equal(want.Frame.Cars, got.Frame.Cars)
				if !differs {
					u, _ := other.Next(t.Context())
					differs = !slices.Equal(want.Frame.Cars, u.Frame.Cars)
				}
				want.Frame.Cars, got.Frame.Cars = nil, nil
				if err != nil || !sameCars || !reflect.DeepEqual(want, got) {
					t.Fatalf("the twin differs at %g s (error %v)", want.Frame.Time, err)
				}
				if want.Frame.Time == 300 {
					twin.Truth() // looking must change nothing
				}
			})
			if _, err := twin.Next(t.Context()); !errors.Is(err, io.EOF) {
				t.Errorf("the twin ends with %v, want io.EOF", err)
			}
			if !differs {
				t.Error("another seed gives the same frames")
			}
		})
	}
}

func TestRateAndGlitchesLeaveTheRacingAlone(t *testing.T) {
	want := play(t, custom(t, racegen.Options{Seed: 3, Laps: 3})).truth
	if len(want.Passes) == 0 {
		t.Fatal("the race has no passes to compare")
	}
	for _, hz := range []float64{1, 4, 60} {
		r := play(t, custom(t, racegen.Options{Seed: 3, Laps: 3, Hz: hz, NoGlitches: true}))
		if diff := cmp.Diff(want, r.truth); diff != "" {
			t.Errorf("at %g Hz (-want +got):\n%s", hz, diff)
		}
		if got := r.frames[int(100*hz)].Time; got != 100 {
			t.Errorf("at %g Hz frame %g comes at %g s, want 100", hz, 100*hz, got)
		}
	}
}

func TestUnknownNameListsTheNames(t *testing.T) {
	_, err := racegen.New("rally", 1)
	if want := `"rally"; want one of sprint, multiclass, oval, duo, practice, qualify`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want it to contain %s", err, want)
	}
	if _, err := racegen.New(" Sprint ", 1); err != nil {
		t.Errorf("letter case and spaces matter: %v", err)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, o := range map[string]racegen.Options{
		"Cars is 257":       {Cars: timing.MaxCars + 1},
		"Cars is -1":        {Cars: -1},
		"Classes is 5":      {Classes: 5},
		"Classes is 3":      {Cars: 2, Classes: 3},
		"Laps is -2":        {Laps: -2},
		"Minutes is NaN":    {Minutes: math.NaN()},
		"Minutes is +Inf":   {Minutes: math.Inf(1)},
		"Hz is 0.5":         {Hz: 0.5},
		"Stops is -1":       {Stops: -1},
		"LineM is 501":      {LineM: 501},
		"GridM is -501":     {GridM: -501},
		"PitLaneM is NaN":   {PitLaneM: math.NaN()},
		"ClassGapM is 1400": {Classes: 3, ClassGapM: 1400},
		"JoinSec is -1":     {JoinSec: -1},
		"choose one":        {Laps: 3, Minutes: 3},
		"set Minutes":       {Type: phase.Qualify, Laps: 3},
		`Type "heat"`:       {Type: "heat"},
		`Cautions "always"`: {Cautions: "always"},
	} {
		if _, err := racegen.Custom(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to contain %s", err, want)
		}
	}
}

func TestCancelledNextLosesNoFrame(t *testing.T) {
	race := named(t, "sprint", 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := race.Next(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
	if u, err := race.Next(t.Context()); err != nil || u.Session == nil || u.Frame.Time != 0 {
		t.Errorf("then got the frame at %g s, session %v, error %v; want the first", u.Frame.Time, u.Session, err)
	}
}

func TestAnyOptionsGiveASoundSessionThatEnds(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	coin := func() bool { return rng.IntN(2) == 0 }
	for seed := range uint64(40) {
		o := racegen.Options{
			Seed: seed, Cars: []int{1, 2, 5, 12, 30}[rng.IntN(5)], Hz: 1 + 3*rng.Float64(), Stops: rng.IntN(4),
			Type:     []phase.SessionType{phase.Race, phase.Race, phase.Race, phase.Practice, phase.Qualify}[rng.IntN(5)],
			Cautions: []phase.Cautions{phase.NoCautions, phase.LocalCautions, phase.FullCautions}[rng.IntN(3)],
			Oval:     coin(), RollingStart: coin(), DriverSwaps: coin(), NoGlitches: coin(), Minutes: 0.01 + 20*rng.Float64(),
		}
		if o.Type == phase.Race && coin() {
			o.Laps, o.Minutes = 1+rng.IntN(12), 0
		}
		if seed < 2 {
			o = racegen.Options{Cars: timing.MaxCars, Laps: 1, Hz: 1, Oval: seed == 0}
		}
		o.Classes = 1 + rng.IntN(min(4, o.Cars))
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkSound(t, o) })
	}
}

func checkSound(t *testing.T, o racegen.Options) {
	states := []phase.State{phase.Grid, phase.Pacing, phase.Racing, phase.Checkered, phase.Cooldown}
	last := timing.Frame{Time: -0.01, State: phase.Grid}
	each(t, custom(t, o), func(u sim.Update) {
		f := u.Frame
		if s := u.Session; s != nil {
			numbers, drivers := map[string]bool{}, map[string]bool{}
			for _, car := range s.Cars {
				numbers[car.Number], drivers[car.Driver] = true, true
			}
			if len(numbers) != o.Cars || len(drivers) != o.Cars {
				t.Fatalf("%+v: %d numbers and %d drivers", o, len(numbers), len(drivers))
			}
		}
		if step := f.Time - last.Time; step <= 0 || step > 2.8 || f.Time > 3600 || len(f.Cars) != o.Cars ||
			slices.Index(states, f.State) < slices.Index(states, last.State) {
			t.Fatalf("%+v: %s at %g s follows %s at %g s", o, f.State, f.Time, last.State, last.Time)
		}
		for _, s := range f.Cars {
			if !(s.Pct > -0.001 && s.Pct < 1) || s.Laps < -1 {
				t.Fatalf("%+v: at %g s a car is %+v", o, f.Time, s)
			}
		}
		last = f
	})
	if last.State != phase.Cooldown {
		t.Errorf("%+v ends in state %s", o, last.State)
	}
}

func TestDriverSwapsComeAsNewRosters(t *testing.T) {
	var sessions []*timing.Session
	each(t, custom(t, racegen.Options{Cars: 4, Laps: 6, Stops: 1, DriverSwaps: true}), func(u sim.Update) {
		if u.Session != nil {
			sessions = append(sessions, u.Session)
		}
	})
	first, last := sessions[0], sessions[len(sessions)-1]
	if first.Session != last.Session {
		t.Errorf("the session changed from %+v to %+v", first.Session, last.Session)
	}
	for i, before := range first.Cars {
		if after := last.Cars[i]; after.Number != before.Number || after.Driver == before.Driver {
			t.Errorf("%+v became %+v; want the same car with another driver", before, after)
		}
	}
}

func TestFramesAllocateNothing(t *testing.T) {
	race, ctx := custom(t, racegen.Options{Seed: 1, Cars: 40, Classes: 3, Minutes: 45, Stops: 1, RollingStart: true, NoTruth: true}), t.Context()
	// Only the passes that have yet to stand may allocate, and seldom.
	allocs := testing.AllocsPerRun(1, func() {
		for range 5000 {
			if _, err := race.Next(ctx); err != nil {
				t.Fatal(err)
			}
		}
	})
	wantBetween(t, "allocations in 5000 frames", allocs, 0, 20)
}

func BenchmarkMulticlass(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		each(b, named(b, "multiclass", 1), func(sim.Update) {})
	}
}

// BenchmarkDay reports how much the live heap grows after the first hour.
func BenchmarkDay(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		race := custom(b, racegen.Options{Cars: 60, Classes: 3, Minutes: 24 * 60, Stops: 24, DriverSwaps: true, Cautions: phase.FullCautions, NoTruth: true})
		early := 0.0
		each(b, race, func(u sim.Update) {
			if early == 0 && u.Frame.Time > 3600 {
				early = heap()
			}
		})
		b.ReportMetric((heap()-early)/1024, "KiB-grown")
		runtime.KeepAlive(race)
	}
}
