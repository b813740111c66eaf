//go:build linux

package main

import (
	"bufio"
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/lmutest"
	"github.com/director/director/internal/harness/racegen"
)

// leMans is the second half of a short race in three classes.
func leMans(speed float64) lmutest.Options {
	return lmutest.Options{Race: racegen.Options{Seed: 1, Cars: 9, Classes: 3, Laps: 3}, FromSec: 170, Speed: speed}
}

func TestLeMansUltimateIsDirectedToTheFlag(t *testing.T) {
	if testing.Short() {
		t.Skip("a whole race")
	}
	t.Parallel()
	game := lmutest.New(t, leMans(4))
	game.Set(lmutest.Conditions{Down: true})
	rig := start(t, "-lmu", game.Listen(), "-listen", anyPort)
	rig.awaitNotice("Le Mans Ultimate does not answer")

	// The game comes up in a replay, as a rig that crashed would leave it.
	game.Restart(leMans(4))
	game.ByHand(func(s *lmutest.Screen) { s.Replaying = true })
	game.Set(lmutest.Conditions{})
	rig.awaitNotice("lmu: ready")
	eventually(t, "the live picture", func() bool { return !game.Screen().Replaying })

	rig.awaitSequences(1)
	cars := game.Timing().Cars
	game.Touch(cars[0].Driver, cars[1].Driver)
	rig.desk().press("replay")
	eventually(t, "a seek", func() bool { return len(game.Screen().Seeks) > 0 })
	named := winnersOnAir(rig.desk(), 3)
	rig.stop()

	winners := map[string]string{}
	for _, car := range slices.Backward(game.Truth().Result) {
		winners[map[string]string{"Prototype": "Hypercar", "Sport": "LMP2 ELMS", "GT": "GT3"}[car.Class]] = car.Driver
	}
	if !maps.Equal(named, winners) || game.Screen().Replaying {
		t.Errorf("the overlay named %v, not %v, and the game is left on %+v", named, winners, game.Screen())
	}
}

// winnersOnAir follows the overlay until it has named so many, and returns their drivers by class.
func winnersOnAir(d deskAt, classes int) map[string]string {
	client := http.Client{Timeout: patience}
	response, err := client.Get(d.base + "/events/overlay" + d.query)
	must(d.t, err)
	defer response.Body.Close()
	plate, named := regexp.MustCompile(`"winner":\{[^}]*"className":"([^"]*)"[^}]*"driver":"([^"]*)"`), map[string]string{}
	for events := bufio.NewReader(response.Body); len(named) < classes; {
		line, err := events.ReadString('\n')
		must(d.t, err)
		if found := plate.FindStringSubmatch(line); found != nil {
			named[found[1]] = cmp.Or(named[found[1]], found[2])
		}
	}
	return named
}

func TestLeMansUltimatePassesTheSelfTest(t *testing.T) {
	t.Parallel()
	game := lmutest.New(t, leMans(2))
	printed, _ := selfTestHere(t, exitOK, "-sim", "lmu", "-lmu", game.Listen())
	wantChecks(t, printed, "ok", "simulator", "camera cut", "replay", "return to live", "picture back")
	wantChecks(t, printed, "skipped", "slow motion", "delay")
	if left := game.Screen(); left.Replaying || left.Slot != 0 || left.Camera != "COCKPIT" || len(left.Seeks) != 1 {
		t.Errorf("the game is left on %+v", left)
	}
}

func TestLeMansUltimateIsAChoiceOnTheSetUpPage(t *testing.T) {
	game, home := lmutest.New(t, leMans(1)), t.TempDir()
	// The game's usual port is not this test's to use.
	writeSaved(t, home, "[rig]\nsim = 'demo:sprint'\nlmu = '"+game.Listen()+"'\n")
	page := newcomer{browsertest.Open(t, startAt(t, home).desk().base+"/setup/")}
	page.WaitText("#sim-status", "20 cars")
	page.press("[name=sim][value=lmu]")
	page.WaitText("#sim-status", "9 cars")
	if sent := game.Screen().Commands; sent > 0 {
		t.Errorf("%d commands came before going live", sent)
	}
	page.press("#go-live")
	eventually(t, "the first cut", func() bool { return game.Screen().Commands > 0 })
}
