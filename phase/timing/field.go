package timing

import (
	"math"

	"github.com/director/director/phase"
)

const (
	slowPace = 0.62
	fullPace = 0.8
	// A field is slowed when most of it is slow, and racing again when most is at full pace.
	slowedShare, slowedAfterSec = 0.6, 3
	resumedAfterSec             = 0.5
	slowedMinCars               = 4
	// queueShare of the field being slow means that a queue is forming.
	queueShare = 0.3
	// A queue is racing again sooner: when its first frontCars, each within
	// queueGapM of the next, all reach breakawayRatio times its speed.
	frontCars, queueGapM, breakawayRatio = 4, 60, 1.25
	queueMemorySec                       = 10
	// launchSec lets a field get up to speed after a green flag.
	launchSec = 20
	outLapSec = 10
)

// field is how the cars on track are moving as a whole.
type field struct {
	slowed bool
	// queueing is set while enough cars are slow that another may be only joining them.
	queueing bool
	// queueSpeed is the recent speed of the slow cars.
	queueSpeed float64
	// steadyAt is the last time that the field agreed with slowed.
	steadyAt float64
	// stillAt is the last time that no car moved.
	stillAt float64
	// heldAt is the last time that a car at the front kept to the queue's speed.
	heldAt float64
	// pace is the mean of the cars' on track.
	pace float64
	// rolling is set while most cars are moving.
	rolling bool
}

// A census counts the cars by how they are moving.
type census struct {
	active, onTrack, moving, slow, fast float64
	// slowSpeeds adds up the speeds of the slow cars, and paces the paces of all on track.
	slowSpeeds, paces float64
	// frontSpeed is the lowest among the cars at the front, and frontGapM the widest gap between them.
	frontSpeed, frontGapM float64
}

func (t *Tracker) takeCensus() census {
	n := census{frontSpeed: math.Inf(1)}
	var ahead *car
	for _, c := range t.order {
		if c.sample.Present && c.status != phase.Parked {
			n.active++
		}
		// A car just out of the pits is slow for reasons of its own.
		if !c.sample.Present || c.stoodSec >= parkedSec || t.frame.Time-c.pitAt <= outLapSec {
			continue
		}
		n.onTrack, n.paces = n.onTrack+1, n.paces+c.smoothPace
		if math.Abs(c.speed) > crawlSpeed {
			n.moving++
		}
		// One car with faulty telemetry can raise the speeds that pace is measured by, but not the best lap.
		if c.smoothPace < slowPace && c.speed*c.class.bestSec < 0.9*t.length {
			n.slow, n.slowSpeeds = n.slow+1, n.slowSpeeds+c.speed
		} else if c.pace > fullPace {
			n.fast++
		}
		if n.onTrack <= frontCars {
			if n.frontSpeed = min(n.frontSpeed, c.speed); ahead != nil {
				n.frontGapM = max(n.frontGapM, (ahead.dist-c.dist)*t.length)
			}
			ahead = c
		}
	}
	return n
}

// watchField decides whether the field has slowed, or gone racing again, with no flag to say so.
func (t *Tracker) watchField(dt float64) {
	now, f, n := t.frame.Time, &t.field, t.takeCensus()
	if n.moving == 0 {
		f.stillAt = now
	}
	if f.pace = 1; n.onTrack > 0 {
		f.pace = n.paces / n.onTrack
	}
	f.rolling = n.moving > n.onTrack*0.7
	f.queueing = n.slow >= max(slowedMinCars, n.onTrack*queueShare)
	flagged := t.frame.Flags.Caution || t.frame.Flags.Red
	if flagged || !t.session.Type.IsRace() || t.frame.State.BeforeStart() || t.finish.won {
		f.slowed, f.steadyAt = false, now
		return
	}
	mostlySlow := n.slow >= n.onTrack*slowedShare && n.onTrack >= max(slowedMinCars, n.active/2)
	flip, afterSec := mostlySlow && now-t.progress.greenAt > launchSec, float64(slowedAfterSec)
	if mostlySlow && !f.slowed {
		f.queueSpeed = n.slowSpeeds / n.slow
	} else if mostlySlow {
		f.queueSpeed += (n.slowSpeeds/n.slow - f.queueSpeed) * dt / (queueMemorySec + dt)
	}
	if f.slowed {
		held := n.frontSpeed < breakawayRatio*max(f.queueSpeed, strickenSpeed)
		if held {
			f.heldAt = now
		}
		breakaway := !held && n.onTrack >= frontCars && n.frontGapM < queueGapM
		flip, afterSec = breakaway || n.fast > n.onTrack*slowedShare, resumedAfterSec
	}
	if !flip {
		f.steadyAt = now
	} else if now-f.steadyAt >= afterSec {
		f.slowed, f.steadyAt = !f.slowed, now
	}
}
