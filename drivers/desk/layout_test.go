package desk

import (
	"fmt"
	"testing"

	"github.com/director/director/internal/browsertest"
)

// TestPagesFitTheirScreens also takes the screenshots, when DIRECTOR_SCREENSHOTS names a directory.
func TestPagesFitTheirScreens(t *testing.T) {
	for race, from := range map[string]float64{"multiclass": 420, "oval": 330} {
		t.Run(race, func(t *testing.T) {
			r := startRig(t, setup{race: race, from: from, lively: true})
			overlay := browsertest.Open(t, r.links.Overlay)
			p := overlay.Open(r.links.Desk)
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
