package scorecard

import (
	"maps"
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	flashSec = 2
	// rewindSec is the step back in time that marks a new session.
	rewindSec = 1
)

// holds measures the time between cuts.
type holds struct {
	// open are the last two cuts, which the next sequence may yet undo or continue.
	open    []heldCut
	end     float64
	session int

	length, flashes ratio
	squares         float64
	byPhase         map[phase.Phase]ratio
}

type heldCut struct {
	sequence.Shot
	phase phase.Phase
}

func (h *holds) add(a *sequence.Aired) {
	if a.Start < h.end-rewindSec || a.Session != h.session {
		h.close()
	}
	h.session = a.Session
	before, earlier := h.open, sequence.Aired{}
	for _, cut := range before {
		earlier.Shots = append(earlier.Shots, cut.Shot)
	}
	h.open, h.end = nil, a.End
	for _, cut := range sequence.Cuts([]sequence.Aired{earlier, {Shots: a.Shots}}) {
		held := heldCut{cut.Shot, a.Phase}
		if at := slices.Index(earlier.Shots, cut.Shot); at >= 0 {
			held = before[at]
		}
		h.open = append(h.open, held)
	}
	for ; len(h.open) > 2; h.open = h.open[1:] {
		h.count(h.open[0], h.open[1].Time)
	}
	if a.Ending == sequence.Stopped {
		h.close()
	}
}

// close ends the open shots with the last sequence.
func (h *holds) close() {
	for i, cut := range h.open {
		if i+1 < len(h.open) {
			h.count(cut, h.open[i+1].Time)
		} else {
			h.count(cut, h.end)
		}
	}
	h.open = nil
}

func (h *holds) count(cut heldCut, until float64) {
	seconds := until - cut.Time
	if seconds <= 0 {
		return
	}
	h.length.add(seconds, 1)
	h.squares += seconds * seconds
	h.flashes.count(seconds < flashSec)
	if h.byPhase == nil {
		h.byPhase = map[phase.Phase]ratio{}
	}
	if cut.phase != "" {
		mean := h.byPhase[cut.phase]
		mean.add(seconds, 1)
		h.byPhase[cut.phase] = mean
	}
}

// figures works on a copy, so that the open shots can go on.
func (h holds) figures() Holds {
	h.byPhase = maps.Clone(h.byPhase)
	h.close()
	mean := h.length.value()
	out := Holds{Shots: int(h.length.whole), MeanSec: tenths(mean), Flashes: h.flashes.percent(), MeanSecByPhase: map[phase.Phase]float64{}}
	if mean > 0 {
		out.Variation = math.Round(100*math.Sqrt(max(0, h.squares/h.length.whole-mean*mean))/mean) / 100
	}
	for p, seconds := range h.byPhase {
		out.MeanSecByPhase[p] = tenths(seconds.value())
	}
	return out
}
