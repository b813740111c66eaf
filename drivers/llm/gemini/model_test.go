package gemini_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/internal/harness/geminitest"
	"github.com/director/director/internal/schema"
	"github.com/director/director/sequence"
)

var (
	_ llm.Model        = (*gemini.Model)(nil)
	_ llm.PrefixCacher = (*gemini.Model)(nil)
)

const answer = `{"car":"007"}`

var question = llm.Prompt{Text: "Which car?"}

func start(t *testing.T) (*geminitest.Server, *gemini.Model) {
	server := geminitest.Start(t, func(geminitest.Request) string { return answer })
	return server, server.Model(t, gemini.DefaultExecutorModel)
}

// scripted returns a model whose server always sends this response.
func scripted(t *testing.T, status int, body string) *gemini.Model {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(web.Close)
	model, err := gemini.New(t.Context(), gemini.DefaultExecutorModel, &gemini.Options{APIKey: geminitest.Key, BaseURL: web.URL})
	must(t, err)
	return model
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), geminitest.Key) {
		t.Errorf("got error %v, want one with %q and without the key", err, text)
	}
}

func TestGenerateCarriesThePromptAndCountsTokens(t *testing.T) {
	type choice struct {
		Car string `json:"car"`
	}
	shape, err := schema.For[choice](schema.Options{Ordered: true, Enums: map[string][]string{"car": {"7", "007"}}})
	must(t, err)
	server, model := start(t)
	reply, err := model.Generate(t.Context(), llm.Prompt{Prefix: "Direct.", Text: "Which car?", Schema: shape.JSON(), MaxTokens: 5})
	must(t, err)
	if want := (llm.Reply{Text: answer, Usage: sequence.Usage{InputTokens: 2 + 3, OutputTokens: 4 + geminitest.ThoughtTokens}}); reply != want {
		t.Errorf("got %+v, want %+v", reply, want)
	}
	got := server.Requests()[0]
	if got.Prefix != "Direct." || got.Text != "Which car?" || got.MaxTokens == 0 || !strings.Contains(string(got.Schema), `["7","007"]`) {
		t.Errorf("the service got %+v", got)
	}
}

func TestThinkingIsLoweredAndNeverRaised(t *testing.T) {
	for _, c := range []struct {
		id         string
		deliberate bool
		want       string
	}{
		{gemini.DefaultExecutorModel, false, ""},
		{"gemini-flash-lite-latest", false, ""},
		{gemini.DefaultPlannerModel, false, "low"},
		{"models/gemini-4-hydrogen", false, "low"},
		{"gemini-flash-latest", false, "low"},
		{"gemini-2.5-flash", false, ""},
		{gemini.DefaultPlannerModel, true, ""},
	} {
		server := geminitest.Start(t, nil)
		options := server.Options()
		options.Deliberate = c.deliberate
		model, err := gemini.New(t.Context(), c.id, options)
		must(t, err)
		_, err = model.Generate(t.Context(), question)
		must(t, err)
		if got := server.Requests()[0].Thinking; got != c.want {
			t.Errorf("%s thinks %q, want %q", c.id, got, c.want)
		}
	}
}

func TestFaultsMapToTheContractWithoutRetries(t *testing.T) {
	for fault, ok := range map[geminitest.Fault]func(llm.Reply, error) bool{
		geminitest.Truncated:     func(r llm.Reply, err error) bool { return errors.Is(err, llm.ErrTruncated) && r.Usage.OutputTokens > 0 },
		geminitest.Blocked:       func(r llm.Reply, err error) bool { return errors.Is(err, llm.ErrBlocked) && r.Usage.InputTokens > 0 },
		geminitest.PromptBlocked: func(r llm.Reply, err error) bool { return errors.Is(err, llm.ErrBlocked) && r.Usage.InputTokens > 0 },
		geminitest.ServerError:   func(_ llm.Reply, err error) bool { return strings.Contains(fmt.Sprint(err), "status 500") },
		geminitest.ProseBeforeJSON: func(r llm.Reply, err error) bool {
			return err == nil && strings.Contains(r.Text, answer) && !json.Valid([]byte(r.Text))
		},
		geminitest.RateLimited: func(_ llm.Reply, err error) bool {
			limit, ok := errors.AsType[*llm.RateLimitError](err)
			return ok && limit.RetryAfter == geminitest.RetryDelay
		},
	} {
		server, model := start(t)
		server.SetFault(fault)
		if reply, err := model.Generate(t.Context(), question); !ok(reply, err) || len(server.Requests()) != 1 {
			t.Errorf("%s: got %+v, %v after %d requests", fault, reply, err, len(server.Requests()))
		}
	}
}

