package racegen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

type class struct {
	name   string
	models [2]string
	pace   float64
}

// A single-class road race takes the third.
var roadClasses = [...]class{
	{"Prototype", [2]string{"Halcyon P1", "Verano LX"}, 1.16},
	{"Sport", [2]string{"Kestrel S2", "Orsa 620"}, 1.08},
	{"GT", [2]string{"Marlin GT", "Tessera RS"}, 1},
	{"Touring", [2]string{"Brisa Cup", "Norden TC"}, 0.92},
}

func (o Options) class(i int) class {
	switch {
	case o.Classes > 1:
		return roadClasses[i]
	case o.Oval:
		return class{"Stock", [2]string{"Bison 500", "Mesa SS"}, 1}
	}
	return roadClasses[2]
}

var (
	givenNames = [...]string{
		"Ada", "Bruno", "Carys", "Dario", "Elin", "Farid", "Greta", "Hugo", "Inés", "Jonas", "Kaito", "Lena",
		"Mateo", "Nadia", "Otto", "Priya", "Quinn", "Rafa", "Sanna", "Tomás", "Uma", "Viggo", "Wren",
	}
	familyNames = [...]string{
		"Aldercott", "Brandvik", "Castellane", "Dunmarrow", "Eskelund", "Fairbrook", "Galvarro", "Holmquay",
		"Ibarrondo", "Jessamy", "Korvath", "Lindqvarn", "Montarelli", "Nakashiro", "O'Farran", "Pellandine",
		"Quillfeld", "Rosenvale", "Sørhavn", "Tavistoke", "Ulvestad", "Varnhagen", "Wexcombe", "Yarwell",
		"Zelenkov", "Ashgrove", "Bellacorte", "Crowhollow", "Delacombe", "Emberly", "Fontaneda", "Greywater",
		"Hartigrew", "Isenbrand", "Jorvane", "Kestermann", "Larrowby", "Marchetto", "Norrowick", "Okandé", "Penhallow",
	}
)

// driverName is different for each of the first 23 × 41 values of n.
func driverName(n int) string {
	return givenNames[n%len(givenNames)] + " " + familyNames[n%len(familyNames)]
}

// enter fills the grid, fastest class first and roughly by skill, and writes the roster.
func (r *Race) enter(p preset) {
	o := r.opts
	spread := r.track.spread / float64(o.Classes) // a small class needs close pace to have fights
	r.cars = make([]car, o.Cars)
	for i := range r.cars {
		c := &r.cars[i]
		c.class = i * o.Classes / o.Cars
		c.classPace = o.class(c.class).pace
		c.skill = 1 - spread*(r.rng.Float64()+r.rng.Float64())/1.4
		c.daring = r.between(0.5, 1.5)
		c.form = r.rng.NormFloat64() * spread / 7
	}
	slices.SortStableFunc(r.cars, func(a, b car) int {
		return cmp.Or(a.class-b.class, cmp.Compare(b.skill+b.form, a.skill+a.form))
	})
	numbers := r.drawNumbers()
	if p.friends {
		mid := o.Cars / 2
		for i, number := range []string{"4", "33"} {
			j := slices.Index(numbers, number)
			numbers[j], numbers[mid-1+i] = numbers[mid-1+i], number
			c := &r.cars[mid-1+i]
			c.friend, c.spinAt = &r.cars[mid-i], r.between(60, 400)
		}
	}
	r.session = &timing.Session{
		Session: phase.Session{
			ID: fmt.Sprintf("synthetic-%s-%d", p.name, o.Seed), Type: o.Type, Track: r.track.name, Series: "Demo Series",
			TrackLengthM: r.track.lengthM, TotalLaps: o.Laps, TotalTimeSec: o.Minutes * 60, Cautions: o.Cautions,
		},
		CameraGroups: sim.UsualCameras(),
	}
	firstName := r.rng.IntN(len(givenNames) * len(familyNames))
	// The roster's order must not give the grid away.
	for slot, i := range r.rng.Perm(o.Cars) {
		c := &r.cars[i]
		c.slot, c.number, c.crew, c.form = slot, numbers[i], firstName+slot, 0
		c.grid = i
		c.stall = (float64(slot)+0.5)/float64(o.Cars)*1.5*pitHalfM + 0.25*pitHalfM
		class := o.class(c.class)
		r.session.Cars = append(r.session.Cars, timing.Entry{
			Number: c.number, Driver: driverName(c.crew), Class: class.name, Model: class.models[r.rng.IntN(2)],
		})
		if o.Official && o.Type.IsRace() {
			r.session.Cars[slot].Grid = c.grid + 1
		}
	}
}

// drawNumbers always includes three that differ only as text, and the friends'.
func (r *Race) drawNumbers() []string {
	numbers := []string{"7", "07", "007", "4", "33"}
	for _, n := range r.rng.Perm(max(99, r.opts.Cars)) {
		if number := strconv.Itoa(n + 1); !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	numbers = numbers[:r.opts.Cars]
	r.rng.Shuffle(len(numbers), func(i, j int) { numbers[i], numbers[j] = numbers[j], numbers[i] })
	return numbers
}

// swapDriver hands c to the next of its crew of three. A session that was
// delivered must not change, so this makes another.
func (r *Race) swapDriver(c *car) {
	c.swaps++
	next := *r.session
	next.Cars = slices.Clone(next.Cars)
	next.Cars[c.slot].Driver = driverName(c.crew + c.swaps%3*len(r.cars))
	note(r, &r.truth.Swaps, Swap{Time: r.now, Car: c.number, From: r.session.Cars[c.slot].Driver, To: next.Cars[c.slot].Driver})
	r.session = &next
}
