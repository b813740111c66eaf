package words

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/director/director/phase"
)

// subjects are what the analyst fills a silence with. They take turns, and each fact is told once.
var subjects = [...]finder{
	ofCarOnAir((*newsroom).netPlace), ofCarOnAir((*newsroom).flyingLap), ofCarOnAir((*newsroom).recollection), ofCarOnAir((*newsroom).background),
	ofCarOnAir((*newsroom).neighbours), ofCarOnAir((*newsroom).pace), ofCarOnAir((*newsroom).stint), ofCarOnAir((*newsroom).progress),
	ofCarOnAir((*newsroom).timeSheet), (*newsroom).championship, (*newsroom).order, (*newsroom).leaders, (*newsroom).restOfTheSheet,
}

// colour takes the subject that has waited longest, of those that have something to say.
func (n *newsroom) colour() Cue {
	const idleSec = 2
	// The voice is kept for a pass that is being made on air.
	passing := slices.ContainsFunc(n.Race.Battles, func(b phase.Battle) bool { return b.Swapped && slices.Contains(n.onAir, b.Behind) })
	if passing || n.Race.Time < n.idleUntil {
		return Cue{}
	}
	var order [len(subjects)]int
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order[:], func(a, b int) int { return cmp.Compare(n.turns[a], n.turns[b]) })
	for _, i := range order {
		if cue := subjects[i](n); cue.Topic != "" {
			n.turns[i] = n.Race.Time
			return cue
		}
	}
	n.idleUntil = n.Race.Time + idleSec
	return Cue{}
}

// ofCarOnAir asks about each car on air whose place can be trusted.
func ofCarOnAir(about func(*newsroom, *phase.Car) Cue) finder {
	return func(n *newsroom) Cue {
		for _, number := range n.onAir {
			if car := n.Race.Car(number); car != nil && car.Status.Running() && !car.Unsure && !n.Race.Stage.Flagged() {
				if cue := about(n, car); cue.Topic != "" {
					return cue
				}
			}
		}
		return Cue{}
	}
}

// once returns a cue the first time that it is given with these cars and this value, and after that the zero Cue.
func (n *newsroom) once(cue Cue, value float64) Cue {
	if n.fresh(cue.Topic, strings.Join(cue.Cars, " "), value) {
		return cue
	}
	return Cue{}
}

// first returns the first of some cues that has not been told, each with its value.
func (n *newsroom) first(facts ...fact) Cue {
	for _, f := range facts {
		if f.holds {
			if cue := n.once(f.Cue, f.value); cue.Topic != "" {
				return cue
			}
		}
	}
	return Cue{}
}

// A fact is something to say if it holds. It is new again when its value changes.
type fact struct {
	holds bool
	Cue
	value float64
}

func counting(topic string, count int, cars ...string) Cue {
	return Cue{Topic: topic, Cars: cars, Count: count}
}

func detailed(topic, detail string, cars ...string) Cue {
	return Cue{Topic: topic, Cars: cars, Facts: map[string]string{"detail": strings.TrimRight(detail, ".!? ")}}
}

func (n *newsroom) racing() bool {
	return n.underWay() && !n.Race.Neutralised() && n.Race.LeaderLap > 1
}

// background is what was known of a driver before this session.
func (n *newsroom) background(car *phase.Car) Cue {
	l, who := n.Rig.Setup.League, car.Number
	note := l.Note(who, car.Driver)
	if cue := n.first(fact{note != "", detailed("note", note, who), float64(len(note))}, fact{car.Team != "" && car.Team != car.Driver, About("team", who), 0}); cue.Topic != "" {
		return cue
	}
	for at := len(n.Earlier) - 1; at >= 0; at-- {
		if s := &n.Earlier[at]; s.Flagged() && s.Session.Type.IsRace() && !n.Earlier.Void(at) && n.fresh("earlier-race", who, float64(s.ID)) {
			cars := s.Result().Cars
			if i := slices.IndexFunc(cars, func(p phase.Placing) bool { return p.Number == who && p.Driver == car.Driver }); i >= 0 && cars[i].Finished && cars[i].Penalty != phase.Disqualified {
				cue := detailed("earlier-race", n.Earlier.Name(at), who)
				cue.Place = cars[i].ClassPosition
				return cue
			}
		}
	}
	if l.HasChampionship() && n.racing() && n.fresh("title-place", who, 0) {
		for _, s := range l.Standings(*n.Race) {
			if s.Racing && s.Number == who && s.Place > 1 && s.PointsBefore > 0 {
				return Cue{Topic: "title-place", Cars: []string{who}, Place: s.Place}
			}
		}
	}
	return Cue{}
}

