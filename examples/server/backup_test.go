package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// backUpBy runs the command in a process of its own, as a nightly job would.
func backUpBy(t *testing.T, db, copyPath string) (said string, err error) {
	path, err := binary()
	check(t, err)
	out, err := exec.CommandContext(t.Context(), path, "-db", db, "-backup", copyPath).CombinedOutput()
	return string(out), err
}

// wantSessions starts a server on the one file alone, with no token but those that it holds.
func wantSessions(t *testing.T, file string, ids []string) {
	t.Helper()
	data, err := os.ReadFile(file)
	check(t, err)
	alone := filepath.Join(t.TempDir(), "restored.db")
	check(t, os.WriteFile(alone, data, 0o600))
	restored := start(t, "", "-db", alone)
	defer restored.kill()
	restored.token = adminToken
	for _, id := range ids {
		restored.must("GET /api/sessions/"+id, nil)
	}
}

func TestABackupUnderLoadHoldsEveryAcknowledgedWrite(t *testing.T) {
	dir := t.TempDir()
	db := filepath.Join(dir, "race-control.db")
	server := start(t, adminToken, "-db", db)
	var mu sync.Mutex
	var made []string
	acknowledged := func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(made)
	}
	var writers sync.WaitGroup
	defer writers.Wait()
	defer server.kill()
	for range 4 {
		writers.Go(func() {
			for {
				status, reply, err := server.try(web, "POST /api/sessions", object{"name": "Heat", "summary": strings.Repeat("x", 2000)})
				if err != nil {
					return
				} else if status != 201 {
					t.Errorf("a write was refused during a backup: %d %s", status, reply)
					return
				}
				mu.Lock()
				made = append(made, read[struct{ RaceSessionID string }](t, reply).RaceSessionID)
				mu.Unlock()
			}
		})
	}
	backups := map[string][]string{}
	take := func() (writtenMeanwhile int) {
		name, before := filepath.Join(dir, fmt.Sprintf("it's backup %d.db", len(backups))), acknowledged()
		if said, err := backUpBy(t, db, name); err != nil {
			t.Fatal(said, err)
		}
		backups[name] = before
		return len(acknowledged()) - len(before)
	}
	eventually(t, "there is something to lose", func() bool { return len(acknowledged()) > 100 })
	eventually(t, "writes overlap a backup", func() bool { return take() > 0 })
	// After a kill, the latest writes are only in the log.
	server.kill()
	writers.Wait()
	take()
	for name, ids := range backups {
		t.Logf("%s must hold %d sessions", filepath.Base(name), len(ids))
		wantSessions(t, name, ids)
	}
}

func TestABackupHarmsNothing(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	old, err := os.ReadFile("../../drivers/racecontrol/testdata/format1.db")
	check(t, err)
	check(t, os.WriteFile(in("old.db"), old, 0o600))
	check(t, os.WriteFile(in("notes.txt"), []byte(strings.Repeat("notes ", 200)), 0o600))
	for _, c := range []struct{ db, copy, want string }{
		{in("missing.db"), in("copy.db"), "no such database"},
		{in("notes.txt"), in("copy.db"), "not a director database"},
		{in("old.db"), in("old.db"), "name a new file"},
		{in("old.db"), in("notes.txt"), "name a new file"},
		{in("old.db"), in("nowhere/copy.db"), "folder does not exist"},
		{"postgres://me:secret@db.invalid/x", in("copy.db"), "pg_dump"},
	} {
		if said, err := backUpBy(t, c.db, c.copy); err == nil || !strings.Contains(said, c.want) || strings.Contains(said, "secret") {
			t.Errorf("%s to %s: %v %s", c.db, c.copy, err, said)
		}
	}
	_, err = backUpBy(t, in("old.db"), in("copy.db"))
	check(t, err)
	after, err := os.ReadFile(in("old.db"))
	check(t, err)
	if files, _ := filepath.Glob(in("*")); len(files) != 3 || !slices.Equal(old, after) {
		t.Errorf("the database was changed, or there are stray files: %q", files)
	}
	wantSessions(t, in("copy.db"), nil)
}

func TestAClosedTerminalStopsTheServerCleanly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no hang-up signal")
	}
	if len(stopSignals()) < 3 {
		t.Skip("the tests run under nohup, so the server would ignore the signal too")
	}
	db := filepath.Join(t.TempDir(), "race-control.db")
	server := start(t, adminToken, "-db", db)
	id := server.newSession()
	check(t, server.Process.Signal(syscall.SIGHUP))
	check(t, server.Wait())
	wantSessions(t, db, []string{id})
}
