package timing

import (
	"fmt"
	"math"
	"slices"

	"github.com/director/director/phase"
)

const (
	// analysisSec spaces the work on order and status; motion follows every frame.
	analysisSec = 0.19
	// rewindSec is the step back in time that starts the session afresh.
	rewindSec = 1
	// For staleSec a session may turn out to have begun with the values of the one before. For settlingSec that is expected.
	staleSec, settlingSec = 10, 2
	// usualLengthM stands in for a track whose length is unknown.
	usualLengthM = 4000
	// maxTime admits Unix times in seconds, but not in milliseconds.
	maxTime = 1e11
	never   = -1e15
)

// A Tracker follows a session frame by frame. The zero Tracker is ready for
// [Tracker.SetSession]. It is not safe for concurrent use.
type Tracker struct {
	// BattleGapSec is the gap within which cars are fighting. Zero means one
	// second, shrinking to 0.3 s when the field runs in packs.
	BattleGapSec float64

	session Session
	length  float64
	// nominalClock is set when the session's time limit stands for none.
	nominalClock bool
	cars         []*car // parallel to the roster
	// left have taken part, and are no longer on the roster.
	left    []*car
	order   []*car // those that take part
	classes []*class
	run
}

// run is what a Tracker forgets when a session starts again.
type run struct {
	// frame is the latest, without its cars and with its time by the clock.
	frame Frame
	clock clock
	// stamp is the session time, which began with the first frame and never goes back.
	stamp, began float64
	// beganFlagged is set if the first frame had the checkered flag.
	begun, beganFlagged bool
	analysedAt          float64
	field               field
	progress            progress
	finish              finish
	swaps               []swap
	zones               zones
	// pitEntry is where on the lap cars last entered pit road, once one has.
	pitEntry      float64
	pitEntryKnown bool
	officialTimes bool
	journal
}

// SetSession gives the roster for the frames that follow. Cars keep their history by
// number, unless the ID, the type or the track has changed. A new driver is a driver swap.
func (t *Tracker) SetSession(s Session) error { return t.setSession(s, t.swapDriver) }

// Rename is SetSession for a roster whose names have been corrected. Nobody has swapped, and the journal takes the new names.
func (t *Tracker) Rename(s Session) error { return t.setSession(s, t.renameDriver) }

func (t *Tracker) setSession(s Session, newDriver func(c *car, was Entry)) error {
	if len(s.Cars) > MaxCars {
		return fmt.Errorf("the roster has %d cars; the limit is %d", len(s.Cars), MaxCars)
	}
	for i, entry := range s.Cars {
		if entry.Number == "" {
			return fmt.Errorf("car %d of the roster has no number", i+1)
		}
		if slices.ContainsFunc(s.Cars[:i], func(e Entry) bool { return e.Number == entry.Number }) {
			return fmt.Errorf("two cars have the number %q; give each its own", entry.Number)
		}
	}
	s.Cars = slices.Clone(s.Cars)
	if !s.Continues(t.session) {
		t.forget()
	}
	t.session, t.length = s, s.TrackLengthM
	if !(t.length >= 50 && t.length < 1e6) {
		t.length = usualLengthM
	}
	t.dropNominalLimits()
	t.seatRoster(newDriver)
	return nil
}

// Continues reports whether s is the earlier session, at most with another roster.
func (s Session) Continues(earlier Session) bool {
	return s.ID == earlier.ID && s.Type == earlier.Type && s.Track == earlier.Track
}

func (t *Tracker) forget() {
	t.cars, t.left, t.order, t.classes, t.run = nil, nil, nil, nil, run{}
}

// seatRoster matches the cars with the roster. One that is left out keeps what it has done, as far as there is room.
func (t *Tracker) seatRoster(newDriver func(c *car, was Entry)) {
	known := slices.Concat(t.cars, t.left)
	t.cars = make([]*car, len(t.session.Cars))
	for i, entry := range t.session.Cars {
		c := newCar()
		if at := slices.IndexFunc(known, func(c *car) bool { return c.Number == entry.Number }); at >= 0 {
			c = known[at]
			known = slices.Delete(known, at, at+1)
		}
		was := c.Entry
		t.cars[i], c.Entry, c.class, c.unlisted = c, entry, t.classNamed(entry.Class), false
		if was.Driver != "" && entry.Driver != "" && entry.Driver != was.Driver {
			newDriver(c, was)
		}
	}
	t.left = slices.DeleteFunc(known, func(c *car) bool { return !t.hasResult(c) })
	t.left = t.left[:min(len(t.left), MaxCars-len(t.cars))]
	dropped := func(c *car) bool { return !slices.Contains(t.cars, c) && !slices.Contains(t.left, c) }
	t.order = slices.DeleteFunc(t.order, dropped)
	t.swaps = slices.DeleteFunc(t.swaps, func(s swap) bool { return dropped(s.winner) || dropped(s.loser) })
	t.readGrid()
	t.number()
}

