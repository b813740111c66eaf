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
	// Column is the id of what stands beside the names, or "" for the gap to the leader.
	Column string  `json:"column,omitempty"`
	Rows   []plate `json:"rows"`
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
	t := &tower{progress: progressOf(&m.Race), Column: m.column(page)}
	for _, class := range classes {
		for i, p := range class {
			if i < front || p.OnAir || inTurn(p) {
				t.Rows = append(t.Rows, p)
			}
		}
	}
	return t
}

// column returns what has been asked for, or else what has its turn with a page. One with nothing to tell leaves its turn
// to the gaps, which also have the last lap and the finish to themselves.
func (m *moment) column(page int) string {
	if !m.Race.Session.Type.IsRace() || m.Race.State.BeforeStart() || flagHasFallen(&m.Race) {
		return ""
	}
	// Their number is prime, so that each page of a large field comes round with each column.
	turns := []string{"", "", "", "", overlayIntervals, overlayIntervals, overlayIntervals, overlayGained, overlayGained, overlayStops, overlayStops}
	if at := slices.IndexFunc(turns, m.wants); at >= 0 {
		return turns[at]
	}
	id := turns[page%len(turns)]
	tells := func(p plate) bool {
		return id == overlayIntervals || id == overlayGained && p.Gained != 0 || id == overlayStops && (p.Stops > 0 || p.Tyres != "" && p.Tyres != m.plates[0].Tyres)
	}
	if m.off[id] || m.Race.OnLastLap() || !slices.ContainsFunc(m.plates, tells) {
		return ""
	}
	return id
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
