package racecontrol_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/executor"
	"github.com/director/director/sequence"
)

type customExecutor struct {
	next   func(context.Context, executor.Request) (sequence.Decision, error)
	closed *atomic.Int32
}

func (e customExecutor) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	return e.next(ctx, r)
}

func (e customExecutor) Close() error { e.closed.Add(1); return nil }

type decider func(context.Context) (sequence.Decision, error)

func showing(car string) decider {
	d := sequence.Decision{By: sequence.ByModel, Candidates: 3, Usage: sequence.Usage{OutputTokens: 10, LatencyMs: 500}}
	d.Sequence.Steps = []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: "Blimp"}),
		sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 60_000}),
	}
	return func(context.Context) (sequence.Decision, error) { return d, nil }
}

func TestASessionsExecutor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var made, closed atomic.Int32
		var asked executor.Request
		answer := showing("12")
		s := newSite(t, &racecontrol.Options{NewExecutor: func() director.Executor {
			made.Add(1)
			return customExecutor{func(ctx context.Context, r executor.Request) (sequence.Decision, error) {
				asked = r
				return answer(ctx)
			}, &closed}
		}})
		s.edit("/api/center", object{"directorNotes": "notes"})
		session := s.newSession(object{"name": "x", "summary": "summary"})
		c := join(s, session, "d_inst_1")
		s.send("POST /api/sessions/"+session+"/feedback", object{"kind": "override", "wanted": "#7"}).want(201)
		if p := c.play(c.next(field("green"))); p.cars[0] != "12" || p.seconds != 10 {
			t.Errorf("the client played %+v", p)
		}
		if asked.Notes != "notes" || asked.Summary != "summary" || len(asked.Plan.Templates) == 0 || len(asked.Feedback) != 1 || asked.Feedback[0].Wanted != "7" {
			t.Errorf("the executor was asked %+v", asked)
		}
		good := answer
		for fallback, bad := range map[string]decider{
			"no key":  func(context.Context) (sequence.Decision, error) { return sequence.Decision{}, errors.New("no key") },
			"panic":   func(context.Context) (sequence.Decision, error) { panic("a bug") },
			`car has`: showing("99"),
			"deadline": func(ctx context.Context) (sequence.Decision, error) {
				<-ctx.Done()
				return sequence.Decision{By: sequence.ByModel}, ctx.Err()
			},
		} {
			time.Sleep(time.Second)
			answer = bad
			c.play(c.next(field("green")))
			if history := s.history(session); !strings.Contains(history[len(history)-1].Fallback, fallback) {
				t.Errorf("the fallback is %q, want %s", history[len(history)-1].Fallback, fallback)
			}
		}
		answer = good
		for range 56 {
			c.play(c.next(field("green")))
		}
		s.send("GET /api/sessions/"+session+"/history", nil).want(200, "60 model decisions a minute")
		s.send("GET /metrics", nil).want(200, `director_decisions_total{by="model"} 56`, `director_decisions_total{by="rules"} 5`,
			`director_fallbacks_total{tier="executor"} 5`, "director_filter_survivors_count 61", `director_model_latency_seconds_count{tier="executor"} 57`)

		for i, end := range []func(){
			func() { time.Sleep(12 * time.Minute) },
			func() {
				s.send("DELETE "+c.path+"/checkin", nil, "X-Checkin-Id", c.id).want(204)
				c = join(s, session, "d_inst_1")
			},
			func() { check(t, s.handler.Close()) },
		} {
			c.play(c.next(field("green")))
			if end(); int(made.Load()) != i+1 || int(closed.Load()) != i+1 {
				t.Fatalf("after ending %d, %d executors were made and %d closed", i, made.Load(), closed.Load())
			}
		}
	})
}

// echo is a model and a voice that repeat what they are given.
type echo struct{}

func (echo) Generate(_ context.Context, p llm.Prompt) (llm.Reply, error) {
	if len(p.Links) > 0 {
		return llm.Reply{}, llm.ErrNoLinks
	}
	return llm.Reply{Text: p.Text}, nil
}

func (echo) Speak(_ context.Context, text, voice string) ([]byte, error) {
	return []byte(voice + " says " + text), nil
}

func TestDraftsAndSpeech(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const draft, speak = "POST /api/summary-drafts", "POST /api/tts"
		points, line := object{"text": "McLaren against Red Bull"}, object{"text": "Green flag", "context": object{"type": "race_update"}}
		bare := newSite(t, nil)
		bare.send("GET /api/features", nil).want(200).without("true")
		bare.send(draft, points).want(501, "no model")
		bare.send(speak, line).want(501, "no voice")

		s := newSite(t, &racecontrol.Options{Drafts: echo{}, Voice: echo{}})
		s.send("GET /api/features", nil).want(200, `"planner":false`, `"drafts":true`, `"voice":true`)
		s.send(draft, object{}).want(400, "text or links")
		s.send(draft, object{"links": "preview.html"}).want(400, "https://")
		s.send(draft, object{"links": "https://league.example/preview"}).want(400, "paste the text")
		for range 5 {
			s.send(draft, points).want(200, "McLaren against Red Bull")
		}
		// The allowance is the centre's, whichever server is asked.
		if a := siteOn(t, s.store, &racecontrol.Options{Drafts: echo{}}).send(draft, points).want(429, "6 drafts"); a.Header().Get("Retry-After") != "60" {
			t.Errorf("Retry-After is %q", a.Header().Get("Retry-After"))
		}
		time.Sleep(61 * time.Second)
		s.send(draft, points).want(200)

		s.send("PATCH /api/auth/user/voice", object{"voice": "Kore"}).want(200)
		if a := s.send(speak, line).want(200, "Kore says Green flag"); a.Header().Get("Content-Type") != "audio/wav" {
			t.Errorf("the type is %s", a.Header().Get("Content-Type"))
		}
		s.send(speak, object{"text": strings.Repeat("x", 501)}).want(400, "500")
		for range 59 {
			s.send(speak, object{"text": "Box", "voice": "Puck"}).want(200, "Puck says Box")
		}
		s.send(speak, line).want(429)
	})
}
