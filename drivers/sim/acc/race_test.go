package acc

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// raceGrid is a three-minute race, with lap counters that turn early and late.
func raceGrid() *game {
	g := newGame()
	g.stage, g.time, g.length = 2, 0, 180
	for i, c := range g.cars {
		c.dist, c.speed, c.crossedAt, c.counterLag = -0.03-0.01*float64(i), 0, 0, []float64{0.01, -0.01}[i%2]
	}
	return g
}

// script runs the race for one step, and reports whether there is more: 23 passes 7
// for the win, 911 stops to change drivers, and 54 spins and returns to its garage.
func (g *game) script() bool {
	seven, winner, stopper, spinner := g.cars[0], g.cars[1], g.cars[2], g.cars[3]
	t := g.time
	seven.speed, winner.speed, stopper.speed, spinner.speed = 50, 50, 50, 50
	if t > 50 && t < 70 {
		winner.speed = 53
	}
	if stopper.location = 1; stopper.dist > 1.94 && stopper.dist < 2.06 {
		stopper.location, stopper.speed = 2, 14
		if t > 88 && t < 100 {
			stopper.speed, stopper.driver = 0, 1
		}
	}
	if t > 110 {
		spinner.speed = 0
	}
	if t > 118 {
		spinner.dist, spinner.location = 2.98, 2
	}
	switch {
	case t > 245:
		g.stage = 7
	case t > g.length:
		g.stage = 6
	default:
		g.stage = 5
	}
	return t < 250
}

// A follower keeps what a Tracker makes of a race.
type follower struct {
	t       *testing.T
	tracker timing.Tracker
	story   []string
	state   phase.State
	// greenAt and flagAt are frame times, and overtime the phase just before the flag.
	greenAt, flagAt float64
	overtime        phase.Phase
}

func (f *follower) take(u sim.Update) {
	if u.Session != nil {
		must(f.t, f.tracker.SetSession(*u.Session))
	}
	if f.tracker.Restarts(u.Frame) {
		f.t.Fatalf("time stepped back to %v", u.Frame.Time)
	}
	if u.Frame.State != f.state {
		f.state = u.Frame.State
		f.story = append(f.story, string(f.state))
		switch f.state {
		case phase.Racing:
			f.greenAt = u.Frame.Time
		case phase.Checkered:
			f.flagAt, f.overtime = u.Frame.Time, phase.Derive(f.tracker.Snapshot())
		}
	}
	events, err := f.tracker.Update(u.Frame)
	must(f.t, err)
	for _, e := range events {
		if e.Kind != phase.EventFastestLap && e.Kind != phase.EventFlag {
			f.story = append(f.story, strings.TrimSpace(fmt.Sprint(e.Kind, " ", e.Car, " ", e.Other)))
		}
	}
}

func (f *follower) check(opening ...string) {
	equal(f.t, "story", f.story, append(opening, "racing", "start", "pass 23 7", "lead 23 7", "pit-entry 911", "driver-swap 911", "pit-stop 911", "pit-exit 911",
		"incident 54", "checkered", "finish 23", "finish 7", "finish 911", "cooldown", "retirement 54"))
	var result []string
	for _, c := range f.tracker.Snapshot().Cars {
		result = append(result, fmt.Sprint(c.Number, " ", c.Driver, ", stops ", c.Stops))
	}
	equal(f.t, "result", result, []string{
		"23 Zoë Driver23, stops 0", "7 Zoë Driver7, stops 0", "911 Zoë Relief, stops 1", "54 Zoë Driver54, stops 0",
	})
	// Five laps and 80 m at 50 m/s, less the 60 m gained in the pass.
	if took := f.flagAt - f.greenAt; math.Abs(took-200.4) > 0.5 || f.overtime != phase.ClosingLaps {
		f.t.Errorf("the flag fell after %.1f s, in phase %s", took, f.overtime)
	}
}

func TestARaceWithItsFormationLap(t *testing.T) {
	w, f := wire(t, raceGrid(), passwords), &follower{t: t}
	w.onFrame = f.take
	w.run(5)
	w.stage = 3
	for _, c := range w.cars {
		c.speed = 25
	}
	w.run(80)
	for _, c := range w.cars {
		c.dist-- // the formation lap does not count
	}
	for w.script() {
		w.run(stepSec)
	}
	f.check("grid", "pacing")
}
