package sequence_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// script reads steps such as "cam 1 TV1; wait 4000; scene Seat 4".
func script(text string) sequence.PortableSequence {
	var s sequence.PortableSequence
	for line := range strings.SplitSeq(text, "; ") {
		verb, rest, _ := strings.Cut(line, " ")
		car, camera, _ := strings.Cut(rest, " ")
		step, known := map[string]sequence.Step{
			"cam":    {Intent: sequence.IntentShowLiveCam, Payload: sequence.Payload{"carNum": car, "camGroup": camera}},
			"replay": {Intent: sequence.IntentReplay, Payload: sequence.Payload{"sessionTime": rest}},
			"wait":   {Intent: sequence.IntentWait, Payload: sequence.Payload{"durationMs": rest}},
			"scene":  {Intent: sequence.IntentSwitchScene, Payload: sequence.Payload{"sceneName": rest}},
			"say":    {Intent: sequence.IntentAnnounce, Payload: sequence.Payload{"message": rest}},
			"play":   {Intent: sequence.IntentExecuteSequence, Payload: sequence.Payload{"sequenceId": rest}},
		}[verb]
		if !known {
			step.Intent = verb
		}
		s.Steps = append(s.Steps, step)
	}
	return s
}

func written(s sequence.PortableSequence) string {
	var lines []string
	for _, step := range s.Steps {
		verb := map[string]string{
			sequence.IntentShowLiveCam: "cam", sequence.IntentReplay: "replay", sequence.IntentWait: "wait",
			sequence.IntentSwitchScene: "scene", sequence.IntentAnnounce: "say", sequence.IntentReturnToLive: "live",
		}[step.Intent]
		for _, key := range []string{"carNum", "camGroup", "sessionTime", "durationMs", "sceneName", "message", "transition", "duration", "delayMs"} {
			verb = strings.TrimSpace(verb + " " + step.Payload.Text(key))
		}
		lines = append(lines, verb)
	}
	return strings.Join(lines, "; ")
}

