package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/internal/casting"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// grace is how long the last shot stays up for an answer before the rules decide.
	// It is real time, up to maxGrace of a race that runs faster.
	grace, maxGrace = 400 * time.Millisecond, 3 * time.Second
	// An Executor slower than quick is asked ahead, by maxLead at most.
	quick, maxLead = 150 * time.Millisecond, 8 * time.Second
	// usualGuidance is how long guidance holds when it does not say.
	usualGuidance = time.Minute
	// An answer under shortestAnswer has mistaken seconds for milliseconds.
	shortestAnswer = 100 * time.Millisecond
)

// editor is the loop's dealings with the Executor.
type editor struct {
	// out is the question that has not been answered, or nil.
	out    *question
	answer *answer
	// lead is how long before a sequence ends its successor is asked for. It is zero for an Executor that answers at once.
	lead time.Duration
	// failing is set while the last answer was an error or a fallback.
	failing bool
	// leaving is the reflex's verdict, while the cut waits a moment for the Executor.
	leaving *executor.Verdict
	// The loop waits for an answer until waitUntil, and with nothing to show for a car until idleUntil.
	waitUntil, idleUntil time.Duration
	guidance             sequence.Guidance
	guidedUntil          time.Duration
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
	e.answer, e.leaving, e.waitUntil = nil, nil, 0
	if e.out != nil {
		e.out.wanted = false
	}
}

// ask sends for the next sequence, unless an earlier question is still out. A story with a kind is the one to tell.
func (m *Machine) ask(story sequence.Story) bool {
	if m.editor.out != nil {
		return false
	}
	r := owned(m.request())
	r.ID, r.Story, r.CustomStories = m.nextID(), story, m.custom
	m.editor.out = &question{id: r.ID, askedAt: m.clock.now, race: r.Race, wanted: true}
	m.emit(Ask{r})
	return true
}

// askAhead gives a slow Executor its time to choose what follows a run. After a bridge, it takes the same story over.
func (m *Machine) askAhead(r *Run) {
	if m.editor.out != nil {
		return
	}
	var story sequence.Story
	if r.bridge {
		if told, offered := m.board().Find(m.air.onAir().Story); offered && !stories.TraitsOf(told.Kind).Once {
			story = told
		}
	}
	r.asked = m.ask(story)
}

// Answered takes the result of an [Ask].
func (m *Machine) Answered(decision sequence.Decision, err error) {
	e := &m.editor
	q, took := e.out, m.clock.now-e.out.askedAt
	e.out, e.failing = nil, err != nil || decision.Fallback != ""
	m.troubles.ModelUsed = m.troubles.ModelUsed || decision.Usage != (sequence.Usage{})
	if !m.stopped {
		m.trouble(&m.troubles.Decision, "the built-in rules are deciding", failure(&decision, err))
	}
	// The lead follows a slow answer at once, with room for one that takes twice as long. It comes down by degrees.
	if took > quick {
		e.lead = min(maxLead, max(e.lead*19/20, 2*took+quick))
	} else if e.lead = e.lead * 3 / 4; e.lead < quick {
		e.lead = 0
	}
	if !e.failing || !decision.Guidance.Empty() {
		m.guide(decision.Guidance)
	}
	decision.Sequence.ID = q.id
	if m.owe(&decision, q.race); q.wanted {
		e.answer = &answer{decision, err, q.race}
	}
}

// failure returns why an answer is not the Executor's own, or nil. Having nothing to show is no failure.
func failure(decision *sequence.Decision, err error) error {
	switch {
	case errors.Is(err, executor.ErrNothingToShow):
		return nil
	case err == nil && decision.Fallback != "":
		return errors.New(decision.Fallback)
	}
	return err
}

// guide replaces the standing guidance, and adds its lines to those that are waiting.
func (m *Machine) guide(g sequence.Guidance) {
	if err := g.Validate(); err != nil {
		m.emit(Warning{"the Executor's guidance is ignored", err.Error()})
		return
	}
	m.keep(&g)
	m.editor.guidance, m.editor.guidedUntil = g, m.clock.now+cmp.Or(time.Duration(g.ForSec*float64(time.Second)), usualGuidance)
}

