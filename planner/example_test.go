package planner_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// A plan holds the templates that suit a session, and that the rig can play.
// director.NewRig makes a Rig from real devices.
func ExampleBuiltin() {
	var brief planner.Brief
	brief.Session.Type = phase.Qualify
	_, err := planner.Builtin{}.Plan(context.Background(), brief)
	fmt.Println("with no camera:", errors.Is(err, planner.ErrNoTemplate))

	brief.Rig.Capabilities.CameraGroups = sim.UsualCameras()
	brief.Rig.Capabilities.Intents = []sequence.Capability{{Intent: sequence.IntentShowLiveCam, Active: true}}
	plan, err := planner.Builtin{}.Plan(context.Background(), brief)
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"Hot Lap", "Race Start"} {
		fmt.Println(name, slices.ContainsFunc(plan.Templates, func(t sequence.Template) bool { return t.Name == name }))
	}
	// Output:
	// with no camera: true
	// Hot Lap true
	// Race Start false
}
