package racecontrol

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/host"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	planWithin = 5 * time.Minute
	// A claim is renewed while its server lives. Once it lapses, another server plans.
	claimLife = 30 * time.Second
	// A planner that keeps failing is left alone until something changes.
	maxAttempts = 3
)

// planning says what plan is wanted, and who is making it.
type planning struct {
	// Seen is the revisions of all that a brief is made of. When they change, Wanted is worked out again.
	Seen string `json:"seen,omitempty"`
	// Wanted is the fingerprint of what calls for a new plan, and Settled the last that the Planner answered.
	Wanted   string `json:"wanted,omitempty"`
	Settled  string `json:"settled,omitempty"`
	Attempts int    `json:"attempts,omitempty"`
	Trouble  string `json:"trouble,omitempty"`
	// AskedAt is when an operator last asked for a new plan.
	AskedAt time.Time `json:"askedAt,omitzero"`
	// Claim names the work in hand until ClaimedUntil. No other starts before NotBefore.
	Claim        string    `json:"claim,omitempty"`
	ClaimedUntil time.Time `json:"claimedUntil,omitzero"`
	NotBefore    time.Time `json:"notBefore,omitzero"`
}

func (b *scope) revisions(st *state) string {
	return fingerprint(st.Brief, st.Session, st.RedFlag, st.Planning.AskedAt, b.center.Version, b.center.LibraryRevision, b.session.Version)
}

func (b *scope) directed(st *state) bool { return st.Lease.ID != "" && !over(&b.session) }

func (b *scope) awaitsPlanner(st *state) bool {
	return b.h.opts.Planner != nil && b.directed(st) && st.Planning.Wanted != st.Planning.Settled
}

func (b *scope) mayAskPlanner(st *state) bool {
	now := time.Now()
	return b.awaitsPlanner(st) && now.After(st.Planning.ClaimedUntil) && !now.Before(st.Planning.NotBefore)
}

func (b *scope) planIsDue(st *state) bool {
	return b.directed(st) && (!st.Plan.live() || st.Planning.Seen != b.revisions(st) || b.mayAskPlanner(st))
}

// keepPlanned leaves the session with a plan that can go on air, and starts on
// a better one if that is due. Every request of a director calls it, so no
// server has to watch for edits or outlive its own work.
func (b *scope) keepPlanned(ctx context.Context, st state) (state, error) {
	if !b.planIsDue(&st) {
		return st, nil
	}
	var brief planner.Brief
	var made bool
	claim := rand.Text()
	st, err := b.change(ctx, func(st *state, w *writes) (err error) {
		made = false
		// A slow request must not plan for notes that have since been replaced.
		if b.center, _, err = b.h.centers().Get(ctx, b.center.ID); err != nil {
			return err
		}
		if err := b.find(ctx, b.session.ID); err != nil || !b.planIsDue(st) {
			return cmp.Or(err, errUnchanged)
		}
		if brief, err = b.brief(ctx, st); err != nil {
			return err
		}
		p := &st.Planning
		wanted := essence(&brief, p.AskedAt)
		changed := wanted != p.Wanted
		if p.Seen, p.Wanted = b.revisions(st), wanted; changed {
			p.Attempts = 0
		}
		// A model's plan stays on air until its successor is ready, unless it is for another kind of session.
		if made = !st.Plan.live() || st.Plan.SessionType != st.Session.Type || changed && (!st.Plan.ByPlanner || b.h.opts.Planner == nil); made {
			plan, _ := planner.Builtin{}.Plan(ctx, brief)
			b.adopt(st, w, plan, brief.Library, false)
			p.Settled = ""
		}
		if b.mayAskPlanner(st) {
			p.Claim, p.ClaimedUntil, p.NotBefore = claim, time.Now().Add(claimLife), time.Now().Add(b.h.opts.ReplanEvery)
		}
		return nil
	})
	if err == nil && made {
		b.h.metrics.plans.Inc()
	}
	if err == nil && st.Planning.Claim == claim {
		job := &planJob{*b, brief, claim, st.Planning.Wanted}
		b.h.background(job.run)
	}
	return st, err
}

// brief joins the director's brief with all that the server knows.
func (b *scope) brief(ctx context.Context, st *state) (planner.Brief, error) {
	brief, err := b.rigBrief(ctx, st)
	if err != nil {
		return brief, err
	}
	library, _, err := getOrZero(ctx, b.libraries(), b.center.ID)
	if err != nil {
		return brief, err
	}
	brief.Library = joinLibraries(library, brief.Library)
	brief.Session.Session, brief.RedFlag = st.Session, st.RedFlag
	brief.Notes, brief.Summary = b.center.DirectorNotes, b.session.Summary
	brief.Lessons, err = b.lessons(ctx)
	return brief, err
}

