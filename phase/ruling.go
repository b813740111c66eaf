package phase

import (
	"cmp"
	"slices"
)

// A Ruling is one decision of a league's stewards against a car.
type Ruling struct {
	// ID is given when the ruling is made. Later rulings have higher ones.
	ID   int64      `json:"id,omitempty"`
	Car  string     `json:"car"`
	Kind RulingKind `json:"kind"`
	// Amount is the seconds, places or points of the kinds that have one.
	Amount float64 `json:"amount,omitempty"`
	Reason string  `json:"reason,omitempty"`
	// Undone is set once the stewards have taken it back. It then has no effect.
	Undone bool `json:"undone,omitempty"`
}

// A RulingKind is what the stewards decided.
type RulingKind string

// The kinds of ruling. An investigation lasts until a later ruling on the same car.
const (
	Investigation    RulingKind = "investigation"
	NoAction         RulingKind = "no-action"
	SecondsAdded     RulingKind = "seconds"
	PlacesDropped    RulingKind = "places"
	PointsDocked     RulingKind = "points"
	Disqualification RulingKind = "disqualified"
)

// A Sanction is all that stands against one car.
type Sanction struct {
	Investigated bool    `json:"investigated,omitempty"`
	Seconds      float64 `json:"seconds,omitempty"`
	Places       int     `json:"places,omitempty"`
	Points       float64 `json:"points,omitempty"`
	Disqualified bool    `json:"disqualified,omitempty"`
}

// SanctionOf adds up the rulings against a car, which may be in any order.
func SanctionOf(rulings []Ruling, car string) (s Sanction) {
	var latest int64
	for _, r := range rulings {
		if r.Car != car || r.Undone {
			continue
		}
		if r.ID >= latest {
			latest, s.Investigated = r.ID, r.Kind == Investigation
		}
		switch r.Kind {
		case SecondsAdded:
			s.Seconds = thousandths(s.Seconds + r.Amount)
		case PlacesDropped:
			s.Places += int(r.Amount)
		case PointsDocked:
			s.Points = thousandths(s.Points + r.Amount)
		case Disqualification:
			s.Disqualified = true
		}
	}
	return s
}

// Judged returns the result as rulings leave it: first seconds are added, then places are dropped in
// class, and disqualified cars go last. Seconds move a car only behind those on its own lap.
// It returns nil for nil, and leaves r unchanged.
func (r *Result) Judged(rulings []Ruling) *Result {
	if r == nil || len(rulings) == 0 {
		return r
	}
	judged, classes := *r, map[string][]Placing{}
	for _, p := range r.Cars {
		p.Sanction = SanctionOf(rulings, p.Number)
		classes[p.Class] = append(classes[p.Class], p)
	}
	for name, class := range classes {
		classes[name] = r.judgeClass(class)
	}
	// A class keeps its places in the overall order.
	judged.Cars = make([]Placing, len(r.Cars))
	for i, was := range r.Cars {
		judged.Cars[i], classes[was.Class] = classes[was.Class][0], classes[was.Class][1:]
	}
	slices.SortStableFunc(judged.Cars, disqualifiedLast)
	for i := range judged.Cars {
		judged.Cars[i].Position = i + 1
	}
	judged.Summarise()
	return &judged
}

func disqualifiedLast(a, b Placing) int {
	switch {
	case a.Sanction.Disqualified == b.Sanction.Disqualified:
		return 0
	case a.Sanction.Disqualified:
		return 1
	}
	return -1
}

