package main

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim"
)

func TestEachFaultReachesTheTerminalTheDeskAndTheCheck(t *testing.T) {
	deadModel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no such model", http.StatusNotFound)
	}))
	t.Cleanup(deadModel.Close)
	const camera = `{"intent": "broadcast.showLiveCam", "payload": {"carNum": "007", "camGroup": "TV1"}}, {"intent": "system.wait", "payload": {"durationMs": 5000}}`
	library := func(steps string) []string {
		return []string{"-library", writeFile(t, "mine.json", `{"id": "mine", "steps": [`+steps+`]}`)}
	}
	backwards := saveRace(t, sprint(t), 0, 100, func(u *sim.Update) {
		if u.Frame.Time > 1 {
			u.Frame.Cars = append(slices.Clone(u.Frame.Cars), u.Frame.Cars[0])
		}
	})
	for name, c := range map[string]struct {
		args []string
		says string
	}{
		"a dead model":       {[]string{"-model", "openai", "-model-url", deadModel.URL, "-planner-model", "small"}, "404"},
		"an unusable file":   {library(`{"intent": "obs.switchScene", "payload": {"sceneName": "Sponsor"}}`), "mine.json is not used"},
		"an unknown graphic": {library(camera + `, {"intent": "overlay.show", "payload": {"overlayId": "sponsr"}}`), "sponsr"},
		"skipped frames":     {[]string{"-sim", backwards}, "skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check := start(t, slices.Concat(c.args, []string{"-check"})...).succeeds().stderr.String()
			if wantText(t, check, c.says); strings.Contains(check, "Ready.") {
				t.Errorf("the check passed:\n%s", check)
			}
			rig := start(t, slices.Concat(c.args, []string{"-listen", anyPort})...)
			rig.awaitNotice(c.says)
			rig.desk().awaitText(c.says)
		})
	}
}
