package director_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A chronicle is a generated session, and what really happened at each frame of it.
type chronicle struct {
	racegen.Truth
	tape     racetest.Tape
	session  phase.Session
	instants []instant
}

type instant struct {
	timing.Frame
	field []racegen.Standing
}

func newChronicle(race *racegen.Race) *chronicle {
	c := &chronicle{}
	for {
		u, err := race.Next(context.Background())
		if err != nil {
			c.Truth, c.session = race.Truth(), c.tape[0].Session.Session
			return c
		}
		u.Frame.Cars = slices.Clone(u.Frame.Cars)
		c.tape, c.instants = append(c.tape, u), append(c.instants, instant{u.Frame, race.Standings()})
	}
}

func (c *chronicle) between(from, to float64) []instant {
	index := func(time float64) int {
		at, _ := slices.BinarySearchFunc(c.instants, time, func(i instant, t float64) int { return cmp.Compare(i.Time, t) })
		return at
	}
	return c.instants[index(from):index(to)]
}

func (i instant) car(number string) racegen.Standing {
	return i.field[slices.IndexFunc(i.field, func(s racegen.Standing) bool { return s.Car == number })]
}

// place returns a car's position in its class.
func (i instant) place(of racegen.Standing) (place int) {
	for _, s := range i.field {
		if s.Class == of.Class {
			if place++; s.Car == of.Car {
				return place
			}
		}
	}
	return 0
}

// verify returns the topic of a line, and why it is false under every reading. A
// line may rest on a frame that is a moment old.
func (c *chronicle) verify(readings []reading, line spokenLine) (topic string, err error) {
	const staleSec = 0.7
	err = errors.New("no built-in wording gives this line, so it cannot be checked")
	for _, r := range readings {
		topic = r.topic
		for _, now := range c.between(line.at-staleSec, line.at+0.01) {
			if err = (&claim{chronicle: c, instant: now, reading: r, line: line}).check(); err == nil {
				return topic, nil
			}
		}
	}
	return topic, err
}

// A claim is a reading of a line, to be judged at one instant.
type claim struct {
	*chronicle
	instant
	reading
	line                  spokenLine
	target, second, third racegen.Standing
}

func (c *claim) check() error {
	for role, car := range map[string]*racegen.Standing{"target": &c.target, "second": &c.second, "third": &c.third} {
		if name := c.facts[role+".name"]; name != "" {
			field := c.field
			if c.topic == "took-over" {
				field = slices.Concat(field, c.instants[0].field)
			}
			if strings.HasPrefix(c.topic, "replay") && c.line.replayed[1] > 0 {
				field = slices.Concat(field, c.between(c.line.replayed[0], math.Inf(1))[0].field)
			}
			at := slices.IndexFunc(field, func(s racegen.Standing) bool { return s.Driver == name })
			if at < 0 {
				return fmt.Errorf("%s is not driving", name)
			}
			*car = c.car(field[at].Car)
		}
	}
	holds := claims[c.topic]
	if holds == nil {
		holds = analysis[c.topic]
	}
	if holds == nil {
		return fmt.Errorf("the test has no check for the topic %s", c.topic)
	}
	for name, value := range c.facts {
		if !c.factHolds(name, value) {
			return fmt.Errorf("%s is not %q; %s", name, value, c.describe())
		}
	}
	if !holds(c) {
		return fmt.Errorf("%s does not hold; %s", c.topic, c.describe())
	}
	return nil
}

func (c *claim) describe() string {
	text := fmt.Sprintf("%s, %d laps left", c.State, c.lapsLeft())
	for _, s := range []racegen.Standing{c.target, c.second} {
		if s.Car != "" {
			text += fmt.Sprintf("; P%d %+v", c.place(s), s)
		}
	}
	if c.second.Car != "" {
		text += fmt.Sprintf("; %.2f s apart, changed by %.2f", c.gap(c.instant), c.gapChange())
	}
	return text
}

