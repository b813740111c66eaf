package lmu

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/director/director/phase/timing"
)

// lingerSec is how long a car that the game no longer lists stays on the roster. It can miss one for a moment.
const lingerSec = 10

// A car is one competitor, whatever slots and drivers it goes through.
type car struct {
	entry timing.Entry
	// row is the last that the game gave, at seenAt. listed is set if that was in the latest reading.
	row    row
	seenAt float64
	listed bool
	// hit is set from a contact until the next frame.
	hit bool
	progress
}

// A roster remembers the cars of a session in the order that they came, also those that have left.
type roster struct {
	cars []*car
	// claims counts the cars that have wanted each number.
	claims map[string]int
}

// The ways to know a car again.

func sameSeat(c *car, r *row) bool { return c.row.Slot == r.Slot && sameDriver(c, r) }

// sameDriver finds a car that has rejoined, or whose slot has shifted.
func sameDriver(c *car, r *row) bool { return c.row.Driver == r.Driver && c.row.Livery == r.Livery }

// handedOver tells a driver swap from a newcomer who is given a free slot. A newcomer starts in the garage with no laps.
func handedOver(c *car, r *row) bool {
	return c.row.Slot == r.Slot && c.row.Livery == r.Livery && r.Laps >= c.row.Laps && (r.Laps > 0 || c.listed && !r.InGarage)
}

func (ro *roster) find(r *row, same func(*car, *row) bool) *car {
	return ro.first(func(c *car) bool { return same(c, r) })
}

func (ro *roster) first(match func(*car) bool) *car {
	for _, c := range ro.cars {
		if match(c) {
			return c
		}
	}
	return nil
}

// seat returns the car of each row, and enters those that are new.
func (ro *roster) seat(rows []row, teams teamList) []*car {
	seated := make([]*car, len(rows))
	for _, same := range []func(*car, *row) bool{sameSeat, sameDriver, handedOver} {
		for i := range rows {
			if seated[i] == nil {
				seated[i] = ro.first(func(c *car) bool { return same(c, &rows[i]) && !slices.Contains(seated, c) })
			}
		}
	}
	for _, c := range ro.cars {
		c.listed = slices.Contains(seated, c)
	}
	for i := range rows {
		if seated[i] == nil {
			seated[i] = ro.enter(&rows[i], teams.of(rows[i].Driver))
		}
	}
	return seated
}

var (
	wholeNumber  = regexp.MustCompile(`^\s*#?(\d{1,6})\s*$`)
	liveryNumber = regexp.MustCompile(`.*#(\d{1,6})`)
)

func numberIn(text string, pattern *regexp.Regexp) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// enter gives a new car a number that no other has had in this session: 33, then 33-2 and 33-3.
func (ro *roster) enter(r *row, t team) *car {
	if len(ro.cars) == timing.MaxCars {
		// A reading has no more rows than that, so some car has left.
		gone := slices.IndexFunc(ro.cars, func(c *car) bool { return !c.listed })
		ro.cars = slices.Delete(ro.cars, gone, gone+1)
	}
	number := cmp.Or(numberIn(r.Number, wholeNumber), numberIn(t.Number, wholeNumber), numberIn(r.Livery, liveryNumber), "0")
	if ro.claims[number]++; ro.claims[number] > 1 {
		number += "-" + strconv.Itoa(ro.claims[number])
	}
	c := &car{entry: timing.Entry{Number: number, Team: line(cmp.Or(r.Team, t.Name)), Class: r.className()}, listed: true}
	ro.cars = append(ro.cars, c)
	return c
}

// update takes a car's row.
func (c *car) update(r *row, m moment) {
	if r.Driver != c.row.Driver || r.SteamID != c.row.SteamID {
		c.entry.Driver, c.entry.Account = plainName(r.Driver), ""
		// An account that has not changed with the name is still that of the driver before.
		if r.SteamID > 0 && r.SteamID != c.row.SteamID {
			c.entry.Account = strconv.FormatInt(r.SteamID, 10)
		}
	}
	// Outside a race the game's grid means nothing.
	if m.race {
		c.entry.Grid = upTo(r.Grid, timing.MaxCars)
	}
	c.follow(r, m)
	c.row, c.seenAt = *r, m.time
}

// drivenBy returns the listed car whose driver has a name, or nil if none or several have.
func (ro *roster) drivenBy(name string) (found *car) {
	for _, c := range ro.cars {
		if c.listed && (c.row.Driver == name || c.entry.Driver == name) {
			if found != nil {
				return nil
			}
			found = c
		}
	}
	return found
}

// inSlot returns the listed car that has a slot, or nil.
func (ro *roster) inSlot(slot int) *car {
	return ro.first(func(c *car) bool { return c.listed && c.row.Slot == slot })
}
