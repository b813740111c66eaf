package director_test

import (
	"math"
	"slices"
	"strings"

	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase/timing"
)

// analysis does for the analyst's topics what claims does for the caller's. A forecast may
// turn out wrong, so only what it rests on is checked.
var analysis = map[string]func(c *claim) bool{
	"leading":       (*claim).leads,
	"class-leading": func(c *claim) bool { return c.racing() && c.place(c.target) == 1 },
	"class-order":   func(c *claim) bool { return c.place(c.target) == 1 && c.inOrder() },
	"order-next":    (*claim).inOrder,
	"gap-ahead":     func(c *claim) bool { return c.green() && c.justAhead(c.second, c.target) },
	"gained":        func(c *claim) bool { return c.racing() && c.gained() == c.count() },
	"lost":          func(c *claim) bool { return c.racing() && c.gained() == -c.count() },
	"retired":       func(c *claim) bool { return c.instants[len(c.instants)-1].car(c.target.Car).Retired },
	"winning-margin": func(c *claim) bool {
		return c.finishedIn(c.target, 1) && c.finishedIn(c.second, 2) && c.isMargin(c.second.FinishedAt-c.target.FinishedAt)
	},
	"replay-start": func(c *claim) bool {
		return c.line.replayed[1] > 0 && c.between(c.line.replayed[0], math.Inf(1))[0].State.BeforeStart()
	},

	"quicker":       func(c *claim) bool { return c.isMargin(c.lastLap(c.second).Seconds - c.lastLap(c.target).Seconds) },
	"last-lap-time": func(c *claim) bool { return math.Abs(c.time()-c.lastLap(c.target).Seconds) < 0.05 },
	"best-lap":      (*claim).racing,
	"laps-led": func(c *claim) bool {
		led := slices.DeleteFunc(slices.Clone(c.Laps), func(l racegen.Lap) bool {
			return l.Car != c.target.Car || l.Time > c.Time || c.between(l.Time, math.Inf(1))[0].place(c.target) != 1
		})
		return len(led) == c.count()
	},
	"stint": func(c *claim) bool {
		return math.Abs(c.target.Distance-c.leftPitsAt(c.target)-float64(c.count())) <= 1.1
	},
	"no-stop-yet": func(c *claim) bool { return c.target.Stops == 0 && int(c.target.Distance) == c.count() },
	"took-over": func(c *claim) bool {
		return slices.ContainsFunc(c.Swaps, func(s racegen.Swap) bool {
			lap := 1 + c.between(s.Time, math.Inf(1))[0].car(s.Car).Distance
			return s.To == c.target.Driver && s.From == c.facts["second.name"] && math.Abs(math.Floor(lap)-float64(c.count())) <= 1
		})
	},
	"tyres": func(c *claim) bool {
		at := slices.IndexFunc(c.tape[0].Session.Cars, func(e timing.Entry) bool { return e.Number == c.target.Car })
		return c.Cars[at].Tyres == c.facts["detail"]
	},
	"team": func(c *claim) bool {
		for _, e := range c.tape[0].Session.Cars {
			if e.Number == c.target.Car {
				return e.Team == c.facts["target.team"]
			}
		}
		return false
	},
	"lap-regained": func(c *claim) bool {
		lapped := func(i instant) bool { return i.field[0].Distance-i.car(c.target.Car).Distance >= 1 }
		return !lapped(c.instant) && c.lately(600, lapped)
	},

	"chase": func(c *claim) bool {
		return c.green() && c.justAhead(c.second, c.target) && c.isPlace("place", c.place(c.second)) && c.lineGap(0) < c.lineGap(2)
	},
	"chase-caught": func(c *claim) bool { return c.gap(c.instant) < 1.2 },
	"chase-off":    func(c *claim) bool { return c.justAhead(c.second, c.target) },
	"net-leader": func(c *claim) bool {
		return c.place(c.second) == 1 && c.hasStayedOut(c.second) && c.leftPitsAt(c.target) > c.leftPitsAt(c.second)
	},
	"stop-in-hand": func(c *claim) bool { return c.place(c.target) == 1 && c.hasStayedOut(c.target) },
	"yet-to-stop":  func(c *claim) bool { return c.hasStayedOut(c.target) },
	"net-place":    func(c *claim) bool { return c.target.Stops > 0 },
	"stop-cost": func(c *claim) bool {
		return slices.ContainsFunc(c.Stops, func(s racegen.Stop) bool { return math.Abs(s.Left-s.Entered-float64(c.count())) < 12 })
	},
	"rejoin-forecast":        func(c *claim) bool { return c.target.InPits },
	"rejoin-as-forecast":     (*claim).rejoined,
	"rejoin-unlike-forecast": (*claim).rejoined,
	"undercut-worked":        func(c *claim) bool { return c.stoppedFirst() && c.ahead(c.instant, c.target, c.second) },
	"undercut-failed":        func(c *claim) bool { return c.stoppedFirst() && c.ahead(c.instant, c.second, c.target) },

	"lap-forecast": (*claim).onLap,
	"lap-slower":   func(c *claim) bool { return c.onLap() && c.target.BestLapSec > 0 },
	"improves": func(c *claim) bool {
		return c.lately(22, func(i instant) bool { return i.car(c.target.Car).BestLapSec != c.target.BestLapSec })
	},
	"no-improvement":      func(c *claim) bool { return c.lastLap(c.target).Seconds > c.target.BestLapSec },
	"time-sheet":          func(c *claim) bool { return c.isMargin(c.target.BestLapSec - c.second.BestLapSec) },
	"no-time":             func(c *claim) bool { return c.target.BestLapSec == 0 },
	"session-minutes":     func(c *claim) bool { return int(math.Ceil(c.TimeRemainSec/60)) == c.count() },
	"session-last-minute": func(c *claim) bool { return c.TimeRemainSec <= 60 },
}

