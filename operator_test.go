package director_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// swapping has cars 3 and 6 pass the cars ahead of them, and be passed back, again and again.
func swapping(s *racetest.Script, o *director.Options) {
	for car, period := range map[string]float64{"3": 23, "6": 31} {
		s.Gain[car] = func(time float64) float64 { return 150 + 45*math.Sin(2*math.Pi*time/period) }
	}
	s.Sec, o.Config.Setup = 3000, racetest.Setup()
}

func TestEachOf200AcceptedSuggestionsAirsWhatWasShown(t *testing.T) {
	onAir(t, swapping, func(t *testing.T, n night) {
		rng, cameras, replays := rand.New(rand.NewPCG(1, 2)), map[string]bool{}, 0
		for range 200 {
			// A change of mode ends the sequence that was accepted.
			ok(t, errors.Join(n.SetMode(director.Off), n.SetMode(director.Suggest)))
			pass(0.3 + 14*rng.Float64())
			v := n.Glance()
			if !v.Suggested || !slices.Contains(v.OnAir.Story.Cars, v.Shot.CameraCar) {
				t.Fatalf("%+v is suggested for %+v", v.Shot, v.OnAir)
			}
			ok(t, n.Accept())
			for range 2 {
				pass(0.5)
				got := n.camera.picture()
				if got.Scene = n.studio.Status().Scene; got.Replay() != v.Shot.Replay() || got.CameraCar != v.Shot.CameraCar || got.Camera != v.Shot.Camera || got.Scene != v.Shot.Scene {
					t.Fatalf("%+v was suggested, and %+v aired", v.Shot, got)
				}
			}
			if cameras[v.Rig.RoleOf(v.Shot.Camera)] = true; v.Shot.Replay() {
				replays++
			}
		}
		if t.Logf("%d replays, and the cameras %v", replays, cameras); !cameras[sequence.CameraRear] || !cameras[sequence.CameraOnboard] {
			t.Error("no shot from a car was suggested")
		}
	})
}

func TestAFightThatIsNamedBackwardsIsStillCutTo(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		for range 20 {
			ok(t, n.Take("8"))
			pass(2.3)
			ok(t, n.TakeStory(sequence.Story{Kind: sequence.StoryBattle, Cars: []string{"2", "3"}}))
			n.wantLive(t, "2")
			pass(2.3)
		}
	})
}

func TestAFiredCaptionKeepsItsWaitsAndTheShot(t *testing.T) {
	onAir(t, func(_ *racetest.Script, o *director.Options) {
		o.Library = []sequence.PortableSequence{{ID: "thanks", Steps: []sequence.Step{
			sequence.NewStep(sequence.IntentShowOverlay, sequence.ShowOverlay{OverlayID: "caption", Text: "Thank you"}),
			sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 5000}),
			sequence.NewStep(sequence.IntentHideOverlay, sequence.HideOverlay{OverlayID: "caption"}),
		}}}
	}, func(t *testing.T, n night) {
		isUp := func() (up bool) {
			n.studio.with(func() {
				for _, step := range n.studio.steps {
					if step.Payload.Text("overlayId") == "caption" {
						up = step.Intent == sequence.IntentShowOverlay
					}
				}
			})
			return up
		}
		ok(t, n.Hold(true))
		// Fired again, it has its whole time again.
		for range 2 {
			ok(t, n.Fire("thanks"))
			if pass(4.5); !isUp() || !n.Glance().Held {
				t.Fatalf("the caption is up: %v; the shot is held: %v", isUp(), n.Glance().Held)
			}
		}
		if pass(1); isUp() {
			t.Error("the caption stayed up")
		}
		ok(t, n.Fire("thanks"))
		pass(1)
		if n.stop(); isUp() {
			t.Error("the caption outlasted the broadcast")
		}
	})
}

func TestAFiredTemplateIsAboutTheCarsThatItIsFor(t *testing.T) {
	onAir(t, nil, func(t *testing.T, n night) {
		fire := func(name string) error {
			templates := n.Glance().Plan.Templates
			ok(t, n.Take("6"))
			pass(3)
			return n.Fire(templates[slices.IndexFunc(templates, func(t sequence.Template) bool { return t.Name == name })].ID)
		}
		for name, car := range map[string]string{"Leader Coverage": "1", "Solo Driver": "6"} {
			ok(t, fire(name))
			n.wantLive(t, car)
		}
		if err := fire("Victory Lap"); err == nil || !strings.Contains(err.Error(), "class winner") {
			t.Errorf("a victory lap with no winner gives %v", err)
		}
	})
}

