package acc

import (
	"cmp"
	"math"

	"github.com/director/director/phase/timing"
)

const (
	topSpeed = 100 // m/s
	// jumpM is further than a car rolls back, or is misplaced, between two updates.
	jumpM = 15
	// lostSec is the silence after which only the counter can say which lap a car is on.
	lostSec = 5
	// Within nearLine of the line, the counter and the spline may disagree about the lap.
	nearLine = 0.1
	// counterLagM is how far past the spline's start the counter may still be behind.
	counterLagM = 150
	movingKmh   = 30
)

// A moment is when and where a car's update arrives.
type moment struct {
	time    float64
	session sessionUpdate
	lengthM float64
}

// progress counts a car's laps where its spline wraps. The game's counter turns
// somewhat before or after that, and not at all at the first crossing.
type progress struct {
	// update is the last from a place in the world, and official the last that was not from the tape.
	update, official carUpdate
	at               float64
	lap              int
	placed           bool
	// live is false when the last update was from no place in the world, or from the tape.
	live bool
	// onTape is set from a jump during a replay until the replay ends.
	onTape bool
}

// follow takes an update, and reports whether it was believed.
func (p *progress) follow(u carUpdate, m moment) bool {
	dt, moved := m.time-p.at, u.spline-p.update.spline
	wraps := -math.Round(moved)
	metres := (moved + wraps) * m.lengthM
	jumped := metres < -jumpM || metres > jumpM+topSpeed*dt

	frozen := moved == 0 && dt > 0 && u.kmh > movingKmh
	p.onTape = m.session.replaying && (p.onTape || p.placed && (jumped || frozen || u.laps < p.update.laps))
	if !p.onTape {
		p.official = u
	}
	if p.live = u.location != nowhere && !p.onTape; !p.live {
		return false
	}
	switch {
	case m.session.stage < stageSession:
		p.lap = -int(math.Round(u.spline)) // the grid is behind the line
	case !p.placed || jumped || dt > lostSec:
		p.lap = guessLap(u, m)
	case u.spline > nearLine && u.spline < 1-nearLine && (p.lap >= 0 || u.laps > 0):
		p.lap = u.laps
	default:
		p.lap += int(wraps)
	}
	p.update, p.at, p.placed = u, m.time, true
	return true
}

// guessLap corrects the counter by the age of the current lap, for a car with no path that led here.
func guessLap(u carUpdate, m moment) int {
	young := cmp.Or(u.currentSec, m.session.time) < m.lengthM/2/topSpeed
	switch {
	case young && u.spline > 0.5:
		return u.laps - 1
	case !young && u.currentSec > 0 && u.spline*m.lengthM < counterLagM && !u.location.inPits():
		return u.laps + 1
	}
	return u.laps
}

func (p *progress) sample() timing.Sample {
	u := p.official
	s := timing.Sample{Position: u.position, LastLapSec: u.lastSec, BestLapSec: u.bestSec}
	if p.live {
		s.Present, s.Pit, s.Laps, s.Pct = true, u.location.inPits(), p.lap, u.spline
		// Near the line the ruling may be on the lap before or after ours.
		s.Invalid = u.invalid && u.laps == p.lap
	} else if u.position > 0 {
		s.Laps = u.laps
	}
	return s
}
