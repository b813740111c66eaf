package iracing

import (
	"context"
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
