package racecontrol_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// A slowPlanner signs its plans with the notes that it read.
type slowPlanner struct {
	takes time.Duration

	mu     sync.Mutex
	briefs []planner.Brief
	err    error
}

func (p *slowPlanner) Plan(ctx context.Context, b planner.Brief) (sequence.Plan, error) {
	p.mu.Lock()
	p.briefs = append(p.briefs, b)
	err := p.err
	p.mu.Unlock()
	select {
	case <-ctx.Done():
		return sequence.Plan{}, ctx.Err()
	case <-time.After(p.takes):
	}
	plan, _ := planner.Builtin{}.Plan(ctx, b)
	plan.Style.Advisory, plan.Usage = []string{"read: " + b.Notes}, sequence.Usage{InputTokens: 900, OutputTokens: 70, LatencyMs: 1}
	return plan, err
}

func (p *slowPlanner) calls() []planner.Brief {
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.briefs)
}

func (p *slowPlanner) fail(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.err = err
}

// beat reports once a second, and returns the plans that arrive.
func beat(t *testing.T, c *client.Client, span time.Duration) (plans []sequence.Plan) {
	t.Helper()
	for range span / time.Second {
		time.Sleep(time.Second)
		orders, err := c.Report(t.Context(), director.Report{})
		if check(t, err); orders.Plan != nil {
			plans = append(plans, *orders.Plan)
		}
	}
	return plans
}

func checkIn(t *testing.T, c *client.Client, b planner.Brief) sequence.Plan {
	t.Helper()
	plan, err := c.CheckIn(t.Context(), b)
	check(t, err)
	return plan
}

func TestPlanningFollowsEditsAtALimitedRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &slowPlanner{takes: 20 * time.Second}
		s := newSite(t, &racecontrol.Options{Planner: model})
		s.edit("/api/center", object{"directorNotes": "first", "obsScenes": object{"s1": "Rig 1 Onboard"}, "style": object{"pace": 0.5}})
		s.send("POST /api/library", sequenceFile("signature")).want(200)
		s.send("POST /api/sessions/"+s.newSession(nil)+"/feedback", object{"kind": "like", "templateId": "signature"}).want(201)
		session := s.newSession(object{"name": "x", "summary": "rivals", "drivers": []object{{"account": "1004", "obsSceneId": "s1"}}})
		s.send("POST /api/sessions/"+session+"/replan", nil).want(409, "check one in")

		c, began := s.client(session, client.Options{}), time.Now()
		if plan := checkIn(t, c, rigBrief()); plan.Revision != 1 || plan.Templates[0].ID != "signature" || time.Since(began) > 0 || !s.plan(session).Planning {
			t.Fatalf("check-in took %s and gave revision %d", time.Since(began), plan.Revision)
		}
		b := model.calls()[0]
		if driver := b.Rig.Driver("4"); b.Summary != "rivals" || b.Style.Pace != 0.5 || driver == nil || driver.Onboard != "Rig 1 Onboard" ||
			len(b.Lessons) != 1 || b.Lessons[0].Liked != 1 {
			t.Errorf("the planner was given %+v", b)
		}
		if plans := beat(t, c, 25*time.Second); len(plans) != 1 || plans[0].Revision != 2 || plans[0].Style.Advisory[0] != "read: first" {
			t.Fatalf("%d plans arrived", len(plans))
		}

		// A rig checks in again once it has the server's drivers and library, and whenever its roster changes.
		again := rigBrief()
		again.Rig.Setup, again.Library, again.Session.Cars = b.Rig.Setup, b.Library, again.Session.Cars[:1]
		checkIn(t, c, again)
		s.edit("/api/sessions/"+session, object{"name": "y", "style": object{"talk": "none"}})
		if plans := beat(t, c, 2*time.Minute); len(plans) > 0 || len(model.calls()) != 1 {
			t.Fatalf("nothing that matters changed, and the planner was called %d times", len(model.calls()))
		}

		for _, notes := range []string{"second", "third", "fourth", "fifth"} {
			s.edit("/api/center", object{"directorNotes": notes})
			beat(t, c, 5*time.Second)
		}
		if plans := beat(t, c, 3*time.Minute); len(model.calls()) != 3 || plans[len(plans)-1].Style.Advisory[0] != "read: fifth" {
			t.Fatalf("four quick edits made %d calls", len(model.calls())-1)
		}

		for what, change := range map[string]func(){
			"summary": func() { s.edit("/api/sessions/"+session, object{"summary": "friends"}) },
			"library": func() { s.send("POST /api/library", sequenceFile("another")).want(200) },
			"rain":    func() { again.Rain = true; checkIn(t, c, again) },
			"scenes":  func() { again.Rig.Capabilities.Scenes = []string{"Main"}; checkIn(t, c, again) },
			"request": func() {
				s.send("POST /api/sessions/"+session+"/replan", nil).want(202, `"planning":true`)
				s.send("POST /api/sessions/"+session+"/replan", nil).want(429)
			},
		} {
			change()
			if plans := beat(t, c, 90*time.Second); len(plans) != 1 || plans[0].Usage.InputTokens == 0 {
				t.Errorf("a change of %s brought %d plans", what, len(plans))
			}
		}
		again.Session.Type = "qualify"
		if plan := checkIn(t, c, again); plan.SessionType != "qualify" {
			t.Errorf("a plan for a %s stays on air in qualifying", plan.SessionType)
		}
		s.send("GET /metrics", nil).want(200, `director_model_tokens_total{kind="input",tier="planner"} 7200`)
	})
}

func TestAFailingPlannerIsTriedThreeTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &slowPlanner{takes: time.Second}
		s := newSite(t, &racecontrol.Options{Planner: model})
		session := s.newSession(nil)
		c := s.client(session, client.Options{})
		checkIn(t, c, rigBrief())
		beat(t, c, time.Minute)
		model.fail(errors.New("the key is wrong"))
		s.edit("/api/center", object{"directorNotes": "new"})
		plans := beat(t, c, 10*time.Minute)
		if plan := s.plan(session); len(plans) > 0 || len(model.calls()) != 4 || plan.Revision != 2 || plan.Planning || plan.Trouble != "the key is wrong" {
			t.Errorf("after %d calls revision %d is on air, with trouble %q", len(model.calls()), plan.Revision, plan.Trouble)
		}
		s.send("GET /metrics", nil).want(200, `director_fallbacks_total{tier="planner"} 3`)
	})
}

func TestACentreHasALimitOnPlans(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &slowPlanner{}
		s := newSite(t, &racecontrol.Options{Planner: model})
		var sessions []string
		for i := range 23 {
			time.Sleep(time.Millisecond)
			sessions = append(sessions, s.newSession(nil))
			checkIn(t, s.client(sessions[i], client.Options{}), rigBrief())
			synctest.Wait()
		}
		if plan := s.plan(sessions[22]); len(model.calls()) != 20 || !plan.Planning || len(plan.Templates) == 0 {
			t.Fatalf("%d calls; trouble %q", len(model.calls()), plan.Trouble)
		}
		time.Sleep(61 * time.Second)
		if s.plan(sessions[22]); len(model.calls()) != 21 {
			t.Errorf("%d calls in the second minute", len(model.calls())-20)
		}
	})
}

// A severable store is how a server that has died looks to the others.
type severable struct {
	store.Store
	severed chan struct{}
}

func (s severable) Put(ctx context.Context, docs ...store.Document) error {
	select {
	case <-s.severed:
		return errors.New("gone")
	default:
		return s.Store.Put(ctx, docs...)
	}
}

func TestAnotherServerTakesPlanningUp(t *testing.T) {
	for _, ending := range []string{"lives", "closes", "dies"} {
		t.Run(ending, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				db, model := severable{memory.New(), make(chan struct{})}, &slowPlanner{takes: 2 * time.Minute}
				first, second := siteOn(t, db, &racecontrol.Options{Planner: model}), siteOn(t, db.Store, &racecontrol.Options{Planner: model})
				session := first.newSession(nil)
				c := join(first, session, "d_inst_1")
				second.send("GET "+c.path+"/templates", nil).want(204)
				synctest.Wait()
				want := 2
				switch ending {
				case "lives":
					want = 1
				case "closes":
					check(t, first.handler.Close())
				case "dies":
					close(db.severed)
				}
				for range 30 {
					time.Sleep(10 * time.Second)
					second.plan(session)
				}
				if plan := second.plan(session); len(model.calls()) != want || plan.Revision != 2 || plan.Planning {
					t.Errorf("%d calls made revision %d", len(model.calls()), plan.Revision)
				}
				second.send("GET "+c.path+"/templates", nil).want(200)
			})
		})
	}
}
