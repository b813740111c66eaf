package rig

import (
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/rig/internal/files"
)

var quiet = slog.New(slog.DiscardHandler)

func save(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// briefings notes each change of text.
type briefings struct{ texts []string }

func (b *briefings) SetBriefing(notes, summary string) {
	b.texts = slices.Compact(append(b.texts, notes+"|"+summary))
}

func TestNotesAsPeopleSaveThem(t *testing.T) {
	const clean = "# Notes\nInés likes the blimp."
	typed := strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n\r\n"
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	longest := strings.Repeat("🏁", maxBriefingChars)
	for name, c := range map[string]struct{ saved, want, refusal string }{
		"BOM and CRLF":       {saved: "\uFEFF" + typed, want: clean},
		"UTF-16":             {saved: utf16(unicode.LittleEndian, typed), want: clean},
		"UTF-16 big-endian":  {saved: utf16(unicode.BigEndian, typed), want: clean},
		"at the limit":       {saved: longest + "\r\n", want: longest},
		"past the limit":     {saved: strings.Repeat("a", maxBriefingChars+1), refusal: "limit of 20000"},
		"far past the limit": {saved: strings.Repeat(" ", 1<<20) + "lost", refusal: "larger than the limit"},
		"Windows' ANSI":      {saved: "In\xe9s", refusal: "save it as UTF-8"},
		"UTF-16 with no BOM": {saved: utf16(unicode.LittleEndian, typed)[2:], refusal: "save it as UTF-8"},
	} {
		var got briefings
		b := Settings{Summary: save(t, filepath.Join(t.TempDir(), "summary.txt"), c.saved)}
		err := b.brief(&got)
		if c.refusal == "" && (err != nil || got.texts[0] != "|"+c.want) {
			t.Errorf("%s: got %.60q, %v", name, got.texts, err)
		} else if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal) || !strings.Contains(err.Error(), "summary.txt")) {
			t.Errorf("%s: got %v, want %q", name, err, c.refusal)
		}
	}
}

func TestWatchPassesOnEditsOnceSaved(t *testing.T) {
	b := Settings{Notes: save(t, filepath.Join(t.TempDir(), "notes.txt"), "one")}
	var got briefings
	var log strings.Builder
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go b.watchBriefing(ctx, &got, NewLogger(&log))
		looks := func(n time.Duration) {
			time.Sleep(n * rereadEvery)
			synctest.Wait()
		}
		looks(2)
		save(t, b.Notes, "")
		looks(1)
		save(t, b.Notes, "two")
		looks(2)
		if err := os.Remove(b.Notes); err != nil {
			t.Fatal(err)
		}
		looks(9)
		save(t, b.Notes, "three")
		looks(2)
	})
	if !slices.Equal(got.texts, []string{"one|", "two|", "three|"}) || strings.Count(log.String(), "warning: ") != 1 {
		t.Errorf("got %q, and the log:\n%s", got.texts, &log)
	}
}

func TestAnInputIsKnownByAnyName(t *testing.T) {
	dir := t.TempDir()
	race, link := save(t, filepath.Join(dir, "race.jsonl"), "race"), filepath.Join(dir, "link.jsonl")
	file, err := os.Open(race)
	if err = errors.Join(err, os.Link(race, link)); err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = file
	claims := &files.Claims{Log: quiet}
	defer claims.Close()
	for _, input := range []string{link, "-"} {
		if _, err := claims.Claim("the recording", race, input); err == nil {
			t.Errorf("the file may be overwritten while it is read as %s", input)
		}
	}
	if _, err := claims.Claim("the report", os.DevNull, os.DevNull, race); err != nil {
		t.Errorf("both files cannot be thrown away: %v", err)
	}
}

func TestModelFlagsChooseTheServiceAndTheModel(t *testing.T) {
	var mu sync.Mutex
	var request string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		request = r.URL.Path + " " + r.Header.Get("X-Goog-Api-Key") + r.Header.Get("Authorization") + " " + string(body)
		w.WriteHeader(http.StatusBadRequest)
	}))
	defer server.Close()
	for name, value := range map[string]string{
		"GEMINI_API_KEY": "gemini-key", "OPENAI_API_KEY": "openai-key", "GOOGLE_API_KEY": "", "GOOGLE_GENAI_USE_VERTEXAI": "",
	} {
		t.Setenv(name, value)
	}
	for args, want := range map[string][2][]string{
		"-model Gemini -planner-model gemini-3-big -executor-model gemini-3-small": {{"/gemini-3-big:", "gemini-key"}, {"/gemini-3-small:", "thinkingConfig"}},
		"-model openai -executor-model only":                                       {{`"only"`, "Bearer openai-key"}, {`"only"`}},
	} {
		m := NewSettings()
		flags := flag.NewFlagSet("test", flag.ContinueOnError)
		m.AddFlags(flags, "model")
		if err := flags.Parse(append(strings.Fields(args), "-model-url", server.URL)); err != nil {
			t.Fatal(err)
		}
		plans, decides, err := m.clients(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for i, model := range []llm.Model{plans, decides} {
			_, _ = model.Generate(t.Context(), llm.Prompt{Text: "hello"}) // refused; only the request matters
			mu.Lock()
			missing := slices.ContainsFunc(want[i], func(part string) bool { return !strings.Contains(request, part) })
			if hurried := i == 0 && strings.Contains(request, "thinkingConfig"); missing || hurried {
				t.Errorf("%s sent %s, want %q", args, request, want[i])
			}
			mu.Unlock()
		}
		m.Knowledge = t.TempDir()
		if _, err := m.OpenModels(t.Context(), quiet); err == nil {
			t.Errorf("%s took a -knowledge directory with nothing to read", args)
		}
	}
}

func TestLoggerPrintsPlainLines(t *testing.T) {
	var out strings.Builder
	log := NewLogger(&out).With("device", "obs")
	log.Debug("hidden")
	log.Warn("step\nfailed", "cause", errors.New("\x1b[2Jgone"))
	if want := "warning: step failed (cause:  [2Jgone, device: obs)\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestAModelThatReasonsPastTheProbesCapHasAnswered(t *testing.T) {
	for complaint, answers := range map[string]bool{"max_tokens was reached; try again with higher max_tokens": true, "no such model": false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error": {"message": "`+complaint+`"}}`, http.StatusBadRequest)
		}))
		set := NewSettings()
		set.Model, set.ModelURL = "openai", server.URL
		if err := set.probeModels(t.Context()); (err == nil) != answers {
			t.Errorf("%q gave %v", complaint, err)
		}
		server.Close()
	}
}
