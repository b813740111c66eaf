package racegen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// fromLine is how many metres past the line a car is, or before it when below zero.
func (r run) fromLine(frame, car int) float64 {
	return math.Remainder(r.frames[frame].Cars[car].Pct, 1) * r.session.TrackLengthM
}

func (r run) gridded(position int) int {
	return slices.IndexFunc(r.session.Cars, func(e timing.Entry) bool { return e.Grid == position })
}

func TestLineGridAndPitLaneMove(t *testing.T) {
	for _, o := range []racegen.Options{{}, {LineM: 400}, {LineM: -500, PitLaneM: 500}, {GridM: 30, PitLaneM: -500}, {LineM: 500, PitLaneM: -500, Oval: true}} {
		o.Cars, o.Laps, o.Stops, o.NoGlitches, o.Official = 4, 8, 1, true, true
		r := play(t, custom(t, o))
		pole, want := r.gridded(1), o.GridM-o.LineM-10
		if o.Oval {
			want -= 140 // a rolling start, with the pace car ahead
		}
		green := r.onsets(func(f timing.Frame) bool { return f.State == phase.Racing })[0]
		wantBetween(t, "pole at the green", r.fromLine(green, pole), want-40, want+1)
		entry := r.onsets(func(f timing.Frame) bool { return f.Cars[pole].Pit })[0]
		want = o.PitLaneM - o.LineM - 220
		wantBetween(t, "the error in the pit entry", math.Remainder(r.fromLine(entry, pole)-want, r.session.TrackLengthM), 0, 25)
		if len(r.truth.Stops) != o.Cars || r.pitVisits(pole) != 1 {
			t.Errorf("%+v: the truth has %d stops and pole made %d, want one for each car", o, len(r.truth.Stops), r.pitVisits(pole))
		}
	}
}

func TestGridShapes(t *testing.T) {
	r := play(t, custom(t, racegen.Options{Cars: 4, Laps: 1, TwoWide: true, Official: true, NoGlitches: true}))
	wantBetween(t, "second's lead over pole", r.fromLine(0, r.gridded(2))-r.fromLine(0, r.gridded(1)), 0.1, 1)

	r = play(t, custom(t, racegen.Options{Cars: 4, Classes: 2, Laps: 1, RollingStart: true, ClassGapM: 2500, Official: true, NoGlitches: true}))
	green := r.onsets(func(f timing.Frame) bool { return f.State == phase.Racing })[0]
	wantBetween(t, "the space between classes", r.metres(green, r.gridded(2))-r.metres(green, r.gridded(3)), 2450, 2600)
}

func TestJoiningLateMissesOnlyTheEarlierFrames(t *testing.T) {
	o := racegen.Options{Seed: 2, Cars: 6, Laps: 3, NoGlitches: true}
	whole := play(t, custom(t, o))
	o.JoinSec = 200
	if diff := cmp.Diff(whole.frames[whole.frameAt(200):], play(t, custom(t, o)).frames); diff != "" {
		t.Errorf("(-whole +late):\n%s", diff)
	}
}

func TestStandingsAgreeWithTheFrames(t *testing.T) {
	race := custom(t, racegen.Options{Seed: 1, Cars: 8, Classes: 4, Laps: 8, Stops: 1, DriverSwaps: true, NoGlitches: true, Official: true})
	var session *timing.Session
	var last []timing.Sample
	each(t, race, func(u sim.Update) {
		if last = u.Frame.Cars; u.Session != nil {
			session = u.Session
		}
	})
	field := race.Standings()
	for place, s := range field {
		slot := run{session: session}.slot(s.Car)
		entry, sample := session.Cars[slot], last[slot]
		if sample.Position != place+1 || sample.BestLapSec != s.BestLapSec || entry.Driver != s.Driver || entry.Grid != s.Grid {
			t.Errorf("place %d is %+v, but the simulator reports %+v and %+v", place+1, s, entry, sample)
		}
		if !s.Away && (s.FinishedAt < field[0].FinishedAt || s.BestLapSec < 60 || s.BestLapSec > 130) {
			t.Errorf("%+v should finish after the winner, with a best lap of 60 to 130 s", s)
		}
	}
	if field[0].Distance != 8 || field[len(field)-1].Distance >= 8 {
		t.Errorf("the winner ran %g laps and the last car %g, want 8 and fewer", field[0].Distance, field[len(field)-1].Distance)
	}
}
