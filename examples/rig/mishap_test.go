//go:build linux

package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/director/director/drivers/sim/recording"
)

// A night is the files of a broadcast.
type night struct{ record, cuts, report string }

func newNight(t *testing.T, record string) night {
	dir := t.TempDir()
	return night{filepath.Join(dir, record), filepath.Join(dir, "cuts.jsonl"), filepath.Join(dir, "report.html")}
}

func (n night) args(more ...string) []string {
	return append([]string{"-listen", anyPort, "-record", n.record, "-cuts", n.cuts, "-report", n.report}, more...)
}

func (n night) start(t *testing.T) *running {
	return startProcess(t, rigCommand(n.args("-speed", "15")...))
}

// wantUpTo checks that each file can be read, and reaches a time of the race.
func (n night) wantUpTo(t *testing.T, reached float64) {
	t.Helper()
	kept, err := recording.Open(n.record, nil)
	must(t, err)
	wantRecordingUpTo(t, kept, reached)
	if cuts := readCuts(t, n.cuts); cuts[len(cuts)-1].T < reached {
		t.Errorf("the cut list ends at %v, before %v", cuts[len(cuts)-1].T, reached)
	}
	wantText(t, readFile(t, n.report), "<!doctype html>", "</html>")
}

// wantRecordingUpTo checks that a recording has every frame of the demo from its start to a time.
func wantRecordingUpTo(t *testing.T, kept *recording.Reader, reached float64) {
	t.Helper()
	demo := sprint(t)
	defer kept.Close()
	for last := 0.0; ; {
		got, err := kept.Next(t.Context())
		if errors.Is(err, io.EOF) && last >= reached {
			return
		} else if err != nil {
			t.Fatalf("after %v of %v: %v", last, reached, err)
		}
		want, err := demo.Next(t.Context())
		if must(t, err); got.Frame.Time < want.Frame.Time-0.01 || got.Frame.Time > want.Frame.Time+0.01 {
			t.Fatalf("after %v comes the frame of %v, want %v", last, got.Frame.Time, want.Frame.Time)
		}
		last = got.Frame.Time
	}
}

// earlier returns the files that were moved aside.
func (n night) earlier(t *testing.T) night {
	t.Helper()
	find := func(path string) string {
		stem, extension, _ := strings.Cut(filepath.Base(path), ".")
		found, err := filepath.Glob(filepath.Join(filepath.Dir(path), stem+".*-*."+extension))
		if err != nil || len(found) != 1 {
			t.Fatalf("beside %s are %q (%v), want one earlier file", path, found, err)
		}
		return found[0]
	}
	return night{find(n.record), find(n.cuts), find(n.report)}
}

func TestAKilledRigLeavesItsFilesAndARerunKeepsThem(t *testing.T) {
	t.Parallel()
	files := newNight(t, "race.jsonl.gz")
	rig := files.start(t)
	rig.awaitSequences(2)
	reached := rig.reached()

	second := start(t, files.args()...)
	if second.wait() != exitFailed {
		t.Error("a second rig was given the first one's files")
	}
	wantText(t, second.stderr.String(), "another rig")

	time.Sleep(5 * time.Second) // what came in these may be lost
	must(t, rig.process.Process.Kill())
	rig.wait()
	files.wantUpTo(t, reached)

	again := files.start(t)
	again.awaitSequences(1)
	again.stop()
	wantText(t, again.stderr.String(), "The earlier "+files.record+" is kept as")
	files.earlier(t).wantUpTo(t, reached)
	files.wantUpTo(t, 0)
}

func TestAClosedTerminalEndsTheRigWithItsFilesWhole(t *testing.T) {
	t.Parallel()
	files := newNight(t, "race.jsonl")
	rig := files.start(t)
	rig.awaitSequences(2)
	reached := rig.reached()
	for range 2 {
		_ = rig.process.Process.Signal(syscall.SIGHUP) // it may have ended at the first
	}
	rig.succeeds()
	files.wantUpTo(t, reached)
}

