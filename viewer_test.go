package director_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

type executorFunc func(executor.Request) sequence.Decision

func (f executorFunc) Next(_ context.Context, r executor.Request) (sequence.Decision, error) {
	return f(r), nil
}

func TestALineThatIsLateOrNoLongerTrueIsDropped(t *testing.T) {
	for name, c := range map[string]struct {
		afterMs float64
		edit    func(*racetest.Script)
		spoken  bool
	}{
		"in time":    {8000, func(*racetest.Script) {}, true},
		"late":       {15000, func(*racetest.Script) {}, false},
		"passed":     {8000, func(s *racetest.Script) { s.Gain["3"] = overtake(4) }, false},
		"left since": {8000, func(s *racetest.Script) { s.Edit = between(3, 99, func(f *timing.Frame) { f.Cars[1].Present = false }) }, false},
	} {
		control := director.NewLocal(&director.LocalOptions{NewExecutor: func() director.Executor {
			return executorFunc(func(executor.Request) sequence.Decision {
				return sequence.Decision{Story: sequence.Story{Kind: sequence.StoryField, Cars: []string{"2"}}, Sequence: sequence.PortableSequence{Steps: []sequence.Step{
					sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "2"}),
					sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: c.afterMs}),
					sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Car 2 is second."}),
				}}}
			})
		}})
		race := racetest.NewScript(4, 20)
		c.edit(race)
		if said := rehearse(t, race, director.Options{Control: control, Reflex: noReflex}).history[0].Spoken; slices.Contains(said, "Car 2 is second.") != c.spoken {
			t.Errorf("%s: %q", name, said)
		}
	}
}

func TestTheCautionAndTheRestartAreCalledInTheirTime(t *testing.T) {
	race := racetest.NewScript(6, 300)
	race.Edit = between(60, 232, func(f *timing.Frame) { f.Flags = phase.Flags{Caution: true, OneToGreen: f.Time > 150} })
	library := []director.PortableSequence{{ID: "sc", Name: "Safety Car", Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: "Track Map"}),
		sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Safety car deployed."}),
	}}}
	deployed := 0
	for _, l := range rehearse(t, race, director.Options{Library: library, Config: director.Config{Style: sequence.Style{Talk: sequence.TalkMuch}}}).lines() {
		a, line, underCaution := l.over, l.text, l.at >= 60 && l.at < 232
		deployed += strings.Count(line, "deployed")
		green, slow := strings.Contains(line, "We are racing") || strings.Contains(line, "Away they go"), strings.Contains(line, "slowed") || strings.Contains(line, "No racing")
		if green && underCaution || slow && !underCaution || a.Shots[0].CameraCar != a.Story.Subject() && a.Sequence.Name == "Safety Car" {
			t.Errorf("%.1f: %q over %+v", l.at, line, a.Shots[0])
		}
	}
	if deployed != 1 {
		t.Errorf("the safety car was deployed %d times", deployed)
	}
}

func TestACautionIsAnnouncedBeforeAnythingElseIsSaidOfIt(t *testing.T) {
	for seed := range uint64(8) {
		from := 60 + 7*float64(seed)
		race := racetest.NewScript(6, from+30)
		race.Edit = between(from, 999, func(f *timing.Frame) { f.Flags.Caution = true })
		s := rehearse(t, race, director.Options{Seed: seed})
		lines := s.lines()
		first := slices.IndexFunc(lines, func(l line) bool { return l.at >= from })
		if first < 0 || lines[first].text != "The caution is out." {
			t.Errorf("the caution came at %.0f s:\n%s", from, s.rundown())
		}
	}
}

func TestACautionDoesNotCutAwayFromAFreshShotOfItsCause(t *testing.T) {
	crash := func() *racetest.Script {
		race := racetest.NewScript(6, 130)
		race.Gain["5"] = racetest.Halt(100, 999)
		return race
	}
	arrived := rehearse(t, crash(), director.Options{}).told(sequence.StoryIncident)[0].Start
	for afterSec, wantSame := range map[float64]bool{0.5: true, 1.5: true, 4: false} {
		race := crash()
		race.Edit = between(arrived+afterSec, 999, func(f *timing.Frame) { f.Flags.Caution = true })
		s := rehearse(t, race, director.Options{})
		before, after := s.shotAt(arrived+0.1), s.shotAt(arrived+afterSec+0.5)
		if s.airedAt(arrived+afterSec+0.5).Phase != phase.Caution || after.Car != "5" || (after.Camera == before.Camera) != wantSame {
			t.Errorf("a caution %.1f s into %+v led to %+v", afterSec, before, after)
		}
	}
}

func TestACrashOfTwoCarsIsReplayedOnceAndAWobbleNotAtAll(t *testing.T) {
	race := racetest.NewScript(10, 220)
	race.Gain["7"], race.Gain["8"] = racetest.Halt(100, 108), racetest.Sum(racetest.Ramp(-1, 0, 140), racetest.Halt(100.2, 108.5))
	race.Gain["3"], race.Edit = racetest.Ramp(50, 52, -25), between(50, 52, func(f *timing.Frame) { f.Cars[2].OffTrack = true })
	race.Session.Cars[7].Class, race.Gain["2"] = "GT4", racetest.Sum(racetest.Ramp(70, 80, 135), racetest.Ramp(110, 120, -135))
	s := rehearse(t, race, director.Options{})
	replays := s.told(sequence.StoryReplay)
	if len(replays) != 1 || !slices.Equal(slices.Sorted(slices.Values(replays[0].Story.Cars)), []string{"7", "8"}) || s.told(sequence.StoryIncident)[0].Start < 100 {
		t.Errorf("%d replays: %+v", len(replays), s.cuts)
	}
}

func TestAStopIsShownAndALongRepairIsLeft(t *testing.T) {
	race := racetest.NewScript(6, 300)
	race.Gain["1"] = racetest.Sum(racetest.Ramp(100, 106, -180), racetest.Halt(106, 999))
	race.Edit = between(100, 999, func(f *timing.Frame) { f.Cars[0].Pit = true })
	s := rehearse(t, race, director.Options{})
	if late := s.share(func(r *phase.RaceContext, shot sequence.Shot) (bool, bool) { return r.Time > 140, shot.Car == "1" }); !s.sees(110, 116, "1") || late > 0 {
		t.Errorf("%+v", s.cuts)
	}
}

func TestEveryAngleOfAFightHoldsBothCars(t *testing.T) {
	race := racetest.NewScript(4, 600)
	race.Gain["3"] = racetest.Ramp(-1, 0, 130)
	rig, roles := racetest.Rig(sequence.Setup{}), map[string]bool{}
	for _, a := range rehearse(t, race, director.Options{}).told(sequence.StoryBattle) {
		for _, shot := range a.Shots {
			role := rig.RoleOf(shot.Camera)
			if roles[role] = true; role == sequence.CameraRear && shot.Car != "2" || (role == sequence.CameraOnboard || role == sequence.CameraChase) && shot.Car != "3" {
				t.Errorf("%s looks away from the rival: %+v", a.Sequence.Name, shot)
			}
		}
	}
	if len(roles) < 4 {
		t.Errorf("only %v were used", roles)
	}
}
