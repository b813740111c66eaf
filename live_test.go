package director_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A gear is a fake device that keeps the picture that its steps make.
type gear struct {
	intents []string

	mu     sync.Mutex
	status sequence.Status
	hung   bool
	steps  []sequence.Step
	shot   sequence.Shot
	// replayAt is when the replay on air began.
	replayAt time.Time
}

func newCamera() *gear {
	return &gear{
		intents: []string{sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive},
		status:  sequence.Status{Name: "camera", Connected: true, Cameras: sim.UsualCameras()},
	}
}

func newStudio() *gear {
	return &gear{
		intents: []string{sequence.IntentSwitchScene, sequence.IntentAnnounce, sequence.IntentShowOverlay, sequence.IntentHideOverlay},
		status:  sequence.Status{Name: "studio", Connected: true, Scene: "Main", Scenes: []string{"Main", "Again", "Table", "Seat 4", "Seat 5", "Interview"}},
	}
}

func (g *gear) Intents() []sequence.Intent { return sequence.BuiltinIntents(g.intents...) }

func (g *gear) Status() (s sequence.Status) {
	g.with(func() { s = g.status })
	return s
}

func (g *gear) with(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

func (g *gear) Do(ctx context.Context, step sequence.Step) (err error) {
	var hung bool
	g.with(func() {
		if hung = g.hung; hung || !g.status.Connected {
			err = errors.New("down")
			return
		}
		g.steps, g.shot = append(g.steps, step), g.shot.After(0, &sequence.Rig{}, step)
		switch step.Intent {
		case sequence.IntentSwitchScene:
			g.status.Scene = g.shot.Scene
		case sequence.IntentReplay:
			g.replayAt = time.Now()
		}
	})
	if hung {
		<-ctx.Done()
	}
	return err
}

func (g *gear) picture() (s sequence.Shot) {
	g.with(func() { s = g.shot })
	return s
}

// during returns the steps of these intents, or of any, that the device takes in the next seconds.
func (g *gear) during(seconds float64, intents ...string) (steps []sequence.Step) {
	g.with(func() { g.steps = nil })
	pass(seconds)
	g.with(func() { steps = slices.Clone(g.steps) })
	return slices.DeleteFunc(steps, func(s sequence.Step) bool { return len(intents) > 0 && !slices.Contains(intents, s.Intent) })
}

func pass(seconds float64) {
	time.Sleep(time.Duration(seconds * float64(time.Second)))
	synctest.Wait()
}

// A night is a director on air in virtual time. Car 3 sits behind car 2, and car 7 spins at 100 s.
type night struct {
	*director.Director
	camera, studio *gear
	control        *director.Local
	stop           func()
}

func onAir(t *testing.T, edit func(*racetest.Script, *director.Options), test func(*testing.T, night)) {
	synctest.Test(t, func(t *testing.T) {
		s := racetest.NewScript(8, 1000)
		s.Gain["3"], s.Gain["7"] = racetest.Ramp(-1, 0, 125), racetest.Halt(100, 106)
		n := night{camera: newCamera(), studio: newStudio(), control: director.NewLocal(nil)}
		opts := &director.Options{Devices: []sequence.Device{n.camera, n.studio}, Control: n.control}
		opts.Config.Scenes = racetest.Setup().Scenes
		if edit != nil {
			edit(s, opts)
		}
		n.Director = racetest.Must(director.New(sim.Paced(s, 1), opts))(t)
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error, 1)
		go func() { done <- n.Run(ctx) }()
		n.stop = sync.OnceFunc(func() {
			cancel()
			ok(t, <-done)
		})
		defer n.stop()
		pass(10)
		test(t, n)
	})
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	synctest.Wait()
}

func (n night) wantLive(t *testing.T, car string) {
	t.Helper()
	if got, told := n.camera.picture(), n.View().Shot; got.Car != car || got.Replay() || told.Car != car || told.Replay() {
		t.Fatalf("on air %+v and in the view %+v; want car %s, live", got, told, car)
	}
}

func TestControlReturnsAfterATake(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		ok(t, n.Take("8"))
		pass(9)
		n.wantLive(t, "8")
		pass(25)
		if v := n.View(); v.OnAir.By == sequence.ByOperator || v.Next == nil || len(v.Stories) == 0 {
			t.Errorf("%+v", v.OnAir)
		}
		if n.Take("99") == nil || n.TakeStory(sequence.Story{}) == nil || n.Fire("nothing") == nil || n.SetMode("fast") == nil {
			t.Error("a bad control was accepted")
		}
		n.stop()
		history := racetest.Must(n.control.History(t.Context()))(t)
		if history[0].Ending != sequence.Overridden || history[1].By != sequence.ByOperator || !errors.Is(n.Like(), director.ErrOffAir) {
			t.Errorf("%+v", history[:2])
		}
	})
}

