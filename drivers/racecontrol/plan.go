package racecontrol

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A planHead is what a request needs to know of the plan without reading it.
type planHead struct {
	Revision    int               `json:"revision"`
	Hash        string            `json:"hash"`
	SessionType phase.SessionType `json:"sessionType,omitempty"`
	ExpiresAt   time.Time         `json:"expiresAt"`
	// ByPlanner is unset for the built-in plan.
	ByPlanner bool `json:"byPlanner,omitempty"`
}

func (p *planHead) live() bool { return time.Now().Before(p.ExpiresAt) }

// A storedPlan has no revision, so that sessions with the same plan share it in the cache.
type storedPlan struct {
	Plan sequence.Plan `json:"plan"`
	// Library is kept only if a template plays from it.
	Library []sequence.PortableSequence `json:"library,omitempty"`
}

// adopt makes a plan the session's next revision.
func (b *scope) adopt(st *state, w *writes, plan sequence.Plan, library []sequence.PortableSequence, byPlanner bool) {
	plan.Revision, plan.SessionType, plan.Templates = 0, st.Session.Type, orEmpty(plan.Templates)
	if !slices.ContainsFunc(plan.Templates, func(t sequence.Template) bool {
		return slices.ContainsFunc(t.Steps, func(s sequence.Step) bool { return s.Intent == sequence.IntentExecuteSequence })
	}) {
		library = nil
	}
	doc := write(w, b.plans(), b.session.ID, store.AnyVersion, storedPlan{plan, library})
	st.Plan = planHead{
		Revision: st.Plan.Revision + 1, Hash: digest(doc.Body), SessionType: plan.SessionType,
		// A head never outlives its document.
		ExpiresAt: doc.Expires.Add(-time.Minute).UTC(), ByPlanner: byPlanner,
	}
}

// plan returns the current plan, which is shared and must not be modified. It has no templates when there is none.
func (b *scope) plan(ctx context.Context, st *state) (storedPlan, error) {
	if !st.Plan.live() {
		return storedPlan{Plan: sequence.Plan{Revision: st.Plan.Revision, Templates: []sequence.Template{}}}, nil
	}
	p, cached := b.h.plans.get(st.Plan.Hash)
	if !cached {
		doc, err := b.h.store.Get(ctx, b.plans().Key(b.session.ID))
		if err == nil {
			err = json.Unmarshal(doc.Body, &p)
		}
		if err != nil {
			return p, fmt.Errorf("reading the plan: %w", err)
		}
		b.h.plans.put(digest(doc.Body), p, len(doc.Body))
	}
	p.Plan.Revision = st.Plan.Revision
	return p, nil
}

// cachedPlanBytes bounds the cache by the plans' JSON, which takes about four times as much once decoded.
const cachedPlanBytes = 16 << 20

// A planCache holds decoded plans by the hash of their content, so it cannot be out of date.
type planCache struct {
	mu    sync.Mutex
	plans map[string]sizedPlan
	bytes int
}

type sizedPlan struct {
	storedPlan
	bytes int
}

func (c *planCache) get(hash string) (storedPlan, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, ok := c.plans[hash]
	return p.storedPlan, ok
}

// put evicts at random: sessions ask in turn, which is the worst case for evicting the oldest.
func (c *planCache) put(hash string, p storedPlan, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for other, victim := range c.plans {
		if c.bytes+bytes <= cachedPlanBytes {
			break
		}
		c.bytes -= victim.bytes
		delete(c.plans, other)
	}
	if c.plans == nil {
		c.plans = map[string]sizedPlan{}
	}
	c.bytes += bytes - c.plans[hash].bytes
	c.plans[hash] = sizedPlan{p, bytes}
}

func (b *scope) planView(ctx context.Context, st state) (api.PlanView, error) {
	st, err := b.keepPlanned(ctx, st)
	if err != nil {
		return api.PlanView{}, err
	}
	p, err := b.plan(ctx, &st)
	return api.PlanView{
		Plan: p.Plan, Planning: b.awaitsPlanner(&st), Trouble: st.Planning.Trouble, ExpiresAt: st.Plan.ExpiresAt, Expired: st.Plan.Revision > 0 && !st.Plan.live(),
	}, err
}

func (h *Handler) getPlan(ctx context.Context, c *call, _ none) (api.PlanView, error) {
	st, _, err := getOrZero(ctx, c.states(), c.session.ID)
	if err != nil {
		return api.PlanView{}, err
	}
	return c.planView(ctx, st)
}

func (h *Handler) replan(ctx context.Context, c *call, _ none) (api.PlanView, error) {
	st, err := c.change(ctx, func(st *state, _ *writes) error {
		if st.Lease.ID == "" {
			return refusef(http.StatusConflict, "there is no rig to plan for; check one in first")
		}
		if wait := time.Until(st.Planning.AskedAt.Add(h.opts.ReplanEvery)); wait > 0 && h.opts.Planner != nil {
			r := refusef(http.StatusTooManyRequests, "a new plan can be asked for once in %s", h.opts.ReplanEvery)
			r.retryAfter = wait
			return r
		}
		st.Planning.AskedAt = time.Now().UTC()
		return c.errOver(http.StatusConflict)
	})
	if err != nil {
		return api.PlanView{}, err
	}
	return c.planView(ctx, st)
}
