package timing

import (
	"cmp"
	"math"

	"github.com/director/director/phase"
)

const (
	stillSpeed = 1.5 // m/s
	crawlSpeed = 5
	// A car is stricken when it falls below both of these soon after racing.
	strickenPace  = 0.36
	strickenSpeed = 14
	// It must also be below hairpinShare of the typical speed nearby.
	hairpinShare  = 0.55
	strickenSec   = 0.4
	fallSec       = 8
	recoveredPace = 0.6
	// limpSec ends an incident whose car crawls on.
	limpSec = 20
	// repeatSec joins a car's second stumble to its first.
	repeatSec = 20
	parkedSec = 12
	repairSec = 38
	// Cars slow on purpose within pitEntryM of pit road, and to join a queue, but not below pitEntrySpeed.
	pitEntrySpeed  = 10
	pitEntryM      = 250
	pitDebounceSec = 0.5
	// serviceSec is the shortest stand that is a pit stop.
	serviceSec = 0.5
	// accidentLagSec is the longest that a simulator takes to report an accident.
	accidentLagSec = 10
)

// condition is how a car is doing.
type condition struct {
	status   phase.Status
	statusAt float64
	// pace is its speed over the class's at that point.
	pace, smoothPace float64
	// These are the last times that it was at racing pace, driving, on pit road, and newly stricken.
	racingAt, movingAt, pitAt, incidentAt float64
	slowSec, stoodSec                     float64
	// stumbledAt is when it last began to lose pace, and troubleAt the last time that it was stricken.
	stumbledAt, troubleAt float64
	// accident holds the simulator's report until the next analysis.
	accident bool
	// racingPlace is its class position at racingAt.
	racingPlace int

	// started is set once it has driven on the track after the start.
	started bool

	inPit bool
	// flippedAt is when the samples began to disagree with inPit. It entered the lane at enteredAt, from enteredPlace.
	flippedAt, enteredAt     float64
	enteredPlace, enteredLap int
	// pitFlipSec is how long the samples have disagreed with inPit.
	pitFlipSec float64
	// visiting is set when it drove into the pits, and stopSec is how long it has stood there.
	visiting bool
	// ledThrough is set when it entered the lane in a neutralised field and has not slowed for a stall.
	// served is set once this visit has counted as a stop.
	ledThrough, served bool
	stopSec            float64
	stops              int
}

// judge updates a car's status.
func (t *Tracker) judge(c *car, dt float64) {
	status := c.status
	if c.sample.Present {
		c.started = c.started || !t.frame.State.BeforeStart() && !c.sample.Pit && c.speed > crawlSpeed
		if math.Abs(c.speed) < stillSpeed && c.speedKnown {
			c.stoodSec += dt
		} else if math.Abs(c.speed) > 2*stillSpeed {
			c.stoodSec = 0
		}
		t.watchPit(c, dt)
		status = t.statusOf(c, dt)
	} else if t.frame.Time-c.seenAt > blinkSec && !c.finished {
		status = phase.Gone
	}
	c.started = c.started || c.line > 0 && c.lineAt > never && !t.frame.State.BeforeStart() || c.dist > 1 && !t.frame.State.BeforeStart()
	t.takeAccident(c)
	if status != c.status {
		c.status, c.statusAt = status, t.frame.Time
	}
	if status != phase.Running {
		c.flying = false
	}
}

func (t *Tracker) statusOf(c *car, dt float64) phase.Status {
	othersMove := t.frame.Time-t.field.stillAt > 2
	inPit := c.inPit && !c.ledThrough
	switch {
	case c.finished:
		return phase.Finished
	case inPit && (c.stoodSec > repairSec || !c.visiting && c.speed < stillSpeed && (c.speedKnown || c.towed)):
		return phase.Parked
	case inPit && c.stoodSec > 0:
		return phase.PitStop
	case inPit:
		return phase.PitLane
	case c.stoodSec > parkedSec && othersMove && t.frame.State != phase.Grid:
		return phase.Parked
	case t.stricken(c, dt):
		return phase.Stricken
	}
	return phase.Running
}

func (t *Tracker) stricken(c *car, dt float64) bool {
	now := t.frame.Time
	if c.status == phase.Stricken {
		c.troubleAt = now
		recovered := c.pace > recoveredPace && c.speed > crawlSpeed || c.speed > strickenSpeed && !t.green()
		return !recovered && (now-c.statusAt < limpSec || c.speed < crawlSpeed)
	}
	if c.speed > strickenSpeed {
		c.movingAt = now
	}
	if t.green() && c.smoothPace > racingPace && c.speed > strickenSpeed {
		c.racingAt, c.racingPlace = now, c.classPlace
	}
	var slow bool
	if now-c.racingAt < fallSec {
		slow = c.pace < strickenPace && math.Abs(c.speed) < strickenSpeed &&
			c.speed < hairpinShare*c.class.slowestNear(slot(c.dist, profileSlots)) &&
			(c.speed < pitEntrySpeed || !t.nearPitEntry(c) && !t.field.queueing)
	} else {
		// Behind the pace car, only a stop while the rest drive on means trouble.
		slow = now-c.movingAt < fallSec/2 && c.speed < stillSpeed && t.field.rolling
		c.racingPlace = c.classPlace
	}
	if !slow || c.sample.Pit || now-c.pitAt < fallSec || t.isHome(c) || t.frame.State == phase.Cooldown {
		c.slowSec = 0
		return false
	}
	if c.slowSec += dt; c.slowSec < strickenSec {
		return false
	}
	t.noteIncident(c, now-min(c.slowSec, 1))
	return true
}

// noteIncident reports an incident, unless it continues the car's last one.
func (t *Tracker) noteIncident(c *car, at float64) {
	if t.frame.Time-max(c.incidentAt, c.troubleAt) > repeatSec {
		c.incidentAt = t.frame.Time
		e := t.emit(phase.EventIncident, at, c)
		e.Place, e.Pct = cmp.Or(c.racingPlace, e.Place), lapFraction(c.dist-(t.frame.Time-at)*c.speed/t.length)
		if other := t.collected(c); other != nil {
			e.Other, e.OtherDriver = other.Number, other.Driver
		}
		t.blameLate(e.ID)
	}
}

// takeAccident reports an accident that the simulator has, dated when the car lost its pace.
func (t *Tracker) takeAccident(c *car) {
	now := t.frame.Time
	if c.pace < racingPace && now-c.stumbledAt > accidentLagSec {
		c.stumbledAt = now
	}
	if c.accident && !t.isHome(c) && c.known {
		at := now
		if now-c.stumbledAt < accidentLagSec {
			at = c.stumbledAt
		}
		t.noteIncident(c, at)
	}
	c.accident = false
}

func (t *Tracker) nearPitEntry(c *car) bool {
	return t.pitEntryKnown && fraction(t.pitEntry-c.dist)*t.length < pitEntryM
}

// collected returns another car that was stricken at the same place and time, or nil.
func (t *Tracker) collected(c *car) *car {
	for _, other := range t.order {
		if other != c && t.frame.Time-other.incidentAt < 5 && math.Abs(wrapped(other.dist-c.dist))*t.length < 100 {
			return other
		}
	}
	return nil
}

// racing reports whether the car is at speed on track, where its place can be fought for.
func (t *Tracker) racing(c *car) bool {
	// Two cars side by side in a slow corner can dip below it for a moment.
	atPace := c.smoothPace >= racingPace || t.frame.Time-c.racingAt < 1
	return c.status == phase.Running && atPace && t.frame.Time-c.pitAt > 3
}
