package desk

import (
	"slices"
	"strings"
	"unicode"

	"github.com/director/director/internal/text"
)

// shortNames shortens the names of a field so that no two people end up with the same one.
type shortNames struct{ known map[string]string }

// of returns the short form of each name. It works them out again only when a new name appears.
func (s *shortNames) of(names []string) map[string]string {
	if !slices.ContainsFunc(names, func(name string) bool { _, known := s.known[name]; return !known }) {
		return s.known
	}
	forms := map[string][]string{}
	claims := map[string]int{}
	for _, name := range names {
		if forms[name] == nil {
			forms[name] = shortForms(name)
			for _, form := range slices.Compact(slices.Clone(forms[name])) {
				claims[strings.ToLower(form)]++
			}
		}
	}
	s.known = make(map[string]string, len(forms))
	for name, choices := range forms {
		s.known[name] = name
		if at := slices.IndexFunc(choices, func(form string) bool { return claims[strings.ToLower(form)] == 1 }); at >= 0 {
			s.known[name] = choices[at]
		}
	}
	return s.known
}

// shortForms lists the ways to write a person's or a team's name, shortest first.
func shortForms(name string) []string {
	words := strings.Fields(name)
	whole := strings.Join(words, " ")
	if len(words) < 2 {
		return []string{whole}
	}
	if slices.ContainsFunc(words, isTeamWord) {
		if own := strings.Join(slices.DeleteFunc(words, isTeamWord), " "); hasLetter(own) {
			return []string{own, whole}
		}
		return []string{whole}
	}
	if family, _, surnameFirst := strings.Cut(whole, ","); surnameFirst && !isSuffix(words[len(words)-1]) && hasLetter(family) {
		return []string{family, whole}
	}
	start := len(words) - 1
	if isSuffix(words[start]) {
		start--
	}
	// "Driver 9" and "Max V." have no surname to keep.
	if !hasLetter(words[start]) || len([]rune(text.Squash(words[start]))) < 2 {
		return []string{whole}
	}
	for start > 1 && isParticle(words[start-1]) {
		start--
	}
	// iRacing adds digits to tell namesakes apart.
	surname := strings.TrimRightFunc(strings.Join(words[start:], " "), unicode.IsDigit)
	return []string{surname, string([]rune(whole)[0]) + ". " + surname, whole}
}

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func isTeamWord(word string) bool {
	switch text.Squash(word) {
	case "team", "racing", "motorsport", "motorsports", "autosport", "esport", "esports", "simsport", "simsports", "simracing", "scuderia":
		return true
	}
	return false
}

func isSuffix(word string) bool {
	return slices.Contains([]string{"jr", "sr", "ii", "iii", "iv"}, text.Squash(word))
}

// isParticle reports whether a word belongs to the surname that follows it.
func isParticle(word string) bool {
	switch text.Squash(word) {
	case "al", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la", "le", "mac", "st", "ten", "ter", "van", "von":
		return true
	}
	return false
}
