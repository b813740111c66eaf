package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/drivers/store/sqlite"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/sequence"
)

const anyPort = "127.0.0.1:0"

func sprint(t testing.TB) sim.Source {
	t.Helper()
	race, err := synthetic.New("sprint", 1)
	must(t, err)
	return race
}

func TestNoFlagsServesTheDeskAndASecondRigTakesAnotherPort(t *testing.T) {
	first := start(t)
	firstDesk := first.desk()
	second := start(t)
	if firstDesk.base == second.desk().base {
		t.Fatalf("both desks are at %s", firstDesk.base)
	}
	for _, rig := range []*running{first, second} {
		wantText(t, rig.stdout.String(), "Directing demo:sprint", "http://127.0.0.1:")
		if status, page := rig.desk().call(http.MethodGet, "/"); status != http.StatusOK || !strings.Contains(page, "<html") {
			t.Errorf("the desk answered %d %.100s", status, page)
		}
	}
	busy := start(t, "-listen", strings.TrimPrefix(firstDesk.base, "http://"))
	if busy.wait() != exitFailed {
		t.Error("a busy address that was asked for by name was not refused")
	}
	wantText(t, busy.stderr.String(), "a free address")

	firstDesk.press("take?car=007")
	first.stop()
	wantText(t, first.stdout.String(), "taken by the operator")
}

func TestARecordedRaceRehearsesAsItsSourceDoes(t *testing.T) {
	t.Parallel()
	original, kept := saveRace(t, sprint(t), 0, 120, nil), filepath.Join(t.TempDir(), "kept.jsonl.gz")
	startReading(t, strings.NewReader(readFile(t, original)), "-sim", "-", "-speed", "200", "-record", kept, "-listen", anyPort).succeeds()
	rehearse := func(path string) []sequence.Cut {
		race, err := recording.Open(path, nil)
		must(t, err)
		defer race.Close()
		history, err := director.Rehearse(t.Context(), race, nil)
		must(t, err)
		return sequence.Cuts(history)
	}
	want := rehearse(original)
	if diff := cmp.Diff(want, rehearse(kept)); diff != "" || len(want) < 5 {
		t.Errorf("%d cuts (-original +kept):\n%s", len(want), diff)
	}
}

func TestLikesOfEveryRunAreKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rig.db")
	for range 2 {
		rig := start(t, "-db", path, "-listen", anyPort)
		rig.desk().press("like")
		rig.stop()
	}
	db, err := sqlite.Open(t.Context(), path)
	must(t, err)
	defer db.Close()
	lessons, err := docstore.History{Store: db}.Lessons(t.Context())
	must(t, err)
	liked := 0
	for _, lesson := range lessons {
		liked += lesson.Liked
	}
	if liked != 2 {
		t.Errorf("the next plan would learn %+v, want a like from each run", lessons)
	}
}

func TestDiscordHearsOnlyWhenAsked(t *testing.T) {
	var posts atomic.Int32
	webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var post struct{ Content string }
		if json.NewDecoder(r.Body).Decode(&post) == nil && post.Content != "" {
			posts.Add(1)
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	defer webhook.Close()
	t.Setenv("DISCORD_WEBHOOK_URL", webhook.URL+"/api/webhooks/1/secret")
	args := []string{"-sim", saveRace(t, sprint(t), 0, 60, nil), "-speed", "40", "-listen", anyPort}
	if start(t, args...).succeeds(); posts.Load() > 0 {
		t.Error("it posted without -discord")
	}
	if start(t, append(args, "-discord")...).succeeds(); posts.Load() == 0 {
		t.Error("the start was not posted")
	}
}

func TestNotesReachTheModel(t *testing.T) {
	var asked screen
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(&asked, r.Body)
		w.WriteHeader(http.StatusInternalServerError)
	}))
	defer service.Close()
	t.Setenv("OPENAI_API_KEY", "")
	rig := start(t, "-model", "openai", "-model-url", service.URL, "-planner-model", "small", "-speed", "30", "-listen", anyPort,
		"-notes", writeFile(t, "notes.md", "Favour the pit wall."))
	eventually(t, "the notes in a prompt", func() bool { return strings.Contains(asked.String(), "Favour the pit wall.") })
	rig.awaitSequences(1)
	rig.stop()
}

func TestMistakesAreExplainedAndHarmNoFile(t *testing.T) {
	const precious = "last week's"
	race, file := saveRace(t, sprint(t), 0, 1, nil), writeFile(t, "file", precious)
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"-help"}, exitOK, "-iracing-dump"},
		{[]string{"-simm", "acc"}, exitUsage, "-simm"},
		{[]string{"iracing"}, exitUsage, "-sim"},
		{[]string{"-sim", "iRacing", "-speed", "2"}, exitUsage, "own speed"},
		{[]string{"-speed", "NaN"}, exitUsage, "-speed: must be a number"},
		{[]string{"-delay", "2m", "-check"}, exitUsage, "the delay must be"},
		{[]string{"-highlights", "3s"}, exitUsage, "from 30s to 1h"},
		{[]string{"-highlights", "3m", "-replays=false"}, exitUsage, "turn replays on"},
		{[]string{"-speech", "local"}, exitUsage, "(-obs localhost:4455)"},
		{[]string{"-speech", "loud"}, exitUsage, "local, gemini or openai"},
		{[]string{"-speech-url", "http://localhost:8880"}, exitUsage, "(-speech openai)"},
		{[]string{"-voice", "Puck"}, exitUsage, "(-speech local"},
		{[]string{"-session", "one"}, exitUsage, "go together"},
		{[]string{"-sim", race, "-iracing-dump", file}, exitUsage, "iracing-dump goes with"},
		{[]string{"-check", "-init"}, exitUsage, "-init first"},
		{[]string{"-sim", "demo:sprnt"}, exitFailed, "sprint"},
		{[]string{"-sim", "iracnig", "-record", file}, exitFailed, "a race is iracing, acc, lmu, a recording"},
		{[]string{"-sim", writeFile(t, "bad.jsonl", "nonsense\n"), "-cuts", file}, exitFailed, "bad.jsonl:1"},
		{[]string{"-sim", file, "-record", file}, exitFailed, "would overwrite"},
		{[]string{"-cuts", filepath.Join(file, "cuts")}, exitFailed, "the cut list"},
		{[]string{"-iracing-dump", file, "-check"}, exitFailed, "not an image"},
		{[]string{"-discord", "-record", file}, exitFailed, "DISCORD_WEBHOOK_URL"},
		{[]string{"-server", "http://localhost", "-session", "one"}, exitFailed, "DIRECTOR_TOKEN"},
		{[]string{"-server", "http://localhost", "-session", "one", "-db", file}, exitUsage, "a server keeps"},
		{[]string{"-db", file}, exitFailed, "the database"},
		{[]string{"-config", writeFile(t, "rig.toml", "[style]\npase = 2")}, exitFailed, `did you mean "pace"?`},
		{[]string{"-check", "-record", file, "-cuts", filepath.Join(t.TempDir(), "cuts")}, exitOK, "Ready."},
	} {
		rig := start(t, slices.Concat([]string{"-listen", anyPort}, c.args)...)
		if code := rig.wait(); code != c.code || !strings.Contains(rig.stderr.String(), c.says) || readFile(t, file) != precious {
			t.Errorf("%q: code %d and %q, want %d, %q and the file intact", c.args, code, &rig.stderr, c.code, c.says)
		}
	}
}
