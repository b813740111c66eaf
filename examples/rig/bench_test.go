//go:build linux

package main

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/director/director/internal/harness/irtest"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/testenv"
)

const (
	// Each iteration watches the rig for window, after it has run for warmUp.
	window, warmUp = 30 * time.Second, 5 * time.Second
	// The race is joined at joinAt seconds, with the field still close, and lasts for ten windows.
	joinAt, leaveAt = 90, 420
)

// BenchmarkFootprint runs the rig's own binary on a race of 64 cars at 60 Hz, in real time.
// The Linux build reads a recording, and the Windows build reads shared memory under Wine.
func BenchmarkFootprint(b *testing.B) {
	field, err := racegen.Custom(racegen.Options{Cars: 64, Classes: 3, Hz: 60, Minutes: 45, Seed: 1})
	must(b, err)
	race := saveRace(b, field, joinAt, leaveAt, nil)
	for _, page := range []string{"none", "overlay", "desk"} {
		b.Run("linux/page="+page, func(b *testing.B) {
			exe := filepath.Join(b.TempDir(), "rig")
			if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", exe, ".").CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, out)
			}
			measure(b, exec.Command(exe, "-sim", race, "-listen", anyPort), page)
		})
		b.Run("wine/page="+page, func(b *testing.B) {
			wine := irtest.NewWine(b)
			exe := wine.Build("examples/rig")
			wine.StartSim(race, joinAt, 1)
			measure(b, exec.Command(testenv.Root(b, ".ci", "wine-exec.sh"), exe, "-sim", "iracing", "-listen", anyPort), page)
		})
	}
}

func measure(b *testing.B, cmd *exec.Cmd, page string) {
	cmd.WaitDelay = time.Second // Wine's services can hold the output open
	rig := startProcess(b, cmd)
	if desk := rig.desk(); page != "none" {
		stream, err := http.Get(desk.base + "/events/" + page)
		must(b, err)
		defer stream.Body.Close()
		if stream.StatusCode != http.StatusOK {
			b.Fatal(stream.Status)
		}
		go func(events io.Reader) { _, _ = io.Copy(io.Discard, events) }(stream.Body)
	}
	time.Sleep(warmUp)
	proc := fmt.Sprintf("/proc/%d/", cmd.Process.Pid)
	before := cpuTime(b, proc)
	for b.Loop() {
		time.Sleep(window)
	}
	b.ReportMetric(100*(cpuTime(b, proc)-before).Seconds()/b.Elapsed().Seconds(), "%core")
	b.ReportMetric(peakMB(b, proc), "peak-MB")
	b.ReportMetric(0, "ns/op")
	rig.stop()
	if !sequenceLine.MatchString(rig.stdout.String()) {
		b.Fatal("the rig directed nothing")
	}
}

// cpuTime is the user and system time of a process, which Linux counts in hundredths of a second.
func cpuTime(b *testing.B, proc string) time.Duration {
	stat := readFile(b, proc+"stat")
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	var ticks int
	for _, field := range fields[11:13] {
		n, err := strconv.Atoi(field)
		must(b, err)
		ticks += n
	}
	return time.Duration(ticks) * 10 * time.Millisecond
}

func peakMB(b *testing.B, proc string) float64 {
	_, after, _ := strings.Cut(readFile(b, proc+"status"), "VmHWM:")
	var kibibytes float64
	_, err := fmt.Sscan(after, &kibibytes)
	must(b, err)
	return kibibytes * 1024 / 1e6
}
