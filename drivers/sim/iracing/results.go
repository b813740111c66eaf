package iracing

import (
	"bytes"
	"cmp"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const (
	// resultsLagSec is the longest that the results are expected to trail the telemetry.
	resultsLagSec = 10
	// outDisqualified is a ReasonOutId.
	outDisqualified = 29
)

// A result is a car's line in a session's official results, which iRacing
// renews when the car crosses the line.
type result struct {
	slot             slot
	position         position
	laps             int
	lastSec, bestSec float64
	// out is set when iRacing gives a reason why the car is no longer running.
	out, disqualified bool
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
		r.lastSec = lapTime(l.number())
	case "FastestTime":
		r.bestSec = lapTime(l.number())
	case "ReasonOutId":
		r.out, r.disqualified = l.int() != 0, r.disqualified || l.int() == outDisqualified
	case "ReasonOutStr":
		r.disqualified = r.disqualified || bytes.HasPrefix(l.value, []byte("DQ")) || l.is("Disqualified")
	}
}

// A figure is a number that iRacing gives twice: at once in the telemetry, and
// seconds later in the results, where its rulings count.
type figure struct {
	live, official float64
	// known is set once the telemetry has given it.
	known bool
	// aheadUntil is when the results must have caught up with the telemetry's last change.
	aheadUntil float64
}

func (f *figure) setLive(live, now float64) {
	if f.known && live != f.live {
		f.aheadUntil = now + resultsLagSec
	}
	f.live, f.known = live, true
}

// ahead takes the results' number, and reports whether the telemetry's is the newer.
func (f *figure) ahead(official, now float64) bool {
	if official != f.official {
		f.official, f.aheadUntil = official, 0
	}
	return now < f.aheadUntil
}

// rule puts the official results into a car's sample, where they outrank the telemetry or fill its gaps.
func (p *presence) rule(s *timing.Sample, f *timing.Frame, race, saved bool) {
	r, flagged := p.result, f.State == phase.Checkered || f.State == phase.Cooldown
	// A saved replay has the final results from its first frame. Outside
	// a race, the laps that are under way at the flag still count.
	if saved && (!race || !flagged) && f.State != phase.Cooldown {
		r = result{}
	}
	// The telemetry has no lap times for a car that is not in the world.
	if s.Present || s.BestLapSec > 0 {
		p.best.setLive(s.BestLapSec, f.Time)
	}
	s.BestLapSec = p.best.live
	justSet := p.best.ahead(r.bestSec, f.Time) && s.BestLapSec > 0 && (r.bestSec == 0 || s.BestLapSec < r.bestSec)
	if !saved || f.State == phase.Cooldown {
		if p.scored && !justSet {
			s.BestLapSec = r.bestSec
		}
		s.LastLapSec = cmp.Or(s.LastLapSec, r.lastSec)
	}
	p.place.setLive(float64(s.Position), f.Time)
	justMoved := p.place.ahead(float64(r.position), f.Time) && !saved
	if s.Position == 0 || flagged && r.position > 0 && !justMoved {
		s.Position = int(r.position)
	}
	if r.disqualified {
		s.Penalty = phase.Disqualified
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
