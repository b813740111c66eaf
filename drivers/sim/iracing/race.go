package iracing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const (
	// restartSec is the step back in time that shows a session to have been restarted.
	restartSec = 1
	never      = -1e12
)

// A race turns rows and session text into sessions and frames.
type race struct {
	// now is the latest row. The rest describes the latest row of live timing.
	now     telemetry
	info    *sessionInfo
	cars    []car
	session *timing.Session
	frame   timing.Frame
	number  int
	slots   [timing.MaxCars]presence
	// width is the number of slots that the telemetry has.
	width int
	// timingRewinds is set once timing has been seen to follow the tape in a live session.
	timingRewinds bool

	// launched is when this run of the simulator was first seen.
	launched time.Time
	event    string
	restarts int
}

// launch notes that the rows to come are from a new run of the simulator.
func (r *race) launch(now time.Time) {
	r.launched, r.info, r.timingRewinds = now, nil, false
}

// update takes the reader's row. It reports whether that made a frame, and whether a session began with it.
func (r *race) update(src *reader) (framed, began bool) {
	before := r.now
	if r.now = src.vars.telemetry(src.row); r.now.playhead.seeking && !r.bridge(before, src) {
		return false, false
	}
	if r.rewound() {
		r.timingRewinds = true
		return false, false
	}
	stepBack := r.now.time < r.frame.Time-restartSec
	if src.info != r.info || r.now.session != r.number || stepBack {
		began = r.describe(src.info, stepBack)
	}
	samples := r.frame.Cars[:0]
	r.frame, r.width = src.vars.frame(src.row, r.session.Type), src.vars.pct.count
	for i := range r.cars {
		c := &r.cars[i]
		sample, known := src.vars.sample(src.row, c.slot), &r.slots[c.slot]
		if c.tyresListed {
			sample.Tyres = r.info.tyreName(int(src.vars.compound.at(src.row, int(c.slot), -1)))
		}
		// The camera goes by the telemetry's positions, whatever the results rule.
		place := position(sample.Position)
		known.rule(&sample, &r.frame, r.session.Type.IsRace(), r.info.saved)
		samples = append(samples, sample)
		known.see(sample.Present, cmp.Or(place, position(sample.Position)), r.now.time)
		if c.slot == r.now.shot.slot {
			r.frame.OnCamera = c.Number
		}
	}
	r.frame.Cars = samples
	return true, began
}

// bridge fills in what a row leaves void during a seek, and reports whether its timing is still live.
func (r *race) bridge(before telemetry, src *reader) bool {
	now := &r.now
	now.playhead = before.playhead
	now.playhead.seeking = true
	if r.info == nil {
		return now.session >= 0
	}
	if now.session < 0 {
		now.session = r.number
	}
	moved := func(i int) bool {
		was, is := r.frame.Cars[i], src.vars.sample(src.row, r.cars[i].slot)
		return is.Present && is.Pct != was.Pct
	}
	if !r.info.saved && !r.timingRewinds && now.time > r.frame.Time {
		for i := range r.frame.Cars {
			if moved(i) {
				return true
			}
		}
	}
	now.time = r.frame.Time
	return false
}

// rewound reports whether the clock went back with the tape. By most accounts
// it stays live; if it does not, such rows must not pass for a new session.
func (r *race) rewound() bool {
	now, head := &r.now, &r.now.playhead
	earlier := now.session < r.number || now.session == r.number && now.time < r.frame.Time
	return earlier && r.info != nil && !r.info.saved && !now.inCar &&
		head.toEnd > edgeSec && head.session == now.session && math.Abs(head.time-now.time) < 1.5*liveLagSec
}

// describe rebuilds the session, keeping the old one if nothing in it has changed.
func (r *race) describe(info *sessionInfo, stepBack bool) (began bool) {
	event := strconv.Itoa(info.subSession)
	if info.subSession == 0 {
		event = "offline-" + r.launched.UTC().Format("20060102-150405")
	}
	if event != r.event || r.now.session != r.number {
		r.restarts = 0
	} else if stepBack {
		r.restarts++
	}
	r.info, r.cars, r.event, r.number = info, info.roster(), event, r.now.session
	id := fmt.Sprintf("%s-%d", event, r.number)
	if r.restarts > 0 {
		id += fmt.Sprintf("-restart%d", r.restarts)
	}
	planned := info.session(r.number)
	next := &timing.Session{
		Session: phase.Session{
			ID: id, Type: planned.kind, Name: planned.name, Track: info.track, TrackID: info.trackID, TrackLengthM: info.trackLengthM,
			TotalLaps: planned.laps, TotalTimeSec: planned.seconds, Cautions: info.cautions,
		},
		Cars:         make([]timing.Entry, len(r.cars)),
		CameraGroups: info.cameras(),
	}
	for i, c := range r.cars {
		next.Cars[i] = c.Entry
		next.Cars[i].Grid = info.gridPosition(planned, c.slot)
	}
	old := r.session
	if began = old == nil || !next.Continues(*old); began {
		for i := range r.slots {
			r.slots[i] = presence{seenAt: never, leftAt: never, scoredUnseenAt: never}
		}
	}
	if began || next.Session != old.Session || !slices.Equal(next.Cars, old.Cars) || !slices.Equal(next.CameraGroups, old.CameraGroups) {
		r.session = next
	}
	r.score(planned.results)
	return began
}

func (r *race) carNumbered(number string) (*car, error) {
	for i := range r.cars {
		if r.cars[i].Number == number {
			return &r.cars[i], nil
		}
	}
	return nil, fmt.Errorf("iRacing has no car %q in this session", number)
}

// tapeStart is the earliest time of this session that can be shown.
func (r *race) tapeStart() float64 {
	return max(0, r.tapeEnd()-r.now.playhead.fromStart-r.now.playhead.toEnd)
}

func (r *race) tapeEnd() float64 { return r.frame.Time - liveLagSec }
