package executor_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// Each test here sets up one instant twice, with one thing changed, to show one editorial rule at work.

// now is the time of every instant.
const now = 1000

// An instant is twelve cars, 200 m apart, and a broadcast that has been on the leader until lately.
type instant struct{ executor.Request }

func newInstant(t *testing.T, edits ...func(*instant)) *instant {
	race := racetest.Board(slices.Repeat([]float64{4}, 11)...)
	race.Session.TrackLengthM, race.Battles, race.Events = 4000, []phase.Battle{}, []phase.Event{}
	for i := range race.Cars {
		race.Cars[i].Pct, race.Cars[i].Speed = 0.9-0.05*float64(i), 50
	}
	in := &instant{request(t, race, sequence.Setup{})}
	in.aired(sequence.StoryLeader, 600, 1)
	for _, edit := range edits {
		edit(in)
	}
	return in
}

// aired puts a story about some places on air from a time, with 40 s to run.
func (in *instant) aired(kind sequence.StoryKind, from float64, places ...int) *sequence.Aired {
	if n := len(in.History); n > 0 {
		in.History[n-1].End, in.History[n-1].Ending = from, sequence.Completed
	}
	a := sequence.Aired{Start: from}
	a.Story = sequence.Story{Kind: kind, Place: slices.Min(places)}
	for _, place := range places {
		a.Story.Cars = append(a.Story.Cars, strconv.Itoa(place))
	}
	a.Sequence.Steps = []sequence.Step{sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 1000 * (now - from + 40)})}
	a.Shots = []sequence.Shot{{Time: from, Car: a.Story.Subject(), CameraCar: a.Story.Subject(), Camera: "TV1"}}
	in.History = append(in.History, a)
	return &in.History[len(in.History)-1]
}

// fight puts the car in a place a gap behind the one ahead.
func (in *instant) fight(place int, gap, closing float64) {
	ahead, behind := &in.Race.Cars[place-2], &in.Race.Cars[place-1]
	behind.Pct = ahead.Pct - gap*50/4000
	in.Race.Battles = append(in.Race.Battles, phase.Battle{Ahead: ahead.Number, Behind: behind.Number, GapSec: gap, Closing: closing, Place: place - 1})
}

func pass(time float64, place int) phase.Event {
	return phase.Event{Kind: phase.EventPass, Time: time, Car: strconv.Itoa(place), Other: strconv.Itoa(place + 1), Place: place}
}

// score is that of the best story of a kind about a car, or zero.
func (in *instant) score(kind sequence.StoryKind, car string) float64 {
	for _, s := range executor.Stories(in.Request) {
		if s.Kind == kind && s.Subject() == car {
			return s.Score
		}
	}
	return 0
}

