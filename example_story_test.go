package director_test

import (
	"context"
	"fmt"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A program adds a story that only it knows of, with a template that tells it.
func Example_ownStory() {
	damage := director.PortableSequence{ID: "damage", Name: "Damage", Steps: []sequence.Step{
		sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "${targetDriver}", CamGroup: sequence.CameraChase}),
		sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: "Car ${target.number} has a broken ${part}."}),
		sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 12000}),
	}}
	damage.Metadata.Applicability.Conditions.Stories = []sequence.StoryKind{"custom:damage"}
	stories := func(race phase.RaceContext) []sequence.Story {
		if race.Time < 200 { // a real program would ask the simulator
			return nil
		}
		return []sequence.Story{{Kind: "custom:damage", Cars: []string{"07"}, Score: 500, Facts: map[string]string{"part": "wing"}}}
	}
	race, err := synthetic.New("sprint", 1)
	if err != nil {
		log.Fatal(err)
	}
	history, err := director.Rehearse(context.Background(), race, &director.Options{Library: []director.PortableSequence{damage}, Stories: stories})
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range history {
		if a.Story.Kind == "custom:damage" {
			fmt.Printf("%s, %s: %s\n", a.Sequence.Name, a.Ending, a.Spoken[0])
		}
	}
	// Output: Damage, completed: Car 07 has a broken wing.
}
