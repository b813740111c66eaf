package phase_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
)

func TestDerive(t *testing.T) {
	type race = phase.RaceContext
	for name, c := range map[string]struct {
		edit func(*race)
		want phase.Phase
	}{
		"spread out":                 {func(*race) {}, phase.Rhythm},
		"a fight":                    {func(r *race) { r.Cars[2].GapSec = 0.4 }, phase.Action},
		"on the grid":                {func(r *race) { r.State, r.Flags.Caution = phase.Grid, true }, phase.PreGreen},
		"caution on the last lap":    {func(r *race) { r.Flags.Caution, r.LapsRemain = true, 1 }, phase.Caution},
		"slowed with no flag":        {func(r *race) { r.Slowed = true }, phase.Caution},
		"local yellow":               {func(r *race) { r.Flags.Yellow = true }, phase.Rhythm},
		"no lap limit":               {func(r *race) { r.LapsRemain = -1 }, phase.Rhythm},
		"five laps left":             {func(r *race) { r.LeaderLap, r.LapsRemain = 40, 5 }, phase.ClosingLaps},
		"five minutes left":          {func(r *race) { r.TimeRemainSec = 300 }, phase.ClosingLaps},
		"five minutes of ten left":   {func(r *race) { r.TimeRemainSec, r.Session.TotalTimeSec = 300, 600 }, phase.Rhythm},
		"third lap":                  {func(r *race) { r.LeaderLap = 3 }, phase.Opening},
		"first lap of three":         {func(r *race) { r.LeaderLap, r.LapsRemain = 1, 3 }, phase.Opening},
		"second lap of three":        {func(r *race) { r.LeaderLap, r.LapsRemain = 2, 2 }, phase.Rhythm},
		"last lap of three":          {func(r *race) { r.LeaderLap, r.LapsRemain = 3, 1 }, phase.ClosingLaps},
		"the end of practice":        {func(r *race) { r.Session.Type, r.TimeRemainSec = phase.Practice, 30 }, phase.Rhythm},
		"close times in qualifying":  {func(r *race) { r.Session.Type, r.Cars[1].GapSec = phase.Qualify, 0.1 }, phase.Rhythm},
		"one car in for repairs":     {func(r *race) { r.Cars[1].Status = phase.PitStop }, phase.Rhythm},
		"two cars on pit road":       {func(r *race) { r.Cars[1].Status, r.Cars[2].Status = phase.PitStop, phase.PitLane }, phase.PitCycle},
		"close behind a pitting car": {func(r *race) { r.Cars[1].Status, r.Cars[2].GapSec = phase.PitLane, 0.3 }, phase.Rhythm},
	} {
		r := racetest.Board(5, 5, 5)
		c.edit(&r)
		if got := phase.Derive(r); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestALeaderboardShowsFightsWithinAClass(t *testing.T) {
	r := racetest.Board(0.3, 0.4, 0.9, 1.1, 0)
	r.Cars[1].Class = "GT4"
	want := []phase.Battle{{Ahead: "1", Behind: "3", GapSec: 0.7, Place: 1}, {Ahead: "3", Behind: "4", GapSec: 0.9, Place: 3}}
	if diff := cmp.Diff(want, r.Fights()); diff != "" {
		t.Error(diff)
	}
}

func TestIntensityRisesFromCautionToALastLapFight(t *testing.T) {
	caution, quiet, fight, finish := racetest.Board(5), racetest.Board(5), racetest.Board(0.5), racetest.Board(0.1)
	caution.Flags.Caution, finish.LapsRemain = true, 1
	last := -1.0
	for _, r := range []phase.RaceContext{caution, quiet, fight, finish} {
		got := phase.Intensity(r)
		if got <= last || got > 1 {
			t.Errorf("%s: %v after %v", phase.Derive(r), got, last)
		}
		last = got
	}
}

func ExampleDerive() {
	race := phase.RaceContext{Cars: []phase.Car{{Number: "5"}, {Number: "8", GapSec: 0.4}}}
	fmt.Println(phase.Derive(race))
	race.Flags.Caution = true
	fmt.Println(phase.Derive(race))
	// Output:
	// action
	// caution
}
