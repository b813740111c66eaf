package scorecard

import (
	"cmp"
	"maps"
	"slices"

	"github.com/director/director/phase"
)

const (
	// The order is sampled every firstStepSec, and half as often each time there are maxColumns.
	firstStepSec = 2
	maxColumns   = 4096
	maxCautions  = 1000
	maxLaps      = 10_000
)

// A lapChart is the running order through a session, in bounded memory.
type lapChart struct {
	span
	step float64
	// entries are in order of first appearance, and index finds one by number.
	entries []entry
	index   map[string]int
	// columns are samples, and latest is the field as it last stood.
	columns  []column
	latest   []phase.Car
	laps     []lapStart
	cautions spans
}

type entry struct{ number, driver, class string }

// A column holds each entry's position, or 0 for a car that has gone.
type column struct {
	time      float64
	positions []uint16
}

type lapStart struct {
	lap  int
	time float64
}

func (l *lapChart) watch(r *phase.RaceContext, elapsed span) {
	if l.index == nil {
		l.index, l.step, l.from = map[string]int{}, firstStepSec, elapsed.from
	}
	l.to, l.latest = elapsed.to, r.Cars
	if r.Neutralised() && !r.State.BeforeStart() && len(l.cautions) < maxCautions {
		l.cautions.extend(elapsed)
	}
	if n := len(l.laps); r.LeaderLap > l.lapAt(l.to) && !r.State.BeforeStart() && n < maxLaps {
		l.laps = append(l.laps, lapStart{r.LeaderLap, l.to})
	}
	if n := len(l.columns); n == 0 || l.to-l.columns[n-1].time >= l.step {
		l.sample()
	}
}

func (l *lapChart) sample() {
	if len(l.columns) >= maxColumns {
		kept := make([]column, 0, maxColumns)
		for i := 0; i < len(l.columns); i += 2 {
			kept = append(kept, l.columns[i])
		}
		l.columns, l.step = kept, l.step*2
	}
	positions := make([]uint16, len(l.entries), len(l.entries)+1)
	for i := range l.latest {
		c := &l.latest[i]
		at, known := l.index[c.Number]
		if !known {
			if len(l.entries) == maxNames {
				continue
			}
			at, l.entries, positions = len(l.entries), append(l.entries, entry{}), append(positions, 0)
			l.index[c.Number] = at
		}
		l.entries[at] = entry{c.Number, c.Driver, c.Class}
		if c.Status != phase.Gone {
			positions[at] = uint16(i + 1)
		}
	}
	l.columns = append(l.columns, column{l.to, positions})
}

// lapAt returns the leader's lap at a time, or 0.
func (l *lapChart) lapAt(time float64) int {
	after, found := slices.BinarySearchFunc(l.laps, time, func(s lapStart, t float64) int { return cmp.Compare(s.time, t) })
	if found {
		after++
	}
	if after == 0 {
		return 0
	}
	return l.laps[after-1].lap
}

func (l *lapChart) clone() lapChart {
	c := *l
	c.entries, c.index, c.columns = slices.Clone(l.entries), maps.Clone(l.index), slices.Clone(l.columns)
	c.laps, c.cautions = slices.Clone(l.laps), slices.Clone(l.cautions)
	return c
}

// around returns the columns in a span, with the one before and the one after.
func (l *lapChart) around(s span) []column {
	if len(l.columns) == 0 {
		return nil
	}
	return l.columns[max(0, l.columnFrom(s.from)-1):min(len(l.columns), l.columnFrom(s.to)+1)]
}

// columnFrom returns the index of the first column that is not before a time.
func (l *lapChart) columnFrom(time float64) int {
	at, _ := slices.BinarySearchFunc(l.columns, time, func(c column, t float64) int { return cmp.Compare(c.time, t) })
	return at
}

// positionAt returns where an entry's line runs at a time, which is between two places while it changes, or 0.
func (l *lapChart) positionAt(entry int, time float64) float64 {
	after := l.columnFrom(time)
	a, b := l.columns[max(0, after-1)], l.columns[min(after, len(l.columns)-1)]
	from, to := a.position(entry), b.position(entry)
	if from == 0 || to == 0 || a.time == b.time {
		return max(from, to)
	}
	return from + (to-from)*(time-a.time)/(b.time-a.time)
}

func (c column) position(entry int) float64 {
	if entry >= len(c.positions) {
		return 0
	}
	return float64(c.positions[entry])
}