func (r *Result) judgeClass(class []Placing) []Placing {
	behind := r.addSeconds(class)
	slices.SortStableFunc(class, disqualifiedLast)
	last := slices.IndexFunc(class, func(p Placing) bool { return p.Sanction.Disqualified || p.NonStarter || p.Penalty == Disqualified })
	if last < 0 {
		last = len(class)
	}
	for i := last - 1; i >= 0; i-- {
		if p := class[i]; p.Sanction.Places > 0 && i < last-1 {
			p.Penalty = Demoted
			class = slices.Insert(slices.Delete(class, i, i+1), i+min(p.Sanction.Places, last-1-i), p)
		}
	}
	first := class[0]
	for i := range class {
		p := &class[i]
		p.Gained, p.ClassPosition = p.Gained+p.ClassPosition-(i+1), i+1
		if p.Sanction.Disqualified {
			p.Penalty = Disqualified
		}
		if !r.Type.IsRace() {
			p.BestLapSec = behind[p.Number]
		}
		if p.LapsDown, p.GapSec = max(0, p.LapsDown-first.LapsDown), 0; p.LapsDown == 0 && !p.Out && p.Penalty == "" {
			p.GapSec = thousandths(max(0, behind[p.Number]-behind[first.Number]))
		}
	}
	return class
}

// addSeconds sorts a class by its times with their penalties, and returns those: in a race the gap to the first car, and otherwise the best lap.
func (r *Result) addSeconds(class []Placing) map[string]float64 {
	times, gap := make(map[string]float64, len(class)), 0.0
	for _, p := range class {
		if gap += p.IntervalSec; r.Type.IsRace() {
			times[p.Number] = gap + p.Sanction.Seconds
		} else if p.BestLapSec > 0 {
			times[p.Number] = thousandths(p.BestLapSec + p.Sanction.Seconds)
		}
	}
	// Cars that have no time of their own keep their places, and the rest are sorted round them in runs that can be compared.
	var run []int
	settle := func() {
		cars := make([]Placing, len(run))
		for i, at := range run {
			cars[i] = class[at]
		}
		slices.SortStableFunc(cars, func(a, b Placing) int { return cmp.Compare(times[a.Number], times[b.Number]) })
		for i, at := range run {
			class[at] = cars[i]
		}
		run = nil
	}
	for i, p := range class {
		if p.NonStarter || p.Penalty != "" || r.Type.IsRace() && p.Out || !r.Type.IsRace() && p.BestLapSec <= 0 {
			continue
		}
		if n := len(run); n > 0 && r.Type.IsRace() && (p.IntervalSec <= 0 || p.Finished && p.Laps != class[run[n-1]].Laps) {
			settle()
		}
		run = append(run, i)
	}
	settle()
	return times
}

// Classified returns the race with its cars, and the finishes in its journal, in the order of an
// official result, which [RaceContext.Result] then returns. It leaves r unchanged.
func (r RaceContext) Classified(official *Result) RaceContext {
	placings := make(map[string]*Placing, len(official.Cars))
	for i := range official.Cars {
		placings[official.Cars[i].Number] = &official.Cars[i]
	}
	r.Official, r.Stage, r.Cars, r.Events = official, official.Stage, slices.Clone(r.Cars), slices.Clone(r.Events)
	gapAhead := map[string]float64{}
	for i := range official.Cars {
		p := &official.Cars[i]
		if c := r.Car(p.Number); c != nil {
			c.Position, c.ClassPosition, c.Gained, c.LapsDown, c.BestLapSec = p.Position, p.ClassPosition, p.Gained, p.LapsDown, p.BestLapSec
			c.Penalty, c.Provisional = cmp.Or(p.Penalty, c.Penalty), p.Provisional || p.Finished && c.StatusSec < p.Sanction.Seconds+1 && p.Sanction.Seconds > 0
			if p.GapSec > 0 || p.ClassPosition == 1 {
				c.ClassGapSec, gapAhead[p.Class] = thousandths(p.GapSec-gapAhead[p.Class]), p.GapSec
			}
		}
	}
	rank := func(c Car) int {
		if p := placings[c.Number]; p != nil {
			return p.Position
		}
		return len(placings) + 1
	}
	slices.SortStableFunc(r.Cars, func(a, b Car) int { return cmp.Compare(rank(a), rank(b)) })
	for i := range r.Events {
		if e := &r.Events[i]; e.Kind == EventFinish && placings[e.Car] != nil {
			e.Place, e.Position = placings[e.Car].ClassPosition, placings[e.Car].Position
		}
	}
	return r
}
