//go:build linux

package main

import (
	"math"
	"path/filepath"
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