func TestSanitize(t *testing.T) {
	type gate = sequence.Gate
	within := func(least, most int) func(*gate) {
		return func(g *gate) { g.Range = sequence.DurationRange{Min: least, Max: most} }
	}
	standings := func(agoSec float64) func(*gate) {
		return func(g *gate) {
			g.Style.Scenes = []sequence.SceneRule{{Scene: "standings", MinIntervalSec: 180, FollowedBy: "Main"}}
			g.History = []sequence.Aired{{Shots: []sequence.Shot{{Time: 100, Scene: "Table"}, {Time: 1000 - agoSec, Scene: "Main"}}}}
		}
	}
	for name, c := range map[string]struct {
		edit             func(*gate)
		given, want, why string
	}{
		"a wait is added":        {nil, "cam 1 TV1", "cam 1 TV1; wait 6000", ""},
		"a zero wait":            {nil, "cam 1 TV1; wait 0", "cam 1 TV1; wait 6000", ""},
		"camera number and case": {nil, "cam 1 12; wait 3000; cam 1 farchase; wait 3000", "cam 1 TV2; wait 3000; cam 1 Far Chase; wait 3000", ""},
		"an unknown car":         {nil, "cam 01 TV1; wait 3000; cam 2 TV1; wait 4000", "cam 2 TV1; wait 4000", `no car has the number "01"`},
		"an unknown camera":      {nil, "cam 1 TV1; wait 3000; cam 1 Blimb; wait 4000", "cam 1 TV1; wait 3000", `did you mean "Blimp"`},
		"an unknown scene":       {nil, "cam 1 TV1; scene Tabel; wait 3000", "cam 1 TV1; wait 3000", `did you mean "Table"`},
		"an unknown intent":      {nil, "cam 1 TV1; obs.swichScene; wait 3000", "cam 1 TV1; wait 3000", `did you mean "obs.switchScene"`},
		"a placeholder":          {nil, "cam 1 TV1; say Go ${x}; wait 3000", "cam 1 TV1; wait 3000", "${x} has no value"},
		"a bad payload":          {nil, "cam 1 TV1; wait soon", "cam 1 TV1; wait 6000", "durationMs"},
		"erasing the tape":       {nil, "cam 1 TV1; broadcast.setReplayState; wait 3000", "cam 1 TV1; wait 3000", "erases"},
		"no OBS": {func(g *gate) { g.Rig = g.Rig.Without(sequence.IntentSwitchScene) },
			"cam 4 Cockpit; scene Seat 4; wait 3000", "cam 4 Cockpit; wait 3000", "no connected device"},
		"another rig's names": {func(g *gate) {
			g.Rig.Setup.Scenes["Rig 1 Solo"], g.Rig.Setup.Cameras = "Seat 5", map[string][]string{"12": {"Chopper"}}
		}, "cam 1 12; scene rig 1 solo; wait 3000", "cam 1 Chopper; scene Seat 5; wait 3000", ""},
		"a role that the track lacks": {func(g *gate) { g.Rig.Capabilities.CameraGroups = []timing.CameraGroup{{Number: 1, Name: "set1"}} },
			"cam 1 role:aerial; wait 3000", "cam 1 set1; wait 3000", ""},
		"too long":               {within(0, 12000), "cam 1 TV1; wait 8000; cam 2 TV1; wait 20000", "cam 1 TV1; wait 4000; cam 2 TV1; wait 8000", ""},
		"too short":              {within(9000, 0), "cam 1 TV1; wait 2000; cam 2 TV1; wait 4000", "cam 1 TV1; wait 3000; cam 2 TV1; wait 6000", ""},
		"too many shots to read": {within(0, 3000), "cam 1 TV1; wait 8000; cam 2 TV1; wait 8000", "cam 1 TV1; wait 3000", ""},
		"back from an onboard":   {nil, "scene Seat 4; wait 3000; cam 1 TV1; wait 3000", "scene Seat 4; wait 3000; cam 1 TV1; scene Main; wait 3000", ""},
		"a replay is closed": {func(g *gate) { g.Rig.DelaySec = 8 },
			"replay 900; wait 3000; cam 4 TV1; wait 4000", "replay 900 7000; scene Again; wait 3000; cam 4 TV1; wait 4000; live 8000; scene Main", ""},
		"no onboard scene in a replay": {nil, "replay 900; scene Seat 4; wait 3000", "replay 900 3000; scene Again; wait 3000; live; scene Main", "this is a replay"},
		"a replay of the future":       {nil, "replay 1200; wait 3000; cam 1 TV1; wait 4000", "cam 1 TV1; wait 4000", "not in the past"},
		"onboards under delay": {func(g *gate) { g.Rig.DelaySec, g.Rig.Setup.Drivers[1].OnboardDelayed = 8, true },
			"cam 4 TV1; scene Seat 4; wait 3000; scene Seat 5; wait 3000", "cam 4 TV1; wait 3000; scene Seat 5; wait 3000", "ahead of the delayed picture"},
		"the pit camera needs a car in the lane": {func(g *gate) {
			g.Race.Cars[1].Status, g.Rig.Setup.Cameras = phase.PitLane, map[string][]string{"trackside": {"TV3"}}
		}, "cam 1 Pit Lane; wait 3000; cam 2 Pit Lane; wait 3000", "cam 1 TV3; wait 3000; cam 2 Pit Lane; wait 3000", "only for a car in the lane"},
		"no onboard of a parked car": {func(g *gate) { g.Race.Cars[3].Status = phase.Parked },
			"cam 4 Chase; scene Seat 4; wait 3000", "cam 4 Chase; wait 3000", "not moving"},
		"a featured driver's reaction": {func(g *gate) {
			g.Race.Cars[3].Status, g.Style.ReactionHoldMs = phase.Parked, 9000
			g.Story, g.Rig.Setup.Cameras = sequence.Story{Kind: sequence.StoryIncident, Cars: []string{"4"}}, map[string][]string{"onboard": {"Cockpit"}}
		}, "cam 4 TV1; wait 3000", "cam 4 Cockpit; scene Seat 4; wait 9000", ""},
		"a scene too soon":      {standings(179), "cam 1 TV1; scene Table; wait 3000", "cam 1 TV1; wait 3000", "at most every 180 s"},
		"what follows a scene":  {standings(181), "scene Table; wait 3000; scene Seat 4; wait 3000", "scene Table; wait 3000; scene Main; wait 3000", ""},
		"time for a transition": {func(g *gate) { g.Style.Transition, g.Style.TransitionMs = "Stinger", 800 }, "scene Table; scene Seat 4; cam 1 TV1; wait 100", "scene Seat 4 Stinger 800; cam 1 TV1; wait 800", ""},
		"a favourite corner": {func(g *gate) {
			g.Race.Cars[0].Pct, g.Style.FavouriteCameras = 0.02, []sequence.FavouriteCamera{{Camera: "Blimp", From: 0.9, To: 0.1}}
		}, "cam 1 TV1; wait 3000", "cam 1 Blimp; wait 3000", ""},
		"a ban at another track": {func(g *gate) { g.Style.BannedCameras = []sequence.BannedCamera{{Camera: "TV1", Track: "Daytona"}} },
			"cam 1 TV1; wait 3000", "cam 1 TV1; wait 3000", ""},
		"a nested sequence": {func(g *gate) {
			g.Library = []sequence.PortableSequence{script("cam 2 TV2; wait 2500")}
			g.Library[0].ID = "inner"
		}, "play inner; play absent; cam 1 TV1; wait 3000", "cam 2 TV2; wait 2500; cam 1 TV1; wait 3000", `no sequence "absent"`},
	} {
		t.Run(name, func(t *testing.T) {
			g := gate{Rig: racetest.Rig(racetest.Setup()), Race: racetest.Board(5, 5, 5, 5)}
			if c.edit != nil {
				c.edit(&g)
			}
			given := script(c.given)
			got, faults, err := g.Sanitize(given)
			if err != nil || written(got) != c.want || got.Metadata.TotalDurationMs != int(got.Duration().Milliseconds()) {
				t.Fatalf("got  %s (%v)\nwant %s", written(got), err, c.want)
			}
			if report := fmt.Sprint(faults); !strings.Contains(report, c.why) || c.why == "" && len(faults) > 0 {
				t.Errorf("faults %s, want %q", report, c.why)
			}
			again, _, _ := g.Sanitize(got)
			if diff := cmp.Diff(script(c.given), given) + cmp.Diff(got, again); diff != "" {
				t.Errorf("the input changed, or a second pass did:\n%s", diff)
			}
		})
	}
}

