package main

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/director/director/internal/harness/geminitest"
	"github.com/director/director/internal/harness/speechtest"
)

var printedToken = regexp.MustCompile(`dir_\w+`)

func TestFirstStartAndCleanShutdown(t *testing.T) {
	db := filepath.Join(t.TempDir(), "control.db")
	first := start(t, "", "-db", db)
	first.token = printedToken.FindString(first.printed)
	session := first.newSession()
	if runtime.GOOS == "windows" {
		// A test cannot press Ctrl-C there.
		first.kill()
	} else {
		check(t, first.Process.Signal(syscall.SIGTERM))
		check(t, first.Wait())
		if files, _ := filepath.Glob(db + "*"); len(files) != 1 {
			t.Errorf("the database was not closed: %q", files)
		}
	}

	second := start(t, "", "-db", db)
	if second.token = first.token; second.printed != "" {
		t.Errorf("the second start printed %q", second.printed)
	}
	second.must("GET /api/sessions/"+session, nil)

	var out bytes.Buffer
	if code := run(t.Context(), []string{"-db", db, "-add-center", "Next door"}, &out, t.Output()); code != 0 {
		t.Fatalf("-add-center exits with %d", code)
	}
	second.token = printedToken.FindString(out.String())
	if center, sessions := second.must("GET /api/center", nil), second.must("GET /api/sessions", nil); !bytes.Contains(center, []byte("Next door")) || string(sessions) != "[]\n" {
		t.Errorf("the new centre is %s, with sessions %s", center, sessions)
	}
}

func TestRefusals(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer taken.Close()
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("notes.md", []byte("# Notes"), 0o600))
	for _, test := range []struct {
		args, phrase string
		code         int
	}{
		{"-h", "127.0.0.1:7071", 0},
		{"-lissen x", "-lissen", exitUsage},
		{"serve", "only flags", exitUsage},
		{"-retention-days -1", "-retention-days", exitUsage},
		{"-oidc-audience a", "-oidc-issuer", exitUsage},
		{"-speech loud", "local, gemini or openai", exitUsage},
		{"-speech-url http://127.0.0.1:8880", "-speech openai", exitUsage},
		{"-model other", "gemini or openai", exitFailed},
		{"-listen " + taken.Addr().String(), "-listen", exitFailed},
		{"-db notes.md", "notes.md", exitFailed},
		{"-db mysql://me:secret@host/db", "postgres://", exitFailed},
	} {
		var out bytes.Buffer
		code := run(t.Context(), append([]string{"-listen", "127.0.0.1:0"}, strings.Fields(test.args)...), &out, &out)
		if code != test.code || !strings.Contains(out.String(), test.phrase) || strings.Contains(out.String(), "secret") {
			t.Errorf("%s: exit %d, %s", test.args, code, &out)
		}
	}
	if files, _ := filepath.Glob("*"); len(files) != 1 {
		t.Errorf("refusals left %q", files)
	}
}

func TestTheModelFlagsReachEveryTier(t *testing.T) {
	gemini := geminitest.Start(t, func(r geminitest.Request) string {
		if r.Schema == nil {
			return "## Session Narrative"
		}
		return "{}"
	})
	t.Setenv("GOOGLE_API_KEY", geminitest.Key)
	t.Setenv("GEMINI_API_KEY", "")
	server := start(t, adminToken, "-db", filepath.Join(t.TempDir(), "control.db"), "-model", "gemini", "-model-url", gemini.URL,
		"-planner-model", "gemini-plans", "-executor-model", "gemini-decides", "-model-timeout", "1m")
	server.must("PATCH /api/center", object{"directorNotes": "Open every restart on the blimp."})
	if draft := server.must("POST /api/summary-drafts", object{"text": "two rivals"}); !bytes.Contains(draft, []byte("Session Narrative")) {
		t.Errorf("the draft is %s", draft)
	}
	path := directorPath(server.newSession())
	checkin := read[struct{ CheckinID string }](t, server.must("POST "+path+"/checkin", object{"directorId": "d", "raceContext": leaderboard(5)})).CheckinID
	for _, model := range []string{"gemini-plans", "gemini-decides"} {
		eventually(t, "the notes reach "+model, func() bool {
			server.must("POST "+path+"/sequences/next", object{"raceContext": leaderboard(5)}, "X-Checkin-Id", checkin)
			return slices.ContainsFunc(gemini.Requests(geminitest.Generate), func(r geminitest.Request) bool {
				return r.Model == model && r.Status == http.StatusOK && strings.Contains(r.Prefix+r.Text, "Open every restart on the blimp.")
			})
		})
	}
	server.must("DELETE "+path+"/checkin", nil, "X-Checkin-Id", checkin)
	if caches := gemini.Caches(); len(caches) > 0 {
		t.Errorf("%d caches outlive the wrap", len(caches))
	}
}

func TestASpeechServerSpeaksAndGetsOnlyItsOwnKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "the-models")
	for key, authorization := range map[string]string{"": "", "the-voices": "Bearer the-voices"} {
		t.Setenv("SPEECH_API_KEY", key)
		voice := speechtest.Start(t)
		server := start(t, adminToken, "-db", filepath.Join(t.TempDir(), "control.db"), "-speech", "OpenAI", "-speech-url", voice.URL, "-speech-model", "kokoro")
		sound := server.must("POST /api/tts", object{"text": "Green flag", "voice": "af_bella"})
		want := speechtest.Line{Model: "kokoro", Input: "Green flag", Voice: "af_bella", Authorization: authorization}
		if lines := voice.Lines(); string(sound) != speechtest.WAV || !slices.Equal(lines, []speechtest.Line{want}) {
			t.Errorf("it answered %q, having asked for %+v", sound, lines)
		}
	}
}
