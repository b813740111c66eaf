package director_test

import (
	"context"
	"log/slog"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/store/memory"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// ownShot is a program's Executor: one plain shot of the story that it is asked for, or of the best.
func ownShot(r executor.Request) sequence.Decision {
	story := r.Story
	if story.Kind == "" || story.Kind == sequence.StoryReplay {
		ranked := executor.Stories(r)
		at := slices.IndexFunc(ranked, func(s sequence.Story) bool { return s.Kind != sequence.StoryReplay })
		if at < 0 {
			return sequence.Decision{}
		}
		story = ranked[at]
	}
	return sequence.Decision{Story: story, Sequence: sequence.PortableSequence{Name: "Own", Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: story.Subject(), CamGroup: sequence.CameraTrackside}),
		sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 15000}),
	}}}
}

func (s *show) airSec(counts func(*sequence.Aired) bool) (some, all float64) {
	for i := range s.history {
		a := &s.history[i]
		if all += a.End - a.Start; counts(a) {
			some += a.End - a.Start
		}
	}
	return some, all
}

func wantTheExecutorInCharge(t *testing.T, races []racetest.Tape) {
	byModel := func(a *sequence.Aired) bool { return a.By == sequence.ByModel }
	for name, c := range map[string]struct {
		executor director.Executor
		decided  func(*sequence.Aired) bool
		least    float64
	}{
		"a program's own":  {executorFunc(ownShot), func(a *sequence.Aired) bool { return a.Sequence.Name == "Own" }, 90},
		"an instant model": {nil, byModel, 90},
		"a model of 2 s":   {nil, byModel, 55},
	} {
		var decided, all, onCards float64
		for _, race := range races {
			e := c.executor
			if e == nil {
				e = delayed{executor.NewModel(modelFunc(racetest.Choose), nil), 2000 * strings.Count(name, "2 s")}
			}
			s := rehearse(t, race.Play(), director.Options{Seed: 1, Control: withExecutor(e)})
			some, whole := s.airSec(c.decided)
			decided, all, onCards = decided+some, all+whole, onCards+*s.card.ExecutorShare*whole
		}
		share := 100 * decided / all
		if t.Logf("%s decides %.1f%% of the airtime", name, share); share < c.least || math.Abs(onCards/all-share) > 5 {
			t.Errorf("%s: under %v%%, or far from the scorecard's %.1f%%", name, c.least, onCards/all)
		}
	}
}

func TestAnExecutorOfOneToThreeSecondsIsSeldomLate(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 1))
	s := rehearse(t, demo(t, "sprint", 1), director.Options{Seed: 1, Control: withExecutor(executorFunc(func(r executor.Request) sequence.Decision {
		d := ownShot(r)
		d.Usage.LatencyMs = 1000 + rng.IntN(2000)
		return d
	}))})
	var late, answered int
	for _, a := range s.history {
		if strings.Contains(a.Fallback, "late") {
			late++
		} else if a.Sequence.Name == "Own" {
			answered++
		}
	}
	if t.Logf("%d late, and %d in time", late, answered); answered < 20 || late*20 > answered {
		t.Error("it is late too often")
	}
}

func TestTheExecutorDecidesTheSprint(t *testing.T) {
	t.Parallel()
	wantTheExecutorInCharge(t, []racetest.Tape{racetest.Record(demo(t, "sprint", 1), 0)})
}

func TestTheExecutorDecidesRealRaces(t *testing.T) {
	t.Parallel()
	var races []racetest.Tape
	for _, path := range sharedRaces(t, "races") {
		races = append(races, racetest.Record(openRace(t, path), 0))
	}
	wantTheExecutorInCharge(t, races)
}

func sharedRaces(t *testing.T, folder string) []string {
	return racetest.Must(filepath.Glob(filepath.Join(testenv.Shared(t, folder), "*.jsonl.gz")))(t)
}

func openRace(t *testing.T, path string) sim.Source {
	src := racetest.Must(recording.Open(path, nil))(t)
	t.Cleanup(func() { src.Close() })
	return src
}

