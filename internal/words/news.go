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
		if n.Race.Session.Type.IsRace() && car.Status == phase.Finished && car.Place() == 1 && !car.Provisional && n.fresh("winner", car.Number, 0) {
			if i == 0 {
				return About("winner", car.Number)
			}
			return About("class-winner", car.Number)
		}
	}
	return Cue{}
}

// margin follows a win with how close it was, once second place is home.
func (n *newsroom) margin() Cue {
	for i := range n.Race.Cars {
		second := &n.Race.Cars[i]
		if second.Place() != 2 || second.Status != phase.Finished || second.Provisional || second.StatusSec > 20 || second.ClassGapSec <= 0 {
			continue
		}
		if winner := n.inPlace(second.Class, 1); winner != nil && winner.Laps == second.Laps && n.called[item{"winner", winner.Number, 0}] && n.fresh("margin", winner.Number, 0) {
			return Cue{Topic: "winning-margin", Cars: []string{winner.Number, second.Number}, Sec: second.ClassGapSec}
		}
	}
	return Cue{}
}

// overruled takes back a win that has been called.
func (n *newsroom) overruled() Cue {
	for i := 0; i < len(n.Race.Cars) && n.Race.Stage.Flagged(); i++ {
		if car := &n.Race.Cars[i]; n.called[item{"winner", car.Number, 0}] && car.Place() != 1 {
			delete(n.called, item{"winner", car.Number, 0})
			if car.Penalty == phase.Disqualified {
				n.fresh("penalty", car.Number+string(car.Penalty), 0)
				return About("disqualified", car.Number)
			}
			return About("win-lost", car.Number)
		}
	}
	return Cue{}
}

func (n *newsroom) penalty() Cue {
	topics := map[phase.Penalty]string{phase.BlackFlag: "black-flag", phase.Meatball: "meatball", phase.Disqualified: "disqualified", phase.LapDeleted: "lap-deleted"}
	for e := range n.Race.Recent(30) {
		if e.Kind != phase.EventPenalty {
			continue
		}
		penalty, car, when := phase.Penalty(e.Detail), n.Race.Car(e.Car), e.Time
		if penalty == phase.Disqualified {
			when = 0
		}
		holds := car != nil && (car.Penalty == penalty || penalty == phase.LapDeleted && n.Race.Session.Type == phase.Qualify)
		if holds && topics[penalty] != "" && (e.Place <= 10 || penalty == phase.Disqualified || n.featured(e.Car)) && n.fresh("penalty", e.Car+e.Detail, when) {
			return About(topics[penalty], e.Car)
		}
	}
	return Cue{}
}

func (n *newsroom) podium() Cue {
	class := n.Race.Cars[0].Class
	second, third := n.inPlace(class, 2), n.inPlace(class, 3)
	home := func(car *phase.Car) bool { return car != nil && car.Status == phase.Finished && !car.Provisional }
	if n.Race.Session.Type.IsRace() && home(second) && home(third) && !n.Race.Multiclass() && n.fresh("podium", second.Number+" "+third.Number, 0) {
		return About("podium", second.Number, third.Number)
	}
	return Cue{}
}

