package main

import (
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// decodeCapabilities refuses anything beside the one JSON object.
func decodeCapabilities(t testing.TB, stdout string) (has sequence.Capabilities) {
	t.Helper()
	must(t, json.Unmarshal([]byte(stdout), &has))
	return has
}

func TestCheckReadsImagesOfIRacing(t *testing.T) {
	for _, name := range []string{"daytona-practice-2021", "mugello-72-slots", "sebring-61-cars"} {
		t.Run(name, func(t *testing.T) {
			var want struct {
				Track        string
				CameraGroups []timing.CameraGroup
				Cars         []struct{ Number, Driver string }
			}
			must(t, json.Unmarshal([]byte(readFile(t, testenv.Shared(t, "iracing", name+".expected.json"))), &want))
			check := start(t, "-check", "-iracing-dump", testenv.Shared(t, "iracing", name+".bin.gz")).succeeds()
			has := decodeCapabilities(t, check.stdout.String())
			if diff := cmp.Diff(want.CameraGroups, has.CameraGroups); diff != "" {
				t.Errorf("cameras (-want +got):\n%s", diff)
			}
			var cars []struct{ Number, Driver string }
			for _, d := range has.Drivers {
				cars = append(cars, struct{ Number, Driver string }{d.CarNumber, d.UserName})
			}
			if diff := cmp.Diff(want.Cars, cars); diff != "" {
				t.Errorf("cars (-want +got):\n%s", diff)
			}
			if rig := (sequence.Rig{Capabilities: has}); !has.Connections["director-iracing"].Connected || !rig.Serves(sequence.IntentShowLiveCam) {
				t.Errorf("iRacing is not among %v", has.Connections)
			}
			wantText(t, check.stderr.String(), want.Track, fmt.Sprintf("%d cars", len(want.Cars)))
		})
	}
}

func TestCheckNamesMisfitsAndWarnsOfDelay(t *testing.T) {
	config := writeFile(t, "rig.toml", "[cameras]\naerial = [\"Blmp\"]\n[[drivers]]\nnumber = \"999\"\nonboard = \"Seat 1\"\n")
	check := start(t, "-check", "-config", config, "-delay", "8s").succeeds()
	wantText(t, check.stderr.String(), `no camera "Blmp"; did you mean "Blimp"?`, `car "999" is not in this session`,
		"overlays and commentators 8s ahead", "onboardDelayed", "add -obs", "Missing: 0. Warnings: 4.")
	if has := decodeCapabilities(t, check.stdout.String()); len(has.Drivers) != 20 {
		t.Errorf("%d cars, want the demo's 20", len(has.Drivers))
	}

	clean := start(t, "-check").succeeds().stderr.String()
	if strings.Contains(clean, "delay") || !strings.HasSuffix(clean, "Ready.\n") {
		t.Errorf("with nothing wrong:\n%s", clean)
	}
}

func TestCheckNamesWhatATranslationLacks(t *testing.T) {
	german := writeFile(t, "de.toml", "winner = ['${target.name} gewinnt das Rennen, und zwar verdient!']\n")
	wantText(t, start(t, "-check", "-wordings", german).succeeds().stderr.String(), "another language", "lines and captions", "label-battle", "Warnings: 2.")
}

// silentGame takes what is meant for ACC, and never answers.
func silentGame(t testing.TB) net.PacketConn {
	t.Helper()
	game, err := net.ListenPacket("udp", anyPort)
	must(t, err)
	t.Cleanup(func() { game.Close() })
	must(t, game.SetReadDeadline(time.Now().Add(patience)))
	return game
}

func TestCheckSaysHowToMendWhatIsMissing(t *testing.T) {
	t.Setenv("ACC_PASSWORD", "watch-secret")
	t.Setenv("ACC_COMMAND_PASSWORD", "steer-secret")
	game := silentGame(t)
	noOBS, err := net.Listen("tcp", anyPort)
	must(t, err)
	must(t, noOBS.Close())

	check := start(t, "-check", "-acc", game.LocalAddr().String(), "-obs", noOBS.Addr().String(), "-delay", "5s").succeeds()
	said := check.stderr.String()
	wantText(t, said, "MISSING  timing", "MISSING  acc", "MISSING  obs", "cannot reach OBS", "cannot hold its picture back", "Missing: 4.")
	has := decodeCapabilities(t, check.stdout.String())
	if _, listed := has.Connections["director-acc"]; !listed || slices.ContainsFunc(has.Intents, func(c sequence.Capability) bool {
		return c.Active && c.ExtensionID != "director-overlay"
	}) {
		t.Errorf("with nothing connected: %+v", has)
	}

	datagram := make([]byte, 512)
	_, _, err = game.ReadFrom(datagram)
	must(t, err)
	if watch, steer := strings.Index(string(datagram), "watch-secret"), strings.Index(string(datagram), "steer-secret"); watch < 0 || steer < watch {
		t.Errorf("the game was sent %q, want the connection password and then the command password", datagram)
	}
	if strings.Contains(said, "-secret") {
		t.Errorf("a password was printed:\n%s", said)
	}
}

func TestAWebhookOnTheCommandLineIsNotRepeated(t *testing.T) {
	const webhook = "https://discord.com/api/webhooks/123/hunter-2_hunter"
	for _, args := range [][]string{{"-discord", webhook}, {"-discord=" + webhook}, {"-server", webhook}} {
		var out strings.Builder
		if code := run(t.Context(), args, nil, &out, &out); code != exitUsage || strings.Contains(out.String(), "hunter") {
			t.Errorf("exit %d: %s", code, &out)
		}
	}
}
