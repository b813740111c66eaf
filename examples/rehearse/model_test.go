package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/executor/scorecard"
)

func TestCompareScoresAModelBesideTheRules(t *testing.T) {
	race := shortRace(t)
	inScratch(t, map[string]string{"notes.txt": "Favour the blimp.", "summary.txt": "A grudge match."})
	var briefed atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "Favour the blimp.") && strings.Contains(string(body), "A grudge match.") {
			briefed.Add(1)
		}
		fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"content":"No idea."}}],"usage":{"prompt_tokens":100,"completion_tokens":3}}`)
	}))
	defer server.Close()
	t.Setenv("OPENAI_API_KEY", "")
	args := []string{"-race", "-", "-compare", "-model", "openai", "-model-url", server.URL, "-notes", "notes.txt", "-summary", "summary.txt", "-model-timeout", "1m"}

	r := succeed(t, race, append(args, "-json", "-model-budget", "200")...)
	both := decode[map[string]scorecard.Scorecard](t, r.stdout)
	if diff := cmp.Diff(decode[scorecard.Scorecard](t, succeed(t, race, "-race", "-", "-json").stdout), both["rules"]); diff != "" {
		t.Errorf("the rules scored differently beside a model:\n%s", diff)
	}
	if model := both["model"]; model.Model.Calls == 0 || model.Model.Calls > 2 || model.Fallbacks == 0 || briefed.Load() < 2 {
		t.Errorf("a useless model, briefed %d times on a budget of two calls, scored\n%s", briefed.Load(), model)
	}
	wantAll(t, r.stderr, "built-in plan stands in", "budget of 200 tokens")

	table := succeed(t, race, args...).stdout
	for _, line := range []string{`MODEL +RULES`, `Fallbacks to the rules +[1-9]\d* +0\n`, `Tokens out +\d+ +-\n`} {
		if !regexp.MustCompile(line).MatchString(table) {
			t.Errorf("no line matches %s in:\n%s", line, table)
		}
	}
}

func TestNotesWithoutAModelAreNotSilentlyIgnored(t *testing.T) {
	race := shortRace(t)
	inScratch(t, map[string]string{"notes.txt": "Favour the blimp."})
	wantAll(t, succeed(t, race, "-race", "-", "-notes", "notes.txt").stderr, "warning: only a model reads the notes")
}
