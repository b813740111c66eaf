package director_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// sideBySide keeps a scripted car a tenth of a second behind the one ahead, from a time.
func sideBySide(from float64) func(float64) float64 { return racetest.Ramp(from-3, from, 145) }

func TestTheDemosKeepTheLeaderFinishTheirStoriesAndEndOnAWinner(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"sprint", "multiclass", "oval"} {
		s := rehearse(t, demo(t, name, 1), director.Options{Seed: 1})
		t.Logf("%s: leader unseen for %v s at most; %v%% of sequences cut short", name, s.card.Race.Following.LeaderGapSec, *s.card.Interrupted)
		if s.card.Race.Following.LeaderGapSec > 150 || *s.card.Interrupted > 50 {
			t.Errorf("%s: too long without the leader, or too much cut short", name)
		}
		if last := s.history[len(s.history)-1]; last.Story.Kind != sequence.StoryCelebration || last.Story.Place != 1 {
			t.Errorf("%s ends on %s", name, last.Reason)
		}
	}
}

func TestASequenceThatIsOnlyBeingHeldIsNotCutShort(t *testing.T) {
	// The Executor's sequences last 15 s.
	for leaveAt, want := range map[float64]sequence.Ending{10: sequence.Interrupted, 20: sequence.Completed} {
		reflex := func(r executor.Request) executor.Verdict {
			if r.Race.Time < leaveAt || len(r.History) > 1 {
				return executor.Verdict{Action: executor.Extend}
			}
			return executor.Verdict{Action: executor.Leave, Story: sequence.Story{Kind: sequence.StoryField, Cars: []string{"5"}}}
		}
		first := rehearse(t, racetest.NewScript(6, 30), director.Options{Control: withExecutor(executorFunc(ownShot)), Reflex: reflex}).history[0]
		if first.Ending != want || first.End < leaveAt {
			t.Errorf("left at %v s, it was %s at %.1f s", leaveAt, first.Ending, first.End)
		}
	}
}

func TestAFightThatWillNotEndGivesWayToTheLeader(t *testing.T) {
	race := racetest.NewScript(8, 600)
	race.Gain["4"] = racetest.Ramp(-1, 0, 148)
	s := rehearse(t, race, director.Options{})
	if s.card.Race.Following.LeaderGapSec > 150 || len(s.said("Ada Quill")) == 0 {
		t.Error(s.rundown())
	}
}

func TestTheCameraStaysAfterAPassAndLongerForTheLead(t *testing.T) {
	for passer, hold := range map[string]float64{"5": 5, "2": 8} {
		race := racetest.NewScript(12, 100)
		// A closer fight begins elsewhere just as the pass is made.
		race.Gain[passer], race.Gain["9"] = racetest.Sum(racetest.Ramp(-1, 0, 125), racetest.Ramp(58, 66, 100)), racetest.Ramp(54, 61.5, 149)
		s := rehearse(t, race, director.Options{NoReplays: true, Config: director.Config{Style: sequence.Style{Featured: []string{"9"}, Weights: []sequence.Weight{{Story: sequence.StoryFeatured, Weight: 0.01}}}}})
		pass := s.happened(phase.EventPass)[0]
		if !s.sees(pass.Time-2, pass.Time+hold, pass.Car, pass.Other) || !s.sees(pass.Time+hold+6, pass.Time+hold+8, "8", "9") {
			t.Errorf("the pass at %.1f:\n%s", pass.Time, s.rundown())
		}
	}
}

func TestPaceSetsHowLongAStoryIsKept(t *testing.T) {
	t.Parallel()
	tape := racetest.Record(demo(t, "sprint", 1), 600)
	var jumps []float64
	for _, pace := range []float64{0.5, 1, 2} {
		s := rehearse(t, tape.Play(), director.Options{NoReplays: true, Config: director.Config{Style: sequence.Style{Pace: pace}}})
		jumps = append(jumps, s.card.Race.Following.JumpsPerMin)
	}
	if jumps[0]*1.25 > jumps[1] || jumps[1]*1.25 > jumps[2] {
		t.Errorf("jumps a minute at half, usual and double pace: %v", jumps)
	}
}