func TestAHoldLastsUntilACaution(t *testing.T) {
	caution := func(s *racetest.Script, _ *director.Options) {
		s.Edit = between(50, 99, func(f *timing.Frame) { f.Flags.Caution = true })
	}
	onAir(t, caution, func(t *testing.T, n night) {
		ok(t, n.Hold(true))
		if steps := n.camera.during(39.9); len(steps) > 0 || !n.View().Held {
			t.Fatal(steps)
		}
		pass(0.11)
		n.wantLive(t, "1")
	})
}

func TestSkipLikeFeatureAndFire(t *testing.T) {
	library := func(_ *racetest.Script, o *director.Options) {
		o.Library = []director.PortableSequence{{ID: "hello", Steps: []sequence.Step{sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Hello"})}}}
		o.Library = append(o.Library, director.PortableSequence{ID: "eight", Steps: []sequence.Step{sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "8", CamGroup: "TV1"})}})
	}
	onAir(t, library, func(t *testing.T, n night) {
		ok(t, n.Like())
		ok(t, n.Skip())
		if car := n.camera.picture().Car; car == "2" || car == "3" {
			t.Error("still on the fight")
		}
		before := n.View().OnAir.Sequence.ID
		ok(t, n.Fire("hello"))
		if last := n.studio.steps[len(n.studio.steps)-1]; last.Payload.Text("message") != "Hello" || n.View().OnAir.Sequence.ID != before {
			t.Errorf("%v; or a line interrupted the picture", last)
		}
		ok(t, n.Fire("builtin-scenic-interlude"))
		if n.camera.picture().Camera != "Scenic" {
			t.Error(n.camera.picture())
		}
		ok(t, n.Fire("eight"))
		n.wantLive(t, "8")
		ok(t, n.Feature("6", true))
		if !slices.ContainsFunc(n.camera.during(60), func(s sequence.Step) bool { return s.Payload.Text("carNum") == "6" }) {
			t.Error("the featured car was not shown")
		}
		if ok(t, n.Feature("6", false)); len(n.View().Featured) > 0 {
			t.Error(n.View().Featured)
		}
	})
}

func TestASkipLeavesTheReflexOn(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		pass(87)
		ok(t, n.Skip())
		pass(7)
		n.wantLive(t, "7")
	})
}

func TestEveryWayOutOfAReplayReturnsToLive(t *testing.T) {
	for name, leave := range map[string]func(*testing.T, night){
		"its end":  func(*testing.T, night) { pass(15) },
		"a take":   func(t *testing.T, n night) { ok(t, n.Take("1")) },
		"off":      func(t *testing.T, n night) { ok(t, n.SetMode(director.Off)) },
		"suggest":  func(t *testing.T, n night) { ok(t, n.SetMode(director.Suggest)) },
		"shutdown": func(_ *testing.T, n night) { n.stop() },
		"by hand":  func(_ *testing.T, n night) { n.camera.with(func() { n.camera.status.Manual++ }) },
		"an outage": func(_ *testing.T, n night) {
			n.camera.with(func() { n.camera.hung = true })
			pass(30)
			n.camera.with(func() { n.camera.hung = false })
			pass(3)
		},
	} {
		onAir(t, nil, func(t *testing.T, n night) {
			pass(100)
			ok(t, n.Replay())
			if pass(1); !n.camera.picture().Replay() || n.studio.Status().Scene != "Again" {
				t.Fatal("no replay began")
			}
			leave(t, n)
			if pass(1.5); n.camera.picture().Replay() || n.View().Shot.Replay() {
				t.Errorf("still in the replay after %s", name)
			}
			if scene := n.studio.Status().Scene; scene == "Again" {
				t.Errorf("the replay scene stayed up after %s", name)
			}
		})
	}
}

func TestSuggestingMovesNothing(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		ok(t, n.SetMode(director.Suggest))
		pass(2)
		for !n.View().Shot.Replay() {
			if steps := n.camera.during(1); len(steps) > 0 || !n.View().Suggested {
				t.Fatal(steps)
			}
		}
		ok(t, n.SetMode(director.Auto))
		pass(1)
		n.wantLive(t, n.View().Shot.Car)
	})
}

