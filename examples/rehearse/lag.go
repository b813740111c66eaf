package main

import (
	"math"
	"time"

	"github.com/director/director/sequence"
)

// lag is how slowly a simulator obeys.
type lag struct{ camera, seek time.Duration }

// sameMomentSec is too small a jump in the picture's time to be a seek.
const sameMomentSec = 0.05

// A screen turns the shots that a director asks for into those that a slow simulator shows.
type screen struct {
	lag lag
	// asked is the last shot asked for, and landed when it reached the screen.
	asked  sequence.Shot
	landed float64
	begun  bool
	// soughtAt is when the last seek was asked for, and playsFrom when it was done.
	soughtAt, playsFrom float64
}

// land returns a sequence with each cut delayed, and a shot of no car during each seek.
func (s *screen) land(a sequence.Aired) sequence.Aired {
	if s.lag == (lag{}) {
		return a
	}
	asked := a.Shots
	a.Shots = nil
	for _, shot := range asked {
		if !s.begun || shot.Time < s.asked.Time {
			*s = screen{lag: s.lag, begun: true, asked: sequence.Shot{Time: shot.Time}, landed: shot.Time}
		}
		lands := max(s.landed, shot.Time+s.lag.camera.Seconds())
		if math.Abs(shot.Showing(shot.Time)-s.asked.Showing(shot.Time)) >= sameMomentSec {
			if s.lag.seek > 0 {
				a.Shots = append(a.Shots, sequence.Shot{Time: lands, Scene: shot.Scene})
			}
			lands = max(lands, shot.Time+(s.lag.camera+s.lag.seek).Seconds())
			s.soughtAt, s.playsFrom = shot.Time, lands
		}
		s.asked, s.landed = shot, lands
		if shot.Replay() {
			// The tape rolls from where it was sent once the seek is done.
			shot.ReplayOf = shot.Showing(s.soughtAt + lands - s.playsFrom)
		}
		shot.Time = lands
		a.Shots = append(a.Shots, shot)
	}
	return a
}
