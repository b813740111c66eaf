package iracing

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

func TestCutsByRawNumberKeepLeadingZeros(t *testing.T) {
	raw := map[string]int{"7": 7, "07": 2007, "007": 3007, "70": 70, "070": 3070, "00": 2000}
	start(t, newWorld("7", "07", "007", "70", "070", "00"), nil, func(r *rig) {
		r.run(3)
		for number, want := range raw {
			r.sent = nil
			r.do(cam(number, "tv1"))
			r.run(2)
			r.wantShot(number, "TV1")
			if len(r.sent) != 1 || r.sent[0].Kind != irtest.CameraByNumber || r.sent[0].A != want {
				r.t.Errorf("car %s: sent %+v, want one command for %d", number, r.sent, want)
			}
			if got := r.next().Frame.OnCamera; got != number {
				r.t.Errorf("OnCamera is %q, want %q", got, number)
			}
		}
		r.wantManual(0)
	})
}

func TestCarThatSharesItsNumberWithThePaceCarIsFoundByPosition(t *testing.T) {
	start(t, newWorld("7", "12", "0"), nil, func(r *rig) {
		r.run(3)
		r.do(cam("0", "TV1"))
		r.run(0.2)
		r.wantShot("0", "TV1")
	})
}

func TestEmptyGroupKeepsTheOneLastAskedFor(t *testing.T) {
	onAir(t, func(r *rig) {
		r.do(cam("7", "Blimp"))
		r.do(cam("12", ""))
		r.run(0.2)
		r.wantShot("12", "Blimp")
		if r.sent[1].B == 0 {
			r.t.Error("sent group zero, whose meaning is not certain")
		}
	})
}

func TestGroupsAreResolvedByNameInEachSession(t *testing.T) {
	onAir(t, func(r *rig) {
		groups := []timing.CameraGroup{{Number: 11, Name: "Blimp"}, {Number: 19, Name: "TV1"}}
		r.session.CameraGroups, r.told = groups, false
		r.run(0.1)
		r.do(cam("7", "TV1"))
		r.run(0.2)
		r.wantShot("7", "TV1")
		if got := r.sim.Status().Cameras; !slices.Equal(got, groups) {
			r.t.Errorf("Status lists %v, want %v", got, groups)
		}
	})
}

func TestStepsThatCannotWorkAreRefused(t *testing.T) {
	onAir(t, func(r *rig) {
		r.absent = []string{"12"}
		r.run(3)
		wantError(r.t, r.try(cam("70", "TV1")), `no car "70"`)
		wantError(r.t, r.try(cam("999", "TV1")), `no car "999"`)
		wantError(r.t, r.try(cam("7", "Blimb")), `did you mean "Blimp"`)
		wantError(r.t, r.try(cam("12", "TV1")), "not in the world")
		wantError(r.t, r.try(sequence.Step{Intent: "broadcast.setReplayState"}), "does not serve")
		if len(r.sent) > 0 {
			r.t.Errorf("sent %+v", r.sent)
		}
	})
}

func TestLostCutIsResent(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropFirst(irtest.CameraByNumber, 2)
		r.do(cam("007", "TV3"))
		r.run(5)
		r.wantShot("007", "TV3")
		r.wantStatus(true, "")
		if len(r.sent) != 3 {
			r.t.Errorf("sent %+v, want three tries", r.sent)
		}
	})
}

func TestNewerCutSupersedesOlder(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropFirst(irtest.CameraByNumber, 1)
		r.do(cam("7", "TV1"))
		r.do(cam("07", "TV2"))
		r.run(5)
		r.wantShot("07", "TV2")
		if len(r.sent) != 2 {
			r.t.Errorf("sent %+v, want no resend", r.sent)
		}

		// The cut back looks confirmed at once, is lost, and is then overtaken by the slow cut away.
		r.latency, r.drops = 500*time.Millisecond, nil
		r.do(cam("12", "Chase"))
		r.drops = dropFirst(irtest.CameraByNumber, 1)
		r.do(cam("07", "TV2"))
		r.run(4)
		r.wantShot("07", "TV2")
		r.wantManual(0)
	})
}

func TestScenicCameraIsConfirmedByItsGroupAlone(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropAll
		r.do(cam("7", "Scenic"))
		r.Obey(irtest.Command{Kind: irtest.CameraByNumber, A: 12, B: r.sent[0].B})
		r.run(5)
		r.wantStatus(true, "")
		r.wantManual(0)
		if len(r.sent) != 1 {
			r.t.Errorf("sent %+v, want no resend", r.sent)
		}
	})
}

func TestDroppedCommandsAreReportedUntilOneWorks(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropAll
		r.do(cam("7", "TV1"))
		r.run(10)
		r.wantStatus(true, "administrator")
		if len(r.sent) != maxTries {
			r.t.Errorf("sent %d commands, want %d", len(r.sent), maxTries)
		}
		r.drops = nil
		r.do(cam("7", "TV1"))
		r.run(0.2)
		r.wantStatus(true, "")
	})
}

func TestDroppedCommandsAreReportedWhileCutsKeepComing(t *testing.T) {
	onAir(t, func(r *rig) {
		r.drops = dropAll
		for _, car := range []string{"7", "07", "007", "12"} {
			r.do(cam(car, "TV1"))
			r.run(2)
		}
		r.wantStatus(true, "administrator")
	})
}

