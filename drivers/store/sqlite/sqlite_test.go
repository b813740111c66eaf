package sqlite_test

import (
	"bufio"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/sqlite"
	"github.com/director/director/drivers/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "race.db") }

func open(t *testing.T, path string) *sqlite.Store {
	t.Helper()
	s, err := sqlite.Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// runSQL returns the connection still open.
func runSQL(t *testing.T, path, script string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Exec(script)
	must(t, err)
	return db
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, newPath(t)) })
}

func TestRefusedFilesAreUntouched(t *testing.T) {
	const foreign, newer = "not a director database", "upgrade the program"
	const upgrade = "INSERT INTO director_migrations (version_id, is_applied) VALUES (999, 1)"
	text := func(content string) func(*testing.T, string) {
		return func(t *testing.T, path string) { must(t, os.WriteFile(path, []byte(content), 0o600)) }
	}
	for name, c := range map[string]struct {
		create func(t *testing.T, path string)
		want   string
	}{
		"one byte": {text("\n"), foreign},
		"notes":    {text(strings.Repeat("Stay with the leaders.\n", 400)), foreign},
		"another program's": {func(t *testing.T, path string) {
			must(t, runSQL(t, path, "CREATE TABLE laps (time)").Close())
		}, foreign},
		"another program's, with a log left by a crash": {func(t *testing.T, path string) {
			live := newPath(t)
			runSQL(t, live, "PRAGMA journal_mode = WAL; CREATE TABLE laps (time)")
			for _, suffix := range []string{"", "-wal"} {
				data, err := os.ReadFile(live + suffix)
				must(t, err)
				must(t, os.WriteFile(path+suffix, data, 0o600))
			}
		}, foreign},
		"newer": {func(t *testing.T, path string) {
			must(t, open(t, path).Close())
			must(t, runSQL(t, path, upgrade).Close())
		}, newer},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			c.create(t, path)
			files := func() map[string][]byte {
				contents := map[string][]byte{}
				for _, suffix := range []string{"", "-wal", "-journal"} {
					contents[suffix], _ = os.ReadFile(path + suffix)
				}
				return contents
			}
			before := files()
			if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("Open = %v, want %q", err, c.want)
			}
			if !cmp.Equal(before, files()) {
				t.Error("the files changed")
			}
		})
	}
}

func TestBadPaths(t *testing.T) {
	for path, want := range map[string]string{
		"":                                  "name a file",
		":memory:":                          "memory store",
		t.TempDir():                         "is a folder",
		filepath.Join(newPath(t), "sub.db"): "folder does not exist",
	} {
		if _, err := sqlite.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%q) = %v, want %q", path, err, want)
		}
	}
}

func TestPathIsTakenLiterally(t *testing.T) {
	t.Chdir(t.TempDir())
	name := "Nürburgring #1 %41&.db"
	if runtime.GOOS != "windows" {
		name += "?mode=memory"
	}
	must(t, open(t, name).Close())
	entries, err := os.ReadDir(".")
	must(t, err)
	info, err := os.Stat(name)
	must(t, err)
	if len(entries) != 1 || info.Size() == 0 {
		t.Errorf("the folder holds %v, and the database %d bytes", entries, info.Size())
	}
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v lets others read it", info.Mode())
	}
}

func TestServersStartTogether(t *testing.T) {
	const servers = 8
	path := newPath(t)
	var starting sync.WaitGroup
	for range servers {
		starting.Go(func() {
			s, err := sqlite.Open(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			if err := s.Put(t.Context(), store.Document{Version: store.AnyVersion}); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	if doc, err := open(t, path).Get(t.Context(), store.Key{}); err != nil || doc.Version != servers {
		t.Errorf("version %d, %v; want one write from each of %d", doc.Version, err, servers)
	}
}

func TestSweepRemovesRows(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	docs := []store.Document{{}}
	for i := range 450 {
		docs = append(docs, store.Document{Key: store.Key{ID: fmt.Sprint(i)}, Expires: time.Unix(1, 0)})
	}
	must(t, s.Put(t.Context(), docs...))
	must(t, s.Sweep(t.Context()))
	var rows int
	must(t, runSQL(t, path, "SELECT 1").QueryRow("SELECT COUNT(*) FROM director_documents").Scan(&rows))
	if rows != 1 {
		t.Errorf("%d rows remain, want 1", rows)
	}
}

// The test runs itself as a writer that prints a line after each Put, and kills it.
func TestAcknowledgedWritesSurviveAKill(t *testing.T) {
	const variable = "DIRECTOR_TEST_WRITE_TO"
	left, right := store.Key{ID: "left"}, store.Key{ID: "right"}
	if path := os.Getenv(variable); path != "" {
		for s := open(t, path); ; fmt.Println("written") {
			must(t, s.Put(t.Context(),
				store.Document{Key: left, Version: store.AnyVersion}, store.Document{Key: right, Version: store.AnyVersion}))
		}
	}
	path := newPath(t)
	var acknowledged int64
	for round := int64(1); round <= 3; round++ {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		writer.Env = append(os.Environ(), variable+"="+path)
		output, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		goal := acknowledged + 40
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if lines.Text() != "written" {
				t.Fatalf("the writer said %q", lines.Text())
			}
			if acknowledged++; acknowledged == goal {
				must(t, writer.Process.Kill())
			}
		}
		_ = writer.Wait()

		s := open(t, path)
		docs, err := s.List(t.Context(), store.Query{})
		must(t, err)
		if acknowledged < goal || len(docs) != 2 || docs[0].Version != docs[1].Version || docs[0].Version < acknowledged {
			t.Fatalf("after %d acknowledged writes the file holds %v", acknowledged, docs)
		}
		must(t, s.Close())
	}
}
