package words

import (
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
)

// Chasing is the cue for a chase, which may be nil.
func Chasing(c *forecast.Chase) Cue {
	if c == nil {
		return Cue{}
	}
	return Cue{Topic: "chase", Cars: []string{c.Car, c.Target}, Place: c.Place, Count: max(2, c.Laps), Sec: c.Gaps[len(c.Gaps)-1], Facts: map[string]string{"margin": margin(max(0.1, c.GainSec))}}
}

// NetLeader is the cue for a round of stops, which may be nil, in which the car in front has yet to stop.
func NetLeader(race *phase.RaceContext, s *forecast.Strategy) Cue {
	if s == nil {
		return Cue{}
	}
	front, net := race.Car(s.ToStop[0]), race.Car(s.Order[0])
	switch {
	case front == nil || net == nil || front.Place() != 1 || !front.Status.Running():
		return Cue{}
	case front == net:
		return Cue{Topic: "stop-in-hand", Cars: []string{front.Number}, Count: int(s.CostSec + 0.5)}
	case slices.Contains(s.ToStop, net.Number):
		return Cue{}
	}
	return Cue{Topic: "net-leader", Cars: []string{net.Number, front.Number}, Count: int(s.CostSec + 0.5)}
}