func TestALongDelayGivesUpOnePassToSeeTwo(t *testing.T) {
	race := racetest.NewScript(12, 130)
	// Car 6 makes the best single pass, at 80 s. Car 9 makes two lesser ones, too soon after it for the camera to see all three.
	race.Gain["6"], race.Gain["8"] = racetest.Ramp(74, 84, 250), racetest.Ramp(-1, 0, 125)
	race.Gain["9"] = racetest.Sum(racetest.Ramp(-1, 0, 200), racetest.Ramp(75.5, 92, 165))
	s := rehearse(t, race, director.Options{Delay: 30 * time.Second, NoReplays: true})
	var seen []string
	for _, e := range s.happened(phase.EventPass) {
		if s.sees(e.Time-1, e.Time+1, e.Car, e.Other, "8") {
			seen = append(seen, e.Car+">"+e.Other)
		}
	}
	if !slices.Contains(seen, "9>8") || !slices.Contains(seen, "9>7") {
		t.Errorf("saw %v of %v", seen, s.happened(phase.EventPass))
	}
}

func TestADelayReachesTheNextPassOnceTheLastHasStood(t *testing.T) {
	// Car 9 passes at 80 s, and car 5 some seconds later.
	for later, reached := range map[float64]bool{4: false, 8: true} {
		race := racetest.NewScript(12, 110)
		race.Gain["9"], race.Gain["5"] = racetest.Ramp(74, 84, 250), racetest.Ramp(74+later, 84+later, 250)
		s := rehearse(t, race, director.Options{Delay: 8 * time.Second, NoReplays: true})
		first, second := s.sees(79, 85, "9", "8"), s.sees(79+later, 85+later, "5", "4")
		if reached && (!first || !second) || !reached && first == second {
			t.Error(s.rundown())
		}
	}
}

func TestARestartIsSeenThroughBeforeAFightBehindIt(t *testing.T) {
	race := racetest.NewScript(12, 150)
	race.Gain["5"] = racetest.Ramp(-1, 0, 140)
	race.Edit = between(60, 120, func(f *timing.Frame) { f.Flags.Caution = true })
	s := rehearse(t, race, director.Options{NoReplays: true})
	if !s.sees(120.5, 132, "1", "2") || !s.sees(140, 145, "5", "4") {
		t.Error(s.rundown())
	}
}

func TestThePodiumIsFollowedOverTheLineAndAPhotoFinishReplayed(t *testing.T) {
	race := racetest.NewScript(6, 230)
	race.Session.TotalLaps, race.Gain["2"] = 6, racetest.Ramp(-1, 0, 145)
	s := rehearse(t, race, director.Options{})
	finishes := s.happened(phase.EventFinish)
	replays := s.told(sequence.StoryReplay)
	if !s.sees(finishes[0].Time-5, finishes[0].Time+1, "1", "2") || !s.sees(finishes[2].Time-1, finishes[2].Time+1, "3") ||
		len(replays) != 1 || replays[0].Story.Event != phase.EventFinish || !s.sees(228, 229, "1") {
		t.Error(s.rundown())
	}
}

func TestNoReplayComesInTheLastLap(t *testing.T) {
	race := racetest.NewScript(10, 150)
	race.Session.TotalLaps, race.Gain["6"] = 6, racetest.Halt(80, 88)
	if s := rehearse(t, race, director.Options{}); len(s.told(sequence.StoryReplay)) > 0 || len(s.told(sequence.StoryIncident)) == 0 {
		t.Error(s.rundown())
	}
}

func TestMissedPassesAreReplayedTogetherAndOnlyNearTheFront(t *testing.T) {
	race := racetest.NewScript(16, 200)
	race.Gain["2"] = overtake(60)
	for _, car := range []string{"5", "8", "15"} {
		race.Gain[car] = racetest.Ramp(55, 63, 250)
	}
	s := rehearse(t, race, director.Options{})
	replays := slices.DeleteFunc(s.told(sequence.StoryReplay), func(a sequence.Aired) bool { return a.Story.Place == 1 })
	if len(replays) != 2 || replays[0].Story.Subject() != "5" || replays[1].Story.Subject() != "8" || !strings.Contains(replays[0].Caption, "Ed Norrin passes Di Falk") {
		t.Fatal(s.rundown())
	}
	if s.share(func(r *phase.RaceContext, shot sequence.Shot) (bool, bool) {
		return r.Time > replays[0].Start && r.Time < replays[1].End-0.1, !shot.Replay()
	}) > 0 {
		t.Errorf("the broadcast came back between the replays:\n%s", s.rundown())
	}
}

