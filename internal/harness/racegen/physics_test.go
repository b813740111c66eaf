package racegen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func TestCarsMoveLikeCars(t *testing.T) {
	for name, o := range map[string]racegen.Options{
		"road": {Seed: 1, Classes: 2, Stops: 1, NoGlitches: true},
		"oval": {Seed: 1, Laps: 40, Oval: true, Stops: 1, Cautions: phase.FullCautions, NoGlitches: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := play(t, custom(t, o))
			var fastest, slowest, inLane, surge, brake float64
			for i := 1; i < len(r.frames); i++ {
				for car, s := range r.frames[i].Cars {
					before, wasKnown := r.speed(i-1, car)
					if v, known := r.speed(i, car); known && wasKnown {
						fastest, slowest = max(fastest, v), min(slowest, v)
						surge, brake = max(surge, (v-before)*10), max(brake, (before-v)*10)
						if s.Pit {
							inLane = max(inLane, v)
						}
					}
				}
			}
			wantBetween(t, "top speed, m/s", fastest, 70, 100)
			wantBetween(t, "speed when rolling back", slowest, -5, -1)
			wantBetween(t, "top speed on pit road", inLane, 21, 25)
			wantBetween(t, "hardest acceleration, m/s²", surge, 5, 30)
			wantBetween(t, "hardest braking", brake, 10, 40)
		})
	}
}

func TestTruthIsWhatTheFramesShow(t *testing.T) {
	r := play(t, custom(t, racegen.Options{Seed: 2, Minutes: 30, NoGlitches: true}))
	if len(r.truth.Passes) < 20 || len(r.truth.Incidents) < 3 {
		t.Fatalf("only %d passes and %d incidents", len(r.truth.Passes), len(r.truth.Incidents))
	}
	for _, p := range r.truth.Passes {
		at, car, passed := r.frameAt(p.Time), r.slot(p.Car), r.slot(p.Passed)
		lead := func(frame int) float64 { return r.metres(frame, car) - r.metres(frame, passed) }
		if lead(at-1) > 0 || lead(at) < 0 || lead(at+28) < 0 {
			t.Errorf("%+v: the lead goes %.2f, %.2f, %.2f m", p, lead(at-1), lead(at), lead(at+28))
		}
	}
	for _, incident := range r.truth.Incidents {
		at, car := r.frameAt(incident.Time), r.slot(incident.Car)
		before, _ := r.speed(at-40, car)
		after, _ := r.speed(at+10, car)
		gone := !r.frames[r.frameAt(incident.Time+28)].Cars[car].Present
		if before < 15 || after > 1 || !r.frames[at].Cars[car].OffTrack || gone != incident.Towed {
			t.Errorf("%+v: from %.1f to %.1f m/s, then gone: %t", incident, before, after, gone)
		}
	}
}

// The bands lie around five recorded iRacing races, which have 0.16 passes and
// 0.012 incidents a car-minute, and a median gap of 0.26 s ten seconds before a pass.
func TestSprintsRaceLikeRealRaces(t *testing.T) {
	var carMinutes, passes, incidents, braking float64
	var gapsBefore []float64
	for seed := range uint64(6) {
		r := play(t, custom(t, racegen.Options{Seed: seed, Hz: 2, NoGlitches: true}))
		carMinutes += 20 * 15
		passes += float64(len(r.truth.Passes))
		incidents += float64(len(r.truth.Incidents))
		for _, p := range r.truth.Passes {
			car, at, early := r.slot(p.Car), r.frameAt(p.Time), r.frameAt(p.Time-10)
			if v, _ := r.speed(early, car); v > 10 {
				gapsBefore = append(gapsBefore, (r.metres(early, r.slot(p.Passed))-r.metres(early, car))/v)
			}
			before, _ := r.speed(at-3, car)
			if now, _ := r.speed(at, car); now < before-5 {
				braking++
			}
		}
	}
	slices.Sort(gapsBefore)
	wantBetween(t, "passes a car-minute", passes/carMinutes, 0.12, 0.24)
	wantBetween(t, "incidents a car-minute", incidents/carMinutes, 0.008, 0.02)
	wantBetween(t, "median gap 10 s before a pass", gapsBefore[len(gapsBefore)/2], 0.18, 0.38)
	wantBetween(t, "share of passes under braking", braking/passes, 0.4, 0.8)
}

