package loop

import (
	"slices"

	"github.com/director/director/sequence"
)

// lineLifeSec is the age at which a line is too late to speak.
const lineLifeSec = 12

// An Admission is the loop's last word on a step that is about to reach a device.
type Admission int

// The admissions.
const (
	// Refused steps are left out.
	Refused Admission = iota
	// Assumed steps count as performed, though the device is not to be moved.
	Assumed
	// Admitted steps go to the device.
	Admitted
)

// Admit judges a step of a run, or of an [Aside] when r is nil. The status is that of the step's device, as it is now.
func (m *Machine) Admit(r *Run, step sequence.Step, status sequence.Status) Admission {
	a, s := &m.air, &m.set
	switch {
	case r != nil && r != a.current:
		return Refused
	case r != nil && r.silent:
		return Assumed
	case r != nil && step.Picture() && !a.shot.Replay():
		// The car may have pitted or stopped since the sequence was cast.
		gate := sequence.Gate{Rig: s.rig, Style: s.plan.Style, Race: m.clock.race, Story: a.onAir().Story}
		if !gate.Suits(sequence.Shot{}.After(0, &s.rig, step)) {
			return Refused
		}
	}
	switch step.Intent {
	case sequence.IntentAnnounce:
		if s.foreign || r != nil && (status.Speaking || !m.stillTrue(r)) {
			return Refused
		}
	case sequence.IntentSwitchScene, sequence.IntentCompose:
		// The operator may have switched since the last look.
		if s.foreign || status.Manual != s.stage.Serving(step.Intent).Manual {
			return Refused
		}
		if step.Intent == sequence.IntentSwitchScene {
			if a.ourScene = step.Payload.Text("sceneName"); status.Scene == a.ourScene {
				return Assumed
			}
		}
	case sequence.IntentReplay:
		a.offLive = true
	}
	return Admitted
}

// stillTrue reports whether the cars of the story on air stand as they did when its words were written.
func (m *Machine) stillTrue(r *Run) bool {
	story, race := m.air.onAir().Story, &m.clock.race
	if story.Kind == sequence.StoryReplay {
		return true
	}
	for _, number := range story.Cars[:min(2, len(story.Cars))] {
		then, now := r.cast.Car(number), race.Car(number)
		if then == nil || now == nil || then.Place() != now.Place() || then.Status != now.Status && (!then.Status.InPits() || !now.Status.InPits()) {
			return false
		}
	}
	return race.Time-r.cast.Time < lineLifeSec
}

// Performed records how a step that was not refused went.
func (m *Machine) Performed(r *Run, step sequence.Step, err error) {
	a := &m.air
	ours := r != nil && r == a.current
	switch {
	case m.stopped:
	case err != nil && ours:
		a.noteFailure(step.Intent, err)
		m.emit(Warning{"a " + step.Intent + " step failed", err.Error()})
	case err != nil:
	case step.Intent == sequence.IntentAnnounce && ours:
		a.onAir().Spoken = append(a.onAir().Spoken, step.Payload.Text("message"))
	case step.Intent == sequence.IntentReturnToLive:
		a.offLive = a.offLive && r != nil && r.silent
		m.changePicture(r, step)
	case step.Picture():
		m.changePicture(r, step)
	}
}

// changePicture records the shot that a step made. Steps with no wait between them make one shot.
func (m *Machine) changePicture(r *Run, step sequence.Step) {
	a := &m.air
	ours, now, before := r != nil && r == a.current, m.clock.pictureTime(), a.shot
	if ours && r.cutting {
		now = a.shot.Time
	}
	a.shot = a.shot.After(now, &m.set.full, step)
	if step.Intent == sequence.IntentSwitchScene || step.Intent == sequence.IntentCompose {
		m.set.rig.Scene = step.Payload.Text("sceneName")
	}
	if a.current == nil || a.shot.CameraCar == "" && a.shot.Scene == "" || !ours && a.shot.Continues(before) {
		return
	}
	a.shot.RecordingSec = m.set.stage.Serving(sequence.IntentSwitchScene).RecordingSec
	aired := a.onAir()
	if ours && r.cutting {
		aired.Shots = slices.Clip(aired.Shots[:len(aired.Shots)-1])
	}
	aired.Shots = append(aired.Shots, a.shot)
	if ours {
		r.cutting = true
	}
}
