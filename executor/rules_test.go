package executor_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

func request(t testing.TB, race phase.RaceContext, setup sequence.Setup) executor.Request {
	rig := racetest.Rig(setup)
	// The plan is a full race's whatever the session, so that only the executor keeps templates out.
	plan := racetest.Must(planner.Builtin{}.Plan(t.Context(), planner.Brief{Rig: rig}))(t)
	return executor.Request{Race: race, Rig: rig, Plan: plan}
}

// broadcast lets each decision play out on a race that stands still.
func broadcast(t testing.TB, r *executor.Request, count int) []sequence.Aired {
	for range count {
		d := racetest.Must(executor.Rules{}.Next(t.Context(), *r))(t)
		a := sequence.Aired{Decision: d, Start: r.Race.Time, Ending: sequence.Completed}
		shot := sequence.Shot{}
		for _, step := range d.Sequence.Steps {
			if shot = shot.After(r.Race.Time, &r.Rig, step); step.Wait() > 0 {
				a.Shots, r.Race.Time = append(a.Shots, shot), r.Race.Time+step.Wait().Seconds()
			} else if step.Intent == sequence.IntentAnnounce {
				a.Spoken = append(a.Spoken, step.Payload.Text("message"))
			}
		}
		a.End = r.Race.Time
		r.History = append(r.History, a)
	}
	return r.History
}

func count(history []sequence.Aired, name string) (n int) {
	for _, a := range history {
		if a.Sequence.Name == name {
			n++
		}
	}
	return n
}

func TestAQuietRaceGetsOnlyQuietTemplatesAndNoRepeats(t *testing.T) {
	for _, kind := range []phase.SessionType{phase.Race, phase.Practice} {
		race := racetest.Board(4, 4, 4, 4, 4)
		race.Session.Type, race.Flags.Checkered = kind, kind == phase.Practice
		r := request(t, race, sequence.Setup{})
		seen := map[string]bool{}
		for i, a := range broadcast(t, &r, 40) {
			if !slices.Contains([]string{"leader", "solo-driver", "field-position-recap", "field-standings", "scenic-interlude"}, a.Category) || a.Reason == "" || a.Candidates == 0 {
				t.Errorf("%s: %s (%q, %d candidates)", kind, a.Sequence.Name, a.Reason, a.Candidates)
			}
			if seen[a.Story.Subject()] = true; i > 0 && (r.History[i-1].Sequence.Name == a.Sequence.Name || r.History[i-1].Story.Subject() == a.Story.Subject()) {
				t.Errorf("%s: %s on car %s repeats", kind, a.Sequence.Name, a.Story.Subject())
			}
		}
		if len(seen) != 6 {
			t.Errorf("%s: only %v were shown", kind, seen)
		}
	}
}

func TestALeaderboardIsEnoughToFindAndNameAFight(t *testing.T) {
	race := racetest.Board(4, 4, 0.4, 1.2)
	for i := range race.Cars {
		race.Cars[i].Class, race.Cars[i].ClassPosition = "GT3", i-1
	}
	race.Cars[0].Class, race.Cars[0].ClassPosition, race.Cars[1].Class, race.Cars[1].ClassPosition = "LMP2", 1, "LMP2", 2
	r := request(t, race, sequence.Setup{})
	r.Plan.Style.Talk = sequence.TalkMuch
	lines := map[string]bool{}
	for _, a := range broadcast(t, &r, 3) {
		line := strings.Join(a.Spoken, "")
		lines[line] = true
		if !slices.Equal(a.Story.Cars, []string{"4", "3"}) || !strings.Contains(line, "Di Falk") || !strings.Contains(line, "Cy Tamsin") || !strings.Contains(line, "first in GT3") {
			t.Errorf("%v: %q", a.Story, line)
		}
	}
	if len(lines) != 3 {
		t.Errorf("a line was repeated: %v", lines)
	}
}

