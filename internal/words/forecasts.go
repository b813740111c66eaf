package words

import (
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
)

// Chasing is the cue for a chase, which may be nil.
func Chasing(c *forecast.Chase) Cue {
	if c == nil {
		return Cue{}
	}
	return Cue{Topic: "chase", Cars: []string{c.Car, c.Target}, Place: c.Place, Count: max(2, c.Laps), Sec: c.GainSec}
}

// NetLeader is the cue for a round of stops, which may be nil, in which the car in front has yet to stop.
func NetLeader(race *phase.RaceContext, s *forecast.Strategy) Cue {
	// Within closeSec a stop could go either way, and twice that is asked of a car that has yet to make one.
	const closeSec = 1.5
	if s == nil || s.LeadSec < closeSec || len(s.ToStop) == 0 || len(s.Order) == 0 {
		return Cue{}
	}
	front, net := race.Car(s.ToStop[0]), race.Car(s.Order[0])
	switch {
	case front == nil || net == nil || front.Place() != 1 || !front.Status.Running():
		return Cue{}
	case front == net && s.LeadSec > 2*closeSec:
		return Cue{Topic: "stop-in-hand", Cars: []string{front.Number}}
	case slices.Contains(s.ToStop, net.Number):
		return Cue{}
	}
	return Cue{Topic: "net-leader", Cars: []string{net.Number, front.Number}}
}

// A promise is a forecast that was spoken, and is to be answered by a time.
type promise struct {
	Cue
	by float64
}

// outcome says how a forecast ended. One that a stop or a caution has overtaken is dropped.
func (n *newsroom) outcome() (cue Cue) {
	n.promised = slices.DeleteFunc(n.promised, func(p promise) bool {
		car, late := n.Race.Car(p.Cars[0]), n.Race.Time > p.by
		switch {
		case cue.Topic != "":
			return false
		case car == nil || !n.underWay() || car.Unsure:
			return true
		case p.Topic == "chase":
			var settled bool
			cue, settled = n.chaseOutcome(car, n.Race.Car(p.Cars[1]), late)
			return settled
		case !car.Status.Running() || car.StatusSec < rejoinedSec:
			return late
		case car.StatusSec < 6*rejoinedSec:
			cue = Cue{Topic: map[bool]string{true: "rejoin-as-forecast", false: "rejoin-unlike-forecast"}[car.Place() == p.Place], Cars: p.Cars, Place: p.Place}
		}
		return true
	})
	return cue
}

// rejoinedSec after the pit exit, a car has found its place.
const rejoinedSec = 5

func (n *newsroom) chaseOutcome(car, target *phase.Car, late bool) (cue Cue, settled bool) {
	switch {
	case target == nil || !car.Status.Running() || !target.Status.Running() || n.Race.Neutralised() || car.Place() != target.Place()+1:
		return Cue{}, true
	case car.ClassGapSec < 1:
		return About("chase-caught", car.Number, target.Number), true
	case late && n.Outlook.Chase(car.Number) == nil && car.ClassGapSec > 2:
		return Cue{Topic: "chase-off", Cars: []string{car.Number, target.Number}, Sec: car.ClassGapSec}, true
	}
	return Cue{}, false
}

// matters reports whether a car is on air, featured, or within some places of the front of its class.
func (n *newsroom) matters(car *phase.Car, places int) bool {
	return car != nil && (car.Place() <= places || n.featured(car.Number) || slices.Contains(n.onAir, car.Number))
}

func (n *newsroom) chase() Cue {
	for i := range n.Outlook.Chases {
		c := &n.Outlook.Chases[i]
		open := slices.ContainsFunc(n.promised, func(p promise) bool { return p.Cars[0] == c.Car })
		if car := n.Race.Car(c.Car); !open && n.matters(car, 6) && car.Place() == c.Place+1 && car.Status.Running() && car.ClassGapSec > 2 &&
			n.rested("chase", 45) && n.fresh("chase", c.Car, c.Gaps[len(c.Gaps)-1]) {
			n.promised = append(n.promised, promise{Chasing(c), n.Race.Time + c.InSec})
			return Chasing(c)
		}
	}
	return Cue{}
}

