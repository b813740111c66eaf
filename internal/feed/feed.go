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
	// Drivers give their cars the names that are to be shown.
	Drivers []sequence.Driver

	picture, lead view
	queue         []input
	spare         [][]timing.Sample
	ahead         []phase.Event
	frame         timing.Frame
	diagnosis     diagnosis
}

// An input is an update with the settings that were in force when it arrived. Both
// views take the same inputs, so they find the same events and give them the same IDs.
type input struct {
	sim.Update
	league         *league.League
	drivers        []sequence.Driver
	practiceAsRace bool
	battleGapSec   float64
	due            time.Duration
}

// A view is a tracker and the session that it was given.
type view struct {
	tracker timing.Tracker
	given   timing.Session
	session timing.Session
	league  *league.League
	drivers []sequence.Driver
	// sessions counts the sessions begun.
	sessions int
}

// A Change is what an update did to the picture's view.
type Change struct {
	// NewSession implies Roster.
	NewSession, Roster bool
	// Ended is the session before as it last stood. It is nil if there was none, or if it was only a few frames that the simulator took back.
	Ended *phase.RaceContext
	// Urgent is set by a change of flag or state, or an event.
	Urgent bool
	Events []phase.Event
}

func (v *view) take(in *input) (c Change, err error) {
	if in.Session != nil {
		v.given = *in.Session
	}
	session := v.given
	if in.practiceAsRace && session.Type == phase.Practice {
		session.Type = phase.Race
	}
	renamed := in.league != v.league || !slices.EqualFunc(in.drivers, v.drivers, sameShown)
	if in.Session != nil || session.Type != v.session.Type || renamed && v.sessions > 0 {
		set := v.tracker.SetSession
		if renamed {
			set = v.tracker.Rename
		}
		session, c.Roster = shown(in.league.Apply(session), in.drivers), true
		if v.sessions == 0 || !session.Continues(v.session) {
			v.begin(&c, 0)
		}
		if err := set(session); err != nil {
			return Change{}, err
		}
		v.session, v.league, v.drivers = session, in.league, in.drivers
	}
	if v.tracker.Restarts(in.Frame) {
		const takenBackSec = 10
		v.begin(&c, takenBackSec)
	}
	if c.NewSession {
		v.sessions++
	}
	v.tracker.BattleGapSec = in.battleGapSec
	c.Events, err = v.tracker.Update(in.Frame)
	return c, err
}

func sameShown(a, b sequence.Driver) bool {
	return a.Shown == b.Shown && a.Number == b.Number && a.Account == b.Account
}

// shown returns s with the names that drivers are to be shown by. An account outranks a number.
func shown(s timing.Session, drivers []sequence.Driver) timing.Session {
	for _, d := range drivers {
		at := slices.IndexFunc(s.Cars, func(e timing.Entry) bool { return d.Account != "" && e.Account == d.Account })
		if at < 0 {
			at = slices.IndexFunc(s.Cars, func(e timing.Entry) bool { return e.Number == d.Number })
		}
		if at >= 0 && d.Shown != "" {
			s.Cars = slices.Clone(s.Cars)
			s.Cars[at].Driver = d.Shown
		}
	}
	return s
}

// begin notes a new session, and the one that it ends if that lasted for some seconds.
func (v *view) begin(c *Change, leastSec float64) {
	c.NewSession, c.Roster = true, true
	if race := v.tracker.Snapshot(); len(race.Cars) > 0 && race.Time-race.Began >= leastSec {
		c.Ended = &race
	}
}

// Push takes an update as it arrives. Without a delay it must be released before the source is read again.
func (f *Feed) Push(u sim.Update, now time.Duration, style *sequence.Style) error {
	f.diagnosis.check(&u.Frame)
	in := input{u, f.League, f.Drivers, style.PracticeAsRace, style.BattleGapSec, now + f.Delay}
	if f.Delay > 0 {
		c, err := f.lead.take(&in)
		if err != nil {
			return err
		}
		if c.NewSession {
			f.ahead = nil
		}
		f.ahead = append(f.ahead, c.Events...)
		var buffer []timing.Sample
		if n := len(f.spare); n > 0 {
			buffer, f.spare = f.spare[n-1], f.spare[:n-1]
		}
		in.Frame.Cars = append(buffer[:0], u.Frame.Cars...)
	}
	f.queue = append(f.queue, in)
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
func (f *Feed) Release() (Change, error) {
	in := f.queue[0]
	if len(f.queue) == 1 {
		f.queue = f.queue[:0]
	} else {
		f.queue = f.queue[1:]
	}
	c, err := f.picture.take(&in)
	if f.Delay > 0 {
		f.spare = append(f.spare, in.Frame.Cars)
	}
	if err != nil {
		return c, err
	}
	c.Urgent = len(c.Events) > 0 || c.Roster || in.Frame.Flags != f.frame.Flags || in.Frame.State != f.frame.State
	f.frame = in.Frame
	for n := len(c.Events); n > 0 && f.lead.sessions == f.picture.sessions && len(f.ahead) > 0 && f.ahead[0].ID <= c.Events[n-1].ID; {
		f.ahead = f.ahead[1:]
	}
	return c, nil
}

// Time is the session time of the picture's last frame.
func (f *Feed) Time() float64 { return f.picture.tracker.Time() }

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
	return f.ahead[:len(f.ahead):len(f.ahead)], seconds
}
