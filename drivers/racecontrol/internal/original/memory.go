package original

import (
	"slices"
	"time"

	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Memory is what the server keeps between two requests, since the client
// sends neither a history nor a clock that can be relied on.
type Memory struct {
	// Time is the running time of the last sample, which was stamped At and said ElapsedSec.
	Time       float64           `json:"time"`
	At         time.Time         `json:"at,omitzero"`
	ElapsedSec float64           `json:"elapsedSec,omitempty"`
	Type       phase.SessionType `json:"type,omitempty"`

	// Heard is the Inbox's count when it was last read.
	Heard int         `json:"heard,omitempty"`
	State phase.State `json:"state,omitempty"`
	Flags phase.Flags `json:"flags,omitzero"`
	// FullCourse is set once an event has said that the yellow is not a local one.
	FullCourse bool             `json:"fullCourse,omitempty"`
	Events     []phase.Event    `json:"events,omitempty"`
	Cars       map[string]spell `json:"cars,omitempty"`

	History []wire.Past `json:"history,omitempty"`
	// Sent is the last sequence, until the next request says what became of it.
	Sent *sequence.Aired `json:"sent,omitempty"`
}

// Advance moves the memory on to a sample. If the sample's request names the
// last sequence sent as finished, Advance returns that sequence's record.
func (m *Memory) Advance(c *ClientContext, finishedID string, now time.Time) (aired []sequence.Aired) {
	if !c.Timestamp.IsZero() {
		now = c.Timestamp
	}
	at := m.Time + 1
	switch {
	case c.ElapsedSec > 0 && c.ElapsedSec != m.ElapsedSec:
		at = c.ElapsedSec
	case !m.At.IsZero():
		at = m.Time + max(0.001, now.Sub(m.At).Seconds())
	}
	anew := m.Type != c.Session().Type || c.ElapsedSec > 0 && c.ElapsedSec < m.ElapsedSec
	if !anew {
		at = max(at, m.Time)
	}
	if a := m.Sent; a != nil {
		m.Sent = nil
		if !anew {
			a.End = at
		}
		// The client reports a cancelled sequence as finished too; only the time tells them apart.
		if a.End < a.Start+a.Sequence.Duration().Seconds()-clockSlackSec {
			a.Ending = sequence.Overridden
			a.Shots = slices.DeleteFunc(a.Shots, func(s sequence.Shot) bool { return s.Time > a.End })
		}
		// Even unconfirmed it is the likeliest picture, and must not be repeated.
		m.History = append(latest(m.History, wire.MaxHistory-1), wire.PastOf(*a))
		wire.Fade(m.History)
		if a.Unconfirmed = a.Sequence.ID != finishedID; !a.Unconfirmed {
			aired = append(aired, *a)
		}
	}
	if anew {
		*m = Memory{Heard: m.Heard, Type: c.Session().Type}
	}
	m.Time, m.At, m.ElapsedSec = at, now, c.ElapsedSec
	return aired
}

// clockSlackSec allows for the client's clock being in whole seconds.
const clockSlackSec = 2

// Shot returns the last picture that was sent.
func (m *Memory) Shot() sequence.Shot {
	for _, past := range slices.Backward(m.History) {
		if n := len(past.Shots); n > 0 {
			return past.Shots[n-1]
		}
	}
	return sequence.Shot{}
}

// Send notes a decision that has passed the gate, and returns its record as it will air if nothing cancels it.
func (m *Memory) Send(d sequence.Decision, rig *sequence.Rig) sequence.Aired {
	a := sequence.Aired{Decision: d, Start: m.Time, End: m.Time, Ending: sequence.Completed, Unconfirmed: true}
	shot, cut := m.Shot(), false
	for _, step := range d.Sequence.Steps {
		switch {
		case step.Picture():
			shot, cut = shot.After(a.End, rig, step), true
		case step.Intent == sequence.IntentAnnounce:
			a.Spoken = append(a.Spoken, step.Payload.Text("message"))
		case step.Wait() > 0:
			if cut {
				a.Shots = append(a.Shots, shot)
			}
			a.End, cut = a.End+step.Wait().Seconds(), false
		}
	}
	if cut {
		a.Shots = append(a.Shots, shot)
	}
	m.Sent = &a
	return a
}
