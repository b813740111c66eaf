package racegen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
)

// With clean frames, each change in them has its line in the truth, and no line is left over.
func TestTheTruthIsWhatCleanFramesShow(t *testing.T) {
	towedLaps := 0
	for seed := range uint64(8) {
		o := racegen.Options{Seed: seed, Cars: 20, Laps: 20, PitLaneM: 200 * float64(seed%3), Stops: 2, DriverSwaps: true, Oval: seed%2 == 1, Cautions: phase.FullCautions, NoGlitches: true, Official: true}
		r := play(t, custom(t, o))
		for _, lap := range r.truth.Laps {
			car := r.frames[r.frameAt(lap.Time)].Cars[r.slot(lap.Car)]
			before := r.frames[r.frameAt(lap.Time)-1].Cars[r.slot(lap.Car)]
			if car.Laps != lap.Number || before.Laps != lap.Number-1 || lap.Seconds != 0 && car.LastLapSec != lap.Seconds || before.Present == lap.Towed {
				t.Fatalf("seed %d: %+v, but the frames go from %+v to %+v", seed, lap, before, car)
			}
			if lap.Towed {
				towedLaps++
			}
		}
		for _, stop := range r.truth.Stops {
			at := func(time float64) int { return r.frameAt(time - 0.01) }
			i := r.slot(stop.Car)
			pit := func(frame int) bool { return r.frames[frame].Cars[i].Pit }
			stood := r.metres(at(stop.Time+stop.Seconds-0.1), i) - r.metres(at(stop.Time), i)
			if !pit(at(stop.Entered)) || pit(at(stop.Entered)-1) || stood != 0 || stop.Left > 0 && (pit(at(stop.Left)) || !pit(at(stop.Left)-1)) {
				t.Errorf("seed %d: the frames do not show %+v", seed, stop)
			}
			if r.frames[at(stop.Time)].Cars[i].Tyres == r.frames[at(stop.Entered)].Cars[i].Tyres {
				t.Errorf("seed %d: %+v leaves the tyres as they were", seed, stop)
			}
		}
		if !slices.ContainsFunc(r.truth.Stops, func(s racegen.Stop) bool { return s.Left > s.Time+s.Seconds }) {
			t.Errorf("seed %d: no car left the pits", seed)
		}
		last := r.frames[len(r.frames)-1]
		for i, f := range r.truth.Result {
			laps := slices.DeleteFunc(slices.Clone(r.truth.Laps), func(l racegen.Lap) bool { return l.Car != f.Car })
			if got := last.Cars[r.slot(f.Car)].Position; len(laps) != f.Laps || f.Laps > 0 && got != i+1 {
				t.Errorf("seed %d: place %d is %+v, with %d laps listed and position %d", seed, i+1, f, len(laps), got)
			}
		}
		if winner := r.truth.Result[0]; winner.Laps != o.Laps || !winner.Flagged {
			t.Errorf("seed %d: the winner is %+v", seed, winner)
		}
	}
	if towedLaps == 0 {
		t.Error("no car was towed over the line")
	}
}

func TestTheTruthsSwapsAreTheRosters(t *testing.T) {
	race := custom(t, racegen.Options{Cars: 6, Laps: 9, Stops: 2, DriverSwaps: true, NoGlitches: true})
	var seen []racegen.Swap
	drivers := map[string]string{}
	each(t, race, func(u sim.Update) {
		if u.Session == nil {
			return
		}
		for _, car := range u.Session.Cars {
			if was := drivers[car.Number]; was != "" && was != car.Driver {
				seen = append(seen, racegen.Swap{Time: u.Frame.Time, Car: car.Number, From: was, To: car.Driver})
			}
			drivers[car.Number] = car.Driver
		}
	})
	same := func(a, b racegen.Swap) bool {
		return math.Abs(a.Time-b.Time) < 0.01 && a.Car == b.Car && a.From == b.From && a.To == b.To
	}
	if got := race.Truth().Swaps; len(seen) < 6 || !slices.EqualFunc(got, seen, same) {
		t.Errorf("the truth has %+v, and the rosters %+v", got, seen)
	}
}

func TestQualifyingIsClassifiedByTheQuickestLapListed(t *testing.T) {
	truth := play(t, named(t, "qualify", 1)).truth
	before := 0.0
	for _, f := range truth.Result {
		best := math.Inf(1)
		for _, lap := range truth.Laps {
			if lap.Car == f.Car && lap.Seconds > 0 {
				best = min(best, lap.Seconds)
			}
		}
		if best != f.BestLapSec || best < before {
			t.Errorf("%+v follows a lap of %g s, and its quickest listed is %g s", f, before, best)
		}
		before = best
	}
}
