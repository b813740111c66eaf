package scorecard

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func words(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// namesNumber reports whether a line calls one of the cars by its number.
func namesNumber(line string, cars []string) bool {
	said := words(strings.ReplaceAll(line, "#", " car "))
	for i := 1; i < len(said); i++ {
		if slices.Contains(cars, said[i]) && (strings.EqualFold(said[i-1], "car") || strings.EqualFold(said[i-1], "number")) {
			return true
		}
	}
	return false
}

// mentions reports whether a line holds a name, or its first or last word.
func mentions(line, name string) bool {
	said, parts := words(line), words(name)
	if len(parts) == 0 {
		return false
	}
	if strings.Contains(" "+strings.Join(said, " ")+" ", " "+strings.Join(parts, " ")+" ") {
		return true
	}
	// In a name such as "Driver 12", neither word tells whom it means.
	first, last := parts[0], parts[len(parts)-1]
	return !startsWith(last, unicode.IsDigit) && (slices.Contains(said, first) || slices.Contains(said, last))
}

// hasProperNoun looks for a capitalised word inside a sentence, or a numbered name at its start.
func hasProperNoun(line string, _ []string) bool {
	for sentence := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(".!?", r) }) {
		said := words(sentence)
		if len(said) > 1 && said[0] == "Driver" && startsWith(said[1], unicode.IsDigit) {
			return true
		}
		for i, word := range said {
			if i > 0 && startsWith(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) {
				return true
			}
		}
	}
	return false
}

func startsWith(word string, is func(rune) bool) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return is(first)
}
