package league

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A Standing is one car's line in the championship of its class.
type Standing struct {
	// Number is the car's number, as the simulator writes it if the car is racing.
	Number string `json:"number"`
	// Name is the driver's name. For a shared car it is the team's, or else all the drivers'.
	Name string `json:"name,omitempty"`
	// Team and Class are the league's, or else the simulator's.
	Team  string `json:"team,omitempty"`
	Class string `json:"class,omitempty"`
	// PointsBefore were scored before this race. Points adds what the car's present place would score.
	PointsBefore float64 `json:"pointsBefore"`
	Points       float64 `json:"points"`
	// PlaceBefore and Place rank those totals in the class, from 1. Cars level on
	// points share a place. A place is 0 while no car in the class has any points.
	PlaceBefore int `json:"placeBefore"`
	Place       int `json:"place"`
	// Racing is set when the car is in this session.
	Racing bool `json:"racing,omitempty"`
}

// Standings returns the championship as it would stand if the race ended now:
// class by class in the order of the entry list, each with its leader first.
// It returns nil without a points table.
//
// The race must come from a session that [League.Apply] was given, since a car
// scores by its place in class. A car that is not on the entry list holds its
// place on the road but is left out. Nothing is scored in practice, in
// qualifying, before the start, or by a car that is gone without having done a lap.
func (l *League) Standings(race phase.RaceContext) []Standing {
	if l == nil || len(l.Points) == 0 {
		return nil
	}
	racing := make([]timing.Entry, len(race.Cars))
	for i := range race.Cars {
		c := &race.Cars[i]
		racing[i] = timing.Entry{Number: c.Number, Driver: c.Driver, Account: c.Account, Class: c.Class, Team: c.Team}
	}
	var classes []string
	byClass := map[string][]Standing{}
	for _, c := range l.match(racing) {
		s := l.standing(c, &race)
		if byClass[s.Class] == nil {
			classes = append(classes, s.Class)
		}
		byClass[s.Class] = append(byClass[s.Class], s)
	}
	var all []Standing
	for _, class := range classes {
		table := byClass[class]
		rank(table, func(s *Standing) (float64, *int) { return s.PointsBefore, &s.PlaceBefore })
		rank(table, func(s *Standing) (float64, *int) { return s.Points, &s.Place })
		all = append(all, table...)
	}
	return all
}

// standing returns a car's line, without its places.
func (l *League) standing(c *car, race *phase.RaceContext) Standing {
	s := Standing{Number: c.number, Name: c.name(), Team: c.team, Class: c.class, PointsBefore: c.points, Points: c.points}
	if c.racing < 0 {
		if s.Class == "" && len(race.Cars) > 0 && !race.Multiclass() {
			s.Class = race.Cars[0].Class
		}
		return s
	}
	live := &race.Cars[c.racing]
	s.Racing = true
	s.Name, s.Team, s.Class = cmp.Or(s.Name, live.Driver), cmp.Or(s.Team, live.Team), cmp.Or(s.Class, live.Class)
	started := race.Session.Type.IsRace() && !race.State.BeforeStart() && (live.Status != phase.Gone || live.Laps > 0)
	if place := live.Place(); started && place >= 1 && place <= len(l.Points) {
		// Rounding keeps totals with fractions level when they should be.
		s.Points = math.Round((s.Points+l.Points[place-1])*1e6) / 1e6
	}
	return s
}

// name returns what the championship calls the car.
func (c *car) name() string {
	if len(c.drivers) > 1 && c.team != "" {
		return c.team
	}
	var names []string
	for _, d := range c.drivers {
		if d.Name != "" {
			names = append(names, d.Name)
		}
	}
	return strings.Join(names, " / ")
}

// rank sorts a class by the total that field returns, and sets the place that it points to.
func rank(table []Standing, field func(*Standing) (total float64, place *int)) {
	total := func(s Standing) float64 { t, _ := field(&s); return t }
	slices.SortStableFunc(table, func(a, b Standing) int { return cmp.Compare(total(b), total(a)) })
	if !slices.ContainsFunc(table, func(s Standing) bool { return total(s) != 0 }) {
		return
	}
	place := 1
	for i := range table {
		if i > 0 && total(table[i]) != total(table[i-1]) {
			place = i + 1
		}
		_, p := field(&table[i])
		*p = place
	}
}