func TestAStopIsWatchedToItsRejoinBesideTheRival(t *testing.T) {
	race := racetest.NewScript(8, 160)
	race.Gain["1"] = racetest.Sum(racetest.Ramp(100, 106, -150), racetest.Halt(106, 110), racetest.Ramp(110, 116, -130))
	race.Edit = between(100, 116, func(f *timing.Frame) { f.Cars[0].Pit = true })
	s := rehearse(t, race, director.Options{})
	rejoins := s.told(sequence.StoryRejoin)
	if !s.sees(106, 122, "1") || len(rejoins) != 1 || rejoins[0].Sequence.Name != "Undercut" || rejoins[0].Story.Cars[1] != "4" {
		t.Error(s.rundown())
	}
}

func TestARecapWalksDownTheOrder(t *testing.T) {
	recap := rehearse(t, racetest.NewScript(8, 300), director.Options{}).told(sequence.StoryRecap)[0]
	var cars []string
	for _, shot := range recap.Shots {
		cars = append(cars, shot.Car)
	}
	if !slices.Equal(slices.Compact(cars), []string{"1", "2", "3"}) {
		t.Errorf("%+v", recap.Shots)
	}
}

func TestQualifyingHoldsEachNewPoleAndEndsOnIt(t *testing.T) {
	t.Parallel()
	s := rehearse(t, demo(t, "qualify", 1), director.Options{})
	laps := s.happened(phase.EventFastestLap)
	for i, e := range laps {
		held := func(a sequence.Aired) bool {
			return a.Story.Subject() == e.Car && a.Start >= e.Time && a.Start < e.Time+25 && a.End-a.Start > 4
		}
		beatenAtOnce := i+1 < len(laps) && laps[i+1].Time-e.Time < 10
		if !beatenAtOnce && !slices.ContainsFunc(s.told(sequence.StoryPole), held) {
			t.Errorf("the pole of car %s at %.1f was not held", e.Car, e.Time)
		}
	}
	if last := s.history[len(s.history)-1]; last.Story.Kind != sequence.StoryPole || last.Story.Subject() != laps[len(laps)-1].Car {
		t.Errorf("it ends on %s", last.Reason)
	}
}

func TestAProgramsStoryAirsWholeAndOnce(t *testing.T) {
	// The race outlasts the history that decisions look back on.
	race := racetest.NewScript(8, 2000)
	race.Hz = 1
	race.Gain["3"], race.Gain["5"] = racetest.Ramp(-1, 0, 125), sideBySide(64)
	library := []director.PortableSequence{{ID: "fuel", Name: "Fuel", Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "${targetDriver}", CamGroup: sequence.CameraTrackside}),
		sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "${targetDriver} is ${target.place}, with ${litres} litres of ${target.brand}."}),
		sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 12000}),
	}}}
	library[0].Metadata.Applicability.Conditions.Stories = []sequence.StoryKind{"custom:fuel"}
	s := rehearse(t, race, director.Options{
		Library: library,
		CarData: func(c phase.Car) map[string]string { return map[string]string{"brand": "brand " + c.Number} },
		Stories: func(r phase.RaceContext) []sequence.Story {
			if r.Time < 60 {
				return nil
			}
			return []sequence.Story{
				{Kind: "custom:fuel", Cars: []string{"7"}, Score: 500, Facts: map[string]string{"litres": "two"}},
				{Kind: sequence.StoryVictory, Cars: []string{"8"}, Score: 500},
			}
		},
	})
	told := s.told("custom:fuel")
	if len(told) != 1 || len(s.told(sequence.StoryVictory)) > 0 || told[0].Ending != sequence.Completed || told[0].Start > 63 || len(s.said("Gus Ilford is seventh, with two litres of brand 7.")) != 1 {
		t.Error(s.rundown())
	}
}