func (n *newsroom) rejoinForecast() Cue {
	for _, r := range n.Outlook.Rejoins {
		car, entry := n.Race.Car(r.Car), n.Race.Last(phase.EventPitEntry, r.Car, 20)
		if entry != nil && car != nil && car.Status.InPits() && (n.matters(car, 0) || entry.Place == 1) && n.fresh("rejoin", r.Car, entry.Time) {
			cue := Cue{Topic: "rejoin-forecast", Cars: []string{r.Car}, Place: r.Place}
			n.promised = append(n.promised, promise{cue, n.Race.Time + 150})
			return cue
		}
	}
	return Cue{}
}

func (n *newsroom) undercut() Cue {
	for e := range n.Race.Recent(8 * rejoinedSec) {
		if e.Kind != phase.EventPitExit || n.Race.Time-e.Time < 2*rejoinedSec || !n.underWay() || !n.matters(n.Race.Car(e.Car), 10) || !n.fresh("undercut", e.Car, e.Time) {
			continue
		}
		if u, tried := forecast.UndercutOf(n.Race, n.Race.Car(e.Car)); tried {
			return About(map[bool]string{true: "undercut-worked", false: "undercut-failed"}[u.Worked], u.Car, u.Rival)
		}
	}
	return Cue{}
}

// watched reports whether each car that is yet to stop has been seen since it last set out. In a race that was joined late, one may have stopped just before.
func (n *newsroom) watched(s *forecast.Strategy) bool {
	return n.sawStart() || !slices.ContainsFunc(n.Race.Cars, func(c phase.Car) bool { return c.Stops == 0 && slices.Contains(s.ToStop, c.Number) })
}

// strategy says who is really winning, whenever that or the car in front changes.
func (n *newsroom) strategy() Cue {
	for i := range n.Outlook.Strategies {
		s := &n.Outlook.Strategies[i]
		if cue := NetLeader(n.Race, s); cue.Topic != "" && n.watched(s) && n.rested("strategy", 40) && n.fresh("strategy", strings.Join(cue.Cars, " "), float64(n.Race.Car(cue.Cars[0]).Stops)) {
			return cue
		}
	}
	return Cue{}
}

// netPlace sets a car's place against the round of stops that is under way.
func (n *newsroom) netPlace(car *phase.Car) Cue {
	s, stops := n.Outlook.Strategy(car.Class), float64(car.Stops)
	if s == nil || !n.watched(s) {
		return Cue{}
	}
	switch net := 1 + slices.Index(s.Order, car.Number); {
	case slices.Contains(s.ToStop, car.Number):
		return n.once(About("yet-to-stop", car.Number), stops)
	case car.Stops > 0 && net > 0 && net < car.Place()-1:
		return n.once(Cue{Topic: "net-place", Cars: []string{car.Number}, Place: net}, stops)
	case n.rested("stop-cost "+car.Class, 1800):
		n.lastAt["stop-cost "+car.Class] = n.Race.Time
		return Cue{Topic: "stop-cost", Cars: []string{car.Number}, Count: int(s.CostSec + 0.5)}
	}
	return Cue{}
}

// flyingLap says what a lap would earn, whenever that changes.
func (n *newsroom) flyingLap(car *phase.Car) Cue {
	lap, flying := forecast.FlyingLap(n.Race, car)
	if n.Race.Session.Type.IsRace() || !flying || lap.Place == 0 || car.Pct < 0.25 || car.ToLineSec < 2*rejoinedSec {
		return Cue{}
	}
	if !lap.Improves {
		return n.once(About("lap-slower", car.Number), float64(car.Laps))
	}
	return n.once(Cue{Topic: "lap-forecast", Cars: []string{car.Number}, Place: lap.Place}, float64(100*car.Laps+lap.Place))
}
