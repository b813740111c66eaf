package obs

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/sequence"
)

var realScenes = []string{"Track", "Onboard", "Replay", `Süd "Pits"`}

// TestRealOBS shares one OBS. Each part gets a new device, and finds Track on program.
func TestRealOBS(t *testing.T) {
	studio := obstest.Start(t, realScenes...)
	for _, part := range []struct {
		name string
		run  func(*testing.T, *obstest.OBS, *OBS)
	}{
		{"switches", testSwitches},
		{"transition", testTransition},
		{"scene list", testSceneList},
		{"by hand", testByHand},
		{"compositions", testCompositions},
		{"studio mode", testStudioMode},
		{"inaudible scenes", testInaudibleScenes},
		{"announcement", testAnnouncement},
		{"unplayable and cancelled files", testPlayFailures},
		{"recording time", testRecordingTime},
		{"passwords", testPasswords},
		{"kill and restart", testRestart},
	} {
		t.Run(part.name, func(t *testing.T) {
			studio.Switch(t, "Track")
			awaitOnAir(t, studio, "Track")
			awaitReported(t, studio, "Track")
			part.run(t, studio, connect(t, studio.Addr, studio.Password))
		})
	}
}

func switchAndSettle(t *testing.T, studio *obstest.OBS, scene string) {
	t.Helper()
	seen := len(studio.Changes())
	studio.Switch(t, scene)
	awaitChanges(t, studio, seen, scene)
}

// awaitChanges checks the scene changes that OBS reports after the first seen.
func awaitChanges(t *testing.T, studio *obstest.OBS, seen int, want ...string) {
	t.Helper()
	obstest.Eventually(t, "OBS to report its changes", func() bool { return len(studio.Changes()) >= seen+len(want) })
	if diff := cmp.Diff(want, studio.Changes()[seen:]); diff != "" {
		t.Fatalf("scene changes (-want +got):\n%s", diff)
	}
}

// awaitReported waits until the latest scene change, if there has been one, is to this scene.
func awaitReported(t *testing.T, studio *obstest.OBS, scene string) {
	t.Helper()
	obstest.Eventually(t, "OBS to report "+scene, func() bool {
		changes := studio.Changes()
		return len(changes) == 0 || changes[len(changes)-1] == scene
	})
}

func awaitOnAir(t *testing.T, studio *obstest.OBS, want ...string) {
	t.Helper()
	obstest.Eventually(t, "the right scenes on air", func() bool {
		return !slices.ContainsFunc(realScenes, func(scene string) bool { return studio.OnAir(t, scene) != slices.Contains(want, scene) })
	})
}

func currentTransition(t *testing.T, studio *obstest.OBS) transition {
	t.Helper()
	return obstest.Ask[transition](t, studio, "GetCurrentSceneTransition", nil)
}

func awaitTransition(t *testing.T, studio *obstest.OBS, want transition) {
	t.Helper()
	obstest.Eventually(t, "the transition "+want.Name, func() bool { return currentTransition(t, studio) == want })
}

func testSwitches(t *testing.T, studio *obstest.OBS, device *OBS) {
	want := sequence.Status{Name: "obs", Connected: true, Scenes: realScenes, Scene: "Track"}
	if diff := cmp.Diff(want, device.Status()); diff != "" {
		t.Errorf("status (-want +got):\n%s", diff)
	}
	for _, scene := range []string{"Onboard", `Süd "Pits"`, "Replay"} {
		seen := len(studio.Changes())
		do(t, device, switchStep(scene, "", 0))
		awaitChanges(t, studio, seen, scene)
		awaitOnAir(t, studio, scene)
	}
	for i := range 40 {
		do(t, device, switchStep(realScenes[i%4], []string{"Cut", "Fade", ""}[i%3], 50))
		time.Sleep(time.Duration(i) * time.Millisecond)
	}
	awaitOnAir(t, studio, realScenes[3])
	wantError(t, device.Do(t.Context(), switchStep("Onbord", "", 0)), `did you mean "Onboard"`)
	_ = device.Close()
	wantManual(t, device, 0)
	if got := currentTransition(t, studio); got != (transition{"Fade", 300}) {
		t.Errorf("left the transition at %v", got)
	}
}

