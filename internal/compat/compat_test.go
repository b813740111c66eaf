package compat_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/sqlite"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/sequence"
)

var makeIn = flag.String("make", "", "make this version's files in a `folder` that has a rig.toml and a sequence.json")

// A folder holds one version's files.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// readers give all that a file holds, by its name.
var readers = map[string]func(*testing.T, folder) any{
	"rig.toml":      func(t *testing.T, f folder) any { return f.config(t) },
	"sequence.json": func(t *testing.T, f folder) any { return f.sequence(t) },
	"race.jsonl.gz": readRecording,
	"rig.db.gz":     readRigDatabase,
	"server.db.gz":  readServerDatabase,
}

// Each test runs in a bubble, whose clock always starts at the same instant, so that nothing stored has expired.
func TestFilesOfEarlierVersionsOpenWhole(t *testing.T) {
	if *makeIn != "" {
		synctest.Test(t, func(t *testing.T) { folder(*makeIn).make(t) })
	}
	for _, f := range versions(t) {
		var want map[string]any
		check(t, json.Unmarshal(unzip(t, f.path("read.json.gz")), &want))
		for name, read := range readers {
			t.Run(filepath.Base(string(f))+"/"+name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					var got any
					check(t, json.Unmarshal(must(json.Marshal(read(t, f)))(t), &got))
					if want[name] == nil {
						t.Fatal("read.json.gz has nothing for this file")
					}
					check(t, holds(got, want[name], ""))
				})
			})
		}
	}
}

func TestFilesOfEarlierVersionsStillMakeABroadcast(t *testing.T) {
	for _, f := range versions(t) {
		synctest.Test(t, func(t *testing.T) {
			db := openDatabase(t, f.unpack(t, "rig.db.gz"))
			before := must(rigHistory(db).Aired(t.Context(), 1000))(t)
			// Templates are drawn by chance, and the race offers the stored one few turns.
			own, aired := f.sequence(t).Name, []sequence.Aired{}
			for seed := range uint64(4) {
				aired = append(aired, f.direct(t, director.NewLocal(&director.LocalOptions{Store: db, Center: center, Session: "later"}), seed)...)
			}
			if !slices.ContainsFunc(aired, func(a sequence.Aired) bool { return a.Sequence.Metadata.TemplateName == own }) {
				t.Errorf("%s: %q is not among the %d sequences that aired", f, own, len(aired))
			}
			if after := must(rigHistory(db).Aired(t.Context(), 1000))(t); len(after) != len(before) || len(before) == 0 {
				t.Errorf("%s: the earlier broadcast had %d sequences, and now has %d", f, len(before), len(after))
			}
		})
	}
}

func versions(t *testing.T) []folder {
	var folders []folder
	for _, entry := range must(os.ReadDir("testdata"))(t) {
		folders = append(folders, folder(filepath.Join("testdata", entry.Name())))
	}
	return folders
}

// holds names the first value in want that got lacks.
func holds(got, want any, path string) error {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key, value := range want {
			if err := holds(fields[key], value, path+"."+key); err != nil {
				return err
			}
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return fmt.Errorf("%s has %d items, and had %d", path, len(items), len(want))
		}
		for i := range want {
			if err := holds(items[i], want[i], fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	default:
		if got != want {
			return fmt.Errorf("%s is %v, and was %v", path, got, want)
		}
	}
	return nil
}

func (f folder) config(t *testing.T) director.Config {
	return must(director.LoadConfig(f.path("rig.toml")))(t)
}

func (f folder) sequence(t *testing.T) sequence.PortableSequence {
	return must(sequence.ReadSequence(bytes.NewReader(must(os.ReadFile(f.path("sequence.json")))(t)), "sequence.json"))(t)
}

func (f folder) race(t *testing.T) sim.Source {
	race := must(recording.Open(f.path("race.jsonl.gz"), nil))(t)
	t.Cleanup(func() { check(t, race.Close()) })
	return race
}

// direct rehearses the folder's race with its config and its sequence.
func (f folder) direct(t *testing.T, control director.Control, seed uint64) []sequence.Aired {
	opts := &director.Options{Seed: seed, Control: control, Config: f.config(t), Library: []sequence.PortableSequence{f.sequence(t)}}
	return must(director.Rehearse(t.Context(), f.race(t), opts))(t)
}

func readRecording(t *testing.T, f folder) any {
	var updates []json.RawMessage
	for race := f.race(t); ; {
		u, err := race.Next(t.Context())
		if errors.Is(err, io.EOF) {
			return updates
		}
		check(t, err)
		updates = append(updates, must(json.Marshal(u))(t))
	}
}

const center = "club"

func rigHistory(db store.Store) docstore.History {
	return docstore.History{Store: db, Center: center, Session: "friday"}
}

func readRigDatabase(t *testing.T, f folder) any {
	h := rigHistory(openDatabase(t, f.unpack(t, "rig.db.gz")))
	return map[string]any{
		"aired":    must(h.Aired(t.Context(), 1000))(t),
		"feedback": must(h.Feedback(t.Context(), 1000))(t),
		"lessons":  must(h.Lessons(t.Context()))(t),
	}
}

func openDatabase(t *testing.T, path string) *sqlite.Store {
	db := must(sqlite.Open(t.Context(), path))(t)
	t.Cleanup(func() { check(t, db.Close()) })
	return db
}

// unpack returns the path of a copy, which the test may change.
func (f folder) unpack(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), "copy.db")
	check(t, os.WriteFile(path, unzip(t, f.path(name)), 0o600))
	return path
}

func unzip(t *testing.T, path string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path))(t))))(t)))(t)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}
