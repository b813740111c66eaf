package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/sequence"
)

const (
	token    = "s3cret-T0ken"
	hookPath = "/api/webhooks/123/" + token
)

func chat(w *Webhook, message string) error {
	return w.Do(context.Background(), sequence.NewStep(sequence.IntentTalkToChat, sequence.TalkToChat{Message: message}))
}

func say(t *testing.T, w *Webhook, messages ...string) {
	t.Helper()
	for _, message := range messages {
		if err := chat(w, message); err != nil {
			t.Fatal(err)
		}
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), token) {
		t.Errorf("got error %v, want one that says %q and keeps the secret", err, words)
	}
}

func TestPostOverHTTP(t *testing.T) {
	requests := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintf("%s %s %s %s", r.Method, r.URL, r.Header.Get("Content-Type"), body)
	}))
	defer server.Close()
	w, err := New(" "+server.URL+hookPath+"?thread_id=9\r\n", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	say(t, w, `@everyone _Max_ "wins"`)
	want := "POST " + hookPath + `?thread_id=9&wait=true application/json ` +
		`{"content":"\\@everyone \\_Max\\_ \"wins\"","flags":4,"allowed_mentions":{"parse":[]}}`
	if got := <-requests; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBadURLs(t *testing.T) {
	for url, words := range map[string]string{
		"":                                   "looks like",
		token:                                "looks like",
		"https://discord.com/channels/1/2":   "looks like",
		"https://discord.com/api/webhooks/1": "looks like",
		"https://discord.com:x" + hookPath:   "looks like",
		"http://discord.com" + hookPath:      "https://",
		"ftp://localhost" + hookPath:         "https://",
	} {
		_, err := parseURL(url)
		wantError(t, err, words)
	}
}

// A channel stands in for Discord in virtual time. It gives its answers in turn, and then accepts everything.
type channel struct {
	opened time.Time

	mu      sync.Mutex
	answers []answer
	posts   []string
}

// An answer with no status never comes.
type answer struct {
	status int
	header http.Header
	body   string
}

func (c *channel) RoundTrip(r *http.Request) (*http.Response, error) {
	var posted message
	if err := json.NewDecoder(r.Body).Decode(&posted); err != nil {
		return nil, err
	}
	next := answer{status: http.StatusOK}
	c.mu.Lock()
	c.posts = append(c.posts, fmt.Sprintf("%s at %v", posted.Content, time.Since(c.opened)))
	if len(c.answers) > 0 {
		next, c.answers = c.answers[0], c.answers[1:]
	}
	c.mu.Unlock()
	if next.status == 0 {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	return &http.Response{StatusCode: next.status, Header: next.header, Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

// inChannel runs a test, then checks what was posted and that the log kept the secret.
func inChannel(t *testing.T, answers []answer, test func(*testing.T, *Webhook), want ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		c := &channel{opened: time.Now(), answers: answers}
		w, err := open("https://discord.invalid"+hookPath, &Options{Logger: slog.New(slog.NewTextHandler(&log, nil))}, c)
		if err != nil {
			t.Fatal(err)
		}
		test(t, w)
		_ = w.Close()
		if diff := cmp.Diff(want, c.posts); diff != "" {
			t.Errorf("posts (-want +got):\n%s", diff)
		}
		if strings.Contains(log.String(), token) {
			t.Errorf("the log has the secret: %s", &log)
		}
	})
}

func wantStatus(t *testing.T, w *Webhook, connected bool, problem string) {
	t.Helper()
	got := w.Status()
	if got.Name != "discord" || got.Connected != connected || !strings.Contains(got.Problem, problem) ||
		(problem == "") != (got.Problem == "") || strings.Contains(got.Problem, token) {
		t.Errorf("status %+v, want connected %v and the problem %q", got, connected, problem)
	}
}

func TestRateLimits(t *testing.T) {
	for name, c := range map[string]struct {
		first answer
		want  []string
	}{
		"our own":         {answer{status: 200}, []string{"a at 0s", "b at 2s"}},
		"429":             {answer{status: 429, body: `{"retry_after":7.5}`}, []string{"a at 0s", "a at 7.5s", "b at 9.5s"}},
		"429 from proxy":  {answer{429, http.Header{"Retry-After": {"5"}}, "<html>"}, []string{"a at 0s", "a at 5s", "b at 7s"}},
		"429 of nonsense": {answer{429, http.Header{"Retry-After": {"NaN"}}, `{"retry_after":-1}`}, []string{"a at 0s", "a at 2s", "b at 4s"}},
		"none remaining": {
			answer{status: 200, header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {"4.25"}}},
			[]string{"a at 0s", "b at 4.25s"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			inChannel(t, []answer{c.first}, func(t *testing.T, w *Webhook) {
				say(t, w, "a", "b")
				time.Sleep(time.Minute)
				wantStatus(t, w, true, "")
			}, c.want...)
		})
	}
}

func TestLongBanDropsOldNews(t *testing.T) {
	inChannel(t, []answer{{status: 429, body: `{"retry_after":600}`}}, func(t *testing.T, w *Webhook) {
		say(t, w, "a", "b")
		time.Sleep(590 * time.Second)
		wantStatus(t, w, true, "rate limit")
		say(t, w, "c")
		time.Sleep(time.Minute)
	}, "a at 0s", "c at 10m0s")
}

func TestFailedPostIsReportedAndNotRepeated(t *testing.T) {
	for problem, failure := range map[string]answer{
		"cannot reach Discord":     {},
		"400 and error code 50006": {status: 400, body: `{"code":50006,"message":"` + hookPath + `"}`},
		"status 307":               {status: 307, header: http.Header{"Location": {"/elsewhere"}}},
		"check the network":        {status: 307, header: http.Header{"Location": {"https://host:x" + hookPath}}},
	} {
		inChannel(t, []answer{failure}, func(t *testing.T, w *Webhook) {
			say(t, w, "a")
			time.Sleep(time.Minute)
			wantStatus(t, w, true, problem)
			say(t, w, "b")
			synctest.Wait()
			wantStatus(t, w, true, "")
		}, "a at 0s", "b at 1m0s")
	}
}

func TestDeletedWebhookIsLeftAlone(t *testing.T) {
	inChannel(t, []answer{{status: 404}}, func(t *testing.T, w *Webhook) {
		say(t, w, "a")
		time.Sleep(time.Minute)
		wantStatus(t, w, false, "deleted")
		wantError(t, chat(w, "b"), "deleted")
	}, "a at 0s")
}

func TestRefusalsAndClose(t *testing.T) {
	inChannel(t, nil, func(t *testing.T, w *Webhook) {
		wantError(t, chat(w, "\n"), "blank")
		wantError(t, w.Do(t.Context(), sequence.Step{Intent: sequence.IntentWait}), "does not serve")
		say(t, w, "a", "b")
		synctest.Wait()
		say(t, w, strings.Split("cdefghij", "")...)
		wantError(t, chat(w, "x"), "waiting")
		_ = w.Close()
		wantError(t, chat(w, "k"), "closed")
	}, "a at 0s", "b at 2s")
}
