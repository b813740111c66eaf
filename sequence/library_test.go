package sequence_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/sequence"
)

func TestFilesSurviveARoundTrip(t *testing.T) {
	library := racetest.Must(sequence.LoadLibrary("testdata/library"))(t)
	if len(library) != 2 {
		t.Fatalf("loaded %d files", len(library))
	}
	for _, s := range library {
		var want, got any
		if json.Unmarshal(racetest.Must(os.ReadFile(s.File))(t), &want) != nil || json.Unmarshal(racetest.Must(json.Marshal(s))(t), &got) != nil {
			t.Fatal("not JSON")
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", s.File, diff)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := string(racetest.Must(os.ReadFile("testdata/library/duel.json"))(t))
	want := racetest.Must(sequence.ReadSequence(strings.NewReader(clean), "f"))(t)
	typed := strings.NewReplacer("\n", "\r\n\r\n", `"steps"`, `"Steps"`, "5000", `"5000"`, `"establish"`, `"Establish"`, "true", `"true"`)
	got := racetest.Must(sequence.ReadSequence(strings.NewReader("\ufeff"+typed.Replace(clean)), "f"))(t)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestABadFileIsNamedWithLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "f:1: the file is empty",
		"[]":                          "f:1: must be a table",
		"{\n\"id\": \"a\",\n}":        "f:3: remove the comma",
		"// mine\n{}":                 "f:1: JSON has no comments",
		"```json\n{}\n```":            "f:1: remove the lines",
		"{\n\"id\" 4}":                "f:2: invalid character",
		`{"steps": [{"intent":"x"}]}`: `f:1: the sequence has no "id"`,
		`{"id": 4}`:                   `f:1: the sequence has no "steps"`,
		"{\"id\":\"a\",\"steps\":[\n{\"intent\":\"x\"},\n{}]}":                                            `f:3: steps.2: the step has no "intent"`,
		"{\"id\":\"a\",\"steps\":[{\"intent\":\"x\",\n\"metadata\":{\"holdHint\":\n{\"minMs\":\"x\"}}}]}": "f:3: steps.1.metadata.holdHint.minMs: must be a number",
		"{\n“id”: “a”}":             "f:2: these quotes are curly",
		"{\n\"id\": \"\xe9t\xe9\"}": "line 2 is not UTF-8",
		`{"id":"a","ID":"b"}`:       "given twice",
		strings.Repeat("[", 20000):  "exceeded max depth",
		strings.Repeat(" ", 2<<20):  "larger than the limit",
	} {
		if _, err := sequence.ReadSequence(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
}

func TestTwoFilesMayNotShareAnID(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.json", "b.JSON"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(`{"id":"x","steps":[{"intent":"system.wait"}]}`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := sequence.LoadLibrary(dir); err == nil || !strings.Contains(err.Error(), "a.json has the id") {
		t.Error(err)
	}
}

func TestAnExportedListIsALibrary(t *testing.T) {
	want := racetest.Must(sequence.LoadLibrary("testdata/library"))(t)
	dir := t.TempDir()
	export := filepath.Join(dir, "library.json")
	save := func(data []byte) {
		if err := os.WriteFile(export, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(racetest.Must(json.Marshal(want))(t))
	for i := range want {
		want[i].File = export + "#" + want[i].ID
	}
	for _, path := range []string{dir, export} {
		if diff := cmp.Diff(want, racetest.Must(sequence.LoadLibrary(path))(t)); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
	const good = `{"id":"a","steps":[{"intent":"x"}]}`
	for list, says := range map[string]string{
		"[" + good + ",\n{\"id\":\"b\",\"steps\":[\n{}]}]": `library.json:3: 2.steps.1: the step has no "intent"`,
		"[" + good + ",\n{}]":                              `library.json:2: 2: the sequence has no "id"`,
		"[" + good + "," + good + "]":                      `has the id "a" too`,
		"[" + strings.Repeat("0,", 1000) + "0]":            "limit of 1000 sequences",
	} {
		save([]byte(list))
		if _, err := sequence.LoadLibrary(dir); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%.60q: %v, want %q", list, err, says)
		}
	}
}

func TestApplicabilityIsProseOrConditions(t *testing.T) {
	for _, text := range []string{`"Two cars"`, `{"description":"Two cars","conditions":{"racePhase":["action"],"requiresBattle":true},"score":2}`} {
		var a sequence.Applicability
		if err := json.Unmarshal([]byte(text), &a); err != nil || a.Description != "Two cars" {
			t.Fatal(a, err)
		}
		if got := string(racetest.Must(json.Marshal(a))(t)); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestResolveFillsAtAnyDepthAndReportsTheRest(t *testing.T) {
	s := sequence.PortableSequence{
		Variables: []sequence.Variable{{Name: "ms", Default: 500.0}},
		Steps: []sequence.Step{{Payload: sequence.Payload{
			"whole": "${n}", "inside": "car $var(n) of ${who}", "default": "$var(ms)", "left": "${nobody}",
			"deep": map[string]any{"list": []any{"${n}", map[string]any{"again": "$var(who)"}}},
		}}},
	}
	got, missing := sequence.Resolve(s, sequence.Values{"n": 7.0, "who": "${n}"})
	want := sequence.Payload{
		"whole": 7.0, "inside": "car 7 of ${n}", "default": 500.0, "left": "${nobody}",
		"deep": map[string]any{"list": []any{7.0, map[string]any{"again": "${n}"}}},
	}
	if diff := cmp.Diff(want, got.Steps[0].Payload) + cmp.Diff([]string{"nobody"}, missing); diff != "" {
		t.Error(diff)
	}
	if s.Steps[0].Payload["whole"] != "${n}" {
		t.Error("the template was changed")
	}
}

func FuzzSequenceFile(f *testing.F) {
	f.Add(racetest.Must(os.ReadFile("testdata/library/duel.json"))(f))
	f.Add(racetest.Must(os.ReadFile("testdata/library/second-look.json"))(f))
	gate := sequence.Gate{Rig: racetest.Rig(racetest.Setup()), Race: racetest.Board(1, 1)}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := sequence.ReadSequence(bytes.NewReader(data), "f")
		if err != nil {
			return
		}
		gate.Library, gate.Range = []sequence.PortableSequence{s}, s.Metadata.DurationRange
		s, _ = sequence.Resolve(s, sequence.Values{"targetDriver": "1", "durationMs": 5000, "who": "2", "from": 3})
		if s, _, err = gate.Sanitize(s); err == nil && (s.Duration() <= 0 || len(sequence.Placeholders(s.Steps...)) > 0) {
			t.Errorf("the gate passed %+v", s)
		}
	})
}

func ExampleResolve() {
	template := sequence.Template{Steps: []sequence.Step{
		{Intent: sequence.IntentAnnounce, Payload: sequence.Payload{"message": "Car ${targetDriver} leads."}},
	}}
	s, _ := sequence.Resolve(template.Sequence(), sequence.Values{"targetDriver": "07"})
	fmt.Println(s.Steps[0].Payload.Text("message"))
	// Output: Car 07 leads.
}
