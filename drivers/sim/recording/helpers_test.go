package recording_test

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/racegen"
)

const (
	sessionLine = `{"format":1,"session":{"type":"race","track":"Elm Park","trackLengthM":3890,"cautions":"local","cars":[{"number":"07","driver":"Inés"},{"number":"7"}]}}` + "\n"
	frameLine   = `{"t":412.5,"state":"racing","flags":["white"],"lapsRemain":1,"laps":[2,null],"pct":[0.5123,null],"pit":[1,0]}` + "\n"
)

// drain returns what src gave, with its error unless that is io.EOF.
func drain(t testing.TB, src sim.Source) ([]sim.Update, error) {
	var updates []sim.Update
	for ctx := t.Context(); ; {
		u, err := src.Next(ctx)
		if errors.Is(err, io.EOF) {
			return updates, nil
		}
		if err != nil {
			return updates, err
		}
		u.Frame.Cars = slices.Clone(u.Frame.Cars)
		updates = append(updates, u)
	}
}

func mustDrain(t testing.TB, src sim.Source) []sim.Update {
	t.Helper()
	updates, err := drain(t, src)
	if err != nil {
		t.Fatal(err)
	}
	return updates
}

func fromText(content string) *recording.Reader {
	return recording.NewReader(strings.NewReader(content), "race.jsonl", nil)
}

// load plays a file, and returns what was logged too.
func load(t testing.TB, path string) (updates []sim.Update, log string, err error) {
	var logged bytes.Buffer
	r, err := recording.Open(path, &recording.Options{Logger: slog.New(slog.NewTextHandler(&logged, nil))})
	if err != nil {
		return nil, "", err
	}
	defer r.Close()
	updates, err = drain(t, r)
	return updates, logged.String(), err
}

func mustLoad(t testing.TB, path string) []sim.Update {
	t.Helper()
	updates, log, err := load(t, path)
	if err != nil || log != "" {
		t.Fatalf("error %v, log %q", err, log)
	}
	return updates
}

func create(t testing.TB, name string, updates []sim.Update) (*recording.Writer, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	w, err := recording.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	for _, u := range updates {
		if err := w.Write(u); err != nil {
			t.Fatal(err)
		}
	}
	return w, path
}

func save(t testing.TB, name string, updates []sim.Update) string {
	t.Helper()
	w, path := create(t, name, updates)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func tempFile(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func madeUp(t testing.TB, o racegen.Options) []sim.Update {
	t.Helper()
	race, err := racegen.Custom(o)
	if err != nil {
		t.Fatal(err)
	}
	return mustDrain(t, race)
}

func wantSame(t testing.TB, want, got []sim.Update) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d updates, want %d", len(got), len(want))
	}
	for i := range want {
		if !reflect.DeepEqual(want[i], got[i]) {
			t.Fatalf("update %d (-want +got):\n%s", i, cmp.Diff(want[i], got[i]))
		}
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want it to contain %s", err, part)
		}
	}
}