func glitches(r run) map[string]int {
	seen := map[string]int{}
	leftAt := make([]float64, len(r.session.Cars))
	for i := 1; i < len(r.frames); i++ {
		f, before := r.frames[i], r.frames[i-1]
		if f.Time-before.Time > 1 {
			seen["late frame"]++
		}
		for car, s := range f.Cars {
			v, known := r.speed(i, car)
			switch was := before.Cars[car]; {
			case was.Present && !s.Present:
				leftAt[car] = f.Time
			case !was.Present && s.Present && f.Time-leftAt[car] < 0.5:
				seen["blink"]++
			case s.Pct < 0:
				seen["negative distance"]++
			case known && s.Laps > was.Laps && s.Pct > 0.99:
				seen["early lap count"]++
			case known && v > 300 && math.Abs(s.Pct-0.93) < 0.02:
				seen["jump before the pits"]++
			}
		}
	}
	return seen
}

func TestGlitchesComeUnlessTurnedOff(t *testing.T) {
	o := racegen.Options{Seed: 1, Minutes: 25, Stops: 1}
	seen := glitches(play(t, custom(t, o)))
	for _, glitch := range []string{"late frame", "blink", "negative distance", "early lap count", "jump before the pits"} {
		if seen[glitch] == 0 {
			t.Errorf("no %s among %v", glitch, seen)
		}
	}
	o.NoGlitches = true
	if seen := glitches(play(t, custom(t, o))); len(seen) > 0 {
		t.Errorf("clean telemetry has %v", seen)
	}
}

func TestFinishOfALapRace(t *testing.T) {
	r := play(t, custom(t, racegen.Options{Seed: 1, Laps: 4, NoGlitches: true}))
	completed := func(laps int) float64 {
		return r.frames[r.onsets(func(f timing.Frame) bool {
			return slices.ContainsFunc(f.Cars, func(s timing.Sample) bool { return s.Laps >= laps })
		})[0]].Time
	}
	white := r.frames[r.onsets(func(f timing.Frame) bool { return f.Flags.White })[0]]
	checkered := r.frames[r.onsets(func(f timing.Frame) bool { return f.Flags.Checkered })[0]]
	wantBetween(t, "white flag to the last lap", completed(3)-white.Time, 5, 10)
	wantBetween(t, "checkered flag to the win", completed(4)-checkered.Time, 5, 10)
	var counts []int
	for _, f := range r.frames {
		counts = append(counts, f.LapsRemain)
	}
	if counts = slices.Compact(counts); !slices.Equal(counts, []int{4, 3, 2, 1, 0}) {
		t.Errorf("laps remaining go %v", counts)
	}
	cooldown := r.frames[r.onsets(func(f timing.Frame) bool { return f.State == phase.Cooldown })[0]]
	for car, s := range cooldown.Cars {
		if s.Present && s.Laps < 4 && r.pitVisits(car) == 0 {
			t.Errorf("the cool-down starts with a car at %+v", s)
		}
	}
}

func TestLapTimesAreTheTimesBetweenCrossings(t *testing.T) {
	r := play(t, custom(t, racegen.Options{Type: phase.Qualify, Cars: 8, NoGlitches: true}))
	timed := 0.0
	for car := range r.session.Cars {
		var last timing.Sample
		var crossedAt float64
		for _, f := range r.frames {
			s := f.Cars[car]
			if !s.Present {
				continue
			}
			if s.LastLapSec != last.LastLapSec {
				timed++
				wantBetween(t, "the error of a lap time", s.LastLapSec-(f.Time-crossedAt), -0.11, 0.11)
			}
			if s.Laps > last.Laps {
				crossedAt = f.Time
			}
			last = s
		}
	}
	wantBetween(t, "timed laps", timed, 16, 32)
}