func TestDroppedCommandsAreReportedBeforeAnyStep(t *testing.T) {
	w := newWorld("7")
	w.drops = dropAll
	start(t, w, nil, func(r *rig) {
		r.run(5)
		r.wantStatus(true, "administrator")
		r.drops = nil
		r.run(6)
		r.wantStatus(true, "")
		r.wantLive()
	})
}

func TestPersonsChangesAreCountedAndNotFought(t *testing.T) {
	onAir(t, func(r *rig) {
		r.do(cam("7", "TV1"))
		r.run(0.5)
		for i, look := range []string{"12/", "/Chase", "7/TV1"} {
			car, group, _ := strings.Cut(look, "/")
			r.Look(car, group)
			r.run(1)
			r.wantManual(i + 1)
		}
		if len(r.sent) != 1 {
			r.t.Errorf("sent %+v, want only the first cut", r.sent)
		}
	})
}

func TestCarLeavingTheWorldIsNoPersonAndNoDroppedCommand(t *testing.T) {
	onAir(t, func(r *rig) {
		r.do(cam("007", "TV1"))
		r.run(1)
		r.absent = []string{"007"}
		r.run(8)
		r.wantShot("7", "TV1")
		r.wantManual(0)
		r.wantStatus(true, "")
		r.Look("12", "")
		r.run(0.1)
		r.wantManual(1)
	})
}

func TestCameraReturnsToACarThatBlinked(t *testing.T) {
	onAir(t, func(r *rig) {
		r.do(cam("007", "TV1"))
		r.run(1)
		r.absent = []string{"007"}
		r.run(0.3)
		r.absent = nil
		r.run(0.8)
		r.wantShot("7", "TV1")
		r.run(1)
		r.wantShot("007", "TV1")
		r.wantManual(0)
	})
}

func TestInterfaceStaysHidden(t *testing.T) {
	onAir(t, func(r *rig) {
		showThenWant := func(seconds float64, hidden bool) {
			r.t.Helper()
			r.Obey(irtest.Command{Kind: irtest.CameraState, A: 0x50})
			if r.run(seconds); r.State().InterfaceHidden != hidden {
				r.t.Errorf("after %v s hidden is %v", seconds, !hidden)
			}
		}
		r.do(cam("7", "TV1"))
		showThenWant(0.2, true)
		if last := r.sent[len(r.sent)-1]; last.A != 0x59 {
			r.t.Errorf("sent state %#x, want the other bits kept", last.A)
		}
		r.run(3)
		showThenWant(5, false) // a person called it up
		showThenWant(6, true)
	})
}

func TestInterfaceCanBeLeftAlone(t *testing.T) {
	start(t, newWorld("7"), &Options{ShowInterface: true}, func(r *rig) {
		r.run(12)
		if r.wantLive(); r.count(irtest.CameraState) > 0 {
			r.t.Errorf("sent %+v", r.sent)
		}
	})
}

func TestWatchingSendsNothing(t *testing.T) {
	start(t, newWorld("7"), &Options{WatchOnly: true}, func(r *rig) {
		r.Obey(irtest.Command{Kind: irtest.Seek, N: 280_000})
		r.run(12)
		r.next()
		wantError(r.t, r.try(cam("7", "TV1")), "watch only")
		if err := r.close(); err != nil || len(r.sent) > 0 {
			r.t.Errorf("Close: %v; sent %+v", err, r.sent)
		}
	})
}

func TestUserInTheCarIsToldAndComesBackToLive(t *testing.T) {
	onAir(t, func(r *rig) {
		r.InCar = true
		r.Look("12", "Cockpit")
		r.next()
		r.wantStatus(false, "in the car")
		wantError(r.t, r.try(cam("7", "TV1")), "in the car")
		r.InCar, r.Raw["IsInGarage"] = false, []float64{1}
		r.Obey(irtest.Command{Kind: irtest.Seek, N: 280_000})
		r.run(3)
		if r.wantStatus(false, "garage"); len(r.sent) > 0 {
			r.t.Errorf("sent %+v", r.sent)
		}
		clear(r.Raw)
		r.run(0.5)
		r.wantLive()
		r.wantStatus(true, "")
		r.wantManual(0)
	})
}

func TestCutsFollowTheCarAgainAfterAPickByHand(t *testing.T) {
	for _, opts := range []*Options{nil, {ShowInterface: true}} {
		start(t, newWorld("7", "12"), opts, func(r *rig) {
			r.run(3)
			for i, picked := range []string{"TV1", "Chase"} {
				r.do(cam("7", "TV1"))
				r.run(3)
				r.Look("", picked)
				r.run(15)
				if r.wantManual(i + 1); !r.State().CameraFixed {
					r.t.Errorf("the pick of a camera in %s was undone", picked)
				}
				r.drops = dropFirst(irtest.CameraState, 1)
				r.do(cam("12", "TV2"))
				r.run(1)
				if s := r.State(); s.CameraFixed || s.InterfaceHidden != (opts == nil) {
					r.t.Errorf("after a pick in %s and a cut: %+v", picked, s)
				}
			}
		})
	}
}

func TestNoCutGoesToThePaceCar(t *testing.T) {
	w := newWorld("7", "0")
	w.Raw["CarIdxPosition"] = make([]float64, 4)
	w.EditText = func(text string) string { return strings.ReplaceAll(text, "ResultsPositions", "Unscored") }
	start(t, w, nil, func(r *rig) {
		r.run(3)
		r.do(cam("", "Blimp")) // the spectator is on screen
		r.run(1)
		r.wantShot("7", "Blimp")
		wantError(r.t, r.try(cam("0", "TV1")), "no position yet")
		r.run(1)
		r.wantShot("7", "Blimp")
	})
}
