package director_test

import (
	"context"
	"fmt"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// printCamera is a Device that prints its first cut, and then calls done.
type printCamera struct{ done func() }

func (printCamera) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam)
}

func (printCamera) Status() sequence.Status {
	return sequence.Status{Name: "camera", Connected: true, Cameras: sim.UsualCameras()}
}

func (c printCamera) Do(_ context.Context, step sequence.Step) error {
	fmt.Println("cut to car", step.Payload.Text("carNum"))
	c.done()
	return nil
}

// A Planner, an Executor and a Runner, with no Director around them.
func ExampleNewRig() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	devices := []sequence.Device{printCamera{stop}}
	rig := director.NewRig(devices, timing.Session{}, sequence.Setup{})

	plan, err := planner.Builtin{}.Plan(ctx, planner.Brief{Rig: rig})
	if err != nil {
		log.Fatal(err)
	}
	race := phase.RaceContext{Cars: []phase.Car{{Number: "12"}, {Number: "07", GapSec: 8}}}
	decision, err := executor.Rules{}.Next(ctx, executor.Request{Race: race, Plan: plan, Rig: rig})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Reason)
	// This camera stops the run at its first cut. A real one would play for some 20 seconds.
	_, err = sequence.NewRunner(devices, nil).Run(ctx, decision.Sequence, sequence.WallClock())
	fmt.Println(err)
	// Output:
	// #12 leads
	// cut to car 12
	// context canceled
}
