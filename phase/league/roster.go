package league

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

// A car is the entries that share a number.
type car struct {
	number, team, class string
	points              float64
	drivers             []Entry
}

// cars groups the entries by car, in the order of the list. Each car gets the
// number that it carries among those racing.
func (l *League) cars(racing []string) []*car {
	var cars []*car
	byNumber := map[string]*car{}
	for _, e := range l.Entries {
		c := byNumber[e.Number]
		if c == nil {
			c = &car{number: e.Number, points: e.Points}
			byNumber[e.Number], cars = c, append(cars, c)
		}
		c.team, c.class, c.points = cmp.Or(c.team, e.Team), cmp.Or(c.class, e.Class), max(c.points, e.Points)
		c.drivers = append(c.drivers, e)
	}
	for _, number := range racing {
		if c := byNumber[withoutZeros(number)]; c != nil && byNumber[number] == nil && !slices.Contains(racing, c.number) {
			c.number = number
		}
	}
	return cars
}

// withoutZeros returns a car number as a spreadsheet would save it.
func withoutZeros(number string) string {
	return cmp.Or(strings.TrimLeft(number, "0"), "0")
}

// Apply returns s with the league's names, teams and classes, and leaves s unchanged.
//
// A car with one entry takes that entry's name. A car with several takes the
// name of the one that the simulator says is driving, so it follows a driver
// swap; a driver who is not listed keeps the simulator's name.
func (l *League) Apply(s timing.Session) timing.Session {
	if l == nil || len(l.Entries) == 0 {
		return s
	}
	s.Cars = slices.Clone(s.Cars)
	racing := make([]string, len(s.Cars))
	for i, e := range s.Cars {
		racing[i] = e.Number
	}
	for _, c := range l.cars(racing) {
		i := slices.Index(racing, c.number)
		if i < 0 {
			continue
		}
		e, driver := &s.Cars[i], c.drivers[0]
		if len(c.drivers) > 1 {
			driver = findDriver(c.drivers, e.Driver)
		}
		e.Driver, e.Team, e.Class = cmp.Or(driver.Name, e.Driver), cmp.Or(c.team, e.Team), cmp.Or(c.class, e.Class)
	}
	return s
}

// Spoken returns how to say the name of the driver who is in a car now, given
// the name that [League.Apply] left on it. It returns "" when the league has no
// spoken name for that driver.
func (l *League) Spoken(number, driver string) string {
	if l == nil {
		return ""
	}
	var exact, unpadded []Entry
	short := withoutZeros(number)
	for _, e := range l.Entries {
		switch e.Number {
		case number:
			exact = append(exact, e)
		case short:
			unpadded = append(unpadded, e)
		}
	}
	switch {
	case len(exact) == 0:
		return findDriver(unpadded, driver).Spoken
	case len(exact) == 1 && (exact[0].Name == "" || driver == ""):
		return exact[0].Spoken
	}
	return findDriver(exact, driver).Spoken
}

// findDriver returns the entry whose name has most in common with name. It
// returns the zero Entry when none has the surname, or two fit equally well.
func findDriver(drivers []Entry, name string) Entry {
	words := nameWords(name)
	var best Entry
	bestScore := 0
	for _, e := range drivers {
		if name != "" && text.Squash(e.Name) == text.Squash(name) {
			return e
		}
		switch score := likeness(nameWords(e.Name), words); {
		case score > bestScore:
			best, bestScore = e, score
		case score == bestScore:
			best = Entry{}
		}
	}
	return best
}

// likeness is zero for the names of two different people, and otherwise the
// number of words that they share. "J. Smith" may be "John Smith"; "Ann Smith" is not.
func likeness(a, b []string) int {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	if shared == 1 {
		sameSurname := a[len(a)-1] == b[len(b)-1]
		if !sameSurname || len(a) > 1 && len(b) > 1 && a[0][0] != b[0][0] {
			return 0
		}
	}
	return shared
}

// nameWords splits a name into lower-case words, without accents and without
// the digits that iRacing adds to a name that is taken.
func nameWords(name string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(name))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) })
}
