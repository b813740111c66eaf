package desk

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/director/director/phase"
)

const (
	// tapeStepSec is the least time between two samples.
	tapeStepSec = 0.35
	// maxTapeSpots bounds a Tape to about 10 MB: nearly two hours of 64 cars.
	maxTapeSpots = 1_200_000
)

// A Tape remembers where the cars have been in this session, so that the
// monitor can draw a replay. The zero Tape is ready, and is safe for concurrent use.
type Tape struct {
	mu      sync.Mutex
	session phase.Session
	// numbers holds each car that has been seen. A spot names its car by its index here.
	numbers []string
	index   map[string]uint16
	samples []sample
	spots   int
}

// A sample is the field at one time.
type sample struct {
	time  float64
	spots []spot
}

// A spot is where one car was.
type spot struct {
	pct   float32
	car   uint16
	state carState
}

// A carState is as much of a car's status as a drawing can show.
type carState uint8

const (
	onTrack carState = iota
	inPits
	spun
)

// Race records the race. Call it from director.Options.OnRace.
func (t *Tape) Race(r phase.RaceContext) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := len(t.samples); n > 0 {
		// The desk records too, and its snapshot can be a moment older than the Director's.
		const lateSec = 5
		switch since := r.Time - t.samples[n-1].time; {
		case r.Session.ID != t.session.ID || r.Session.Type != t.session.Type || since < -lateSec:
			t.numbers, t.index, t.samples, t.spots = nil, nil, nil, 0
		case since < tapeStepSec:
			return
		}
	}
	if len(r.Cars) == 0 {
		return
	}
	s := sample{time: r.Time, spots: make([]spot, 0, len(r.Cars))}
	for i := range r.Cars {
		if c := &r.Cars[i]; inWorld(c) && len(t.numbers) < math.MaxUint16 {
			s.spots = append(s.spots, spot{float32(c.Pct), t.indexOf(c.Number), stateOf(c)})
		}
	}
	// A field that has not moved may be telemetry that has stalled, which a replay should glide over.
	const longestStallSec = 4
	if n := len(t.samples); n > 0 && s.time-t.samples[n-1].time < longestStallSec && slices.Equal(s.spots, t.samples[n-1].spots) {
		return
	}
	t.session, t.samples, t.spots = r.Session, append(t.samples, s), t.spots+s.cost()
	for t.spots > maxTapeSpots {
		t.spots -= t.samples[0].cost()
		t.samples[0], t.samples = sample{}, t.samples[1:]
	}
}

// cost is the sample's size, counted in spots.
func (s sample) cost() int { return cap(s.spots) + 4 }

func (t *Tape) indexOf(number string) uint16 {
	at, known := t.index[number]
	if !known {
		if t.index == nil {
			t.index = map[string]uint16{}
		}
		at = uint16(len(t.numbers))
		t.numbers, t.index[number] = append(t.numbers, number), at
	}
	return at
}

func inWorld(c *phase.Car) bool { return c.Status != phase.Gone && !c.Away }

func stateOf(c *phase.Car) carState {
	switch {
	case c.Status.InPits():
		return inPits
	case c.Status == phase.Stricken || c.Status == phase.Parked:
		return spun
	}
	return onTrack
}

// A position is a car as the monitor draws it.
type position struct {
	Number string   `json:"n"`
	Pct    float64  `json:"p"`
	State  carState `json:"s,omitempty"`
}

// at returns the field at a session time, or nothing if the tape does not hold that time.
func (t *Tape) at(time float64) []position {
	t.mu.Lock()
	defer t.mu.Unlock()
	const longestGapSec = 10
	next := sort.Search(len(t.samples), func(i int) bool { return t.samples[i].time > time })
	if next == 0 || time-t.samples[next-1].time > longestGapSec {
		return nil
	}
	before, after := t.samples[next-1], t.samples[min(next, len(t.samples)-1)]
	field := make([]position, len(before.spots))
	for i, from := range before.spots {
		pct := float64(from.pct)
		if to := slices.IndexFunc(after.spots, func(s spot) bool { return s.car == from.car }); to >= 0 && after.time > before.time {
			moved := float64(after.spots[to].pct - from.pct)
			pct += (moved - math.Round(moved)) * (time - before.time) / (after.time - before.time)
		}
		field[i] = position{t.numbers[from.car], round(pct-math.Floor(pct), 6), from.state}
	}
	return field
}