// gapAhead is the gap from a car to the one before it in class, every few laps or when it has changed. It is left unsaid in a fight, and when it is too long to mean anything.
func (n *newsroom) gapAhead(car *phase.Car) fact {
	const leastSec, mostSec = 1.5, 20
	if car == nil || car.Place() == 1 {
		return fact{}
	}
	ahead := n.inPlace(car.Class, car.Place()-1)
	holds := ahead != nil && ahead.Status.Running() && car.Status.Running() && !ahead.Unsure && !car.Unsure && car.ClassGapSec > leastSec && car.ClassGapSec < mostSec
	if !holds || !n.racing() {
		return fact{}
	}
	return fact{true, Cue{Topic: "gap-ahead", Cars: []string{car.Number, ahead.Number}, Sec: car.ClassGapSec}, float64(100*(car.Laps/3)) + math.Round(car.ClassGapSec/2)}
}

func (n *newsroom) neighbours(car *phase.Car) Cue {
	return n.first(n.gapAhead(car), n.gapAhead(n.inPlace(car.Class, car.Place()+1)))
}

// cleanLap returns a car's latest lap if that was a clean one and its present driver's, or nil.
func (n *newsroom) cleanLap(car *phase.Car) *phase.Lap {
	for i := len(n.Race.Laps) - 1; i >= 0 && car != nil && n.Race.Time-n.Race.Laps[i].Time < 3*n.Race.LapSec; i-- {
		if l := &n.Race.Laps[i]; l.Car == car.Number {
			if l.Lap == car.Laps && l.Lap > 1 && l.Seconds > 0 && !l.Pit && !l.Caution && !l.Invalid && l.Driver == car.Driver {
				return l
			}
			break
		}
	}
	return nil
}

// pace compares a car's last lap with a neighbour's.
func (n *newsroom) pace(car *phase.Car) Cue {
	// Our own timing cannot tell a difference under leastSec.
	const leastSec, mostSec = 0.15, 4
	own := n.cleanLap(car)
	if own == nil || !n.racing() {
		return Cue{}
	}
	for _, step := range []int{-1, 1} {
		theirs := n.cleanLap(n.inPlace(car.Class, car.Place()+step))
		if theirs == nil || theirs.Lap != own.Lap {
			continue
		}
		quick, slow := own, theirs
		if quick.Seconds > slow.Seconds {
			quick, slow = slow, quick
		}
		by := slow.Seconds - quick.Seconds
		if cue := n.first(fact{by > leastSec && by < mostSec, Cue{Topic: "quicker", Cars: []string{quick.Car, slow.Car}, Sec: by}, float64(own.Lap)}); cue.Topic != "" {
			return cue
		}
	}
	timed := func(topic string, seconds float64) Cue {
		return Cue{Topic: topic, Cars: []string{car.Number}, Sec: seconds}
	}
	return n.first(
		fact{car.Laps > 4 && car.BestLapSec > 0 && n.Race.Last(phase.EventDriverSwap, car.Number, math.Inf(1)) == nil, timed("best-lap", car.BestLapSec), car.BestLapSec},
		fact{math.Abs(own.Seconds-car.BestLapSec) > leastSec, timed("last-lap-time", own.Seconds), float64(own.Lap / 3)},
	)
}

