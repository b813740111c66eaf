//go:build linux

package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/internal/harness/obstest"
	"github.com/director/director/internal/harness/testenv"
)

func wantChecks(t *testing.T, out, outcome string, names ...string) {
	t.Helper()
	for _, name := range names {
		if !regexp.MustCompile(`(?m)^` + outcome + ` +` + name + ` `).MatchString(out) {
			t.Errorf("%s is not %s in:\n%s", name, outcome, out)
		}
	}
}

// selfTestHere runs -selftest in a folder of its own, and returns the one file that it leaves there.
func selfTestHere(t *testing.T, wantCode int, args ...string) (printed, report string) {
	t.Helper()
	cmd := rigCommand(append(args, "-selftest")...)
	cmd.Dir = t.TempDir()
	rig := startProcess(t, cmd)
	code := rig.wait()
	files, err := filepath.Glob(filepath.Join(cmd.Dir, "*"))
	if must(t, err); code != wantCode || len(files) != 1 {
		t.Fatalf("the self-test ended with code %d and left %q", code, files)
	}
	wantText(t, rig.stdout.String(), files[0])
	return rig.stdout.String(), readFile(t, files[0])
}

func TestSelfTestWithNothingToTryFails(t *testing.T) {
	t.Parallel()
	printed, report := selfTestHere(t, exitFailed)
	wantText(t, printed, "there is no simulator", "nothing to try")
	wantChecks(t, report, "skipped", "simulator", "OBS switch", "spoken line")
}

func TestSelfTestWithRealOBS(t *testing.T) {
	testenv.Program(t, "espeak-ng")
	studio := obstest.Start(t, raceScene, replayScene)
	t.Setenv("OBS_PASSWORD", studio.Password)

	t.Run("a spoken line", func(t *testing.T) {
		printed, report := selfTestHere(t, exitOK, "-obs", studio.Addr, "-speech", "local")
		wantChecks(t, printed, "ok", "OBS switch")
		wantChecks(t, printed, "warning", "spoken line")
		wantText(t, report, `unheard in "Race"`)
		if changes := studio.Changes(); !slices.Equal(changes, []string{replayScene, raceScene}) || strings.Contains(report, studio.Password) {
			t.Errorf("OBS showed %q, and the report is:\n%s", changes, report)
		}
	})

	wine := irtest.NewWine(t)
	exe := wine.Build("examples/rig")
	simulator := wine.StartSim("sprint", 100, 1, "-seek=2")
	simulator.Look("07", "Chase")
	simulator.Await("the user's own shot", showing("07"))
	rig := wine.Start(exe, "-selftest", "-obs", studio.Addr)
	if err := rig.Wait(); err != nil {
		t.Errorf("the self-test ended with %v", err)
	}
	t.Log(rig.Stdout())
	wantChecks(t, rig.Stdout(), "ok", "simulator", "camera cut", "replay", "return to live", "slow motion", "delay", "picture back", "OBS switch")
	if left := simulator.Now(); !left.Live || left.Car != "07" || left.Group != "Chase" || left.InterfaceHidden || studio.Program(t) != raceScene {
		t.Errorf("the simulator was left on %+v, and OBS on %q", left.State, studio.Program(t))
	}
	simulator.Kill()

	wine.StartSim("sprint", 100, 1, "-deaf")
	rig = wine.Start(exe, "-selftest")
	if rig.Wait() == nil {
		t.Error("the self-test passed a simulator that ignores commands")
	}
	t.Log(rig.Stdout())
	wantChecks(t, rig.Stdout(), "FAILED", "camera cut")
	wantChecks(t, rig.Stdout(), "ok", "picture back")
	wantText(t, rig.Stdout(), "ignoring commands", "administrator")
}
