package words

import (
	"math"
	"strconv"
	"strings"

	"github.com/director/director/phase"
)

// Each function here tells of the order, whichever cars are on air.

// three returns the cars in a place of a class and the next two, if they are all sure of those.
func (n *newsroom) three(class string, place int) (numbers []string) {
	for i := range 3 {
		car := n.inPlace(class, place+i)
		if car == nil || car.Unsure || !car.Status.Running() {
			return nil
		}
		numbers = append(numbers, car.Number)
	}
	return numbers
}

// order goes through the front of each class every few minutes.
func (n *newsroom) order() Cue {
	const everySec, lowestPlace = 240, 7
	if !n.underWay() || n.Race.LapsRemain == 1 || n.Race.Time-n.Race.Began < everySec/4 || n.Race.LeaderLap < 2 {
		return Cue{}
	}
	for place := 1; place <= lowestPlace; place += 3 {
		for i := range n.Race.Cars {
			car, topic := &n.Race.Cars[i], "order-next"
			if car.Place() != place {
				continue
			}
			if place == 1 {
				topic = n.ByClass("order")
			}
			key := topic + car.Class + strconv.Itoa(place)
			// The leaders come with the lap, and so are always news. The rest are given only when they have changed.
			if cars := n.three(car.Class, place); cars != nil && n.rested(key, everySec) && n.fresh(key, strings.Join(cars, " "), float64(n.Race.LeaderLap*oneIf(topic == "order"))) {
				return About(topic, cars...)
			}
		}
	}
	return Cue{}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// leaders gives the lead of each class, every other lap.
func (n *newsroom) leaders() Cue {
	for i := range n.Race.Cars {
		if car := &n.Race.Cars[i]; car.Place() == 2 {
			if f := n.gapAhead(car); f.holds && n.fresh("lead-gap", car.Class, float64(car.Laps/2)) && n.once(f.Cue, f.value).Topic != "" {
				return Cue{Topic: n.ByClass("leader"), Cars: []string{f.Cars[1], f.Cars[0]}, Sec: f.Sec}
			}
		}
	}
	return Cue{}
}

// hour sums a long race up each hour.
func (n *newsroom) hour() Cue {
	const hourSec, lateSec = 3600, 180
	r := n.Race
	run := r.Session.TotalTimeSec - r.TimeRemainSec
	if r.Session.TotalTimeSec == 0 || r.TimeRemainSec == 0 {
		run = 0
		// Flags and pit stops may come before the start.
		for i := 0; i < len(r.Events) && run == 0 && r.Events[i].Lap <= 1; i++ {
			if r.Events[i].Kind == phase.EventStart {
				run = r.Time - r.Events[i].Time
			}
		}
	}
	hours := int(run / hourSec)
	if hours == 0 || run-float64(hours*hourSec) > lateSec || !n.underWay() {
		return Cue{}
	}
	cars := n.three(r.Cars[0].Class, 1)
	return n.first(fact{cars != nil && n.fresh("hourly", "", float64(hours)), counting(map[bool]string{true: "hour", false: "hours"}[hours == 1], hours, cars...), float64(hours)})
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

// timeSheet says where a car stands in practice or qualifying.
func (n *newsroom) timeSheet(car *phase.Car) Cue {
	if n.Race.Session.Type.IsRace() {
		return Cue{}
	}
	facts := []fact{{car.BestLapSec == 0 && (!car.Flying || car.Pct < 0.7), About("no-time", car.Number), 0}}
	if lap := n.cleanLap(car); lap != nil {
		facts = append(facts, fact{car.BestLapSec > 0 && lap.Seconds > car.BestLapSec && n.Race.Time-lap.Time < 15, About("no-improvement", car.Number), float64(lap.Lap)})
	}
	if ahead := n.inPlace(car.Class, car.Place()-1); ahead != nil && car.BestLapSec > 0 {
		by := car.BestLapSec - ahead.BestLapSec
		facts = append(facts, fact{by >= 0.001, Cue{Topic: "time-sheet", Cars: []string{car.Number, ahead.Number}, Sec: by}, math.Round(10 * by)})
	}
	return n.first(facts...)
}

// restOfTheSheet does the same for the cars that are not on air, from the top.
func (n *newsroom) restOfTheSheet() Cue {
	for i := 0; i < len(n.Race.Cars) && !n.Race.Session.Type.IsRace(); i++ {
		if car := &n.Race.Cars[i]; car.BestLapSec > 0 {
			if cue := n.timeSheet(car); cue.Topic != "" {
				return cue
			}
		}
	}
	return Cue{}
}

// improvement calls a best lap in practice or qualifying that is on air or takes a place near the front. Pole has its own line.
func (n *newsroom) improvement() Cue {
	const freshSec, places = 20, 5
	for i := len(n.Race.Laps) - 1; i >= 0 && !n.Race.Session.Type.IsRace() && n.Race.Time-n.Race.Laps[i].Time < freshSec; i-- {
		lap := &n.Race.Laps[i]
		car := n.Race.Car(lap.Car)
		if n.matters(car, places) && car.BestLapSec > 0 && math.Abs(car.BestLapSec-lap.Seconds) < 0.002 && car.Position > 1 && n.fresh("improves", car.Number, car.BestLapSec) {
			return Cue{Topic: "improves", Cars: []string{car.Number}, Sec: car.BestLapSec}
		}
	}
	return Cue{}
}

func (n *newsroom) retirement() Cue {
	const freshSec = 120
	for i := len(n.Race.Events) - 1; i >= 0 && n.Race.Time-n.Race.Events[i].Noted < freshSec && n.underWay(); i-- {
		if e := &n.Race.Events[i]; e.Kind == phase.EventRetirement && !e.Struck {
			if car := n.Race.Car(e.Car); car != nil && car.Out && !car.NonStarter && car.Penalty != phase.Disqualified && n.fresh("retired", e.Car, 0) {
				return About("retired", e.Car)
			}
		}
	}
	return Cue{}
}

func (n *newsroom) overtime() Cue {
	// Only a late caution brings it.
	return n.first(fact{n.Race.Overtime && n.underWay() && (n.Race.Neutralised() || n.Race.Last(phase.EventRestart, "", n.Race.LapSec) != nil), About("overtime"), 0})
}

// lapRegained names the cars that were a lap down when a caution came out, and are not as it ends.
func (n *newsroom) lapRegained() Cue {
	caution, _ := n.Race.Caution()
	if caution == nil || !n.Race.Flags.Caution {
		return Cue{}
	}
	if n.fresh("lapped", "", caution.Time) {
		n.lapped = nil
		for i := range n.Race.Cars {
			if car := &n.Race.Cars[i]; car.LapsDown > 0 {
				n.lapped = append(n.lapped, car.Number)
			}
		}
	}
	for _, number := range n.lapped {
		if car := n.Race.Car(number); n.Race.Flags.OneToGreen && car != nil && car.LapsDown == 0 && car.Status.Running() && n.fresh("lap-regained", number, caution.Time) {
			return About("lap-regained", number)
		}
	}
	return Cue{}
}