// time reads a lap time as it is spoken.
func (c *claim) time() float64 {
	spoken := strings.Fields(c.facts["time"])
	return 60*figure(spoken[0])*float64(len(spoken)/3) + figure(spoken[len(spoken)-1])
}

func (c *claim) isMargin(seconds float64) bool {
	return math.Abs(figure(c.facts["margin"])-seconds) < 0.1
}

func (c *claim) justAhead(a, b racegen.Standing) bool {
	return a.Class == b.Class && c.place(a)+1 == c.place(b)
}

func (c *claim) inOrder() bool {
	return c.racing() && c.justAhead(c.target, c.second) && c.justAhead(c.second, c.third)
}

func (c *claim) gained() int {
	grid := 1
	for _, s := range c.field {
		if s.Class == c.target.Class && s.Grid < c.target.Grid {
			grid++
		}
	}
	return grid - c.place(c.target)
}

func (c *claim) lap(of racegen.Standing, number int) racegen.Lap {
	return c.Laps[max(0, slices.IndexFunc(c.Laps, func(l racegen.Lap) bool { return l.Car == of.Car && l.Number == number }))]
}

func (c *claim) lastLap(of racegen.Standing) racegen.Lap {
	for _, l := range slices.Backward(c.Laps) {
		if l.Car == of.Car && l.Time <= c.Time {
			return l
		}
	}
	return racegen.Lap{}
}

// lineGap is the target's gap to the second at the line, some laps before its last.
func (c *claim) lineGap(lapsAgo int) float64 {
	number := c.lastLap(c.target).Number - lapsAgo
	return c.lap(c.target, number).Time - c.lap(c.second, number).Time
}

// leftPitsAt is the distance at which a car was last on pit road.
func (c *claim) leftPitsAt(of racegen.Standing) float64 {
	for _, i := range slices.Backward(c.between(0, c.Time)) {
		if then := i.car(of.Car); then.InPits {
			return then.Distance
		}
	}
	return math.Inf(-1)
}

func (c *claim) stoppedFirst() bool { return c.leftPitsAt(c.target) < c.leftPitsAt(c.second) }

// hasStayedOut reports whether others of a car's class have stopped some laps later than it has.
func (c *claim) hasStayedOut(of racegen.Standing) bool {
	since := max(0, c.leftPitsAt(of))
	return slices.ContainsFunc(c.field, func(s racegen.Standing) bool { return s.Class == of.Class && s.Stops > 0 && c.leftPitsAt(s) > since+2 })
}