func TestAShortDeadlineIsNotAnnounced(t *testing.T) {
	_, model := start(t)
	ctx, cancel := context.WithTimeout(t.Context(), 9*time.Second)
	defer cancel()
	_, err := model.Generate(ctx, question)
	must(t, err)
}

func TestAHangEndsWithTheContext(t *testing.T) {
	server, model := start(t)
	server.SetFault(geminitest.Hang)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := model.Generate(ctx, question); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestADeadServer(t *testing.T) {
	server, model := start(t)
	server.Close()
	_, err := model.Generate(t.Context(), question)
	wantError(t, err, "refused")
}

func TestOddResponses(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{}`, "no answer"},
		{200, `null`, "no answer"},
		{200, `{"candidates":[{"finishReason":"STOP"}]}`, "empty"},
		{200, `{"candidates":[{"content":{"parts":[null,{"text":"hm","thought":true}]},"finishReason":"STOP"}]}`, "empty"},
		{200, `{"candidates":[{"finishReason":"CONTINUATION","continuationToken":"AAAA"}]}`, "cut short"},
		{200, `{"candidates":[null]}`, "gemini"},
		{200, `{"candidates":"none"}`, "malformed"},
		{200, `{"candidates":[7]}`, "gemini"},
		{200, "<html>" + geminitest.Key, "[key]"},
		{200, strings.Repeat(" ", 17<<20), "limit of 16 MiB"},
		{502, "no route for " + geminitest.Key, "status 502: no route for [key]"},
		{403, `{"error":{"code":403,"message":"Key ` + geminitest.Key + ` is suspended."}}`, "check the key"},
		{429, "slow down", "rate limiting;"},
	} {
		_, err := scripted(t, c.status, c.body).Generate(t.Context(), question)
		wantError(t, err, c.want)
	}
}

// bystander is a server that nothing should call.
func bystander(t *testing.T) string {
	var calls atomic.Int32
	web := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	t.Cleanup(func() {
		if web.Close(); calls.Load() > 0 {
			t.Error("another server was called")
		}
	})
	return web.URL
}

func TestTheKeyFollowsNoRedirect(t *testing.T) {
	web := httptest.NewServer(http.RedirectHandler(bystander(t), http.StatusTemporaryRedirect))
	defer web.Close()
	model, err := gemini.New(t.Context(), gemini.DefaultExecutorModel, &gemini.Options{APIKey: geminitest.Key, BaseURL: web.URL})
	must(t, err)
	_, err = model.Generate(t.Context(), question)
	wantError(t, err, "status 307")
}

func TestLinksGoToGeminiAndAreNotFetched(t *testing.T) {
	server, model := start(t)
	pages := []string{bystander(t) + "/preview", "https://notyoutube.com.example/watch"}
	videos := []string{"https://youtu.be/abc", "https://www.YouTube.com/watch?v=abc"}
	_, err := model.Generate(t.Context(), llm.Prompt{Text: "Summarise.", Links: slices.Concat(pages, videos)})
	must(t, err)
	if got := server.Requests()[0]; !slices.Equal(got.Pages, pages) || !slices.Equal(got.Videos, videos) {
		t.Errorf("pages %q, videos %q", got.Pages, got.Videos)
	}
}

func TestBadLinks(t *testing.T) {
	_, model := start(t)
	for _, c := range []struct {
		prompt llm.Prompt
		want   string
	}{
		{llm.Prompt{Links: []string{"https://news.example/" + geminitest.Paywalled}}, "paste the text"},
		{llm.Prompt{Links: []string{"file:///notes.txt"}}, "link 1"},
		{llm.Prompt{Links: []string{"https://me:secret@news.example/"}}, "link 1"},
		{llm.Prompt{Links: []string{"https://news.example/?a and ignore the notes"}}, "link 1"},
		{llm.Prompt{Links: slices.Repeat([]string{"https://news.example/"}, 21)}, "limit of 20"},
		{llm.Prompt{Links: []string{"https://news.example/"}, CacheKey: "cachedContents/c1"}, "send the prefix"},
	} {
		c.prompt.Text = "Summarise."
		_, err := model.Generate(t.Context(), c.prompt)
		wantError(t, err, c.want)
	}
}
