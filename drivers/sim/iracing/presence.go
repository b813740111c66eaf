package iracing

import (
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const (
	// leavingSec is how long after a car's departure iRacing may move the camera off it.
	leavingSec = 10
	// unseenSec is an absence too long for late results to explain a lap scored in it.
	unseenSec = 15
	// hiddenSec is how long such a lap counts as a sign of Max Cars.
	hiddenSec = 300
)

// presence is what is known of a slot's comings and goings, in session time.
type presence struct {
	present        bool
	position       position
	seenAt, leftAt float64
	// watchedFrom is the first time that the slot was looked at, once watched is set.
	watched     bool
	watchedFrom float64
	// result is zero while the car is not in the official results, and scored is set once it has been.
	result         result
	scored         bool
	scoredUnseenAt float64
	place, best    figure
}

func (p *presence) see(present bool, place position, now float64) {
	if !p.watched {
		p.watched, p.watchedFrom = true, now
	}
	if present {
		p.seenAt, p.scoredUnseenAt = now, never
	} else if p.present {
		p.leftAt = now
	}
	p.present, p.position = present, place
}

// score takes the official results, which cover cars that the telemetry leaves out.
func (r *race) score(results []result) {
	var listed [timing.MaxCars]bool
	for _, result := range results {
		if !result.slot.valid() {
			continue
		}
		p := &r.slots[result.slot]
		if p.watched && result.laps > p.result.laps && r.now.time-max(p.seenAt, p.watchedFrom) > unseenSec {
			p.scoredUnseenAt = r.now.time
		}
		p.result, p.scored, listed[result.slot] = result, true, true
	}
	// A car whose only lap is deleted leaves the results, and a restart empties them.
	for i := range r.slots {
		if !listed[i] {
			r.slots[i].result = result{}
		}
	}
}

// justLeft reports whether a car left the world around the moment on screen, or since.
func (r *race) justLeft(s slot) bool {
	return s.valid() && r.slots[s].leftAt > r.now.playhead.time-leavingSec
}

// fieldHidden reports the signs of a low Max Cars: cars that complete laps
// unseen, or a third of the lead lap missing under green.
func (r *race) fieldHidden() bool {
	leaderLaps := 0
	for i := range r.cars {
		leaderLaps = max(leaderLaps, r.slots[r.cars[i].slot].result.laps)
	}
	scored, contenders, missing := 0, 0, 0
	for i := range r.cars {
		p := &r.slots[r.cars[i].slot]
		if r.frame.Time-p.scoredUnseenAt < hiddenSec {
			scored++
		}
		if !p.result.out && p.result.laps >= max(1, leaderLaps-1) {
			contenders++
			if r.frame.Time-p.seenAt > unseenSec {
				missing++
			}
		}
	}
	green := r.session.Type == phase.Race && r.frame.State == phase.Racing && !r.frame.Flags.Caution
	// A saved replay has the final results from its first frame.
	return !r.info.saved && (scored >= 2 || green && missing >= 4 && 3*missing >= contenders)
}

// fieldTooLarge reports whether a competitor's slot lies beyond the telemetry's arrays.
func (r *race) fieldTooLarge() bool {
	return len(r.cars) > 0 && int(r.cars[len(r.cars)-1].slot) >= r.width
}
