package league

import (
	"cmp"
	"slices"

	"github.com/director/director/phase/timing"
)

// Apply returns s with the league's names, teams and classes, and leaves s unchanged.
//
// A car is found by its driver's account, then by the driver's name, then by its
// number. A car with one entry takes that entry's name. A car with several takes
// the name of the one that the simulator says is driving, so it follows a driver
// swap; a driver who is not listed keeps the simulator's name.
func (l *League) Apply(s timing.Session) timing.Session {
	if l == nil || len(l.Entries) == 0 {
		return s
	}
	s.Cars, _ = l.settle(l.identities(), s.Cars)
	return s
}

// Unlisted returns the cars of s that the entry list has no row for.
func (l *League) Unlisted(s timing.Session) []timing.Entry {
	listed := map[string]bool{}
	for _, c := range l.match(s.Cars) {
		if c.racing >= 0 {
			listed[c.number] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Cars), func(e timing.Entry) bool { return listed[e.Number] })
}

// Spoken returns how to say the name of the driver who is in a car now, given
// the name that [League.Apply] left on it. It returns "" when the league has no
// spoken name for that driver.
func (l *League) Spoken(number, driver string) string {
	return l.about(number, driver, func(e *Entry) string { return e.Spoken })
}

// Note returns the note on the driver who is in a car now, found as by [League.Spoken], or "".
func (l *League) Note(number, driver string) string {
	return l.about(number, driver, func(e *Entry) string { return e.Note })
}

func (l *League) about(number, driver string, fact func(*Entry) string) string {
	if l == nil {
		return ""
	}
	var renumbered, nameless string
	for i := range l.Entries {
		switch e := &l.Entries[i]; {
		case e.Name == "" && e.Number == number:
			nameless = cmp.Or(nameless, fact(e))
		case e.Name == "" || e.Name != driver:
		case e.Number == number:
			return fact(e)
		default:
			renumbered = cmp.Or(renumbered, fact(e))
		}
	}
	return cmp.Or(renumbered, nameless)
}
