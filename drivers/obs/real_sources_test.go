package obs

import (
	"testing"

	"github.com/director/director/internal/harness/obstest"
)

func TestRealStudioModeAirsWhatIsAdded(t *testing.T) {
	studio := obstest.Start(t, realScenes...)
	// This OBS has no browser source, so a colour takes the overlay's place.
	studio.Call(t, "CreateInput", obstest.Fields{"sceneName": "Replay", "inputName": OverlaySource, "inputKind": "color_source_v3"})
	studio.Call(t, "SetStudioModeEnabled", obstest.Fields{"studioModeEnabled": true})
	device := connect(t, studio.Addr, studio.Password)
	for source, add := range map[string]func() error{
		SpeechSource: func() error { return device.AddSpeech(t.Context(), "Track", "Onboard") },
		OverlaySource: func() error {
			return device.within(t.Context(), func(s *session) error { return s.showIn([]string{"Track"}, OverlaySource) })
		},
	} {
		if err := add(); err != nil {
			t.Fatal(err)
		}
		obstest.Eventually(t, source+" to be on program", func() bool {
			return obstest.Ask[struct{ VideoActive bool }](t, studio, "GetSourceActive", obstest.Fields{"sourceName": source}).VideoActive
		})
	}
	awaitOnAir(t, studio, "Track")
	awaitTransition(t, studio, transition{"Fade", 300})
	wantManual(t, device, 0)
}
