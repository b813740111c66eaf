package iracing

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

var _ interface {
	sim.Source
	sim.Delayer
	sequence.Device
	io.Closer
} = (*Sim)(nil)

func TestNewWorksOnWindowsAndNamesTheWayOutElsewhere(t *testing.T) {
	if runtime.GOOS == "windows" {
		// A Sim would direct any iRacing that is running on this PC.
		if _, err := newLink(); err != nil {
			t.Fatal(err)
		}
		return
	}
	_, err := New(nil)
	wantError(t, err, "Windows build")
}

func TestSimulatorMayStartLater(t *testing.T) {
	w := newWorld("7")
	w.mem = nil
	start(t, w, nil, func(r *rig) {
		got := make(chan sim.Update, 1)
		go func() {
			u, _ := r.sim.Next(r.t.Context())
			got <- u
		}()
		r.run(10)
		r.wantStatus(false, "not running")
		wantError(r.t, r.try(cam("7", "TV1")), "not running")
		if len(got) > 0 {
			r.t.Fatal("Next did not wait")
		}
		r.launch()
		r.run(1)
		if u := <-got; u.Session == nil || len(u.Frame.Cars) != 1 {
			r.t.Errorf("first update: %+v", u)
		}
		r.wantLive()
	})
}

func TestStatusAndFreshFramesNeedNoReader(t *testing.T) {
	onAir(t, func(r *rig) {
		if s := r.sim.Status(); s.Name != "iracing" || !s.Connected || len(s.Cameras) != len(sim.UsualCameras()) {
			r.t.Errorf("status: %+v", s)
		}
		u := r.next()
		pct := u.Frame.Cars[0].Pct
		if u.Session == nil || u.Frame.Time != r.frame.Time {
			r.t.Errorf("first update: %+v", u)
		}
		if r.run(5); u.Frame.Cars[0].Pct != pct {
			r.t.Error("the frame changed before the next call")
		}
		ctx, cancel := context.WithCancel(r.t.Context())
		cancel()
		if _, err := r.sim.Next(ctx); !errors.Is(err, context.Canceled) {
			r.t.Errorf("Next with a cancelled context: %v", err)
		}
	})
}

func TestMemoryLeftByADeadSimulatorIsNoConnection(t *testing.T) {
	w := newWorld("7")
	w.publish()
	w.frozen = true
	start(t, w, nil, func(r *rig) {
		for range 15 * 60 {
			if _, ok := r.poll(); ok || r.sim.Status().Connected {
				r.t.Fatal("frozen memory passed for a simulator")
			}
		}
	})
}

func TestStallIsReportedAndTheSessionGoesOn(t *testing.T) {
	onAir(t, func(r *rig) {
		r.next()
		r.frozen = true
		r.run(3)
		r.wantStatus(true, "")
		r.run(10)
		r.wantStatus(false, "stopped sending")
		r.frozen = false
		r.run(1)
		if r.wantStatus(true, ""); r.next().Session != nil {
			r.t.Error("a stall began a new session")
		}
	})
}

func TestRestartIsFollowed(t *testing.T) {
	for name, stop := range map[string]func(r *rig){
		"quit":  func(r *rig) { r.Quit(); r.frozen = true; r.run(1); r.wantStatus(false, "not running") },
		"crash": func(r *rig) { r.mem = nil; r.run(7); r.wantStatus(false, "not running") },
		"swift": func(*rig) {},
	} {
		t.Run(name, func(t *testing.T) {
			onAir(t, func(r *rig) {
				r.next()
				id := r.latest.ID
				r.do(replay(100, "7", 0.5))
				r.run(1)
				stop(r)
				r.launch()
				r.Slots, r.OldLayout, r.session.Cars = 64, true, r.session.Cars[2:]
				r.run(1)
				if u := r.next(); r.latest.ID != id || len(u.Frame.Cars) != 2 || !u.Frame.Cars[1].Present {
					r.t.Errorf("after rejoining session %s: %+v with %+v", id, r.latest, u.Frame)
				}
				r.do(cam("007", "TV1"))
				r.run(0.2)
				r.wantShot("007", "TV1")
				r.wantLive()
				r.wantManual(0)
			})
		})
	}
}

