package racecontrol_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

type executorFunc func(context.Context, executor.Request) (sequence.Decision, error)

func (f executorFunc) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	return f(ctx, r)
}

func TestGuidanceFromASlowServerDoublesAQuietCarsAirtime(t *testing.T) {
	// Each answer takes 3 s. It is the rules' own, so only its guidance can favour a car.
	airtime := func(guidance sequence.Guidance) (cars []scorecard.CarShare) {
		synctest.Test(t, func(t *testing.T) {
			s := newSite(t, &racecontrol.Options{NewExecutor: func() director.Executor {
				return executorFunc(func(ctx context.Context, r executor.Request) (sequence.Decision, error) {
					time.Sleep(3 * time.Second)
					d, err := executor.Rules{}.Next(ctx, r)
					d.By, d.Guidance = "slow", guidance
					return d, err
				})
			}})
			race, err := racegen.Custom(racegen.Options{Seed: 1, Cars: 12, Laps: 8, Hz: 4})
			check(t, err)
			score := &scorecard.Recorder{}
			d, err := director.New(sim.Paced(race, 1), &director.Options{
				Control: s.client(s.newSession(nil), client.Options{}), OnRace: score.Race, OnAired: score.Aired,
			})
			check(t, err)
			check(t, d.Run(t.Context()))
			cars = score.Scorecard().Race.Cars
		})
		return cars
	}
	before := airtime(sequence.Guidance{})
	// The quiet car is the least seen of those that are seen at all, so that doubling means something.
	before = slices.DeleteFunc(before, func(c scorecard.CarShare) bool { return c.Seconds < 10 })
	quiet := before[len(before)-1]
	after := airtime(sequence.Guidance{Cars: []sequence.CarWeight{{Car: quiet.Number, Weight: 10}}})
	guided := after[slices.IndexFunc(after, func(c scorecard.CarShare) bool { return c.Number == quiet.Number })]
	t.Logf("#%s had %.0f s (%.1f%%), and with guidance %.0f s (%.1f%%)", quiet.Number, quiet.Seconds, quiet.Share, guided.Seconds, guided.Share)
	if guided.Seconds < 2*quiet.Seconds {
		t.Error("its airtime is not doubled")
	}
}

func TestGuidanceAndOwnStoriesCrossTheWire(t *testing.T) {
	given := sequence.Guidance{Templates: []string{"from-the-executor"}}
	var asked executor.Request
	s := newSite(t, &racecontrol.Options{NewExecutor: func() director.Executor {
		return executorFunc(func(_ context.Context, r executor.Request) (sequence.Decision, error) {
			asked = r
			return sequence.Decision{Guidance: given}, errors.New("no sequence today")
		})
	}})
	c := s.client(s.newSession(nil), client.Options{})
	brief := rigBrief()
	checkIn(t, c, brief)
	r := executor.Request{
		ID: "a", Rig: brief.Rig, Guidance: sequence.Guidance{Cars: []sequence.CarWeight{{Car: "33", Weight: 5}}},
		CustomStories: []sequence.Story{{Kind: "custom:damage", Cars: []string{"4"}, Score: 1, Facts: map[string]string{"part": "wing"}}},
	}
	r.Race.Cars = []phase.Car{{Number: "4", Position: 1, Status: phase.Running}, {Number: "33", Position: 2, Status: phase.Running}}
	d, err := c.Next(t.Context(), r)
	check(t, err)
	if diff := cmp.Diff([]any{r.Guidance, r.CustomStories, given}, []any{asked.Guidance, asked.CustomStories, d.Guidance}); diff != "" || d.Fallback != "no sequence today" {
		t.Errorf("the fallback is %q: %s", d.Fallback, diff)
	}
}