// hasResult reports whether a car has done anything that belongs in the result.
func (t *Tracker) hasResult(c *car) bool {
	if t.session.Type.IsRace() {
		return c.listed && c.started
	}
	return c.bestSec > 0
}

func (t *Tracker) classNamed(name string) *class {
	for _, c := range t.classes {
		if c.name == name {
			return c
		}
	}
	t.classes = append(t.classes, &class{name: name})
	return t.classes[len(t.classes)-1]
}

// Restarts reports whether a frame would start the session afresh: time has gone back, a session that
// was over has begun again, or the frames so far turn out to have been those of the session before.
func (t *Tracker) Restarts(f Frame) bool {
	switch {
	case !t.begun || len(f.Cars) != len(t.cars):
		return false
	case f.Time+t.clock.offset < t.stamp-rewindSec:
		return !t.measureMotion(&f, 0).drivesOn()
	case t.frame.State.BeforeStart():
		return false
	case t.stamp-t.began < staleSec:
		return f.State.BeforeStart() || t.flagOut() && !f.flagOut() || t.lapsFall(&f)
	}
	return t.isOver() && (f.State.BeforeStart() || !f.flagOut() && t.lapsFall(&f))
}

// lapsFall reports whether a frame gives most cars fewer laps than they had.
func (t *Tracker) lapsFall(f *Frame) bool {
	var counted, fallen int
	for i, c := range t.cars {
		if s := &f.Cars[i]; s.Present && c.known {
			if counted++; s.Laps < c.seenLaps {
				fallen++
			}
		}
	}
	return 2*fallen > counted
}

// Update takes the next frame and returns the events that became certain with
// it. They belong to the journal, and must not be changed. It does not keep f.Cars.
func (t *Tracker) Update(f Frame) ([]phase.Event, error) {
	if len(f.Cars) != len(t.cars) {
		return nil, fmt.Errorf("the frame has %d cars and the roster %d; give the session again whenever the roster changes", len(f.Cars), len(t.cars))
	}
	if !(math.Abs(f.Time) < maxTime) {
		return nil, fmt.Errorf("the frame's time, %g, is not a time in seconds", f.Time)
	}
	if t.Restarts(f) {
		t.forget()
		t.seatRoster(t.renameDriver)
	}
	before, first := t.frame, !t.begun
	if first {
		t.begun, t.beganFlagged, t.stamp, t.began = true, f.flagOut(), f.Time, f.Time
	} else {
		f.Time = t.motionTime(&f)
	}
	if !(f.TimeRemainSec > 0 && f.TimeRemainSec < 1e9) || t.isNominalClock(f.TimeRemainSec) {
		f.TimeRemainSec = 0
	}
	samples := f.Cars
	t.frame, t.frame.Cars, t.officialTimes = f, nil, t.officialTimes || f.TimesLaps
	for i, c := range t.cars {
		t.move(c, &samples[i])
	}
	for _, c := range t.left {
		t.move(c, &Sample{Penalty: c.sample.Penalty, Retired: c.sample.Retired})
		c.hiding, c.unlisted = false, true
	}
	if first {
		before, t.analysedAt, t.progress = f, f.Time, progress{startAt: never, greenAt: never, redAt: never, yellowAt: never}
		t.settleLaps()
	}
	if first || f.Time-t.analysedAt >= analysisSec || f.Flags != before.Flags || f.State != before.State {
		t.analyse(before)
	}
	return t.takeFresh(), nil
}

// Time returns the session time of the last frame.
func (t *Tracker) Time() float64 { return t.stamp }

// settling reports whether the frames may well be those of the session before.
func (t *Tracker) settling() bool {
	age := t.stamp - t.began
	return age < settlingSec || t.beganFlagged && age < staleSec
}

func (t *Tracker) analyse(before Frame) {
	dt := t.frame.Time - t.analysedAt
	t.analysedAt = t.frame.Time
	t.enlist()
	t.measurePaces(dt)
	t.watchField(dt)
	t.watchFlags(before)
	for _, c := range t.order {
		t.judge(c, dt)
		t.watchLap(c)
	}
	t.rank(dt)
	t.settleSwaps()
	t.watchFights()
	t.watchFinish()
	t.watchRulings()
	t.watchLeads()
}

// green reports whether cars may race each other.
func (t *Tracker) green() bool {
	return !t.frame.State.BeforeStart() && t.frame.State != phase.Cooldown && !t.neutralised()
}

func (t *Tracker) neutralised() bool {
	return t.frame.Flags.Caution || t.frame.Flags.Red || t.field.slowed
}

// wrapped returns a difference of lap fractions the short way round.
func wrapped(laps float64) float64 { return laps - math.Floor(laps+0.5) }

func fraction(dist float64) float64 { return dist - math.Floor(dist) }

// slot returns which of n equal parts of the lap a distance falls in.
func slot(dist float64, n int) int { return min(n-1, int(fraction(dist)*float64(n))) }