func TestARigThatSeesNoRaceLeavesLastWeeksFilesAlone(t *testing.T) {
	t.Parallel()
	files := newNight(t, "race.jsonl.gz")
	paths := []string{files.cuts, files.record, files.report}
	for _, path := range paths {
		must(t, os.WriteFile(path, []byte("last week's"), 0o600))
	}
	silence, feed := io.Pipe()
	defer feed.Close()
	rig := startReading(t, silence, files.args("-sim", "-")...)
	rig.desk()
	rig.stop()
	left, err := filepath.Glob(filepath.Join(filepath.Dir(files.cuts), "*"))
	if err != nil || !slices.Equal(left, paths) {
		t.Errorf("the folder holds %q (%v)", left, err)
	}
	for _, path := range paths {
		wantText(t, readFile(t, path), "last week's")
	}
}

// limitFiles lets none of a rig's files grow past a size, which it meets as it would a full disk.
func (r *running) limitFiles(size uint64) {
	r.t.Helper()
	var limit unix.Rlimit
	must(r.t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	limit.Cur = min(size, limit.Max)
	must(r.t, unix.Prlimit(r.process.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func TestAFullDiskIsToldAtOnceAndTheFilesCatchUp(t *testing.T) {
	t.Parallel()
	files := newNight(t, "race.jsonl")
	rig := files.start(t)
	rig.awaitSequences(2)
	eventually(t, "a cut list", func() bool { _, err := os.Stat(files.cuts); return err == nil })

	// The recording runs out of room in the middle of a line, and then there is room for nothing.
	rig.limitFiles(uint64(len(readFile(t, files.record))) + 50_001)
	rig.awaitNotice("the recording: " + files.record + " cannot be written")
	rig.limitFiles(1)
	rig.awaitNotice("the cut list: " + files.cuts + " cannot be written")
	rig.desk().awaitText("race.jsonl cannot be written")
	rig.awaitSequences(2)
	if len(readCuts(t, files.cuts)) == 0 {
		t.Error("the full disk emptied the cut list")
	}

	rig.limitFiles(unix.RLIM_INFINITY)
	rig.awaitNotice("The files are being written again.")
	reached := rig.reached()
	rig.stop()
	files.wantUpTo(t, reached)
}

func TestAStalledDriveHoldsUpNothing(t *testing.T) {
	t.Parallel()
	files := newNight(t, "race.jsonl")
	// A pipe that is not being read stalls its writer as a lost network drive does.
	must(t, syscall.Mkfifo(files.record, 0o600))
	rig := files.start(t)
	drive, err := os.Open(files.record)
	must(t, err)
	defer drive.Close()
	var written screen
	_, err = io.CopyN(&written, drive, 200_000)
	must(t, err)

	rig.awaitNotice("its drive is not answering")
	rig.desk().awaitText("its drive is not answering")
	rig.awaitSequences(2)
	rig.desk().press("take?car=007")
	eventually(t, "the take", func() bool { return strings.Contains(rig.stdout.String(), "taken by the operator") })
	reached := rig.reached()

	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(&written, drive)
		copied <- err
	}()
	rig.awaitNotice("The files are being written again.")
	rig.stop()
	must(t, <-copied)
	wantRecordingUpTo(t, recording.NewReader(strings.NewReader(written.String()), "the pipe", nil), reached)
}

func TestARestartKeepsTheModeAndTheFeaturedDrivers(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	rig := startProcess(t, rigCommand("-home", home, "-listen", anyPort))
	rig.desk().press("feature?car=007")
	rig.desk().press("mode?to=off")
	eventually(t, "the mode on disk", func() bool {
		saved, _ := filepath.Glob(filepath.Join(home, "operator-*.json"))
		return len(saved) == 1 && strings.Contains(readFile(t, saved[0]), `"off"`)
	})
	must(t, rig.process.Process.Kill())
	rig.wait()

	again := start(t, "-home", home, "-listen", anyPort)
	again.desk().awaitText(`"mode":"off"`)
	wantText(t, again.stdout.String(), "As before the restart", "#007")
	start(t, "-home", home, "-listen", anyPort, "-sim", "demo:oval").desk().awaitText(`"mode":"auto"`)
}
