package obs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/director/director/drivers/speech"
	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/sequence"
)

// nest adds a source to a scene as the operator would, until the test ends.
func nest(t *testing.T, studio *obstest.OBS, scene, source string, enabled bool) {
	t.Helper()
	added := obstest.Ask[item](t, studio, "CreateSceneItem", obstest.Fields{"sceneName": scene, "sourceName": source, "sceneItemEnabled": enabled})
	t.Cleanup(func() { studio.Call(t, "RemoveSceneItem", obstest.Fields{"sceneName": scene, "sceneItemId": added.ID}) })
}

func wantInaudible(t *testing.T, device *OBS, want ...string) {
	t.Helper()
	if got, err := device.InaudibleScenes(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Fatalf("inaudible in %q (%v), want %q", got, err, want)
	}
}

func localVoice(t *testing.T) speech.Voice {
	t.Helper()
	testenv.Program(t, "espeak-ng")
	voice, err := speech.Local()
	if err != nil {
		t.Fatal(err)
	}
	return voice
}

func testInaudibleScenes(t *testing.T, studio *obstest.OBS, device *OBS) {
	wantInaudible(t, device, realScenes...)
	nest(t, studio, "Track", SpeechSource, true)
	nest(t, studio, "Onboard", "Track", true)
	nest(t, studio, "Replay", SpeechSource, false)
	nest(t, studio, "Replay", "Track", false)
	wantInaudible(t, device, realScenes[2:]...)

	// A composition carries speech itself only when neither of its scenes does.
	for first, want := range map[string]bool{"Onboard": false, realScenes[3]: true} {
		do(t, device, composeStep(sequence.SplitScreen, first, "Replay"))
		items := obstest.Ask[struct{ SceneItems []item }](t, studio, "GetSceneItemList", obstest.Fields{"sceneName": CompositionScene}).SceneItems
		if len(items) != 3 || items[0].Source != SpeechSource || items[0].Enabled != want {
			t.Errorf("with %s the composition holds %+v", first, items)
		}
	}

	studio.Call(t, "ToggleInputMute", obstest.Fields{"inputName": SpeechSource})
	defer studio.Call(t, "ToggleInputMute", obstest.Fields{"inputName": SpeechSource})
	wantInaudible(t, device, realScenes...)
}

func testAnnouncement(t *testing.T, studio *obstest.OBS, device *OBS) {
	dir := t.TempDir()
	speaker := speech.New(localVoice(t), device, &speech.Options{Dir: dir, MaxWait: patient})
	defer speaker.Close()
	wantInaudible(t, device, realScenes...)
	nest(t, studio, "Track", SpeechSource, true)

	for _, line := range []string{"Green flag at Spa.", "Car 7 leads."} {
		if err := speaker.Do(t.Context(), sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: line})); err != nil {
			t.Fatal(err)
		}
	}
	// A composition keeps the source, and a change of scene does not start the line again.
	do(t, device, composeStep(sequence.SplitScreen, "Onboard", "Replay"))
	obstest.Eventually(t, "both lines to be heard", func() bool { return !speaker.Status().Speaking })
	if problem := speaker.Status().Problem; problem != "" {
		t.Fatal(problem)
	}
	awaitOnAir(t, studio, "Onboard", "Replay")
	obstest.Eventually(t, "OBS to report both ends", func() bool { return len(studio.Events("MediaInputPlaybackEnded")) >= 2 })
	if starts := studio.Events("MediaInputPlaybackStarted"); len(starts) != 2 {
		t.Errorf("OBS started %d files, want 2", len(starts))
	}
	if sound := studio.Events(obstest.Sound); len(sound) == 0 || sound[0].Name != SpeechSource {
		t.Errorf("OBS's meters showed %v, want sound from the speech source", sound)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	awaitNoFile(t, studio)
}

func awaitNoFile(t *testing.T, studio *obstest.OBS) {
	t.Helper()
	obstest.Eventually(t, "OBS to let go of the file", func() bool {
		input := obstest.Fields{"inputName": SpeechSource}
		return obstest.Ask[struct{ InputSettings obstest.Fields }](t, studio, "GetInputSettings", input).InputSettings["local_file"] == "" &&
			obstest.Ask[struct{ MediaDuration float64 }](t, studio, "GetMediaInputStatus", input).MediaDuration == 0
	})
}

func testPlayFailures(t *testing.T, studio *obstest.OBS, device *OBS) {
	file := filepath.Join(t.TempDir(), "line.wav")
	wantError(t, device.Play(t.Context(), file), "must run on this computer")

	wav, err := localVoice(t).Speak(t.Context(), "1234567891 1234567892 1234567893 1234567894 1234567895", "")
	if err = errors.Join(err, os.WriteFile(file, wav, 0o600)); err != nil {
		t.Fatal(err)
	}
	starts := len(studio.Events("MediaInputPlaybackStarted"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- device.Play(ctx, file) }()
	obstest.Eventually(t, "the line to start", func() bool { return len(studio.Events("MediaInputPlaybackStarted")) > starts })
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled line gave %v", err)
	}
	awaitNoFile(t, studio)
}