func testTransition(t *testing.T, studio *obstest.OBS, device *OBS) {
	seen := len(studio.Changes())
	do(t, device, switchStep("Onboard", "cut", 0))
	awaitChanges(t, studio, seen, "Onboard")
	if started := studio.Events("SceneTransitionStarted"); started[len(started)-1].Name != "Cut" {
		t.Errorf("OBS used %v, want Cut", started[len(started)-1])
	}
	awaitTransition(t, studio, transition{"Fade", 300})

	// With Cut current, OBS does not show the duration that we must give back.
	studio.Call(t, "SetCurrentSceneTransition", obstest.Fields{"transitionName": "Cut"})
	awaitTransition(t, studio, transition{Name: "Cut"})
	begun := time.Now()
	do(t, device, switchStep("Replay", "Fade", 1200))
	_ = device.Close()
	awaitChanges(t, studio, seen, "Onboard", "Replay")
	if took := studio.Events("CurrentProgramSceneChanged")[seen+1].At.Sub(begun); took < 1100*time.Millisecond {
		t.Errorf("a fade of 1.2 s ended after %v", took)
	}
	awaitOnAir(t, studio, "Replay")
	if got := currentTransition(t, studio); got.Name != "Cut" {
		t.Errorf("left the transition at %v", got)
	}
	studio.Call(t, "SetCurrentSceneTransition", obstest.Fields{"transitionName": "Fade"})
	awaitTransition(t, studio, transition{"Fade", 300})
}

func testSceneList(t *testing.T, studio *obstest.OBS, device *OBS) {
	await := func(want ...string) {
		t.Helper()
		obstest.Eventually(t, "the new scene list", func() bool {
			return slices.Equal(slices.Sorted(slices.Values(device.Status().Scenes)), slices.Sorted(slices.Values(want)))
		})
	}
	studio.Call(t, "CreateScene", obstest.Fields{"sceneName": "Interview"})
	await(append(realScenes, "Interview")...)
	studio.Call(t, "RemoveScene", obstest.Fields{"sceneName": "Interview"})
	await(realScenes...)
	studio.Call(t, "SetSceneName", obstest.Fields{"sceneName": "Track", "newSceneName": "Circuit"})
	awaitScene(t, device, "Circuit")
	studio.Call(t, "SetSceneName", obstest.Fields{"sceneName": "Circuit", "newSceneName": "Track"})
	await(realScenes...)
	wantManual(t, device, 0)
}

func testByHand(t *testing.T, studio *obstest.OBS, device *OBS) {
	switchAndSettle(t, studio, "Replay")
	awaitScene(t, device, "Replay")
	wantManual(t, device, 1)

	seen := len(studio.Changes())
	do(t, device, switchStep("Onboard", "", 0))
	awaitChanges(t, studio, seen, "Onboard")
	wantManual(t, device, 1)

	switchAndSettle(t, studio, "Track")
	awaitScene(t, device, "Track")
	wantManual(t, device, 2)
}

func testCompositions(t *testing.T, studio *obstest.OBS, device *OBS) {
	operatorItems := func() (all []obstest.Fields) {
		for _, scene := range realScenes {
			all = append(all, obstest.Ask[obstest.Fields](t, studio, "GetSceneItemList", obstest.Fields{"sceneName": scene}))
		}
		return all
	}
	look := func(want map[[2]float64]string) {
		t.Helper()
		// OBS applies a crop as it draws the next frame.
		obstest.Eventually(t, "the composition in a screenshot", func() bool {
			shot := studio.Screenshot(t)
			for at, scene := range want {
				if shot.SceneAt(at[0], at[1]) != scene {
					return false
				}
			}
			return true
		})
	}
	before, seen := operatorItems(), len(studio.Changes())

	do(t, device, composeStep(sequence.SplitScreen, "Onboard", "Replay"))
	awaitChanges(t, studio, seen, CompositionScene)
	look(map[[2]float64]string{{0, 0}: "Onboard", {0.49, 1}: "Onboard", {0.51, 0}: "Replay", {1, 1}: "Replay"})

	do(t, device, composeStep(sequence.PictureInPicture, "Track", "Onboard"))
	look(map[[2]float64]string{
		{0, 0}: "Track", {0.66, 0.8}: "Track", {0.8, 0.64}: "Track", {0.99, 0.8}: "Track", {0.8, 0.98}: "Track",
		{0.69, 0.68}: "Onboard", {0.96, 0.94}: "Onboard",
	})
	awaitOnAir(t, studio, "Track", "Onboard")

	wantError(t, device.Do(t.Context(), composeStep(sequence.SplitScreen, "Track", CompositionScene)), "has no scene")
	wantError(t, device.Do(t.Context(), composeStep("grid", "Track", "Replay")), `use "pip" or "split"`)
	if got := device.Status().Scenes; !slices.Equal(got, realScenes) {
		t.Errorf("the status lists %q", got)
	}
	if diff := cmp.Diff(before, operatorItems()); diff != "" {
		t.Errorf("the operator's scenes changed:\n%s", diff)
	}
	wantManual(t, device, 0)
}

