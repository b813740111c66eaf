package racegen

import (
	"math"

	"github.com/director/director/phase"
)

const (
	gridSec     = 15
	greenSec    = 22 // how long the green flag is shown
	warningSec  = 7  // white and checkered come this long before the leader
	cooldownSec = 20
	noseM       = 0.4
)

// control is the state of the session as race control sees it.
type control struct {
	state     phase.State
	startedAt float64
	greenTil  float64
	yellowTil float64
	lastLap   int // the race ends when a car has completed this many; 0 until known
	white     bool
	flaggedAt float64 // when the checkered flag came out
	won       bool
	wonAt     float64
	endsAt    float64
	retired   int
	paceCar   paceCar
}

// open puts the field on the grid, or in the garage.
func (r *Race) open() {
	r.lastLap, r.endsAt = r.opts.Laps, math.Inf(1)
	r.state = phase.Grid
	for i := range r.cars {
		c := &r.cars[i]
		c.headway = r.track.headwaySec
		r.planStop(c)
		r.place(c, r.gridSlot(c))
		c.scoredLaps = c.laps
		if !r.opts.Type.IsRace() {
			r.place(c, r.track.pitM+c.stall-pitHalfM)
			c.mode, c.until = away, r.between(0, 0.2*r.opts.Minutes*60)
		}
	}
	if !r.opts.Type.IsRace() {
		r.state, r.cars[0].until = phase.Racing, 0
	}
}

// gridSlot is the distance from the line at which c waits for the start.
func (r *Race) gridSlot(c *car) float64 {
	pole, spacing := -10.0, min(8, 900/float64(len(r.cars)))
	behind := float64(c.grid) * spacing
	if r.opts.RollingStart {
		pole = -1400
	} else if r.opts.TwoWide && c.grid%2 == 1 {
		behind -= spacing + noseM
	}
	return pole + r.track.gridM - behind - float64(c.class)*r.opts.ClassGapM
}

// officiate moves the session on from state to state.
func (r *Race) officiate() {
	if r.paceCar.out {
		r.drivePaceCar()
	}
	switch r.state {
	case phase.Grid:
		if r.now >= gridSec {
			r.leaveGrid()
		}
	case phase.Racing:
		if !r.paceCar.out {
			r.spinDue -= stepSec * float64(len(r.cars))
		}
		r.watchForFinish()
	case phase.Checkered:
		if r.allHome() || r.now > r.flaggedAt+2*r.track.lapSec {
			r.state, r.endsAt = phase.Cooldown, r.now+cooldownSec
		}
	}
}

func (r *Race) leaveGrid() {
	if r.opts.RollingStart {
		r.state = phase.Pacing
		r.leadPaceLap()
		return
	}
	r.goGreen()
	for i := range r.cars {
		r.cars[i].until = r.now + r.between(0.2, 0.6)
	}
}

func (r *Race) goGreen() {
	if r.state.BeforeStart() {
		r.state, r.startedAt = phase.Racing, r.now
	}
	r.paceCar.out, r.greenTil = false, r.now+greenSec
}

// leader is the first car that is still in the world.
func (r *Race) leader() *car {
	for _, c := range r.order {
		if c.mode != away {
			return c
		}
	}
	return r.order[0]
}

func (r *Race) watchForFinish() {
	if !r.opts.Type.IsRace() {
		if r.timeRemain(r.now) == 0 {
			r.state, r.flaggedAt, r.won = phase.Checkered, r.now, true
		}
		return
	}
	c := r.leader()
	if r.track.lengthM-c.pos > warningSec*c.speed {
		return
	}
	if r.lastLap == 0 && r.timeRemain(r.now) < 0.95*r.track.lapSec/c.classPace+warningSec {
		r.lastLap = c.laps + 2
	}
	if r.lastLap == 0 {
		return
	}
	r.white = r.white || c.laps+2 >= r.lastLap
	if c.laps+1 >= r.lastLap {
		r.state, r.flaggedAt = phase.Checkered, r.now
	}
}

// crossLine times a car's lap and, once the session is won, finishes it.
func (r *Race) crossLine(c *car, at float64) {
	lap := Lap{Time: at}
	if r.opts.Type.IsRace() {
		if r.state == phase.Checkered && c.laps >= r.lastLap && (!r.won || at < r.wonAt) {
			r.win(at)
		}
		// The first lap counts only for a car that began it by crossing the line.
		if !c.finished && c.laps > c.scoredLaps && c.scoredAt > 0 && !r.state.BeforeStart() {
			lap.Seconds = c.timeLap(at - c.scoredAt)
		}
		r.noteLap(c, lap)
		r.score(c, at)
		c.finished = c.finished || r.won && at >= r.wonAt
		return
	}
	if c.flying {
		lap.Seconds = c.timeLap(at - c.crossedAt)
		c.runLaps--
		r.scoreboardStale = true
	}
	r.noteLap(c, lap)
	c.finished = r.won
	c.crossedAt, c.flying = at, c.mode == running && c.runLaps > 0 && !c.finished && !c.pitting
}

// win ends the race at a time within this step, in which other cars may already have been moved over the line.
func (r *Race) win(at float64) {
	r.won, r.wonAt = true, at
	for i := range r.cars {
		c := &r.cars[i]
		c.finished = c.finished || c.scoredAt >= at
	}
}

func (r *Race) allHome() bool {
	for i := range r.cars {
		if c := &r.cars[i]; !c.finished && c.mode != away && (c.flying || r.opts.Type.IsRace()) {
			return false
		}
	}
	return true
}

func (r *Race) over() bool { return r.now >= r.endsAt }

// progress is the share of the session that has been run.
func (r *Race) progress() float64 {
	if r.opts.Laps > 0 {
		return r.dist(r.order[0]) / r.track.lengthM / float64(r.opts.Laps)
	}
	return 1 - r.timeRemain(r.now)/(r.opts.Minutes*60)
}

func (r *Race) lapsRemain() int {
	if r.opts.Laps == 0 || r.won {
		return 0
	}
	return max(1, r.opts.Laps-max(0, r.order[0].laps))
}

func (r *Race) timeRemain(at float64) float64 {
	total := r.opts.Minutes * 60
	if r.state.BeforeStart() {
		return total
	}
	return max(0, min(total, math.Round((total+r.startedAt-at)*1000)/1000))
}

func (r *Race) flags() phase.Flags {
	if r.state == phase.Checkered || r.state == phase.Cooldown {
		return phase.Flags{Checkered: true}
	}
	caution := r.paceCar.out && r.state == phase.Racing
	return phase.Flags{
		Green:      r.now < r.greenTil && !caution,
		Yellow:     r.now < r.yellowTil && !caution,
		Caution:    caution,
		OneToGreen: r.paceCar.out && len(r.paceCar.legs) == 1,
		White:      r.white,
	}
}
