package director_test

import (
	"context"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/drivers/llm"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

type modelFunc func(prompt string) string

func (f modelFunc) Generate(_ context.Context, p llm.Prompt) (llm.Reply, error) {
	return llm.Reply{Text: f(p.Text)}, nil
}

func withModel(model llm.Model, opts *executor.ModelOptions) director.Control {
	// How long this machine takes over an answer must not change the broadcast.
	return withExecutor(delayed{executor.NewModel(model, opts), 0})
}

func withExecutor(e director.Executor) director.Control {
	return director.NewLocal(&director.LocalOptions{NewExecutor: func() director.Executor { return e }})
}

func noReflex(executor.Request) executor.Verdict { return executor.Verdict{} }

func TestTheStyleBindsRulesModelAndReflex(t *testing.T) {
	testenv.WholeRaces(t)
	t.Parallel()
	race := racetest.NewScript(8, 2400)
	race.Hz, race.Session.Track, race.Session.Cars[2].Number = 2, "Daytona Oval", "33"
	// Every 400 s, car 4 makes a stop, a fight ends and a caution comes and goes.
	race.Gain["4"] = func(t float64) float64 {
		return racetest.Ramp(40, 80, -1500)(math.Mod(t, 400)) - 1500*math.Floor(t/400)
	}
	race.Gain["7"] = func(t float64) float64 {
		return racetest.Sum(racetest.Ramp(100, 120, 130), racetest.Ramp(150, 170, -130))(math.Mod(t, 400))
	}
	race.Edit = func(f *timing.Frame) {
		at := math.Mod(f.Time, 400)
		f.Cars[3].Pit, f.Flags.Caution, f.Flags.OneToGreen = at > 38 && at < 82, at > 240 && at < 392, at > 315 && at < 392
	}
	tape := racetest.Record(race, 0)
	config := racetest.Must(director.LoadConfig("testdata/centre.toml"))(t)
	for by, opts := range map[sequence.Decider]director.Options{
		sequence.ByRules: {Reflex: noReflex}, sequence.ByReflex: {Control: withExecutor(delayed{executor.Rules{}, 2000})},
		sequence.ByModel: {Control: withModel(modelFunc(racetest.Choose), nil), Reflex: noReflex},
	} {
		opts.Config = config
		s := rehearse(t, tape.Play(), opts)
		// Each rule must have been put to the test by this decider.
		// The reflex never leaves for the standings, which can wait.
		tested := map[string]bool{"standings": by == sequence.ByReflex}
		check := func(rule string, a sequence.Aired, holds bool) {
			if tested[rule] = tested[rule] || a.By == by; !holds {
				t.Errorf("%s: %s broken at %.1f by %s: %+v", by, rule, a.Start, a.By, a.Shots)
			}
		}
		before, switchedAt, standingsAt := sequence.Aired{Shots: []sequence.Shot{{Scene: "Race_Director"}}}, -999.0, -999.0
		last := before.Shots[0]
		for _, a := range s.history[:len(s.history)-1] {
			if a.Phase == phase.Caution && before.Phase != phase.Caution {
				check("blimp", a, a.Shots[0].Camera == "Blimp" && s.shotAt(a.Start+14.9).Continues(a.Shots[0]))
			}
			if a.Story.Kind == sequence.StoryRestart && before.Story.Kind != sequence.StoryRestart {
				check("restart", a, a.Shots[0].Camera == "Chase" && a.Shots[0].Scene == "Race_Director")
			}
			for _, shot := range a.Shots {
				if s.raceAt(shot.Time).Car(shot.CameraCar).Status.InPits() && !shot.Replay() {
					check("pit", a, !strings.HasPrefix(shot.Camera, "Pit") && !strings.Contains(shot.Scene, "Onboard") && shot.Camera != "Cockpit")
				}
				if shot.Scene == "Standings_Overlay" && last.Scene != shot.Scene {
					check("standings", a, shot.Time-standingsAt >= 180)
					standingsAt = shot.Time
				}
				if shot.Scene != last.Scene {
					flagged := a.Phase == phase.Caution && before.Phase != phase.Caution
					check("transition", a, (flagged || shot.Time-switchedAt >= 0.8) && (last.Scene != "Standings_Overlay" || shot.Scene == "Race_Director"))
					switchedAt = shot.Time
				}
				last = shot
			}
			for _, step := range a.Sequence.Steps {
				if step.Intent == sequence.IntentSwitchScene {
					check("transition", a, step.Payload.Text("transition") == "Stinger_Racing" && step.Payload.Number("duration") == 800)
				}
			}
			before = a
		}
		for _, rule := range []string{"blimp", "restart", "pit", "standings", "transition"} {
			if !tested[rule] {
				t.Errorf("%s: %s never came up", by, rule)
			}
		}
	}
}

func TestTwoFriendsGetMostOfTheAir(t *testing.T) {
	t.Parallel()
	tape, config := racetest.Record(demo(t, "duo", 1), 0), racetest.Must(director.LoadConfig("testdata/centre.toml"))(t)
	for name, control := range map[string]director.Control{"rules": nil, "model": withModel(modelFunc(racetest.Choose), nil)} {
		s := rehearse(t, tape.Play(), director.Options{Config: config, Control: control})
		onFriends := func(applies func(*phase.RaceContext) bool) float64 {
			return s.share(func(r *phase.RaceContext, shot sequence.Shot) (bool, bool) {
				return applies(r), shot.Car == "4" || shot.Car == "33"
			})
		}
		overall := onFriends(func(*phase.RaceContext) bool { return true })
		together := onFriends(func(r *phase.RaceContext) bool {
			return math.Abs(math.Remainder(r.Car("4").Pct-r.Car("33").Pct, 1))*r.LapSec < 5
		})
		var spins, reactions float64
		for _, e := range s.happened(phase.EventIncident) {
			if shot := s.shotAt(e.Time + 4); e.Car == "4" || e.Car == "33" {
				if spins++; strings.Contains(shot.Scene, "Onboard") && s.shotAt(shot.Time+7.9).Continues(shot) {
					reactions++
				}
			}
		}
		split := slices.ContainsFunc(s.cuts, func(c sequence.Cut) bool { return c.Inset != "" })
		t.Logf("%s: %.2f overall, %.2f when together, %v reactions to %v spins", name, overall, together, reactions, spins)
		if overall < 0.5 || together < 0.7 || !(reactions/spins > 0.6) || !split {
			t.Errorf("%s: too little of them; split screen %t", name, split)
		}
	}
}

func TestConfigAsPeopleTypeIt(t *testing.T) {
	clean := string(racetest.Must(os.ReadFile("testdata/centre.toml"))(t))
	typed := strings.NewReplacer("\n", "\r\n\r\n", "rival_gap_sec = 5", `RivalGapSec = "5"`, `"33"`, "33", `"little"`, `"Little"`, `"caution"`, `"Caution"`, "[[drivers]]", "[[Drivers]]")
	want := racetest.Must(director.ReadConfig(strings.NewReader(clean), "f"))(t)
	got := racetest.Must(director.ReadConfig(strings.NewReader("\ufeff"+typed.Replace(clean)), "f"))(t)
	if diff := cmp.Diff(want, got); diff != "" || want.Drivers[0].Number != "4" || want.Style.Openings[0].HoldMs != 15000 {
		t.Error(want, diff)
	}
	for text, why := range map[string]string{
		"[style]\npase = 1": `f: style.pase: unknown key; did you mean "pace"?`, "\n\n[[drivers]]\nnumber = 07": "f:4:", "[style]\npace = 'fast'": "must be a number",
		"[[drivers]]\nname = 'Al'": "needs a number or an account", "a = " + strings.Repeat("[", 9000): "limit", "[style]\ntalk = 'lots'": "talk cannot be",
		"featured = ['4']": "belongs under [style]", "[style]\ntransitionMs = 0.8": "milliseconds", "[[style.weights]]\nstory = 'battle'": "weight is 0",
	} {
		if _, err := director.ReadConfig(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%.30q: %v, want %s", text, err, why)
		}
	}
}

func TestMisfitsNameTheNearestMatch(t *testing.T) {
	rig := racetest.Rig(racetest.Setup())
	rig.Capabilities.Drivers = []sequence.Competitor{{CarNumber: "4"}}
	config := director.Config{Setup: sequence.Setup{Scenes: map[string]string{"replay": "Agan", "standigs": "Table"}, Cameras: map[string][]string{"aerial": {"Choper"}}}}
	got := strings.Join(config.Misfits(rig), "\n")
	for _, want := range []string{`did you mean "Again"`, `did you mean "standings"`, `did you mean "Chopper"`, `featured car "5" is not in this session`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %s", got, want)
		}
	}
}

func TestLooseEndsBetweenConfigAndLibraryAreNamed(t *testing.T) {
	var log strings.Builder
	rehearse(t, racetest.NewScript(3, 5), director.Options{
		Library: racetest.Must(sequence.LoadLibrary("sequence/testdata/library"))(t), Logger: slog.New(slog.NewTextHandler(&log, nil)),
		Config: director.Config{Setup: sequence.Setup{Cameras: map[string][]string{"arial": {"Blimp"}}}},
	})
	for _, want := range []string{`Rig 1 Solo\" will air in any car's story`, `did you mean \"aerial`} {
		if strings.Count(log.String(), want) != 1 {
			t.Errorf("%s\nlacks %s", &log, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(string(racetest.Must(os.ReadFile("testdata/centre.toml"))(f)))
	tape := racetest.Record(racetest.NewScript(5, 4), 0)
	f.Fuzz(func(t *testing.T, text string) {
		if config, err := director.ReadConfig(strings.NewReader(text), "f"); err == nil {
			racetest.Must(director.Rehearse(t.Context(), tape.Play(), &director.Options{Config: config}))(t)
		}
	})
}
