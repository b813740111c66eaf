package league

import (
	"cmp"
	"slices"
	"strings"

	"github.com/director/director/phase/timing"
)

// A car is one line of the championship: a driver, or the drivers who share a car.
type car struct {
	// number is the simulator's if the car is racing, and otherwise the list's.
	number, team, class string
	points              float64
	results             string
	// drivers are its entries, which are at these rows of the list.
	drivers []Entry
	rows    []int
	// racing is the car's index among those racing, or -1.
	racing int
	// driving is the entry of whoever is in the car, or the zero Entry for someone who is not listed.
	driving Entry
}

// match returns the cars of the list, in its order, and says which racing car each is.
// The answer is the same before and after [League.Apply] has renamed the racing cars.
//
// A driver is known by account or by name, whatever number they carry. A car
// whose driver is not known goes by its number, unless most cars carry another
// number than the list gives them, as when a simulator makes its numbers up.
//
// Rows with one number share a car, unless their classes or teams differ or two
// of them are seen in two cars at once.
func (l *League) match(racing []timing.Entry) []*car {
	if l == nil {
		return nil
	}
	_, f := l.settle(l.identities(), racing)
	return l.cars(f, [][]int{f.seatOf})
}

func (l *League) identities() []identity {
	listed := make([]identity, len(l.Entries))
	for i, e := range l.Entries {
		listed[i] = identify(e.Number, e.Name, e.Account, e.Class, e.Team)
	}
	return listed
}

// settle renames a copy of the racing cars until that changes nothing more, and returns their lineup too.
// One pass is enough, unless a new name settles a tie between namesakes.
func (l *League) settle(listed []identity, racing []timing.Entry) ([]timing.Entry, *lineup) {
	for pass := 0; ; pass++ {
		f, renamed := newLineup(listed, racing), slices.Clone(racing)
		for _, c := range l.cars(f, [][]int{f.seatOf}) {
			if c.racing >= 0 {
				e := &renamed[c.racing]
				e.Driver, e.Team, e.Class = cmp.Or(c.driving.Name, e.Driver), cmp.Or(c.team, e.Team), cmp.Or(c.class, e.Class)
			}
		}
		if slices.Equal(renamed, racing) || pass > len(racing) {
			return renamed, f
		}
		racing = renamed
	}
}

// cars returns the cars of the list in one race, given where each driver sat in every race. Every race gets the same cars.
func (l *League) cars(f *lineup, seats [][]int) []*car {
	crews := splitCrews(crewsOf(f.listed), seats)
	cars := make([]*car, len(crews))
	for i, crew := range crews {
		c := l.newCar(crew)
		cars[i] = c
		if at := slices.IndexFunc(crew, func(row int) bool { return f.seatOf[row] >= 0 }); at >= 0 {
			c.racing, c.driving = f.seatOf[crew[at]], l.Entries[crew[at]]
		}
	}
	for i, seat := range f.byNumber(crews) {
		if seat < 0 {
			continue
		}
		if cars[i].racing = seat; len(crews[i]) == 1 && !f.strangers(&f.listed[crews[i][0]], &f.racing[seat]) {
			cars[i].driving = cars[i].drivers[0]
		}
	}
	for _, c := range cars {
		if c.racing >= 0 {
			c.number = f.cars[c.racing].Number
		}
	}
	return cars
}

// newCar makes the car of some rows of the list.
func (l *League) newCar(crew []int) *car {
	first := l.Entries[crew[0]]
	c := &car{rows: crew, number: first.Number, points: first.Points, racing: -1}
	for _, row := range crew {
		e := l.Entries[row]
		c.team, c.class, c.points = cmp.Or(c.team, e.Team), cmp.Or(c.class, e.Class), max(c.points, e.Points)
		if c.drivers = append(c.drivers, e); len(e.Results) > len(c.results) {
			c.results = e.Results
		}
	}
	return c
}

// crewsOf groups the rows that, for all the list says, share a car.
func crewsOf(listed []identity) [][]int {
	var crews [][]int
	withNumber := map[string][]int{} // indexes of crews, the latest first
	for row, id := range listed {
		apart := func(other int) bool {
			o := listed[other]
			return o.class != "" && id.class != "" && o.class != id.class || !strings.HasPrefix(o.team, id.team) && !strings.HasPrefix(id.team, o.team)
		}
		known := withNumber[id.number]
		if at := slices.IndexFunc(known, func(crew int) bool { return !slices.ContainsFunc(crews[crew], apart) }); at >= 0 && id.number != "" {
			crews[known[at]] = append(crews[known[at]], row)
			continue
		}
		withNumber[id.number], crews = slices.Insert(known, 0, len(crews)), append(crews, []int{row})
	}
	return crews
}

// splitCrews gives a car each to the drivers of a crew that had two seats in one race.
func splitCrews(crews, seats [][]int) [][]int {
	var split [][]int
	for _, crew := range crews {
		twoSeats := func(seatOf []int) bool {
			seated := func(row int) bool { return seatOf[row] >= 0 }
			return slices.ContainsFunc(crew[slices.IndexFunc(crew, seated)+1:], seated)
		}
		if slices.ContainsFunc(seats, twoSeats) {
			split = slices.AppendSeq(split, slices.Chunk(crew, 1))
		} else {
			split = append(split, crew)
		}
	}
	return split
}
