//go:build linux

package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/director/director/internal/harness/irtest"
)

func TestTheWindowsBuildIsSetUpOnItsPageAndSurvivesACrash(t *testing.T) {
	t.Parallel()
	wine := irtest.NewWine(t)
	exe, home := wine.Build("examples/rig"), t.TempDir()
	doubleClick := func() *irtest.Process { return wine.Start(exe, "-home", irtest.WindowsPath(home), "-listen", anyPort) }
	races := filepath.Join(home, "races")
	files := night{filepath.Join(races, "race.jsonl.gz"), filepath.Join(races, "cuts.jsonl"), filepath.Join(races, "report.html")}
	commanded := func(r irtest.Report) bool { return r.Command != nil && movesCamera(r) }
	written := func() bool {
		found, _ := filepath.Glob(filepath.Join(races, "[^.]*"))
		return slices.Contains(found, files.cuts) && slices.Contains(found, files.report)
	}

	simulator, rig := wine.StartSim("sprint", 100, 3), doubleClick()
	page := findDesk(t, rig.Stdout)
	page.do("save", `{"rig": {"sim": "iracing"}, "keepRaces": true}`)
	eventually(t, "the entry list", func() bool { return len(page.setupState().Cars) == 20 })
	if slices.ContainsFunc(simulator.Commands(), commanded) {
		t.Error("the camera was moved before going live")
	}
	page.do("selftest", "")
	eventually(t, "the self-test's end", func() bool { return !page.setupState().Trial.Running })
	if trial := page.setupState().Trial; !trial.Passed {
		t.Error(trial.Text)
	}
	page.do("live", "")
	simulator.Await("a cut", commanded)
	eventually(t, "the files", written)

	second := doubleClick()
	awaitStderr(t, second, "another rig")
	second.Kill()
	rig.Kill()

	again := doubleClick()
	simulator.Await("a cut after the restart", commanded)
	for _, name := range []string{"race.jsonl.gz", "cuts.jsonl", "report.html"} {
		awaitStderr(t, again, name+" is kept as")
	}
	pressCtrlC(t, again, simulator)
	if len(readCuts(t, files.earlier(t).cuts)) == 0 {
		t.Error("the first half's cut list is empty")
	}
}
