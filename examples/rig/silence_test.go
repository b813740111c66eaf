package main

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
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
	scheduled := func(id string) []string {
		return []string{"-config", writeFile(t, "rig.toml", "[[segments]]\nwhen = 'caution'\nsequence = '"+id+"'\n")}
	}
	const caption = `{"intent": "overlay.show", "payload": {"overlayId": "caption", "text": "${leader.name} on lap ${lap}"}}, `
	sound := slices.Concat(library(caption+strings.Replace(camera, "007", "${targetDriver}", 1)), scheduled("mine"), []string{"-check"})
	wantText(t, start(t, sound...).succeeds().stderr.String(), "Ready.")
	for name, c := range map[string]struct {
		args []string
		says string
	}{
		"a dead model":       {[]string{"-model", "openai", "-model-url", deadModel.URL, "-planner-model", "small"}, "404"},
		"an unusable file":   {library(`{"intent": "obs.switchScene", "payload": {"sceneName": "Sponsor"}}`), "mine.json: it is not used"},
		"a broken segment":   {append(library(camera+`, {"intent": "system.wait", "payload": {"durationMs": "n/a"}}`), scheduled("mine")...), "expected number"},
		"an unknown segment": {append(library(camera), scheduled("advert")...), "advert"},
		"an unknown graphic": {library(camera + `, {"intent": "overlay.show", "payload": {"overlayId": "sponsr"}}`), "sponsr"},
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
