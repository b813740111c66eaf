package scorecard

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
)

// traceSec spaces the samples of a trace. Cars that are near each other move together, so few are needed.
const traceSec = 0.5

// A trace holds where each car was on the lap, for as long as a replay could show it.
type trace struct {
	lengthM float64
	// columns gives each car its index in a sample.
	columns map[string]int
	samples []traceSample
}

type traceSample struct {
	time float64
	// pcts is infinite for a car that is not in the world.
	pcts []float32
}

func (t *trace) watch(r *phase.RaceContext, now float64) {
	if n := len(t.samples); n > 0 && now-t.samples[n-1].time < traceSec {
		return
	}
	if t.lengthM = cmp.Or(r.Session.TrackLengthM, usualLengthM); t.columns == nil {
		t.columns = map[string]int{}
	}
	absent := float32(math.Inf(1))
	pcts := slices.Repeat([]float32{absent}, len(t.columns))
	for i := range r.Cars {
		c := &r.Cars[i]
		at, known := t.columns[c.Number]
		if !known {
			if len(pcts) == maxNames {
				continue
			}
			at, pcts = len(pcts), append(pcts, absent)
			t.columns[c.Number] = at
		}
		if c.Status != phase.Gone {
			pcts[at] = float32(c.Pct)
		}
	}
	t.samples = append(t.samples, traceSample{now, pcts})
}

// from returns the index of the first sample that is not before a time.
func (t *trace) from(time float64) int {
	at, _ := slices.BinarySearchFunc(t.samples, time, func(s traceSample, time float64) int { return cmp.Compare(s.time, time) })
	return at
}

// metres returns how far apart two cars were on the road, or infinity if either was not there.
func (t *trace) metres(a, b string, time float64) float64 {
	i, knowsA := t.columns[a]
	j, knowsB := t.columns[b]
	if !knowsA || !knowsB || len(t.samples) == 0 {
		return math.Inf(1)
	}
	pcts := t.samples[min(t.from(time-traceSec/2), len(t.samples)-1)].pcts
	if max(i, j) >= len(pcts) || max(pcts[i], pcts[j]) > math.MaxFloat32 {
		return math.Inf(1)
	}
	return lapsApart(float64(pcts[i]), float64(pcts[j])) * t.lengthM
}

func (t *trace) forget(before float64) { t.samples = slices.Delete(t.samples, 0, t.from(before)) }

// lapsApart is the distance between two lap fractions, the short way round.
func lapsApart(a, b float64) float64 { return math.Abs(a - b - math.Round(a-b)) }
