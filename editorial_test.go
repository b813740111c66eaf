package director_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// wantSoundPictures checks what must hold of every shot in any race.
func wantSoundPictures(t *testing.T, s *show) {
	t.Helper()
	rig := racetest.Rig(sequence.Setup{})
	for _, a := range s.history {
		for _, shot := range a.Shots {
			car, role := s.raceAt(shot.Time).Car(shot.CameraCar), rig.RoleOf(shot.Camera)
			if !shot.Replay() && (role == sequence.CameraPitLane && !car.Status.InPits() || role == sequence.CameraOnboard && car.Status == phase.Parked) ||
				strings.Contains(shot.Camera, "Susp") {
				t.Errorf("%.1f: %s on a car that is %s", shot.Time, shot.Camera, car.Status)
			}
		}
	}
	if dead := *s.card.Race.DeadAir; dead > 0.5 {
		t.Errorf("dead air %v", dead)
	}
}

func TestAMulticlassRace(t *testing.T) {
	t.Parallel()
	s := rehearse(t, demo(t, "multiclass", 1), director.Options{})
	wantSoundPictures(t, s)
	start := s.happened(phase.EventStart)[0]
	if a := s.airedAt(start.Time + 3); a.Story.Kind != sequence.StoryStart {
		t.Errorf("the start gave way to %s", a.Sequence.Name)
	}
	winners := slices.DeleteFunc(s.happened(phase.EventFinish), func(e phase.Event) bool { return e.Place != 1 })
	for _, e := range winners {
		if !s.sees(e.Time-1, e.Time+1, e.Car) || len(winners) != 3 {
			t.Errorf("winner %s of %d at %.1f: on air was %+v", e.Car, len(winners), e.Time, s.shotAt(e.Time))
		}
	}
	for _, class := range s.card.Race.Classes {
		if class.Share < 20 {
			t.Errorf("%+v", class)
		}
	}
	if len(s.card.Race.Cars) < 36 || len(s.told(sequence.StoryPit)) < 3 {
		t.Errorf("%d cars and %d stops were shown", len(s.card.Race.Cars), len(s.told(sequence.StoryPit)))
	}
	if s.card.Holds.Variation < 0.35 || *s.card.TopTemplateShare > 25 {
		t.Errorf("holds vary by %v; %s fills %v%%", s.card.Holds.Variation, s.card.TopTemplate, *s.card.TopTemplateShare)
	}
	var quietAt float64
	for _, l := range s.lines() {
		if l.at < quietAt {
			t.Errorf("%.1f: %q began before the last line ended", l.at, l.text)
		}
		quietAt = l.at + float64(len(l.text))/14
	}
}

func TestACautionIsAStory(t *testing.T) {
	t.Parallel()
	for _, delay := range []time.Duration{0, 8 * time.Second} {
		s := rehearse(t, demo(t, "oval", 1), director.Options{Delay: delay})
		wantSoundPictures(t, s)
		cautions, restarts := s.happened(phase.EventCaution), s.happened(phase.EventRestart)
		if len(restarts) == 0 {
			t.Fatal("the race has no caution")
		}
		for i, restart := range restarts {
			if a := s.airedAt(cautions[i].Time); a.Phase != phase.Caution || a.Shots[0].Time != cautions[i].Time {
				t.Errorf("the flag at %.1f found %s on air", cautions[i].Time, a.Sequence.Name)
			}
			var kinds []sequence.StoryKind
			for _, a := range s.history {
				if a.End > cautions[i].Time-10 && a.Start < restart.Time {
					kinds = append(kinds, a.Story.Kind)
				}
			}
			left := []sequence.StoryKind{sequence.StoryIncident, sequence.StoryReplay, sequence.StoryLineUp, sequence.StoryRestart}
			for _, kind := range kinds {
				if len(left) > 0 && kind == left[0] {
					left = left[1:]
				}
			}
			if len(left) > 0 || s.airedAt(restart.Time-45).Story.Kind == sequence.StoryRestart || s.shotAt(restart.Time-5).Replay() || s.airedAt(restart.Time+2).Story.Kind != sequence.StoryRestart {
				t.Errorf("delay %s: the caution at %.0f was told as %v", delay, cautions[i].Time, kinds)
			}
		}
		holds := s.card.Holds.MeanSecByPhase
		if len(s.told(sequence.StoryPit)) == 0 || holds[phase.Caution] <= holds[phase.Action] {
			t.Errorf("%d pit stories; holds %v", len(s.told(sequence.StoryPit)), holds)
		}
	}
}