func testStudioMode(t *testing.T, studio *obstest.OBS, _ *OBS) {
	studio.Call(t, "SetStudioModeEnabled", obstest.Fields{"studioModeEnabled": true})
	defer studio.Call(t, "SetStudioModeEnabled", obstest.Fields{"studioModeEnabled": false})
	device := connect(t, studio.Addr, studio.Password)

	// OBS loses a switch that is sent in mid-transition.
	do(t, device, switchStep("Onboard", "Fade", 1500))
	obstest.Eventually(t, "the fade to be under way", func() bool {
		return obstest.Ask[struct{ TransitionCursor float64 }](t, studio, "GetCurrentSceneTransitionCursor", nil).TransitionCursor > 0
	})
	do(t, device, switchStep("Replay", "", 0))
	awaitOnAir(t, studio, "Replay")

	do(t, device, composeStep(sequence.SplitScreen, "Track", "Onboard"))
	awaitOnAir(t, studio, "Track", "Onboard")
	do(t, device, composeStep(sequence.PictureInPicture, "Replay", "Track"))
	awaitOnAir(t, studio, "Replay", "Track")

	studio.Call(t, "SetCurrentPreviewScene", obstest.Fields{"sceneName": "Replay"})
	do(t, device, switchStep("Track", "", 0))
	awaitOnAir(t, studio, "Track")
	wantManual(t, device, 0)

	// OBS swaps the preview as a transition ends, which would undo a choice made too soon.
	awaitReported(t, studio, "Track")
	studio.Call(t, "SetCurrentPreviewScene", obstest.Fields{"sceneName": "Onboard"})
	obstest.Eventually(t, "the preview", func() bool {
		return obstest.Ask[struct{ CurrentPreviewSceneName string }](t, studio, "GetCurrentPreviewScene", nil).CurrentPreviewSceneName == "Onboard"
	})
	studio.Call(t, "TriggerStudioModeTransition", nil)
	obstest.Eventually(t, "OBS to take the preview", func() bool { return studio.Program(t) == "Onboard" })
	awaitScene(t, device, "Onboard")
	awaitOnAir(t, studio, "Onboard")
	wantManual(t, device, 1)
}

func testRecordingTime(t *testing.T, studio *obstest.OBS, device *OBS) {
	if got := device.Status().RecordingSec; got != 0 {
		t.Errorf("%v s recorded before the start", got)
	}
	studio.Call(t, "StartRecord", nil)
	obstest.Eventually(t, "the recording to grow", func() bool { return device.Status().RecordingSec > 0.3 })
	got := device.Status().RecordingSec
	if ms := obstest.Ask[struct{ OutputDuration float64 }](t, studio, "GetRecordStatus", nil).OutputDuration; got > ms/1000 {
		t.Errorf("the status has %v s, OBS %v ms", got, ms)
	}
	studio.Call(t, "StopRecord", nil)
	obstest.Eventually(t, "the recording to end", func() bool { return device.Status().RecordingSec == 0 })
}

func testPasswords(t *testing.T, studio *obstest.OBS, _ *OBS) {
	for password, words := range map[string]string{"mistyped": "refused the password; copy it from", "": "asks for a password"} {
		device := newDevice(t, studio.Addr, &Options{Password: password}, patient)
		awaitProblem(t, device, words)
		wantError(t, device.Do(t.Context(), switchStep("Replay", "", 0)), words)
	}
}

func testRestart(t *testing.T, studio *obstest.OBS, device *OBS) {
	do(t, device, switchStep("Replay", "Fade", 5000))
	studio.Kill(t)
	awaitProblem(t, device, "start OBS")
	wantError(t, device.Do(t.Context(), switchStep("Onboard", "", 0)), "enable the server")

	studio.Restart(t)
	awaitScene(t, device, "Track")
	do(t, device, composeStep(sequence.SplitScreen, "Onboard", "Replay"))
	awaitOnAir(t, studio, "Onboard", "Replay")

	// A clean exit removes the scenes one by one.
	studio.Quit(t)
	awaitProblem(t, device, "start OBS")
	wantManual(t, device, 0)
}
