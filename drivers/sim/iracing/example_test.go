package iracing_test

import (
	"context"
	"log"

	"github.com/director/director/drivers/sim/iracing"
	"github.com/director/director/sequence"
)

// This waits for iRacing and then cuts to car 007.
func ExampleNew() {
	ctx := context.Background()
	s, err := iracing.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	if _, err = s.Next(ctx); err == nil {
		err = s.Do(ctx, sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: "007", CamGroup: "TV1"}))
	}
	if err != nil {
		log.Print(err)
	}
}
