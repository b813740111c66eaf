package executor

import (
	"context"
	"errors"
	"time"

	"github.com/director/director/drivers/llm"
)

// A prefixCache keeps the static part of the prompt with the model's service, where it can.
type prefixCache struct {
	service      llm.PrefixCacher
	ttl, timeout time.Duration

	prefix, key string
	renewAt     time.Time
	// refused is set when the service will not cache this prefix; retryAt follows any other failure.
	refused bool
	retryAt time.Time
}

// keyFor returns the key under which prefix is cached, or "" when it must be sent whole.
func (c *prefixCache) keyFor(ctx context.Context, prefix string) string {
	if c.service == nil {
		return ""
	}
	if prefix != c.prefix {
		// A cache that cannot be deleted expires by itself.
		_ = c.drop(ctx)
		c.prefix, c.refused = prefix, false
	}
	now := time.Now()
	if c.refused || now.Before(c.retryAt) || c.key != "" && now.Before(c.renewAt) {
		return c.key
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var err error
	if c.key != "" {
		err = c.service.RenewCache(ctx, c.key, c.ttl)
	}
	if c.key == "" || errors.Is(err, llm.ErrCacheGone) {
		c.key, err = c.service.CachePrefix(ctx, prefix, c.ttl)
	}
	if c.refused = errors.Is(err, llm.ErrCacheRefused); err == nil {
		c.renewAt = now.Add(c.ttl / 2)
	} else if !c.refused {
		c.retryAt = now.Add(time.Minute)
	}
	return c.key
}

func (c *prefixCache) drop(ctx context.Context) error {
	if c.key == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	key := c.key
	c.key = ""
	return c.service.DeleteCache(ctx, key)
}
