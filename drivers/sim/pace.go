package sim

import (
	"context"
	"time"
)

// Paced plays src against the wall clock, speed times faster than it was raced.
// A speed that is not above zero means 1. A jump in session time, backwards or
// of over a minute, takes no time. The result is only a Source: a live
// simulator keeps its own time, and is given to a director as it is.
func Paced(src Source, speed float64) Source {
	if !(speed > 0) {
		speed = 1
	}
	return &paced{src: src, speed: speed}
}

type paced struct {
	src   Source
	speed float64
	last  float64
	due   time.Time
	// pending is the update that a cancelled Next was waiting to deliver.
	pending *Update
}

func (p *paced) Next(ctx context.Context) (Update, error) {
	if p.pending == nil {
		u, err := p.src.Next(ctx)
		if err != nil {
			return u, err
		}
		if step := u.Frame.Time - p.last; p.due.IsZero() || step < 0 || step > 60 || time.Since(p.due) > time.Second {
			p.due = time.Now()
		} else {
			p.due = p.due.Add(time.Duration(step / p.speed * float64(time.Second)))
		}
		p.last, p.pending = u.Frame.Time, &u
	}
	timer := time.NewTimer(time.Until(p.due))
	defer timer.Stop()
	select {
	case <-timer.C:
		u := *p.pending
		p.pending = nil
		return u, nil
	case <-ctx.Done():
		return Update{}, ctx.Err()
	}
}
