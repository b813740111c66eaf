package desk

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"github.com/director/director/internal/harness/browsertest"
)

// TestPagesFitTheirScreens also takes the screenshots, when DIRECTOR_SCREENSHOTS names a directory.
func TestPagesFitTheirScreens(t *testing.T) {
	for race, from := range map[string]float64{"multiclass": 420, "oval": 330} {
		t.Run(race, func(t *testing.T) {
			p := browsertest.Open(t, "about:blank")
			r := startRig(t, setup{race: race, from: from, lively: true})
			for name, link := range map[string]string{"desk": r.links.Desk, "commentary": r.links.Commentary} {
				p.Goto(link)
				p.Wait(fmt.Sprintf("document.querySelectorAll('#tower .car').length == %d", len(r.View().Race.Cars)))
				for _, size := range [][2]int{{1600, 900}, {1024, 768}, {820, 1180}} {
					p.Resize(size[0], size[1])
					p.Wait(`[...document.querySelectorAll('.panel, .key, .lamp, #session > *')].every(e => {
						const box = e.getBoundingClientRect();
						return box.right <= innerWidth && box.bottom <= innerHeight && (e.matches('.track') || e.scrollWidth <= e.clientWidth + 1);
					})`)
					p.Screenshot(fmt.Sprintf("%s-%s-%d", race, name, size[0]))
				}
			}
		})
	}
}

func TestPagesSayWhatToDoBeforeThereIsARace(t *testing.T) {
	_, k := idle(t, nil)
	server := httptest.NewServer(k)
	t.Cleanup(server.Close)
	p := browsertest.Open(t, server.URL)
	p.WaitText(".flag", "No timing")
	p.WaitText(`#problems [data-level="down"]`, "spectator")
	p.Screenshot("no-race")
	p.Goto(server.URL + "/commentary")
	p.WaitText("#air .reason", "Waiting for the simulator")
}
