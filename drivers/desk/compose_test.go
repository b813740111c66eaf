package desk

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
)

func TestEachAudienceGetsOnlyItsParts(t *testing.T) {
	r := startRig(t, setup{})
	if r.overlay.Status().Problem == "" {
		t.Error("the overlay does not say that no page is open")
	}
	for _, c := range []struct {
		audience audience
		want     []string
	}{
		{operator, []string{"air", "asked", "cameras", "clock", "evening", "events", "health", "labels", "library", "outlook", "race", "roster", "scorecard", "stories", "timeline", "unavailable"}},
		{commentary, []string{"air", "briefing", "events", "labels", "outlook", "race", "roster"}},
		{viewers, []string{"graphics", "labels", "look"}},
		{monitor, []string{"graphics", "labels", "look", "picture", "set"}},
	} {
		if diff := cmp.Diff(c.want, slices.Sorted(maps.Keys(r.listen(c.audience)()))); diff != "" {
			t.Errorf("%s: %s", c.audience, diff)
		}
	}
	if status := r.overlay.Status(); status.Name != "overlay" || !status.Connected || status.Problem != "" {
		t.Errorf("with a page open the overlay is %+v", status)
	}
}

// BenchmarkSecond is one second's work for all four pages on a 40-car race: 10 ms would be 1% of a core.
func BenchmarkSecond(b *testing.B) {
	r := startRig(b, setup{race: "multiclass", from: 420, lively: true})
	r.until("graphics are allowed", func(v director.View) bool { return !v.Shot.Replay() })
	r.must(r.overlay.Do(b.Context(), show("standings")))
	watching := map[audience]bool{operator: true, commentary: true, viewers: true, monitor: true}
	b.ReportAllocs()
	for b.Loop() {
		for tick := range 5 {
			r.desk.hub.compose(watching, tick == 0)
		}
	}
}
