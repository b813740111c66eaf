package loop

import (
	"errors"
	"time"

	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	// Plans come no faster than replanEvery. A model's cost money, and come more slowly still.
	replanEvery, modelReplanEvery = 3 * time.Second, time.Minute
	planAttempts                  = 3
)

// planning is the loop's check-ins with its Control.
type planning struct {
	// due is set when a new plan is wanted, and out while one is awaited.
	due, out  bool
	notBefore time.Duration
	begun     bool
	failures  int
}

// Replan asks the Control for a new plan.
func (m *Machine) Replan() { m.planning.due = true }

// checkIn sends for a plan if one is due, and reports whether it did.
func (m *Machine) checkIn() bool {
	p := &m.planning
	if !p.due || p.out || m.clock.now < p.notBefore || len(m.clock.race.Cars) == 0 {
		return false
	}
	p.due, p.out, p.begun = false, true, true
	m.emit(CheckIn{m.brief()})
	return true
}

// CheckedIn takes the result of a [CheckIn].
func (m *Machine) CheckedIn(plan sequence.Plan, err error) {
	p := &m.planning
	p.out, p.notBefore = false, m.after(replanEvery)
	if plan.Usage != (sequence.Usage{}) || plan.Fallback != "" {
		p.notBefore = m.after(modelReplanEvery)
	}
	if errors.Is(err, planner.ErrNoTemplate) {
		// The camera's own lamp says that it is down, and its return brings another check-in.
		return
	}
	if m.trouble(&m.troubles.Plan, "check-in failed; the built-in plan is on air", err); err != nil {
		p.due = true
		return
	}
	if plan.Fallback == "" {
		p.failures = 0
	} else if p.failures++; p.failures < planAttempts {
		p.due = true
	}
	last := &m.set.planned
	if plan.Fallback != "" && last.Fallback == "" && last.Usage != (sequence.Usage{}) && last.SessionType == plan.SessionType {
		m.emit(Warning{"replanning failed; the last plan stays", plan.Fallback})
		return
	}
	m.UsePlan(plan)
}

// UsePlan puts a plan from the Control on air.
func (m *Machine) UsePlan(plan sequence.Plan) {
	if m.stopped {
		return
	}
	if err := plan.Style.Validate(); err != nil {
		m.emit(Warning{"the plan's Style is ignored", err.Error()})
		plan.Style = sequence.Style{}
	}
	m.set.planned = plan
	m.troubles.ModelUsed = m.troubles.ModelUsed || plan.Usage != (sequence.Usage{})
	m.adoptPlan()
	m.emit(Planned{plan})
}
