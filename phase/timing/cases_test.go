package timing_test

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/iracing"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A followed session is everything that a Tracker said about it.
type followed struct {
	*testing.T
	snapshots []phase.RaceContext
	events    []phase.Event
}

func follow(t *testing.T, src sim.Source) followed {
	t.Helper()
	f := followed{T: t}
	var tracker timing.Tracker
	for {
		u, err := src.Next(t.Context())
		if errors.Is(err, io.EOF) {
			return f
		}
		if err == nil && u.Session != nil {
			err = tracker.SetSession(*u.Session)
		}
		if err != nil {
			t.Fatal(err)
		}
		f.events = append(f.events, racetest.Must(tracker.Update(u.Frame))(t)...)
		f.snapshots = append(f.snapshots, tracker.Snapshot())
	}
}

// followShared follows a recording, or an image of iRacing's memory, from the reference material.
func followShared(t *testing.T, name string) followed {
	t.Helper()
	path := testenv.Shared(t, name)
	if strings.HasSuffix(name, ".bin.gz") {
		image := racetest.Must(iracing.OpenDump(path, nil))(t)
		defer image.Close()
		return follow(t, image)
	}
	file := racetest.Must(recording.Open(path, nil))(t)
	defer file.Close()
	return follow(t, file)
}

// eventsOf selects the events of a kind, and of one car unless that is empty.
func eventsOf(events []phase.Event, kind phase.EventKind, car string) []phase.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e phase.Event) bool { return e.Kind != kind || car != "" && e.Car != car })
}

func (f followed) last() *phase.RaceContext { return &f.snapshots[len(f.snapshots)-1] }

// wantOrder checks every snapshot from a time on against car numbers such as "1 2 3".
func (f followed) wantOrder(from float64, want string) {
	f.Helper()
	for _, r := range f.snapshots {
		var got []string
		for _, c := range r.Cars {
			got = append(got, c.Number)
		}
		if r.Time >= from && strings.Join(got, " ") != want {
			f.Errorf("at %.1f s the order is %v, want %s", r.Time, got, want)
			return
		}
	}
}

// wantNever checks every car of every snapshot.
func (f followed) wantNever(what string, is func(now float64, c phase.Car) bool) {
	f.Helper()
	for _, r := range f.snapshots {
		for _, c := range r.Cars {
			if is(r.Time, c) {
				f.Errorf("at %.1f s #%s is %s: %+v", r.Time, c.Number, what, c)
				return
			}
		}
	}
}

func (f followed) wantAtMost(most int, kinds ...phase.EventKind) {
	f.Helper()
	for _, kind := range kinds {
		if got := eventsOf(f.events, kind, ""); len(got) > most {
			f.Errorf("there are %d %s events, want at most %d; the first is %+v", len(got), kind, most, got[0])
		}
	}
}

// wantFinish checks that the first finish events name these cars, in places 1, 2
// and so on, that the winner's is at a time, and that nobody else wins.
func (f followed) wantFinish(wonAt float64, cars string) {
	f.Helper()
	got, want := eventsOf(f.events, phase.EventFinish, ""), strings.Fields(cars)
	ok := len(got) >= len(want) && math.Abs(got[0].Time-wonAt) < 0.05
	for i, e := range got {
		ok = ok && (i >= len(want) && e.Place > 1 || i < len(want) && e.Car == want[i] && e.Place == i+1)
		f.wantNever("no longer Finished", func(now float64, c phase.Car) bool {
			return c.Number == e.Car && now > e.Time+6 && (c.Status != phase.Finished || c.Out)
		})
	}
	if !ok {
		f.Errorf("want %s to finish in order from %.2f s, got %+v", cars, wonAt, got)
	}
}

func (f followed) wantNoStop() {
	f.Helper()
	f.wantAtMost(0, phase.EventPitStop)
	f.wantNever("stopping", func(_ float64, c phase.Car) bool { return c.Stops > 0 || c.Status == phase.PitStop })
}

