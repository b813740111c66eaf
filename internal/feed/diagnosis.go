package feed

import (
	"fmt"

	"github.com/director/director/phase/timing"
)

// A diagnosis watches for telemetry that is accepted, but that cannot be what its adapter meant.
type diagnosis struct {
	// emptySince is the time of the first frame, until some car is present.
	emptySince   float64
	begun, found bool
	problem      string
}

func (d *diagnosis) check(f *timing.Frame) {
	// emptySec of frames with no car is more than a simulator takes to load. No lap fraction reaches mostPct.
	const emptySec, mostPct = 10, 2
	if !d.begun {
		d.begun, d.emptySince = true, f.Time
	}
	var present, beyond int
	var example float64
	for i := range f.Cars {
		if s := &f.Cars[i]; s.Present {
			if present++; s.Pct > mostPct {
				beyond, example = beyond+1, s.Pct
			}
		}
	}
	switch d.found = d.found || present > 0; {
	case beyond*2 > present:
		if d.problem == "" {
			d.problem = fmt.Sprintf("a car's Pct is %.0f; it must be the fraction of the lap, from 0 to 1, and not metres or percent", example)
		}
	case !d.found && f.Time-d.emptySince >= emptySec:
		d.problem = "timing is arriving, but no car has been Present in it; wait for the cars, or have the adapter set Present for each car in the world"
	default:
		d.problem = ""
	}
}

// Problem says what is wrong with the telemetry, and how to mend it. It is "" when nothing is.
func (f *Feed) Problem() string { return f.diagnosis.problem }
