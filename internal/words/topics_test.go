package words_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/league"
)

// count returns how many of the lines that there are to speak, now and a minute later, hold one of some phrases.
func (b *booth) count(phrases ...string) int {
	return len(slices.DeleteFunc(append(b.all(), b.all()...), func(line string) bool {
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
	}))
}

func TestATopicIsToldOnceWhenItHoldsAndNotOtherwise(t *testing.T) {
	type edit = func(*booth)
	clock := func(remainSec float64) edit {
		return func(b *booth) { b.Race.Session.TotalTimeSec, b.Race.TimeRemainSec = 6*3600, remainSec }
	}
	flagged := func(b *booth) { b.Race.Stage = phase.Provisional }
	// The booth first speaks at 1060 s.
	undercut := func(b *booth) {
		b.Race.LapSec, b.Race.Laps = 90, []phase.Lap{{Car: "2", Lap: 7, Time: 850, Place: 2}, {Car: "3", Lap: 7, Time: 851, Place: 3}}
		for i, car := range []string{"3", "2"} {
			in := 930 + 90*float64(i)
			b.Race.Events = append(b.Race.Events, phase.Event{Kind: phase.EventPitEntry, Car: car, Lap: 8 + i, Time: in},
				phase.Event{Kind: phase.EventPitStop, Car: car, Time: in + 10, Seconds: 5}, phase.Event{Kind: phase.EventPitExit, Car: car, Time: in + 20})
		}
	}
	for topic, c := range map[string]struct {
		phrases []string
		holds   edit
		// Each of these undoes it.
		but []edit
	}{
		"hour":  {[]string{"One hour gone, and Ada Quill leads from Ben Orrow and Cy Tamsin."}, clock(5*3600 - 10), []edit{clock(5*3600 + 10), clock(5*3600 - 600), flagged}},
		"hours": {[]string{"After 3 hours, Ada Quill leads"}, clock(3*3600 - 10), []edit{clock(3*3600 + 10), func(b *booth) { b.Race.Cars[0].Unsure = true }}},
		"an hour of a race of laps": {[]string{"One hour gone"}, func(b *booth) {
			b.Race.Time, b.Race.Events = 3700, []phase.Event{{Kind: phase.EventPitExit, Car: "4", Time: 20, Lap: 1}, {Kind: phase.EventStart, Time: 150, Lap: 1}}
		}, []edit{func(b *booth) { b.Race.Events = b.Race.Events[:1] }}},
		"hours-to-go": {[]string{"Under 2 hours to go, and Ada Quill leads."}, clock(2*3600 - 10), []edit{
			clock(2*3600 + 10), flagged, func(b *booth) { b.Race.Session.TotalLaps = 29 }, func(b *booth) { b.Race.Overtime = true },
		}},
		"overtime": {[]string{"going into overtime"}, func(b *booth) { b.Race.Overtime, b.Race.Flags.Caution = true, true }, []edit{
			flagged, func(b *booth) { b.Race.Overtime = false }, func(b *booth) { b.Race.Flags.Caution = false },
		}},
		"lap-regained": {[]string{"has got a lap back"}, func(b *booth) {
			b.Race.Flags.Caution, b.Race.Cars[3].LapsDown, b.Race.Events = true, 1, []phase.Event{{Kind: phase.EventCaution, Time: 1000}}
			b.all()
			b.Race.Flags.OneToGreen, b.Race.Cars[3].LapsDown = true, 0
		}, []edit{func(b *booth) { b.Race.Cars[3].LapsDown = 1 }, func(b *booth) { b.Race.Flags.OneToGreen = false }, func(b *booth) { b.Race.Cars[3].Status = phase.Gone }}},
		"retired": {[]string{"Di Falk is out of the race", "end of the race for Di Falk"}, func(b *booth) {
			b.Race.Cars[3].Out, b.Race.Events = true, []phase.Event{{Kind: phase.EventRetirement, Car: "4", Time: 900, Noted: 1050}}
		}, []edit{flagged, func(b *booth) { b.Race.Cars[3].Out = false }, func(b *booth) { b.Race.Cars[3].NonStarter = true }, func(b *booth) { b.Race.Events[0].Struck = true }}},
		"undercut-failed": {[]string{"Stopping first has not paid for Cy Tamsin. Ben Orrow is still ahead."}, undercut, []edit{
			func(b *booth) { b.Race.Flags.Caution = true }, func(b *booth) { b.Race.Laps[1].Time += 10 },
		}},
		"undercut-worked": {[]string{"The undercut has worked. Cy Tamsin stopped first, and is now ahead of Ben Orrow."}, func(b *booth) {
			undercut(b)
			b.Race.Cars[1].Position, b.Race.Cars[2].Position = 3, 2
		}, []edit{func(b *booth) { b.Race.Cars[2].Status = phase.PitLane }}},
		"net-leader": {[]string{"Ada Quill is in front, but has yet to stop. After that, Cy Tamsin", "Cy Tamsin looks to be ahead, since Ada Quill"}, func(b *booth) {
			b.Race.Laps, b.Outlook.Strategies = []phase.Lap{{Car: "1", Lap: 1}}, []forecast.Strategy{{CostSec: 20, ToStop: []string{"1"}, Order: []string{"3", "1"}, LeadSec: 5}}
		}, []edit{
			func(b *booth) { b.Outlook.Strategies[0].LeadSec = 1 }, func(b *booth) { b.Race.Cars[0].Status = phase.PitLane },
			// The race was joined late, perhaps just after the leader's stop.
			func(b *booth) { b.Race.Laps[0].Lap = 8 },
		}},
		"stint": {[]string{"has run 6 laps since", "It is 6 laps since"}, func(b *booth) {
			b.Race.Cars[1].Laps, b.Race.Cars[1].Stops = 9, 1
			b.Race.Events = []phase.Event{{Kind: phase.EventPitStop, Car: "2", Time: 490}, {Kind: phase.EventPitExit, Car: "2", Time: 500, Lap: 4, Seconds: 20}}
		}, []edit{func(b *booth) { b.Race.Events[0].Time = 200 }, func(b *booth) { b.Race.Flags.Caution = true }}},
		"a slow chase": {[]string{"0.030 seconds a lap"}, func(b *booth) {
			b.Race.Cars[1].ClassGapSec, b.Outlook.Chases = 2.1, []forecast.Chase{{Car: "2", Target: "1", Place: 1, Gaps: []float64{2.16, 2.13, 2.1}, GainSec: 0.03, Laps: 53, InSec: 1000}}
		}, nil},
	} {
		for i, but := range append([]edit{func(*booth) {}}, c.but...) {
			b := newBooth()
			c.holds(b)
			but(b)
			if got, want := b.count(c.phrases...), max(0, 1-i); got != want {
				t.Errorf("%s, case %d: told %d times, want %d", topic, i, got, want)
			}
		}
	}
}

