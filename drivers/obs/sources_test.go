package obs

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/obstest"
)

// servePages returns a site that fails until it is up.
func servePages(t *testing.T) (site string, up *atomic.Bool) {
	up = new(atomic.Bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !up.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, up
}

func TestTheOverlayIsShownOnceInEachScene(t *testing.T) {
	studio := obstest.StartStandIn(t, "Race", "Replay", "Grid", "Intro")
	game, overlay := obstest.Item{Source: "Game"}, obstest.Item{Source: OverlaySource}
	studio.SetItems("Race", game)
	studio.SetItems("Replay", obstest.Item{Source: "Race"})
	studio.SetItems("Grid", obstest.Item{Source: OverlaySource, Hidden: true})
	device := connect(t, studio.Addr, "")
	site, _ := servePages(t)
	for _, url := range []string{site + "/overlay", site + "/overlay?token=new"} {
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

func TestAPageThatFailedIsLoadedAgain(t *testing.T) {
	site, up := servePages(t)
	studio := obstest.StartStandIn(t, "Race")
	byHand := strings.Replace(site, "127.0.0.1", "localhost", 1) + "/overlay?token=x"
	for name, url := range map[string]string{OverlaySource: site + "/overlay", "By hand": byHand, "Chat": site + "/chat"} {
		studio.SetInput(name, obstest.Input{Kind: browserKind, URL: url})
	}
	up.Store(true)
	device := connect(t, studio.Addr, "")
	wantLoads := func(want map[string]int) {
		t.Helper()
		for name, n := range want {
			if loads, shown := studio.Page(name); loads != n || shown != (n > 1) {
				t.Errorf("%s was loaded %d times, and shown is %v; want %d times", name, loads, shown, n)
			}
		}
	}
	if err := device.AddOverlay(t.Context(), site+"/overlay", "Race"); err != nil {
		t.Fatal(err)
	}
	wantLoads(map[string]int{OverlaySource: 2, "By hand": 1, "Chat": 1})
	if err := device.ReloadOverlay(t.Context(), site+"/other", site+"/overlay"); err != nil {
		t.Fatal(err)
	}
	wantLoads(map[string]int{OverlaySource: 3, "By hand": 2, "Chat": 1})
}
