package iracing

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/phase"
)

func TestRowsArePassedOverButNotAtTheFinish(t *testing.T) {
	onAir(t, func(r *rig) {
		var frames atomic.Int64
		go func() {
			for _, err := r.sim.Next(r.t.Context()); err == nil; _, err = r.sim.Next(r.t.Context()) {
				frames.Add(1)
			}
		}()
		inASecond := func() int64 {
			r.run(0.2)
			frames.Store(0)
			r.run(1)
			return frames.Load()
		}
		if n := inASecond(); n < 12 || n > 15 {
			t.Errorf("%d frames in a quiet second", n)
		}
		r.frame.Flags.White = true
		if n := inASecond(); n != 60 {
			t.Errorf("%d frames in a second of the last lap, want every row", n)
		}
	})
}

func TestACautionIsOnAirWithinATenthOfASecondWhicheverRowBringsIt(t *testing.T) {
	for rows := range 6 {
		start(t, newWorld(field(8)...), nil, func(r *rig) {
			d, err := director.New(r.sim, &director.Options{NoReplays: true})
			if err != nil {
				t.Fatal(err)
			}
			ctx, stop := context.WithCancel(r.t.Context())
			ended := make(chan error, 1)
			go func() { ended <- d.Run(ctx) }()
			r.run(3 + float64(rows)/60)
			r.frame.Flags.Caution = true
			shown, thrown := false, time.Now()
			for !shown && time.Since(thrown) < time.Second {
				r.run(0)
				r.free(func() { aired := d.Glance().OnAir; shown = aired != nil && aired.Phase == phase.Caution })
			}
			if took := time.Since(thrown); took > 100*time.Millisecond {
				t.Errorf("after %d more rows the caution took %v", rows, took)
			}
			for stop(); len(ended) == 0; {
				r.run(0)
			}
		})
	}
}

// Car 2 comes alongside at the line, and wins or loses by a quarter of a row. Without a white flag the rows are passed over up to the line.
func TestAPhotoFinishIsRightWhicheverRowsArePassedOver(t *testing.T) {
	const laps, flagAt, marginSec = 7, 7 * lapSec, 0.004
	for trial := range 12 {
		white, winner, second, margin := trial%4 < 2, "1", "2", -marginSec
		if trial%2 == 0 {
			winner, second, margin = "2", "1", marginSec
		}
		w := newWorld(field(4)...)
		w.session.TotalLaps, w.frame.Time, w.frame.Flags.White = laps, flagAt-8-float64(trial/4)*0.027, white
		start(t, w, nil, func(r *rig) {
			d, err := director.New(r.sim, &director.Options{NoReplays: true})
			if err != nil {
				t.Fatal(err)
			}
			ctx, stop := context.WithCancel(r.t.Context())
			ended := make(chan error, 1)
			go func() { ended <- d.Run(ctx) }()
			for r.frame.Time < flagAt+8 {
				r.gainSec = map[string]float64{"2": 0.5 + margin + 0.05*(r.frame.Time+rowEvery.Seconds()-flagAt)}
				if r.run(0); r.frame.Time >= flagAt {
					r.frame.State, r.frame.Flags = phase.Checkered, phase.Flags{Checkered: true}
				}
			}
			var finishes []phase.Event
			r.free(func() {
				finishes = slices.DeleteFunc(slices.Clone(d.View().Race.Events), func(e phase.Event) bool { return e.Kind != phase.EventFinish })
			})
			if len(finishes) != 4 || finishes[0].Car != winner || finishes[1].Car != second || math.Abs(finishes[1].Time-finishes[0].Time-marginSec) > 0.001 {
				t.Errorf("trial %d: want %s to beat %s by %v s, got %+v", trial, winner, second, marginSec, finishes)
			}
			for stop(); len(ended) == 0; {
				r.run(0)
			}
		})
	}
}
