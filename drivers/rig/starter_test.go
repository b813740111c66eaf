package rig

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

func TestStarterKeepsAnyName(t *testing.T) {
	awkward := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.SampledFrom([]rune("\"'\\\n\r\t#[]=\x00\x1b\x7f\u2028\ufeff"))))
	racetest.Check(t, func(t *rapid.T) {
		scene, name := "Race"+awkward.Draw(t, "scene"), "A"+awkward.Draw(t, "name")+"Z"
		rig := sequence.Rig{Capabilities: sequence.Capabilities{Scenes: []string{scene}}}
		text, err := starter(rig, []timing.Entry{{Number: "007", Driver: name, Account: "12"}})
		if err != nil {
			t.Fatal(err)
		}
		config, err := director.ReadConfig(strings.NewReader(regexp.MustCompile(`(?m)^# (\[\[drivers\]\]$|[\w-]+ = )`).ReplaceAllString(text, "$1")), "rig.toml")
		if err != nil || config.Scenes["main"] != scene || len(config.Drivers) != 1 ||
			config.Drivers[0] != (sequence.Driver{Number: "007", Account: "12", Name: name}) {
			t.Fatalf("read back %+v (%v) from:\n%s", config, err, text)
		}
	})
}
