package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/phase/timing"
)

// uncommented turns on every setting that a starter file offers.
func uncommented(text string) string {
	return regexp.MustCompile(`(?m)^# (\[\[drivers\]\]$|[\w-]+ = )`).ReplaceAllString(text, "$1")
}

func TestInitWritesAFileThatLoadsAndNeverOverwrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rig.toml")
	if printed := start(t, "-init", "-config", path).succeeds().stdout.String(); printed != "" {
		t.Errorf("printed %q as well", printed)
	}
	text := readFile(t, path)
	if printed := start(t, "-init").succeeds().stdout.String(); printed != text {
		t.Errorf("without -config it printed another file:\n%s", printed)
	}
	if config, err := director.LoadConfig(path); err != nil || len(config.Drivers) > 0 {
		t.Errorf("as written it features %v (%v)", config.Drivers, err)
	}

	edited := writeFile(t, "rig.toml", uncommented(text))
	config, err := director.LoadConfig(edited)
	if err != nil || len(config.Drivers) != 20 || config.Style.Transition != "Fade" || len(config.Cameras["pit-lane"]) == 0 {
		t.Errorf("with every line in use: %+v (%v)", config, err)
	}
	wantText(t, start(t, "-check", "-config", edited).succeeds().stderr.String(), "Ready.")

	again := start(t, "-init", "-config", edited)
	if again.wait() != exitFailed || readFile(t, edited) != uncommented(text) {
		t.Error("-init went ahead over an existing file")
	}
	wantText(t, again.stderr.String(), "never overwrites")
}

func TestInitLeavesOutNamesThatPassTheFileLimits(t *testing.T) {
	session, err := json.Marshal(timing.Session{Cars: []timing.Entry{{Number: "1", Driver: strings.Repeat("[", 6000)}}})
	must(t, err)
	race := writeFile(t, "race.jsonl", `{"format":1,"session":`+string(session)+"}\n"+`{"t":1,"laps":[0],"pct":[0.1]}`+"\n")
	rig := start(t, "-init", "-sim", race).succeeds()
	wantText(t, rig.stderr.String(), "left out")
	if _, err := director.ReadConfig(strings.NewReader(rig.stdout.String()), "stdout"); err != nil {
		t.Error(err)
	}
}
