package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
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

func TestStarterKeepsAnyName(t *testing.T) {
	awkward := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.SampledFrom([]rune("\"'\\\n\r\t#[]=\x00\x1b\x7f\u2028\ufeff"))))
	racetest.Check(t, func(t *rapid.T) {
		scene, name := "Race"+awkward.Draw(t, "scene"), "A"+awkward.Draw(t, "name")+"Z"
		rig := sequence.Rig{Capabilities: sequence.Capabilities{Scenes: []string{scene}}}
		text, err := starter(rig, []timing.Entry{{Number: "007", Driver: name, Account: "12"}})
		if err != nil {
			t.Fatal(err)
		}
		config, err := director.ReadConfig(strings.NewReader(uncommented(text)), "rig.toml")
		if err != nil || config.Scenes["main"] != scene || len(config.Drivers) != 1 ||
			config.Drivers[0] != (sequence.Driver{Number: "007", Account: "12", Name: name}) {
			t.Fatalf("read back %+v (%v) from:\n%s", config, err, text)
		}
	})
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