func TestWhatKeepsTheCameraWhereItIs(t *testing.T) {
	// In each case the reflex would leave for a likely pass elsewhere, but for the change.
	elsewhere := func(in *instant) { in.fight(9, 0.15, 0.06) }
	restless := func(in *instant, ending sequence.Ending) {
		in.fight(6, 0.8, 0)
		for i := range 9 {
			in.aired(sequence.StoryBattle, now-92+10*float64(i), 6, 5)
			in.History[i].Ending = ending
		}
	}
	launched := func(in *instant, flag phase.EventKind) {
		in.fight(9, 0.01, 0.1)
		in.Race.Battles, in.Race.Events = in.Race.Battles[1:], []phase.Event{{Kind: flag, Time: now - 12}}
	}
	for name, c := range map[string]struct{ leaves, stays func(*instant) }{
		"having just arrived": {
			func(in *instant) { in.fight(6, 0.8, 0); in.aired(sequence.StoryBattle, now-12, 6, 5) },
			func(in *instant) { in.fight(6, 0.8, 0); in.aired(sequence.StoryBattle, now-6, 6, 5) },
		},
		"a sequence that is nearly over": {
			func(in *instant) { in.fight(6, 0.21, 0); in.aired(sequence.StoryBattle, now-12, 6, 5) },
			func(in *instant) {
				in.fight(6, 0.21, 0)
				in.aired(sequence.StoryBattle, now-12, 6, 5).Sequence.Steps[0].Payload["durationMs"] = 15000.0
			},
		},
		"many sequences having been cut short": {
			func(in *instant) { restless(in, sequence.Completed) },
			func(in *instant) { restless(in, sequence.Interrupted) },
		},
		"the start": {
			func(in *instant) { launched(in, phase.EventStart); in.aired(sequence.StoryField, now-12, 1) },
			func(in *instant) { launched(in, phase.EventStart); in.aired(sequence.StoryStart, now-12, 1, 2) },
		},
		"a restart": {
			func(in *instant) { launched(in, phase.EventRestart); in.aired(sequence.StoryField, now-12, 1) },
			func(in *instant) { launched(in, phase.EventRestart); in.aired(sequence.StoryRestart, now-12, 1, 2) },
		},
		"two cars side by side": {
			func(in *instant) {
				in.fight(12, 0.05, -0.2)
				in.aired(sequence.StoryBattle, now-12, 12, 11)
				in.Race.Battles[0].Place = 1
			},
			func(in *instant) {
				in.fight(12, 0.05, 0.001)
				in.aired(sequence.StoryBattle, now-12, 12, 11)
				in.Race.Battles[0].Place = 1
			},
		},
		"a look at the leader that has just begun": {
			func(in *instant) {
				in.aired(sequence.StoryField, now-20, 2)
				in.aired(sequence.StoryField, now-6, 1)
				in.Race.Cars[1].Pct = 0.895
			},
			func(in *instant) {
				in.aired(sequence.StoryField, now-20, 2)
				in.aired(sequence.StoryLeader, now-6, 1)
				in.Race.Cars[1].Pct = 0.895
			},
		},
		"the other fight being in the picture": {
			func(in *instant) { in.fight(10, 0.9, 0); in.aired(sequence.StoryBattle, now-12, 10, 9) },
			func(in *instant) {
				in.fight(10, 0.9, 0)
				in.aired(sequence.StoryBattle, now-12, 10, 9).Shots[0].Car = "9"
			},
		},
	} {
		leaves, stays := executor.Reflex(newInstant(t, elsewhere, c.leaves).Request), executor.Reflex(newInstant(t, elsewhere, c.stays).Request)
		if leaves.Action != executor.Leave || leaves.Story.Subject() != "9" || stays.Action == executor.Leave {
			t.Errorf("%s: %+v without it, and %+v with it", name, leaves, stays)
		}
	}
}

