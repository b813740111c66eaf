package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/sequence"
)

var _ llm.Model = (*Model)(nil)

const key = "sk-test-4d1c"

var question = llm.Prompt{Text: "Which car?"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) *Model {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	t.Setenv("OPENAI_API_KEY", key+"\r\n")
	model, err := New("small", &Options{BaseURL: web.URL})
	must(t, err)
	return model
}

func TestGenerateCarriesThePromptAndCountsTokens(t *testing.T) {
	model := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got := fmt.Sprintln(r.Method, r.URL, r.Header.Get("Authorization"), string(body))
		want := `POST /v1/chat/completions Bearer ` + key + ` {"model":"small","messages":[{"role":"system","content":"Direct."},` +
			`{"role":"user","content":"Which car?\n\nAnswer with JSON that fits this schema:\n{\"type\":\"string\"}"}],` +
			`"response_format":{"type":"json_schema","json_schema":{"name":"answer","schema":{"type":"string"}}},"max_tokens":50}` + "\n"
		if d := cmp.Diff(want, got); d != "" {
			t.Error(d)
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":"\"007\"","refusal":null},"finish_reason":"stop"}],
			"usage":{"prompt_tokens":30,"completion_tokens":4,"prompt_tokens_details":{"cached_tokens":20}}}`)
	})
	reply, err := model.Generate(t.Context(), llm.Prompt{Prefix: "Direct.", Text: "Which car?", Schema: []byte(`{"type":"string"}`), MaxTokens: 50})
	must(t, err)
	if want := (llm.Reply{Text: `"007"`, Usage: sequence.Usage{InputTokens: 30, CachedTokens: 20, OutputTokens: 4}}); reply != want {
		t.Errorf("got %+v, want %+v", reply, want)
	}
}

func TestOpenAIItselfGetsItsOwnTokenCap(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	model, err := New("large", &Options{APIKey: key, ReasoningEffort: " Low"})
	must(t, err)
	got, err := json.Marshal(model.chat(llm.Prompt{Text: "Go.", MaxTokens: 50}))
	must(t, err)
	if want := `{"model":"large","messages":[{"role":"user","content":"Go."}],"max_completion_tokens":50,"reasoning_effort":"low"}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestFailuresAreExplainedAndNotRetried(t *testing.T) {
	for _, c := range []struct {
		status             int
		header, body, want string
		is                 error
	}{
		{status: 200, body: `{"choices":[{"message":{"content":"{"},"finish_reason":"length"}]}`, is: llm.ErrTruncated},
		{status: 200, body: `{"choices":[{"finish_reason":"content_filter"}]}`, is: llm.ErrBlocked},
		{status: 200, body: `{"choices":[{"message":{"content":null,"refusal":"No."},"finish_reason":"stop"}]}`, is: llm.ErrBlocked},
		{status: 200, body: `{"choices":[null]}`, want: "empty"},
		{status: 200, body: `<html>`, want: "check the base URL"},
		{status: 200, body: strings.Repeat(" ", maxResponse+1), want: "limit of 4 MiB"},
		{status: 200, body: `{"choices":[{"finish_reason":"length"}],"usage":{"completion_tokens":400}}`, is: llm.ErrTruncated, want: "all 400 tokens went on reasoning"},
		{status: 400, body: `{"error":{"message":"Could not finish the message because max_tokens was reached. Please try again with higher max_tokens."}}`, is: llm.ErrTruncated, want: "raise the cap"},
		{status: 400, body: `{"error":{"message":"max_tokens is too large: 32000."}}`, is: llm.ErrCapRefused, want: "too large: 32000"},
		{status: 400, body: `{"error":{"message":"Unknown role"}}`, want: "status 400: Unknown role"},
		{status: 307, header: "Location=/elsewhere", want: "status 307"},
		{status: 401, body: `{"error":{"message":"Incorrect key: sk-te***4d1c"}}`, want: "check OPENAI_API_KEY"},
		{status: 404, body: `{"error":{"message":"model \"small\" not found"}}`, want: `"small" not found; check the model id`},
		{status: 429, want: "rate limiting;"},
		{status: 429, header: "Retry-After=17", want: "for 17s"},
		{status: 429, header: "Retry-After=-5", want: "rate limiting;"},
		{status: 429, header: "Retry-After-Ms=250", want: "for 250ms"},
		{status: 429, header: "Retry-After=" + time.Now().Add(150*time.Minute).UTC().Format(http.TimeFormat), want: "for 2h"},
		{status: 500, body: "bad\nheader Bearer " + key, want: "status 500: bad header Bearer [key]"},
	} {
		var calls atomic.Int32
		_, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			if name, value, ok := strings.Cut(c.header, "="); ok {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}).Generate(t.Context(), question)
		_, limited := errors.AsType[*llm.RateLimitError](err)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "4d1c") ||
			c.is != nil && !errors.Is(err, c.is) || limited != (c.status == 429) || calls.Load() != 1 {
			t.Errorf("%d %s %.60s: got %v after %d calls", c.status, c.header, c.body, err, calls.Load())
		}
	}
}

func TestAPromptThatTheServerCutIsAFailure(t *testing.T) {
	for tokens, cut := range map[int]bool{0: false, 2048: true, 2051: true, 2200: true, 4095: true, 4096: true, 4300: false, 5000: false, 8192: false} {
		reply, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":%d}}`, tokens)
		}).Generate(t.Context(), llm.Prompt{Prefix: strings.Repeat("word ", 3000), Text: strings.Repeat("word ", 1000)})
		if errors.Is(err, llm.ErrPromptCut) != cut || cut && !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH") || reply.Usage.InputTokens != tokens {
			t.Errorf("20 kB counted as %d tokens: %+v, %v", tokens, reply, err)
		}
	}
}

func TestAHangEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	model := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})
	if _, err := model.Generate(ctx, question); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADeadServer(t *testing.T) {
	web := httptest.NewServer(nil)
	web.Close()
	model, err := New("", &Options{BaseURL: web.URL + "/v1?token=secret"})
	must(t, err)
	_, err = model.Generate(t.Context(), question)
	if got := fmt.Sprint(err); !strings.Contains(got, "server is running") || strings.Contains(got, "secret") {
		t.Errorf("got %s", got)
	}
}

func TestLinksAreRefused(t *testing.T) {
	model := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the server was called") })
	if _, err := model.Generate(t.Context(), llm.Prompt{Links: []string{model.endpoint(chatPath)}}); !errors.Is(err, llm.ErrNoLinks) {
		t.Errorf("got %v", err)
	}
}

func TestBaseURLsAsPeopleTypeThem(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "")
	for typed, want := range map[string]string{
		"http://box:8080":                     "http://box:8080/v1/chat/completions",
		" HTTP://box:8080/v1/ ":               "http://box:8080/v1/chat/completions",
		"http://box:8080/v1/chat/completions": "http://box:8080/v1/chat/completions",
		"https://box/api/v2?version=3":        "https://box/api/v2/chat/completions?version=3",
		"box:8080":                            "must look like",
		"http://me:secret@box":                "no password",
		"":                                    "set OPENAI_API_KEY",
	} {
		t.Setenv("OPENAI_BASE_URL", typed)
		model, err := New("small", nil)
		got := fmt.Sprint(err)
		if err == nil {
			got = model.endpoint(chatPath)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", typed, got, want)
		}
	}
}
