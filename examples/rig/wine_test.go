//go:build linux

package main

import (
	"encoding/json"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/irtest"
)

func live(r irtest.Report) bool { return r.Live }

func showing(car string) func(irtest.Report) bool {
	return func(r irtest.Report) bool { return r.Car == car }
}

func replaying(r irtest.Report) bool { return r.Speed > 0 && r.Time-r.PictureTime > 3 }

func delayed(r irtest.Report) bool { return r.Speed == 1 && math.Abs(r.Time-r.PictureTime-8) < 1 }

func movesCamera(r irtest.Report) bool {
	return r.Command.Kind == irtest.CameraByNumber || r.Command.Kind == irtest.CameraByPosition
}

func awaitStderr(t *testing.T, rig *irtest.Process, text string) {
	t.Helper()
	eventually(t, "the notice "+text, func() bool { return strings.Contains(rig.Stderr(), text) })
}

func pressCtrlC(t *testing.T, rig *irtest.Process, simulator *irtest.StandIn) {
	t.Helper()
	rig.Interrupt()
	must(t, rig.Wait())
	left := simulator.Now()
	left = simulator.Await("a row after the rig has gone", func(r irtest.Report) bool { return r.Time > left.Time })
	if !left.Live || left.Car == "" || !strings.HasPrefix(left.Group, "TV") {
		t.Errorf("the simulator was left on %+v, want a car live from trackside", left.State)
	}
}

// A landing is where a seek was sent, and where the tape first played after it.
type landing struct{ asked, played float64 }

func landings(reports []irtest.Report) (all []landing) {
	asked := -1.0
	for _, r := range reports {
		if r.Command != nil && r.Command.Kind == irtest.Seek {
			asked = float64(r.Command.N) / 1000
		} else if asked >= 0 && !r.Seeking && r.Speed > 0 {
			all, asked = append(all, landing{asked, r.PictureTime}), -1
		}
	}
	return all
}

// replayMoments returns where each replay in a cut list starts.
func replayMoments(t *testing.T, path string) (moments []float64) {
	inReplay := false
	for line := range strings.Lines(readFile(t, path)) {
		var c struct{ ReplayOf *float64 }
		must(t, json.Unmarshal([]byte(line), &c))
		if c.ReplayOf != nil && !inReplay {
			moments = append(moments, *c.ReplayOf)
		}
		inReplay = c.ReplayOf != nil
	}
	return moments
}

func TestSlowSeeksKeepOneSessionLandTheirReplaysAndEndLive(t *testing.T) {
	t.Parallel()
	wine := irtest.NewWine(t)
	exe := wine.Build("examples/rig")
	for delay, home := range map[string]func(irtest.Report) bool{"0s": live, "8s": delayed} {
		cuts, race := filepath.Join(t.TempDir(), "cuts.jsonl"), filepath.Join(t.TempDir(), "race.jsonl")
		simulator := wine.StartSim("sprint", 100, 1, "-seek=3")
		rig := wine.Start(exe, "-sim", "iracing", "-listen", anyPort, "-delay", delay, "-cuts", irtest.WindowsPath(cuts), "-record", irtest.WindowsPath(race))
		desk := findDesk(t, rig.Stdout)
		simulator.Await("the first picture", home)
		desk.press("replay")
		simulator.Await("a replay", func(r irtest.Report) bool { return replaying(r) && !r.Seeking && !home(r) })
		simulator.Await("the way back", func(r irtest.Report) bool { return home(r) && !r.Seeking })
		pressCtrlC(t, rig, simulator)

		landed, moments := landings(simulator.Reports()), replayMoments(t, cuts)
		for _, moment := range moments {
			if !slices.ContainsFunc(landed, func(l landing) bool { return math.Abs(l.played-moment) <= 0.5 }) {
				t.Errorf("delay %s: the replay of %.2f s is not among the landings %.2f", delay, moment, landed)
			}
		}
		ids := slices.Compact(regexp.MustCompile(`"id":"[^"]*"`).FindAllString(readFile(t, race), -1))
		if broken := simulator.Now().BrokenSeeks; len(moments) == 0 || len(ids) != 1 || broken > 0 {
			t.Errorf("delay %s: %d replays, the sessions %s and %d seeks ended early", delay, len(moments), ids, broken)
		}
		t.Logf("delay %s: replays of %.2f, landings %.2f", delay, moments, landed)
		simulator.Kill()
	}
}

func TestWindowsBuildDirectsAStandInSimulator(t *testing.T) {
	t.Parallel()
	wine := irtest.NewWine(t)
	exe, cuts := wine.Build("examples/rig"), filepath.Join(t.TempDir(), "cuts.jsonl")

	// The rig starts before the simulator.
	rig := wine.Start(exe, "-sim", "iracing", "-listen", anyPort, "-cuts", irtest.WindowsPath(cuts))
	awaitStderr(t, rig, "iRacing is not running")
	simulator := wine.StartSim("sprint", 100, 3)
	pictures := map[[2]string]bool{}
	simulator.Await("three shots of the director's choosing", func(r irtest.Report) bool {
		if r.Command != nil && movesCamera(r) {
			pictures[[2]string{r.Car, r.Group}] = true
		}
		return len(pictures) >= 3 && r.InterfaceHidden
	})
	desk := findDesk(t, rig.Stdout)
	for _, car := range []string{"7", "07", "007"} {
		desk.press("take?car=" + car)
		simulator.Await("car "+car, showing(car))
	}
	simulator.Await("the live picture", live)
	desk.press("replay")
	simulator.Await("a replay", replaying)
	simulator.Await("the return to live", live)

	desk.press("replay")
	simulator.Await("a second replay", replaying)
	pressCtrlC(t, rig, simulator)
	wantText(t, readFile(t, cuts), `"car":"007"`, `"replayOf"`)

	commands := len(simulator.Commands())
	check := wine.Start(exe, "-sim", "iracing", "-check")
	must(t, check.Wait())
	if has := decodeCapabilities(t, check.Stdout()); len(has.Drivers) != 20 || !has.Connections["director-iracing"].Connected {
		t.Errorf("-check found %d cars and %v", len(has.Drivers), has.Connections)
	}
	if slices.ContainsFunc(simulator.Commands()[commands:], movesCamera) {
		t.Error("-check moved the camera")
	}

	// The simulator starts before the rig, and crashes.
	rig = wine.Start(exe, "-sim", "iracing", "-listen", anyPort, "-delay", "8s", "-replays=false")
	desk = findDesk(t, rig.Stdout)
	simulator.Await("the delayed picture", delayed)
	awaitStderr(t, rig, "iracing: ready")
	simulator.Kill()
	awaitStderr(t, rig, "stopped sending data")
	simulator.Restart(40)
	simulator.Await("a cut after the restart", func(r irtest.Report) bool { return r.Command != nil && movesCamera(r) })
	simulator.Await("the delayed picture after the restart", delayed)
	desk.press("take?car=007")
	simulator.Await("car 007, delayed, after the restart", func(r irtest.Report) bool { return r.Car == "007" && delayed(r) })
	pressCtrlC(t, rig, simulator)

	if slices.ContainsFunc(simulator.Commands(), func(r irtest.Report) bool { return r.Command.Kind == irtest.EraseTape }) {
		t.Error("the tape was erased")
	}
}
