package scorecard_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor/scorecard"
)

func ExampleRecorder() {
	race, err := synthetic.Custom(synthetic.Options{Cars: 12, Minutes: 4})
	if err != nil {
		log.Fatal(err)
	}
	var recorder scorecard.Recorder
	if _, err := director.Rehearse(context.Background(), race, &director.Options{OnRace: recorder.Race, OnAired: recorder.Aired, NoReplays: true}); err != nil {
		log.Fatal(err)
	}
	if err := recorder.WriteReport(io.Discard); err != nil {
		log.Fatal(err)
	}
	card := recorder.Scorecard()
	fmt.Printf("%d cars, %.0f%% in replay\n", len(card.Race.Cars), *card.Race.ReplayShare)
	// Output: 12 cars, 0% in replay
}
