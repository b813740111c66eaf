package desk

import "github.com/director/director/phase"

// A standing is a car's place in its class.
type standing struct {
	// Place is zero in practice and qualifying until the car has set a time.
	Place int `json:"place,omitempty"`
	// Status is empty for a car that is running.
	Status phase.Status `json:"status,omitempty"`
	// Out is set for a car that will not come back.
	Out bool `json:"out,omitempty"`
	// Provisional is set on a finisher whose place could still change.
	Provisional bool `json:"provisional,omitempty"`
	// Unsure is set while telemetry has lost the car, and its place is a guess.
	Unsure     bool          `json:"unsure,omitempty"`
	NonStarter bool          `json:"nonStarter,omitempty"`
	Penalty    phase.Penalty `json:"penalty,omitempty"`
	// Sanction is what the stewards have ruled. Places allow for it only after the flag.
	Sanction phase.Sanction `json:"sanction,omitzero"`
	// Interval is to the car ahead and Gap to the leader. Outside a race they compare best laps.
	Interval float64 `json:"interval,omitempty"`
	Gap      float64 `json:"gap,omitempty"`
	LapsDown int     `json:"lapsDown,omitempty"`
}

// standingsOf returns the standing of each of r.Cars, in their order.
func standingsOf(r *phase.RaceContext) []standing {
	all, started := make([]standing, len(r.Cars)), *r
	// On the grid the order is all that is wanted of the result.
	if started.State = phase.Racing; len(r.Cars) == 0 {
		return all
	}
	gapAhead := map[string]float64{}
	for i, p := range started.Result().Cars {
		c, s := &r.Cars[i], &all[i]
		*s = standing{Out: p.Out, Provisional: p.Provisional, Unsure: c.Unsure, NonStarter: p.NonStarter, Penalty: c.Penalty, Sanction: phase.SanctionOf(r.Rulings, c.Number)}
		if r.Session.Type.IsRace() || c.BestLapSec > 0 {
			s.Place = p.ClassPosition
		}
		if !c.Status.Running() {
			s.Status = c.Status
		}
		switch {
		case s.Place <= 1:
		case !r.Session.Type.IsRace():
			s.Interval, s.Gap, gapAhead[c.Class] = round(p.GapSec-gapAhead[c.Class], 3), round(p.GapSec, 3), p.GapSec
		case !r.State.BeforeStart():
			s.Interval, s.Gap, s.LapsDown = round(c.ClassGapSec, 3), round(p.GapSec, 3), p.LapsDown
		}
	}
	return all
}
