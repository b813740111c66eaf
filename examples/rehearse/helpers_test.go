package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/racegen"
)

type result struct {
	status         int
	stdout, stderr string
}

func try(stdin string, args ...string) result {
	var stdout, stderr bytes.Buffer
	status := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	r := try(stdin, args...)
	if r.status != 0 {
		t.Fatalf("%q exited with %d:\n%s", args, r.status, r.stderr)
	}
	return r
}

// shortRace returns a recording of a few minutes.
func shortRace(t *testing.T) string {
	t.Helper()
	race, err := racegen.Custom(racegen.Options{Seed: 3, Cars: 10, Minutes: 3, Hz: 4})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	w := recording.NewWriter(&out)
	for source := recording.Tee(race, w); err == nil; {
		_, err = source.Next(t.Context())
	}
	if closeErr := w.Close(); !errors.Is(err, io.EOF) || closeErr != nil {
		t.Fatal(err, closeErr)
	}
	return out.String()
}

// inScratch moves the test to a directory that holds these files.
func inScratch(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// decode fails unless the text is exactly one JSON value.
func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
