package racegen_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const seeds = 2

// forSeeds checks a named session's defining features.
func forSeeds(t *testing.T, name string, kind phase.SessionType, cautions phase.Cautions, check func(*testing.T, run)) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := play(t, named(t, name, seed))
			s := r.session
			if s.ID != fmt.Sprintf("synthetic-%s-%d", name, seed) || s.Type != kind || s.Cautions != cautions ||
				s.Track == "" || s.TrackLengthM < 2000 || !slices.Equal(s.CameraGroups, sim.UsualCameras()) {
				t.Errorf("the session is %+v", s.Session)
			}
			check(t, r)
		})
	}
}

func wantStates(t *testing.T, r run, want ...phase.State) {
	t.Helper()
	var got []phase.State
	for _, f := range r.frames {
		got = append(got, f.State)
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("the states are %v, want %v", got, want)
	}
}

func underCaution(f timing.Frame) bool { return f.Flags.Caution }

func TestSprint(t *testing.T) {
	forSeeds(t, "sprint", phase.Race, phase.LocalCautions, func(t *testing.T, r run) {
		wantStates(t, r, phase.Grid, phase.Racing, phase.Checkered, phase.Cooldown)
		for _, number := range []string{"7", "07", "007"} {
			if r.slot(number) < 0 {
				t.Errorf("no car %q", number)
			}
		}
		green := r.onsets(func(f timing.Frame) bool { return f.Flags.Green })[0]
		for car, s := range r.frames[green].Cars {
			if v, known := r.speed(green, car); known && (v != 0 || s.Laps != -1) {
				t.Errorf("at the green flag a car is at %+v, doing %g m/s", s, v)
			}
		}
		checkered := r.frames[r.onsets(func(f timing.Frame) bool { return f.Flags.Checkered })[0]]
		wantBetween(t, "time left at the start", r.frames[green].TimeRemainSec, 897, 900)
		wantBetween(t, "green to checkered", checkered.Time-r.frames[green].Time, 890, 1020)
		wantBetween(t, "incidents", float64(len(r.truth.Incidents)), 1, 10)
		wantBetween(t, "full-course cautions", float64(len(r.onsets(underCaution))), 0, 0)
	})
}

func TestMulticlass(t *testing.T) {
	forSeeds(t, "multiclass", phase.Race, phase.LocalCautions, func(t *testing.T, r run) {
		wantStates(t, r, phase.Grid, phase.Pacing, phase.Racing, phase.Checkered, phase.Cooldown)
		laps := map[string]int{}
		for car, entry := range r.session.Cars {
			if s := r.frames[len(r.frames)-1].Cars[car]; s.Present {
				laps[entry.Class] = max(laps[entry.Class], s.Laps)
				if r.pitVisits(car) == 0 {
					t.Errorf("car %s never stopped", entry.Number)
				}
			}
		}
		if len(r.session.Cars) != 40 || len(laps) != 3 || laps["Prototype"] <= laps["Sport"] || laps["Sport"] <= laps["GT"] {
			t.Errorf("%d cars, and the class winners did %v laps", len(r.session.Cars), laps)
		}
		for _, p := range r.truth.Passes {
			if r.session.Cars[r.slot(p.Car)].Class != r.session.Cars[r.slot(p.Passed)].Class {
				t.Errorf("%+v is traffic and no pass", p)
			}
		}
		wantBetween(t, "frames", float64(len(r.frames)), 27000, 31000)
	})
}

// neighbours is the share of the cars on track that have another within some metres ahead.
func neighbours(r run, frame int, metres float64) float64 {
	var places []float64
	for _, s := range r.frames[frame].Cars {
		if s.Present && !s.Pit {
			places = append(places, s.Pct*r.session.TrackLengthM)
		}
	}
	slices.Sort(places)
	near := 0.0
	for i, place := range places {
		if math.Mod(places[(i+1)%len(places)]-place+r.session.TrackLengthM, r.session.TrackLengthM) < metres {
			near++
		}
	}
	return near / float64(len(places))
}