func TestGuidanceFromASlowExecutorIsObeyed(t *testing.T) {
	t.Parallel()
	tape := racetest.Record(demo(t, "sprint", 1), 0)
	guided := func(guidance string) *show {
		model := modelFunc(func(prompt string) string {
			return strings.TrimSuffix(racetest.Choose(prompt), "}") + `,"guidance":` + guidance + "}"
		})
		return rehearse(t, tape.Play(), director.Options{Control: withExecutor(delayed{executor.NewModel(model, nil), 3000})})
	}
	airtime := func(s *show, car string) float64 {
		return s.share(func(_ *phase.RaceContext, shot sequence.Shot) (bool, bool) { return true, shot.Car == car })
	}
	usual := guided("{}")
	cars := slices.Clone(usual.races[0].Cars)
	slices.SortStableFunc(cars, func(a, b phase.Car) int { return int(1e6 * (airtime(usual, a.Number) - airtime(usual, b.Number))) })
	// The quietest third of the field gets so little that doubling it would prove nothing.
	quiet := cars[len(cars)/3].Number
	favoured := guided(`{"cars":[{"car":"` + quiet + `","weight":6}]}`)
	before, after := airtime(usual, quiet), airtime(favoured, quiet)
	t.Logf("car %s: %.1f%% of the airtime, and %.1f%% with guidance", quiet, 100*before, 100*after)
	if before == 0 || after < 2*before || *favoured.card.GuidedShare == 0 || *usual.card.GuidedShare != 0 {
		t.Errorf("guided shares %v and %v", *usual.card.GuidedShare, *favoured.card.GuidedShare)
	}
}

func TestGuidanceGivesALineAndATemplateAndThenLapses(t *testing.T) {
	for forSec, holds := range map[float64]bool{300: true, 20: false} {
		asked := 0
		// Only the first answer comes in time, so all that follows is the rules' work.
		once := executorFunc(func(r executor.Request) sequence.Decision {
			d := ownShot(r)
			d.Guidance = sequence.Guidance{ForSec: forSec, Templates: []string{"builtin-in-the-tow"}, Lines: []sequence.Line{{Car: "3", Text: "Watch ${target.name} now."}}}
			if asked++; asked > 1 {
				d.Usage.LatencyMs = 1e6
			}
			return d
		})
		race := racetest.NewScript(6, 200)
		race.Gain["3"] = racetest.Ramp(28, 36, 135)
		s := rehearse(t, race, director.Options{Control: withExecutor(once), Config: director.Config{Style: sequence.Style{Weights: []sequence.Weight{{Story: sequence.StoryField, Weight: 0.01}}}}})
		fights := s.told(sequence.StoryBattle)
		if said := s.said("Watch Cy Tamsin now."); holds != (len(said) == 1) || holds != fights[0].Guided || holds && fights[0].Sequence.Name != "In the Tow" {
			t.Errorf("for %v s: said %d times, and the fight opened with %s", forSec, len(said), fights[0].Sequence.Name)
		}
	}
}

func TestASlowExecutorThatSetsItsOwnStoryIsAired(t *testing.T) {
	fifth := executorFunc(func(r executor.Request) sequence.Decision {
		r.Story = sequence.Story{Kind: sequence.StoryField, Cars: []string{"5"}}
		return racetest.Must(executor.Rules{}.Next(t.Context(), r))(t)
	})
	s := rehearse(t, racetest.NewScript(6, 100), director.Options{Control: withExecutor(delayed{fifth, 2000})})
	if !s.sees(30, 95, "5") {
		t.Error(s.rundown())
	}
}

func TestAnAnswerThatTheRaceHasOvertakenIsNotAired(t *testing.T) {
	// The Executor takes 6 s, and a caution comes while it thinks.
	var left float64
	fifth := executorFunc(func(r executor.Request) sequence.Decision {
		if r.Story = (sequence.Story{Kind: sequence.StoryField, Cars: []string{"5"}}); r.Race.Time > 50 && left == 0 {
			left = r.Race.Time + 0.5
		}
		return ownShot(r)
	})
	race := racetest.NewScript(6, 100)
	race.Edit = func(f *timing.Frame) { f.Flags.Caution = left > 0 && f.Time > left }
	s := rehearse(t, race, director.Options{Control: withExecutor(delayed{fifth, 6000}), Reflex: noReflex})
	if !slices.ContainsFunc(s.history, func(a sequence.Aired) bool { return strings.Contains(a.Fallback, "overtaken by the race") }) {
		t.Error(s.rundown())
	}
}