func TestQualifyingFollowsThePoleLapToTheLine(t *testing.T) {
	var poles, seen float64
	for seed := range uint64(3) {
		s := rehearse(t, demo(t, "qualify", seed), director.Options{})
		laps := s.happened(phase.EventFastestLap)
		// The first few times are set with nothing to compare them with.
		for _, e := range laps[min(3, len(laps)):] {
			if poles++; s.sees(e.Time-3, e.Time, e.Car) {
				seen++
			}
		}
	}
	if !(seen/poles >= 0.7) {
		t.Errorf("%v of %v laps that took pole were seen", seen, poles)
	}
}

func TestPracticeFollowsFlyingLapsUnlessDirectedAsARace(t *testing.T) {
	tape := racetest.Record(demo(t, "practice", 1), 600)
	s := rehearse(t, tape.Play(), director.Options{})
	flying := s.share(func(r *phase.RaceContext, shot sequence.Shot) (bool, bool) {
		car := r.Car(shot.Car)
		return slices.ContainsFunc(r.Cars, func(c phase.Car) bool { return c.Flying }), car != nil && car.Flying
	})
	asRace := rehearse(t, tape.Play(), director.Options{Config: director.Config{Style: sequence.Style{PracticeAsRace: true}}})
	if flying < 0.8 || len(s.told(sequence.StoryBattle)) > 0 || len(asRace.told(sequence.StoryFlyingLap)) > 0 || len(asRace.told(sequence.StoryLeader)) == 0 {
		t.Errorf("on flying laps %.2f of the time; as a race, %d looks at the leader", flying, len(asRace.told(sequence.StoryLeader)))
	}
}

func TestTheStartIsShownFromTheFirstCarThatRuns(t *testing.T) {
	for name, pole := range map[string]timing.Sample{"in the pits": {Present: true, Pit: true, Pct: 0.01}, "absent": {}, "stalled": {Present: true, Laps: -1, Pct: 0.999}} {
		s := racetest.NewScript(5, 50)
		s.Edit = func(f *timing.Frame) {
			run := max(0, f.Time-20)
			for i := range f.Cars {
				metres := min(run*run*4, run*40) - 8*float64(i) - 4
				f.Cars[i] = timing.Sample{Present: true, Pct: metres / racetest.LapM}
				if metres < 0 {
					f.Cars[i].Laps, f.Cars[i].Pct = -1, 1+f.Cars[i].Pct
				}
			}
			if f.Cars[0] = pole; f.Time < 20 {
				f.State = phase.Grid
			}
			// A wheel off the track is no reason to leave the start.
			f.Cars[4].OffTrack = f.Time > 22
		}
		if got := rehearse(t, s, director.Options{}); !got.sees(24.5, 28, "2") {
			t.Errorf("pole car %s: %+v", name, got.cuts)
		}
	}
}

func TestAPassIsNeverLeftAndAMissedOneIsReplayedOnce(t *testing.T) {
	s := racetest.NewScript(12, 200)
	s.Gain["9"], s.Gain["4"] = racetest.Sum(racetest.Ramp(-1, 0, 140), racetest.Ramp(90, 110, 20), racetest.Ramp(110, 114, 60)), overtake(100.5)
	got := rehearse(t, s, director.Options{})
	first, second := got.sees(99, 101, "9", "8"), got.sees(99.5, 101.5, "4", "3")
	replays := got.told(sequence.StoryReplay)
	if first == second || len(replays) != 1 {
		t.Fatalf("seen live: %t and %t; %d replays", first, second, len(replays))
	}
	r := replays[0]
	if missed := map[bool]string{true: "4", false: "9"}[first]; r.Story.Subject() != missed || r.Shots[0].ReplayOf > 98 || r.Shots[0].Showing(r.End) < 102 || got.shotAt(r.End).Replay() {
		t.Errorf("%+v", r.Shots)
	}
	if off := rehearse(t, &racetest.Script{Session: s.Session, Sec: 200, Hz: 5, Gain: s.Gain}, director.Options{NoReplays: true}); len(off.told(sequence.StoryReplay)) > 0 {
		t.Error("replays were off")
	}
}

