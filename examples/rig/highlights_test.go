package main

import (
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/synthetic"
)

// shortRace records a race of a few minutes, from the grid until a while after the flag.
func shortRace(t *testing.T) string {
	t.Helper()
	race, err := synthetic.Custom(synthetic.Options{Seed: 3, Cars: 10, Minutes: 3})
	must(t, err)
	return saveRace(t, race, 0, wholeRace, nil)
}

func TestHighlightsFollowTheFlagOfTheSavedSetUp(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	writeSaved(t, home, "[rig]\nspeed = 100\nsim = '"+shortRace(t)+"'\n")
	printed := start(t, "-home", home, "-listen", anyPort, "-highlights", "30s").succeeds().stdout.String()
	_, afterStart, _ := strings.Cut(printed, "Highlights: The start")
	wantText(t, afterStart, " wins\n")
}

func TestTheBuiltInWordingsArePrintedWhateverIsSaved(t *testing.T) {
	home := t.TempDir()
	writeSaved(t, home, "not a config file")
	if printed := start(t, "-home", home, "-print-wordings").succeeds().stdout.String(); printed != director.BuiltinWordings() {
		t.Errorf("it printed:\n%s", printed)
	}
}
