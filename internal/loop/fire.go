package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/internal/stories"
	"github.com/director/director/sequence"
)

// Fire plays a sequence of the library, or a template of the plan, cast from a story of its kind.
func (m *Machine) Fire(id string) error {
	err := fmt.Errorf("the library has no sequence %q", id)
	if at := slices.IndexFunc(m.set.plan.Templates, func(t sequence.Template) bool { return t.ID == id }); at >= 0 {
		err = m.fireTemplate(m.set.plan.Templates[at])
	}
	// One that names its own cars fits no story on air, and is played as written.
	at := slices.IndexFunc(m.set.library, func(s sequence.PortableSequence) bool { return s.ID == id })
	if at < 0 || err == nil {
		return err
	}
	before := m.air.current
	err = m.Command(m.filled(m.set.library[at]), "fired by the operator")
	if r := m.air.current; r != before {
		r.protected = slices.ContainsFunc(m.set.setup.Segments, func(s sequence.Segment) bool { return s.Sequence == id })
	}
	return err
}

func (m *Machine) fireTemplate(t sequence.Template) error {
	r, candidates := m.request(), m.storiesFor(&t)
	t.Priority, r.ID = sequence.PriorityNormal, m.nextID()
	for _, r.Story = range candidates {
		t.Applicability.Conditions = sequence.Conditions{Stories: []sequence.StoryKind{r.Story.Kind}}
		r.Plan.Templates = []sequence.Template{t}
		if decision, err := (executor.Rules{}).Next(context.Background(), r); err == nil && decision.Sequence.Metadata.TemplateID == t.ID {
			decision.Reason = ""
			m.playForOperator(decision, "fired by the operator")
			return nil
		}
	}
	return fmt.Errorf("%q has no story to tell just now. It is for: %s", t.Name, cmp.Or(t.Applicability.Description, string(t.Stories()[0])))
}

// storiesFor lists what a template could be fired about: the cars on air if it suits them, and then the race's stories of its kinds, from the front.
func (m *Machine) storiesFor(t *sequence.Template) []sequence.Story {
	// A replay goes back by backSec.
	const backSec = 8
	race, kinds := &m.clock.race, t.Stories()
	cars := []string{cmp.Or(m.air.program().CameraCar, race.Cars[0].Number)}
	var here []sequence.Story
	if r := m.air.current; r != nil && !r.silent && len(m.air.onAir().Story.Cars) > 0 {
		onAir := m.air.onAir().Story
		if cars = onAir.Cars; slices.Contains(kinds, onAir.Kind) {
			here = append(here, onAir)
		}
	}
	var elsewhere []sequence.Story
	for _, s := range executor.Stories(m.request()) {
		switch {
		case !slices.Contains(kinds, s.Kind) || stories.TraitsOf(s.Kind).Away:
		case slices.Contains(s.Cars, cars[0]):
			here = append(here, s)
		default:
			elsewhere = append(elsewhere, s)
		}
	}
	for _, kind := range kinds {
		// The operator knows what a template of their own is for.
		if traits := stories.TraitsOf(kind); traits.AnyCar || traits.Away || t.Source == sequence.OriginOperator {
			here = append(here, sequence.Story{Kind: kind, Cars: cars, Time: m.clock.pictureTime() - backSec})
		}
	}
	slices.SortStableFunc(elsewhere, func(a, b sequence.Story) int {
		return cmp.Compare(race.Car(a.Subject()).Position, race.Car(b.Subject()).Position)
	})
	return append(here, elsewhere...)
}

// Command plays a finished sequence from outside. One that changes no picture does not interrupt.
func (m *Machine) Command(s sequence.PortableSequence, why string) error {
	if m.stopped {
		return nil
	}
	r := m.request()
	s, _, err := r.Gate(sequence.Story{}, sequence.DurationRange{}).Sanitize(s)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(s.Steps, sequence.Step.Picture) {
		m.setAside(s)
		return nil
	}
	s.ID = m.nextID()
	m.playForOperator(sequence.Decision{Sequence: s, Time: r.Race.Time, Phase: m.phase()}, why)
	return nil
}

// An aside is a step of a sequence that changes no picture, and so plays beside whatever is on air.
type aside struct {
	sequence.Step
	of  string
	due time.Duration
}

// setAside starts such a sequence. If it is playing already, it starts afresh.
func (m *Machine) setAside(s sequence.PortableSequence) {
	d, due := &m.desk, m.clock.now
	d.asides = slices.DeleteFunc(d.asides, func(a aside) bool { return a.of == s.ID && s.ID != "" })
	for _, step := range s.Steps {
		if due += step.Wait(); !isWait(step) {
			d.asides = append(d.asides, aside{step, s.ID, due})
		}
	}
	m.playAsides()
}

func (m *Machine) playAsides() {
	var steps []sequence.Step
	m.desk.asides = slices.DeleteFunc(m.desk.asides, func(a aside) bool {
		if a.due <= m.clock.now {
			steps = append(steps, a.Step)
		}
		return a.due <= m.clock.now
	})
	if len(steps) > 0 {
		m.emit(Aside{steps})
	}
}

// owedHides ends the asides, and returns those that would have lowered a graphic.
func (d *desk) owedHides() (steps []sequence.Step) {
	for _, a := range d.asides {
		if a.Intent == sequence.IntentHideOverlay {
			steps = append(steps, a.Step)
		}
	}
	d.asides = nil
	return steps
}