func TestEveryHeatRestartAndEventHasItsOwnID(t *testing.T) {
	onAir(t, func(r *rig) {
		seen := map[string]bool{}
		for i, change := range []func(){
			func() {},
			func() { r.session.ID, r.told, r.frame.Time = "heat 2", false, 0 },
			func() { r.session.ID, r.told, r.frame.Time = "feature", false, 0 },
			func() { r.frame.Time = 0 },
			func() { r.launch(); r.SubSession = 2 },
			func() { r.launch(); r.SubSession = 0 },
			func() { r.launch(); r.SubSession = 0 },
		} {
			change()
			r.run(3)
			if u := r.next(); u.Session == nil || seen[u.Session.ID] || u.Session.Type != phase.Race {
				r.t.Fatalf("change %d gave %+v after %v", i, u.Session, seen)
			}
			seen[r.latest.ID] = true
		}
	})
}

func TestSessionIsRepeatedOnlyWhenItsRosterChanges(t *testing.T) {
	onAir(t, func(r *rig) {
		first := r.next().Session
		if r.run(5); r.next().Session != nil {
			r.t.Error("new results alone gave a new Session")
		}
		r.session.Cars[1].Driver, r.session.Cars[1].Account = "Second Driver", "42"
		r.session.Cars, r.told = append(r.session.Cars[1:], timing.Entry{Number: "33"}), false
		u := r.next()
		if u.Session == nil || !u.Session.Continues(*first) || len(u.Frame.Cars) != 4 {
			r.t.Fatalf("after a swap, a leaver and a joiner: %+v", u)
		}
		if cars := u.Session.Cars; cars[0] != (timing.Entry{Number: "07", Driver: "Second Driver", Account: "42"}) || cars[3].Number != "33" {
			r.t.Errorf("roster: %+v", cars)
		}
		if first.Cars[1].Driver != "Driver 07" {
			r.t.Error("the earlier Session changed")
		}
	})
}

func TestLastGoodSessionTextIsKept(t *testing.T) {
	halve := func(text string) string { return text[:len(text)/2] }
	w := newWorld("7")
	w.EditText = halve
	start(t, w, nil, func(r *rig) {
		r.run(1)
		r.wantStatus(false, "wait for it to load")
		r.EditText = nil
		r.run(2)
		r.next()
		for _, r.EditText = range []func(string) string{halve, func(string) string { return "" }} {
			r.run(3)
			if u := r.next(); u.Session != nil || len(u.Frame.Cars) != 1 {
				r.t.Errorf("broken text gave %+v", u)
			}
			r.wantStatus(true, "")
		}
	})
}

func TestMaxCarsIsReportedAtOnceInARace(t *testing.T) {
	w := newWorld(field(20)...)
	w.Unsent = field(20)[10:]
	start(t, w, nil, func(r *rig) {
		r.run(0.1)
		r.wantStatus(true, "Max Cars")
		r.Unsent = nil
		r.run(0.1)
		r.wantStatus(true, "")
	})
}

func TestMaxCarsIsReportedInPracticeOnceLapsAreScoredUnseen(t *testing.T) {
	w := newWorld(field(20)...)
	w.session.Type, w.Unsent = phase.Practice, []string{"19", "20"}
	start(t, w, nil, func(r *rig) {
		r.run(14)
		r.wantStatus(true, "")
		r.run(lapSec)
		r.wantStatus(true, "Max Cars")
	})
}

func TestRetirementsAreNotMaxCars(t *testing.T) {
	start(t, newWorld(field(8)...), nil, func(r *rig) {
		r.run(8)
		r.absent, r.EditText = field(5), func(text string) string { return strings.Replace(text, "ReasonOutId: 0", "ReasonOutId: 32", 5) }
		r.run(20)
		r.wantStatus(true, "")
	})
}

func TestArraysAreReadToTheirRealLength(t *testing.T) {
	for slots, problem := range map[int]string{64: "irsdkLogAllCars", 72: ""} {
		w := newWorld(field(64)...)
		w.Slots = slots
		start(t, w, nil, func(r *rig) {
			r.run(0.1)
			for i, car := range r.next().Frame.Cars {
				if fits := r.Slot(fmt.Sprint(i+1)) < slots; car.Present != fits || fits && car.Pct != float64(float32(r.frame.Cars[i].Pct)) {
					r.t.Errorf("%d slots: car %d is %+v", slots, i+1, car)
				}
			}
			r.wantStatus(true, problem)
		})
	}
}

// stuckEvent is a link whose event never resets.
type stuckEvent struct {
	*world
	waits int
}

func (l *stuckEvent) wait(time.Duration) { l.waits++ }

func TestStuckEventDoesNotSpin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := &stuckEvent{world: newWorld("7")}
		l.publish()
		s := follow(l, nil)
		time.Sleep(time.Second)
		if err := s.Close(); err != nil || l.waits > 250 {
			t.Errorf("%d waits in a second; Close: %v", l.waits, err)
		}
	})
}
