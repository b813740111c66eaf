package director

import (
	"context"
	"slices"

	"github.com/director/director/sequence"
)

// lineLifeSec is the age at which a line is too late to speak.
const lineLifeSec = 12

// A tap lets the Director veto each step at the last moment, and see what it did.
type tap struct {
	sequence.Device
	d *Director
}

func (t tap) Do(ctx context.Context, step sequence.Step) error {
	d := t.d
	r, _ := ctx.Value(runKey{}).(*run)
	d.mu.Lock()
	admitted, needed := d.admit(r, step, t.Status())
	d.mu.Unlock()
	var err error
	if needed {
		err = t.Device.Do(ctx, step)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case err == nil && admitted:
		d.performed(r, step)
	case err != nil && r != nil && r == d.current:
		d.onAir().Failed = append(d.onAir().Failed, describe(step.Intent, err))
		d.opts.Logger.Warn("step failed", "intent", step.Intent, "cause", err)
	}
	return err
}

// admit reports whether a step may count as done, and whether its device must act for that.
func (d *Director) admit(r *run, step sequence.Step, status sequence.Status) (admitted, needed bool) {
	if r != nil && (r != d.current || r.silent) {
		return r == d.current, false
	}
	if r != nil && step.Picture() && !d.shot.Replay() {
		// The car may have pitted or stopped since the sequence was cast.
		gate := sequence.Gate{Rig: d.rig, Style: d.plan.Style, Race: d.race, Story: d.onAir().Story}
		if !gate.Suits(sequence.Shot{}.After(0, &d.rig, step)) {
			return false, false
		}
	}
	switch step.Intent {
	case sequence.IntentAnnounce:
		admitted = !d.foreign && (r == nil || !status.Speaking && d.stillTrue(r))
		return admitted, admitted
	case sequence.IntentSwitchScene, sequence.IntentCompose:
		// The operator may have switched since the last look.
		if d.foreign || status.Manual != d.stage.Serving(step.Intent).Manual {
			return false, false
		}
		if step.Intent == sequence.IntentSwitchScene {
			d.ourScene = step.Payload.Text("sceneName")
			return true, status.Scene != d.ourScene
		}
	case sequence.IntentReplay:
		d.offLive = true
	}
	return true, true
}

// stillTrue reports whether the cars of the story on air stand as they did when its words were written.
func (d *Director) stillTrue(r *run) bool {
	story := d.onAir().Story
	if story.Kind == sequence.StoryReplay {
		return true
	}
	for _, number := range story.Cars[:min(2, len(story.Cars))] {
		then, now := r.cast.Car(number), d.race.Car(number)
		if then == nil || now == nil || then.Place() != now.Place() || then.Status != now.Status && (!then.Status.InPits() || !now.Status.InPits()) {
			return false
		}
	}
	return d.race.Time-r.cast.Time < lineLifeSec
}

// performed records a step that a device took.
func (d *Director) performed(r *run, step sequence.Step) {
	if d.stopped {
		return
	}
	ours := r != nil && r == d.current
	if step.Intent == sequence.IntentAnnounce && ours {
		d.onAir().Spoken = append(d.onAir().Spoken, step.Payload.Text("message"))
	}
	if step.Intent == sequence.IntentReturnToLive && (r == nil || !r.silent) {
		d.offLive = false
	} else if !step.Picture() && step.Intent != sequence.IntentReturnToLive {
		return
	}
	now := d.pictureTime()
	if ours && r.cutting {
		now = d.shot.Time
	}
	before := d.shot
	d.shot = d.shot.After(now, &d.full, step)
	if step.Intent == sequence.IntentSwitchScene || step.Intent == sequence.IntentCompose {
		d.rig.Scene = step.Payload.Text("sceneName")
	}
	if d.current == nil || d.shot.CameraCar == "" && d.shot.Scene == "" || !ours && d.shot.Continues(before) {
		return
	}
	d.shot.RecordingSec = d.stage.Serving(sequence.IntentSwitchScene).RecordingSec
	a := d.onAir()
	if ours && r.cutting {
		a.Shots = slices.Clip(a.Shots[:len(a.Shots)-1])
	}
	a.Shots = append(a.Shots, d.shot)
	if ours {
		r.cutting = true
	}
}