func TestTheDirectorYieldsAndLeavesTheOperatorsSceneAlone(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		n.studio.with(func() { n.studio.status.Scene, n.studio.status.Manual = "Interview", 1 })
		if steps := n.camera.during(19); len(steps) > 0 || n.View().YieldSec == 0 {
			t.Fatal("it did not yield:", steps)
		}
		if steps := n.studio.during(200, sequence.IntentSwitchScene, sequence.IntentAnnounce); len(steps) > 0 {
			t.Error(steps)
		}
		if len(n.camera.steps) < 10 || slices.ContainsFunc(n.camera.steps, func(s sequence.Step) bool { return s.Intent == sequence.IntentReplay }) {
			t.Error("the cameras stopped, or a replay began:", n.camera.steps)
		}
		n.studio.with(func() { n.studio.status.Scene, n.studio.status.Manual = "Main", 2 })
		if len(n.studio.during(60, sequence.IntentAnnounce)) == 0 {
			t.Error("it never spoke again")
		}
	})
}

func TestNoLineOverlapsAnotherAndNoGraphicIsLeftUp(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		n.studio.with(func() { n.studio.status.Speaking = true })
		steps := n.studio.during(120)
		n.stop()
		up := map[string]bool{}
		for _, step := range n.studio.steps {
			up[step.Payload.Text("overlayId")] = step.Intent == sequence.IntentShowOverlay || step.Intent == sequence.IntentAnnounce
		}
		for id, left := range up {
			if left || len(steps) < 6 {
				t.Errorf("%q in %v", id, n.studio.steps)
			}
		}
	})
}

func TestTheDelayIsSetAtTheStartAndLiftedAtTheEnd(t *testing.T) {
	onAir(t, func(_ *racetest.Script, o *director.Options) { o.Delay = 8 * time.Second }, func(t *testing.T, n night) {
		if first, behind := n.camera.steps[0], 10-n.View().Race.Time; first.Payload.Number("delayMs") != 8000 || behind < 7.9 || behind > 8.1 {
			t.Errorf("%v; the picture is %v s behind", first, behind)
		}
		time.AfterFunc(time.Second/2, n.stop)
		steps := n.camera.during(1)
		if len(steps) != 2 || steps[0].Intent != sequence.IntentReturnToLive || steps[0].Payload.Number("delayMs") != 0 || n.camera.picture().Car != "1" {
			t.Error(steps)
		}
	})
}

// A holder is a simulator that can hold its picture back, except for a while from 20 s.
type holder struct {
	sim.Source
	*gear
	began     time.Time
	unableFor time.Duration
}

func (h holder) CanDelay() bool {
	since := time.Since(h.began) - 20*time.Second
	return since < 0 || since > h.unableFor
}

func TestTheDelayIsGivenUpOnlyWhenItKeepsFailing(t *testing.T) {
	for unableFor, wantBehind := range map[time.Duration]float64{time.Second: 8, 10 * time.Second: 0} {
		synctest.Test(t, func(t *testing.T) {
			src := holder{sim.Paced(racetest.NewScript(4, 60), 1), newCamera(), time.Now(), unableFor}
			d := racetest.Must(director.New(src, &director.Options{Delay: 8 * time.Second}))(t)
			done := make(chan error)
			go func() { done <- d.Run(t.Context()) }()
			if pass(40); math.Abs(40-d.View().Race.Time-wantBehind) > 0.5 {
				t.Errorf("unable for %s: the picture is at %v", unableFor, d.View().Race.Time)
			}
			ok(t, <-done)
		})
	}
}

func TestAReplaysTimeStartsWhenTheSeekEnds(t *testing.T) {
	var lasted []float64
	for _, seekSec := range []float64{0, 4} {
		onAir(t, nil, func(t *testing.T, n night) {
			pass(100)
			ok(t, n.Replay())
			began := time.Now()
			n.camera.with(func() { n.camera.status.Seeking = true })
			pass(seekSec)
			n.camera.with(func() { n.camera.status.Seeking = false })
			for n.camera.picture().Replay() {
				pass(0.1)
			}
			lasted = append(lasted, time.Since(began).Seconds())
		})
	}
	if math.Abs(lasted[1]-lasted[0]-4) > 0.5 {
		t.Errorf("it lasted %v s without and with a seek of 4 s", lasted)
	}
}
