package league

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/director/director/internal/text"
)

// An identity is what a row of the list or a racing car is known by, in a form that can be compared.
type identity struct {
	// number is the one on the car, and unpadded is how a spreadsheet would save it.
	number, unpadded string
	// repeated is set for a simulator's second car with a number, which it calls 7-2.
	repeated             bool
	name                 name
	account, class, team string
}

func identify(number, driver, account, class, team string) identity {
	// ACC writes an S before a Steam id.
	id := identity{name: parseName(driver), account: strings.TrimPrefix(text.Squash(account), "s"), class: classKey(class), team: text.Squash(team)}
	id.number, _, id.repeated = strings.Cut(number, "-")
	if id.number != "" {
		id.unpadded = cmp.Or(strings.TrimLeft(id.number, "0"), "0")
	}
	return id
}

// carries reports whether a racing car has a number of the list.
func (id *identity) carries(number string) bool {
	return number != "" && (number == id.number || number == id.unpadded)
}

var classSeparators = strings.NewReplacer(" ", "", "-", "", "_", "", "/", "")

// classKey is the same for the ways in which one class is typed, such as
// "Pro-Am" and "pro am.", but tells "A" from "A+" and "A-".
func classKey(class string) string {
	plain := strings.TrimRight(strings.ToLower(width.Fold.String(class)), ". ")
	if strings.HasSuffix(plain, "-") {
		return plain
	}
	return classSeparators.Replace(plain)
}

// A name is a person's, in lower case and without accents.
type name struct {
	// spelling is its letters and digits.
	spelling string
	// words leave out the digits that iRacing adds to a name that is taken.
	words    []string
	numbered bool
	// core is the words in sorted order and without initials, if that leaves two.
	core string
}

func parseName(s string) name {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
	n := name{
		spelling: text.Squash(plain),
		words:    strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) }),
		numbered: strings.ContainsFunc(plain, unicode.IsDigit),
	}
	if core := slices.DeleteFunc(slices.Clone(n.words), func(w string) bool { return utf8.RuneCountInString(w) == 1 }); len(core) > 1 {
		slices.Sort(core)
		n.core = strings.Join(core, " ")
	}
	return n
}

// same takes "Ash, Sam J" and "Sam Ash6" for "Sam Ash", but not "Sam Ash2" for "Sam Ash6".
func (n *name) same(other *name) bool {
	return n.spelling != "" && n.spelling == other.spelling || n.core != "" && n.core == other.core && (!n.numbered || !other.numbered)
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
