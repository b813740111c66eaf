package loop

import (
	"slices"

	"github.com/director/director/sequence"
)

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
	case r != nil && step.Picture() && !a.shot.Replay() && (r.waits > 0 || a.onAir().By != sequence.ByOperator):
		// The car may have pitted or stopped since the sequence was cast. The shot that the operator has just chosen stands.
		gate := sequence.Gate{Rig: s.rig, Style: s.plan.Style, Race: m.clock.race, Story: a.onAir().Story}
		if !gate.Allows(sequence.Shot{}.After(0, &s.rig, step)) {
			return Refused
		}
	}
	if r != nil && r.silent {
		return Assumed
	}
	switch step.Intent {
	case sequence.IntentAnnounce:
		if s.foreign || a.interviewing() {
			return Refused
		}
		if r != nil {
			return m.admitLine(r, step, status)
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

// Performed records how a step that was not refused went.
func (m *Machine) Performed(r *Run, step sequence.Step, err error) {
	a := &m.air
	ours := r != nil && r == a.current
	switch {
	case m.stopped:
	case err != nil && ours:
		if a.noteFailure(step.Intent, err); step.Intent == sequence.IntentAnnounce {
			m.leaveUnspoken(step.Payload.Text("message"), "the voice failed")
		}
		m.emit(Warning{"a " + step.Intent + " step failed", err.Error()})
	case err != nil && r == nil && step.Intent == sequence.IntentAnnounce:
		m.leaveUnspoken(step.Payload.Text("message"), "the voice failed")
		m.emit(Warning{"a line could not be spoken", err.Error()})
	case err != nil:
	case step.Intent == sequence.IntentAnnounce && (ours || r == nil && a.current != nil):
		m.takeVoice(step)
		aired := a.onAir()
		aired.Spoken, aired.SpokenAt = append(aired.Spoken, step.Payload.Text("message")), append(aired.SpokenAt, m.clock.pictureTime())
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
	shot := &a.shot
	if !ours {
		shot = a.program()
	}
	*shot = shot.After(now, &m.set.full, step)
	if (step.Intent == sequence.IntentSwitchScene || step.Intent == sequence.IntentCompose) && (r == nil || !r.silent) {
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
