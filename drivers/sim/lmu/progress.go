package lmu

import (
	"math"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const (
	// Within byTheLine of a lap from the line, the game's counter and its distance may be on different laps.
	byTheLine = 0.1
	// After unseenSec, nothing says how often a car has crossed the line but the counter.
	unseenSec = 10
	topSpeed  = 110 // m/s
	// standingM is less than a car moves between two readings at a walking pace.
	standingM = 0.1
	mostLaps  = 100_000
)

// A moment is what a car's row is read against.
type moment struct {
	time, lengthM     float64
	race, beforeStart bool
}

// progress is where a car is, with laps that turn exactly where its distance does.
type progress struct {
	laps int
	pct  float64
	at   float64
	// counting is set while the laps are known well enough to count on from them across the line.
	counting bool
	// behindStart is set until the first crossing, for which the game counts no lap.
	behindStart bool
	inLane      bool
}

func (p *progress) follow(r *row, m moment) {
	counter, pct := upTo(r.Laps, mostLaps), r.DistanceM/m.lengthM
	pct -= math.Floor(pct)
	step := math.Remainder(pct-p.pct, 1)
	gap := m.time - p.at
	p.counting = p.counting && gap < unseenSec && math.Abs(step)*m.lengthM < topSpeed*(gap+1)
	p.behindStart = pct > 0.5 && (m.beforeStart || p.behindStart && counter == 0)
	switch {
	case r.InGarage: // where the distance means nothing
		p.laps, p.counting, p.behindStart = counter, false, counter == 0
	case p.behindStart:
		p.laps, p.counting = -1, true
	case m.beforeStart:
		p.laps, p.counting = 0, true
	case pct > byTheLine && pct < 1-byTheLine:
		p.laps, p.counting = counter, true
	case p.counting:
		p.laps = max(-1, p.laps+int(math.Round(p.pct+step-pct)))
	case pct > 0.5 && r.LapBeganAt > 0 && (m.time-r.LapBeganAt)*topSpeed < m.lengthM/2:
		p.laps, p.counting = counter-1, true // the lap is too young for the car to have come so far
	default:
		p.laps, p.counting = counter, pct > 0.5 // past the line, the counter may have yet to turn
	}
	// Either sign of pit road can be missing for a remote car, and both during a swap. EXITING lingers, so it starts no visit.
	stays := r.PitState == "EXITING" || math.Abs(step)*m.lengthM < standingM
	p.inLane = r.Pitting || r.PitState == "ENTERING" || r.PitState == "STOPPED" || p.inLane && stays
	p.pct, p.at = pct, m.time
}

// sample reports the car, and uses up its contact.
func (c *car) sample(m moment) timing.Sample {
	r := &c.row
	s := timing.Sample{LastLapSec: upTo(r.LastLapSec, longestSec), BestLapSec: upTo(r.BestLapSec, longestSec), Retired: r.retired(), Accident: c.hit}
	c.hit = false
	switch {
	case r.disqualified():
		s.Penalty = phase.Disqualified
	case r.Penalties > 0 && !r.finished():
		s.Penalty = phase.BlackFlag
	}
	if !c.listed {
		return s
	}
	counter := upTo(r.Laps, mostLaps)
	s.Position, s.Laps = upTo(r.Position, timing.MaxCars), counter
	if s.Present = !r.InGarage; s.Present {
		s.Laps, s.Pct, s.Pit = c.laps, c.pct, c.inLane
		s.OffTrack = !s.Pit && r.EdgeM != 0 && math.Abs(r.LateralM) > math.Abs(r.EdgeM)
		// While the counter is on another lap, so is the ruling.
		s.Invalid = !m.beforeStart && c.laps == counter && (r.LapCounts == "COUNT_LAP_ONLY" || r.LapCounts == "COUNT_NEITHER")
	}
	// The status comes with the counter, which may be ahead of the car. It stands still from then on.
	if s.Finished = m.race && r.finished() && s.Laps >= counter; s.Finished {
		s.Laps = counter
	}
	return s
}