func TestAReplayOfAnEventSaysWhatItShows(t *testing.T) {
	onAir(t, swapping, func(t *testing.T, n night) {
		pass(60)
		race := n.Glance().Race
		e := race.Last(phase.EventPass, "", 60)
		for kind, want := range map[phase.EventKind]string{
			phase.EventPass: "passes", phase.EventLead: "takes the lead", phase.EventIncident: "Trouble", phase.EventPitStop: "A stop", phase.EventFastestLap: "Fastest",
			phase.EventRetirement: "is out", phase.EventPenalty: "penalty", phase.EventDriverSwap: "takes over",
		} {
			ok(t, n.TakeStory(sequence.Story{Kind: sequence.StoryReplay, Cars: e.Cars(), Event: kind, Time: e.Time}))
			if caption := n.Glance().OnAir.Caption; !strings.Contains(caption, want) {
				t.Errorf("a replay of a %s has the caption %q", kind, caption)
			}
		}
	})
}

func TestTheOperatorChoosesTheCamera(t *testing.T) {
	onAir(t, func(_ *racetest.Script, o *director.Options) {
		o.Config.Style.BannedCameras = []sequence.BannedCamera{{Camera: "Chopper"}}
	}, func(t *testing.T, n night) {
		choose := func(car, camera, wantCar, wantRole string, seconds float64) sequence.Shot {
			t.Helper()
			ok(t, n.Camera(car, camera))
			pass(seconds)
			got := n.camera.picture()
			if got.Car != wantCar || new(n.Glance().Rig).RoleOf(got.Camera) != wantRole || n.Glance().Program.Camera != got.Camera {
				t.Fatalf("%q on %q aired %+v", camera, car, got)
			}
			return got
		}
		choose("3", "Rear", "3", sequence.CameraRear, 14)
		ok(t, n.Hold(true))
		if got := choose("", "cockpit", "3", sequence.CameraOnboard, 40); got.Camera != "Cockpit" || !n.Glance().Held {
			t.Errorf("%s is on air, and held is %v", got.Camera, n.Glance().Held)
		}
		for camera, why := range map[string]string{"chopper": "bans", "pit-lane": "in the lane", "cokpit": `did you mean "Cockpit"`, "": "no camera"} {
			if err := n.Camera("", camera); err == nil || !strings.Contains(err.Error(), why) {
				t.Errorf("%q gives %v", camera, err)
			}
		}
		ok(t, n.TakeStory(sequence.Story{Kind: sequence.StoryReplay, Cars: []string{"5"}, Time: 30}))
		if pass(0.5); !choose("", "chase", "5", sequence.CameraChase, 1).Replay() {
			t.Error("the replay ended")
		}
		if choose("8", "aerial", "8", sequence.CameraAerial, 1).Replay() {
			t.Error("another car was taken, and the replay went on")
		}
	})
}

func TestAnInterviewStaysSilentUntilItIsEnded(t *testing.T) {
	onAir(t, func(s *racetest.Script, _ *director.Options) {
		s.Edit = between(104, 150, func(f *timing.Frame) { f.Flags.Caution = true })
	}, func(t *testing.T, n night) {
		ok(t, n.Interview("5"))
		pass(1)
		ok(t, n.Camera("", "onboard"))
		n.studio.with(func() { n.studio.status.Manual++ })
		if said := n.studio.during(200, sequence.IntentAnnounce); len(said) > 0 || n.Glance().Interview != "5" || n.Hold(false) == nil {
			t.Fatalf("through a spin and a caution it said %v, and the interview is of %q", said, n.Glance().Interview)
		}
		n.wantLive(t, "5")
		ok(t, n.Interview(""))
		if said := n.studio.during(60, sequence.IntentAnnounce); len(said) == 0 || n.Glance().OnAir.By == sequence.ByOperator {
			t.Errorf("afterwards it said %v, with %+v on air", said, n.Glance().OnAir)
		}
	})
}

func TestTheCountToLiveEndsWithTheReplayThoughItsSequenceGoesOn(t *testing.T) {
	onAir(t, func(_ *racetest.Script, o *director.Options) {
		wait := sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 6000})
		o.Library = []sequence.PortableSequence{{ID: "again", Steps: []sequence.Step{
			sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: 2, CarNum: "4"}), wait, {Intent: sequence.IntentReturnToLive}, wait,
		}}}
	}, func(t *testing.T, n night) {
		ok(t, n.Fire("again"))
		pass(1)
		left := n.Glance().BackLiveSec
		pass(left - 0.3)
		before := n.camera.picture()
		if pass(0.6); !before.Replay() || n.camera.picture().Replay() {
			t.Errorf("it was not back live in %.1f s", left)
		}
	})
}