func TestWhatLowersAStorysScore(t *testing.T) {
	type edit = func(*instant)
	missed := func(e phase.Event) edit { return func(in *instant) { in.Race.Events = append(in.Race.Events, e) } }
	fifth := missed(pass(now-20, 5))
	stop := func(in *instant) { in.Race.Cars[1].Status = phase.PitLane }
	spin := missed(phase.Event{Kind: phase.EventIncident, Time: now - 20, Car: "12", Place: 12})
	classes := func(count int) edit {
		return func(in *instant) {
			for i := range in.Race.Cars {
				in.Race.Cars[i].Class, in.Race.Cars[i].ClassPosition = strconv.Itoa(i%count), 1+i/count
			}
			in.History[0].Start, in.History[0].Shots[0].Time = now-150, now-150
		}
	}
	for name, c := range map[string]struct {
		kind          sequence.StoryKind
		car           string
		usual, change edit
	}{
		"a fight that has gone on and on": {sequence.StoryBattle, "6",
			func(in *instant) { in.fight(6, 0.1, 0); in.aired(sequence.StoryBattle, now-20, 6, 5) }, func(in *instant) { in.History[1].Start = now - 90 }},
		"a fight with no pack around it": {sequence.StoryBattle, "6",
			func(in *instant) { in.fight(6, 0.15, 0); in.fight(7, 0.05, 0) }, func(in *instant) { in.Race.Battles = in.Race.Battles[:1] }},
		"a move that is already made": {sequence.StoryBattle, "6",
			func(in *instant) { in.fight(6, 0.1, 0) }, func(in *instant) { in.Race.Battles[0].Swapped = true }},
		"having no championship at stake": {sequence.StoryBattle, "6", func(in *instant) {
			in.fight(6, 0.1, 0)
			in.Rig.Setup.League = racetest.Must(league.Read(strings.NewReader("Number,Points\n6,43\n"), "entries"))(t)
			in.Rig.Setup.League.Points = []float64{25, 18}
		}, func(in *instant) { in.Rig.Setup.League = nil }},
		"many classes to share the looks": {sequence.StoryLeader, "2", classes(2), classes(6)},
		"a stop that is not on air":       {sequence.StoryPit, "2", func(in *instant) { stop(in); in.aired(sequence.StoryPit, now-5, 2) }, func(in *instant) { in.History = in.History[:1] }},
		"a second visit to the pits": {sequence.StoryPit, "2", stop, func(in *instant) {
			in.aired(sequence.StoryPit, now-120, 2)
			in.aired(sequence.StoryLeader, now-100, 1)
		}},
		"a spin that has had its sequence": {sequence.StoryIncident, "12", func(in *instant) {
			spin(in)
			in.Race.Cars[11].Status = phase.Stricken
			in.aired(sequence.StoryIncident, now-19, 12)
		}, func(in *instant) { in.History[1].End, in.History[1].Ending = now, sequence.Completed }},
		"a slow seek":                           {sequence.StoryReplay, "5", fifth, func(in *instant) { in.Rig.SeekSec = 4 }},
		"the first lap":                         {sequence.StoryReplay, "5", fifth, func(in *instant) { in.Race.LeaderLap = 1 }},
		"the last lap":                          {sequence.StoryReplay, "5", fifth, func(in *instant) { in.Race.LapsRemain = 1 }},
		"a pass on a car that was about to pit": {sequence.StoryReplay, "5", fifth, missed(phase.Event{Kind: phase.EventPitEntry, Time: now - 16, Car: "6"})},
		"a pass that was answered":              {sequence.StoryReplay, "5", fifth, missed(phase.Event{Kind: phase.EventPass, Time: now - 16, Car: "6", Other: "5", Place: 5})},
		"too many replays lately": {sequence.StoryReplay, "5", fifth, func(in *instant) {
			in.aired(sequence.StoryReplay, now-200, 8)
			in.aired(sequence.StoryLeader, now-100, 1)
		}},
		"a harmless spin at the back": {sequence.StoryReplay, "12",
			func(in *instant) { spin(in); in.Race.Cars[11].Status = phase.Parked }, func(in *instant) { in.Race.Cars[11].Status = phase.Running }},
		"a pass that was seen, growing old": {sequence.StoryReplay, "1", func(in *instant) {
			missed(pass(now-20, 1))(in)
			in.History[0].Saw = in.Race.Events
		}, func(in *instant) { in.Race.Events[0].Time = now - 90 }},
	} {
		before, after := newInstant(t, c.usual).score(c.kind, c.car), newInstant(t, c.usual, c.change).score(c.kind, c.car)
		if before == 0 || after > 0.8*before {
			t.Errorf("%s: from %.1f to %.1f", name, before, after)
		}
	}
}

func TestForesightPlansARunOfPassesAndAllowsForTheCut(t *testing.T) {
	first := func(edit func(*instant)) string {
		in := newInstant(t, func(in *instant) { in.Ahead, in.AheadSec = []phase.Event{pass(now+2, 5), pass(now+4, 8)}, 30 }, edit)
		return executor.Stories(in.Request)[0].Subject()
	}
	alone := first(func(*instant) {})
	withMore := first(func(in *instant) { in.Ahead = append(in.Ahead, pass(now+6, 8)) })
	lagging := first(func(in *instant) { in.Rig.CutSec = 1 })
	if alone != "5" || withMore != "8" || lagging != "8" {
		t.Errorf("the camera goes to car %s; to %s when car 8 passes twice; to %s when cuts are slow", alone, withMore, lagging)
	}
}

