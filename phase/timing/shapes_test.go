package timing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A shape is a small session in which the cars follow each other at one speed, car "1" first.
type shape struct {
	cars, classes, laps                   int
	hz, lapSec, speed, gapSec, from, zero float64
	// positions is set when the simulator gives them. pick chooses among the forms of a fault.
	positions bool
	pick      int
}

func newShape(seed uint64) shape {
	rng := rand.New(rand.NewPCG(seed, 1))
	of := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	return shape{
		cars: int(of(2, 3, 4, 6, 10)), classes: int(of(1, 1, 2)), laps: int(of(3, 4, 6)),
		hz: of(1, 2, 5, 10, 20), lapSec: of(24, 40, 90), speed: of(30, 50, 70), gapSec: of(0.3, 0.8, 1.5), from: of(0.3, 0.6, 0.9),
		zero: of(0, 0, 5000, 1.7e9), positions: rng.IntN(2) == 0, pick: rng.IntN(5040),
	}
}

// at returns when a car has gone so many laps.
func (s shape) at(car int, laps float64) float64 {
	return (laps-s.from)*s.lapSec + s.gapSec*float64(car)
}

func (s shape) endAt() float64 { return s.at(s.cars, float64(s.laps)) }

func (s shape) sample(car int, now float64) timing.Sample {
	laps, pct := math.Modf(10 + (now-s.at(car, 0))/s.lapSec)
	out := timing.Sample{Present: true, Laps: int(laps) - 10, Pct: pct}
	if s.positions {
		out.Position = car + 1
	}
	return out
}

// tape runs the session until 40 s after its last car is home. Edit sees times from zero.
func (s shape) tape(kind phase.SessionType, edit func(now float64, f *timing.Frame)) racetest.Tape {
	session := timing.Session{Session: phase.Session{Type: kind, TrackLengthM: s.lapSec * s.speed}}
	for i := range s.cars {
		session.Cars = append(session.Cars, timing.Entry{Number: strconv.Itoa(i + 1), Driver: racetest.Name(i), Class: strconv.Itoa(i % s.classes)})
	}
	var tape racetest.Tape
	for now := 0.0; now < s.endAt()+40; now = float64(len(tape)) / s.hz {
		f := timing.Frame{Time: now, State: phase.Racing}
		for i := range s.cars {
			f.Cars = append(f.Cars, s.sample(i, now))
		}
		if kind == phase.Race {
			session.TotalLaps, f.LapsRemain = s.laps, max(0, s.laps-f.Cars[0].Laps)
		}
		if f.Cars[0].Laps >= s.laps {
			f.State, f.Flags.Checkered = phase.Checkered, true
		}
		if now > s.endAt()+20 {
			f.State = phase.Cooldown
		}
		edit(now, &f)
		f.Time += s.zero
		tape = append(tape, sim.Update{Frame: f})
	}
	tape[0].Session = &session
	return tape
}

