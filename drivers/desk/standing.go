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
	// Interval is to the car ahead and Gap to the leader. Outside a race they compare best laps.
	Interval float64 `json:"interval,omitempty"`
	Gap      float64 `json:"gap,omitempty"`
	LapsDown int     `json:"lapsDown,omitempty"`
}

// standingsOf returns the standing of each of r.Cars, in their order.
func standingsOf(r *phase.RaceContext) []standing {
	type class struct {
		leader, last *phase.Car
		count        int
		gap          float64
	}
	classes := map[string]class{}
	all := make([]standing, len(r.Cars))
	for i := range r.Cars {
		c, s := &r.Cars[i], &all[i]
		k := classes[c.Class]
		k.count++
		switch {
		case k.leader == nil:
			k.leader = c
		case !r.Session.Type.IsRace():
			if c.BestLapSec > 0 && k.last.BestLapSec > 0 {
				s.Interval, s.Gap = round(c.BestLapSec-k.last.BestLapSec, 3), round(c.BestLapSec-k.leader.BestLapSec, 3)
			}
		case !r.State.BeforeStart():
			k.gap += c.ClassGapSec
			s.Interval, s.Gap, s.LapsDown = round(c.ClassGapSec, 3), round(k.gap, 3), c.LapsDown
		}
		if r.Session.Type.IsRace() || c.BestLapSec > 0 {
			s.Place = k.count
		}
		if s.Out, s.Provisional = c.Out, c.Provisional; !c.Status.Running() {
			s.Status = c.Status
		}
		k.last = c
		classes[c.Class] = k
	}
	return all
}