func TestFightsRankByChanceAndStake(t *testing.T) {
	for name, battles := range map[string][2]phase.Battle{
		"closer":              {{GapSec: 0.1, Place: 5}, {GapSec: 0.3, Place: 5}},
		"closing now":         {{GapSec: 0.17, Place: 5, Closing: 0.08}, {GapSec: 0.15, Place: 5, Closing: -0.02}},
		"closing for a while": {{GapSec: 0.17, Place: 5, Trend: phase.Closing}, {GapSec: 0.15, Place: 5}},
		"for the lead":        {{GapSec: 0.12, Place: 1}, {GapSec: 0.1, Place: 20}},
	} {
		race := racetest.Board(3, 3, 3, 3, 3)
		battles[0].Ahead, battles[0].Behind, battles[1].Ahead, battles[1].Behind = "5", "6", "2", "3"
		race.Battles = []phase.Battle{battles[1], battles[0]}
		if best := executor.Stories(executor.Request{Race: race})[0]; best.Subject() != "6" {
			t.Errorf("%s: %+v came first", name, best)
		}
	}
}

func TestTheFieldIsCoveredWhileThePrimaryDriverIsOut(t *testing.T) {
	for status, want := range map[phase.Status]string{phase.Gone: "Field While Off Track", phase.PitStop: "Field While in the Pits", phase.Running: "Driver Feature"} {
		race := racetest.Board(4, 4, 4, 4, 4)
		race.Cars[3].Status, race.Cars[3].StatusSec = status, 30
		r := request(t, race, sequence.Setup{Drivers: []sequence.Driver{{Number: "4"}}})
		if history := broadcast(t, &r, 12); count(history, want) < 2 || status != phase.Running && count(history, "Driver Feature") > 0 {
			t.Errorf("%s: %s aired %d times", status, want, count(history, want))
		}
	}
}

func TestTheOperatorsSequencesAndVerdictsCount(t *testing.T) {
	aired := func(name string, edit func(*executor.Request)) int {
		r := request(t, racetest.Board(0.2, 4, 4), sequence.Setup{})
		edit(&r)
		return count(broadcast(t, &r, 60), name)
	}
	verdicts := func(kind sequence.FeedbackKind) func(*executor.Request) {
		return func(r *executor.Request) {
			r.Feedback = slices.Repeat([]sequence.Feedback{{Kind: kind, TemplateID: "builtin-in-the-tow"}}, 4)
		}
	}
	usual, liked, skipped := aired("In the Tow", func(*executor.Request) {}), aired("In the Tow", verdicts(sequence.Like)), aired("In the Tow", verdicts(sequence.Skip))
	own := aired("League Duel", func(r *executor.Request) {
		library := racetest.Must(sequence.LoadLibrary("../sequence/testdata/library"))(t)
		r.Plan = racetest.Must(planner.Builtin{}.Plan(t.Context(), planner.Brief{Rig: r.Rig, Library: library}))(t)
	})
	if skipped >= usual || usual >= liked || own <= usual {
		t.Errorf("usual %d, liked %d, skipped %d, the operator's own %d", usual, liked, skipped, own)
	}
	r := executor.Request{Race: racetest.Board(4, 0.3, 4, 0.3), Feedback: []sequence.Feedback{{Kind: sequence.Override, Story: sequence.Story{Cars: []string{"3"}}, Wanted: "5"}}}
	if best := executor.Stories(r)[0]; best.Subject() != "5" {
		t.Errorf("after an override for car 5, %v came first", best)
	}
}

func TestNoCarsIsAnError(t *testing.T) {
	if _, err := (executor.Rules{}).Next(t.Context(), request(t, phase.RaceContext{}, sequence.Setup{})); !errors.Is(err, executor.ErrNothingToShow) {
		t.Error(err)
	}
}