func TestARulingOnAnEarlierSessionIsSpokenWithItsNameAndItsDriver(t *testing.T) {
	b, heat := newBooth(), newBooth().Race
	heat.Stage, heat.Session.Name, heat.Cars[3].Number, heat.Cars[3].Driver = phase.Final, "Heat 1", "9", "Flo Marsh"
	b.Earlier = league.Evening{}.Record(1, heat)
	b.Earlier[0].Rulings = []phase.Ruling{{ID: 1, Car: "1", Kind: phase.Disqualification}}
	if b.count("stewards") > 0 {
		t.Error("an old ruling is told again")
	}
	b.Earlier[0].Rulings = append(b.Earlier[0].Rulings, phase.Ruling{ID: 2, Car: "9", Kind: phase.SecondsAdded, Amount: 5})
	b.want(t, ": News from the stewards about Heat 1. A 5 second penalty for Flo Marsh.")
	b.Earlier[0].Rulings[0].Undone = true
	b.want(t, ": News from the stewards about Heat 1. The stewards have taken back a ruling on Ada Quill.")
}

func TestASteadyGapIsNotToldAgainInTheSameWords(t *testing.T) {
	b, told := newBooth(), map[string]bool{}
	b.Race.Cars[1].ClassGapSec = 4
	for range 20 {
		b.Race.Cars[1].Laps++
		for _, line := range b.all() {
			if told[line] {
				t.Errorf("%q again", line)
			}
			told[line] = true
		}
	}
	if len(told) < 2 {
		t.Errorf("only %v", told)
	}
}