// order lists the cars' numbers, with some of them moved to the end.
func (s shape) order(last ...int) (numbers []string) {
	for i := range s.cars {
		if !slices.Contains(last, i) {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	for _, i := range last {
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	return numbers
}

func rule(f *timing.Frame, order []string) {
	for place, number := range order {
		car, _ := strconv.Atoi(number)
		f.Cars[car-1].Position = place + 1
	}
}

// unlist takes a car off the roster from a time on.
func (s shape) unlist(tape racetest.Tape, car int, from float64) racetest.Tape {
	roster := *tape[0].Session
	roster.Cars = slices.Delete(slices.Clone(roster.Cars), car, car+1)
	for i := int(from * s.hz); i < len(tape); i++ {
		tape[i].Frame.Cars = slices.Delete(tape[i].Frame.Cars, car, car+1)
	}
	tape[int(from*s.hz)].Session = &roster
	return tape
}

// qualifying has the simulator time every car from its second crossing, car "1" fastest.
func (s shape) qualifying(edit func(now float64, f *timing.Frame)) racetest.Tape {
	return s.tape(phase.Qualify, func(now float64, f *timing.Frame) {
		for i := range f.Cars {
			c := &f.Cars[i]
			if c.Position = 0; now > s.at(i, 2)+0.5 {
				c.BestLapSec = s.lapSec + 0.01*float64(i)
				c.LastLapSec = c.BestLapSec
			}
			if f.State == phase.Cooldown {
				c.Present = false
			}
		}
		edit(now, f)
	})
}

// A fault spoils a session. It returns the right order, and the kinds of event that it may add.
type fault func(s shape) (tape racetest.Tape, order []string, allowed []phase.EventKind)

var faults = map[string]fault{
	"a lap is deleted": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		at := []float64{s.at(0, 2) + 8, s.endAt() + 5, s.endAt() + 30}[s.pick%3]
		return s.qualifying(func(now float64, f *timing.Frame) {
			if now > at {
				f.Cars[0].BestLapSec = []float64{0, s.lapSec + 1}[s.pick%2]
			}
			if s.positions && now > s.at(s.cars, 2) {
				if rule(f, s.order()); now > at {
					rule(f, s.order(0))
				}
			}
		}), s.order(0), []phase.EventKind{phase.EventPenalty}
	},
	"qualifying begins with the times of practice": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		return s.qualifying(func(now float64, f *timing.Frame) {
			for i := range f.Cars {
				if c := &f.Cars[i]; now < []float64{0.1, 1, 3, 6}[s.pick%4] {
					c.BestLapSec, c.LastLapSec, c.Position = s.lapSec-1-0.1*float64(i), s.lapSec-1, s.cars-i
				}
				// The last car sets no time, and may never leave its garage.
				if c := &f.Cars[i]; i == s.cars-1 && s.pick%3 == 0 {
					if c.Present = c.Present && s.pick%5 < 2; now > 7 {
						c.BestLapSec, c.LastLapSec = 0, 0
					}
				}
			}
		}), s.order(), nil
	},
	"a race begins with the session before": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		return s.tape(phase.Race, func(now float64, f *timing.Frame) {
			if now >= []float64{0.1, 1, 3, 6}[s.pick%4] {
				return
			}
			if s.pick%3 != 0 {
				f.State, f.Flags.Checkered, f.LapsRemain = []phase.State{phase.Checkered, phase.Cooldown}[s.pick%3-1], true, 0
			}
			for i := range f.Cars {
				if f.Cars[i].Laps += s.laps + i; s.positions {
					f.Cars[i].Position = s.cars - i
				}
				if s.pick%5 == 0 {
					f.Cars[i].Pct = 0.1 + 0.05*float64(i)
				}
			}
		}), s.order(), nil
	},
	"two cars retire on one lap": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		s.cars = max(3, s.cars)
		first := s.pick % (s.cars - 1)
		return s.tape(phase.Race, func(now float64, f *timing.Frame) {
			for i, laps := range map[int]float64{first: 1.3, first + 1: 1.7} {
				if at := s.at(i, laps); now > at {
					f.Cars[i] = s.sample(i, at)
					f.Cars[i].Present, f.Cars[i].Retired = now < at+[]float64{0, 5, 1e9}[s.pick/7%3], s.pick/11%2 == 0 && now > at+5
				}
			}
			if s.positions && now > s.at(s.cars, 2) {
				rule(f, s.order(first, first+1))
			}
		}), s.order(first, first+1), []phase.EventKind{phase.EventIncident, phase.EventRetirement, phase.EventLead}
	},
	"a car is put last after the flag": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		s.positions = true
		car := s.pick / 7 % (s.cars - 1)
		return s.tape(phase.Race, func(now float64, f *timing.Frame) {
			if now > s.endAt()+[]float64{0, 10, 30}[s.pick%3] {
				rule(f, s.order(car))
				f.Cars[car].Present, f.Cars[car].Retired = s.pick%2 == 0, s.pick%5 < 2
			}
		}), s.order(car), []phase.EventKind{phase.EventPenalty, phase.EventLead}
	},
	"a finisher leaves": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		car := s.pick / 7 % 2
		at := s.at(car, float64(s.laps)) + 2/s.hz + []float64{0, 3, 12, 30}[s.pick%4]
		return s.unlist(s.tape(phase.Race, func(now float64, f *timing.Frame) {
			if s.positions && s.pick%3 == 0 && now >= math.Floor(at*s.hz)/s.hz {
				rule(f, s.order(car))
			}
		}), car, at), s.order(), nil
	},
	"the race is extended": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		added := 1 + s.pick%3
		s.laps += added
		tape := s.tape(phase.Race, func(now float64, f *timing.Frame) {
			// The simulator adds the laps early, late, just after the line, or never counts any.
			toldAt := s.at(0, float64(s.laps-added)+[]float64{-1.2, -0.5, 0.02, 99}[s.pick/3%4])
			f.Flags.Caution = now > s.at(0, float64(s.laps-added)-1.3) && now < s.at(0, float64(s.laps-added)+0.1)
			if s.pick/3%4 == 3 {
				f.LapsRemain = 0
			} else if now < toldAt {
				f.LapsRemain = max(0, f.LapsRemain-added)
			}
		})
		tape[0].Session.TotalLaps -= added
		return tape, s.order(), []phase.EventKind{phase.EventCaution, phase.EventRestart}
	},
	"timing begins at the line": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		car, early := s.pick/7%s.cars, s.pick%2 == 0
		s.from = 1 + s.gapSec*float64(car)/s.lapSec + map[bool]float64{true: -0.7, false: 0.3}[early]/s.hz/s.lapSec
		s.from, s.laps = s.from+2, s.laps+2
		return s.tape(phase.Race, func(now float64, f *timing.Frame) {
			if now == 0 {
				f.Cars[car].Laps += map[bool]int{true: 1, false: -1}[early]
			}
		}), s.order(), nil
	},
	"frames arrive together": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		from := []float64{1, 5, s.at(0, 1.5), s.at(0, 1.97)}[s.pick%4]
		to := from + []float64{2, 3, 8}[s.pick%3]
		return s.tape(phase.Race, func(now float64, f *timing.Frame) {
			if now > from && now < to {
				f.Time = to - (to-now)*[]float64{0, 0.001}[s.pick/12%2]
			}
		}), s.order(), nil
	},
	"the feed freezes": func(s shape) (racetest.Tape, []string, []phase.EventKind) {
		s.laps += 3
		from := math.Floor([]float64{5, s.at(0, 1.5), s.at(0, 1.99)}[s.pick%3])
		to := from + []float64{2, 4, 10, s.lapSec, 60}[s.pick%5]
		return s.tape(phase.Race, func(now float64, f *timing.Frame) {
			for i := range f.Cars {
				if now > from && now < to {
					f.Cars[i] = s.sample(i, from)
				}
			}
		}), s.order(), nil
	},
}

