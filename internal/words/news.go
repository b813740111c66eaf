package words

import (
	"math"
	"slices"

	"github.com/director/director/phase"
)

// Each function here looks for one kind of news, and checks its facts against the race as it stands.
// It calls fresh only after the other checks have passed, since that marks the news as spoken.

// movingSpeed is the least at which a car can be said to lead. At a start, one that was left on the track may head the order.
const movingSpeed = 3

func (n *newsroom) winner() Cue {
	for i := range n.Race.Cars {
		car := &n.Race.Cars[i]
		if n.Race.Session.Type.IsRace() && car.Status == phase.Finished && car.Place() == 1 && !car.Provisional && n.fresh("winner", car.Class, 0) {
			if i == 0 {
				return About("winner", car.Number)
			}
			return About("class-winner", car.Number)
		}
	}
	return Cue{}
}

func (n *newsroom) podium() Cue {
	class := n.Race.Cars[0].Class
	second, third := n.inPlace(class, 2), n.inPlace(class, 3)
	home := func(car *phase.Car) bool { return car != nil && car.Status == phase.Finished && !car.Provisional }
	if n.Race.Session.Type.IsRace() && home(second) && home(third) && !n.Race.Multiclass() && n.fresh("podium", "", 0) {
		return About("podium", second.Number, third.Number)
	}
	return Cue{}
}

func (n *newsroom) caution() Cue {
	const causeSec = 40
	r := n.Race
	e := r.Last(phase.EventCaution)
	if !r.Neutralised() || !n.underWay() || e == nil || r.Time-e.Time > 30 && !r.Flags.Red {
		return Cue{}
	}
	cue := About("slowed")
	switch {
	case r.Flags.Red:
		cue.Topic = "red-flag"
	case r.Flags.Caution:
		cue.Topic = "caution"
	}
	if !n.fresh(cue.Topic, "", e.Time) {
		return Cue{}
	}
	if cause := r.Last(phase.EventIncident); cause != nil && !r.Flags.Red && cause.Time <= e.Time && e.Time-cause.Time < causeSec {
		cue = About(cue.Topic+"-cause", cause.Car)
	}
	return cue
}

func (n *newsroom) greenFlag() Cue {
	front := &n.Race.Cars[0]
	for _, e := range n.recent(10) {
		if (e.Kind == phase.EventStart || e.Kind == phase.EventRestart) && n.underWay() && !n.Race.Neutralised() && front.Speed > movingSpeed && n.fresh("green", "", e.Time) {
			if l := n.leads[front.Class]; l != nil {
				l.known = front.Number
			}
			return About(string(e.Kind), front.Number)
		}
	}
	return Cue{}
}

func (n *newsroom) leadChange() Cue {
	// A change that could not be told this soon, as in a round of stops, is told without saying that it has just happened.
	const staleSec = 30
	for i := range n.Race.Cars {
		car := &n.Race.Cars[i]
		l := n.leads[car.Class]
		if car.Place() != 1 || !n.underWay() || !car.Status.Running() || car.Speed < movingSpeed || l == nil || l.car != car.Number || l.known == l.car {
			continue
		}
		former := n.Race.Car(l.known)
		vanished := former != nil && former.Status == phase.Gone
		// A lead must stand for a moment, since two cars side by side trade it with every frame.
		standSec := 2.2
		if n.Race.Neutralised() {
			// It may change hands several times as the field goes through the pits.
			standSec = 20
		}
		if n.Race.Time-l.since < standSec {
			continue
		}
		passed := slices.ContainsFunc(n.recent(standSec+10), func(e phase.Event) bool { return e.Kind == phase.EventPass && e.Car == car.Number })
		cue, back := About(n.ByClass("lead-change"), car.Number, l.known), l.missing == car.Number && !passed
		l.known, l.missing = l.car, ""
		switch {
		case vanished:
			// Nobody was passed, and the car may only have lost its connection.
			cue.Topic, l.missing = n.ByClass("lead-inherited"), former.Number
		case back:
			return n.Solo(car)
		case n.Race.Time-l.lostAt > staleSec:
			cue = About(n.ByClass("leads-now"), car.Number)
		}
		return cue
	}
	return Cue{}
}

