// Package text holds the little text handling that several packages share.
package text

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Line makes s one line of at most limit characters, with no control characters.
func Line(s string, limit int) string {
	s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(s) > limit {
		if runes := []rune(s); len(runes) > limit {
			return string(runes[:limit])
		}
	}
	return s
}

// Suggest returns `; did you mean "x"?` for the name nearest to word, or ""
// when there are no names.
func Suggest(word string, names []string) string {
	word = strings.ToLower(Line(word, 100))
	best, least := "", -1
	for _, name := range names {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(name)); least < 0 || d < least {
			best, least = name, d
		}
	}
	if least < 0 {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// Near reports whether word could be a slip for name.
func Near(word, name string) bool {
	return levenshtein.ComputeDistance(strings.ToLower(Line(word, 100)), strings.ToLower(name)) <= 2
}

// Strings converts a list of named strings.
func Strings[S ~string](values []S) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = string(v)
	}
	return out
}

// Squash keeps a name's letters and digits, in lower case, so that "Pit Lane" equals "pit_lane".
func Squash(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// Cell makes s one line that a spreadsheet shows as text. An apostrophe goes before anything that it would run as a formula.
func Cell(s string) string {
	if s = Line(s, len(s)); strings.IndexAny(s, "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
