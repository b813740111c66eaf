package obs

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/sequence"
)

func awaitSwitches(t *testing.T, f *fakeOBS, want ...fakeSwitch) {
	t.Helper()
	obstest.Eventually(t, "the switches", func() bool { return len(f.sent()) >= len(want) })
	if diff := cmp.Diff(want, f.sent()); diff != "" {
		t.Fatalf("switches (-want +got):\n%s", diff)
	}
}

func awaitSetting(t *testing.T, f *fakeOBS, name string, ms float64) {
	t.Helper()
	obstest.Eventually(t, "the transition "+name, func() (set bool) {
		f.with(func() { set = f.transition == name && f.durationMs == ms })
		return set
	})
}

func TestSwitchWaitsForStingerAndTheLatestWins(t *testing.T) {
	f, device := connectFake(t)
	do(t, device, switchStep("B", "Stinger", 0))
	do(t, device, switchStep("C", "", 0))
	do(t, device, switchStep("A", "fade", 10))
	awaitSwitches(t, f, fakeSwitch{"B", "Logo", 300})
	f.with(f.endTransition)
	awaitSwitches(t, f, fakeSwitch{"B", "Logo", 300}, fakeSwitch{"A", "Überblenden", minTransitionMs})
	f.with(f.endTransition)
	awaitSetting(t, f, "Überblenden", 300)
	wantManual(t, device, 0)
}

func TestSwitchWaitsForAQuickTransition(t *testing.T) {
	f, device := connectFake(t)
	f.with(func() { f.emit("SceneTransitionStarted", fields{"transitionName": "Logo"}) })
	do(t, device, switchStep("B", "", 0))
	awaitSwitches(t, f)
	f.with(f.endTransition)
	awaitSwitches(t, f, fakeSwitch{"B", "Überblenden", 300})
}

func TestHeldSwitchSurvivesAMissingEvent(t *testing.T) {
	f, device := connectFake(t)
	do(t, device, switchStep("B", "", 0))
	do(t, device, switchStep("C", "", 0))
	f.with(func() { f.progress = 1 })
	awaitSwitches(t, f, fakeSwitch{"B", "Überblenden", 300}, fakeSwitch{"C", "Überblenden", 300})
}

func TestPersonOverridesHeldSwitchAndKeepsTheirTransition(t *testing.T) {
	f, device := connectFake(t)
	do(t, device, switchStep("B", "Cut", 0))
	do(t, device, switchStep("C", "", 0))
	f.with(func() {
		f.program, f.transition = "A", "Logo"
		f.emit("CurrentProgramSceneChanged", fields{"sceneName": "A"})
	})
	awaitScene(t, device, "A")
	f.with(f.endTransition)
	_ = device.Close()
	wantManual(t, device, 1)
	awaitSwitches(t, f, fakeSwitch{"B", "Schnitt", 300})
	awaitSetting(t, f, "Logo", 300)
}

func TestSwitchYieldsToAPersonWhoWasJustAhead(t *testing.T) {
	f, device := connectFake(t)
	err := device.within(t.Context(), func(s *session) error {
		f.with(func() { f.program = "C" })
		return s.switchScene(t.Context(), sequence.SwitchScene{SceneName: "B"})
	})
	wantError(t, err, "by hand")
	wantManual(t, device, 1)
	awaitSwitches(t, f)
}

func TestUnknownTransitionStillSwitches(t *testing.T) {
	f, device := connectFake(t)
	do(t, device, switchStep("B", "Lgo", 900))
	awaitSwitches(t, f, fakeSwitch{"B", "Überblenden", 300})
	if status := device.Status(); !status.Connected || !strings.Contains(status.Problem, `did you mean "Logo"`) {
		t.Errorf("status %+v", status)
	}
	f.with(f.endTransition)
	do(t, device, switchStep("C", "logo", 0))
	if problem := device.Status().Problem; problem != "" {
		t.Errorf("still has the problem %q", problem)
	}
}

