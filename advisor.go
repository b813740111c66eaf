package director

import (
	"cmp"
	"context"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/internal/loop"
	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// An Advisor suggests shots to a tool that works its own cameras. It has no
// devices and no goroutines, and suggests no replays. The zero Advisor is ready
// to use, by one goroutine; set its fields before the first frame.
type Advisor struct {
	Config Config
	Seed   uint64

	loop  *loop.Machine
	stage *stage.Stage
	// run is being suggested, with steps left to play from waited on.
	run    *loop.Run
	steps  []sequence.Step
	waited time.Duration
	shot   Suggestion
}

// Advice is what one frame brought.
type Advice struct {
	// Events became certain with this frame.
	Events []phase.Event
	// Shot is what to show now. It has no Car while there is nothing to show.
	Shot Suggestion
	// Cut is set when Shot is new with this frame.
	Cut bool
	// Problem says what is wrong with the telemetry, and how to mend it. It is usually empty.
	Problem string
}

// A Suggestion is one shot.
type Suggestion struct {
	// Car is the one to point the camera at, and Story says who else is in it.
	Car   string
	Story sequence.Story
	// Role is a camera role, such as sequence.CameraTrackside, and Camera a camera of the session that has it.
	Role, Camera string
	// Hold is its planned length. Later advice may cut it short or keep it longer.
	Hold   time.Duration
	Reason string
}

// Advise takes the next frame, with the session at first and whenever it changes.
func (a *Advisor) Advise(u sim.Update) (Advice, error) {
	if a.loop == nil {
		a.stage = stage.New(stage.WithCamera(nil))
		a.loop = loop.New(a.stage, loop.Options{NoReplays: true, Seed: a.Seed, Speed: 1, Reflex: executor.Reflex})
		a.loop.Configure(a.Config.Setup, a.Config.Style)
		a.loop.Refit()
	}
	var advice Advice
	before := a.shot
	at, err := a.loop.Frame(u)
	for more := err == nil; more; more = a.loop.Now() < at {
		look, skipped := a.loop.Advance(at)
		if err = cmp.Or(skipped, err); look {
			a.loop.Look(false, false)
			a.carryOut(&advice)
		}
		a.loop.Step()
		a.carryOut(&advice)
	}
	if a.run == nil {
		a.shot = Suggestion{}
	}
	advice.Problem = a.loop.Troubles().Telemetry
	advice.Shot, advice.Cut = a.shot, a.shot.Car != "" && (a.shot.Car != before.Car || a.shot.Camera != before.Camera)
	return advice, err
}

// carryOut does the loop's bidding at once: the rules answer, and the steps reach no device.
func (a *Advisor) carryOut(advice *Advice) {
	for effect := a.loop.NextEffect(); effect != nil; effect = a.loop.NextEffect() {
		switch e := effect.(type) {
		case loop.Play:
			a.run, a.steps, a.waited = e.Run, e.Sequence.Steps, 0
			a.playShot()
		case loop.Wake:
			a.playShot()
		case loop.Cancel:
			a.run = nil
		case loop.Ask:
			a.loop.Answered(executor.Rules{}.Next(context.Background(), e.Request))
			a.loop.Step()
		case loop.CheckIn:
			// An empty plan leaves the built-in one on air.
			a.loop.CheckedIn(sequence.Plan{}, nil)
			a.loop.Step()
		case loop.Report:
			a.loop.Reported(e.Batch, true, nil)
		case loop.Happened:
			advice.Events = append(advice.Events, e.Events...)
		}
	}
}

// playShot performs the steps up to the next wait.
func (a *Advisor) playShot() {
	for len(a.steps) > 0 {
		step := a.steps[0]
		a.steps = a.steps[1:]
		if step.Intent != sequence.IntentWait {
			if a.loop.Admit(a.run, step, sequence.Status{}) != loop.Refused {
				a.loop.Performed(a.run, step, nil)
			}
			continue
		}
		a.waited += step.Wait()
		a.loop.Waiting(a.run, a.waited)
		s := a.loop.State(false)
		aired := s.OnAir
		a.shot = Suggestion{
			Car: s.Shot.CameraCar, Story: aired.Story, Role: s.Rig.RoleOf(s.Shot.Camera), Camera: s.Shot.Camera, Hold: step.Wait(), Reason: aired.Reason,
		}
		return
	}
	a.loop.Finished(a.run, sequence.Result{})
}
