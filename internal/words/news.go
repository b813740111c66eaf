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
	case !r.Session.Type.IsRace() && !r.Flags.Checkered && slices.Contains([]int{10, 5, 2, 1}, minutes) && r.Time-r.Began > 60:
		cue.Topic, cue.Count = map[bool]string{true: "session-last-minute", false: "session-minutes"}[minutes == 1], minutes
	case !n.underWay() || r.LeaderLap < 3 || front.Unsure || r.Overtime && r.Session.TotalLaps == 0:
	case r.Session.TotalLaps > 0:
		if slices.Contains([]int{50, 20, 10, 5, 2}, r.LapsRemain) && r.LeaderLap+r.LapsRemain-1 == r.Session.TotalLaps && front.Pct < 0.7 {
			cue.Count = r.LapsRemain
		}
	case slices.Contains([]int{90, 60, 45, 30, 20, 10, 5}, minutes):
		cue.Topic, cue.Count = "minutes-to-go", minutes
	case minutes > 0 && minutes%60 == 0:
		cue.Topic, cue.Count = "hours-to-go", minutes/60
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
		if deleted := n.penalty(); deleted.Topic != "" {
			return deleted
		}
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
