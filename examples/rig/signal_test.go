//go:build linux

package main

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/director/director/drivers/sim/recording"
)

func TestASignalStopsTheRigWithItsFilesWritten(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		dir := t.TempDir()
		cuts, report, kept := filepath.Join(dir, "cuts.jsonl"), filepath.Join(dir, "report.html"), filepath.Join(dir, "race.jsonl.gz")
		rig := startProcess(t, rigCommand("-speed", "50", "-listen", anyPort, "-cuts", cuts, "-report", report, "-record", kept))
		rig.awaitSequences(2)
		must(t, rig.process.Process.Signal(signal))
		rig.succeeds()
		wantWholeFiles(t, cuts, report, kept, 100)
	}
}

func wantWholeFiles(t *testing.T, cuts, report, kept string, leastFrames int) {
	t.Helper()
	if all := readCuts(t, cuts); len(all) < 2 || all[0].Camera == "" {
		t.Errorf("the cuts are %+v", all)
	}
	wantText(t, readFile(t, report), "<!doctype html>", "Dead air")

	var warnings screen
	race, err := recording.Open(kept, &recording.Options{Logger: slog.New(slog.NewTextHandler(&warnings, nil))})
	must(t, err)
	frames := -1
	for ; err == nil; frames++ {
		_, err = race.Next(t.Context())
	}
	if must(t, race.Close()); frames < leastFrames || !errors.Is(err, io.EOF) || warnings.String() != "" {
		t.Errorf("the recording has %d frames, and ends with %v %s", frames, err, &warnings)
	}
}

func TestASecondCtrlCExitsAtOnce(t *testing.T) {
	// Writing to a pipe that no one reads keeps the first from finishing.
	pipe := filepath.Join(t.TempDir(), "cuts")
	must(t, syscall.Mkfifo(pipe, 0o600))
	reader, err := os.OpenFile(pipe, os.O_RDWR, 0)
	must(t, err)
	defer reader.Close()
	must(t, reader.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
	if _, err := reader.Write(make([]byte, 4<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("filling the pipe: %v", err)
	}

	rig := startProcess(t, rigCommand("-speed", "50", "-listen", anyPort, "-cuts", pipe))
	rig.awaitSequences(1)
	rig.interrupt()
	rig.awaitNotice("A second Ctrl-C")
	rig.interrupt()
	if code := rig.wait(); code != exitInterrupted {
		t.Errorf("it ended with code %d, want %d", code, exitInterrupted)
	}
}
