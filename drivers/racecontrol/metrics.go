package racecontrol

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/director/director/drivers/store"
	"github.com/director/director/sequence"
)

// The tiers that a model can serve.
const tierPlanner, tierExecutor = "planner", "executor"

// metrics name no centre and no session, so they need no token.
type metrics struct {
	registry                     *prometheus.Registry
	decisions, fallbacks, tokens *prometheus.CounterVec
	plans                        prometheus.Counter
	survivors                    prometheus.Histogram
	requests, latency            *prometheus.HistogramVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Namespace: "director", Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, buckets []float64) prometheus.HistogramOpts {
		return prometheus.HistogramOpts{Namespace: "director", Name: name, Help: help, Buckets: buckets}
	}
	m := &metrics{
		registry:  registry,
		decisions: counter("decisions_total", "Sequences decided, by who decided.", "by"),
		fallbacks: counter("fallbacks_total", "Plans and decisions that the built-in ones stood in for.", "tier"),
		tokens:    counter("model_tokens_total", "Tokens spent. Input includes cached.", "tier", "kind"),
		plans:     counter("plans_total", "Plans made.").WithLabelValues(),
		survivors: add.NewHistogram(histogram("filter_survivors", "Templates whose conditions held at a decision.", []float64{0, 1, 2, 4, 8, 16, 32})),
		latency:   add.NewHistogramVec(histogram("model_latency_seconds", "Time that a model took.", prometheus.ExponentialBuckets(0.25, 2, 10)), []string{"tier"}),
		requests:  add.NewHistogramVec(histogram("request_seconds", "Time to answer a request.", []float64{0.005, 0.025, 0.1, 1, 10}), []string{"route"}),
	}
	// A series that exists from the start can be alerted on.
	m.decisions.WithLabelValues(string(sequence.ByRules))
	for _, tier := range []string{tierPlanner, tierExecutor} {
		m.latency.WithLabelValues(tier)
		m.fallbacks.WithLabelValues(tier)
		m.used(tier, sequence.Usage{}, "")
	}
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) decided(d *sequence.Decision) {
	by := "other"
	if d.By == sequence.ByRules || d.By == sequence.ByModel {
		by = string(d.By)
	}
	m.decisions.WithLabelValues(by).Inc()
	m.survivors.Observe(float64(d.Candidates))
	m.used(tierExecutor, d.Usage, d.Fallback)
}

func (m *metrics) used(tier string, u sequence.Usage, fallback string) {
	if fallback != "" {
		m.fallbacks.WithLabelValues(tier).Inc()
	}
	if u != (sequence.Usage{}) {
		m.latency.WithLabelValues(tier).Observe(float64(u.LatencyMs) / 1000)
	}
	m.tokens.WithLabelValues(tier, "input").Add(float64(max(0, u.InputTokens)))
	m.tokens.WithLabelValues(tier, "cached").Add(float64(max(0, u.CachedTokens)))
	m.tokens.WithLabelValues(tier, "output").Add(float64(max(0, u.OutputTokens)))
}

type health struct {
	Status string `json:"status"`
}

func (h *Handler) health(ctx context.Context, _ *call, _ none) (health, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if _, err := h.firstCenter(ctx); err != nil && !errors.Is(err, store.ErrNotFound) {
		h.opts.Logger.Error("the store does not answer", "cause", err)
		return health{}, refusef(http.StatusServiceUnavailable, "the store does not answer")
	}
	return health{Status: "ok"}, nil
}
