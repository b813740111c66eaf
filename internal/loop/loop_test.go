package loop

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// A bench drives a Machine through a scripted race, as its Runner and its Control.
type bench struct {
	*Machine
	t      *testing.T
	race   *racetest.Script
	answer func(executor.Request) sequence.Decision
	// thinking is how long an answer takes.
	thinking, answerAt time.Duration
	asked              *executor.Request
	// steps are those that the run on air has yet to play, of which waited is the length so far.
	steps    []sequence.Step
	waited   time.Duration
	warnings []string
}

func newBench(t *testing.T, opts Options) *bench {
	if opts.Speed = 1; opts.Reflex == nil {
		opts.Reflex = executor.Reflex
	}
	setup := racetest.Setup()
	setup.Drivers = nil
	b := &bench{Machine: New(stage.New(stage.WithCamera(stage.WithStudio(nil, setup, &sequence.Style{}, nil))), opts), t: t, race: racetest.NewScript(8, 1e4)}
	b.answer = func(r executor.Request) sequence.Decision {
		return racetest.Must(executor.Rules{}.Next(context.Background(), r))(t)
	}
	b.Configure(setup, sequence.Style{})
	return b
}

func (b *bench) run(seconds float64) {
	for range int(seconds * b.race.Hz) {
		to := racetest.Must(b.Frame(racetest.Must(b.race.Next(context.Background()))(b.t)))(b.t)
		for done := false; !done; done = b.Now() >= to {
			if racetest.Must(b.Advance(to))(b.t) {
				b.Look(false, false)
			}
			b.carryOut()
			b.Step()
			b.carryOut()
		}
	}
}

func (b *bench) carryOut() {
	for effect := b.NextEffect(); effect != nil; effect = b.NextEffect() {
		switch e := effect.(type) {
		case Play:
			b.steps, b.waited = e.Sequence.Steps, 0
			b.playOn(e.Run)
		case Wake:
			b.playOn(e.Run)
		case Aside:
			for _, step := range e.Steps {
				b.Performed(nil, step, nil)
			}
		case Ask:
			b.asked, b.answerAt = &e.Request, b.Now()+b.thinking
		case CheckIn:
			b.CheckedIn(planner.Builtin{}.Plan(context.Background(), e.Brief))
		case Report:
			b.Reported(e.Batch, true, nil)
		case Warning:
			b.warnings = append(b.warnings, e.What)
		}
	}
	if r := b.asked; r != nil && b.Now() >= b.answerAt {
		b.asked = nil
		b.Answered(b.answer(*r), nil)
		b.Step()
		b.carryOut()
	}
}

func (b *bench) playOn(r *Run) {
	for len(b.steps) > 0 {
		step := b.steps[0]
		if b.steps = b.steps[1:]; isWait(step) {
			b.waited += step.Wait()
			b.Waiting(r, b.waited)
			return
		}
		if b.Admit(r, step, b.set.stage.Serving(step.Intent)) != Refused {
			b.Performed(r, step, nil)
		}
	}
	b.Finished(r, sequence.Result{})
}

func (b *bench) count(kind sequence.StoryKind) (n int) {
	for _, a := range b.air.history {
		if a.Story.Kind == kind {
			n++
		}
	}
	return n
}

// nextSession starts the race again under another id.
func (b *bench) nextSession() {
	b.race = racetest.NewScript(8, 1e4)
	b.race.Session.ID = "second"
}

func TestAStoryThatTheExecutorDeclinedStaysDeclined(t *testing.T) {
	wanted, asked := sequence.Story{Kind: sequence.StoryField, Cars: []string{"7"}}, 0
	b := newBench(t, Options{Reflex: func(executor.Request) executor.Verdict {
		return executor.Verdict{Action: executor.Leave, Story: wanted}
	}})
	rules := b.answer
	b.answer = func(r executor.Request) sequence.Decision {
		asked++
		r.Story = sequence.Story{Kind: sequence.StoryLeader, Cars: []string{"1"}}
		return rules(r)
	}
	if b.run(8); asked != 2 || b.air.shot.Car != "1" {
		t.Errorf("it was asked %d times, and car %s is on air", asked, b.air.shot.Car)
	}
}

