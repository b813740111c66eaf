package loop

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
func (m *Machine) Take(car string) error { return m.TakeStory(m.storyOf(car)) }

func (m *Machine) storyOf(car string) sequence.Story {
	for _, s := range executor.Stories(m.request()) {
		if s.Subject() == car && !stories.TraitsOf(s.Kind).Once {
			return s
		}
	}
	return sequence.Story{Kind: sequence.StoryField, Cars: []string{car}}
}

// findCar refuses a car that the session lacks or, if it must be live, that is not there to be seen.
func (m *Machine) findCar(number string, live bool) error {
	if car := m.clock.race.Car(number); car == nil {
		return fmt.Errorf("no car has the number %q", number)
	} else if car.Status == phase.Gone && live {
		return fmt.Errorf("car %s is not on the circuit", number)
	}
	return nil
}

// TakeStory cuts to a story.
func (m *Machine) TakeStory(story sequence.Story) error {
	if !story.Kind.Valid() || len(story.Cars) == 0 {
		return errors.New("a story needs a kind and a car; take one from the list")
	}
	replay := story.Kind == sequence.StoryReplay
	for _, number := range story.Cars {
		if err := m.findCar(number, !replay && number == story.Subject()); err != nil {
			return err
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

// Accept puts the shot that is being suggested on air, just as it is, with the rest of its sequence.
func (m *Machine) Accept() error {
	r, shot := m.air.current, m.air.shot
	if r == nil || !r.silent || len(m.air.onAir().Shots) == 0 {
		return errors.New("nothing is being suggested")
	}
	decision := m.air.onAir().Decision
	steps, from, until := decision.Sequence.Steps, 0, 0
	for range r.shotWait {
		from += slices.IndexFunc(steps[from:], isWait) + 1
	}
	until = from + max(0, slices.IndexFunc(steps[from:], isWait))
	// The shot may lean on earlier steps, which were only pretended: the latest that cued its tape, and that set its scene.
	opening := []sequence.Step{sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: shot.CameraCar, CamGroup: shot.Camera})}
	if cue := lastOf(steps[:until], sequence.IntentReplay); shot.Replay() && cue != nil {
		cue.Payload = maps.Clone(cue.Payload)
		maps.Copy(cue.Payload, opening[0].Payload)
		if opening[0] = *cue; lastOf(steps[from:until], sequence.IntentReplay) == nil {
			cue.Payload["sessionTime"] = shot.ReplayOf
		}
	}
	if scene := lastOf(steps[:until], sequence.IntentSwitchScene, sequence.IntentCompose); scene != nil && shot.After(0, &m.set.full, *scene).Scene == shot.Scene {
		opening = append(opening, *scene)
	}
	decision.Sequence.Steps = slices.Concat(opening, slices.DeleteFunc(slices.Clone(steps[from:until]), sequence.Step.Picture), steps[until:])
	decision.Sequence.ID, decision.Sequence.Metadata.TotalDurationMs = m.nextID(), int(decision.Sequence.Duration().Milliseconds())
	m.playForOperator(decision, "accepted by the operator")
	m.air.current.cast = r.cast
	return nil
}

// lastOf returns a copy of the last step that has one of some intents, or nil.
func lastOf(steps []sequence.Step, intents ...string) *sequence.Step {
	for _, step := range slices.Backward(steps) {
		if slices.Contains(intents, step.Intent) {
			return &step
		}
	}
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
