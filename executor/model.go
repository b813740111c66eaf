package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/internal/ask"
	"github.com/director/director/sequence"
)

// ModelOptions adjust [NewModel]. Nil means the defaults.
type ModelOptions struct {
	// Knowledge comes from planner.LoadKnowledge. Empty means the built-in set.
	Knowledge string
	// Timeout bounds the wait for one answer. Zero means four seconds.
	Timeout time.Duration
	// TokenBudget is the input and output tokens after which the rules take over. Zero means 20 million.
	TokenBudget int
	// CacheTTL is how long the model's service keeps the prefix between renewals. Zero means 15 minutes.
	CacheTTL time.Duration
	// MaxTokens caps one answer, with a reasoning model's thinking. Zero means 4,096.
	MaxTokens int
}

// Model is the Executor that lets a language model pick the template, the cars
// and the words, and give standing guidance. It serves one session, and must be closed.
type Model struct {
	model llm.Model
	opts  ModelOptions

	mu     sync.Mutex
	cache  prefixCache
	tokens int
	// After repeated failures the model rests for restSec of race time from restFrom.
	failures          int
	restFrom, restSec float64
	// limitedUntil is in real time, as a service's rate limit is.
	limitedUntil time.Time
}

const (
	patience               = 3
	firstRestSec, lastRest = 15, 300
	usualRetryAfter        = 30 * time.Second
	usualMaxTokens         = 4096
)

// errNothingToAsk means that no template fits, that there is one choice and nothing to say, or that the very kind of the story would give away what is to come. It is no failure of the model's.
var errNothingToAsk = errors.New("there is nothing to ask the model")

// NewModel returns an Executor that asks model, and falls back on [Rules].
func NewModel(model llm.Model, opts *ModelOptions) *Model {
	e := &Model{model: model}
	if opts != nil {
		e.opts = *opts
	}
	if e.opts.Knowledge == "" {
		e.opts.Knowledge, _ = ask.Knowledge("") // embedded files cannot fail to read
	}
	e.opts.Timeout, e.opts.TokenBudget = cmp.Or(e.opts.Timeout, 4*time.Second), cmp.Or(e.opts.TokenBudget, 20_000_000)
	e.cache.service, _ = model.(llm.PrefixCacher)
	e.cache.ttl, e.cache.timeout = cmp.Or(e.opts.CacheTTL, 15*time.Minute), e.opts.Timeout
	return e
}

// Next times and gates the model's choice. When the answer is late, failed or
// invalid, or the model is resting or over budget, the rules decide and the
// Decision's Fallback says why.
func (e *Model) Next(ctx context.Context, r Request) (sequence.Decision, error) {
	d, err := e.consult(ctx, r)
	switch {
	case err == nil:
		return d, nil
	case errors.Is(err, errNothingToAsk):
		d, err = Rules{}.Next(ctx, r)
		// The wishes go on. The lines are waiting already.
		d.Guidance, d.Guidance.Lines = r.Guidance, nil
		return d, err
	}
	return Fallback(ctx, r, d, err)
}

func (e *Model) consult(ctx context.Context, r Request) (sequence.Decision, error) {
	if !e.mu.TryLock() {
		return sequence.Decision{}, errors.New("the model is busy with an earlier question")
	}
	defer e.mu.Unlock()
	// A prompt never sees the future, though the story that was asked for may have been chosen with it.
	r.Ahead, r.AheadSec = nil, 0
	m := newConsultation(&r)
	candidates := m.candidates()
	switch {
	case len(candidates) == 0, len(candidates) == 1 && len(m.offered) == 1 && m.silence() != "", r.Story.Ahead && r.Story.Kind != sequence.StoryBattle:
		return sequence.Decision{}, errNothingToAsk
	case e.tokens >= e.opts.TokenBudget:
		return sequence.Decision{}, fmt.Errorf("the session's budget of %d tokens is spent", e.opts.TokenBudget)
	case time.Now().Before(e.limitedUntil):
		return sequence.Decision{}, errors.New("the model's service asked for a pause")
	case m.Now >= e.restFrom && m.Now < e.restFrom+e.restSec:
		return sequence.Decision{}, fmt.Errorf("the model is resting after %d failures in a row", e.failures)
	}
	form, err := m.answerSchema(candidates)
	if err != nil {
		return sequence.Decision{}, err
	}
	start := time.Now()
	reply, err := e.generate(ctx, llm.Prompt{
		Prefix: m.prefix(e.opts.Knowledge), Text: m.suffix(candidates), Schema: form.JSON(), MaxTokens: cmp.Or(e.opts.MaxTokens, usualMaxTokens),
	})
	var d sequence.Decision
	if err == nil {
		d, err = m.accept(reply.Text, form, candidates)
	}
	d.Candidates, d.Usage = len(candidates), ask.Usage(reply.Usage, start)
	e.tokens += reply.Usage.InputTokens + reply.Usage.OutputTokens
	e.count(err, m.Now)
	return d, err
}

func (e *Model) generate(ctx context.Context, p llm.Prompt) (llm.Reply, error) {
	p.CacheKey = e.cache.keyFor(ctx, p.Prefix)
	ctx, cancel := context.WithTimeout(ctx, e.opts.Timeout)
	defer cancel()
	reply, err := e.model.Generate(ctx, p)
	if errors.Is(err, llm.ErrCacheGone) {
		// This answer does without the cache, and the next question rebuilds it.
		e.cache.key, p.CacheKey = "", ""
		reply, err = e.model.Generate(ctx, p)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the model did not answer within %s", e.opts.Timeout)
	}
	return reply, err
}

func (e *Model) count(err error, now float64) {
	if limit, ok := errors.AsType[*llm.RateLimitError](err); ok {
		e.limitedUntil = time.Now().Add(cmp.Or(limit.RetryAfter, usualRetryAfter))
	}
	if err == nil {
		e.failures, e.restSec = 0, 0
	} else if e.failures++; e.failures >= patience {
		e.restFrom, e.restSec = now, min(lastRest, max(firstRestSec, 2*e.restSec))
	}
}

// Close deletes the cached prefix.
func (e *Model) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.cache.drop(context.Background())
}
