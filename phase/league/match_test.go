package league

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/phase/timing"
)

// people reads "number,name,account,class,team", with semicolons between people.
func people(s string) (l *League, cars []timing.Entry) {
	l = &League{}
	for person := range strings.SplitSeq(s, "; ") {
		f := strings.Split(person+",,,,", ",")
		l.Entries = append(l.Entries, Entry{Number: f[0], Name: f[1], Account: f[2], Class: f[3], Team: f[4]})
		cars = append(cars, timing.Entry{Number: f[0], Driver: f[1], Account: f[2], Class: f[3], Team: f[4]})
	}
	return l, cars
}

// outcome gives each car's drivers, a star on the one who is driving, and the number that it races under.
func outcome(cars []*car) string {
	var lines []string
	for _, c := range cars {
		var names []string
		for _, d := range c.drivers {
			if names = append(names, d.Name); d == c.driving {
				names[len(names)-1] += "*"
			}
		}
		if lines = append(lines, strings.Join(names, "+")); c.racing >= 0 {
			lines[len(lines)-1] += " in " + c.number
		}
	}
	return strings.Join(lines, "; ")
}

func TestRowsFindTheirCars(t *testing.T) {
	for name, c := range map[string]struct{ list, racing, want string }{
		"by number alone":            {"1,Ann Ash; 2,Bob Elm", "2,bobby; 01,annie", "Ann Ash* in 01; Bob Elm* in 2"},
		"09 and 9 saved as 9":        {"9,Ann Ash; 9,Bob Elm", "9,Bob Elm2; 09,A. Ash", "Ann Ash* in 09; Bob Elm* in 9"},
		"09 and 9, one away":         {"9,Ann Ash,,,Apex; 9,Bob Elm,,,Kerb", "09,Bob Elm", "Ann Ash; Bob Elm* in 09"},
		"a shared 9 and a guest 09":  {"9,Ann Ash; 9,Bob Elm", "9,Bob Elm; 09,Cy Oak", "Ann Ash+Bob Elm* in 9"},
		"a 7 in each class":          {"7,Ann Ash,,GT3; 7,Bob Elm,,GT4", "7,x,,GT4; 7-2,y,,GT3", "Ann Ash* in 7-2; Bob Elm* in 7"},
		"two 7s and nothing to tell": {"7,Ann Ash,,Pro; 7,Bob Elm,,Am", "7,x,,GT3", "Ann Ash; Bob Elm"},
		"a new number, by account":   {"1,Ann Ash,11; 2,Bob Elm,22", "2,x,11; 5,y,22", "Ann Ash* in 2; Bob Elm* in 5"},
		"a guest in a listed number": {"1,Ann Ash,11; 2,Bob Elm,22", "1,x,11; 2,y,33", "Ann Ash* in 1; Bob Elm"},
		"a namesake":                 {"1,Ann Ash,11; 2,Bob Elm,22", "1,x,11; 8,Bob Elm3,33", "Ann Ash* in 1; Bob Elm"},
		"a team's new driver":        {"1,Ann Ash,11; 2,Bob Elm,22,,Kerb", "1,x,11; 2,y,33,,Kerb", "Ann Ash* in 1; Bob Elm in 2"},
		"another service's accounts": {"1,Ann Ash,11; 2,Bob Elm,22", "1,x,765; 2,y,766", "Ann Ash* in 1; Bob Elm* in 2"},
		"made-up numbers":            {"1,Cy Oak; 2,Ann Ash; 44,Bob Elm", "1,guest; 2,ELM Bob; 3,Ann J Ash", "Cy Oak; Ann Ash* in 3; Bob Elm* in 2"},
		"one driver changed number":  {"1,Cy Oak; 2,Ann Ash; 3,Bob Elm", "1,x; 2,y; 8,Bob Elm", "Cy Oak* in 1; Ann Ash* in 2; Bob Elm* in 8"},
		"no numbers on the list":     {",Zoë Yew; ,Bob Elm", "1,Bob Elm; 2,Zoe Yew", "Zoë Yew* in 2; Bob Elm* in 1"},
		"names that differ in digit": {"1,Sam Ash2; 2,Driver 11", "5,Sam Ash6; 6,Driver 12", "Sam Ash2; Driver 11"},
	} {
		l, _ := people(c.list)
		_, racing := people(c.racing)
		if got := outcome(l.match(racing)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRenamingNeverChangesTheMatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	person := func(number string) string {
		return strings.Join([]string{
			number, pick("", "Ann Ash", "Ann Ash2", "A. Ash", "Bob Ash", "Bob Elm", "Cy Oak", "x"), pick("", "", "", "1", "2", "3"), pick("", "GT3", "GT4"), pick("", "", "Apex", "Kerb"),
		}, ",")
	}
	for range 5000 {
		var list, field []string
		for _, number := range []string{"7", "07", "7-2", "8", "9"} {
			if rng.IntN(3) > 0 || number == "9" {
				list, field = append(list, person(pick("7", "7", "07", "8", "9", "10"))), append(field, person(number))
			}
		}
		l, _ := people(strings.Join(list, "; "))
		_, racing := people(strings.Join(field, "; "))
		renamed := l.Apply(timing.Session{Cars: racing})
		before, after := l.match(racing), l.match(renamed.Cars)
		if !slices.EqualFunc(before, after, func(a, b *car) bool { return slices.Equal(a.rows, b.rows) && a.racing == b.racing }) || !slices.Equal(l.Apply(renamed).Cars, renamed.Cars) {
			t.Fatalf("list %q\nfield %q\nbefore: %s\nafter:  %s", list, field, outcome(before), outcome(after))
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	var all []string
	for i := range 60 {
		all = append(all, fmt.Sprintf("%d,Ann Ash%c%c,%d,GT3,Apex", i, 'a'+i%26, 'a'+i/26, 100+i))
	}
	l, racing := people(strings.Join(all, "; "))
	for b.Loop() {
		l.match(racing)
	}
}
