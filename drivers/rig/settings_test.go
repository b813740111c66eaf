package rig

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func withOwnKeys() *Settings {
	return NewSettings(Simulator{Name: "karts", Settings: []Setting{{Key: "karts"}, {Key: "kartsPassword", Variable: "KARTS_PASSWORD"}}})
}

func TestSettingsAreReadAsTypedAndSavedWhole(t *testing.T) {
	const own = `
[Rig]
KARTS = 9000
seed = "18446744073709551615"
delay = "8 s"
replays = "False"
model_budget = 1000000
library = 'one.json'
record = 'C:\temp\new.jsonl'
voice = ""
[secrets]
karts_password = ' pass"word'
`
	path := save(t, filepath.Join(t.TempDir(), "rig.toml"), read(t, "../../testdata/centre.toml")+own)
	first, err := withOwnKeys().read(path, nil)
	must(t, err)
	if first.Own["karts"] != "9000" || first.Own["kartsPassword"] != ` pass"word` || first.Delay != 8*time.Second || first.Replays || first.inForce().Sim != "karts" {
		t.Errorf("read %+v", first)
	}
	_, err = first.save()
	must(t, err)
	second, err := withOwnKeys().read(path, nil)
	must(t, err)
	if diff := cmp.Diff(first, second, cmpopts.IgnoreUnexported(Settings{})); diff != "" {
		t.Errorf("(-typed +saved):\n%s", diff)
	}
}

func TestMistakesInTheSettingsAreNamedWithoutTheirValue(t *testing.T) {
	const webhook = "'https://discord.com/api/webhooks/1/hunter2'"
	for text, says := range map[string]string{
		"[rig]\nrecord = \"C:\\temp\\race\"":      "record: a backslash",
		"sim = 'iracing'":                         "belongs under [rig]",
		"[rig]\ndelay = 8":                        "rig.delay: must be a time with its unit",
		"[rig]\nentires = 'a.csv'":                `did you mean "entries"?`,
		"[rig]\nseed = 1\nSeed = 2":               "given twice",
		"[rig]\ndiscord = " + webhook:             "under [secrets]",
		"[rig]\nobs = " + webhook:                 "under [secrets]",
		"[rig]\nlibrary = [" + webhook + "]":      "under [secrets]",
		"[rig]\ndiscordWebhookUrl = " + webhook:   "under [secrets]",
		"[rig]\nkartsPassword = 'hunter2'":        "under [secrets]",
		"[secrets]\nobsPasword = 'hunter2'":       `did you mean "obsPassword"?`,
		"[secrets]\nobsPassword = hunter2":        "text needs quotes",
		"[secrets]\nobsPassword = 'a'hunter2'":    "rig.toml:2: ",
		"[secrets]\nobsPassword = 1e99999":        "rig.toml:2: ",
		"[secrets]\nobsPassword = ['hunter2', 1]": "a single value",
	} {
		err := withOwnKeys().Load(save(t, filepath.Join(t.TempDir(), "rig.toml"), text))
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "hunter") || strings.Contains(err.Error(), "99999") {
			t.Errorf("%q: %v, want %q", text, err, says)
		}
	}
}

func TestAProgramThatSharesTheFileTakesOnlyItsKeys(t *testing.T) {
	path := save(t, filepath.Join(t.TempDir(), "rig.toml"), "[rig]\nseed = 4\ncuts = 'a'\nkarts = 1\n[secrets]\nkartsPassword = 'b'\ngeminiApiKey = 'c'\n")
	s := NewSettings()
	if must(t, s.Load(path, "seed")); s.Seed != 4 || s.Cuts != "" || s.Secrets.GeminiKey != "c" {
		t.Errorf("read %+v", s)
	}
}
