package rig

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

const (
	encoreStepSec = 0.1
	// A director may wait this long for the podium before the highlights, and resultsSec follow them.
	beforeHighlightsSec, resultsSec = 120, 10
)

// An encore keeps the clock of a demo or a recording running after its last
// frame, as a simulator's does, until the highlights have played.
type encore struct {
	sim.Source
	speed float64
	// wanted reports whether there are to be highlights, and playing whether they are on air.
	wanted, playing func() bool

	last timing.Frame
	// until is the session time at which to end, once the race has.
	until float64
	ended bool
}

func (e *encore) Next(ctx context.Context) (sim.Update, error) {
	if !e.ended {
		u, err := e.Source.Next(ctx)
		if err == nil {
			cars := append(e.last.Cars[:0], u.Frame.Cars...)
			e.last, e.last.Cars = u.Frame, cars
			e.watch()
		}
		if e.ended = errors.Is(err, io.EOF) && e.flagIsOut() && e.wanted(); !e.ended {
			return u, err
		}
		if e.until == 0 {
			e.until = e.last.Time + beforeHighlightsSec
		}
	}
	if e.watch(); e.last.Time >= e.until {
		return sim.Update{}, io.EOF
	}
	e.last.Time, e.last.State = e.last.Time+encoreStepSec, phase.Cooldown
	return sim.Update{Frame: e.last}, sequence.WallClock().WaitUntil(ctx, time.Duration(encoreStepSec/e.speed*float64(time.Second)))
}

func (e *encore) Unwrap() sim.Source { return e.Source }

// watch puts the end off while the highlights play.
func (e *encore) watch() {
	if !e.flagIsOut() {
		e.until = 0
	} else if e.playing() {
		e.until = e.last.Time + resultsSec
	}
}

func (e *encore) flagIsOut() bool {
	return e.last.Flags.Checkered || e.last.State == phase.Checkered || e.last.State == phase.Cooldown
}