// factHolds checks the placeholders that mean the same in every topic.
func (c *claim) factHolds(name, value string) bool {
	switch name {
	case "target.place":
		return c.isPlace(name, c.place(c.target))
	case "target.class":
		return value == c.target.Class
	case "target.number":
		return value == c.target.Car
	case "lap":
		return value == strconv.Itoa(1+int(c.field[0].Distance))
	case "time":
		return c.topic == "last-lap-time" || math.Abs(c.time()-c.target.BestLapSec) < 0.011
	case "gap":
		bounds, named := map[string][2]float64{"less than half a second": {0, 0.5}, "about half a second": {0.25, 0.8}, "about a second": {0.55, 1.65}}[value]
		if seconds := figure(strings.Fields(value)[1]); !named {
			bounds = [2]float64{seconds - 0.75, seconds + 0.75}
		}
		return c.gap(c.instant) >= bounds[0] && c.gap(c.instant) <= bounds[1]
	}
	return true
}

func figure(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

func (c *claim) count() int { return int(figure(c.facts["count"])) }

// isPlace reports whether a placeholder, if the line has it, names a place in the target's class.
func (c *claim) isPlace(name string, place int) bool {
	ordinal, class, _ := strings.Cut(c.facts[name], " in ")
	return ordinal == "" || (slices.Index(ordinals, ordinal)+1 == place || ordinal == "P"+strconv.Itoa(place)) && (class == "" || class == c.target.Class)
}

// gap is how long before an instant the first of the target and the second passed where the other is.
func (c *claim) gap(at instant) float64 {
	ahead, behind := at.car(c.target.Car), at.car(c.second.Car)
	if ahead.Distance < behind.Distance {
		ahead, behind = behind, ahead
	}
	later := at
	for _, i := range slices.Backward(c.between(0, at.Time)) {
		if then, next := i.car(ahead.Car).Distance, later.car(ahead.Car).Distance; then <= behind.Distance {
			return at.Time - i.Time - (later.Time-i.Time)*(behind.Distance-then)/max(1e-9, next-then)
		}
		later = i
	}
	return (ahead.Distance - behind.Distance) * c.session.TrackLengthM / 20
}

// gapChange is how much the gap has grown in the last 15 s.
func (c *claim) gapChange() float64 {
	then := c.between(c.Time-15, math.Inf(1))[0]
	before := c.gap(then)
	if c.ahead(then, c.target, c.second) != c.ahead(c.instant, c.target, c.second) {
		before = -before
	}
	return c.gap(c.instant) - before
}

// lapsLeft counts the leader's current lap.
func (c *claim) lapsLeft() int {
	return int(c.instants[len(c.instants)-1].field[0].Distance) - int(max(0, c.field[0].Distance))
}

// lately reports whether something was so at any instant of the last few seconds.
func (c *claim) lately(seconds float64, so func(instant) bool) bool {
	return slices.ContainsFunc(c.between(c.Time-seconds, c.Time+0.01), so)
}

func (c *claim) ahead(at instant, a, b racegen.Standing) bool {
	return a.Class == b.Class && at.place(a) < at.place(b)
}

func (c *claim) racing() bool {
	return c.session.Type.IsRace() && !c.State.BeforeStart() && c.target.FinishedAt == 0 && !c.target.Away
}

func (c *claim) green() bool { return c.racing() && !c.Flags.Caution }

func (c *claim) leads() bool { return c.racing() && c.field[0].Car == c.target.Car }

func (c *claim) leadsClassFrom() bool {
	return c.racing() && c.place(c.target) == 1 && c.second.Class == c.target.Class
}

// fighting reports whether the target is close behind the second, for the place that the line names.
func (c *claim) fighting(withinSec float64) bool {
	if c.second.Car == "" {
		// A line may leave the car ahead unnamed.
		at := slices.IndexFunc(c.field, func(s racegen.Standing) bool { return s.Class == c.target.Class && c.place(s) == c.place(c.target)-1 })
		if at < 0 {
			return false
		}
		c.second = c.field[at]
	}
	level := c.gap(c.instant) < 0.1 && c.target.Class == c.second.Class
	return c.green() && (level || c.ahead(c.instant, c.second, c.target)) && !c.target.InPits && !c.second.InPits &&
		c.gap(c.instant) < withinSec && c.isPlace("place", min(c.place(c.target), c.place(c.second)))
}

// overtook reports whether the target went from behind the second to ahead of it between two times.
func (c *claim) overtook(from, to float64) bool {
	span := c.between(from, to)
	behind := slices.IndexFunc(span, func(i instant) bool { return c.ahead(i, c.second, c.target) })
	return behind >= 0 && slices.ContainsFunc(span[behind:], func(i instant) bool { return c.ahead(i, c.target, c.second) })
}

func (c *claim) spun(from, to float64) bool {
	return slices.ContainsFunc(c.Incidents, func(i racegen.Incident) bool { return i.Car == c.target.Car && i.Time >= from && i.Time <= to })
}

func (c *claim) finishedIn(s racegen.Standing, place int) bool {
	return s.FinishedAt > 0 && c.instants[len(c.instants)-1].place(s) == place
}

func (c *claim) fastest(inClassOnly bool) bool {
	return c.target.BestLapSec > 0 && !slices.ContainsFunc(c.field, func(s racegen.Standing) bool {
		return s.BestLapSec > 0 && s.BestLapSec < c.target.BestLapSec && (s.Class == c.target.Class || !inClassOnly)
	})
}

func (c *claim) rejoined() bool {
	return c.racing() && !c.target.InPits && c.lately(30, func(i instant) bool { return i.car(c.target.Car).InPits })
}

func (c *claim) onLap() bool { return !c.target.InPits && !c.target.Away }

func (c *claim) leadChanged() bool {
	// In a round of stops, a car that led only while it stood in the pits is passed over.
	return c.leadsClassFrom() && c.lately(45, func(i instant) bool { return i.place(c.second) == 1 })
}

func (c *claim) leadsClassNow() bool {
	return c.racing() && c.place(c.target) == 1 && c.lately(180, func(i instant) bool { return i.place(c.target) > 1 })
}

// claims says, for each topic, what must be so besides its names, places, gaps and times.
var claims = map[string]func(c *claim) bool{
	"grid-front": func(c *claim) bool { return c.State.BeforeStart() && c.target.Grid == 1 && c.second.Grid == 2 },
	"grid":       func(c *claim) bool { return c.State.BeforeStart() },
	"start": func(c *claim) bool {
		// On a grid that is two wide, the front row is level.
		return (c.leads() || c.target.Grid == 1 && c.target.Distance < 0) && c.lately(12, func(i instant) bool { return i.State.BeforeStart() })
	},
	"restart": func(c *claim) bool {
		return c.leads() && c.green() && c.lately(12, func(i instant) bool { return i.Flags.Caution })
	},

	"fight":          func(c *claim) bool { return c.fighting(2) },
	"fight-tight":    func(c *claim) bool { return c.fighting(0.6) },
	"fight-closing":  func(c *claim) bool { return c.fighting(3) && c.gapChange() < 0 },
	"fight-fading":   func(c *claim) bool { return c.fighting(3) && c.gapChange() > 0 },
	"fight-last-lap": func(c *claim) bool { return c.fighting(2) && c.finalLap() },
	"fight-long": func(c *claim) bool {
		return c.green() && c.gap(c.instant) < 2 && !c.lately(math.Inf(1), func(i instant) bool {
			// The lap under way may count.
			return int(i.Time*5)%25 == 0 && i.car(c.target.Car).Distance > c.target.Distance-float64(c.count()-1) && c.gap(i) > 3
		})
	},
	"rivals": func(c *claim) bool { return c.fighting(3) },
	"pass": func(c *claim) bool {
		return c.ahead(c.instant, c.target, c.second) && c.overtook(c.Time-12, c.Time+0.01)
	},

	"lead-change":          func(c *claim) bool { return c.leads() && c.leadChanged() },
	"class-lead-change":    (*claim).leadChanged,
	"leads-now":            func(c *claim) bool { return c.leads() && c.leadsClassNow() },
	"class-leads-now":      (*claim).leadsClassNow,
	"lead-inherited":       func(c *claim) bool { return c.leads() && c.leadChanged() && c.second.Away },
	"class-lead-inherited": func(c *claim) bool { return c.leadChanged() && c.second.Away },
	"leader":               func(c *claim) bool { return c.leads() && c.place(c.second) == 2 },
	"class-leader":         func(c *claim) bool { return c.leadsClassFrom() && c.place(c.second) == 2 },
	"order":                func(c *claim) bool { return c.leads() && c.field[1] == c.second && c.field[2] == c.third },
	"running":              (*claim).racing,
	"comeback": func(c *claim) bool {
		return c.racing() && c.lately(math.Inf(1), func(i instant) bool {
			return i.place(c.target) > c.place(c.target) && c.isPlace("place", i.place(c.target))
		})
	},
	"earlier-trouble": func(c *claim) bool {
		return c.racing() && c.lately(math.Inf(1), func(i instant) bool {
			return 1+int(max(0, i.car(c.target.Car).Distance)) == c.count() && c.spun(i.Time-3, i.Time+3)
		})
	},
	"fastest-lap":       func(c *claim) bool { return c.fastest(false) },
	"class-fastest-lap": func(c *claim) bool { return c.fastest(true) },

	"incident":      func(c *claim) bool { return c.spun(c.Time-30, c.Time+3) },
	"caution":       func(c *claim) bool { return c.Flags.Caution },
	"caution-cause": func(c *claim) bool { return c.Flags.Caution && c.spun(c.Time-90, c.Time) },
	"under-caution": func(c *claim) bool { return c.Flags.Caution },
	"line-up":       func(c *claim) bool { return c.leads() && c.Flags.Caution && c.Flags.OneToGreen },

	"pit": func(c *claim) bool { return c.target.InPits },
	"pit-from": func(c *claim) bool {
		// It came in from any place that it held as it slowed for the lane.
		entry := c.instant
		for _, i := range slices.Backward(c.between(0, c.Time)) {
			if entry = i; !i.car(c.target.Car).InPits {
				break
			}
		}
		return c.target.InPits && slices.ContainsFunc(c.between(entry.Time-10, entry.Time+1.5), func(i instant) bool { return c.isPlace("place", i.place(c.target)) })
	},
	"rejoin":        (*claim).rejoined,
	"rejoin-ahead":  func(c *claim) bool { return c.rejoined() && c.ahead(c.instant, c.target, c.second) },
	"rejoin-behind": func(c *claim) bool { return c.rejoined() && c.ahead(c.instant, c.second, c.target) },
	"driver-swap": func(c *claim) bool {
		return c.lately(120, func(i instant) bool { return i.car(c.target.Car).Driver != c.target.Driver })
	},

	"laps-to-go":     func(c *claim) bool { return c.leads() && c.lapsLeft() == c.count() },
	"minutes-to-go":  func(c *claim) bool { return c.leads() && int(math.Ceil(c.TimeRemainSec/60)) == c.count() },
	"last-lap":       func(c *claim) bool { return c.leads() && c.lapsLeft() == 1 },
	"winner":         func(c *claim) bool { return c.finishedIn(c.target, 1) && c.field[0] == c.target },
	"class-winner":   func(c *claim) bool { return c.finishedIn(c.target, 1) },
	"winning-margin": func(c *claim) bool { return c.finishedIn(c.target, 1) && c.finishedIn(c.second, 2) },
	"flag-out":       func(c *claim) bool { return c.Flags.Checkered && c.field[0] == c.target },
	"podium":         func(c *claim) bool { return c.finishedIn(c.target, 2) && c.finishedIn(c.second, 3) },
	"finished":       func(c *claim) bool { return c.finishedIn(c.target, c.place(c.target)) },

	"on-track":   (*claim).onLap,
	"flying-lap": (*claim).onLap,
	"flying-lap-up": func(c *claim) bool {
		return c.onLap() && c.field[0].BestLapSec > 0
	},
	"provisional-pole": func(c *claim) bool { return c.fastest(false) },
	"pole": func(c *claim) bool {
		return c.instants[len(c.instants)-1].field[0].Car == c.target.Car && c.Flags.Checkered
	},

	// News may cut a replay short of its moment.
	"replay-pass": func(c *claim) bool {
		return c.overtook(c.line.replayed[0], max(c.line.replayed[1], c.line.replayed[0]+6))
	},
	"replay-incident": func(c *claim) bool { return c.spun(c.line.replayed[0], c.line.replayed[1]+2) },
	"replay-other":    func(c *claim) bool { return c.line.replayed[1] > 0 },
}

// finalLap reports whether the target's next crossing of the line is its last.
func (c *claim) finalLap() bool {
	car, end := c.target, c.instants[len(c.instants)-1]
	if end.car(car.Car).Retired {
		// It never reached the flag, so the leader's lap decides.
		car = c.field[0]
	}
	return int(end.car(car.Car).Distance) == int(car.Distance)+1
}
