package iracing

import "github.com/director/director/phase/timing"

// A result is a car's line in a session's official results, which iRacing
// renews when the car crosses the line.
type result struct {
	slot             slot
	position         position
	laps             int
	lastSec, bestSec float64
	// out is set when iRacing gives a reason why the car is no longer running.
	out bool
}

func (r *result) set(l line) {
	switch string(l.key) {
	case "CarIdx":
		r.slot = slot(l.int())
	case "Position":
		r.position = position(max(0, l.int()))
	case "LapsComplete":
		r.laps = l.int()
	case "LastTime":
		r.lastSec = max(0, l.number())
	case "FastestTime":
		r.bestSec = max(0, l.number())
	case "ReasonOutId":
		r.out = l.int() != 0
	}
}

// complete adds what the telemetry leaves out, above all for a car that is not in the world.
func (r *result) complete(s *timing.Sample) {
	if s.Position == 0 {
		s.Position = int(r.position)
	}
	if s.LastLapSec == 0 {
		s.LastLapSec = r.lastSec
	}
	if s.BestLapSec == 0 {
		s.BestLapSec = r.bestSec
	}
	if !s.Present {
		s.Laps, s.Retired = max(0, r.laps), r.out
	}
}

// A gridPlace is a car's line in a starting order.
type gridPlace struct {
	slot slot
	// place counts from 1, though iRacing writes it from 0.
	place int
}

func (g *gridPlace) set(l line) {
	switch string(l.key) {
	case "CarIdx":
		g.slot = slot(l.int())
	case "Position":
		g.place = max(0, l.int()+1)
	}
}

// gridPosition returns where a car starts a session, or zero. Each race of a heat
// event has a grid of its own, so there the qualifying results say nothing.
func (s *sessionInfo) gridPosition(session scheduled, car slot) int {
	grid := session.grid
	if len(grid) == 0 && session.kind.IsRace() && !s.heats {
		grid = s.qualifying
	}
	for _, g := range grid {
		if g.slot == car {
			return g.place
		}
	}
	return 0
}
