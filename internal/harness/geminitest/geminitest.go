// Package geminitest is a local fake of Gemini for the real genai client. It
// refuses what the service is documented or widely reported to refuse, and
// fails on demand. A token here is four bytes.
package geminitest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/director/director/drivers/llm/gemini"
)

// Key is the only API key that a Server accepts.
const Key = "fake-gemini-key-7f3a"

// MinCacheBytes is the shortest prefix that can be cached: 4,096 tokens.
const MinCacheBytes = 4096 * bytesPerToken

// RetryDelay is the delay that [RateLimited] names.
const RetryDelay = 17 * time.Second

// Paywalled marks a page that cannot be read, when it is part of the link.
const Paywalled = "paywalled"

const bytesPerToken = 4

// An Answer writes the model's text. It may be called concurrently, and may call the Server's methods.
type Answer func(Request) string

// A Request is one call to the service.
type Request struct {
	Op    Op
	Model string
	// Prefix is the system instruction, whether sent or cached.
	Prefix string
	// Cache names the cache that was used, made, renewed or deleted.
	Cache  string
	Text   string
	Schema json.RawMessage
	// Pages are the links for the URL context tool, and Videos those sent as files.
	Pages, Videos []string
	Thinking      string
	MaxTokens     int
	Voice         string
	// Path is the URL's path.
	Path string
	// Status is the HTTP status of the response, or zero for a [Hang].
	Status int
	// Refusal is the message sent with a failing status.
	Refusal string
}

// An Op is a kind of Request.
type Op string

// The kinds of Request.
const (
	Generate    Op = "generate"
	Speak       Op = "speak"
	CreateCache Op = "create"
	RenewCache  Op = "renew"
	DeleteCache Op = "delete"
)

// A Fault is a way for the service to misbehave.
type Fault string

// The faults. RateLimited, ServerError and Hang strike every call, CacheRefused
// and FreeTier only the making of a cache, and the rest only answers.
const (
	Healthy         Fault = ""
	ProseBeforeJSON Fault = "prose before JSON"
	Truncated       Fault = "truncated"
	Blocked         Fault = "blocked"
	PromptBlocked   Fault = "prompt blocked"
	RateLimited     Fault = "429"
	ServerError     Fault = "500"
	Hang            Fault = "hang"
	CacheRefused    Fault = "cache refused"
	FreeTier        Fault = "no cache quota"
)

// A Server is a running fake. Its clock moves only by [Server.Advance].
type Server struct {
	URL    string
	answer Answer
	// Close kills the server, after which calls fail to connect. The end of the test does it too.
	Close func()

	closing  chan struct{}
	mu       sync.Mutex
	now      time.Time
	fault    Fault
	requests []Request
	caches   []*Cache
}

// Start serves on loopback. A nil answer says "{}".
func Start(t testing.TB, answer Answer) *Server {
	t.Helper()
	if answer == nil {
		answer = func(Request) string { return "{}" }
	}
	s := &Server{answer: answer, closing: make(chan struct{}), now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	web := httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = web.URL
	s.Close = sync.OnceFunc(func() {
		close(s.closing)
		web.Close()
	})
	t.Cleanup(s.Close)
	return s
}

// Options point the adapter at this server.
func (s *Server) Options() *gemini.Options { return &gemini.Options{APIKey: Key, BaseURL: s.URL} }

// Model returns the real adapter, pointed at this server.
func (s *Server) Model(t testing.TB, id string) *gemini.Model {
	t.Helper()
	model, err := gemini.New(t.Context(), id, s.Options())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// SetFault applies to every request that arrives from now on.
func (s *Server) SetFault(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = f
}

// Advance moves the clock by which caches expire.
func (s *Server) Advance(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = s.now.Add(d)
}

// Requests returns the calls of these kinds, or of all kinds, oldest first.
func (s *Server) Requests(ops ...Op) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool {
		return len(ops) > 0 && !slices.Contains(ops, r.Op)
	})
}
