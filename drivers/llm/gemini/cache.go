package gemini

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/genai"

	"github.com/director/director/drivers/llm"
)

// CachePrefix stores the prefix as the system instruction of a context cache.
// Gemini refuses a prefix under about 4,096 tokens, some models, and free keys.
func (m *Model) CachePrefix(ctx context.Context, prefix string, ttl time.Duration) (string, error) {
	cache, err := guarded(func() (*genai.CachedContent, error) {
		return m.service.client.Caches.Create(ctx, m.id, &genai.CreateCachedContentConfig{
			DisplayName:       "director",
			SystemInstruction: genai.NewContentFromText(prefix, genai.RoleUser),
			TTL:               ttl,
		})
	})
	switch {
	case cacheRefused(err):
		refusal, _ := errors.AsType[genai.APIError](err)
		return "", fmt.Errorf("%w: %s", llm.ErrCacheRefused, m.service.quote(refusal.Message))
	case err != nil:
		return "", m.service.explain(ctx, err)
	case cache.Name == "":
		return "", fmt.Errorf("%w: the response names no cache", llm.ErrCacheRefused)
	}
	return cache.Name, nil
}

// RenewCache keeps a cache for ttl from now.
func (m *Model) RenewCache(ctx context.Context, key string, ttl time.Duration) error {
	_, err := guarded(func() (*genai.CachedContent, error) {
		return m.service.client.Caches.Update(ctx, key, &genai.UpdateCachedContentConfig{TTL: ttl})
	})
	switch {
	case err == nil:
		return nil
	case cacheGone(err):
		return llm.ErrCacheGone
	}
	return m.service.explain(ctx, err)
}

// DeleteCache drops a cache, which ends the charge for storing it.
func (m *Model) DeleteCache(ctx context.Context, key string) error {
	_, err := guarded(func() (*genai.DeleteCachedContentResponse, error) {
		return m.service.client.Caches.Delete(ctx, key, nil)
	})
	if err != nil && !cacheGone(err) {
		return m.service.explain(ctx, err)
	}
	return nil
}
