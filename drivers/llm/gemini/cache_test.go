package gemini_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/internal/harness/geminitest"
)

var longPrefix = strings.Repeat("x", geminitest.MinCacheBytes)

func TestTheWholeLifeOfACache(t *testing.T) {
	server, model := start(t)
	ctx := t.Context()
	key, err := model.CachePrefix(ctx, longPrefix, 10*time.Minute)
	must(t, err)
	cached := llm.Prompt{Prefix: longPrefix, CacheKey: key, Text: "Which car?"}

	server.Advance(9 * time.Minute)
	must(t, model.RenewCache(ctx, key, 10*time.Minute))
	server.Advance(9 * time.Minute)
	reply, err := model.Generate(ctx, cached)
	must(t, err)
	if reply.Usage.CachedTokens != 4096 || reply.Usage.InputTokens != 4099 || server.Requests(geminitest.Generate)[0].Prefix != longPrefix {
		t.Errorf("the cached prefix was not used: %+v", reply.Usage)
	}

	server.Advance(time.Minute)
	if _, err := model.Generate(ctx, cached); !errors.Is(err, llm.ErrCacheGone) {
		t.Errorf("using an expired cache: %v", err)
	}
	if err := model.RenewCache(ctx, key, time.Minute); !errors.Is(err, llm.ErrCacheGone) {
		t.Errorf("renewing an expired cache: %v", err)
	}
	must(t, model.DeleteCache(ctx, key))

	key, err = model.CachePrefix(ctx, longPrefix, time.Minute)
	must(t, err)
	if live := server.Caches(); len(live) != 1 || live[0].Name != key {
		t.Fatalf("%d live caches, want only %s", len(live), key)
	}
	must(t, model.DeleteCache(ctx, key))
	if len(server.Caches()) != 0 {
		t.Error("the cache outlived its deletion")
	}
}

func TestOnlyLastingFailuresAreRefusals(t *testing.T) {
	for _, c := range []struct {
		model, prefix string
		fault         geminitest.Fault
		refused       bool
	}{
		{gemini.DefaultExecutorModel, longPrefix[1:], geminitest.Healthy, true},
		{"gemini-4-hydrogen", longPrefix, geminitest.Healthy, true},
		{gemini.DefaultExecutorModel, longPrefix, geminitest.CacheRefused, true},
		{gemini.DefaultExecutorModel, longPrefix, geminitest.FreeTier, true},
		{gemini.DefaultExecutorModel, longPrefix, geminitest.RateLimited, false},
		{gemini.DefaultExecutorModel, longPrefix, geminitest.ServerError, false},
	} {
		server := geminitest.Start(t, nil)
		server.SetFault(c.fault)
		_, err := server.Model(t, c.model).CachePrefix(t.Context(), c.prefix, time.Hour)
		if err == nil || errors.Is(err, llm.ErrCacheRefused) != c.refused {
			t.Errorf("%s, %d bytes, fault %q: %v", c.model, len(c.prefix), c.fault, err)
		}
	}
}

func TestOtherFailuresAreNotAMissingCache(t *testing.T) {
	server, model := start(t)
	key, err := model.CachePrefix(t.Context(), longPrefix, time.Hour)
	must(t, err)
	cached := llm.Prompt{CacheKey: key, Text: "Which car?"}
	_, err = server.Model(t, gemini.DefaultPlannerModel).Generate(t.Context(), cached)
	wantError(t, err, "has to be the same")

	denied := scripted(t, http.StatusForbidden, `{"error":{"code":403,"message":"The project is suspended."}}`)
	_, err = denied.Generate(t.Context(), cached)
	wantError(t, err, "suspended")
	wantError(t, denied.RenewCache(t.Context(), key, time.Hour), "suspended")
	wantError(t, denied.DeleteCache(t.Context(), key), "suspended")
}
