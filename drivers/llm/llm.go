// Package llm is the contract between a director and a language model. Adapters
// only carry a prompt there and an answer back: they do not retry, and callers
// validate what comes back.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/director/director/sequence"
)

// A Model answers one prompt. It is safe for concurrent use.
type Model interface {
	// Generate fails with [ErrBlocked], [ErrTruncated], [ErrPromptCut],
	// [ErrCapRefused], [ErrCacheGone], a [*RateLimitError], the context's error
	// or another. The Reply's Usage counts even then. No error holds a key.
	Generate(ctx context.Context, p Prompt) (Reply, error)
}

// A Prompt is one question.
type Prompt struct {
	// Prefix is the standing instruction, the same from call to call.
	Prefix string
	// CacheKey, from a [PrefixCacher], is sent in place of Prefix.
	CacheKey string
	// Text is this call's question.
	Text string
	// Schema is the JSON Schema of the answer. Nil asks for prose.
	Schema json.RawMessage
	// Links are pages or videos for the model's own service to read. A model
	// that cannot fails with [ErrNoLinks]. They are never fetched here.
	Links []string
	// MaxTokens caps the answer, and with some services the reasoning before it. Zero leaves it to the model.
	MaxTokens int
}

// A Reply is a model's answer.
type Reply struct {
	Text string
	// Usage counts tokens. The caller times the call.
	Usage sequence.Usage
}

// A PrefixCacher is a Model whose service can keep a prefix.
type PrefixCacher interface {
	// CachePrefix stores a prefix for ttl and returns its key. It fails with
	// [ErrCacheRefused] when asking again would not help.
	CachePrefix(ctx context.Context, prefix string, ttl time.Duration) (key string, err error)
	// RenewCache keeps it for ttl from now, or fails with [ErrCacheGone].
	RenewCache(ctx context.Context, key string, ttl time.Duration) error
	// DeleteCache drops it. A cache that is already gone is no error.
	DeleteCache(ctx context.Context, key string) error
}

// Failures that callers act on.
var (
	ErrBlocked      = errors.New("the model's service blocked the answer")
	ErrTruncated    = errors.New("the model's answer was cut short")
	ErrPromptCut    = errors.New("the model's server cut the prompt short")
	ErrCapRefused   = errors.New("the model refused the cap on its tokens")
	ErrCacheGone    = errors.New("the cached prefix has expired")
	ErrCacheRefused = errors.New("the model cannot cache this prefix")
	ErrNoLinks      = errors.New("this model cannot read links; paste the text instead")
)

// A RateLimitError is a 429.
type RateLimitError struct {
	// RetryAfter is zero when the service named no delay.
	RetryAfter time.Duration
}

func (e *RateLimitError) Error() string {
	if e.RetryAfter == 0 {
		return "the model's service is rate limiting; check the key's quota"
	}
	return fmt.Sprintf("the model's service is rate limiting for %s; check the key's quota", e.RetryAfter)
}
