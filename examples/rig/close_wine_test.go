//go:build linux

package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/director/director/internal/harness/irtest"
)

func TestFiveSecondsLeaveTheTapeLiveAndTheFilesWhole(t *testing.T) {
	t.Parallel()
	const windowCloses = 5 * time.Second
	over := make(chan struct{})
	stalled := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-over }))
	defer stalled.Close()
	defer close(over)
	wine, dir := irtest.NewWine(t), t.TempDir()
	exe := wine.Build("examples/rig")
	cuts, report, kept := filepath.Join(dir, "cuts.jsonl"), filepath.Join(dir, "report.html"), filepath.Join(dir, "race.jsonl.gz")
	simulator := wine.StartSim("sprint", 100, 1, "-seek=8")
	rig := wine.Start(exe, "-sim", "iracing", "-listen", anyPort, "-home", irtest.WindowsPath(dir), "-server", stalled.URL, "-session", "one",
		"-config", irtest.WindowsPath(writeFile(t, "rig.toml", "[secrets]\nserverToken = 'token'")),
		"-cuts", irtest.WindowsPath(cuts), "-report", irtest.WindowsPath(report), "-record", irtest.WindowsPath(kept))
	desk := findDesk(t, rig.Stdout)
	simulator.Await("the first picture", live)
	desk.press("replay")
	simulator.Await("a seek", func(r irtest.Report) bool { return r.Command != nil && r.Command.Kind == irtest.Seek })

	rig.Interrupt()
	time.Sleep(windowCloses)
	rig.Kill()

	ended := simulator.Now()
	if left := simulator.Await("the end of the seek", func(r irtest.Report) bool { return r.Time > ended.Time && !r.Seeking }); !left.Live {
		t.Errorf("the simulator was left on %+v", left.State)
	}
	wantWholeFiles(t, cuts, report, kept, 30)
}
