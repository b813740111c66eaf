package loop

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// grace is how long the last shot stays up for an answer before the rules decide.
	// It is real time, up to maxGrace of a race that runs faster.
	grace, maxGrace = 400 * time.Millisecond, 3 * time.Second
	// An executor slower than quick is asked ahead, by maxLead at most.
	quick, maxLead = 150 * time.Millisecond, 8 * time.Second
)

// editor is the loop's dealings with the Executor.
type editor struct {
	// out is the question that has not been answered, or nil.
	out    *question
	answer *answer
	// lead is how long before a sequence ends its successor is asked for.
	lead time.Duration
	// With nothing on air, the loop waits for an answer until waitUntil, and for a car until idleUntil.
	waitUntil, idleUntil time.Duration
}

type question struct {
	id      string
	askedAt time.Duration
	race    phase.RaceContext
	// wanted is cleared when the broadcast has moved on.
	wanted bool
}

// An answer is the Executor's decision, and the race that it was asked about.
type answer struct {
	decision sequence.Decision
	err      error
	race     phase.RaceContext
}

func (e *editor) forget() {
	e.answer, e.waitUntil = nil, 0
	if e.out != nil {
		e.out.wanted = false
	}
}

// ask sends for the next sequence, unless an earlier question is still out.
func (m *Machine) ask() bool {
	if m.editor.out != nil {
		return false
	}
	r := m.request()
	r.ID, r.History = m.nextID(), slices.Clone(r.History)
	m.editor.out = &question{id: r.ID, askedAt: m.clock.now, race: r.Race, wanted: true}
	m.emit(Ask{r})
	return true
}

// Answered takes the result of an [Ask].
func (m *Machine) Answered(decision sequence.Decision, err error) {
	e := &m.editor
	q, took := e.out, m.clock.now-e.out.askedAt
	e.out, m.troubles.ModelUsed = nil, m.troubles.ModelUsed || decision.Usage != (sequence.Usage{})
	// The lead follows a slow answer at once, and a quick one by degrees.
	if e.lead = e.lead * 4 / 5; took > quick {
		e.lead = min(maxLead, max(e.lead, took*5/4+quick))
	} else if e.lead < quick {
		e.lead = 0
	}
	if decision.Sequence.ID = q.id; q.wanted {
		e.answer = &answer{decision, err, q.race}
	}
}

// decide fills an empty air with the Executor's answer or, failing that, the rules'.
func (m *Machine) decide() {
	e, now := &m.editor, m.clock.now
	if e.answer == nil && e.waitUntil == 0 {
		if e.waitUntil = min(m.after(grace), now+maxGrace); !m.ask() && !e.out.wanted {
			e.waitUntil = now
		}
	}
	a := e.answer
	if a == nil && now < e.waitUntil {
		return
	}
	e.answer, e.waitUntil = nil, 0
	if a == nil {
		a = &answer{err: errors.New("the answer was late")}
	}
	decision, refused, refusal := m.vet(a)
	if refusal == nil {
		m.troubles.Decision = decision.Fallback
		m.play(decision, a.race, sequence.Completed)
		m.air.onAir().Failed = refused
		return
	}
	r := m.request()
	r.ID = m.nextID()
	decision, err := executor.Fallback(context.Background(), r, a.decision, refusal)
	if err != nil {
		// There is nothing to show, so asking again at once would not help.
		e.forget()
		e.idleUntil = now + grace
		return
	}
	if a.err == nil && a.decision.By == sequence.ByRules {
		decision.Fallback, decision.Sequence.ID = a.decision.Fallback, a.decision.Sequence.ID
	}
	if a.err != nil || a.decision.Fallback != "" {
		m.troubles.Decision = decision.Fallback
	}
	m.play(decision, m.clock.race, sequence.Completed)
}

// vet checks an answer against the race as it now stands, and passes it through
// the gate. It describes the steps that the gate refused.
func (m *Machine) vet(a *answer) (decision sequence.Decision, refused []string, err error) {
	decision, r := a.decision, m.request()
	if a.err != nil {
		return decision, nil, a.err
	}
	if decision.By == sequence.ByRules && r.Race.Time-a.race.Time > 1 {
		return decision, nil, errors.New("the rules can do better now")
	}
	if why := executor.Review(r, decision); why != "" {
		return decision, nil, errors.New("overtaken by the race: " + why)
	}
	s, faults, err := r.Gate(decision.Story, decision.Range).Sanitize(decision.Sequence)
	for _, fault := range faults {
		if fault.Invalid {
			refused = append(refused, fault.Error())
			m.emit(Warning{"a step of " + s.Name + " was refused", fault.Error()})
		}
	}
	decision.Sequence, decision.Time, decision.Phase = s, a.race.Time, phase.Derive(r.Race)
	return decision, refused, err
}

// byRules casts a story from the plan on air.
func (m *Machine) byRules(story sequence.Story) (sequence.Decision, error) {
	r := m.request()
	r.Story, r.ID = story, m.nextID()
	return executor.Rules{}.Next(context.Background(), r)
}

func (m *Machine) react() {
	r := m.air.current
	if r == nil || r.silent && m.desk.Mode == Off {
		return
	}
	if !m.set.rig.Serves(sequence.IntentShowLiveCam) {
		m.end(sequence.Stopped)
		return
	}
	r.extended = m.clock.now < m.desk.heldUntil
	aired := m.air.onAir()
	if !m.hasPicture() || len(aired.Shots) == 0 && !r.waiting {
		return
	}
	verdict := m.opts.Reflex(m.request())
	wanted := aired.By == sequence.ByOperator
	if r.skipped != nil {
		wanted = verdict.Action == executor.Leave && !verdict.Story.Must && slices.Contains(r.skipped, verdict.Story.Subject())
	}
	if r.extended || wanted {
		car := m.clock.race.Car(m.air.shot.Car)
		caution := m.phase() == phase.Caution && aired.Phase != phase.Caution
		if !caution && (car == nil || car.Status != phase.Gone || m.air.shot.Replay()) {
			return
		}
	}
	switch verdict.Action {
	case executor.Extend:
		r.extended = true
	case executor.Leave:
		if decision, err := m.byRules(verdict.Story); err == nil {
			decision.By = sequence.ByReflex
			if verdict.Reason != "" {
				decision.Reason = verdict.Reason + ": " + decision.Reason
			}
			m.desk.heldUntil = 0
			m.play(decision, m.clock.race, sequence.Interrupted)
		}
	case executor.Keep:
	}
}