func TestADecisionRecordsItsFactorsAndTheRunnerUp(t *testing.T) {
	race := racetest.NewScript(6, 5)
	race.Gain["3"], race.Gain["6"] = racetest.Ramp(-1, 0, 125), racetest.Ramp(-1, 0, 125)
	d := rehearse(t, race, director.Options{Config: director.Config{Style: sequence.Style{Featured: []string{"6"}}}}).history[0]
	product, names := 1.0, ""
	for _, f := range d.Story.Factors {
		product, names = product*f.Value, names+f.Name+" "
	}
	if names != "base featured " || math.Abs(product-d.Story.Score) > 1e-9 || d.Story.Subject() != "6" || d.RunnerUp.Score == 0 || d.RunnerUp.Score > d.Story.Score {
		t.Errorf("%+v over %+v", d.Story, d.RunnerUp)
	}
}

// stuck is an Executor that answers until it is jammed, and then never returns, whatever its context says.
type stuck struct {
	jamAt   float64
	release chan struct{}
}

func (e stuck) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	if r.Race.Time >= e.jamAt {
		<-e.release
	}
	return executor.Rules{}.Next(ctx, r)
}

func TestACautionAirsInOneFrameThoughTheExecutorHangs(t *testing.T) {
	// It hangs well before the flag, and then on the very question that the flag brings.
	for _, jamAt := range []float64{0, 50} {
		e := stuck{jamAt, nil}
		onAir(t, func(s *racetest.Script, o *director.Options) {
			e.release = make(chan struct{})
			s.Edit, o.Control = between(50, 99, func(f *timing.Frame) { f.Flags.Caution = true }), withExecutor(e)
		}, func(t *testing.T, n night) {
			defer close(e.release)
			if pass(40.01); n.View().OnAir.Phase != phase.Caution {
				t.Errorf("jammed at %v: %s is on air", jamAt, n.View().OnAir.Sequence.Name)
			}
			n.wantLive(t, "1")
		})
	}
}

func TestAnExecutorThatIgnoresItsContextDoesNotHoldUpTheEnd(t *testing.T) {
	e := stuck{100, nil}
	onAir(t, func(_ *racetest.Script, o *director.Options) {
		e.release = make(chan struct{})
		o.Control = withExecutor(e)
	}, func(t *testing.T, n night) {
		defer close(e.release)
		pass(100)
		ok(t, n.Replay())
		pass(1)
		began := time.Now()
		if n.stop(); time.Since(began) > time.Second || n.camera.picture().Replay() {
			t.Errorf("stopping took %s of virtual time, and left %+v", time.Since(began), n.camera.picture())
		}
	})
}

func TestAStalledStoreCostsNoDecision(t *testing.T) {
	kept := &faultyStore{Store: memory.New()}
	kept.state.Store(stalled)
	onAir(t, func(_ *racetest.Script, o *director.Options) {
		o.Control = director.NewLocal(&director.LocalOptions{Store: kept, NewExecutor: func() director.Executor { return executorFunc(ownShot) }})
	}, func(t *testing.T, n night) {
		pass(120)
		history := n.View().History
		if len(history) < 5 || slices.ContainsFunc(history[1:], func(a sequence.Aired) bool { return a.Sequence.Name != "Own" }) {
			t.Errorf("%+v", history)
		}
		kept.state.Store(working)
		pass(1)
	})
}

// slowLog takes ten seconds over each line.
type slowLog struct{ lines chan string }

func (l slowLog) Write(line []byte) (int, error) {
	time.Sleep(10 * time.Second)
	select {
	case l.lines <- string(line):
	default:
	}
	return len(line), nil
}

func TestASlowLoggerDoesNotHoldUpThePicture(t *testing.T) {
	var log slowLog
	onAir(t, func(s *racetest.Script, o *director.Options) {
		log.lines = make(chan string, 100)
		// Each of these frames is skipped with a warning.
		short := between(45, 49.9, func(f *timing.Frame) { f.Cars = f.Cars[:2] })
		s.Edit = func(f *timing.Frame) { short(f); f.Flags.Caution = f.Time >= 50 }
		o.Logger = slog.New(slog.NewTextHandler(log, nil))
	}, func(t *testing.T, n night) {
		if pass(40.01); n.View().OnAir.Phase != phase.Caution {
			t.Error("the caution waited for the log")
		}
		if pass(30); len(log.lines) == 0 {
			t.Error("nothing was logged")
		}
	})
}

