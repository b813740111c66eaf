// Package edit cuts a race down to its highlights, with hindsight.
package edit

import (
	"cmp"
	"math"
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

// A Log keeps the moments of one session. The zero Log is empty.
type Log struct {
	moments []moment
	// The tape runs from first to last.
	first, last float64
	begun       bool
}

// A moment is a clip that could be used, and what it is worth.
type moment struct {
	sequence.Clip
	worth float64
}

// Reach notes that the tape has come to a session time.
func (l *Log) Reach(now float64) {
	if !l.begun {
		l.first, l.begun = now, true
	}
	l.last = now
}

// Add notes events that have just happened in the speaker's race, and captions them with the names of that time.
func (l *Log) Add(events []phase.Event, s words.Speaker) {
	for _, e := range events {
		if e.Car == "" && len(s.Race.Cars) > 0 {
			e.Car = s.Race.Cars[0].Number
		}
		car := s.Race.Car(e.Car)
		if car == nil {
			continue
		}
		worth, before, after := rate(e, car, s.Race)
		if slices.Contains(s.Rig.Featured(s.Style), e.Car) {
			worth *= 2
		}
		if worth > 0 {
			clip := sequence.Clip{Event: e.Kind, Time: e.Time, From: e.Time - before, To: e.Time + after, Car: e.Car, Other: e.Other, Camera: sequence.CameraTrackside}
			clip.Caption = s.Caption(e)
			l.moments = append(l.moments, moment{clip, worth})
		}
	}
}

// essential is the worth of what every edit holds.
const essential = 1000

// rate returns what an event is worth beside a pass for the lead at 100, and the seconds that it needs on each side.
func rate(e phase.Event, car *phase.Car, race *phase.RaceContext) (worth, before, after float64) {
	stake := 1 / math.Sqrt(float64(max(1, e.Place)))
	isRace := race.Session.Type.IsRace()
	switch {
	case e.Kind == phase.EventStart:
		return essential, 3, 12
	case e.Kind == phase.EventFinish && e.Place == 1 && isRace && car.Position == 1:
		return essential, 8, 4
	case e.Kind == phase.EventFinish && e.Place == 1 && isRace:
		return 90, 5, 3
	case e.Kind == phase.EventFinish && e.Place <= 3 && isRace:
		return 12, 4, 2.5
	case e.Kind == phase.EventPass && e.Place <= 3 && car.Laps > 0:
		return 100 * stake, 4, 3
	case e.Kind == phase.EventPass:
		// Places change all through the first lap, and few of those changes decide a race.
		return 30 * stake * min(1, 0.5+float64(car.Laps)), 4, 3
	case e.Kind == phase.EventIncident:
		return 15 + 35*stake, 6, 3
	case e.Kind == phase.EventRestart:
		return 14, 3, 7
	case e.Kind == phase.EventFastestLap && !isRace:
		// The later a best time is set, the more likely it stands.
		return 20 + e.Time/100, 8, 3
	case e.Kind == phase.EventFastestLap && car.Laps > 2, e.Kind == phase.EventPitStop && e.Place <= 3:
		return 3, 5, 2
	}
	return 0, 0, 0
}

// Edit picks the best moments that fit a length. It is shorter only when the race has too few.
func (l *Log) Edit(length time.Duration) sequence.Edit {
	best := slices.Clone(l.moments)
	slices.SortStableFunc(best, func(a, b moment) int { return cmp.Compare(b.worth, a.worth) })
	var edit sequence.Edit
	for _, m := range best {
		clip, usable := l.onTape(m.Clip)
		if longer := (sequence.Edit{Clips: joined(edit.Clips, clip)}); usable && (longer.Duration() <= length || m.worth >= essential) {
			edit = longer
		}
	}
	slices.SortStableFunc(edit.Clips, func(a, b sequence.Clip) int { return cmp.Compare(a.Time, b.Time) })
	l.lengthen(edit, length)
	return edit
}

// shortestClipSec is the least in which a viewer can take a moment in.
const shortestClipSec = 6

// onTape trims a clip to what was recorded.
func (l *Log) onTape(c sequence.Clip) (clip sequence.Clip, usable bool) {
	c.To = min(c.To, l.last)
	c.From = max(l.first, min(c.From, c.To-shortestClipSec))
	return c, c.To-c.From >= shortestClipSec
}

// joined returns the clips with one more. Moments that overlap, and have the camera's car in common, become one clip.
func joined(clips []sequence.Clip, c sequence.Clip) []sequence.Clip {
	clips = slices.Clone(clips)
	for i := range clips {
		if old := &clips[i]; (old.Car == c.Car || old.Car == c.Other) && c.From < old.To+2 && c.To > old.From-2 {
			old.From, old.To = min(old.From, c.From), max(old.To, c.To)
			return clips
		}
	}
	return append(clips, c)
}

// lengthen spends the time that is left on longer build-ups, a little on each clip in turn.
func (l *Log) lengthen(edit sequence.Edit, length time.Duration) {
	const stepSec, mostSec = 0.25, 20
	left := (length - edit.Duration()).Seconds()
	for added := 0.0; added < mostSec; added += stepSec {
		for i := range edit.Clips {
			c, floor := &edit.Clips[i], l.first
			if i > 0 {
				floor = edit.Clips[i-1].To
			}
			switch {
			case left < stepSec:
				return
			case c.Event != phase.EventStart && c.From-stepSec >= floor:
				c.From -= stepSec
			case c.To+stepSec <= l.last && (i+1 == len(edit.Clips) || c.To+stepSec <= edit.Clips[i+1].From):
				c.To += stepSec
			default:
				continue
			}
			left -= stepSec
		}
	}
}
