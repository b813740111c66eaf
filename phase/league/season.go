package league

import (
	"cmp"
	"slices"

	"github.com/director/director/phase/timing"
)

// Continuing returns the league with the points and results of an earlier list, such as that of [League.After], in place
// of its own. Drivers are known by account or name, and by number only without a name. A newcomer keeps the points that
// the league gives them. It also returns the earlier entries that it no longer lists.
func (l *League) Continuing(earlier []Entry) (continued *League, absent []Entry) {
	if l == nil || len(earlier) == 0 {
		return l, earlier
	}
	next, absent := *l, slices.Clone(earlier)
	next.Entries = slices.Clone(l.Entries)
	found := make([]bool, len(l.Entries))
	carry := func(same func(row, at int) bool) {
		kept := absent[:0]
		for at, was := range absent {
			row := 0
			for row < len(found) && (found[row] || !same(row, at)) {
				row++
			}
			if row == len(found) {
				kept = append(kept, was)
				continue
			}
			e := &next.Entries[row]
			e.Points, e.Results, e.Includes = was.Points, was.Results, was.Includes
			e.Class, found[row] = cmp.Or(e.Class, was.Class), true
		}
		absent = kept
	}
	carry(func(row, at int) bool {
		e, was := &l.Entries[row], &absent[at]
		return e.Number == was.Number && e.Name == was.Name && e.Account == was.Account
	})
	field := make([]timing.Entry, len(absent))
	for at, e := range absent {
		field[at] = timing.Entry{Number: e.Number, Driver: e.Name, Account: e.Account, Class: e.Class, Team: e.Team}
	}
	f := newLineup(l.identities(), field)
	carry(func(row, at int) bool {
		nameless := l.Entries[row].Name == "" || field[at].Driver == ""
		return f.seatOf[row] == at || f.seatOf[row] < 0 && !slices.Contains(f.seatOf, at) && nameless &&
			f.racing[at].carries(f.listed[row].number) && !f.strangers(&f.listed[row], &f.racing[at])
	})
	return &next, absent
}
