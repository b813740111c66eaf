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
	eventSec  = 300
	maxEvents = 256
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
	cars    []*car // parallel to the roster
	order   []*car // those that take part
	classes []*class
	run
}

// run is what a Tracker forgets when a session starts again.
type run struct {
	// frame is the latest, without its cars and with its time by the clock.
	frame      Frame
	clock      clock
	stamp      float64
	begun      bool
	analysedAt float64
	field      field
	progress   progress
	finish     finish
	swaps      []swap
	zones      zones
	// pitEntry is where on the lap cars last entered pit road, once one has.
	pitEntry      float64
	pitEntryKnown bool
	officialTimes bool

	fresh, recent []phase.Event
	// published is the copy of recent that snapshots share, or nil when it is stale.
	published []phase.Event
}

// SetSession gives the roster for the frames that follow. Cars keep their
// history by number, unless the ID, the type or the track has changed.
func (t *Tracker) SetSession(s Session) error {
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
	t.seatRoster()
	return nil
}

// Continues reports whether s is the earlier session, at most with another roster.
func (s Session) Continues(earlier Session) bool {
	return s.ID == earlier.ID && s.Type == earlier.Type && s.Track == earlier.Track
}

func (t *Tracker) forget() {
	t.cars, t.order, t.classes, t.run = nil, nil, nil, run{}
}

func (t *Tracker) seatRoster() {
	seated := make([]*car, len(t.session.Cars))
	for i, entry := range t.session.Cars {
		if at := slices.IndexFunc(t.cars, func(c *car) bool { return c.Number == entry.Number }); at >= 0 {
			seated[i] = t.cars[at]
		} else {
			seated[i] = newCar()
		}
		seated[i].Entry, seated[i].class = entry, t.classNamed(entry.Class)
	}
	t.cars = seated
	t.readGrid()
	t.order = slices.DeleteFunc(t.order, func(c *car) bool { return !slices.Contains(seated, c) })
	t.swaps = slices.DeleteFunc(t.swaps, func(s swap) bool {
		return !slices.Contains(seated, s.winner) || !slices.Contains(seated, s.loser)
	})
	t.number()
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

// Rewinds reports whether a frame at this time would start the session afresh.
func (t *Tracker) Rewinds(time float64) bool { return t.begun && time < t.stamp-rewindSec }

// Update takes the next frame and returns the events that became certain with
// it, in a slice that is valid until the next call. It does not keep f.Cars.
func (t *Tracker) Update(f Frame) ([]phase.Event, error) {
	if len(f.Cars) != len(t.cars) {
		return nil, fmt.Errorf("the frame has %d cars and the roster %d; give the session again whenever the roster changes", len(f.Cars), len(t.cars))
	}
	if !(math.Abs(f.Time) < maxTime) {
		return nil, fmt.Errorf("the frame's time, %g, is not a time in seconds", f.Time)
	}
	if t.Rewinds(f.Time) {
		t.forget()
		t.seatRoster()
	}
	if !t.begun {
		t.stamp = f.Time
	} else {
		t.stamp = max(f.Time, t.stamp)
		f.Time = t.motionTime(f)
	}
	if !(f.TimeRemainSec > 0 && f.TimeRemainSec < 1e9) {
		f.TimeRemainSec = 0
	}
	samples, before, first := f.Cars, t.frame, !t.begun
	f.Cars = nil
	t.frame, t.begun, t.fresh = f, true, t.fresh[:0]
	for i, c := range t.cars {
		t.move(c, &samples[i])
	}
	if first {
		before, t.analysedAt, t.progress = f, f.Time, progress{startAt: never, greenAt: never, redAt: never}
		t.finish.joinedAt = f.Time
		t.settleLaps()
	}
	if first || f.Time-t.analysedAt >= analysisSec || f.Flags != before.Flags || f.State != before.State {
		t.analyse(before)
	}
	return t.fresh, nil
}

func (t *Tracker) analyse(before Frame) {
	dt := t.frame.Time - t.analysedAt
	t.analysedAt = t.frame.Time
	t.enlist()
	t.measurePaces(dt)
	t.watchField(dt)
	t.watchFlags(before)
	for _, c := range t.cars {
		t.judge(c, dt)
	}
	t.rank(dt)
	t.settleSwaps()
	t.watchFinish()
	if len(t.recent) > 0 && t.stamp-t.recent[0].Time > eventSec {
		t.dropOldestEvent()
	}
}

func (t *Tracker) emit(e phase.Event) {
	e.Time += t.clock.skew
	if len(t.recent) == maxEvents {
		t.dropOldestEvent()
	}
	t.fresh, t.recent, t.published = append(t.fresh, e), append(t.recent, e), nil
}

func (t *Tracker) dropOldestEvent() {
	t.recent, t.published = slices.Delete(t.recent, 0, 1), nil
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
