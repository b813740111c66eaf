package desk

import (
	"slices"
	"time"

	"github.com/director/director/phase"
)

const (
	// towerLines is the tower's height, with a line for each class's heading. The cars on air can add two.
	towerLines     = 20
	towerPageLasts = 6 * time.Second
	// With more classes than maxTowerClasses there is no room for each, and the tower gives the overall order.
	maxTowerClasses = 5
)

// A tower is the running order, class by class.
type tower struct {
	progress
	Rows []plate `json:"rows"`
}

// tower always lists the front of each class and the cars on air. The rest of a large field take turns, a page at a time.
func (m *moment) tower(page int) *tower {
	classes := byClass(m.plates)
	if len(classes) > maxTowerClasses {
		classes = [][]plate{m.platesOf(asOneClass(m.Race))}
	}
	lines, front := towerLines, towerLines/2
	if len(classes) > 1 {
		lines -= len(classes)
		front = min(3, lines*3/5/len(classes))
	}
	if len(m.plates) <= lines {
		front = lines
	}
	for _, class := range classes {
		lines -= min(front, len(class))
	}
	var pages [][]plate
	for _, class := range classes {
		pages = append(pages, evenPages(class[min(front, len(class)):], lines)...)
	}
	inTurn := func(p plate) bool {
		return slices.ContainsFunc(pages[page%len(pages)], func(other plate) bool { return other.Number == p.Number })
	}
	t := &tower{progress: progressOf(&m.Race)}
	for _, class := range classes {
		for i, p := range class {
			if i < front || p.OnAir || inTurn(p) {
				t.Rows = append(t.Rows, p)
			}
		}
	}
	return t
}

// asOneClass returns the race with its gaps measured overall.
func asOneClass(r phase.RaceContext) *phase.RaceContext {
	r.Cars = slices.Clone(r.Cars)
	leader := r.Cars[0]
	for i := range r.Cars {
		c := &r.Cars[i]
		c.Class, c.ClassGapSec = "", c.GapSec
		c.LapsDown = max(0, int(float64(leader.Laps-c.Laps)+leader.Pct-c.Pct))
	}
	return &r
}
