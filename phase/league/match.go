package league

import (
	"cmp"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

// A car is one line of the championship: a driver, or the drivers who share a car.
type car struct {
	// key is unique on the list, and owes nothing to the simulator's numbers or names.
	key string
	// number is the simulator's if the car is racing, and otherwise the list's.
	number, team, class string
	points              float64
	drivers             []Entry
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
// of them are seen in two cars at once. One race may show that and the next not,
// so give the fields of an evening's other races too: then every race has the same keys.
func (l *League) match(racing []timing.Entry, otherRaces ...[]timing.Entry) []*car {
	if l == nil {
		return nil
	}
	listed := l.identities()
	_, f := l.settle(listed, racing)
	seats := [][]int{f.seatOf}
	for _, other := range otherRaces {
		_, elsewhere := l.settle(listed, other)
		seats = append(seats, elsewhere.seatOf)
	}
	return l.cars(f, seats)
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

// cars returns the cars of the list in one race, given where each driver sat in every race.
func (l *League) cars(f *lineup, seats [][]int) []*car {
	crews := splitCrews(crewsOf(f.listed), seats)
	cars, keys := make([]*car, len(crews)), map[string]bool{}
	for i, crew := range crews {
		c := l.newCar(crew)
		for keys[c.key] {
			c.key += "+"
		}
		cars[i], keys[c.key] = c, true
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
	c := &car{key: first.Number + "/" + cmp.Or(first.Account, text.Squash(first.Name)), number: first.Number, points: first.Points, racing: -1}
	for _, row := range crew {
		e := l.Entries[row]
		c.team, c.class, c.points = cmp.Or(c.team, e.Team), cmp.Or(c.class, e.Class), max(c.points, e.Points)
		c.drivers = append(c.drivers, e)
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