// wantSlowPhaseUntil checks for one slow phase without racing, whose end is seen within 2.5 s of the leader's going.
func (f followed) wantSlowPhaseUntil(restart float64) {
	f.Helper()
	cautions := eventsOf(f.events, phase.EventCaution, "")
	if len(cautions) != 1 {
		f.Fatalf("got %+v, want one caution", cautions)
	}
	for _, r := range f.snapshots {
		slowed := r.Time > cautions[0].Time+1 && r.Time < restart
		if slowed && (!r.Slowed || len(r.Battles) > 0) || r.Time > restart+2.5 && r.Slowed {
			f.Fatalf("at %.1f s Slowed is %t, with %d battles", r.Time, r.Slowed, len(r.Battles))
		}
	}
	for _, e := range eventsOf(f.events, phase.EventPass, "") {
		if e.Time > cautions[0].Time && e.Time < restart {
			f.Errorf("a pass in the slow phase: %+v", e)
		}
	}
}

func TestReferenceCases(t *testing.T) {
	const eight = "1 2 3 4 5 6 7 8"
	for name, check := range map[string]func(followed){
		"cases/photo-finish.jsonl.gz": func(f followed) { f.wantFinish(147.95, eight) },
		"cases/finishers-leave.jsonl.gz": func(f followed) {
			f.wantOrder(0, eight)
			f.wantAtMost(0, phase.EventIncident)
			f.wantNever("not a finisher who has left", func(now float64, c phase.Car) bool {
				return now > 160 && (c.Status != phase.Finished || c.Out || c.Provisional) || now > 219 && !c.Away && c.Number != "2"
			})
			f.wantNever("on the wrong lap", func(now float64, c phase.Car) bool {
				return now > 160 && c.LapsDown != map[string]int{"8": 1}[c.Number]
			})
		},
		"cases/early-flags.jsonl.gz": func(f followed) { f.wantFinish(155.2, eight) },
		"cases/second-class-far-back.jsonl.gz": func(f followed) {
			f.wantOrder(0, eight)
			f.wantAtMost(0, phase.EventPass)
		},
		"cases/grid-two-wide.bin.gz":    func(f followed) { f.wantOrder(0, "1 2 3 4") },
		"cases/grid-on-pit-road.bin.gz": func(f followed) { f.wantOrder(0, "4 2 3 1") },
		"cases/join-qualifying.bin.gz": func(f followed) {
			f.wantOrder(0, "1 2 3")
			f.wantNever("without its 60 s lap", func(_ float64, c phase.Car) bool { return c.Number == "1" && c.BestLapSec != 60 })
		},
		"cases/heat.jsonl.gz": func(f followed) { f.wantOrder(0, "1 2 3 4 5 6") },
		"cases/fraction-over-one.jsonl.gz": func(f followed) {
			f.wantOrder(0, eight)
			if len(f.events) > 0 {
				f.Errorf("got %+v, want no event", f.events)
			}
		},
		"cases/led-through-pit-road.jsonl.gz": func(f followed) {
			f.wantNoStop()
			// A pit entry or an InPits status would start a story about a stop.
			f.wantAtMost(0, phase.EventPitEntry)
			f.wantNever("in the pits", func(_ float64, c phase.Car) bool { return c.Status.InPits() })
		},
		"cases/jittery-clock.jsonl.gz": func(f followed) { f.wantAtMost(1, phase.EventIncident) },
		"races/bathurst.jsonl.gz":      func(f followed) { f.wantSlowPhaseUntil(2745.5) },
		"races/miami.jsonl.gz":         func(f followed) { f.wantSlowPhaseUntil(1620) },
		"races/spielberg.jsonl.gz": func(f followed) {
			f.wantSlowPhaseUntil(3013.5)
			f.wantAtMost(0, phase.EventIncident)
		},
		"races/indy-pro.jsonl.gz": func(f followed) { f.wantFinish(1073.8, "11 5 17") },
	} {
		t.Run(name, func(t *testing.T) { check(followShared(t, name)) })
	}
}
