package rig_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/simtest"
	"github.com/director/director/internal/harness/racetest"
)

func TestTheExamplesSimulatorKeepsTheContract(t *testing.T) {
	t.Parallel()
	simtest.Run(t, func(t *testing.T) sim.Source { return racetest.Must(openKarts(rig.Launch{}))(t) })
}

func TestASimulatorsOwnFlagChoosesItAndReachesIt(t *testing.T) {
	t.Parallel()
	club := rig.Simulator{Name: "karts", Open: openKarts, Settings: []rig.Setting{{Key: "karts-track"}}}
	settings, flags := rig.NewSettings(club), flag.NewFlagSet("", flag.ContinueOnError)
	settings.AddFlags(flags)
	if err := flags.Parse([]string{"-karts-track", "Ash Hill"}); err != nil {
		t.Fatal(err)
	}
	report := racetest.Must(racetest.Must(rig.New(settings, nil))(t).Check(t.Context()))(t)
	if found := report.Findings[0].Detail; found != "race at Ash Hill, 3 cars" {
		t.Errorf("the check found %q", found)
	}

	club.Settings[0].Key = "OBS"
	if _, err := rig.New(rig.NewSettings(club), nil); err == nil || !strings.Contains(err.Error(), "key is taken") {
		t.Errorf("a key that is the rig's own: %v", err)
	}
}
