package loop

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

// chosenMs is how long a shot that the operator has chosen stays, unless it is held.
const chosenMs = 15_000

// Camera cuts to a camera, given by role or name, on a car or with "" on the car on air.
// On the car on air, a hold, a replay or an interview goes on.
func (m *Machine) Camera(car, camera string) error {
	a, rig := &m.air, &m.set.rig
	if len(rig.CamerasFor(camera)) == 0 {
		var names []string
		for _, g := range rig.Capabilities.CameraGroups {
			names = append(names, g.Name)
		}
		return fmt.Errorf("this track has no camera %q%s", text.Line(camera, 40), text.Suggest(camera, names))
	}
	shown := m.State(false).Program
	if car = cmp.Or(car, shown.Car, shown.CameraCar); car == "" {
		return errors.New("no car is on air; name one")
	}
	ours := a.current != nil && !a.current.silent
	same := ours && (car == shown.Car || car == shown.CameraCar)
	if err := m.findCar(car, !same || !shown.Replay()); err != nil {
		return err
	}
	s, err := m.oneShot(car, camera)
	if err != nil {
		return err
	}
	cut := *lastOf(s.Steps, sequence.IntentShowLiveCam)
	if same && (shown.Replay() || a.interviewing()) {
		m.emit(Aside{[]sequence.Step{cut}})
		return nil
	}
	story, heldUntil := m.storyOf(car), m.desk.heldUntil
	if ours && slices.Contains(a.onAir().Story.Cars, car) && !shown.Replay() {
		story = a.onAir().Story
	}
	s.Name = "Chosen Camera"
	m.playForOperator(sequence.Decision{Sequence: s, Story: story, Time: m.clock.pictureTime(), Phase: m.phase()}, "chosen by the operator")
	if same {
		m.desk.heldUntil = heldUntil
	}
	return nil
}

// oneShot is a sequence of one shot that has passed the gate. It fails where the gate would have put another camera.
func (m *Machine) oneShot(car, camera string) (sequence.PortableSequence, error) {
	r := m.request()
	gate := r.Gate(sequence.Story{}, sequence.DurationRange{})
	gate.Style.Openings, gate.Style.FavouriteCameras = nil, nil
	s, faults, err := gate.Sanitize(sequence.PortableSequence{ID: m.nextID(), Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: camera}),
		sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: chosenMs}),
	}})
	if len(faults) > 0 {
		return s, faults[0].Err
	}
	return s, err
}

func (a *air) interviewing() bool { return a.current != nil && a.current.interview != "" }

// Interview stays on a car, with the voice silent, until the operator ends that. With "" it ends it.
func (m *Machine) Interview(car string) error {
	if car == "" {
		if m.air.interviewing() {
			m.end(sequence.Completed)
			m.editor.forget()
		}
		return nil
	}
	if err := m.findCar(car, false); err != nil {
		return err
	}
	// A driver who has left the car is heard over a view of the circuit.
	subject, camera := car, sequence.CameraTrackside
	if m.findCar(car, true) != nil {
		subject, camera = cmp.Or(m.air.program().CameraCar, car), sequence.CameraScenic
	}
	s, err := m.oneShot(subject, camera)
	// Any camera that the gate puts instead will do.
	if err != nil && s.Metadata.TotalDurationMs == 0 {
		return err
	}
	s.Name = "Interview"
	story := sequence.Story{Kind: sequence.StoryField, Cars: []string{car}}
	m.playForOperator(sequence.Decision{Sequence: s, Story: story, Time: m.clock.pictureTime(), Phase: m.phase()}, "an interview")
	m.air.current.interview, m.air.current.extended = car, true
	return nil
}