func TestASegmentWaitsForALullAndPlaysWhole(t *testing.T) {
	race := racetest.NewScript(8, 640)
	race.Session.TotalLaps, race.Gain["2"] = 11, overtake(130)
	race.Edit = between(300, 420, func(f *timing.Frame) { f.Flags = phase.Flags{Caution: true, OneToGreen: f.Time > 390} })
	sponsor := func(id string) director.PortableSequence {
		return director.PortableSequence{ID: id, Name: id, Steps: []sequence.Step{
			sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "${targetDriver}", CamGroup: sequence.CameraAerial}),
			sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Our thanks to " + id + "."}),
			sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 30000}),
		}}
	}
	endless := sponsor("endless")
	endless.Steps[2].Payload["durationMs"] = 600_000.0
	s := rehearse(t, race, director.Options{
		Library: []director.PortableSequence{sponsor("tyres"), sponsor("oil"), sponsor("goodnight"), endless},
		Config: director.Config{Setup: sequence.Setup{Segments: []sequence.Segment{
			{Sequence: "endless", EveryMin: 1}, {Sequence: "tyres", EveryMin: 2}, {Sequence: "oil", When: sequence.UnderCaution}, {Sequence: "goodnight", When: sequence.AfterRace},
		}}},
	})
	aired, finish := map[string]int{}, s.happened(phase.EventFinish)[0].Time
	for _, a := range s.history {
		name := a.Sequence.Name
		if a.Story.Kind != sequence.StorySegment {
			aired["cast as a story"] += len(slices.DeleteFunc([]string{"tyres", "oil", "goodnight"}, func(id string) bool { return id != name }))
			continue
		}
		aired[a.Sequence.Metadata.TemplateID]++
		covers := slices.ContainsFunc([]float64{130, 420, finish}, func(moment float64) bool { return a.Start < moment+3 && a.End > moment-3 })
		if a.End-a.Start < 29.9 || covers || name == "oil" && a.Phase != phase.Caution || name == "goodnight" && a.Start < finish {
			t.Errorf("%s ran from %.1f to %.1f", name, a.Start, a.End)
		}
	}
	if aired["endless"] > 0 || aired["tyres"] < 2 || aired["oil"] != 1 || aired["goodnight"] != 1 || aired["cast as a story"] > 0 || len(s.said("thanks to tyres")) != aired["tyres"] {
		t.Errorf("%v\n%s", aired, s.rundown())
	}
}

func TestWordingsReplaceTheBuiltInOnes(t *testing.T) {
	const german = "\ufeffWinner = \"${target.name} gewinnt!\"\r\n"
	race := racetest.NewScript(4, 170)
	race.Session.TotalLaps = 6
	setup := sequence.Setup{Wordings: racetest.Must(director.ReadWordings(strings.NewReader(german), "de.toml"))(t)}
	if s := rehearse(t, race, director.Options{Config: director.Config{Setup: setup}}); len(s.said("Ada Quill gewinnt!")) != 1 || len(s.said("wins")) > 0 {
		t.Error(s.rundown())
	}
	for text, why := range map[string]string{
		`winer = "x"`: `did you mean "winner"`, `winner = "${target.nam}"`: "target.name", `winner = "{target.name} wins"`: "write ${target.name}",
	} {
		if _, err := director.ReadWordings(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestARaceThatBeginsAtTheLightsAndEndsShortOfTheLineIsToldWhole(t *testing.T) {
	race := racetest.NewScript(4, 120)
	race.Session.TotalLaps, race.Edit = 1, func(f *timing.Frame) {
		run := max(0, f.Time-5)
		for i := range f.Cars {
			metres := min(run*run*4, run*40) + 100 - 20*float64(i)
			f.Cars[i] = timing.Sample{Present: metres < racetest.LapM-15, Pct: metres / racetest.LapM}
		}
	}
	s := rehearse(t, race, director.Options{})
	starts, finishes := s.happened(phase.EventStart), s.happened(phase.EventFinish)
	if len(starts) != 1 || starts[0].Time < 5 || starts[0].Time > 7 || len(finishes) != 4 || finishes[0].Car != "1" || len(s.told(sequence.StoryStart)) == 0 {
		t.Errorf("%v %v\n%s", starts, finishes, s.rundown())
	}
}
