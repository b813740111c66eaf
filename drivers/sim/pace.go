package sim

import (
	"context"
	"time"
)

// Paced plays src against the wall clock, speed times faster than it was raced.
// A speed that is not above zero means 1. A jump in session time, backwards or
// of over a minute, takes no time. The result is a [Wrapper]. A live
// simulator keeps its own time, and needs no pacing.
func Paced(src Source, speed float64) Source {
	if !(speed > 0) {
		speed = 1
	}
	return &paced{src: src, speed: speed}
}

// PacedFeed is [Paced] for a source that may be live, such as a pipe. After a
// stall it delivers the frames that are overdue at once, and so catches up.
func PacedFeed(src Source, speed float64) Source {
	p := Paced(src, speed).(*paced)
	p.catchUp = true
	return p
}

// napSec is the least race time between two wakings. Waking costs more than a
// frame does, so those of a fast source come a few at a time, and none early.
const napSec = 0.075

type paced struct {
	src       Source
	speed     float64
	catchUp   bool
	last      float64
	due, woke time.Time
	// pending is the update that a cancelled Next was waiting to deliver.
	pending *Update
}

func (p *paced) Unwrap() Source { return p.src }

func (p *paced) Next(ctx context.Context) (Update, error) {
	if p.pending == nil {
		u, err := p.src.Next(ctx)
		if err != nil {
			return u, err
		}
		switch step := u.Frame.Time - p.last; {
		case p.due.IsZero(), !p.catchUp && time.Since(p.due) > time.Second:
			p.due = time.Now()
		case step >= 0 && step <= 60:
			p.due = p.due.Add(time.Duration(step / p.speed * float64(time.Second)))
		}
		p.last, p.pending = u.Frame.Time, &u
	}
	if p.due.After(time.Now()) {
		rested := p.woke.Add(time.Duration(napSec / p.speed * float64(time.Second)))
		timer := time.NewTimer(max(time.Until(p.due), time.Until(rested)))
		defer timer.Stop()
		select {
		case p.woke = <-timer.C:
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return Update{}, err
	}
	u := *p.pending
	p.pending = nil
	return u, nil
}