// decide fills an empty air with an interlude that is due, the Executor's answer or, failing that, the rules'.
func (m *Machine) decide() {
	e, now := &m.editor, m.clock.now
	if e.waitUntil == 0 && m.playInterlude() {
		return
	}
	if a := e.answer; a != nil && e.waitUntil == 0 && e.lead == 0 && a.err == nil && m.board().Review(&a.decision) != "" {
		// An Executor that answers at once can simply be asked again.
		e.answer = nil
	}
	if e.answer == nil && e.waitUntil == 0 {
		if e.waitUntil = min(m.after(grace), now+maxGrace); !m.ask(sequence.Story{}) && !e.out.wanted {
			e.waitUntil = now
		}
	}
	if e.answer == nil && now < e.waitUntil {
		return
	}
	a := cmp.Or(e.answer, &answer{err: errors.New("the answer was late")})
	if !m.playAnswer(a, sequence.Story{}, sequence.Completed) {
		// There is nothing to show, so asking again at once would not help.
		e.forget()
		e.idleUntil = now + grace
	}
}

// playAnswer puts an answer on air or, if it cannot be used, what the rules make of the same question.
func (m *Machine) playAnswer(a *answer, asked sequence.Story, ending sequence.Ending) bool {
	decision, refused, refusal := m.vet(a, asked)
	if refusal == nil {
		m.play(decision, a.race, ending)
		m.air.onAir().Failed = refused
		return true
	}
	r := m.request()
	r.ID, r.Story = m.nextID(), asked
	decision, err := executor.Fallback(context.Background(), r, a.decision, refusal)
	if a.err == nil && a.decision.By == sequence.ByRules && a.decision.Fallback == "" && m.editor.lead == 0 {
		// The rules have only had second thoughts, so nothing has failed.
		decision.Fallback = ""
	}
	if err == nil {
		m.play(decision, m.clock.race, ending)
		m.air.onAir().Guided = !r.Guidance.Empty()
	}
	return err == nil
}

// vet checks an answer against the race as it now stands, and passes it through
// the gate. It describes the steps that the gate refused.
func (m *Machine) vet(a *answer, asked sequence.Story) (decision sequence.Decision, refused []string, err error) {
	if decision = a.decision; a.err != nil {
		return decision, nil, a.err
	}
	now := m.board()
	if length := decision.Sequence.Duration(); length > 0 && length < shortestAnswer {
		return decision, nil, fmt.Errorf("the answer lasts %s; its waits are in milliseconds", length)
	}
	if !finite(decision.Story.Score) {
		return decision, nil, fmt.Errorf("the answer's story has a score of %v", decision.Story.Score)
	}
	if car := openingCar(decision.Sequence.Steps); decision.Story.Kind == "" && (car == "" || slices.Contains(asked.Cars, car)) {
		decision.Story = asked
	} else if decision.Story.Kind == "" && asked.Must {
		return decision, nil, errors.New("the answer left out what must be shown")
	}
	if why := now.Review(&decision); why != "" {
		return decision, nil, errors.New("overtaken by the race: " + why)
	}
	decision.Sequence.Steps = casting.Caster{Board: now}.Aimed(slices.Clone(decision.Sequence.Steps), decision.Story)
	s, faults, err := now.Gate(decision.Story, decision.Range).Sanitize(decision.Sequence)
	for _, fault := range faults {
		if fault.Invalid {
			refused = append(refused, fault.Error())
			m.emit(Warning{"a step of " + s.Name + " was refused", fault.Error()})
		}
	}
	if decision.Story.Factors == nil {
		now.Account(&decision)
	}
	decision.Sequence, decision.Time, decision.Phase = s, a.race.Time, now.Phase
	return decision, refused, err
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// openingCar returns the car that the first shot of some steps is on, or "".
func openingCar(steps []sequence.Step) string {
	for _, step := range steps {
		if car := step.Payload.Text("carNum"); car != "" && step.Picture() || step.Intent == sequence.IntentWait {
			return car
		}
	}
	return ""
}