// stint tells who is in a car, on what, and since when.
func (n *newsroom) stint(car *phase.Car) Cue {
	const leastLaps, everyLaps = 5, 8
	// Under a caution a car may be coming in to stop, and still count as running.
	if !n.underWay() || n.Race.Neutralised() {
		return Cue{}
	}
	who, stops := car.Number, float64(car.Stops)
	facts := []fact{{car.Tyres != "", detailed("tyres", car.Tyres, who), stops}}
	if swap := n.Race.Last(phase.EventDriverSwap, who, math.Inf(1)); swap != nil && swap.Driver == car.Driver && swap.OtherDriver != "" && car.Laps > swap.Lap+1 {
		facts = append(facts, fact{true, Cue{Topic: "took-over", Cars: []string{who, who}, Drivers: []string{"", swap.OtherDriver}, Count: swap.Lap}, swap.Time})
	}
	if exit := n.Race.Last(phase.EventPitExit, who, math.Inf(1)); exit != nil && car.Stops > 0 {
		// A drive-through begins no stint.
		laps, stop := car.Laps-exit.Lap+1, n.Race.Last(phase.EventPitStop, who, n.Race.Time-exit.Time+exit.Seconds+1)
		facts = append(facts, fact{stop != nil && laps >= leastLaps, counting("stint", laps, who), 1000*stops + float64(laps/everyLaps)})
	} else if exit == nil && n.sawStart() && slices.ContainsFunc(n.Race.Cars, func(c phase.Car) bool { return c.Class == car.Class && c.Stops > 0 && c.Status.Running() }) {
		facts = append(facts, fact{car.Laps >= leastLaps, counting("no-stop-yet", car.Laps, who), float64(car.Laps / everyLaps)})
	}
	return n.first(facts...)
}

func (n *newsroom) sawStart() bool { return len(n.Race.Laps) > 0 && n.Race.Laps[0].Lap == 1 }

// progress tells what a car has made of the race. In a round of stops its place says nothing of that.
func (n *newsroom) progress(car *phase.Car) Cue {
	const everyLaps, leastPlaces = 10, 2
	if !n.underWay() || n.Race.LeaderLap < 2 {
		return Cue{}
	}
	led, settled := 0, n.racing() && n.Outlook.Strategy(car.Class) == nil && n.Race.Last(phase.EventPitExit, car.Number, 5*n.Race.LapSec) == nil
	for i := range n.Race.Laps {
		if l := &n.Race.Laps[i]; l.Car == car.Number && l.Place == 1 {
			led++
		}
	}
	return n.first(
		fact{settled && car.Gained >= leastPlaces, counting("gained", car.Gained, car.Number), float64(car.Gained)},
		fact{settled && car.Gained <= -leastPlaces, counting("lost", -car.Gained, car.Number), float64(car.Gained / 3)},
		fact{led > 2 && n.sawStart() && car.Pct > 0.1, counting("laps-led", led, car.Number), float64(led / everyLaps)},
	)
}

// recollection tells what the race has held so far for a car.
func (n *newsroom) recollection(car *phase.Car) Cue {
	// Only what happened within memorySec is recalled.
	const comebackPlaces, longFightLaps, memorySec = 4, 3, 1800
	if !n.racing() {
		return Cue{}
	}
	who := car.Number
	trouble := n.Race.Last(phase.EventIncident, who, memorySec)
	worst := n.worstPlace(car, trouble != nil, memorySec)
	facts := []fact{{worst-car.Place() >= comebackPlaces && n.Outlook.Strategy(car.Class) == nil, Cue{Topic: "comeback", Cars: []string{who}, Place: worst}, 0}}
	if trouble != nil {
		facts = append(facts, fact{car.Laps > trouble.Lap, counting("earlier-trouble", trouble.Lap, who), 0})
	}
	for _, b := range n.Race.Battles {
		if b.Behind == who && slices.Contains(n.onAir, b.Ahead) {
			facts = append(facts, fact{b.Laps >= longFightLaps, counting("fight-long", int(b.Laps), who, b.Ahead), float64(int(b.Laps) / 10)})
		}
	}
	return n.first(facts...)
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
