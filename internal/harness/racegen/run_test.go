package racegen_test

import (
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase/timing"
)

// A run is a whole session, kept for inspection.
type run struct {
	session *timing.Session // the first
	frames  []timing.Frame
	truth   racegen.Truth
}

func named(t testing.TB, name string, seed uint64) *racegen.Race {
	t.Helper()
	race, err := racegen.New(name, seed)
	if err != nil {
		t.Fatal(err)
	}
	return race
}

func custom(t testing.TB, o racegen.Options) *racegen.Race {
	t.Helper()
	race, err := racegen.Custom(o)
	if err != nil {
		t.Fatal(err)
	}
	return race
}

func each(t testing.TB, race *racegen.Race, visit func(sim.Update)) {
	t.Helper()
	for ctx := t.Context(); ; {
		u, err := race.Next(ctx)
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		visit(u)
	}
}

func play(t testing.TB, race *racegen.Race) run {
	t.Helper()
	var r run
	each(t, race, func(u sim.Update) {
		if r.session == nil {
			r.session = u.Session
		}
		u.Frame.Cars = slices.Clone(u.Frame.Cars)
		r.frames = append(r.frames, u.Frame)
	})
	r.truth = race.Truth()
	return r
}

func (r run) slot(number string) int {
	return slices.IndexFunc(r.session.Cars, func(e timing.Entry) bool { return e.Number == number })
}

// frameAt returns the index of the first frame from a session time on, or of the last.
func (r run) frameAt(time float64) int {
	i, _ := slices.BinarySearchFunc(r.frames, time, func(f timing.Frame, time float64) int {
		if f.Time < time {
			return -1
		}
		return 1
	})
	return min(i, len(r.frames)-1)
}

func (r run) metres(frame, car int) float64 {
	s := r.frames[frame].Cars[car]
	return (float64(s.Laps) + s.Pct) * r.session.TrackLengthM
}

// speed is measured since the frame before, and is unknown if the car was absent from either.
func (r run) speed(frame, car int) (speed float64, known bool) {
	if frame == 0 || !r.frames[frame].Cars[car].Present || !r.frames[frame-1].Cars[car].Present {
		return 0, false
	}
	return (r.metres(frame, car) - r.metres(frame-1, car)) / (r.frames[frame].Time - r.frames[frame-1].Time), true
}

// onsets returns the frames at which a condition becomes true.
func (r run) onsets(holds func(timing.Frame) bool) []int {
	var found []int
	for i, f := range r.frames {
		if holds(f) && (i == 0 || !holds(r.frames[i-1])) {
			found = append(found, i)
		}
	}
	return found
}

func (r run) pitVisits(car int) int {
	visits, in := 0, false
	for _, f := range r.frames {
		if s := f.Cars[car]; s.Present {
			if s.Pit && !in {
				visits++
			}
			in = s.Pit
		}
	}
	return visits
}

func wantBetween(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	if !(got >= least && got <= most) {
		t.Errorf("%s is %.4g, want %g to %g", what, got, least, most)
	}
}
