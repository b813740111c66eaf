// Custom rehearses a race with an Executor of its own, which follows the car
// that has gained the most places.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

type climber struct{}

func (climber) Next(_ context.Context, r executor.Request) (sequence.Decision, error) {
	cars := slices.DeleteFunc(slices.Clone(r.Race.Cars), func(c phase.Car) bool { return !c.Status.Watchable() })
	if len(cars) == 0 {
		return sequence.Decision{}, executor.ErrNothingToShow // after any error the built-in rules decide
	}
	car := slices.MaxFunc(cars, func(a, b phase.Car) int { return a.Gained - b.Gained })
	return sequence.Decision{
		Reason: fmt.Sprintf("#%s is %+d since the start", car.Number, car.Gained),
		Sequence: sequence.PortableSequence{Name: "Climber", Steps: []sequence.Step{
			sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car.Number, CamGroup: sequence.CameraTrackside}),
			sequence.NewStep(sequence.IntentWait, sequence.Wait{DurationMs: 15_000}),
		}},
	}, nil
}

func rehearse(ctx context.Context, e director.Executor) ([]sequence.Aired, error) {
	race, err := synthetic.New("sprint", 1)
	if err != nil {
		return nil, err
	}
	return director.Rehearse(ctx, race, &director.Options{
		Control: director.NewLocal(&director.LocalOptions{NewExecutor: func() director.Executor { return e }}),
		// Without this line the reflex would cut to what must be shown, such as the start and the finish.
		Reflex: func(executor.Request) executor.Verdict { return executor.Verdict{} },
	})
}

func main() {
	history, err := rehearse(context.Background(), climber{})
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range history {
		fmt.Printf("%6.1f s  %s\n", a.Start, a.Reason)
	}
	fmt.Print(scorecard.Of(history))
}
