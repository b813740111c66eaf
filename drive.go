package director

import (
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/loop"
	"github.com/director/director/sequence"
)

// The functions of this file drive the loop's state machine. They are called with the Director's lock held.

// advance moves the clock to a time, stopping wherever something is due. It returns the error of a frame that was skipped.
func (d *Director) advance(to time.Duration) (skipped error) {
	for {
		look, err := d.loop.Advance(d.calls.nextDue(to))
		if err != nil {
			skipped = err
		}
		d.calls.deliver(d.loop.Now())
		if look {
			if delayer, ok := sim.As[sim.Delayer](d.src); ok && d.loop.Delay() > 0 {
				d.loop.WatchDelay(delayer.CanDelay() || !d.stage.Serving(sequence.IntentShowLiveCam).Connected)
			}
			d.loop.Look(d.stage.Poll())
			d.carryOut()
			d.settle()
		}
		d.loop.Step()
		d.carryOut()
		d.settle()
		if d.loop.Now() >= to {
			return skipped
		}
	}
}

// settle keeps a rehearsal's clock still until every Runner is waiting on it.
func (d *Director) settle() {
	if d.rehearsing {
		d.players.settle()
	}
}

// carryOut does all that the loop has asked for.
func (d *Director) carryOut() {
	o := &d.opts
	for effect := d.loop.NextEffect(); effect != nil; effect = d.loop.NextEffect() {
		switch e := effect.(type) {
		case loop.Play:
			d.play(e)
		case loop.Wake:
			d.players.wake()
		case loop.Cancel:
			d.players.cancel()
		case loop.Aside:
			d.playAside(e.Steps)
		case loop.Ask:
			d.ask(e.Request)
		case loop.CheckIn:
			d.checkIn(e.Brief)
		case loop.Report:
			d.report(e.Batch)
		case loop.Looked:
			tell(o.OnRace, e.Race)
		case loop.Planned:
			tell(o.OnPlan, &e.Plan)
		case loop.Cut:
			tell(o.OnCut, &e.Cut)
		case loop.Ended:
			tell(o.OnAired, &e.Aired)
		case loop.Scored:
			tell(o.OnEvening, &e.Evening)
		case loop.Refitted:
			d.findMisfits()
		case loop.Warning:
			o.Logger.Warn(e.What, "cause", e.Cause)
		}
	}
}

func tell[T any](callback func(T), news *T) {
	if callback != nil {
		callback(*news)
	}
}
