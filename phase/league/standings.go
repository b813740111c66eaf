package league

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/phase"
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
	// PointsBefore were scored before this race, or in a [League.Table] before the evening. Points adds what has been scored since.
	PointsBefore float64 `json:"pointsBefore"`
	Points       float64 `json:"points"`
	// PlaceBefore and Place rank those totals in the class, from 1. Of cars that are level on points,
	// the one with more wins is ahead, then more second places and so on, and failing that they share a place.
	// A place is 0 while no car in the class has any points.
	PlaceBefore int `json:"placeBefore"`
	Place       int `json:"place"`
	// Racing is set when the car is in this session.
	Racing bool `json:"racing,omitempty"`
	// Scores are the points from each session of the evening. Only a [League.Table] has them.
	Scores []float64 `json:"scores,omitempty"`
	// ResultsBefore and Results are the places behind those two totals, as in [Entry].
	ResultsBefore string `json:"resultsBefore,omitempty"`
	Results       string `json:"results,omitempty"`
}

// Standings returns the championship as it would stand if the race ended now:
// class by class in the order of the entry list, each with its leader first.
// It returns nil without a points table.
//
// The race must come from a session that [League.Apply] was given, since a car
// scores by its place in class. A car that is not on the entry list holds its
// place on the road but is left out. Nothing is scored before the start, by a car that
// did not start or was disqualified, or by one that is gone without having done a lap.
func (l *League) Standings(race phase.RaceContext) []Standing {
	if !l.HasChampionship() {
		return nil
	}
	started := !race.State.BeforeStart()
	race.State, race.Cars = phase.Racing, slices.Clone(race.Cars)
	for i := range race.Cars {
		c := &race.Cars[i]
		c.Out = c.Out || c.Status == phase.Gone && c.Laps == 0
	}
	result := cmp.Or(race.Result(), &phase.Result{})
	if race.Official == nil {
		result = result.Judged(race.Rulings)
	}
	scores := l.scores(result, l.tableFor(race.Session.Name), started && (race.Session.Type.IsRace() || race.Stage.Flagged()))
	var tallies []tally
	for _, c := range l.match(fieldOf(result)) {
		t := tally{car: c}
		if c.racing >= 0 {
			t.last, t.scores = &result.Cars[c.racing], scores[c.racing:c.racing+1]
		}
		tallies = append(tallies, t)
	}
	return ranked(standingsOf(tallies))
}

// Table returns the championship after an evening, in the order of [League.Standings]. A race that is still being run scores nothing.
func (l *League) Table(e Evening) []Standing {
	if !l.HasChampionship() {
		return nil
	}
	tallies := l.before(e).tallies(e, -1)
	table := standingsOf(tallies)
	for i, t := range tallies {
		for _, s := range t.scores {
			table[i].Scores = append(table[i].Scores, s.points)
		}
	}
	return ranked(table)
}

// Teams adds standings up by team, class by class. A team's Name is the team, and it has no Number. Cars with no team are left out.
func Teams(cars []Standing) []Standing {
	var teams []Standing
	for _, c := range cars {
		at := slices.IndexFunc(teams, func(t Standing) bool { return t.Class == c.Class && strings.EqualFold(t.Team, c.Team) })
		if c.Team == "" {
			continue
		}
		if at < 0 {
			at, teams = len(teams), append(teams, Standing{Name: c.Team, Team: c.Team, Class: c.Class, Scores: make([]float64, len(c.Scores))})
		}
		t := &teams[at]
		t.PointsBefore, t.Points, t.Racing = added(t.PointsBefore, c.PointsBefore), added(t.Points, c.Points), t.Racing || c.Racing
		t.ResultsBefore, t.Results = strings.TrimSpace(t.ResultsBefore+" "+c.ResultsBefore), strings.TrimSpace(t.Results+" "+c.Results)
		for i := range min(len(t.Scores), len(c.Scores)) {
			t.Scores[i] = added(t.Scores[i], c.Scores[i])
		}
	}
	return ranked(teams)
}

// standingsOf returns each car's line, without its places.
func standingsOf(tallies []tally) []Standing {
	table := make([]Standing, len(tallies))
	var classes []string
	for i, t := range tallies {
		s := Standing{Number: t.number, Name: t.name(), Team: t.team, Class: t.class, PointsBefore: t.points, ResultsBefore: t.results, Racing: t.last != nil}
		if s.Points, s.Results = t.total(); s.Racing {
			s.Number, s.Name, s.Team, s.Class = t.last.Number, cmp.Or(s.Name, t.last.Driver), cmp.Or(s.Team, t.last.Team), cmp.Or(s.Class, t.last.Class)
			if !slices.Contains(classes, s.Class) {
				classes = append(classes, s.Class)
			}
		}
		table[i] = s
	}
	for i := 0; i < len(table) && len(classes) == 1; i++ {
		// A driver who is away belongs to the league's only class.
		table[i].Class = cmp.Or(table[i].Class, classes[0])
	}
	return table
}

// ranked sorts a table class by class, in the order that its classes first appear, and sets its places.
func ranked(table []Standing) (all []Standing) {
	for len(table) > 0 {
		name := table[0].Class
		class := slices.DeleteFunc(slices.Clone(table), func(s Standing) bool { return s.Class != name })
		rank(class, func(s *Standing) (float64, string, *int) { return s.PointsBefore, s.ResultsBefore, &s.PlaceBefore })
		rank(class, func(s *Standing) (float64, string, *int) { return s.Points, s.Results, &s.Place })
		all, table = append(all, class...), slices.DeleteFunc(table, func(s Standing) bool { return s.Class == name })
	}
	return all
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

// rank sorts a class by the total and the results that field returns, and sets the place that it points to.
func rank(table []Standing, field func(*Standing) (total float64, results string, place *int)) {
	order := func(a, b Standing) int {
		first, firsts, _ := field(&a)
		second, seconds, _ := field(&b)
		if first != second {
			return cmp.Compare(second, first)
		}
		return slices.Compare(bestFirst(firsts), bestFirst(seconds))
	}
	slices.SortStableFunc(table, order)
	if !slices.ContainsFunc(table, func(s Standing) bool { total, _, _ := field(&s); return total != 0 }) {
		return
	}
	place := 1
	for i := range table {
		if i > 0 && order(table[i-1], table[i]) != 0 {
			place = i + 1
		}
		_, _, p := field(&table[i])
		*p = place
	}
}

// bestFirst sorts the places of some results. It ends them with the worst that there could be, so that any place beats none.
func bestFirst(results string) []int {
	places := []int{math.MaxInt}
	for digits := range strings.FieldsFuncSeq(results, func(r rune) bool { return r < '0' || r > '9' }) {
		if place, err := strconv.Atoi(digits); err == nil && place > 0 {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return places
}
