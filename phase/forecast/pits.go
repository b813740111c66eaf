package forecast

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
)

// A Rejoin is where a car should come out of the pits.
type Rejoin struct {
	Car   string `json:"car"`
	Place int    `json:"place"`
	// Behind is the car of its class that should then be just ahead of it, or "" if that is not clear.
	Behind string `json:"behind,omitempty"`
}

// A Strategy is a round of stops that is under way in a class.
type Strategy struct {
	Class string `json:"class,omitempty"`
	// CostSec is what a stop has been costing.
	CostSec float64 `json:"costSec"`
	// ToStop are the cars that have yet to make theirs, and Order is the class once they have. Both have the leader first.
	ToStop []string `json:"toStop"`
	Order  []string `json:"order"`
	// LeadSec is how far the first of that Order should be ahead of the second.
	LeadSec float64 `json:"leadSec"`
}

// An Undercut is a stop that was made a few laps before that of the car just ahead.
type Undercut struct {
	Car   string `json:"car"`
	Rival string `json:"rival"`
	// Worked is set if the car is ahead, now that both have stopped.
	Worked bool `json:"worked"`
}

const (
	// The cost of a stop is learnt from the last few. A longer one than repairSec is a repair.
	lastStops, repairSec = 5, 150
	// Until it has been measured, a car at speed is taken to pass the pit lane in bypassSec.
	bypassSec = 6
	// Cars that stop within apartLaps of each other are in one round of stops.
	apartLaps = 4
)

// pits is what a race's journal says about its stops.
type pits struct {
	race *phase.RaceContext
	// stops are those that have ended and in which the car stood still, in the order that they began.
	stops []phase.Stop
	// entered is when each car last came in, and left when it ended its last stop.
	entered, left map[string]float64
	// classes are worked out when they are first asked for.
	classes map[string]*classPits
}

type classPits struct{ lapSec, laneSec, costSec float64 }

func pitsOf(race *phase.RaceContext) *pits {
	p := &pits{race: race, entered: map[string]float64{}, left: map[string]float64{}, classes: map[string]*classPits{}}
	for _, s := range race.Stops() {
		if p.entered[s.Car] = s.In; s.Out > 0 && s.StoodSec > 0 && race.Car(s.Car) != nil {
			p.stops, p.left[s.Car] = append(p.stops, s), s.Out
		}
	}
	return p
}

// StopCost returns the seconds that a stop under green has been costing a class. It is false until some car has stopped.
func StopCost(race *phase.RaceContext, class string) (float64, bool) {
	k := pitsOf(race).class(class)
	return k.costSec, k.costSec > 0
}

func (p *pits) class(name string) *classPits {
	if k := p.classes[name]; k != nil {
		return k
	}
	k := &classPits{lapSec: cmp.Or(p.lapSec(name), p.race.LapSec)}
	p.classes[name] = k
	var own, others, bypasses []float64
	for i := len(p.stops) - 1; i >= 0 && len(own) < lastStops; i-- {
		switch s := &p.stops[i]; {
		case s.Out-s.In > repairSec:
		case p.race.Car(s.Car).Class != name:
			others = append(others, s.Out-s.In)
		default:
			own = append(own, s.Out-s.In)
			if lost, measured := p.lost(s); measured {
				bypasses = append(bypasses, s.Out-s.In-lost)
			}
		}
	}
	if k.laneSec = cmp.Or(median(own), median(others[:min(len(others), lastStops)])); k.laneSec > 0 {
		k.costSec = max(1, k.laneSec-cmp.Or(median(bypasses), bypassSec))
	}
	return k
}

// lapSec is a class's usual lap of late, or zero.
func (p *pits) lapSec(class string) float64 {
	var seconds []float64
	for i := len(p.race.Laps) - 1; i >= 0 && len(seconds) < 4*lastStops; i-- {
		if l := &p.race.Laps[i]; l.Seconds > 0 && isClean(l) {
			if car := p.race.Car(l.Car); car != nil && car.Class == class {
				seconds = append(seconds, l.Seconds)
			}
		}
	}
	return median(seconds)
}

// lost measures a stop under green: the laps that it touched, less as many of the clean one before them.
func (p *pits) lost(s *phase.Stop) (seconds float64, measured bool) {
	var usual float64
	laps := lapsSince(p.race, s.In-3*p.race.LapSec)
	for i := range laps {
		switch l := &laps[i]; {
		case l.Car != s.Car:
		case l.Time < s.In:
			if usual = 0; isClean(l) {
				usual = l.Seconds
			}
		case l.Caution || l.Seconds == 0 || usual == 0:
			return 0, false
		default:
			if seconds += l.Seconds - usual; l.Time > s.Out {
				return seconds, true
			}
		}
	}
	return 0, false
}

// progress is how far a car has come, in seconds at racing speed, less what its stop has still to cost it.
func (p *pits) progress(car *phase.Car) float64 {
	k := p.class(car.Class)
	seconds := (float64(car.Laps) + car.Pct) * k.lapSec
	if car.ToLineSec > 0 && !car.Status.InPits() {
		seconds = float64(car.Laps+1)*k.lapSec - min(k.lapSec, car.ToLineSec)
	}
	if car.Status.InPits() && k.laneSec > 0 {
		seconds -= k.costSec * max(0.1, 1-(p.race.Time-p.entered[car.Number])/k.laneSec)
	}
	return seconds
}

