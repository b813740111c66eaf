// Package edit cuts a race down to its highlights, or to one car's reel, with hindsight.
package edit

import (
	"cmp"
	"slices"
	"time"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// The lengths that an edit may be asked for.
const (
	Shortest = 30 * time.Second
	Longest  = time.Hour
)

const (
	// An event that is worth essential is in every edit.
	essential = 3
	// shortestClipSec is the least in which a viewer can take a moment in.
	shortestClipSec = 6
	roundingSec     = 1e-6
	// Clips of one car with less than joinSec between them become one.
	joinSec = 2
)

// A tape is the part of a session that was recorded.
type tape struct{ first, last float64 }

// A moment is a clip that could be used, and what it is worth.
type moment struct {
	sequence.Clip
	worth float64
}

// Highlights picks the best moments of the speaker's race that fit a length. It is shorter only when the race has too few.
func Highlights(s words.Speaker, length time.Duration) sequence.Edit {
	race, featured := s.Race, s.Rig.Featured(s.Style)
	var moments []moment
	for i := range race.Events {
		e := &race.Events[i]
		worth := race.Session.Worth(e)
		if slices.Contains(featured, e.Car) && worth < essential {
			worth = min(2*worth, essential-1)
		}
		if worth > 0 {
			moments = append(moments, moment{clipOf(e, s), worth})
		}
	}
	return tape{race.Began, race.Time}.edit(moments, length)
}

// clipOf frames an event with the seconds that it needs on each side.
func clipOf(e *phase.Event, s words.Speaker) sequence.Clip {
	before, after := 4.0, 3.0
	switch e.Kind {
	case phase.EventStart:
		before, after = 3, 12
	case phase.EventRestart:
		before, after = 3, 7
	case phase.EventIncident, phase.EventPitStop:
		before = 6
	case phase.EventFastestLap:
		before = 8
	case phase.EventFinish:
		if e.Position == 1 {
			before, after = 8, 4
		}
	}
	car := e.Car
	if car == "" && len(e.Near) > 0 {
		car = e.Near[0]
	}
	return sequence.Clip{
		Event: e.Kind, Time: e.Time, From: e.Time - before, To: e.Time + after, Car: car, Other: e.Other,
		Camera: sequence.CameraTrackside, Caption: s.Caption(e),
	}
}

// byWorth puts the best first. Of two that are worth the same, the later did more to decide the result.
func byWorth(a, b moment) int {
	return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(b.Time, a.Time))
}

// edit takes the best moments that fit.
func (t tape) edit(moments []moment, length time.Duration) sequence.Edit {
	slices.SortStableFunc(moments, byWorth)
	var edit sequence.Edit
	for _, m := range moments {
		clip, usable := t.trim(m.Clip)
		if longer := (sequence.Edit{Clips: joined(edit.Clips, clip)}); usable && (longer.Duration() <= length || m.worth >= essential) {
			edit = longer
		}
	}
	slices.SortStableFunc(edit.Clips, func(a, b sequence.Clip) int { return cmp.Compare(a.Time, b.Time) })
	t.lengthen(edit, length)
	return edit
}

// trim cuts a clip to what was recorded.
func (t tape) trim(c sequence.Clip) (clip sequence.Clip, usable bool) {
	c.To = min(c.To, t.last)
	c.From = max(t.first, min(c.From, c.To-shortestClipSec))
	return c, c.To-c.From >= shortestClipSec-roundingSec && c.Car != ""
}

// joined returns the clips with one more. Moments that overlap, and have the camera's car in common, become one clip.
func joined(clips []sequence.Clip, c sequence.Clip) []sequence.Clip {
	clips = slices.Clone(clips)
	for i := range clips {
		if old := &clips[i]; (old.Car == c.Car || old.Car == c.Other) && c.From < old.To+joinSec && c.To > old.From-joinSec {
			old.From, old.To = min(old.From, c.From), max(old.To, c.To)
			return clips
		}
	}
	return append(clips, c)
}

// lengthen spends the time that is left on longer build-ups, a little on each clip in turn.
func (t tape) lengthen(edit sequence.Edit, length time.Duration) {
	const stepSec, mostSec = 0.25, 20
	left := (length - edit.Duration()).Seconds()
	for added := 0.0; added < mostSec; added += stepSec {
		for i := range edit.Clips {
			c, floor := &edit.Clips[i], t.first
			if i > 0 {
				floor = edit.Clips[i-1].To
			}
			switch {
			case left < stepSec:
				return
			case c.Event != phase.EventStart && c.From-stepSec >= floor:
				c.From -= stepSec
			case c.To+stepSec <= t.last && (i+1 == len(edit.Clips) || c.To+stepSec <= edit.Clips[i+1].From):
				c.To += stepSec
			default:
				continue
			}
			left -= stepSec
		}
	}
}
