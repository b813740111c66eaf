package acc

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

const maxName = 80

type car struct {
	entry
	// number is unique in the roster, which the race number need not be.
	number string
	// heardIn is the last batch with an update for the car.
	heardIn int
	// grid is the car's position before the start of a race, or zero.
	grid int
	// accident is set from the game's report until the next frame.
	accident bool
	progress
}

// A roster keeps cars in the order that they came.
type roster struct {
	cars     []*car
	changed  bool
	overfull bool
}

func (r *roster) indexed(index int) *car {
	return r.find(func(c *car) bool { return c.index == index })
}

func (r *roster) numbered(number string) *car {
	return r.find(func(c *car) bool { return c.number == number })
}

func (r *roster) find(match func(*car) bool) *car {
	if i := slices.IndexFunc(r.cars, match); i >= 0 {
		return r.cars[i]
	}
	return nil
}

// keep drops the cars that a new entry list leaves out.
func (r *roster) keep(indexes []int) {
	before := len(r.cars)
	r.cars = slices.DeleteFunc(r.cars, func(c *car) bool { return !slices.Contains(indexes, c.index) })
	r.changed, r.overfull = r.changed || len(r.cars) != before, false
}

func (r *roster) enter(e entry) {
	c := r.indexed(e.index)
	if c == nil {
		if len(r.cars) == timing.MaxCars {
			r.overfull = true
			return
		}
		c = &car{}
		r.cars = append(r.cars, c)
	}
	if c.number == "" || c.raceNumber != e.raceNumber {
		*c = car{entry: e, number: r.freeNumber(e.raceNumber)}
		r.changed = true
	}
	if c.placed {
		e.driver = c.driver // car updates know better
	}
	r.changed = r.changed || c.model != e.model || c.team != e.team || c.driver != e.driver || !slices.Equal(c.drivers, e.drivers)
	c.entry = e
}

// freeNumber tells cars with one race number apart: 7, 7-2, 7-3.
func (r *roster) freeNumber(raceNumber int) string {
	number := strconv.Itoa(raceNumber)
	for n := 2; r.numbered(number) != nil; n++ {
		number = fmt.Sprintf("%d-%d", raceNumber, n)
	}
	return number
}

func (r *roster) entries() []timing.Entry {
	entries := make([]timing.Entry, len(r.cars))
	for i, c := range r.cars {
		entries[i] = timing.Entry{Number: c.number, Class: modelClass(c.model), Model: modelNames[c.model], Team: text.Line(c.team, maxName), Grid: c.grid}
		if c.driver < len(c.drivers) {
			entries[i].Driver = text.Line(c.drivers[c.driver], maxName)
		}
	}
	return entries
}
