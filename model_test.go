package director_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// delayed reports a fixed latency.
type delayed struct {
	director.Executor
	ms int
}

func (e delayed) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	d, err := e.Executor.Next(ctx, r)
	d.Usage.LatencyMs = e.ms
	return d, err
}

func TestAModelsDecisionIsAiredAndItsLatencyIsRaceTime(t *testing.T) {
	for ms, early := range map[int]bool{3000: true, 40_000: false} {
		control := director.NewLocal(&director.LocalOptions{NewExecutor: func() director.Executor {
			return delayed{executor.NewModel(modelFunc(func(prompt string) string {
				index := strings.SplitN(prompt[:strings.Index(prompt, `, "Solo Driver": S`)], "## CANDIDATES", 2)[1]
				return `{"templateIndex":` + index[strings.LastIndex(index, " "):] + `,"variables":{"targetDriver":"5","ttsMessage":"Here is Norrin."},"durationMs":15000}`
			}), nil), ms}
		}})
		s := rehearse(t, racetest.NewScript(6, 150), director.Options{Control: control, Reflex: noReflex})
		if first := s.history[0]; first.By != sequence.ByRules || !strings.Contains(first.Fallback, "late") || first.Start > 1 {
			t.Errorf("the broadcast waited: %+v", first)
		}
		for _, a := range s.history[1:] {
			if aired := a.By == sequence.ByModel && a.Sequence.Name == "Solo Driver" && a.Shots[0].Car == "5" && a.Start-a.Time >= 3; aired != early {
				t.Errorf("latency %d ms: %s by %s, decided at %.1f and aired at %.1f (%s)", ms, a.Sequence.Name, a.By, a.Time, a.Start, a.Fallback)
			}
		}
		record := racetest.Must(control.History(t.Context()))(t)
		if !slices.ContainsFunc(record, func(a sequence.Aired) bool { return a.Unconfirmed }) || early != slices.ContainsFunc(record, func(a sequence.Aired) bool { return slices.Contains(a.Spoken, "Here is Norrin.") }) {
			t.Errorf("latency %d ms: the record lacks the answer that never aired, or the model's line", ms)
		}
	}
}

// plannerFunc plans as the built-in planner does, slowly, and then has its say.
type plannerFunc func(planner.Brief, *sequence.Plan)

func (f plannerFunc) Plan(ctx context.Context, b planner.Brief) (sequence.Plan, error) {
	plan, err := planner.Builtin{}.Plan(ctx, b)
	plan.Usage.LatencyMs = 20_000
	f(b, &plan)
	return plan, err
}

func TestReplanningIsRateLimitedAndLeavesNoGap(t *testing.T) {
	var briefs []planner.Brief
	control := director.NewLocal(&director.LocalOptions{Planner: plannerFunc(func(b planner.Brief, plan *sequence.Plan) {
		briefs = append(briefs, b)
		for i := range plan.Templates {
			plan.Templates[i].Name = "planned"
		}
	})})
	practice, race := racetest.NewScript(5, 100), racetest.NewScript(5, 500)
	practice.Session.Type = phase.Practice
	race.Edit = func(f *timing.Frame) {
		// The rain comes and goes ten times.
		f.Rain, f.Flags.Red = f.Time > 100 && (f.Time > 140 || int(f.Time)%4 < 2), f.Time > 300 && f.Time < 310
		if f.Time == 420 {
			control.SetBriefing("New notes.", "")
		}
	}
	tape := racetest.Record(practice, 0)
	s := rehearse(t, sources{&tape, race}, director.Options{Control: control})
	var got []string
	for _, b := range briefs {
		got = append(got, strings.TrimSpace(string(b.Session.Type)+map[bool]string{true: " rain"}[b.Rain]+map[bool]string{true: " red"}[b.RedFlag]+" "+b.Notes))
	}
	if want := []string{"practice", "race", "race rain", "race rain", "race rain red", "race rain New notes."}; !slices.Equal(got, want) {
		t.Errorf("planned for %q", got)
	}
	for i, a := range s.history[1:] {
		if planned := a.Sequence.Name == "planned"; planned != (a.Start >= 20) || a.Start > s.history[i].End {
			t.Errorf("%s at %.1f, after an end at %.1f", a.Sequence.Name, a.Start, s.history[i].End)
		}
	}
}

func TestACentresLastBroadcastInformsItsNextPlan(t *testing.T) {
	kept := memory.New()
	first := director.NewLocal(&director.LocalOptions{Store: kept, Center: "c", Session: "friday"})
	skips := director.Report{Feedback: []sequence.Feedback{{ID: "1", Kind: sequence.Skip, TemplateID: "builtin-solo-driver"}}}
	for range 2 {
		racetest.Must(first.Report(t.Context(), skips))(t)
	}
	rehearse(t, racetest.NewScript(5, 200), director.Options{Control: first})
	for center, want := range map[string]int{"c": 1, "another": 0} {
		skipped := 0
		control := director.NewLocal(&director.LocalOptions{Store: kept, Center: center, Planner: plannerFunc(func(b planner.Brief, _ *sequence.Plan) {
			for _, l := range b.Lessons {
				skipped += min(l.Used, l.Skipped)
			}
		})})
		if racetest.Must(control.CheckIn(t.Context(), planner.Brief{Rig: racetest.Rig(sequence.Setup{})}))(t); skipped != want {
			t.Errorf("centre %s learnt of %d skips", center, skipped)
		}
	}
}