func TestTransitionIsGivenBackAfterReconnecting(t *testing.T) {
	f, device := connectFake(t)
	do(t, device, switchStep("B", "Logo", 900))
	f.with(func() {
		_ = f.socket.Close()
		f.progress = 1
	})
	awaitSetting(t, f, "Überblenden", 300)
}

func TestCloseSendsTheHeldSwitch(t *testing.T) {
	f, device := connectFake(t)
	do(t, device, switchStep("B", "", 0))
	do(t, device, switchStep("C", "", 0))
	device.stop()
	f.with(f.endTransition)
	_ = device.Close()
	awaitSwitches(t, f, fakeSwitch{"B", "Überblenden", 300}, fakeSwitch{"C", "Überblenden", 300})
	wantError(t, device.Do(t.Context(), switchStep("A", "", 0)), "closed")
}

func TestSwitchThatOutlivesItsContextIsStillOurs(t *testing.T) {
	f, device := connectFake(t)
	ctx, cancel := context.WithCancel(t.Context())
	var unanswered string
	f.with(func() {
		f.intercept = func(request, id string) bool {
			if request != "SetCurrentProgramScene" {
				return false
			}
			unanswered = id
			cancel()
			return true
		}
	})
	if err := device.Do(ctx, switchStep("B", "", 0)); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	f.with(func() {
		f.program = "B"
		f.reply(unanswered, nil)
	})
	awaitScene(t, device, "B")
	wantManual(t, device, 0)
}

func TestChangeOfCollectionIsNoSwitch(t *testing.T) {
	f, device := connectFake(t)
	f.with(func() { f.emit("CurrentSceneCollectionChanging", nil) })
	awaitProblem(t, device, "scene collection")
	f.with(func() {
		f.program = "C"
		f.emit("CurrentSceneCollectionChanged", nil)
	})
	awaitScene(t, device, "C")
	wantManual(t, device, 0)
}

func TestTransitionThatStartsJustAheadOfOurChangeHoldsTheSwitch(t *testing.T) {
	f, device := connectFake(t)
	// ambush starts a transition of the operator's as our next change arrives.
	ambush := func() {
		f.intercept = func(request, _ string) bool {
			if request == "SetCurrentSceneTransition" {
				f.progress, f.intercept = 0.5, nil
			}
			return false
		}
	}
	f.with(ambush)
	do(t, device, switchStep("B", "Logo", 0))
	awaitSwitches(t, f)
	f.with(f.endTransition)
	awaitSwitches(t, f, fakeSwitch{"B", "Logo", 300})

	f.with(func() { ambush(); f.endTransition() })
	obstest.Eventually(t, "the operator's transition to be asked for", func() (asked bool) {
		f.with(func() { asked = f.intercept == nil })
		return asked
	})
	do(t, device, switchStep("C", "", 0))
	f.with(f.endTransition)
	awaitSwitches(t, f, fakeSwitch{"B", "Logo", 300}, fakeSwitch{"C", "Überblenden", 300})
}

func TestIgnoredChangeOfTransitionLosesNeitherSwitchNorConnection(t *testing.T) {
	for ignored, want := range map[int]string{2: "Logo", 1000: "Überblenden"} {
		f := startFake(t)
		f.intercept = func(request, id string) bool {
			if request != "SetCurrentSceneTransition" || ignored == 0 {
				return false
			}
			ignored--
			f.reply(id, nil)
			return true
		}
		device := newDevice(t, f.addr, nil, 2*time.Second)
		awaitConnected(t, device)
		do(t, device, switchStep("B", "Logo", 0))
		awaitSwitches(t, f, fakeSwitch{"B", want, 300})
		if status := device.Status(); !status.Connected || (status.Problem == "") != (want == "Logo") {
			t.Errorf("after a switch with %s the status is %+v", want, status)
		}
		f.with(f.endTransition)
	}
}