func anyRace(t *rapid.T) phase.RaceContext {
	race := racetest.Board(rapid.SliceOfN(rapid.Float64Range(0, 2), 0, 7).Draw(t, "gaps")...)
	race.Session.Type = rapid.SampledFrom([]phase.SessionType{"", phase.Race, phase.Practice, phase.Qualify}).Draw(t, "type")
	race.State = rapid.SampledFrom([]phase.State{"", phase.Racing, phase.Grid, phase.Checkered}).Draw(t, "state")
	race.Flags, race.LapsRemain = rapid.Make[phase.Flags]().Draw(t, "flags"), rapid.IntRange(-1, 9).Draw(t, "left")
	for i := range race.Cars {
		car := &race.Cars[i]
		car.Driver = rapid.SampledFrom([]string{"", "A B", "${ttsMessage}", "$var(x)"}).Draw(t, "name")
		car.FinalLap, car.Flying, car.ToLineSec = rapid.Bool().Draw(t, "final"), rapid.Bool().Draw(t, "flying"), rapid.Float64Range(0, 30).Draw(t, "line")
		if i > 0 {
			car.Status = rapid.SampledFrom([]phase.Status{"", phase.Running, phase.PitLane, phase.Stricken, phase.Parked, phase.Gone, phase.Finished}).Draw(t, "status")
		}
		kind := rapid.SampledFrom([]phase.EventKind{phase.EventPass, phase.EventIncident, phase.EventRestart, phase.EventPitEntry}).Draw(t, "event")
		race.Events = append(race.Events, phase.Event{Kind: kind, Time: 970 + 4*float64(i), Car: car.Number, Other: "1", Place: i + 1})
	}
	return race
}

func TestEverySequenceIsValidOnItsRig(t *testing.T) {
	racetest.Check(t, func(rt *rapid.T) {
		rig := racetest.Rig(racetest.Setup()).Without(rapid.SliceOf(rapid.SampledFrom([]string{
			sequence.IntentSwitchScene, sequence.IntentCompose, sequence.IntentAnnounce, sequence.IntentReplay, sequence.IntentShowOverlay,
		})).Draw(rt, "off")...)
		has := &rig.Capabilities
		has.CameraGroups = rapid.SliceOfDistinct(rapid.SampledFrom(has.CameraGroups), func(g timing.CameraGroup) int { return g.Number }).Draw(rt, "cameras")
		has.Scenes, rig.DelaySec = rapid.SliceOfDistinct(rapid.SampledFrom(has.Scenes), rapid.ID).Draw(rt, "scenes"), 8*float64(rapid.IntRange(0, 1).Draw(rt, "delay"))
		r := executor.Request{Race: anyRace(rt), Rig: rig, Seed: rapid.Uint64().Draw(rt, "seed"), MaxMs: rapid.SampledFrom([]int{0, 9000}).Draw(rt, "cap")}
		r.Plan, _ = planner.Builtin{}.Plan(t.Context(), planner.Brief{Rig: rig, Session: timing.Session{Session: r.Race.Session}})
		r.History = []sequence.Aired{{Start: 900, End: 1000, Ending: sequence.Completed}}
		for _, a := range broadcast(t, &r, 3)[1:] {
			if err := racetest.Valid(a.Decision, rig, r.Race); err != nil {
				rt.Fatalf("%s: %v", a.Sequence.Name, err)
			}
		}
	})
}

func BenchmarkDecision64(b *testing.B) {
	var tracker timing.Tracker
	for _, u := range racetest.Record(racetest.Must(racegen.Custom(racegen.Options{Cars: 64, Classes: 3, Minutes: 30}))(b), 400) {
		if u.Session != nil {
			_ = tracker.SetSession(*u.Session)
		}
		racetest.Must(tracker.Update(u.Frame))(b)
	}
	r := request(b, tracker.Snapshot(), racetest.Setup())
	now := r.Race.Time
	r.Race.Time -= 1500
	broadcast(b, &r, 80)
	r.Race.Time = max(now, r.Race.Time)
	b.Run("rules", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			r.Seed++
			racetest.Must(executor.Rules{}.Next(b.Context(), r))(b)
		}
	})
	b.Run("reflex", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			executor.Reflex(r)
		}
	})
}

func ExampleStories() {
	race := phase.RaceContext{Cars: []phase.Car{{Number: "1"}, {Number: "5", GapSec: 6}, {Number: "8", GapSec: 0.2}}}
	best := executor.Stories(executor.Request{Race: race})[0]
	fmt.Println(best.Kind, best.Cars)
	// Output: battle [8 5]
}
