// Package feed keeps two views of one race: the picture's, which may run
// behind, and the telemetry's, which knows what the picture is about to show.
package feed

import (
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A Feed delays updates. Times are on its owner's clock.
type Feed struct {
	Delay time.Duration
	// League gives the cars its names and classes. Nil leaves the simulator's.
	League *league.League

	picture, lead view
	queue         []queued
	spare         [][]timing.Sample
	ahead         []phase.Event
	frame         timing.Frame
	diagnosis     diagnosis
}

type queued struct {
	sim.Update
	due time.Duration
}

// A view is a tracker and the session that it was given.
type view struct {
	tracker timing.Tracker
	given   timing.Session
	session timing.Session
	league  *league.League
	// sessions counts the sessions begun.
	sessions int
}

// A Change is what an update did to the picture's view.
type Change struct {
	// NewSession implies Roster.
	NewSession, Roster bool
	// Urgent is set by a change of flag or state, or an event.
	Urgent bool
	Events []phase.Event
}

func (v *view) take(u sim.Update, style *sequence.Style, entries *league.League) (c Change, err error) {
	if u.Session != nil {
		v.given = *u.Session
	}
	session := v.given
	if style.PracticeAsRace && session.Type == phase.Practice {
		session.Type = phase.Race
	}
	if u.Session != nil || session.Type != v.session.Type || entries != v.league && v.sessions > 0 {
		session, v.league = entries.Apply(session), entries
		if err := v.tracker.SetSession(session); err != nil {
			return c, err
		}
		c.Roster, c.NewSession = true, v.sessions == 0 || !session.Continues(v.session)
		v.session = session
	}
	if c.NewSession = c.NewSession || v.tracker.Rewinds(u.Frame.Time); c.NewSession {
		v.sessions++
		c.Roster = true
	}
	v.tracker.BattleGapSec = style.BattleGapSec
	c.Events, err = v.tracker.Update(u.Frame)
	return c, err
}

// Push takes an update as it arrives. Without a delay it must be released before the source is read again.
func (f *Feed) Push(u sim.Update, now time.Duration, style *sequence.Style) error {
	f.diagnosis.check(&u.Frame)
	if f.Delay > 0 {
		c, err := f.lead.take(u, style, f.League)
		if err != nil {
			return err
		}
		if c.NewSession {
			f.ahead = nil
		}
		if len(c.Events) > 0 {
			f.ahead = slices.Concat(f.ahead, c.Events)
		}
		var buffer []timing.Sample
		if n := len(f.spare); n > 0 {
			buffer, f.spare = f.spare[n-1], f.spare[:n-1]
		}
		u.Frame.Cars = append(buffer[:0], u.Frame.Cars...)
	}
	f.queue = append(f.queue, queued{u, now + f.Delay})
	return nil
}

// DropDelay makes the picture catch up with the telemetry, and stay there.
func (f *Feed) DropDelay(now time.Duration) {
	f.Delay, f.lead, f.ahead = 0, view{}, nil
	for i := range f.queue {
		f.queue[i].due = now
	}
}

// Due returns when the next update reaches the picture.
func (f *Feed) Due() (time.Duration, bool) {
	if len(f.queue) == 0 {
		return 0, false
	}
	return f.queue[0].due, true
}

// Release gives the next update to the picture.
func (f *Feed) Release(style *sequence.Style) (Change, error) {
	u := f.queue[0].Update
	if len(f.queue) == 1 {
		f.queue = f.queue[:0]
	} else {
		f.queue = f.queue[1:]
	}
	c, err := f.picture.take(u, style, f.League)
	if f.Delay > 0 {
		f.spare = append(f.spare, u.Frame.Cars)
	}
	if err != nil {
		return c, err
	}
	c.Urgent = len(c.Events) > 0 || c.Roster || u.Frame.Flags != f.frame.Flags || u.Frame.State != f.frame.State
	f.frame = u.Frame
	// Both trackers see the same frames, so they find the same events in the same order.
	if f.lead.sessions == f.picture.sessions {
		f.ahead = f.ahead[min(len(f.ahead), len(c.Events)):]
	}
	return c, nil
}

// Time is the session time of the picture's last frame.
func (f *Feed) Time() float64 { return f.frame.Time }

// Session is the picture's session, as it is directed.
func (f *Feed) Session() timing.Session { return f.picture.session }

// Snapshot is the race as the picture shows it.
func (f *Feed) Snapshot() phase.RaceContext { return f.picture.tracker.Snapshot() }

// certainSec is how long an event takes to become certain, and foresightSec the least warning that a cut needs.
const certainSec, foresightSec = 2.2, 2.5

// Ahead returns the events that the picture's tracker has yet to find, and for how many seconds the list is complete.
func (f *Feed) Ahead() (events []phase.Event, seconds float64) {
	if f.lead.sessions != f.picture.sessions {
		return nil, 0
	}
	if seconds = f.Delay.Seconds() - certainSec; seconds < foresightSec {
		seconds = 0
	}
	return f.ahead, seconds
}