func TestSanitizeRefuses(t *testing.T) {
	loop, wide := script("play loop"), script(strings.Repeat("play wide; ", 150)+"wait 1")
	loop.ID, wide.ID = "loop", "wide"
	g := sequence.Gate{Rig: racetest.Rig(racetest.Setup()), Race: racetest.Board(5), Library: []sequence.PortableSequence{loop, wide}}
	for given, want := range map[string]string{
		"play loop": "nest more than 8", "play wide": "nest more than 8", "wait 3000": "nothing in the sequence",
		"cam 99 TV1; say Hello; wait 3000": "no car has the number", strings.Repeat("wait 1; ", 200) + "wait 1": "more than 200 steps",
	} {
		if _, _, err := g.Sanitize(script(given)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s: %v, want %q", given, err, want)
		}
	}
}

func TestADeviceAddsAnIntentButNeverTheOneThatErases(t *testing.T) {
	type lights struct {
		Level int `json:"level" jsonschema:"maximum=10"`
	}
	g := sequence.Gate{Rig: racetest.Rig(sequence.Setup{})}
	for _, name := range []string{"lights.dim", "broadcast.setReplayState"} {
		g.Rig.Registry = g.Rig.Registry.With(sequence.NewIntent[lights](name, ""))
		g.Rig.Capabilities.Intents = append(g.Rig.Capabilities.Intents, sequence.Capability{Intent: name, Active: true})
	}
	s, faults, _ := g.Sanitize(sequence.PortableSequence{Steps: []sequence.Step{
		sequence.NewStep("lights.dim", lights{3}), sequence.NewStep("lights.dim", lights{11}), sequence.NewStep("broadcast.setReplayState", lights{}),
	}})
	if got := racetest.Must(sequence.Decode[lights](s.Steps[0]))(t); got.Level != 3 || len(s.Steps) != 2 || len(faults) != 2 || !errors.Is(faults[1], sequence.ErrErasesTape) {
		t.Errorf("steps %v, faults %v", s.Steps, faults)
	}
}