func (n *newsroom) passOnAir() Cue {
	for _, e := range slices.Backward(n.recent(7)) {
		if e.Kind != phase.EventPass || e.Place == 1 || !slices.Contains(n.onAir, e.Car) && !slices.Contains(n.onAir, e.Other) {
			continue
		}
		winner, loser := n.Race.Car(e.Car), n.Race.Car(e.Other)
		if winner != nil && loser != nil && winner.Place() == e.Place && loser.Place() > e.Place && n.fresh("pass", e.Car, e.Time) {
			return About("pass", e.Car, e.Other)
		}
	}
	return Cue{}
}

// LastLapIsSure is false while the last lap of a timed race is only an estimate.
func LastLapIsSure(r *phase.RaceContext) bool {
	return r.Flags.White || r.Flags.Checkered || r.State == phase.Checkered || r.Session.TotalLaps > 0 && r.LeaderLap >= r.Session.TotalLaps
}

func (n *newsroom) lastLap() Cue {
	// Nearer the line than this, the voice is kept for the winner.
	const clearSec = 12
	front := &n.Race.Cars[0]
	if n.underWay() && front.FinalLap && front.Laps > 0 && front.ToLineSec > clearSec && LastLapIsSure(n.Race) && n.fresh("last-lap", "", 0) {
		return About("last-lap", front.Number)
	}
	return Cue{}
}

func (n *newsroom) toGo() Cue {
	r, front := n.Race, &n.Race.Cars[0]
	cue := About("laps-to-go", front.Number)
	switch minutes := int(math.Ceil(r.TimeRemainSec / 60)); {
	case !n.underWay() || r.LeaderLap < 3:
	case r.Session.TotalLaps > 0:
		if slices.Contains([]int{50, 20, 10, 5, 2}, r.LapsRemain) && r.LeaderLap+r.LapsRemain-1 == r.Session.TotalLaps && front.Pct < 0.7 {
			cue.Count = r.LapsRemain
		}
	case slices.Contains([]int{60, 30, 10, 5}, minutes):
		cue.Topic, cue.Count = "minutes-to-go", minutes
	}
	if cue.Count > 0 && n.fresh(cue.Topic, "", float64(cue.Count)) {
		return cue
	}
	return Cue{}
}

func (n *newsroom) frontRow() Cue {
	if cars := n.Race.Cars; n.Race.Session.Type.IsRace() && n.Race.State.BeforeStart() && len(cars) > 1 && n.fresh("grid-front", "", 0) {
		return About("grid-front", cars[0].Number, cars[1].Number)
	}
	return Cue{}
}

func (n *newsroom) pole() Cue {
	r, best := n.Race, &n.Race.Cars[0]
	cue := Cue{Topic: "provisional-pole", Cars: []string{best.Number}, Sec: best.BestLapSec}
	switch {
	case r.Session.Type != phase.Qualify || best.BestLapSec == 0 || n.called[item{topic: "pole"}]:
	case QualifyingIsOver(r) && n.fresh("pole", "", 0):
		cue.Topic = "pole"
		return cue
	case n.fresh(cue.Topic, best.Number, best.BestLapSec):
		return cue
	}
	return Cue{}
}

// QualifyingIsOver reports whether the flag is out and no lap that counts is still under way.
func QualifyingIsOver(r *phase.RaceContext) bool {
	flag := r.Flags.Checkered || r.State == phase.Checkered
	return r.State == phase.Cooldown || flag && !slices.ContainsFunc(r.Cars, func(c phase.Car) bool { return c.Flying })
}

func (n *newsroom) fastestLap() Cue {
	e := n.Race.Last(phase.EventFastestLap)
	if e == nil || n.Race.Time-e.Time > 25 || n.Race.Session.Type == phase.Qualify || !n.rested("fastest-lap", 60) {
		return Cue{}
	}
	car := n.Race.Car(e.Car)
	beaten := func(c phase.Car) bool { return c.Class == car.Class && c.BestLapSec > 0 && c.BestLapSec < e.Seconds }
	// Each car's first laps beat the last, which is no news.
	if car == nil || car.Laps < 3 && n.Race.Session.Type.IsRace() || slices.ContainsFunc(n.Race.Cars, beaten) || !n.fresh("fastest-lap", e.Car, e.Time) {
		return Cue{}
	}
	return Cue{Topic: n.ByClass("fastest-lap"), Cars: []string{e.Car}, Sec: e.Seconds}
}

