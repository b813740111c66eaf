package racegen

import (
	"cmp"
	"slices"
)

const settledSec = 3

// Truth is what really happened, for judging whatever reads the frames. Each
// list is oldest first. Times are session times, true to 0.1 s; those at the line are exact.
type Truth struct {
	Laps      []Lap
	Passes    []Pass
	Incidents []Incident
	Stops     []Stop
	Swaps     []Swap
	// Result is the classification as it stands, winner first. It is final after the last frame.
	Result []Finish
}

// A Lap is a lap that a car completed. Those after its finish are left out.
type Lap struct {
	Car, Driver string
	// Number counts from 1, and Time is when the lap ended.
	Number int
	Time   float64
	// Seconds runs from line to line. It is zero for a lap that did not begin or
	// end there, and outside a race for any but a flying lap.
	Seconds float64
	// Towed is set when the truck carried the car over the line. Time is then that of its return.
	Towed bool
}

// A Stop is a car driving into its stall for service. A tow to the stall is not
// one, nor is parking there after the flag.
type Stop struct {
	Car string
	// Time is when Car came to rest, and Seconds how long it stands there.
	Time, Seconds float64
	// Entered and Left are when it passed the ends of pit road. Left is zero until it has.
	Entered, Left float64
}

// A Swap is a change of driver, which comes as the car stops in its stall.
type Swap struct {
	Time          float64
	Car, From, To string
}

// A Finish is a car's line in the result. A race is classified by laps, and then
// by who completed them first. Other sessions are classified by best lap.
type Finish struct {
	Car, Driver, Class string
	Laps               int
	BestLapSec         float64
	// Flagged is set when the car took the checkered flag.
	Flagged bool
}

// A Pass is a change of class position under green, between two cars at racing
// speed, that stood for three seconds.
type Pass struct {
	// Time is the session time at which Car drew ahead of Passed.
	Time        float64
	Car, Passed string
}

// An Incident is a spin.
type Incident struct {
	// Time is the session time at which Car had slowed to a crawl.
	Time float64
	Car  string
	// Towed is set when the car does not drive away.
	Towed bool
}

// Truth returns what has happened so far. A pass appears once it has stood.
func (r *Race) Truth() Truth {
	r.settlePasses()
	t := &r.truth
	return Truth{
		Laps: slices.Clone(t.Laps), Passes: slices.Clone(t.Passes), Incidents: slices.Clone(t.Incidents),
		Stops: slices.Clone(t.Stops), Swaps: slices.Clone(t.Swaps), Result: r.result(),
	}
}

func (r *Race) result() []Finish {
	order := slices.Clone(r.order)
	slices.SortFunc(order, func(a, b *car) int { return cmp.Or(r.classify(a, b), a.grid-b.grid) })
	result := make([]Finish, len(order))
	for i, c := range order {
		entry := r.session.Cars[c.slot]
		result[i] = Finish{Car: c.number, Driver: entry.Driver, Class: entry.Class, Laps: c.lapsRun, BestLapSec: c.bestLap, Flagged: c.finished}
	}
	return result
}

type truthLog struct {
	Truth
	unsettled []overtake // oldest first
}

type overtake struct {
	Pass
	counts bool
}

// note adds an item to one of the truth's lists, unless the race keeps none.
func note[T any](r *Race, list *[]T, item T) {
	if !r.opts.NoTruth {
		*list = append(*list, item)
	}
}

// noteLap hears of every arrival on a new lap, also after rolling back over the line.
func (r *Race) noteLap(c *car, lap Lap) {
	if c.finished || c.laps <= c.lapsRun {
		return
	}
	if c.towedOver {
		lap.Seconds = 0
	}
	c.lapsRun, c.towedOver = c.laps, lap.Towed
	lap.Car, lap.Driver, lap.Number = c.number, r.session.Cars[c.slot].Driver, c.laps
	note(r, &r.truth.Laps, lap)
}

// notePass hears of every change in the running order.
func (r *Race) notePass(c, passed *car) {
	if c.class != passed.class || !r.opts.Type.IsRace() {
		return
	}
	r.settlePasses()
	log := &r.truth
	for i, s := range log.unsettled {
		if s.Car == passed.number && s.Passed == c.number {
			log.unsettled = append(log.unsettled[:i], log.unsettled[i+1:]...)
			return
		}
	}
	log.unsettled = append(log.unsettled, overtake{Pass{r.now, c.number, passed.number}, r.racing(c) && r.racing(passed)})
}

func (r *Race) settlePasses() {
	log, n := &r.truth, 0
	for ; n < len(log.unsettled) && log.unsettled[n].Time+settledSec <= r.now; n++ {
		if log.unsettled[n].counts {
			note(r, &log.Passes, log.unsettled[n].Pass)
		}
	}
	log.unsettled = append(log.unsettled[:0], log.unsettled[n:]...)
}

func (r *Race) noteIncident(c *car) {
	note(r, &r.truth.Incidents, Incident{Time: r.now, Car: c.number, Towed: c.fate >= towed})
}

func (r *Race) noteStop(c *car) {
	if c.finished {
		return
	}
	c.served++
	note(r, &r.truth.Stops, Stop{Car: c.number, Time: r.now, Seconds: c.until - r.now, Entered: c.enteredAt})
	c.openStop = len(r.truth.Stops)
}

func (r *Race) notePitExit(c *car) {
	if c.openStop > 0 {
		r.truth.Stops[c.openStop-1].Left, c.openStop = r.now, 0
	}
}
