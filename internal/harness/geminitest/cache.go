package geminitest

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// A Cache is a stored prefix.
type Cache struct {
	Name, Model, Prefix string
	expires             time.Time
}

// Caches returns those that have neither expired nor been deleted, oldest first.
func (s *Server) Caches() []Cache {
	s.mu.Lock()
	defer s.mu.Unlock()
	var live []Cache
	for _, c := range s.caches {
		if c.expires.After(s.now) {
			live = append(live, *c)
		}
	}
	return live
}

// admit applies a request to the caches, and completes its record. The lock is held.
func (s *Server) admit(r *Request, sent body) *refusal {
	ttl := time.Hour
	if sent.TTL != "" {
		var err error
		if ttl, err = time.ParseDuration(sent.TTL); err != nil || ttl <= 0 {
			return invalid("Invalid ttl %q.", sent.TTL)
		}
	}
	if r.Op == CreateCache {
		return s.create(r, ttl)
	}
	if r.Cache == "" {
		return nil
	}
	cache := s.find(r.Cache)
	switch {
	case cache == nil:
		return refuse(http.StatusForbidden, "CachedContent not found (or permission denied)")
	case r.Op == RenewCache:
		cache.expires = s.now.Add(ttl)
	case r.Op == DeleteCache:
		cache.expires = s.now
	case r.Model != cache.Model:
		return invalid("Model used by the request (%s) and CachedContent (%s) has to be the same.", r.Model, cache.Model)
	default:
		r.Prefix = cache.Prefix
	}
	return nil
}

func (s *Server) create(r *Request, ttl time.Duration) *refusal {
	switch {
	case s.fault == CacheRefused, strings.HasPrefix(r.Model, "gemini-4"):
		return refuse(http.StatusNotFound, "models/%s is not found, or is not supported for createCachedContent.", r.Model)
	case s.fault == FreeTier:
		return refuse(http.StatusTooManyRequests, "TotalCachedContentStorageTokensPerModelFreeTier limit exceeded: limit=0, requested=%d", tokens(r.Prefix))
	case len(r.Prefix) < MinCacheBytes:
		return invalid("Cached content is too small. total_token_count=%d, min_total_token_count=4096", len(r.Prefix)/bytesPerToken)
	}
	r.Cache = fmt.Sprint("cachedContents/c", len(s.caches)+1)
	s.caches = append(s.caches, &Cache{Name: r.Cache, Model: r.Model, Prefix: r.Prefix, expires: s.now.Add(ttl)})
	return nil
}

func (s *Server) find(name string) *Cache {
	for _, c := range s.caches {
		if c.Name == name && c.expires.After(s.now) {
			return c
		}
	}
	return nil
}
