package loop

import (
	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// An Effect is work for the driver, or news for it. It is one of the types below.
type Effect interface{ effect() }

// Effects on the Runner.
type (
	// Play starts a Runner on a sequence. The driver tells of its progress with
	// [Machine.Admit], [Machine.Performed], [Machine.Waiting] and [Machine.Finished].
	Play struct {
		Run      *Run
		Sequence sequence.PortableSequence
	}
	// Wake ends the wait that a run is in.
	Wake struct{ Run *Run }
	// Cancel stops a run's Runner. It comes once for every Play.
	Cancel struct{ Run *Run }
	// Aside performs steps at once, beside whatever is on air. They belong to no Run.
	Aside struct{ Steps []sequence.Step }
)

// Calls to the Control. The driver gives each result back once.
type (
	// Ask is answered with [Machine.Answered].
	Ask struct{ Request executor.Request }
	// CheckIn is answered with [Machine.CheckedIn].
	CheckIn struct{ Brief planner.Brief }
	// Report is answered with [Machine.Reported].
	Report struct{ Batch Batch }
)

// News.
type (
	// Looked carries the picture's race, which is valid until the Machine is next called.
	Looked struct{ Race *phase.RaceContext }
	// Happened carries events that have just become certain in the picture.
	Happened struct{ Events []phase.Event }
	// Planned carries a plan from the Control that has been put to use.
	Planned struct{ Plan sequence.Plan }
	// Cut is a shot going on air.
	Cut struct{ Cut sequence.Cut }
	// Ended is a sequence leaving the air.
	Ended struct{ Aired sequence.Aired }
	// Scored carries the evening, when a result or a ruling has changed.
	Scored struct{ Evening league.Evening }
	// Refitted says that the rig has changed.
	Refitted struct{}
	// Warning is trouble that the broadcast survives.
	Warning struct{ What, Cause string }
)

func (Play) effect()     {}
func (Wake) effect()     {}
func (Cancel) effect()   {}
func (Aside) effect()    {}
func (Ask) effect()      {}
func (CheckIn) effect()  {}
func (Report) effect()   {}
func (Looked) effect()   {}
func (Happened) effect() {}
func (Planned) effect()  {}
func (Cut) effect()      {}
func (Ended) effect()    {}
func (Scored) effect()   {}
func (Refitted) effect() {}
func (Warning) effect()  {}

func (m *Machine) emit(e Effect) { m.effects = append(m.effects, e) }

// NextEffect takes the oldest effect that has not been carried out, or returns nil.
// The driver takes them all after each call to the Machine.
func (m *Machine) NextEffect() Effect {
	if len(m.effects) == 0 {
		return nil
	}
	e := m.effects[0]
	m.effects = append(m.effects[:0], m.effects[1:]...)
	return e
}

// Troubles say what is wrong with each of the things that the loop depends on, or are empty.
type Troubles struct {
	Frames, Telemetry, Stories, Plan, Report, Decision string
	// ModelUsed is set once a model has been asked for a plan or a decision.
	ModelUsed bool
}

// Troubles returns what is wrong now.
func (m *Machine) Troubles() Troubles { return m.troubles }

// trouble keeps the latest outcome of a kind of work, and warns of each new failure once.
func (m *Machine) trouble(last *string, what string, err error) {
	if err == nil {
		*last = ""
	} else if cause := err.Error(); cause != *last && !m.stopped {
		*last = cause
		m.emit(Warning{what, cause})
	}
}

// Skipped notes that the last frame could not be used, or with nil that it could.
func (m *Machine) Skipped(err error) { m.trouble(&m.troubles.Frames, "frames are being skipped", err) }