func TestTelemetryThatCannotBeDirectedIsExplained(t *testing.T) {
	for cause, edit := range map[string]func(*timing.Sample){
		"no car has been Present": func(s *timing.Sample) { s.Present = false },
		"not metres":              func(s *timing.Sample) { s.Pct *= racetest.LapM },
	} {
		race := racetest.NewScript(4, 15)
		race.Edit = func(f *timing.Frame) {
			for i := range f.Cars {
				edit(&f.Cars[i])
			}
		}
		var log strings.Builder
		_, err := director.Rehearse(t.Context(), race, &director.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
		if !strings.Contains(log.String(), cause) && (err == nil || !strings.Contains(err.Error(), cause)) {
			t.Errorf("%s: the log says %q, and the error is %v", cause, &log, err)
		}
	}
}

func TestASlowExecutorTakesAStoryOverFromTheRules(t *testing.T) {
	race := racetest.NewScript(8, 80)
	race.Gain["5"] = racetest.Ramp(31, 34, 145)
	fights := rehearse(t, race, director.Options{Control: withExecutor(delayed{executorFunc(ownShot), 2000})}).told(sequence.StoryBattle)
	if fights[0].By != sequence.ByReflex || fights[0].End-fights[0].Start > 6 || fights[1].Sequence.Name != "Own" {
		t.Errorf("%s by %s for %.1f s, and then %s", fights[0].Sequence.Name, fights[0].By, fights[0].End-fights[0].Start, fights[1].Sequence.Name)
	}
}

// dawdler takes 40 s over each answer, whatever its context says, and counts the calls that overlap.
type dawdler struct{ running, overlaps *atomic.Int32 }

func (e dawdler) Next(context.Context, executor.Request) (sequence.Decision, error) {
	e.overlaps.Add(e.running.Add(1) - 1)
	defer e.running.Add(-1)
	time.Sleep(40 * time.Second)
	return sequence.Decision{}, executor.ErrNothingToShow
}

func (e dawdler) Close() error {
	e.overlaps.Add(e.running.Load())
	return nil
}

func TestAnExecutorIsNeverCalledTwiceAtOnce(t *testing.T) {
	e := dawdler{new(atomic.Int32), new(atomic.Int32)}
	onAir(t, func(_ *racetest.Script, o *director.Options) { o.Control = withExecutor(e) }, func(t *testing.T, n night) {
		pass(120)
		n.stop()
		if pass(60); e.overlaps.Load() > 0 {
			t.Errorf("%d calls overlapped another", e.overlaps.Load())
		}
	})
}

func TestAnAnswerWithNoShotNeitherFreezesThePictureNorKeepsTheReplayScene(t *testing.T) {
	talk := executorFunc(func(r executor.Request) sequence.Decision {
		return sequence.Decision{Sequence: sequence.PortableSequence{Steps: []sequence.Step{
			sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Hello."}), sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 15000}),
		}}}
	})
	onAir(t, func(_ *racetest.Script, o *director.Options) { o.Control = withExecutor(talk) }, func(t *testing.T, n night) {
		pass(94)
		n.wantLive(t, "7")
		pass(6)
		ok(t, n.Replay())
		if pass(16); n.camera.picture().Replay() || n.studio.Status().Scene != "Main" {
			t.Errorf("%+v in the scene %s", n.camera.picture(), n.studio.Status().Scene)
		}
	})
}

func TestAnAnswerThatCannotBeMeantGoesToTheRules(t *testing.T) {
	for why, spoil := range map[string]func(*sequence.Decision){
		"milliseconds": func(d *sequence.Decision) { d.Sequence.Steps[1].Payload["durationMs"] = 8.0 },
		"score of NaN": func(d *sequence.Decision) { d.Story.Score = math.NaN() },
	} {
		e := executorFunc(func(r executor.Request) sequence.Decision {
			d := ownShot(r)
			spoil(&d)
			return d
		})
		if s := rehearse(t, racetest.NewScript(4, 30), director.Options{Control: withExecutor(e)}); len(s.history) > 4 || !strings.Contains(s.history[0].Fallback, why) {
			t.Errorf("%d sequences; %q", len(s.history), s.history[0].Fallback)
		}
	}
}