func TestAStyleOutOfRangeIsNamed(t *testing.T) {
	err := sequence.Style{Pace: 9, Talk: "litle", Openings: []sequence.Opening{{When: "cation"}}}.Validate()
	for _, want := range []string{"pace is 9", `did you mean "little"`, `did you mean "caution"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestAStyleCanTurnASwitchOff(t *testing.T) {
	base := sequence.Style{LockFeatured: true, PracticeAsRace: true}
	if got := (sequence.Style{Off: []string{"lockFeatured"}}).Over(base); got.LockFeatured || !got.PracticeAsRace {
		t.Errorf("%+v", got)
	}
}

func TestATemplatesConditionsOutrankItsName(t *testing.T) {
	intro := sequence.Template{Name: "Leader Battle Intro"}
	intro.Applicability.Conditions.RequiresBattle = true
	if kinds := intro.Stories(); !slices.Contains(kinds, sequence.StoryBattle) || slices.Contains(kinds, sequence.StoryGrid) {
		t.Error(kinds)
	}
}

func TestACameraGetsTheRoleThatItsNameFitsBest(t *testing.T) {
	var rig sequence.Rig
	rig.Capabilities.CameraGroups = []timing.CameraGroup{{Number: 1, Name: "TVCockpit"}, {Number: 2, Name: "Trackside"}}
	if got := rig.CamerasFor(sequence.CameraTrackside); !slices.Equal(got, []string{"Trackside"}) {
		t.Error(got)
	}
}

func TestTheAngleIsKeptOnlyOnACarThatHasJustComeOnScreen(t *testing.T) {
	for name, c := range map[string]struct {
		shotAt, now float64
		car         string
		kept        bool
	}{
		"just cut":           {100, 100.5, "1", true},
		"long enough":        {100, 103, "1", false},
		"another car":        {100, 100.5, "2", false},
		"no clock":           {0, 0, "1", false},
		"an earlier session": {500, 10, "1", false},
	} {
		gate := sequence.Gate{Rig: racetest.Rig(sequence.Setup{}), Race: racetest.Board(1, 1)}
		gate.Race.Time = c.now
		gate.History = []sequence.Aired{{Shots: []sequence.Shot{{Time: c.shotAt, Car: "1", CameraCar: "1", Camera: "TV1"}}}}
		s, _, err := gate.Sanitize(script("cam " + c.car + " " + sequence.CameraTrackside))
		if err != nil {
			t.Fatal(err)
		}
		at := slices.IndexFunc(s.Steps, func(step sequence.Step) bool { return step.Intent == sequence.IntentShowLiveCam })
		if camera := s.Steps[at].Payload.Text("camGroup"); (camera == "TV1") != c.kept {
			t.Errorf("%s: TV1 is followed by %s", name, camera)
		}
	}
}
