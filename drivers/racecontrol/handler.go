// Package racecontrol is a racing centre's server and the client that a rig
// directs through. [NewHandler] keeps all of its state in a store, so any number
// of handlers can share one. It also serves Sim RaceCenter's own Director
// client. The routes are listed at /openapi.json, and package [api] has their bodies.
package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/director/director"
	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/speech"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/host"
)

// Options adjust a Handler. Nil means the defaults.
type Options struct {
	// Planner works in the background while the built-in plan is on air. Nil keeps to the built-in plan.
	Planner director.Planner
	// NewExecutor makes a session's Executor, which is asked one thing at a time and, if it is
	// an io.Closer, closed at wrap or after ten idle minutes. Nil means executor.Rules.
	NewExecutor func() director.Executor
	// Drafts writes session summaries, and Voice answers /api/tts. Nil turns either off.
	Drafts llm.Model
	Voice  speech.Voice
	// OIDCIssuer and OIDCAudience admit that issuer's tokens besides the server's own. Empty admits none.
	OIDCIssuer, OIDCAudience string
	// Authenticate admits the host program's own users, to the pages too. It is asked about each request
	// without one of the server's tokens, and returns the zero User for a stranger. An empty CenterID
	// means the first centre. Its error is logged, and fails the request. Nil admits nobody.
	Authenticate func(*http.Request) (api.User, error)
	// PublicURL is where rigs reach the handler. Empty means the host that each request names.
	PublicURL string
	// Retention is how long history and feedback are kept. Zero means for ever.
	Retention time.Duration
	// Lease is how long a silent director keeps its session. Zero means two minutes.
	// A [client.Client], which is heard from every second, gets 20 seconds at most.
	Lease time.Duration
	// ReplanEvery is the least time between two calls of Planner for one session. Zero means a minute.
	ReplanEvery time.Duration
	// Logger is told of failures that callers are not. Nil means silence.
	Logger *slog.Logger
}

// A Handler serves the API. It is safe for concurrent use.
type Handler struct {
	store     counting
	opts      Options
	mux       *http.ServeMux
	spec      *huma.OpenAPI
	metrics   *metrics
	issuer    issuer
	plans     planCache
	standings standings
	executors host.Executors
	ids       atomic.Uint64

	// ctx ends at Close, which waits for workers. mu orders the start of a worker against that.
	ctx     context.Context
	cancel  context.CancelFunc
	mu      sync.Mutex
	workers sync.WaitGroup
}

const tidyEvery = time.Minute

// NewHandler returns a handler over s, which it does not close. On an empty
// store, nobody can use it before [Handler.Bootstrap].
func NewHandler(s store.Store, opts *Options) (*Handler, error) {
	h := &Handler{store: counting{s}, mux: http.NewServeMux(), spec: newSpec(), metrics: newMetrics()}
	if opts != nil {
		h.opts = *opts
	}
	if s == nil {
		return nil, errors.New("a handler needs a store; memory.New() is the simplest")
	}
	if err := h.opts.complete(); err != nil {
		return nil, err
	}
	h.executors.New = h.opts.NewExecutor
	h.ctx, h.cancel = context.WithCancel(context.Background())
	h.ids.Store(rand.Uint64N(idCount))
	h.addRoutes()
	h.background(h.tidy)
	return h, nil
}

func (o *Options) complete() error {
	o.PublicURL = strings.TrimRight(o.PublicURL, "/")
	switch {
	case (o.OIDCIssuer == "") != (o.OIDCAudience == ""):
		return errors.New("OIDC needs both an issuer and an audience")
	case o.OIDCIssuer != "" && !isWebURL(o.OIDCIssuer):
		return errors.New("the OIDC issuer must be a URL such as https://login.example.com")
	case anyTenant.MatchString(o.OIDCIssuer):
		return errors.New("an Entra ID issuer must name one tenant: https://sts.windows.net/TENANT/ for v1.0 tokens, " +
			"which it gives by default, or https://login.microsoftonline.com/TENANT/v2.0")
	case o.PublicURL != "" && !isWebURL(o.PublicURL):
		return errors.New("the public URL must look like https://control.example.com")
	case o.Retention < 0 || o.Lease < 0 || o.ReplanEvery < 0:
		return errors.New("the retention, the lease and the time between plans cannot be negative")
	}
	o.Lease, o.ReplanEvery = cmp.Or(o.Lease, 2*time.Minute), cmp.Or(o.ReplanEvery, time.Minute)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	return nil
}

// anyTenant matches Entra ID's shared addresses, which no token names as its issuer.
var anyTenant = regexp.MustCompile(`(?i)^https://(login\.microsoftonline\.com|sts\.windows\.net)/(common|organizations|consumers)(/|$)`)

func isWebURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.Host != "" && u.User == nil && (u.Scheme == "http" || u.Scheme == "https")
}

// ServeHTTP implements http.Handler.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if h.ctx.Err() != nil {
		h.refuse(w, r, refusef(http.StatusServiceUnavailable, "the server is shutting down"))
		return
	}
	h.mux.ServeHTTP(w, r)
}

// Close stops planning, which another handler then takes up, and closes the
// executors. Shut the http.Server down first.
func (h *Handler) Close() error {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.workers.Wait()
	return h.executors.Close()
}

// background runs work until it returns, unless the handler is closed.
func (h *Handler) background(work func(ctx context.Context)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ctx.Err() == nil {
		h.workers.Go(func() { work(h.ctx) })
	}
}

func (h *Handler) tidy(ctx context.Context) {
	ticker := time.NewTicker(tidyEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		h.released(h.executors.ReleaseIdle(executorIdle))
		h.standings.forgetIdle()
		if err := h.sumUp(ctx); err != nil && ctx.Err() == nil {
			h.opts.Logger.Warn("some history is not in the lessons yet", "cause", err)
		}
		if err := h.store.Sweep(ctx); err != nil && ctx.Err() == nil {
			h.opts.Logger.Warn("expired records were not swept", "cause", err)
		}
	}
}