func TestForesightHurriesFromAPassOnlyForABetterOneAndNeverFromThePodium(t *testing.T) {
	for name, c := range map[string]struct {
		made, coming int
		want         executor.Move
	}{
		"from tenth to the lead":  {10, 1, executor.Leave},
		"from fourth to eleventh": {4, 11, executor.Extend},
		"from third to the lead":  {3, 1, executor.Extend},
	} {
		in := newInstant(t, func(in *instant) {
			in.aired(sequence.StoryBattle, now-12, c.made, c.made+1)
			in.Race.Events, in.Ahead, in.AheadSec = []phase.Event{pass(now-3, c.made)}, []phase.Event{pass(now+1.5, c.coming)}, 8
		})
		if got := executor.Reflex(in.Request); got.Action != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAReelOfReplaysIsInOrderOfTime(t *testing.T) {
	in := newInstant(t, func(in *instant) { in.Race.Events = []phase.Event{pass(now-40, 9), pass(now-20, 4)} })
	if earlier, later := in.score(sequence.StoryReplay, "9"), in.score(sequence.StoryReplay, "4"); later == 0 || earlier <= later {
		t.Errorf("the earlier pass is worth %.1f, and the later %.1f", earlier, later)
	}
	in.aired(sequence.StoryReplay, now-7, 4).Story.Time = now - 20
	if worth := in.score(sequence.StoryReplay, "9"); worth > 0 {
		t.Errorf("after the later pass, the earlier is still worth %.1f", worth)
	}
}

func TestUnderACautionTheTroubleIsReplayedBeforeOlderPasses(t *testing.T) {
	in := newInstant(t, func(in *instant) {
		in.Race.Flags.Caution = true
		in.Race.Events = []phase.Event{pass(now-90, 4), {Kind: phase.EventIncident, Time: now - 42, Car: "11", Place: 11}, {Kind: phase.EventCaution, Time: now - 40}}
		in.aired(sequence.StoryCaution, now-40, 1).Phase = phase.Caution
	})
	if passed, trouble := in.score(sequence.StoryReplay, "4"), in.score(sequence.StoryReplay, "11"); trouble <= passed {
		t.Errorf("the pass is worth %.1f, and the trouble %.1f", passed, trouble)
	}
	// The trouble may never air, as when the Style shows only featured drivers.
	if in.score(sequence.StoryReplay, "4") == 0 {
		t.Error("the pass is not offered while the trouble waits")
	}
}

func TestAQuickPaceJoinsTheFightForTheWinLater(t *testing.T) {
	must := func(pace, toLineSec float64) bool {
		in := newInstant(t, func(in *instant) { in.fight(2, 0.4, 0); in.Race.LapsRemain, in.Plan.Style.Pace = 1, pace })
		for i := range in.Race.Cars {
			in.Race.Cars[i].FinalLap, in.Race.Cars[i].ToLineSec = true, toLineSec
		}
		return executor.Stories(in.Request)[0].Must
	}
	if !must(1, 60) || must(2, 60) || !must(2, 15) {
		t.Errorf("a minute out: %v, and %v at a quick pace; 15 s out at a quick pace: %v", must(1, 60), must(2, 60), must(2, 15))
	}
}

func TestAReelWithRoomForOneReplayShowsTheBest(t *testing.T) {
	for name, edit := range map[string]func(*instant){
		"when the viewer has had nearly too many": func(in *instant) {
			in.aired(sequence.StoryReplay, now-136, 12)
			in.aired(sequence.StoryLeader, now-100, 1)
		},
		"after the flag": func(in *instant) { in.Race.Flags.Checkered = true; in.aired(sequence.StoryField, now-100, 6) },
	} {
		in := newInstant(t, func(in *instant) { in.Race.Events = []phase.Event{pass(now-40, 9), pass(now-20, 3)} }, edit)
		if lesser, best := in.score(sequence.StoryReplay, "9"), in.score(sequence.StoryReplay, "3"); lesser == 0 || lesser >= best {
			t.Errorf("%s: the pass for ninth is worth %.1f, and that for third %.1f", name, lesser, best)
		}
	}
}

func TestWhichStopsAreOffered(t *testing.T) {
	score := func(edit func(*instant)) float64 {
		return newInstant(t, func(in *instant) { in.Race.Cars[7].Status = phase.PitLane }, edit).score(sequence.StoryPit, "8")
	}
	if got := score(func(*instant) {}); got > 0 {
		t.Errorf("a stop from eighth is worth %.1f", got)
	}
	for name, edit := range map[string]func(*instant){
		"under a caution":            func(in *instant) { in.Race.Flags.Caution = true },
		"when featured":              func(in *instant) { in.Plan.Style.Featured = []string{"8"} },
		"when stops are weighted up": func(in *instant) { in.Plan.Style.Weights = []sequence.Weight{{Story: sequence.StoryPit, Weight: 2}} },
	} {
		if score(edit) == 0 {
			t.Errorf("it is not offered %s", name)
		}
	}
	if got := score(func(in *instant) { in.Race.Cars[7].Class, in.Race.Cars[7].ClassPosition = "Am", 1 }); got < 12 {
		t.Errorf("a class leader's stop is worth only %.1f", got)
	}
}

func TestWhatTakesTheCameraHoweverManySequencesWereCutShort(t *testing.T) {
	crash := func(in *instant) {
		in.Race.Events = []phase.Event{{Kind: phase.EventIncident, Time: now - 1, Car: "10", Place: 10}}
		in.Race.Cars[9].Status = phase.Stricken
	}
	for name, c := range map[string]struct {
		onAir, gap float64
		kind       sequence.StoryKind
		edit       func(*instant)
		want       string
	}{
		"a crash, from a tight fight":                     {12, 0.08, sequence.StoryBattle, crash, "10"},
		"a likely pass for the lead":                      {12, 0.5, sequence.StoryBattle, func(in *instant) { in.fight(2, 0.05, 0.05) }, "2"},
		"a podium fight, from filler that has only begun": {5, 0, sequence.StoryField, func(in *instant) { in.fight(4, 0.12, 0.02) }, "4"},
		"a podium fight, from one that has broken up":     {5, 0, sequence.StoryBattle, func(in *instant) { in.fight(4, 0.12, 0.02) }, "4"},
	} {
		for _, pace := range []float64{0.5, 1, 2} {
			in := newInstant(t, c.edit, func(in *instant) {
				if in.Plan.Style.Pace = pace; c.gap > 0 {
					in.fight(7, c.gap, 0)
				}
				for i := range 16 {
					in.aired(sequence.StoryLeader, now-200+10*float64(i), 1)
				}
				in.aired(c.kind, now-c.onAir/min(1, pace*pace), 7, 6)
				for i := range in.History[1:] {
					in.History[i].Ending = sequence.Interrupted
				}
			})
			if got := executor.Reflex(in.Request); got.Action != executor.Leave || got.Story.Subject() != c.want {
				t.Errorf("%s, at pace %v: %+v", name, pace, got)
			}
		}
	}
}

func TestTheLastShotOfAStopIsHeldUntilTheCarLeaves(t *testing.T) {
	in := newInstant(t, func(in *instant) {
		in.Race.Cars[1].Status = phase.PitStop
		in.aired(sequence.StoryPit, now-10, 2).Sequence.Steps[0].Payload["durationMs"] = 10500.0
	})
	if got := executor.Reflex(in.Request); got.Action != executor.Extend {
		t.Errorf("%+v", got)
	}
}

func TestALookAtTheLeadFightStillCountsWhenTheGapHasGrownALittle(t *testing.T) {
	overdue := func(gap float64) bool {
		in := newInstant(t, func(in *instant) {
			in.fight(2, gap, 0)
			in.aired(sequence.StoryField, now-200, 8)
			in.aired(sequence.StoryBattle, now-40, 2, 1)
			in.aired(sequence.StoryField, now-20, 8)
		})
		return in.score(sequence.StoryLeader, "1") > 400
	}
	if overdue(0.7) || !overdue(1) {
		t.Errorf("the leader is overdue at 0.7 s: %v, and at 1 s: %v", overdue(0.7), overdue(1))
	}
}

func TestAFightOpensOnAViewOfBothCarsWhenAPassIsNear(t *testing.T) {
	oneWay := func(gap float64) (count int) {
		in := newInstant(t, func(in *instant) { in.fight(6, gap, 0) })
		in.Story = sequence.Story{Kind: sequence.StoryBattle, Cars: []string{"6", "5"}}
		for in.Seed = range 100 {
			if d := racetest.Must(executor.Rules{}.Next(t.Context(), in.Request))(t); d.Sequence.Name == "In the Tow" {
				count++
			}
		}
		return count
	}
	if near, apart := oneWay(0.1), oneWay(0.3); 2*near >= apart {
		t.Errorf("a view from behind opens %d sequences at 0.1 s, and %d at 0.3 s", near, apart)
	}
}

func TestALiveStoryIsCarriedOnUnlessClearlyBeaten(t *testing.T) {
	for otherGap, want := range map[float64]string{0.27: "6", 0.05: "8"} {
		in := newInstant(t, func(in *instant) {
			in.fight(6, 0.4, 0)
			in.fight(8, otherGap, 0)
			in.aired(sequence.StoryBattle, now-20, 6, 5)
		})
		d := racetest.Must(executor.Rules{}.Next(t.Context(), in.Request))(t)
		if d.Story.Subject() != want || in.score(sequence.StoryBattle, "8") <= in.score(sequence.StoryBattle, "6") {
			t.Errorf("with the other fight at %v s: %+v over %+v", otherGap, d.Story, d.RunnerUp)
		}
	}
}

func TestFillerIsKeptShortWhileAReplayWaits(t *testing.T) {
	in := newInstant(t, func(in *instant) {
		in.Race.Events, in.Story = []phase.Event{pass(now-20, 5)}, sequence.Story{Kind: sequence.StoryField, Cars: []string{"9"}}
	})
	if d := racetest.Must(executor.Rules{}.Next(t.Context(), in.Request))(t); d.Sequence.Duration().Seconds() > 8 {
		t.Error(d.Sequence.Duration())
	}
}

func TestWhichCarOfAFightIsShown(t *testing.T) {
	onDefender := func(gap float64, style sequence.Style) (share float64) {
		in := newInstant(t, func(in *instant) { in.fight(6, gap, 0); in.Plan.Style = style })
		in.Story = sequence.Story{Kind: sequence.StoryBattle, Cars: []string{"6", "5"}}
		const draws = 60
		for in.Seed = range draws {
			steps := racetest.Must(executor.Rules{}.Next(t.Context(), in.Request))(t).Sequence.Steps
			if slices.ContainsFunc(steps, func(s sequence.Step) bool { return s.Payload.Text("carNum") == "5" && s.Picture() }) {
				share += 1.0 / draws
			}
		}
		return share
	}
	near, far, locked := onDefender(0.3, sequence.Style{}), onDefender(0.9, sequence.Style{}), onDefender(0.3, sequence.Style{Featured: []string{"5"}, LockFeatured: true})
	if near < 0.3 || near > 0.85 || far > 0.05 || locked < 0.95 {
		t.Errorf("the defender is in %.2f of sequences, %.2f when too far ahead to share a picture, and %.2f when locked on", near, far, locked)
	}
}