// rigBrief is the director's brief under the settings of the centre and the session.
func (b *scope) rigBrief(ctx context.Context, st *state) (planner.Brief, error) {
	brief, _, err := getOrZero(ctx, b.briefs(), b.session.ID)
	if err != nil {
		return brief, err
	}
	if st.Lease.Original {
		stage := b.assumed(st.Stage)
		brief.Rig.Capabilities.Scenes, brief.Rig.Capabilities.CameraGroups = stage.Scenes, stage.Cameras
	}
	config := b.config()
	for i := range config.Drivers {
		d := &config.Drivers[i]
		if at := slices.IndexFunc(brief.Session.Cars, func(e timing.Entry) bool { return d.Account != "" && e.Account == d.Account }); at >= 0 {
			d.Number = brief.Session.Cars[at].Number
		}
	}
	config.League, err = b.league(ctx)
	config = config.Over(director.Config{Setup: brief.Rig.Setup, Style: brief.Style})
	brief.Rig.Setup, brief.Style = config.Setup, config.Style
	return brief, err
}

// assumed fills in what the original client has not reported.
func (b *scope) assumed(stage wire.Stage) wire.Stage {
	if len(stage.Cameras) == 0 {
		stage.Cameras = sim.UsualCameras()
	}
	if len(stage.Scenes) == 0 {
		stage.Scenes = slices.Sorted(maps.Values(b.center.OBSScenes))
	}
	return stage
}

// essence leaves out what is not worth a new plan: the roster, which changes all the time, and the Style, which binds any plan.
func essence(b *planner.Brief, askedAt time.Time) string {
	s := &b.Session
	return fingerprint(s.ID, s.Type, s.Track, s.Cautions, wire.StageOf(b.Rig.Capabilities), b.Rig.Setup, b.Rig.DelaySec,
		b.Library, b.Notes, b.Summary, b.Rain, b.RedFlag, askedAt)
}

// A planJob is one call of the Planner.
type planJob struct {
	scope
	brief         planner.Brief
	claim, wanted string
}

func (j *planJob) run(server context.Context) {
	ctx, cancel := context.WithTimeout(server, planWithin)
	defer cancel()
	j.h.background(func(context.Context) { j.keepClaim(ctx, cancel) })
	var plan sequence.Plan
	err := j.h.spend(ctx, j.center.ID, "", "plans", plansPerMinute)
	if err == nil {
		plan, err = host.Guarded(func() (sequence.Plan, error) { return j.h.opts.Planner.Plan(ctx, j.brief) })
	}
	if err == nil && len(plan.Templates) == 0 {
		err = errors.New("the planner returned no templates")
	}
	if err = cmp.Or(err, plan.Style.Validate()); err != nil {
		plan = sequence.Plan{Usage: plan.Usage, Fallback: text.Line(err.Error(), 500)}
	}
	stopping := server.Err() != nil
	if !stopping {
		j.h.metrics.used(tierPlanner, plan.Usage, plan.Fallback)
	}
	saving, done := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer done()
	var adopted bool
	_, failed := j.change(saving, func(st *state, w *writes) error {
		p := &st.Planning
		if adopted = false; p.Claim != j.claim {
			return errUnchanged
		}
		p.Claim, p.ClaimedUntil = "", time.Time{}
		if limited, ok := errors.AsType[*refusal](err); ok {
			p.NotBefore, p.Trouble = time.Now().Add(limited.retryAfter), plan.Fallback
		} else if stopping && plan.Fallback != "" {
			p.NotBefore = time.Time{}
		} else {
			adopted = j.settle(st, w, plan)
		}
		return nil
	})
	if failed == nil && adopted {
		j.h.metrics.plans.Inc()
	}
	if cause := cmp.Or(failed, err); cause != nil && !stopping {
		j.h.opts.Logger.Warn("planning failed; the plan on air stays", "session", j.session.ID, "cause", cause)
	}
}

// settle records the Planner's answer. A fallback does not displace a plan that a model made.
func (j *planJob) settle(st *state, w *writes, plan sequence.Plan) (adopted bool) {
	p := &st.Planning
	p.Trouble = plan.Fallback
	if j.brief.Session.Type != st.Session.Type {
		return false
	}
	if p.Attempts++; plan.Fallback == "" || p.Attempts >= maxAttempts {
		p.Settled = j.wanted
	}
	if adopted = plan.Fallback == "" || len(plan.Templates) > 0 && !st.Plan.ByPlanner && j.wanted == p.Wanted; adopted {
		j.adopt(st, w, plan, j.brief.Library, plan.Fallback == "")
	}
	return adopted
}

func (j *planJob) keepClaim(ctx context.Context, abandon func()) {
	ticker := time.NewTicker(claimLife / 3)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A failed renewal is tried again, well within the claim's life.
		_, _ = j.change(ctx, func(st *state, _ *writes) error {
			if st.Planning.Claim != j.claim {
				abandon()
				return errUnchanged
			}
			st.Planning.ClaimedUntil = time.Now().Add(claimLife)
			return nil
		})
	}
}
