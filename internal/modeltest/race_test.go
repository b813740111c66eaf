package modeltest

import (
	"context"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/drivers/llm/openai"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/geminitest"
	"github.com/director/director/internal/harness/llamatest"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

func shortRace(t *testing.T, cars, laps int) racetest.Tape {
	return racetest.Record(racetest.Must(racegen.Custom(racegen.Options{Seed: 4, Cars: cars, Laps: laps, Hz: 4}))(t), 0)
}

// broadcastValidly rehearses a race, checks all that aired, and returns that and how much of it a model chose.
func broadcastValidly(t *testing.T, src sim.Source, opts director.Options) (history []sequence.Aired, byModel int) {
	t.Helper()
	var recorder scorecard.Recorder
	var races []phase.RaceContext
	opts.OnAired, opts.OnRace = recorder.Aired, func(r phase.RaceContext) {
		recorder.Race(r)
		races = append(races, r)
	}
	history = racetest.Must(director.Rehearse(t.Context(), src, &opts))(t)
	rig := racetest.Rig(sequence.Setup{})
	for _, a := range history {
		after := sort.Search(len(races), func(i int) bool { return races[i].Time > a.Start+1e-6 })
		if err := racetest.Valid(a.Decision, rig, races[max(0, after-1)]); err != nil {
			t.Errorf("%s: %v", a.Sequence.Name, err)
		}
	}
	card := recorder.Scorecard()
	if dead := *card.Race.DeadAir; dead > 0.5 {
		t.Errorf("dead air %v", dead)
	}
	return history, card.DecidedBy.Model
}

const inventedPlan = `{"style":{},"templates":[{"name":"Glam","category":"battle","description":"x","priority":"normal","conditions":{"stories":["battle"]},
"durationRange":{"min":8000,"max":12000},"narrative":{},"steps":[{"intent":"broadcast.showLiveCam","payload":[{"key":"carNum","value":"${targetDriver}"}]},
{"intent":"obs.switchScene","payload":[{"key":"sceneName","value":"Invented"}]},{"intent":"system.wait"}]}]}`

func TestAWholeRaceWhateverGeminiDoes(t *testing.T) {
	tape := shortRace(t, 10, 4)
	for name, c := range map[string]struct {
		fault geminitest.Fault
		spoil *strings.Replacer
		why   string
	}{
		"healthy": {}, "prose before JSON": {fault: geminitest.ProseBeforeJSON},
		"truncation": {fault: geminitest.Truncated, why: "cut short"}, "blocked": {fault: geminitest.Blocked, why: "blocked"},
		"429": {fault: geminitest.RateLimited, why: "rate limiting"}, "500": {fault: geminitest.ServerError, why: "500"},
		"a hang": {fault: geminitest.Hang, why: "did not answer"}, "a dead server": {why: "refused"},
		"an invented scene": {spoil: strings.NewReplacer(`"targetDriver"`, `"sceneName":"Invented","targetDriver"`), why: "sceneName"},
		"a car index":       {spoil: strings.NewReplacer(`"targetDriver":`, `"targetDriver":0,"secondDriver":`), why: "targetDriver"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := geminitest.Start(t, func(r geminitest.Request) string {
				switch {
				case r.Model == gemini.DefaultPlannerModel:
					return inventedPlan
				case c.spoil != nil:
					return c.spoil.Replace(racetest.Choose(r.Text))
				}
				return racetest.Choose(r.Text)
			})
			if server.SetFault(c.fault); name == "a dead server" {
				server.Close()
			}
			timeout := time.Minute
			if c.fault == geminitest.Hang {
				timeout = 100 * time.Millisecond
			}
			control := director.NewLocal(&director.LocalOptions{
				Planner: planner.NewModel(server.Model(t, gemini.DefaultPlannerModel), &planner.ModelOptions{Timeout: timeout}),
				NewExecutor: func() director.Executor {
					return executor.NewModel(server.Model(t, gemini.DefaultExecutorModel), &executor.ModelOptions{Timeout: timeout})
				},
			})
			_, byModel := broadcastValidly(t, tape.Play(), director.Options{Control: control})
			record := racetest.Must(control.History(t.Context()))(t)
			explained := slices.ContainsFunc(record, func(a sequence.Aired) bool { return strings.Contains(a.Fallback, c.why) })
			if !explained || (byModel > 0) != (c.why == "") || len(server.Caches()) > 0 {
				t.Errorf("%d by the model; first fallback %q; caches left %d", byModel, record[0].Fallback, len(server.Caches()))
			}
		})
	}
}

func TestAWholeRaceWithLlamaCpp(t *testing.T) {
	t.Parallel()
	model := racetest.Must(openai.New("", &openai.Options{BaseURL: llamatest.URL(t)}))(t)
	var plans []sequence.Plan
	control := director.NewLocal(&director.LocalOptions{
		Planner: planner.NewModel(model, &planner.ModelOptions{MaxTokens: 200, Knowledge: "None."}),
		// This machine's speed must not decide the test.
		NewExecutor: func() director.Executor {
			return quick{executor.NewModel(model, &executor.ModelOptions{Timeout: 2 * time.Minute})}
		},
	})
	race := racetest.NewScript(3, 240)
	race.Session.TotalLaps = 7
	history, byModel := broadcastValidly(t, race, director.Options{
		Control: control, Config: director.Config{Style: sequence.Style{Talk: sequence.TalkNone}}, OnPlan: func(p sequence.Plan) { plans = append(plans, p) },
	})
	for _, a := range history {
		if strings.Contains(a.Fallback, "status 400") {
			t.Errorf("the executor's schema was refused: %s", a.Fallback)
		}
	}
	t.Logf("%d of %d sequences by the model; plan: %s", byModel, len(history), plans[0].Fallback)
	if byModel == 0 || strings.Contains(plans[0].Fallback, "status 400") {
		t.Fail()
	}
}

// quick reports a latency of a tenth of a second.
type quick struct{ director.Executor }

func (e quick) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	d, err := e.Executor.Next(ctx, r)
	d.Usage.LatencyMs = 100
	return d, err
}
