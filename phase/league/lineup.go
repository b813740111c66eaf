package league

import (
	"slices"

	"github.com/director/director/phase/timing"
)

// A lineup is the rows of the list beside the cars of one race.
type lineup struct {
	cars           []timing.Entry
	listed, racing []identity
	// accountsCount is set once some account is on both sides. Until then, the list's may be those of another service.
	accountsCount bool
	// seatOf is the racing car in which each row's driver was recognised, or -1.
	seatOf []int
}

func newLineup(listed []identity, cars []timing.Entry) *lineup {
	f := &lineup{cars: cars, listed: listed, racing: make([]identity, len(cars))}
	for i, c := range cars {
		id := identify(c.Number, c.Driver, c.Account, c.Class, c.Team)
		f.racing[i] = id
		f.accountsCount = f.accountsCount || id.account != "" && slices.ContainsFunc(listed, func(row identity) bool { return row.account == id.account })
	}
	f.seatOf = pairOff(len(listed), len(cars), func(row, seat int) evidence { return f.sameDriver(&listed[row], &f.racing[seat]) })
	return f
}

// strangers reports whether accounts show a row and a car's driver to be two people.
func (f *lineup) strangers(row, car *identity) bool {
	return f.accountsCount && row.account != "" && car.account != "" && row.account != car.account
}

// evidence is a set of reasons to take a row for a racing car. Each outweighs all those before it together.
type evidence uint

const (
	firstWithNumber evidence = 1 << iota // the simulator did not have to tell it from another, as 7-2
	sameTeam
	sameClass
	sameZeros // 07 for 07, rather than 7 for 07
	sameSpelling
	twoNamesShared
	sameNumber
	sameName
	sameAccount
)

// sameCar is the evidence that leaves the driver aside.
func sameCar(row, car *identity) (e evidence) {
	if car.carries(row.number) {
		e = sameNumber | when(row.number == car.number, sameZeros) | when(!car.repeated, firstWithNumber)
	}
	return e | when(row.class != "" && row.class == car.class, sameClass) | when(row.team != "" && row.team == car.team, sameTeam)
}

// sameDriver is zero unless the account fits, or the name does, or the number and most of the name.
func (f *lineup) sameDriver(row, car *identity) evidence {
	account, numbered := when(row.account != "" && row.account == car.account, sameAccount), car.carries(row.number)
	switch {
	case row.name.same(&car.name) && (numbered || !f.strangers(row, car)):
		return sameCar(row, car) | account | sameName | when(row.name.spelling == car.name.spelling, sameSpelling)
	case account != 0:
		return sameCar(row, car) | account
	case numbered && !f.strangers(row, car):
		if shared := likeness(row.name.words, car.name.words); shared > 0 {
			return sameCar(row, car) | when(shared > 1, twoNamesShared)
		}
	}
	return 0
}

// byNumber returns the racing car of each crew in which no driver was recognised, or -1.
// It returns nil when the numbers in this race are not the list's.
func (f *lineup) byNumber(crews [][]int) []int {
	taken, votes := make([]bool, len(f.racing)), 0
	for row, seat := range f.seatOf {
		if seat < 0 {
			continue
		}
		if taken[seat] = true; f.racing[seat].carries(f.listed[row].number) {
			votes++
		} else if f.listed[row].number != "" {
			votes--
		}
	}
	seats := pairOff(len(crews), len(f.racing), func(crew, seat int) (e evidence) {
		for _, row := range crews[crew] {
			if taken[seat] || f.seatOf[row] >= 0 {
				return 0
			}
			e |= sameCar(&f.listed[row], &f.racing[seat])
		}
		// A team may bring a driver who is not listed, but one driver's row is not for another.
		teamCar := len(crews[crew]) > 1 || e&sameTeam != 0
		return when(e&sameNumber != 0 && (teamCar || !f.strangers(&f.listed[crews[crew][0]], &f.racing[seat])), e)
	})
	for _, seat := range seats {
		if seat >= 0 {
			votes++
		}
	}
	if votes < 0 {
		return nil
	}
	return seats
}

func when(holds bool, e evidence) evidence {
	if holds {
		return e
	}
	return 0
}

// pairOff returns a seat for each row, or -1. A row and a seat pair off when each
// has better evidence for the other than for any that is still free, so a tie is never guessed.
func pairOff(rows, seats int, weigh func(row, seat int) evidence) []int {
	type pair struct {
		row, seat int
		evidence  evidence
	}
	var open []pair
	for row := range rows {
		for seat := range seats {
			if e := weigh(row, seat); e != 0 {
				open = append(open, pair{row, seat, e})
			}
		}
	}
	seatOf, taken := slices.Repeat([]int{-1}, rows), make([]bool, seats)
	for before := -1; len(open) != before; {
		before = len(open)
		ofRow, ofSeat := make([]best, rows), make([]best, seats)
		for _, p := range open {
			ofRow[p.row].add(p.evidence)
			ofSeat[p.seat].add(p.evidence)
		}
		for _, p := range open {
			if alone := (best{p.evidence, 1}); ofRow[p.row] == alone && ofSeat[p.seat] == alone {
				seatOf[p.row], taken[p.seat] = p.seat, true
			}
		}
		open = slices.DeleteFunc(open, func(p pair) bool { return seatOf[p.row] >= 0 || taken[p.seat] })
	}
	return seatOf
}

// best is the best evidence so far, and how often it came.
type best struct {
	evidence evidence
	count    int
}

func (b *best) add(e evidence) {
	if e > b.evidence {
		*b = best{evidence: e}
	}
	if e == b.evidence {
		b.count++
	}
}
