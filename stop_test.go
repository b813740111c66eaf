package director_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
)

// A stalledControl answers neither reports nor the wrap.
type stalledControl struct {
	director.Control
	wrapped atomic.Bool
}

func (*stalledControl) Report(ctx context.Context, _ director.Report) (director.Orders, error) {
	<-ctx.Done()
	return director.Orders{}, ctx.Err()
}

func (c *stalledControl) Wrap(ctx context.Context) error {
	c.wrapped.Store(ctx.Err() == nil)
	<-ctx.Done()
	return c.Control.Wrap(ctx)
}

func TestAStalledControlLeavesAStopTimeForTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		race, err := synthetic.New("sprint", 1)
		if err != nil {
			t.Fatal(err)
		}
		control := &stalledControl{Control: director.NewLocal(nil)}
		d, err := director.New(sim.Paced(race, 1), &director.Options{Control: control})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		stopAt, _ := ctx.Deadline()
		if err := d.Run(ctx); err != nil || time.Since(stopAt) > 3500*time.Millisecond || !control.wrapped.Load() {
			t.Errorf("the stop took %v and gave %v; Wrap had a turn: %v", time.Since(stopAt), err, control.wrapped.Load())
		}
	})
}