func (n *newsroom) caution() Cue {
	r := n.Race
	e, cause := r.Caution()
	if e == nil || !n.underWay() || r.Time-e.Time > 30 && !r.Flags.Red {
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
	if cause != nil && !r.Flags.Red {
		cue = About(cue.Topic+"-cause", cause.Car)
	}
	return cue
}

func (n *newsroom) greenFlag() Cue {
	front := &n.Race.Cars[0]
	for e := range n.Race.Recent(10) {
		if (e.Kind == phase.EventStart || e.Kind == phase.EventRestart) && n.underWay() && !n.Race.Neutralised() && front.Speed > movingSpeed && n.fresh("green", "", e.Time) {
			n.lastAt["leader "+front.Number] = n.Race.Time
			return About(string(e.Kind), front.Number)
		}
	}
	return Cue{}
}

func (n *newsroom) leadChange() Cue {
	// A change that could not be told within staleSec, as in a round of stops, is told without saying that it has just happened.
	const staleSec, newsSec = 30, 300
	var classes []string
	for e := range n.Race.Recent(newsSec) {
		if e.Kind != phase.EventLead {
			continue
		}
		car, former := n.Race.Car(e.Car), n.Race.Car(e.Other)
		if car == nil || slices.Contains(classes, car.Class) {
			continue
		}
		classes = append(classes, car.Class)
		told, ever := n.lastAt["leader "+e.Car]
		if car.Place() != 1 || !n.underWay() || !car.Status.Running() || car.Speed < movingSpeed || ever && told >= e.Time || !n.fresh("lead", e.Car, e.Time) {
			continue
		}
		switch {
		case former != nil && former.Status == phase.Gone:
			// Nobody was passed, and the car may only have lost its connection.
			return About(n.ByClass("lead-inherited"), e.Car, e.Other)
		case former == nil || n.Race.Time-e.Time > staleSec:
			return About(n.ByClass("leads-now"), e.Car)
		}
		return About(n.ByClass("lead-change"), e.Car, e.Other)
	}
	return Cue{}
}

func (n *newsroom) passOnAir() Cue {
	for e := range n.Race.Recent(7) {
		if e.Kind != phase.EventPass || e.Place == 1 || !slices.Contains(n.onAir, e.Car) && !slices.Contains(n.onAir, e.Other) {
			continue
		}
		winner, loser := n.Race.Car(e.Car), n.Race.Car(e.Other)
		if winner != nil && loser != nil && winner.Place() == e.Place && loser.Place() > e.Place && n.fresh("pass", e.Car, e.Time) {
			return Cue{Topic: "pass", Cars: e.Cars(), Event: e}
		}
	}
	return Cue{}
}

func (n *newsroom) lastLap() Cue {
	// Nearer the line than this, the voice is kept for the winner.
	const clearSec = 12
	front := &n.Race.Cars[0]
	if n.underWay() && front.FinalLap && front.Laps > 0 && front.ToLineSec > clearSec && n.Race.OnLastLap() && n.fresh("last-lap", "", 0) {
		return About("last-lap", front.Number)
	}
	return Cue{}
}

func (n *newsroom) toGo() Cue {
	r, front := n.Race, &n.Race.Cars[0]
	cue := About("laps-to-go", front.Number)
	switch minutes := int(math.Ceil(r.TimeRemainSec / 60)); {
	case !n.underWay() || r.LeaderLap < 3 || front.Unsure:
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
	case r.Session.Type != phase.Qualify || best.BestLapSec == 0 || n.called[item{"pole", best.Number, 0}]:
	case r.Stage == phase.Final && n.fresh("pole", best.Number, 0):
		cue.Topic = "pole"
		return cue
	case n.lastAt[cue.Topic+" time"] != best.BestLapSec:
		// After a deleted lap, an earlier time is the best again.
		n.lastAt[cue.Topic+" time"] = best.BestLapSec
		return cue
	}
	return Cue{}
}

func (n *newsroom) fastestLap() Cue {
	e := n.Race.Last(phase.EventFastestLap, "", 25)
	if e == nil || n.Race.Session.Type == phase.Qualify || !n.rested("fastest-lap", 60) {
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
	for e := range n.Race.Recent(15) {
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
	for e := range n.Race.Recent(90) {
		if e.Kind != phase.EventDriverSwap || !n.underWay() {
			continue
		}
		if car := n.Race.Car(e.Car); car != nil && car.Driver == e.Driver && (car.Place() <= 10 || n.featured(e.Car)) && n.fresh("driver-swap", e.Car, e.Time) {
			return About("driver-swap", e.Car)
		}
	}
	return Cue{}
}

func (n *newsroom) order() Cue {
	const everySec = 240
	cars := n.Race.Cars
	if n.underWay() && len(cars) > 2 && n.Race.LapsRemain != 1 && n.Race.Time-n.Race.Began > everySec/2 && n.Race.LeaderLap > 1 && n.rested("order", everySec) &&
		!slices.ContainsFunc(cars[:3], func(c phase.Car) bool { return c.Unsure }) && n.fresh("order", "", n.Race.Time) {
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
	// Only what happened within memorySec is recalled.
	const comebackPlaces, longFightLaps, memorySec = 4, 3, 1800
	for _, number := range n.onAir {
		car := n.Race.Car(number)
		if car == nil || !car.Status.Running() || !n.underWay() || n.Race.Neutralised() {
			continue
		}
		trouble := n.Race.Last(phase.EventIncident, number, memorySec)
		if worst := n.worstPlace(car, trouble != nil, memorySec); worst-car.Place() >= comebackPlaces && n.fresh("comeback", number, 0) {
			return Cue{Topic: "comeback", Cars: []string{number}, Place: worst}
		}
		if trouble != nil && car.Laps > trouble.Lap && n.fresh("earlier-trouble", number, 0) {
			return Cue{Topic: "earlier-trouble", Cars: []string{number}, Count: trouble.Lap}
		}
		for _, b := range n.Race.Battles {
			if b.Behind == number && b.Laps >= longFightLaps && slices.Contains(n.onAir, b.Ahead) && n.fresh("fight-long", min(number, b.Ahead)+" "+max(number, b.Ahead), 0) {
				return Cue{Topic: "fight-long", Cars: []string{number, b.Ahead}, Count: int(b.Laps)}
			}
		}
	}
	return Cue{}
}

// worstPlace is the lowest in which a car has ended a lap lately. A place that is lost in
// the pits comes back when the others stop, which is no comeback unless the car had trouble.
func (n *newsroom) worstPlace(car *phase.Car, troubled bool, seconds float64) (worst int) {
	if car.Stops > 0 && !troubled {
		return 0
	}
	laps := n.Race.Laps
	for i := len(laps) - 1; i >= 0 && n.Race.Time-laps[i].Time < seconds; i-- {
		if l := &laps[i]; l.Car == car.Number {
			worst = max(worst, l.Place)
		}
	}
	return worst
}