func TestOval(t *testing.T) {
	forSeeds(t, "oval", phase.Race, phase.FullCautions, func(t *testing.T, r run) {
		cautions := r.onsets(underCaution)
		if len(cautions) == 0 || r.frames[0].LapsRemain != 60 {
			t.Fatalf("%d cautions in %d laps", len(cautions), r.frames[0].LapsRemain)
		}
		wantBetween(t, "share of cars in a pack", neighbours(r, r.frameAt(180), 70), 0.7, 1)
		for _, from := range cautions {
			start, rest := r.frames[from].Time, r.frames[from:]
			oneToGo := slices.IndexFunc(rest, func(f timing.Frame) bool { return f.Flags.OneToGreen })
			green := slices.IndexFunc(rest, func(f timing.Frame) bool { return f.Flags.Green })
			wantBetween(t, "caution to one lap to green", rest[oneToGo].Time-start, 172, 178)
			wantBetween(t, "caution to green", rest[green].Time-start, 250, 256)
			wantBetween(t, "share of cars in the queue", neighbours(r, from+green-1, 30), 0.75, 1)
			busiest := 0.0
			for _, f := range rest[:oneToGo] {
				pitting := 0.0
				for _, s := range f.Cars {
					if s.Pit {
						pitting++
					}
				}
				busiest = max(busiest, pitting)
			}
			wantBetween(t, "cars on pit road at once", busiest, 12, 28)
			for _, p := range r.truth.Passes {
				if p.Time > start+3 && p.Time < rest[green-1].Time {
					t.Errorf("%+v is under caution", p)
				}
			}
		}
	})
}

func TestDuo(t *testing.T) {
	forSeeds(t, "duo", phase.Race, phase.LocalCautions, func(t *testing.T, r run) {
		a, b := r.slot("4"), r.slot("33")
		var frames, together, places float64
		for i, f := range r.frames {
			if f.State != phase.Racing || !f.Cars[a].Present || !f.Cars[b].Present {
				continue
			}
			frames++
			if math.Abs(r.metres(i, a)-r.metres(i, b)) < 5*41 { // 41 m/s is the mean speed
				together++
			}
			for car, s := range f.Cars {
				if s.Present && r.metres(i, car) >= r.metres(i, a) {
					places++
				}
			}
		}
		wantBetween(t, "share of the race within 5 s", together/frames, 0.4, 1)
		wantBetween(t, "mean place of car 4", places/frames, 5, 16)
		spins := map[string]float64{}
		for _, incident := range r.truth.Incidents {
			spins[incident.Car]++
		}
		wantBetween(t, "spins of car 4", spins["4"], 2, 6)
		wantBetween(t, "spins of car 33", spins["33"], 2, 6)
	})
}

func checkTimedLaps(t *testing.T, r run, leastLaps, mostLaps float64) {
	wantStates(t, r, phase.Racing, phase.Checkered, phase.Cooldown)
	wantBetween(t, "passes", float64(len(r.truth.Passes)), 0, 0)
	var laps, garaged, pole, poleAt float64
	for car, entry := range r.session.Cars {
		var last timing.Sample
		var seenAt float64
		for _, f := range r.frames {
			s := f.Cars[car]
			if !s.Present {
				continue
			}
			if !last.Present && !s.Pit {
				t.Errorf("car %s first appears on track", entry.Number)
			}
			if last.Pit && f.Time-seenAt > 30 {
				garaged++
			}
			if s.LastLapSec != last.LastLapSec {
				laps++
				if s.BestLapSec <= 0 || s.BestLapSec > s.LastLapSec || last.BestLapSec > 0 && s.BestLapSec > last.BestLapSec {
					t.Errorf("car %s goes from %+v to %+v", entry.Number, last, s)
				}
				if pole == 0 || s.LastLapSec < pole {
					pole, poleAt = s.LastLapSec, f.Time
				}
			}
			last, seenAt = s, f.Time
		}
	}
	wantBetween(t, "timed laps a car", laps/20, leastLaps, mostLaps)
	wantBetween(t, "returns from the garage", garaged, 3, 60)
	wantBetween(t, "best lap", pole, 95, 115)
	wantBetween(t, "time of the best lap", poleAt, 200, r.session.TotalTimeSec+120)
}

func TestPractice(t *testing.T) {
	forSeeds(t, "practice", phase.Practice, phase.NoCautions, func(t *testing.T, r run) { checkTimedLaps(t, r, 4.5, 10) })
}

func TestQualify(t *testing.T) {
	forSeeds(t, "qualify", phase.Qualify, phase.NoCautions, func(t *testing.T, r run) { checkTimedLaps(t, r, 2, 4) })
}
