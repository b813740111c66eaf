package director_test

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// These two tests hold a centre's standing notes and one evening's summary, as a Style. The wishes that they share
// with testdata/centre.toml are in TestTheStyleBindsRulesModelAndReflex and TestTwoFriendsGetMostOfTheAir.

func centreWith(t *testing.T, more string) director.Config {
	return racetest.Must(director.ReadConfig(strings.NewReader(more), "f"))(t).Over(racetest.Must(director.LoadConfig("testdata/centre.toml"))(t))
}

func TestACentresStandingWishes(t *testing.T) {
	t.Parallel()
	config := centreWith(t, `[style]
standings_every_sec = 240
openings = [{when = "start", scene = "Countdown", hold_ms = 5000}, {when = "rhythm", min_hold_ms = 8000}, {when = "action", min_hold_ms = 8000}]
scenes = [{scene = "Driver_1_Onboard", hold_ms = 10000}, {scene = "Driver_2_Onboard", hold_ms = 10000}]
favourite_cameras = [{camera = "Blimp", from = 0.1, to = 0.3, track = "Glen"}]`)
	race := racetest.NewScript(8, 1300)
	race.Hz, race.Session.Track, race.Session.Cars[2].Number = 2, "The Glen", "33"
	race.Gain["7"] = racetest.Ramp(-1, 0, 125)
	s := rehearse(t, race, director.Options{Config: config})
	tested, standingsAt := map[string]int{}, s.history[0].Start
	check := func(wish string, at float64, holds bool) {
		if tested[wish]++; !holds {
			t.Errorf("%s: broken at %.1f by %s: %+v", wish, at, s.airedAt(at).Sequence.Name, s.shotAt(at))
		}
	}
	for i, cut := range s.cuts[:len(s.cuts)-1] {
		a, heldSec := s.airedAt(cut.Time), s.cuts[i+1].Time-cut.Time
		switch {
		case cut.Scene == "Standings_Overlay":
			check("standings every three to four minutes", cut.Time, cut.Time-standingsAt <= 240 && (cut.Time-standingsAt >= 180 || tested["standings every three to four minutes"] == 0))
			standingsAt = cut.Time
		case strings.Contains(cut.Scene, "Onboard") && cut.Inset == "":
			check("onboard for ten to fifteen seconds", cut.Time, heldSec > 9.9 && heldSec < 15.3)
		case a.Phase == phase.Rhythm || a.Phase == phase.Action:
			check("long holds", cut.Time, heldSec > 7.9)
		}
		if pct := s.raceAt(cut.Time).Car(cut.CameraCar).Pct; cut.Time == a.Start && cut.Scene == "Race_Director" && cut.Inset == "" && pct > 0.11 && pct < 0.29 {
			check("the blimp over the esses", cut.Time, cut.Camera == "Blimp")
		}
	}
	if len(tested) < 4 || tested["standings every three to four minutes"] < 5 {
		t.Errorf("too few came up: %v", tested)
	}
	first := rehearse(t, demo(t, "duo", 1), director.Options{Config: config}).told(sequence.StoryStart)[0]
	if first.Shots[0].Scene != "Countdown" || len(first.Shots) > 1 && first.Shots[1].Time-first.Start < 4.9 {
		t.Errorf("the start opens with %+v", first.Shots)
	}
}

func TestAnEveningsWishesForTwoFriends(t *testing.T) {
	t.Parallel()
	config := centreWith(t, `[[tracks]]
corners = [{name = "the Bowl", number = 3, from = 0.2, to = 0.25}, {name = "Kiln", from = 0.5, to = 0.55}]
[style]
pace = 1.5
off_track_hold_ms = 7000
favourite_cameras = [{camera = "Blimp", corner = "Turn 3"}]`)
	race := racetest.NewScript(6, 1000)
	race.Hz, race.Session.Cars[2].Number = 4, "33"
	// Each trip outlasts the two seconds in which a new shot must be read.
	race.Edit = func(f *timing.Frame) { f.Cars[3].OffTrack = f.Time > 100 && math.Mod(f.Time, 170) < 3 }
	tape := racetest.Record(race, 0)
	for name, control := range map[string]director.Control{"rules": nil, "a slow model": withExecutor(delayed{executor.NewModel(modelFunc(racetest.Choose), nil), 1500})} {
		s := rehearse(t, tape.Play(), director.Options{Config: config, Control: control})
		for at := 170.0; at < 990; at += 170 {
			// While a transition is still running, the simulator's onboard camera stands in for the driver's scene.
			shot := s.shotAt(at + 2.5)
			if onBoard := shot.Scene == "Driver_1_Onboard" || shot.Car == "4" && shot.Role == sequence.CameraOnboard; !onBoard || !s.shotAt(shot.Time+6.9).Continues(shot) {
				t.Errorf("%s: a trip off the track at %v is shown as %+v in %s", name, at, shot, s.airedAt(at+2.5).Sequence.Name)
			}
		}
		var visits, seen float64
		for i := range s.races[1:] {
			if was, is := s.races[i].Car("33").Pct, s.races[i+1].Car("33").Pct; was < 0.21 && is >= 0.21 {
				if visits++; s.shotAt(s.races[i].Time).Camera == "Blimp" {
					seen++
				}
			}
		}
		if seen < 0.7*visits || visits == 0 {
			t.Errorf("%s: the blimp saw %v of %v visits to the corner", name, seen, visits)
		}
		splits := 0
		for _, a := range s.history {
			for _, step := range a.Sequence.Steps {
				if step.Intent == sequence.IntentCompose {
					if splits++; step.Payload.Text("transition") != "Stinger_Racing" {
						t.Errorf("%s: a split screen has no transition: %v", name, step)
					}
				}
			}
		}
		if perMinute := float64(len(s.lines())) / 1000 * 60; splits == 0 || perMinute > 1 {
			t.Errorf("%s: %d split screens, and %.1f lines a minute", name, splits, perMinute)
		}
	}
}

func TestAPlayfulToneGivesNoGaps(t *testing.T) {
	t.Parallel()
	tape, gap := racetest.Record(demo(t, "sprint", 1), 0), regexp.MustCompile(`(half|about) a second|\d seconds`)
	for tone, want := range map[sequence.Tone]bool{sequence.ToneNeutral: true, sequence.TonePlayful: false} {
		s := rehearse(t, tape.Play(), director.Options{Config: director.Config{Style: sequence.Style{Tone: tone, Talk: sequence.TalkMuch}}})
		if said := regexp.MustCompile(`.*(`+gap.String()+`).*`).FindAllString(s.rundown(), -1); len(said) > 0 != want {
			t.Errorf("%s: %q", tone, said)
		}
	}
}