func TestACrashIsShownAndReplayedAndItsWreckIsLeft(t *testing.T) {
	for state, featured := range map[phase.State]string{phase.Racing: "3", phase.Pacing: "3", "": "8"} {
		s := racetest.NewScript(10, 200)
		s.Gain["8"], s.Edit = racetest.Halt(100, 999), func(f *timing.Frame) { f.State = state }
		got := rehearse(t, s, director.Options{Config: director.Config{Style: sequence.Style{Featured: []string{featured}}}})
		if !got.sees(103.5, 106, "8") || state == phase.Racing && len(got.told(sequence.StoryReplay)) != 1 {
			t.Errorf("%s: %+v", state, got.cuts)
		}
		if lingered := got.share(func(r *phase.RaceContext, shot sequence.Shot) (bool, bool) {
			return r.Time > 120, shot.Car == "8" && !shot.Replay()
		}); lingered > 0 {
			t.Errorf("%s: the parked car was on air", state)
		}
	}
}

func TestAReplayGivesWayToLiveActionAndToTheFinish(t *testing.T) {
	race := func(edit func(*racetest.Script)) *show {
		s := racetest.NewScript(10, 170)
		s.Gain["8"] = racetest.Halt(100, 106)
		edit(s)
		return rehearse(t, s, director.Options{})
	}
	replay := race(func(*racetest.Script) {}).told(sequence.StoryReplay)[0]
	flagged := race(func(s *racetest.Script) {
		s.Gain["10"], s.Edit = racetest.Halt(replay.Start, 999), between(replay.Start+3, 999, func(f *timing.Frame) { f.Flags.Caution = true })
	})
	crashed := race(func(s *racetest.Script) { s.Gain["1"] = racetest.Halt(replay.Start+5, 999) })
	finished := race(func(s *racetest.Script) { s.Session.TotalLaps, s.Gain["8"] = 6, racetest.Halt(130, 136) })
	if flagged.shotAt(replay.Start+3.2).Replay() || !crashed.sees(replay.Start+8.5, replay.Start+10, "1") || !finished.sees(145, 153, "1") {
		t.Errorf("under a caution %+v\nwith a crash %+v\nat the finish %+v", flagged.cuts, crashed.cuts, finished.cuts)
	}
}

func TestForesightCutsBeforeTheActionAndSpoilsNothing(t *testing.T) {
	s := racetest.NewScript(12, 200)
	s.Gain["11"], s.Gain["5"] = racetest.Ramp(94, 104, 250), racetest.Halt(150, 156)
	got := rehearse(t, s, director.Options{Delay: 8 * time.Second, Config: director.Config{Setup: racetest.Setup(), Style: sequence.Style{Talk: sequence.TalkMuch}}})
	grammar := newGrammar(t)
	if !got.sees(98.5, 101, "11", "10") || !got.sees(149, 153, "5") {
		t.Errorf("%+v", got.cuts)
	}
	for _, a := range got.history {
		for i, line := range a.Spoken {
			told := slices.ContainsFunc(grammar.read(line), func(r reading) bool { return strings.Contains(r.topic, "incident") })
			if told && a.SpokenAt[i] < 150 {
				t.Errorf("%.1f: %q told of what was to come", a.SpokenAt[i], line)
			}
		}
		if slices.ContainsFunc(a.Shots, func(s sequence.Shot) bool { return strings.HasPrefix(s.Scene, "Seat") }) {
			t.Errorf("%.1f: an onboard scene ran ahead of the picture", a.Start)
		}
	}
}

func TestTheLastLapOfACloseFightIsShown(t *testing.T) {
	s := racetest.NewScript(12, 170)
	s.Session.TotalLaps, s.Gain["2"], s.Gain["10"] = 6, racetest.Ramp(-1, 0, 130), overtake(120)
	if got := rehearse(t, s, director.Options{}); !got.sees(80, 153, "1", "2") {
		t.Errorf("%+v", got.cuts)
	}
}

func TestFeaturedDriversGetMoreAndALockNeverEmptiesTheAir(t *testing.T) {
	tape := racetest.Record(demo(t, "sprint", 3), 500)
	airtime := func(style sequence.Style) (share float64, cars int) {
		s := rehearse(t, tape.Play(), director.Options{Config: director.Config{Style: style}})
		return s.share(func(_ *phase.RaceContext, shot sequence.Shot) (bool, bool) { return true, shot.Car == "007" }), len(s.card.Race.Cars)
	}
	usual, _ := airtime(sequence.Style{})
	featured, _ := airtime(sequence.Style{Featured: []string{"007"}})
	locked, _ := airtime(sequence.Style{Featured: []string{"007"}, LockFeatured: true})
	_, cars := airtime(sequence.Style{Featured: []string{"2000"}, LockFeatured: true})
	if featured < 2*cmp.Or(usual, 0.05) || locked < max(featured, 0.55) || cars < 10 {
		t.Errorf("usual %.2f, featured %.2f, locked %.2f; %d cars when locked on an absentee", usual, featured, locked, cars)
	}
}
