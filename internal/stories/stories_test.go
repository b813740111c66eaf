package stories_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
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
	rig := racetest.Rig(sequence.Setup{})
	in := &instant{executor.Request{Race: race, Rig: rig, Plan: racetest.Must(planner.Builtin{}.Plan(t.Context(), planner.Brief{Rig: rig}))(t)}}
	in.Airtime = sequence.Airtime{Cars: map[string]float64{}, Leads: map[string]float64{"": now - 10}}
	for _, car := range race.Cars {
		in.Airtime.Cars[car.Number] = 80
	}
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

type edit = func(*instant)

// following puts the camera on a loose fight for fifth, some seconds ago.
func following(seconds float64) edit {
	return func(in *instant) { in.fight(6, 0.9, 0); in.aired(sequence.StoryBattle, now-seconds, 6, 5) }
}

func happened(events ...phase.Event) edit {
	return func(in *instant) { in.Race.Events = append(in.Race.Events, events...) }
}

func coming(events ...phase.Event) edit {
	return func(in *instant) { in.Ahead, in.AheadSec = events, 8 }
}

func crash(time float64, place int) phase.Event {
	return phase.Event{Kind: phase.EventIncident, Time: time, Car: strconv.Itoa(place), Place: place}
}

func TestWhenTheReflexLeaves(t *testing.T) {
	likely := func(in *instant) { in.fight(2, 0.1, 0.1) }
	stopped := func(in *instant) { happened(crash(now-1, 10))(in); in.Race.Cars[9].Status = phase.Stricken }
	own := func(score float64) edit {
		return func(in *instant) {
			in.CustomStories = []sequence.Story{{Kind: "custom:own", Cars: []string{"9"}, Score: score}}
		}
	}
	beside := func(in *instant) { in.fight(7, 0.4, 0); in.fight(8, 0.1, 0.1) }
	witnessed := func(time float64) edit {
		e := pass(time, 5)
		e.Near = []string{"7"}
		return coming(e, pass(now+9, 7))
	}
	newLead := func(age float64) edit {
		return func(in *instant) {
			in.fight(2, 0.9, 0)
			in.aired(sequence.StoryBattle, now-20, 1, 2)
			happened(phase.Event{Kind: phase.EventLead, Time: now - age, Car: "1", Other: "2", Place: 1})(in)
		}
	}
	pace := func(pace float64) edit { return func(in *instant) { in.Plan.Style.Pace = pace } }
	for name, c := range map[string]struct {
		edits []edit
		// to is the car that it leaves for, or "" when it stays.
		to string
	}{
		"for a likely pass for the lead":             {[]edit{following(12), likely}, "2"},
		"not when it has just arrived":               {[]edit{following(3), likely}, ""},
		"but for a program's news":                   {[]edit{following(3), own(60)}, "9"},
		"and not for less":                           {[]edit{following(3), own(59)}, ""},
		"not for a fight like its own":               {[]edit{following(12), func(in *instant) { in.fight(4, 0.8, 0) }}, ""},
		"for a crash":                                {[]edit{following(12), stopped}, "10"},
		"not from a pass that has to stand":          {[]edit{following(12), likely, happened(pass(now-2, 5))}, ""},
		"once that pass has stood":                   {[]edit{following(20), likely, happened(pass(now-9, 5))}, "2"},
		"for a pass that a delay shows":              {[]edit{following(12), coming(pass(now+2, 8))}, "8"},
		"not when the cut would be late":             {[]edit{following(12), coming(pass(now+2, 8)), func(in *instant) { in.Rig.CutSec = 1 }}, ""},
		"for the better of two passes":               {[]edit{following(12), coming(pass(now+2, 9), pass(now+2.2, 2))}, "2"},
		"for two passes rather than one":             {[]edit{following(12), coming(pass(now+2, 8), pass(now+2.2, 10), pass(now+5, 10))}, "10"},
		"not at a pace that is very slow":            {[]edit{following(12), coming(pass(now+2, 11)), pace(0.25)}, ""},
		"for a leader who is overdue":                {[]edit{following(12), func(in *instant) { in.Airtime.Leads[""] = now - 135 }}, "1"},
		"not to a bystander in the middle of a pass": {[]edit{following(12), beside, witnessed(now - 0.2)}, ""},
		"not from a new lead that is called no pass": {[]edit{newLead(2), func(in *instant) { in.fight(9, 0.1, 0.1); in.fight(4, 0.1, 0.1) }}, ""},
		"once that lead has stood":                   {[]edit{newLead(9), func(in *instant) { in.fight(9, 0.1, 0.1); in.fight(4, 0.1, 0.1) }}, "4"},
		"from a replay for a featured driver's reaction": {[]edit{stopped, func(in *instant) {
			in.Plan.Style.Featured, in.Plan.Style.ReactionHoldMs = []string{"10"}, 8000
			a := in.aired(sequence.StoryReplay, now-4, 5, 6)
			a.Story.Score, a.Shots[0].ReplayOf, a.Shots[0].Speed, a.Sequence.Steps[0].Payload["durationMs"] = 600, now-30, 1, 12000.0
		}}, "10"},
		"not from a replay for the leader": {[]edit{func(in *instant) {
			in.Airtime.Leads[""] = now - 135
			a := in.aired(sequence.StoryReplay, now-4, 5, 6)
			a.Shots[0].ReplayOf, a.Shots[0].Speed, a.Sequence.Steps[0].Payload["durationMs"] = now-30, 1, 7000.0
		}}, ""},
		"not from a pass for the lead, for one further back": {[]edit{
			func(in *instant) { in.fight(2, 0.2, 0); in.aired(sequence.StoryBattle, now-12, 2, 1) }, happened(pass(now-3, 1)), coming(pass(now+2, 7)),
		}, ""},
	} {
		got, to := executor.Reflex(newInstant(t, c.edits...).Request), ""
		if got.Action == executor.Leave {
			to = got.Story.Subject()
		}
		if to != c.to {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func (in *instant) replays() (cars []string) {
	board := stories.Survey((*moment.Request)(&in.Request))
	for _, s := range board.Stories() {
		if s.Kind == sequence.StoryReplay {
			for _, clip := range append([]sequence.Story{s}, board.Reel(&s)...) {
				cars = append(cars, clip.Subject())
			}
		}
	}
	return cars
}

func TestWhatIsOwedAReplay(t *testing.T) {
	fifth := happened(pass(now-20, 5))
	replayed := func(ranSec float64, ending sequence.Ending) edit {
		return func(in *instant) {
			a := in.aired(sequence.StoryReplay, now-15, 5, 6)
			a.Story.Event, a.Story.Time, a.Story.Seconds = phase.EventPass, now-20, 7
			in.aired(sequence.StoryLeader, now-15+ranSec, 1)
			in.History[1].Ending = ending
		}
	}
	glutted := func(in *instant) {
		in.aired(sequence.StoryReplay, now-200, 7)
		in.aired(sequence.StoryLeader, now-100, 1)
	}
	repliedAfter := func(seconds float64) edit {
		return func(in *instant) {
			reply := pass(now-60+seconds, 5)
			reply.Car, reply.Other = reply.Other, reply.Car
			happened(pass(now-60, 5), reply)(in)
			in.History[0].Saw = []phase.Event{reply}
		}
	}
	answered := func(in *instant) {
		back, again := pass(now-54, 5), pass(now-30, 5)
		back.Car, back.Other = back.Other, back.Car
		happened(pass(now-60, 5), back, again)(in)
		in.History[0].Saw = []phase.Event{again}
	}
	for name, c := range map[string]struct {
		edits []edit
		want  string
	}{
		"a pass in the first ten":                {[]edit{fifth}, "5"},
		"not one for eleventh":                   {[]edit{happened(pass(now-20, 11))}, ""},
		"but any incident":                       {[]edit{happened(crash(now-20, 12))}, "12"},
		"not a pass that was seen":               {[]edit{fifth, func(in *instant) { in.History[0].Saw = in.Race.Events }}, ""},
		"not a second time":                      {[]edit{fifth, replayed(7, sequence.Completed)}, ""},
		"again if its replay was cut off":        {[]edit{fifth, replayed(0.1, sequence.Interrupted)}, "5"},
		"not on a car that was pitting":          {[]edit{fifth, happened(phase.Event{Kind: phase.EventPitEntry, Time: now - 16, Car: "6"})}, ""},
		"not when it is five minutes old":        {[]edit{happened(pass(now-310, 5))}, ""},
		"not on the leader's last lap":           {[]edit{fifth, func(in *instant) { in.Race.LapsRemain = 1 }}, ""},
		"two in the order of the race":           {[]edit{happened(pass(now-40, 9), pass(now-20, 3))}, "9 3"},
		"not after many replays":                 {[]edit{fifth, glutted}, ""},
		"unless it is a crash or for the podium": {[]edit{happened(crash(now-40, 12), pass(now-30, 2)), fifth, glutted}, "12 2"},
		"a pass that is true again":              {[]edit{answered}, "5"},
		"with the reply that was seen":           {[]edit{repliedAfter(6)}, "5"},
		"not when that came much later":          {[]edit{repliedAfter(30)}, ""},
		"not before a reply would be known":      {[]edit{happened(pass(now-5, 5))}, ""},
		"not from another class's last-lap fight for the win": {[]edit{fifth, func(in *instant) {
			in.fight(9, 0.3, 0)
			in.Race.Battles[0].Place, in.Race.Cars[8].FinalLap, in.Race.Cars[8].ToLineSec = 1, true, 70
		}}, ""},
		"not before a winner's lap":       {[]edit{fifth, func(in *instant) { in.Race.Flags.Checkered, in.Race.Cars[0].Status = true, phase.Finished }}, ""},
		"not on a rig that cannot replay": {[]edit{fifth, func(in *instant) { in.Rig = in.Rig.Without(sequence.IntentReplay) }}, ""},
		"a caution's cause before a pass": {[]edit{func(in *instant) {
			in.Race.Flags.Caution = true
			in.Race.Events = []phase.Event{pass(now-200, 2), pass(now-150, 7), pass(now-90, 4), crash(now-42, 11), {Kind: phase.EventCaution, Time: now - 40, Cause: 4}}
			for i := range in.Race.Events {
				in.Race.Events[i].ID = i + 1
			}
			in.aired(sequence.StoryCaution, now-40, 1).Phase = phase.Caution
		}}, "11 2 7"},
	} {
		if got := strings.Join(newInstant(t, c.edits...).replays(), " "); got != c.want {
			t.Errorf("%s: replays of %q, want %q", name, got, c.want)
		}
	}
}

func TestAReplayThatIsOvertakenByTheLastLapIsNotPlayed(t *testing.T) {
	in := newInstant(t, happened(pass(now-20, 5)))
	in.Story = sequence.Story{Kind: sequence.StoryReplay, Cars: []string{"5", "6"}, Event: phase.EventPass, Time: now - 20}
	d := racetest.Must(executor.Rules{}.Next(t.Context(), in.Request))(t)
	review := func() string { return stories.Survey((*moment.Request)(&in.Request)).Review(&d) }
	before := review()
	if in.Race.LapsRemain = 1; d.Story.Kind != sequence.StoryReplay || before != "" || review() == "" {
		t.Errorf("a %s is judged %q, and on the last lap %q", d.Story.Kind, before, review())
	}
}

func TestWhatWasMissedOffTheLineIsReplayedAsTheStart(t *testing.T) {
	in := newInstant(t, happened(phase.Event{Kind: phase.EventStart, Time: now - 60}, pass(now-54, 2)))
	stories := executor.Stories(in.Request)
	if at := slices.IndexFunc(stories, func(s sequence.Story) bool { return s.Kind == sequence.StoryReplay }); at < 0 || stories[at].Event != phase.EventStart || stories[at].Subject() != "2" {
		t.Errorf("%+v", stories)
	}
}

func TestADriverWhoHasHadNoLookGetsOneAsTimeRunsOut(t *testing.T) {
	next := func(leftSec float64) string {
		in := newInstant(t, following(30), func(in *instant) {
			in.Race.TimeRemainSec, in.History[1].End, in.History[1].Ending = leftSec, now, sequence.Completed
			delete(in.Airtime.Cars, "12")
		})
		return racetest.Must(executor.Rules{}.Next(t.Context(), in.Request))(t).Story.Subject()
	}
	if early, late := next(3000), next(150); early == "12" || late != "12" {
		t.Errorf("car %s is next with 50 minutes left, and car %s with under three", early, late)
	}
}

func TestWhenALookIsNotWorthMovingFor(t *testing.T) {
	leaves := func(change edit) bool {
		return executor.Reflex(newInstant(t, following(7), func(in *instant) {
			in.Race.TimeRemainSec = 150
			delete(in.Airtime.Cars, "12")
		}, change).Request).Action == executor.Leave
	}
	if !leaves(func(*instant) {}) {
		t.Fatal("the last driver gets no look")
	}
	for name, change := range map[string]edit{
		"just after a restart": happened(phase.Event{Kind: phase.EventRestart, Time: now - 15}),
		"in a broadcast that joined late": func(in *instant) {
			for car := range in.Airtime.Cars {
				in.Airtime.Cars[car] = 20
			}
		},
		"from a look that is half done, though it is near": func(in *instant) {
			in.fight(12, 0.1, 0.1)
			in.Airtime.Cars["6"], in.Race.Cars[11].Pct = 7, in.Race.Cars[5].Pct-0.01
		},
	} {
		if leaves(change) {
			t.Errorf("it leaves %s", name)
		}
	}
}

func TestRivalsWhoFightForTheLeadAreNotLeftToSeeTheLeader(t *testing.T) {
	in := newInstant(t, func(in *instant) {
		in.Plan.Style.Featured, in.Airtime.Leads[""] = []string{"1", "2"}, now-135
		in.fight(2, 0.4, 0)
		in.aired(sequence.StoryRivals, now-20, 2, 1)
	})
	if got := executor.Reflex(in.Request); got.Action == executor.Leave {
		t.Errorf("%+v", got)
	}
}

func TestASegmentThatHasWaitedAMinuteOutranksAFight(t *testing.T) {
	leaves := func(waitedSec float64) bool {
		in := newInstant(t, func(in *instant) { in.fight(2, 0.3, 0); in.aired(sequence.StoryBattle, now-12, 2, 1) })
		in.CustomStories = []sequence.Story{{Kind: sequence.StorySegment, Cars: []string{"1"}, Time: now - waitedSec, Seconds: 12}}
		return executor.Reflex(in.Request).Story.Kind == sequence.StorySegment
	}
	if leaves(1) || !leaves(60) {
		t.Errorf("it cuts into a fight for the lead at once: %v, and after a minute: %v", leaves(1), leaves(60))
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

func TestTheLastShotOfAStopIsHeldUntilTheCarLeaves(t *testing.T) {
	in := newInstant(t, func(in *instant) {
		in.Race.Cars[1].Status = phase.PitStop
		in.aired(sequence.StoryPit, now-10, 2).Sequence.Steps[0].Payload["durationMs"] = 10500.0
	})
	if got := executor.Reflex(in.Request); got.Action != executor.Extend {
		t.Errorf("%+v", got)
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
	if featured := onDefender(0.3, sequence.Style{Featured: []string{"5"}}); featured < near+0.15 {
		t.Errorf("the defender is in %.2f of sequences, and %.2f when featured", near, featured)
	}
	if near < 0.3 || near > 0.85 || far > 0.05 || locked < 0.95 {
		t.Errorf("the defender is in %.2f of sequences, %.2f when too far ahead to share a picture, and %.2f when locked on", near, far, locked)
	}
}
