package director_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A slowReporter takes 0.7 s over each report, whatever its context says.
type slowReporter struct {
	director.Control
	running, overlaps, aired atomic.Int32
}

func (c *slowReporter) Report(_ context.Context, r director.Report) (director.Orders, error) {
	defer c.running.Add(-1)
	if c.running.Add(1) > 1 {
		c.overlaps.Add(1)
	}
	time.Sleep(700 * time.Millisecond)
	c.aired.Add(int32(len(r.Aired)))
	return director.Orders{}, nil
}

func TestTheLastReportWaitsForTheOneBefore(t *testing.T) {
	control := &slowReporter{Control: director.NewLocal(nil)}
	onAir(t, func(_ *racetest.Script, o *director.Options) { o.Control = control }, func(t *testing.T, n night) {
		for control.running.Load() == 0 {
			pass(0.1)
		}
		before := control.aired.Load()
		if n.stop(); control.overlaps.Load() > 0 || control.aired.Load() == before {
			t.Errorf("%d reports overlapped, and %d sequences were reported at the end", control.overlaps.Load(), control.aired.Load()-before)
		}
	})
}

func TestEveryCallbackMayView(t *testing.T) {
	var d atomic.Pointer[director.Director]
	// Callbacks come one at a time, so the map needs no lock.
	viewed := map[string]int{}
	view := func(from string) (v director.View) {
		if d := d.Load(); d != nil {
			v = d.View()
			viewed[from]++
		}
		return v
	}
	onAir(t, func(_ *racetest.Script, o *director.Options) {
		o.OnRace = func(r phase.RaceContext) {
			if v := view("OnRace"); d.Load() != nil && v.Race.Time < r.Time {
				t.Errorf("told of the race at %v, and shown it at %v", r.Time, v.Race.Time)
			}
		}
		o.OnCut = func(sequence.Cut) { view("OnCut") }
		o.OnAired = func(sequence.Aired) { view("OnAired") }
		o.OnPlan = func(sequence.Plan) { view("OnPlan") }
		o.OnOperator = func(director.Operator) { view("OnOperator") }
		o.Stories = func(phase.RaceContext) []sequence.Story { view("Stories"); return nil }
		o.CarData = func(phase.Car) map[string]string { view("CarData"); return nil }
		o.Reflex = func(r executor.Request) executor.Verdict { view("Reflex"); return executor.Reflex(r) }
	}, func(t *testing.T, n night) {
		d.Store(n.Director)
		n.control.SetBriefing("New notes.", "")
		ok(t, n.Feature("3", true))
		pass(65)
		if n.stop(); len(viewed) != 8 {
			t.Errorf("only these callbacks ran: %v", viewed)
		}
	})
}

func TestARehearsalOfTelemetryThatCannotBeDirectedSaysWhy(t *testing.T) {
	for _, c := range []struct {
		seconds float64
		spoil   func(*timing.Sample)
		cause   string
	}{
		{60, func(s *timing.Sample) { s.Pct *= 4000 }, "not metres or percent"},
		{60, func(s *timing.Sample) { s.Present = false }, "no car has been Present"},
		{3, func(s *timing.Sample) { s.Present = false }, "nothing aired"},
	} {
		race := racetest.NewScript(4, c.seconds)
		race.Edit = func(f *timing.Frame) {
			for i := range f.Cars {
				c.spoil(&f.Cars[i])
			}
		}
		if _, err := director.Rehearse(t.Context(), race, nil); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want %q", err, c.cause)
		}
	}
}
