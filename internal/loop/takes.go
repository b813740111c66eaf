package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/executor"
	"github.com/director/director/internal/sight"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// recentSec is how far back "replay that" looks for an event.
const recentSec = 45

// Take cuts to a car, in its best story.
func (m *Machine) Take(car string) error {
	story := sequence.Story{Kind: sequence.StoryField, Cars: []string{car}}
	for _, s := range executor.Stories(m.request()) {
		if s.Subject() == car && !stories.TraitsOf(s.Kind).Once {
			story = s
			break
		}
	}
	return m.TakeStory(story)
}

// TakeStory cuts to a story.
func (m *Machine) TakeStory(story sequence.Story) error {
	if !story.Kind.Valid() || len(story.Cars) == 0 {
		return errors.New("a story needs a kind and a car; take one from the list")
	}
	replay := story.Kind == sequence.StoryReplay
	for _, number := range story.Cars {
		if car := m.clock.race.Car(number); car == nil {
			return fmt.Errorf("no car has the number %q", number)
		} else if car.Status == phase.Gone && !replay && number == story.Subject() {
			return fmt.Errorf("car %s is not on the circuit", number)
		}
	}
	if replay && !m.set.rig.Serves(sequence.IntentReplay) {
		return errors.New("no replay can be played: they are off, or a scene without a role is on program")
	}
	decision, err := m.byRules(story)
	if err != nil {
		return err
	}
	if m.air.current != nil && !replay && !slices.Contains(m.air.onAir().Story.Cars, story.Subject()) {
		m.note(sequence.Override, story.Subject())
	}
	m.playForOperator(decision, "taken by the operator")
	return nil
}

// byRules casts a story for the operator, in a template whose first shot is of its subject.
func (m *Machine) byRules(story sequence.Story) (sequence.Decision, error) {
	r := m.request()
	r.Story, r.ID = story, m.nextID()
	r.Plan.Templates = slices.DeleteFunc(slices.Clone(r.Plan.Templates), func(t sequence.Template) bool { return !opensOnTarget(t.Steps) })
	return executor.Rules{}.Next(context.Background(), r)
}

func opensOnTarget(steps []sequence.Step) bool {
	for _, step := range steps[:max(0, slices.IndexFunc(steps, isWait))] {
		// Another scene, or a camera that follows no car, would hide the target.
		scene, target := step.Payload.Text("sceneName"), "${"+sequence.VarTargetOnboard+"}"
		if step.Intent == sequence.IntentCompose || step.Payload.Text("camGroup") == sequence.CameraScenic || scene != "" && scene != target && scene != sequence.SceneMain {
			return false
		}
	}
	return strings.Contains(openingCar(steps), sequence.VarTarget)
}

func (m *Machine) playForOperator(decision sequence.Decision, why string) {
	if decision.Reason != "" {
		why += ": " + decision.Reason
	}
	decision.By, decision.Reason = sequence.ByOperator, why
	m.desk.yieldUntil = 0
	m.play(decision, m.clock.race, sequence.Overridden)
}

// Accept puts the shot that is being suggested on air, with the rest of its sequence.
func (m *Machine) Accept() error {
	r := m.air.current
	if r == nil || !r.silent {
		return errors.New("nothing is being suggested")
	}
	decision := m.air.onAir().Decision
	steps := decision.Sequence.Steps
	// A replay is accepted from its start, which is where the tape is cued.
	for shots := r.shotWait; shots > 0 && !m.air.shot.Replay(); shots-- {
		steps = steps[slices.IndexFunc(steps, isWait)+1:]
	}
	if openingCar(steps) == "" && m.air.shot.CameraCar != "" {
		steps = slices.Insert(slices.Clone(steps), 0, sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: m.air.shot.CameraCar, CamGroup: m.air.shot.Camera}))
	}
	decision.Sequence.Steps, decision.Sequence.ID = steps, m.nextID()
	request := m.request()
	gate := request.Gate(decision.Story, sequence.DurationRange{})
	// The suggestion has had its opening shot, and its scene was only pretended.
	gate.Style.Openings, gate.Style.FavouriteCameras = nil, nil
	var err error
	if decision.Sequence, _, err = gate.Sanitize(decision.Sequence); err != nil {
		return err
	}
	m.playForOperator(decision, "accepted by the operator")
	m.air.current.cast = r.cast
	return nil
}

// Skip leaves for the best story about other cars.
func (m *Machine) Skip() error {
	if m.air.current == nil {
		return errNothingOnAir
	}
	left := append(slices.Clip(m.air.onAir().Story.Cars), m.air.shot.Car)
	for _, story := range executor.Stories(m.request()) {
		if slices.Contains(left, story.Subject()) {
			continue
		}
		if decision, err := m.byRules(story); err == nil {
			m.note(sequence.Skip, "")
			if m.air.current.silent {
				m.play(decision, m.clock.race, sequence.Overridden)
			} else {
				m.playForOperator(decision, "the operator skipped")
			}
			m.air.current.skipped = left
			return nil
		}
	}
	return errors.New("there is nothing else to show")
}

// Replay replays the latest pass or incident.
func (m *Machine) Replay() error {
	for e := range m.clock.race.Recent(recentSec) {
		if sight.Counts(e) {
			return m.TakeStory(sequence.Story{Kind: sequence.StoryReplay, Cars: e.Cars(), Event: e.Kind, Time: e.Time, Place: e.Place})
		}
	}
	return fmt.Errorf("there has been no pass or incident in the last %d seconds; pick an event from the list", recentSec)
}

// Fire plays a sequence of the library, or a template of the plan, cast from the story on air.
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
	r := m.request()
	r.Story = sequence.Story{Kind: t.Stories()[0], Cars: []string{cmp.Or(m.air.shot.CameraCar, r.Race.Cars[0].Number)}, Time: r.Race.Time - 8}
	if m.air.current != nil && len(m.air.onAir().Story.Cars) > 0 {
		r.Story.Cars = m.air.onAir().Story.Cars
	}
	t.Priority, t.Applicability.Conditions = sequence.PriorityNormal, sequence.Conditions{Stories: []sequence.StoryKind{r.Story.Kind}}
	r.Plan.Templates, r.ID = []sequence.Template{t}, m.nextID()
	decision, err := executor.Rules{}.Next(context.Background(), r)
	if err != nil || decision.Sequence.Metadata.TemplateID != t.ID {
		return fmt.Errorf("%q cannot be cast from the cars on air; take the cars that it is about first", t.Name)
	}
	decision.Reason = ""
	m.playForOperator(decision, "fired by the operator")
	return nil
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
		m.emit(Aside{withoutWaits(s.Steps)})
		return nil
	}
	s.ID = m.nextID()
	m.playForOperator(sequence.Decision{Sequence: s, Time: r.Race.Time, Phase: m.phase()}, why)
	return nil
}
