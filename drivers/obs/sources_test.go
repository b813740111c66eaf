package obs

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/obstest"
)

func TestTheOverlayIsShownOnceInEachScene(t *testing.T) {
	studio := obstest.StartStandIn(t, "Race", "Replay", "Grid", "Intro")
	game, overlay := obstest.Item{Source: "Game"}, obstest.Item{Source: OverlaySource}
	studio.SetItems("Race", game)
	studio.SetItems("Replay", obstest.Item{Source: "Race"})
	studio.SetItems("Grid", obstest.Item{Source: OverlaySource, Hidden: true})
	device := connect(t, studio.Addr, "")
	for _, url := range []string{"http://127.0.0.1:7070/overlay", "http://127.0.0.1:7071/overlay"} {
		if err := device.AddOverlay(t.Context(), url, "Replay", "Race", "Grid"); err != nil {
			t.Fatal(err)
		}
		if got, want := studio.Input(OverlaySource), (obstest.Input{Kind: browserKind, URL: url, Width: 1920, Height: 1080}); got != want {
			t.Errorf("the source is %+v, want %+v", got, want)
		}
		for scene, want := range map[string][]obstest.Item{"Race": {game, overlay}, "Replay": {{Source: "Race"}}, "Grid": {overlay}, "Intro": nil} {
			if diff := cmp.Diff(want, studio.Items(scene)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", scene, diff)
			}
		}
	}
}

func TestAnOverlayThatCannotBeAddedChangesNothing(t *testing.T) {
	studio := obstest.StartStandIn(t, "Race")
	device := connect(t, studio.Addr, "")
	wantError(t, device.AddOverlay(t.Context(), "http://127.0.0.1/", "Race", "Rplay"), "Rplay")
	theirs := obstest.Input{Kind: "image_source"}
	studio.SetInput(OverlaySource, theirs)
	wantError(t, device.AddOverlay(t.Context(), "http://127.0.0.1/", "Race"), "rename it")
	if studio.Input(OverlaySource) != theirs || len(studio.Items("Race")) > 0 {
		t.Errorf("OBS now has %+v in %+v", studio.Input(OverlaySource), studio.Items("Race"))
	}
}