// TestFaultsInSessionsOfManyShapes takes as many shapes as the test of generated races takes seeds.
func TestFaultsInSessionsOfManyShapes(t *testing.T) {
	for name, spoil := range faults {
		t.Run(name, func(t *testing.T) {
			for seed := range *races {
				s := newShape(seed)
				tape, order, allowed := spoil(s)
				_, race := track(t, tape.Play())
				if wrong := s.wrongIn(race.Journal(), order, allowed, tape); wrong != "" {
					t.Errorf("%+v: %s", s, wrong)
				}
			}
		})
	}
}

// wrongIn returns the first thing that is wrong in a journal, or "".
func (s shape) wrongIn(j phase.Journal, order []string, allowed []phase.EventKind, tape racetest.Tape) string {
	var got []string
	// The winner has these laps when the flag comes out.
	laps := 0
	for _, u := range tape {
		if u.Frame.State == phase.Racing {
			laps = 0
		} else if laps == 0 {
			laps = u.Frame.Cars[0].Laps
		}
	}
	for _, p := range j.Result.Cars {
		got = append(got, p.Number)
		if !slices.Contains(allowed, phase.EventLead) && (p.Gained != 0 || j.Session.Type.IsRace() && (p.Laps != laps || !p.Finished)) {
			return fmt.Sprintf("the result has %+v", p)
		}
	}
	if !slices.Equal(got, order[:len(got)]) || len(got) < len(order)-1 || j.Result.Stage != phase.Final {
		return fmt.Sprint("the result is ", j.Result.Stage, got, ", want ", order)
	}
	for _, e := range j.Events {
		if !slices.Contains(allowed, e.Kind) && !slices.Contains([]phase.EventKind{phase.EventFinish, phase.EventFlag, phase.EventFastestLap}, e.Kind) {
			return fmt.Sprintf("the journal has %+v", e)
		}
	}
	for _, l := range j.Laps {
		if l.Seconds > 0 && math.Abs(l.Seconds-s.lapSec) > 0.3+1/s.hz || l.Invalid && !slices.Contains(allowed, phase.EventPenalty) && j.Session.Type.IsRace() {
			return fmt.Sprintf("the journal has %+v", l)
		}
	}
	return ""
}