// rejoin is for a car that is in the pits. It is false until some car has stopped, and for one that is being repaired.
func (p *pits) rejoin(car *phase.Car) (Rejoin, bool) {
	k, r := p.class(car.Class), Rejoin{Car: car.Number, Place: 1}
	if k.costSec == 0 || p.race.Time-p.entered[car.Number] > 1.5*k.laneSec {
		return r, false
	}
	ours := p.progress(car)
	type rival struct {
		number string
		lead   float64
	}
	var ahead []rival
	// Some of those that would come past will stop too: of the cars that are as overdue as this one, about the share that did so in the last lap.
	var due, stopping, passing float64
	for i := range p.race.Cars {
		other := &p.race.Cars[i]
		if other.Class != car.Class || other.Number == car.Number {
			continue
		}
		isDue := other.Status.Running() && p.left[other.Number] < p.left[car.Number]+apartLaps*k.lapSec
		if in, ever := p.entered[other.Number]; ever && p.race.Time-in < k.lapSec {
			stopping++
		} else if isDue {
			due++
		}
		lead := p.progress(other) - ours
		if !other.Status.Running() && !other.Status.InPits() {
			// It is going nowhere meanwhile.
			lead -= k.laneSec
		}
		if lead > 0 {
			if ahead = append(ahead, rival{other.Number, lead}); isDue && lead < k.costSec && p.race.Time-p.entered[car.Number] < k.costSec-lead+bypassSec {
				passing++
			}
		}
	}
	spared := int(math.Round(passing * stopping / max(1, due+stopping)))
	if r.Place += len(ahead) - spared; len(ahead) > 0 && spared == 0 {
		r.Behind = slices.MinFunc(ahead, func(a, b rival) int { return cmp.Compare(a.lead, b.lead) }).number
	}
	return r, true
}

// strategy finds a round of stops. Those that have yet to stop have been out for some laps longer than all the rest,
// and could not reach the flag without going well beyond the longest run that their class has made.
func (p *pits) strategy(class string) (Strategy, bool) {
	const beyond, leastLapsLeft = 1.25, 2
	if len(p.stops) == 0 {
		return Strategy{}, false
	}
	k, left := p.class(class), leftSec(p.race)
	began := p.race.Began
	start := p.race.Last(phase.EventStart, "", p.race.Time-began+1)
	if start != nil {
		began = start.Time
	}
	var longest float64
	outSince := map[string]float64{}
	for _, s := range p.stops {
		if p.race.Car(s.Car).Class != class {
			continue
		}
		// A run that began before the timing did has no known length.
		if start != nil || len(p.race.Laps) > 0 && p.race.Laps[0].Lap == 1 || outSince[s.Car] > 0 {
			longest = max(longest, s.In-cmp.Or(outSince[s.Car], began))
		}
		outSince[s.Car] = s.Out
	}
	var cars []*phase.Car
	var times []float64
	for i := range p.race.Cars {
		if car := &p.race.Cars[i]; car.Class == class && (car.Status.Running() || car.Status.InPits()) {
			if car.Status.InPits() {
				outSince[car.Number] = p.race.Time
			}
			cars, times = append(cars, car), append(times, cmp.Or(outSince[car.Number], began))
		}
	}
	slices.Sort(times)
	// A few early stops are for damage or penalties, and make no round.
	split, widest := 0, apartLaps*k.lapSec
	for i := 1; i <= len(times)-max(2, len(times)/4); i++ {
		if times[i]-times[i-1] > widest {
			split, widest = i, times[i]-times[i-1]
		}
	}
	if split == 0 || longest == 0 || k.costSec == 0 || left < leastLapsLeft*k.lapSec {
		return Strategy{}, false
	}
	s, net := Strategy{Class: class, CostSec: k.costSec}, map[string]float64{}
	for _, car := range cars {
		net[car.Number], s.Order = p.progress(car), append(s.Order, car.Number)
		if since := cmp.Or(outSince[car.Number], began); since < times[split] && p.race.Time+left-since > beyond*longest {
			net[car.Number], s.ToStop = net[car.Number]-k.costSec, append(s.ToStop, car.Number)
		}
	}
	slices.SortStableFunc(s.Order, func(a, b string) int { return cmp.Compare(net[b], net[a]) })
	s.LeadSec = net[s.Order[0]] - net[s.Order[1]]
	return s, len(s.ToStop) > 0
}

// UndercutOf says how a car's latest stop has answered that of the car that was just behind it. It is false unless
// that car was close, stopped under green in the few laps before, and both are back on track and have not been in since.
func UndercutOf(race *phase.RaceContext, rival *phase.Car) (Undercut, bool) {
	const withinLaps, closeSec = 5, 4
	p := pitsOf(race)
	stops := slices.DeleteFunc(p.stops, func(s phase.Stop) bool { return s.In != p.entered[s.Car] })
	slices.Reverse(stops)
	answer := find(stops, func(s phase.Stop) bool { return s.Car == rival.Number })
	if answer == nil || !rival.Status.Running() || race.Neutralised() || race.Last(phase.EventRestart, "", race.Time-answer.In+withinLaps*race.LapSec) != nil {
		return Undercut{}, false
	}
	for _, s := range stops {
		car := race.Car(s.Car)
		if s.Lap >= answer.Lap || s.Lap < answer.Lap-withinLaps || car.Class != rival.Class || !car.Status.Running() {
			continue
		}
		laps := lapsSince(race, s.In-2*race.LapSec)
		ours := find(laps, func(l phase.Lap) bool { return l.Car == s.Car && l.Lap == s.Lap-1 })
		theirs := find(laps, func(l phase.Lap) bool { return l.Car == rival.Number && l.Lap == s.Lap-1 })
		if ours != nil && theirs != nil && ours.Place == theirs.Place+1 && ours.Time-theirs.Time < closeSec {
			return Undercut{Car: s.Car, Rival: rival.Number, Worked: car.Place() < rival.Place()}, true
		}
	}
	return Undercut{}, false
}
