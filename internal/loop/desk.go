package loop

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/sequence"
)

// A Mode is how much the loop does by itself.
type Mode string

// The modes.
const (
	Auto    Mode = "auto"
	Suggest Mode = "suggest"
	Off     Mode = "off"
)

const (
	// yieldFor is the pause after a person changes scene or camera by hand. holdFor ends a forgotten hold.
	yieldFor, holdFor  = 20 * time.Second, time.Minute
	rememberedFeedback = 50
)

// An Operator is what a person has set that outlasts the sequence on air.
type Operator struct {
	Mode                 Mode
	Featured, Unfeatured []string
}

// desk is what the operator has asked for.
type desk struct {
	Operator
	yieldUntil, heldUntil time.Duration
	feedback              []sequence.Feedback
	asides                []aside
}

func (d *desk) isUnfeatured(car string) bool { return slices.Contains(d.Unfeatured, car) }

var errNothingOnAir = errors.New("nothing of the director's is on air")

// OnAir reports whether there is a race and a camera, which most controls need.
func (m *Machine) OnAir() bool { return !m.stopped && m.hasPicture() }

// Operator returns a copy of what the operator has set.
func (m *Machine) Operator() Operator {
	return Operator{m.desk.Mode, slices.Clone(m.desk.Featured), slices.Clone(m.desk.Unfeatured)}
}

// Restore takes the settings of an earlier run. They take effect at the next [Machine.Refit].
func (m *Machine) Restore(o Operator) error {
	m.desk.Featured, m.desk.Unfeatured = slices.Clone(o.Featured), slices.Clone(o.Unfeatured)
	return m.SetMode(o.Mode)
}

// SetMode changes the mode, which ends the sequence on air.
func (m *Machine) SetMode(mode Mode) error {
	if mode != Auto && mode != Suggest && mode != Off {
		return fmt.Errorf("the mode cannot be %q; use auto, suggest or off", mode)
	}
	if mode != m.desk.Mode {
		m.end(sequence.Overridden)
		m.editor.forget()
	}
	m.desk.Mode, m.desk.yieldUntil, m.desk.heldUntil = mode, 0, 0
	return nil
}

// Feature adds a car to the featured ones, or takes it out. The desk keeps only where it differs from the configuration.
func (m *Machine) Feature(car string, on bool) error {
	d := &m.desk
	if m.clock.race.Car(car) == nil && !d.isUnfeatured(car) && !slices.Contains(d.Featured, car) {
		return fmt.Errorf("no car has the number %q", car)
	}
	isCar := func(number string) bool { return number == car }
	d.Featured, d.Unfeatured = slices.DeleteFunc(d.Featured, isCar), slices.DeleteFunc(d.Unfeatured, isCar)
	m.Refit()
	switch {
	case on == slices.Contains(m.set.full.Featured(&m.set.plan.Style), car):
		return nil
	case on:
		d.Featured = append(d.Featured, car)
	default:
		d.Unfeatured = append(d.Unfeatured, car)
	}
	m.Refit()
	return nil
}

// Hold keeps the shot on air, or releases it.
func (m *Machine) Hold(on bool) error {
	if m.desk.heldUntil = 0; m.air.current == nil {
		return errNothingOnAir
	}
	if m.air.interviewing() {
		return errors.New("an interview stays until it is ended")
	}
	if on && m.air.shot.Replay() {
		return errors.New("a replay cannot be held, since the tape would run on")
	}
	if m.air.current.extended = on; on {
		m.editor.forget()
		m.air.current.cued, m.air.current.asked = false, false
		m.desk.heldUntil = m.clock.now + holdFor
	}
	return nil
}

// Like makes the template and the story on air more likely.
func (m *Machine) Like() error {
	if m.air.current == nil {
		return errNothingOnAir
	}
	m.note(sequence.Like, "")
	return nil
}

// note turns the operator's verdict on the sequence on air into feedback.
func (m *Machine) note(kind sequence.FeedbackKind, wanted string) {
	a, d := m.air.onAir(), &m.desk
	if a.By == sequence.ByOperator && m.air.current.skipped == nil && kind != sequence.Like {
		return
	}
	f := sequence.Feedback{ID: m.nextID(), Kind: kind, TemplateID: a.Sequence.Metadata.TemplateID, Story: a.Story, Wanted: wanted}
	d.feedback = slices.Concat(d.feedback[max(0, len(d.feedback)-rememberedFeedback+1):], []sequence.Feedback{f})
	m.reports.addFeedback(f)
}

// yield stands back while a person works the scenes or cameras.
func (m *Machine) yield() {
	if m.desk.Mode != Auto || m.air.interviewing() {
		return
	}
	if wanted := m.clock.race.OnCamera; m.air.current != nil && wanted != "" && wanted != m.air.shot.CameraCar {
		m.note(sequence.Override, wanted)
	}
	m.end(sequence.Overridden)
	m.desk.yieldUntil, m.desk.heldUntil, m.air.ourScene = m.clock.now+yieldFor, 0, ""
	m.editor.forget()
	m.watchScene()
}
