package scorecard

import (
	"math"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
)

const (
	inFrameM = 25
	// usualLengthM stands in for a track whose length is unknown.
	usualLengthM = 4000
)

// A moment is a pass or an incident, and how it reached the viewer.
type moment struct {
	phase.Event
	verdict sight.Verdict
	// airedAt is when it was on screen, unless it was missed.
	airedAt float64
	// paidOff is set when the camera stayed with a pass that it showed live.
	paidOff bool
}

// weight is the moment's part in the shares of passes.
func (m *moment) weight() float64 { return 1 / math.Sqrt(float64(max(1, m.Place))) }

// judged returns the moment with the verdict that these stretches earn.
func (m moment) judged(stretches []stretch) moment {
	v := sight.Viewing{Event: &m.Event}
	for i := range stretches {
		v.Add(&stretches[i].Shot, stretches[i].from, stretches[i].to)
	}
	m.verdict, m.airedAt = v.Verdict(), v.At
	return m
}