func TestTheLeadFollowsTheExecutorsSpeed(t *testing.T) {
	b := newBench(t, Options{})
	b.thinking = 1500 * time.Millisecond
	if b.run(60); b.editor.lead < 3*time.Second {
		t.Errorf("an Executor that takes 1.5 s is asked only %s ahead", b.editor.lead)
	}
	b.thinking = 0
	if b.run(400); b.editor.lead != 0 {
		t.Errorf("one that is quick again is still asked %s ahead", b.editor.lead)
	}
}

func TestAProgramsStoryIsToldOnceInEachSession(t *testing.T) {
	story := sequence.Story{Kind: "custom:guest", Cars: []string{"6"}, Score: 500}
	b := newBench(t, Options{Stories: func(phase.RaceContext) []sequence.Story { return []sequence.Story{story} }})
	for session := range 2 {
		if b.run(120); b.count(story.Kind) != 1 {
			t.Errorf("it was told %d times in session %d", b.count(story.Kind), session+1)
		}
		b.nextSession()
	}
}

func TestForesightEndsWithItsSession(t *testing.T) {
	b := newBench(t, Options{Delay: 8 * time.Second})
	b.race.Gain["4"] = racetest.Ramp(20, 40, 240)
	if b.run(39); len(b.request().Ahead) == 0 {
		t.Fatal("the pass is not foreseen")
	}
	b.nextSession()
	for range 15 {
		if b.run(1); b.clock.race.Session.ID == "second" && len(b.request().Ahead) > 0 {
			t.Fatalf("the second session foresees %+v", b.request().Ahead)
		}
	}
	if b.clock.race.Session.ID != "second" {
		t.Error("the second session never reached the picture")
	}
}

func TestAFailedReplanKeepsTheModelsPlan(t *testing.T) {
	b := newBench(t, Options{})
	b.run(2)
	ours, fallback := b.set.planned, b.set.planned
	ours.Templates, ours.Usage = ours.Templates[:5], sequence.Usage{InputTokens: 1}
	fallback.Fallback = "the model is down"
	b.CheckedIn(ours, nil)
	if b.CheckedIn(fallback, nil); len(b.set.plan.Templates) != 5 {
		t.Errorf("the plan has %d templates", len(b.set.plan.Templates))
	}
}

func TestASceneChangedByHandRefusesOurSwitch(t *testing.T) {
	b := newBench(t, Options{})
	b.run(2)
	step, status := sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: "Again"}), b.set.stage.Serving(sequence.IntentSwitchScene)
	before := b.Admit(b.air.current, step, status)
	if status.Manual++; before != Admitted || b.Admit(b.air.current, step, status) != Refused {
		t.Errorf("the switch was judged %d, and then %d", before, b.Admit(b.air.current, step, status))
	}
}

func TestAMissedPassIsReplayedOnceAndTheReturnIsForetold(t *testing.T) {
	// The reflex never leaves, so the pass is missed.
	b := newBench(t, Options{Reflex: func(executor.Request) executor.Verdict { return executor.Verdict{} }})
	b.race.Gain["7"] = racetest.Ramp(2, 8, 280)
	var backAt, foretold time.Duration
	for range 5 * 200 {
		if b.run(0.2); b.air.shot.Replay() {
			if backAt = b.Now(); foretold == 0 {
				foretold = b.Now() + b.State(false).BackLiveIn
			}
		}
	}
	if b.count(sequence.StoryReplay) != 1 || (backAt-foretold).Abs() > time.Second/2 {
		t.Errorf("%d replays, which ended at %s; the commentators were told %s", b.count(sequence.StoryReplay), backAt, foretold)
	}
}

func TestASegmentAirsWholeAndOnTime(t *testing.T) {
	b := newBench(t, Options{})
	// The first two fight throughout.
	b.race.Gain["2"] = func(float64) float64 { return 135 }
	b.set.setup.Segments = []sequence.Segment{{Sequence: "sponsor", EveryMin: 2}}
	b.SetLibrary([]sequence.PortableSequence{{ID: "sponsor", Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "${targetDriver}"}), sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 12000}),
	}}})
	b.run(210)
	at := slices.IndexFunc(b.air.history, func(a sequence.Aired) bool { return a.Story.Kind == sequence.StorySegment })
	if at < 0 {
		t.Fatal("it never aired", b.warnings)
	}
	if a := b.air.history[at]; a.Start < 120 || a.Start > 180 || a.End-a.Start < 11.9 {
		t.Errorf("it aired from %.0f to %.0f", a.Start, a.End)
	}
}
