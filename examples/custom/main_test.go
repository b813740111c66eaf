package main

import (
	"context"
	"testing"

	"github.com/director/director/executor"
	"github.com/director/director/sequence"
)

// A witness notes what the climber decided under each id.
type witness map[string]sequence.Decision

func (w witness) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	decision, err := climber{}.Next(ctx, r)
	w[r.ID] = decision
	return decision, err
}

func TestItsDecisionsAreTheOnesAired(t *testing.T) {
	decided := witness{}
	history, err := rehearse(t.Context(), decided)
	if err != nil {
		t.Fatal(err)
	}
	cars := map[string]bool{}
	for _, a := range history {
		decision, found := decided[a.Sequence.ID]
		if !found || a.Fallback != "" {
			t.Fatalf("%s aired at %.1f s, and was not the climber's: %s", a.Sequence.Name, a.Start, a.Fallback)
		}
		car := decision.Sequence.Steps[0].Payload.Text("carNum")
		if len(a.Shots) != 1 || a.Shots[0].Car != car || a.Reason != decision.Reason || a.Ending == sequence.Interrupted {
			t.Errorf("at %.1f s it chose car %s, and %+v aired until %s", a.Start, car, a.Shots, a.Ending)
		}
		cars[car] = true
	}
	if len(history) < 60 || len(cars) < 2 {
		t.Errorf("a 15-minute race had %d sequences on %d cars", len(history), len(cars))
	}
}
