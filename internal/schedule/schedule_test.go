package schedule_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/schedule"
)

func open(value float64) schedule.Offer {
	return schedule.Offer{Value: value, Until: math.Inf(1), Stay: 6}
}

func whole(value, from, until float64) schedule.Offer {
	return schedule.Offer{Value: value, Timing: schedule.Whole, From: from, Until: until, Stay: 6}
}

// problem has the camera on the first of some offers, each of which is far from the others.
func problem(offers ...schedule.Offer) *schedule.Problem {
	p := &schedule.Problem{
		Offers: offers, JumpCost: 10, AbandonCost: 5,
		Sees: func(place, offer int) bool { return place == offer }, Near: func(int, int) bool { return false },
	}
	for i := range offers {
		p.Places = append(p.Places, i)
	}
	return p
}

func TestTheFirstMoveOfTheBestRun(t *testing.T) {
	type edit = func(*schedule.Problem)
	stay := schedule.Move{Place: -1}
	replay := schedule.Offer{Value: 60, Timing: schedule.Movable, Until: 8, Stay: 8}
	for name, c := range map[string]struct {
		problem *schedule.Problem
		edit    edit
		want    schedule.Move
	}{
		"a gain above the cost of the jump": {problem(open(10), open(23)), nil, schedule.Move{Place: 1}},
		"a gain below it":                   {problem(open(10), open(18)), nil, stay},
		"a cut that is near is free":        {problem(open(10), open(12)), func(p *schedule.Problem) { p.Near = func(int, int) bool { return true } }, schedule.Move{Place: 1}},
		"a sequence is let finish":          {problem(open(10), open(28)), func(p *schedule.Problem) { p.LeftSec = 2 }, schedule.Move{Place: 1, InSec: 2}},
		"a stay is served first":            {problem(open(10), open(90)), func(p *schedule.Problem) { p.StaySec = 4 }, schedule.Move{Place: 1, InSec: 4}},
		"a brief one before an event":       {problem(open(10), whole(100, 3, 8)), func(p *schedule.Problem) { p.BriefSec, p.StaySec = 2, 4 }, schedule.Move{Place: 1, InSec: 2}},
		"but not before what is forced": {
			problem(open(10), open(90)), func(p *schedule.Problem) { p.ShotSec, p.StaySec, p.Offers[1].Forced = 1, 4, true }, schedule.Move{Place: 1, InSec: 1},
		},
		"an event is met with a build-up": {problem(open(10), whole(100, 10, 15)), nil, schedule.Move{Place: 1, InSec: 7}},
		"one that cannot be reached":      {problem(open(10), whole(100, 1, 6)), func(p *schedule.Problem) { p.LagSec = 1.5 }, stay},
		"two small events beat one larger": {
			problem(open(1), whole(100, 3, 12), whole(70, 3, 7), whole(70, 10, 15)), nil, schedule.Move{Place: 2},
		},
		"what the camera sees from where it is": {
			problem(open(10), whole(100, 3, 8)), func(p *schedule.Problem) { p.Sees = func(place, offer int) bool { return place == 0 || offer == 1 } }, stay,
		},
		"a replay takes a lull":  {problem(open(2), replay), nil, schedule.Move{Place: 1}},
		"and waits for an event": {problem(whole(300, 2, 7), replay), nil, schedule.Move{Place: 1, InSec: 7}},
	} {
		if c.edit != nil {
			c.edit(c.problem)
		}
		if got, _ := c.problem.Solve(); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func TestDearerCutsNeverMakeTheCameraLeave(t *testing.T) {
	racetest.Check(t, func(t *rapid.T) {
		offers := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) schedule.Offer {
			from := rapid.Float64Range(-5, 30).Draw(t, "from")
			return schedule.Offer{
				Value: rapid.Float64Range(0, 100).Draw(t, "value"), Timing: schedule.Timing(rapid.IntRange(0, 1).Draw(t, "timing")),
				From: from, Until: from + rapid.Float64Range(1, 30).Draw(t, "length"), Stay: 6,
			}
		}), 1, 6).Draw(t, "offers")
		p := problem(offers...)
		p.StaySec = rapid.Float64Range(0, 6).Draw(t, "stay")
		p.BriefSec = p.StaySec
		cheap, _ := p.Solve()
		p.JumpCost *= 3
		if dear, _ := p.Solve(); cheap.Place < 0 && dear.Place >= 0 || cheap.Place >= 0 && cheap.InSec < p.StaySec-1e-6 {
			t.Fatalf("%+v when cuts are cheap, and %+v when they are dear", cheap, dear)
		}
	})
}