func (n *newsroom) pitStop() Cue {
	if n.Race.Neutralised() {
		// The whole field may come in at once, and the order is changing as it does.
		return Cue{}
	}
	for _, e := range n.recent(15) {
		if e.Kind != phase.EventPitEntry || !n.underWay() || e.Place > 3 && !n.featured(e.Car) || slices.Contains(n.onAir, e.Car) {
			continue
		}
		if car := n.Race.Car(e.Car); car != nil && car.Status.InPits() && n.rested("pit", 8) && n.rested("pit "+e.Car, 300) && n.fresh("pit", e.Car, e.Time) {
			n.lastAt["pit "+e.Car] = n.Race.Time
			return Cue{Topic: "pit-from", Cars: []string{e.Car}, Place: e.Place}
		}
	}
	return Cue{}
}

func (n *newsroom) driverSwap() Cue {
	for i := range n.Race.Cars {
		car := &n.Race.Cars[i]
		p := n.cars[car.Number]
		if p != nil && p.swappedAt > 0 && n.Race.Time-p.swappedAt < 90 && p.driver == car.Driver && n.underWay() &&
			(car.Place() <= 10 || n.featured(car.Number)) && n.fresh("driver-swap", car.Number, p.swappedAt) {
			return About("driver-swap", car.Number)
		}
	}
	return Cue{}
}

func (n *newsroom) order() Cue {
	const everySec = 240
	cars := n.Race.Cars
	if n.underWay() && len(cars) > 2 && n.Race.LapsRemain != 1 && n.Race.Time-n.beganAt > everySec/2 && n.rested("order", everySec) && n.fresh("order", "", n.Race.Time) {
		return About("order", cars[0].Number, cars[1].Number, cars[2].Number)
	}
	return Cue{}
}

// championship calls the leader of each table once, and again when the race has changed it.
func (n *newsroom) championship() Cue {
	league := n.Rig.Setup.League
	if league == nil || n.Race.LeaderLap < 2 || !n.rested("championship", 90) {
		return Cue{}
	}
	table := league.Standings(*n.Race)
	for i, s := range table {
		shared := i+1 < len(table) && table[i+1].Class == s.Class && table[i+1].Place == 1 || i > 0 && table[i-1].Class == s.Class
		if s.Place == 1 && s.Racing && !shared && n.champions[s.Class] != s.Number && n.fresh("championship", s.Number, n.Race.Time) {
			n.champions[s.Class] = s.Number
			return About(n.ByClass("championship"), s.Number)
		}
	}
	return Cue{}
}

// recollection tells what the race has held so far for a car on air.
func (n *newsroom) recollection() Cue {
	const comebackPlaces, longFightLaps = 4, 3
	for _, number := range n.onAir {
		car, p := n.Race.Car(number), n.cars[number]
		if car == nil || p == nil || !car.Status.Running() || !n.underWay() || n.Race.Neutralised() {
			continue
		}
		laps := car.Laps - p.fightLap
		switch {
		case p.worst-car.Place() >= comebackPlaces && n.fresh("comeback", number, 0):
			return Cue{Topic: "comeback", Cars: []string{number}, Place: p.worst}
		case p.troubleLap > 0 && car.Laps > p.troubleLap && n.fresh("earlier-trouble", number, 0):
			return Cue{Topic: "earlier-trouble", Cars: []string{number}, Count: p.troubleLap}
		case laps >= longFightLaps && n.Race.Time-p.foughtAt < 1 && slices.Contains(n.onAir, p.rival) && n.fresh("fight-long", number, float64(p.fightLap)):
			return Cue{Topic: "fight-long", Cars: []string{number, p.rival}, Count: laps}
		}
	}
	return Cue{}
}
