package sim_test

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

// framesAt is a Source of empty frames at these session times.
type framesAt []float64

func (f *framesAt) Next(context.Context) (sim.Update, error) {
	if len(*f) == 0 {
		return sim.Update{}, io.EOF
	}
	u := sim.Update{Frame: timing.Frame{Time: (*f)[0]}}
	*f = (*f)[1:]
	return u, nil
}

func TestPaced(t *testing.T) {
	for name, c := range map[string]struct {
		speed  float64
		feed   bool
		frames framesAt
		busy   []float64 // seconds that the reader spends on each frame
		want   []float64 // seconds on the wall clock
	}{
		"real time, from any start": {speed: 1, frames: framesAt{500, 500.25, 503}, want: []float64{0, 0.25, 3}},
		"faster":                    {speed: 4, frames: framesAt{0, 1, 3}, want: []float64{0, 0.25, 0.75}},
		"slower":                    {speed: 0.5, frames: framesAt{0, 1, 3}, want: []float64{0, 2, 6}},
		"zero speed":                {speed: 0, frames: framesAt{0, 1}, want: []float64{0, 1}},
		"negative speed":            {speed: -2, frames: framesAt{0, 1}, want: []float64{0, 1}},
		"NaN speed":                 {speed: math.NaN(), frames: framesAt{0, 1}, want: []float64{0, 1}},
		"infinite speed":            {speed: math.Inf(1), frames: framesAt{0, 1}, want: []float64{0, 0}},
		"a jump back":               {speed: 1, frames: framesAt{90, 91, 5, 6}, want: []float64{0, 1, 1, 2}},
		"a jump of over a minute":   {speed: 1, frames: framesAt{0, 60, 121, 122}, want: []float64{0, 60, 60, 61}},
		"a busy reader adds no drift": {
			speed: 1, frames: framesAt{0, 0.5, 1, 1.5}, busy: []float64{0.25, 0.75}, want: []float64{0, 0.5, 1.25, 1.5},
		},
		"a feed catches up after a stall, and no further": {
			speed: 1, feed: true, frames: framesAt{0, 1, 2, 3, 0, 1, 2}, busy: []float64{3.5}, want: []float64{0, 3.5, 3.5, 3.5, 3.5, 4, 5},
		},
		"a stalled reader gets no burst": {
			speed: 1, frames: framesAt{0, 1, 2, 3}, busy: []float64{10}, want: []float64{0, 10, 11, 12},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				frames := slices.Clone(c.frames)
				src, start := sim.Paced(&frames, c.speed), time.Now()
				if c.feed {
					src = sim.PacedFeed(&frames, c.speed)
				}
				var got []float64
				for i, want := range c.frames {
					if u, err := src.Next(t.Context()); err != nil || u.Frame.Time != want {
						t.Fatalf("got the frame at %g s and error %v, want the one at %g s", u.Frame.Time, err, want)
					}
					got = append(got, time.Since(start).Seconds())
					if i < len(c.busy) {
						time.Sleep(time.Duration(c.busy[i] * float64(time.Second)))
					}
				}
				if !slices.Equal(got, c.want) {
					t.Errorf("frames came at %v s, want %v", got, c.want)
				}
				if _, err := src.Next(t.Context()); !errors.Is(err, io.EOF) {
					t.Errorf("it ends with %v, want io.EOF", err)
				}
			})
		})
	}
}

func TestPacedStopsWaitingWhenCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		src, start := sim.Paced(&framesAt{0, 30}, 1), time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := src.Next(ctx); err != nil {
			t.Fatal(err)
		}
		if _, err := src.Next(ctx); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
			t.Errorf("got %v after %v, want the deadline after 1s", err, time.Since(start))
		}
	})
}

func TestAFastSourceLosesNoFrameAndWakesItsReaderSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var frames framesAt
		for i := range 600 {
			frames = append(frames, float64(i)/60)
		}
		src, start, wakings := sim.Paced(&frames, 1), time.Now(), map[time.Duration]bool{}
		for i := range 600 {
			u, err := src.Next(t.Context())
			wakings[time.Since(start)] = true
			if late := time.Since(start).Seconds() - float64(i)/60; err != nil || u.Frame.Time != float64(i)/60 || late < -1e-6 || late > 0.08 {
				t.Fatalf("frame %d is of %v s and came %v s late (%v)", i, u.Frame.Time, late, err)
			}
		}
		if len(wakings) > 140 {
			t.Errorf("%d wakings in ten seconds", len(wakings))
		}
	})
}
