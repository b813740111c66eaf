package iracing

import (
	"bytes"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func updateOf(t *testing.T, image []byte) sim.Update {
	t.Helper()
	s, err := openImage(image, nil)
	if err != nil {
		t.Fatal(err)
	}
	u, err := s.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// motion is what the telemetry says of a car in the world, to its precision.
func motion(s timing.Sample) timing.Sample {
	if !s.Present {
		return timing.Sample{}
	}
	round := func(x float64) float64 { return float64(float32(x)) }
	return timing.Sample{
		Present: true, Pit: s.Pit, OffTrack: s.OffTrack, Laps: s.Laps,
		Pct: round(s.Pct), LastLapSec: round(s.LastLapSec), BestLapSec: round(s.BestLapSec),
	}
}

func TestFlagsAndLimitsAreReadWithTheState(t *testing.T) {
	const racing, unlimited = 0x10040000, 604800
	for name, c := range map[string]struct {
		kind                    phase.SessionType
		state, flags, laps, sec float64
		want                    timing.Frame
	}{
		"no limits":     {phase.Race, 4, racing, 32767, unlimited, timing.Frame{State: phase.Racing}},
		"both limits":   {phase.Race, 4, racing, 12, 900, timing.Frame{State: phase.Racing, LapsRemain: 12, TimeRemainSec: 900}},
		"out of time":   {phase.Race, 4, racing | 0x2, 32767, -1, timing.Frame{State: phase.Racing, Flags: phase.Flags{White: true}}},
		"grid":          {phase.Race, 1, 0x200, 20, 90, timing.Frame{State: phase.Grid, LapsRemain: 20}},
		"pace lap":      {phase.Race, 3, 0x200, 20, -1, timing.Frame{State: phase.Pacing, LapsRemain: 20, Flags: phase.Flags{OneToGreen: true}}},
		"start":         {phase.Race, 4, 0x80000004, 0, 0, timing.Frame{State: phase.Racing, Flags: phase.Flags{Green: true}}},
		"user's yellow": {phase.Race, 4, racing | 0x128, 0, 0, timing.Frame{State: phase.Racing}},
		"waving":        {phase.Race, 4, 0x8000, 0, 0, timing.Frame{State: phase.Racing, Flags: phase.Flags{Caution: true}}},
		"one to green":  {phase.Race, 4, 0x4200, 0, 0, timing.Frame{State: phase.Racing, Flags: phase.Flags{Caution: true, OneToGreen: true}}},
		"green held":    {phase.Race, 4, 0x4400, 0, 0, timing.Frame{State: phase.Racing, Flags: phase.Flags{Caution: true, OneToGreen: true}}},
		"red":           {phase.Race, 4, 0x10, 0, 0, timing.Frame{State: phase.Racing, Flags: phase.Flags{Red: true}}},
		"finish":        {phase.Race, 5, 0x4203, 1, 120, timing.Frame{State: phase.Checkered, Flags: phase.Flags{Caution: true, Checkered: true}}},
		"cool-down":     {phase.Race, 6, 0x200, 0, 60, timing.Frame{State: phase.Cooldown}},
		"qualifying":    {phase.Qualify, 4, 0x200, 2, 480, timing.Frame{State: phase.Racing, TimeRemainSec: 480}},
	} {
		w := newWorld("7")
		w.session.Type = c.kind
		w.Raw = map[string][]float64{"SessionState": {c.state}, "SessionFlags": {c.flags}, "SessionLapsRemainEx": {c.laps}, "SessionTimeRemain": {c.sec}}
		w.publish()
		if diff := cmp.Diff(c.want, updateOf(t, w.mem).Frame, cmpopts.IgnoreFields(timing.Frame{}, "Time", "Cars", "TimesLaps")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSamplesAreReadFromSurfaceAndFraction(t *testing.T) {
	for name, c := range map[string]struct {
		surface, pitRoad, laps, pct float64
		want                        timing.Sample
	}{
		"blinked out":        {-1, 0, -1, -1, timing.Sample{}},
		"stale fraction":     {-1, 0, 3, 0.5, timing.Sample{}},
		"not a number":       {3, 0, 3, math.NaN(), timing.Sample{}},
		"a hair before zero": {3, 0, 3, -0.00048828125, timing.Sample{Present: true, Laps: 3, Pct: -0.00048828125}},
		"grid":               {2, 0, -2, 0.75, timing.Sample{Present: true, Laps: -1, Pct: 0.75}},
		"off track":          {0, 0, 0, 0.5, timing.Sample{Present: true, OffTrack: true, Pct: 0.5}},
		"pit road":           {3, 1, 0, 0.5, timing.Sample{Present: true, Pit: true, Pct: 0.5}},
		"stall":              {1, 0, 0, 0.5, timing.Sample{Present: true, Pit: true, Pct: 0.5}},
	} {
		w := newWorld("7")
		w.Raw = map[string][]float64{
			"CarIdxTrackSurface": {0, 0, c.surface}, "CarIdxOnPitRoad": {0, 0, c.pitRoad},
			"CarIdxLapCompleted": {0, 0, c.laps}, "CarIdxLapDistPct": {0, 0, c.pct},
		}
		w.publish()
		if got := motion(updateOf(t, w.mem).Frame.Cars[0]); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

// Blinks, tows, early lap counters and the finish are the Tracker's to judge, so they must arrive untouched.
func TestWholeRaceArrivesAsItWasRaced(t *testing.T) {
	src, err := synthetic.New("sprint", 3)
	if err != nil {
		t.Fatal(err)
	}
	mem := make([]byte, irtest.MemorySize)
	simulator, view := irtest.NewSimulator(mem), bytes.NewReader(mem)
	var rows reader
	var got race
	finished, absences := false, 0
	for want, err := src.Next(t.Context()); err == nil; want, err = src.Next(t.Context()) {
		simulator.Publish(want)
		if fresh, err := rows.read(view); !fresh {
			t.Fatalf("no row: %v", err)
		}
		got.update(&rows)
		if want.Session != nil {
			if diff := cmp.Diff(want.Session.Cars, got.session.Cars); diff != "" {
				t.Fatalf("roster (-want +got):\n%s", diff)
			}
		}
		if got.frame.Time != want.Frame.Time || got.frame.State != want.Frame.State || got.fieldHidden() {
			t.Fatalf("got %+v, want %+v; field hidden: %v", got.frame, want.Frame, got.fieldHidden())
		}
		for i, car := range want.Frame.Cars {
			if !car.Present {
				absences++
			}
			if motion(got.frame.Cars[i]) != motion(car) {
				t.Fatalf("at %v s car %d is %+v, want %+v", want.Frame.Time, i, got.frame.Cars[i], car)
			}
		}
		finished = finished || got.frame.Flags.Checkered
	}
	if !finished || absences == 0 {
		t.Errorf("finished: %v, with %d absences", finished, absences)
	}
}
