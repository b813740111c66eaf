package iracing

import (
	"cmp"
	"math"
	"time"
)

const (
	maxSeeks = 2
	// delayRounds bounds the seeks that aim for a delay, each better than the last.
	delayRounds = 4
	// delayRest keeps a delay that cannot be reached from pausing the picture over and over.
	delayRest = time.Minute
)

// A stage is a step on the tape's way. A seek is reliable only while paused,
// so a replay goes pausing, seeking, starting; a delay also holds before starting.
type stage int

const (
	settled stage = iota
	toEdge
	pausing
	seeking
	holding
	starting
)

func (p *picture) enter(s stage) {
	p.tape.stage, p.tape.attempt, p.tape.stageAt = s, attempt{}, p.race.frame.Time
}

// advance goes on to a stage and sends its first command.
func (p *picture) advance(next stage) {
	p.enter(next)
	// The car may not have been in the world at the moment that was on screen before.
	if c := &p.camera; next == settled && c.wanted && !p.showing(c.want) {
		p.cut(c.want)
	}
	p.driveTape()
}

// driveTape sends the stage's command, and moves on when telemetry confirms it.
func (p *picture) driveTape() {
	t := &p.tape
	if p.busy() {
		if t.attempt.tries == 0 {
			t.stageAt = p.race.frame.Time // waiting for an earlier order is no part of this one
		}
		return
	}
	switch t.stage {
	case settled:
	case toEdge:
		p.goToEdge()
	case pausing:
		p.pause()
	case seeking:
		o := seekOrder(t.session, t.mark)
		if t.rewinding {
			o = p.rewindOrder()
		}
		if p.insist(o, maxSeeks) {
			p.measure(&t.seekSec)
			p.advance(holding)
		}
	case holding:
		if t.replaying || p.lag()+t.commandSec >= p.delay() {
			p.advance(starting)
		}
	case starting:
		p.start()
	}
}

// measure keeps how long the stage took, if that was the time of a single command.
func (p *picture) measure(seconds *float64) {
	if p.tape.attempt.tries == 1 {
		*seconds = p.race.frame.Time - p.tape.stageAt
	}
}

// goToEdge plays first and searches second, since the edge moves on from a paused picture. It never gives up.
func (p *picture) goToEdge() {
	t := &p.tape
	if p.atEdge() {
		p.advance(settled)
		return
	}
	next := edgeOrder()
	if head := &p.race.now.playhead; head.seeking || head.speed != normalSpeed() {
		next = speedOrder(normalSpeed())
	}
	if t.attempt.tries > maxTries {
		next.wait, p.dropped = lateFor, true
	}
	p.achieve(next)
}

func (p *picture) pause() {
	t, still := &p.tape, speed{step: stepPaused}
	// A saved replay may stop sending rows while it is paused, so it seeks as it plays.
	if p.race.info.saved {
		still = normalSpeed()
	}
	if !p.insist(speedOrder(still), maxTries) {
		return
	}
	p.measure(&t.commandSec)
	if !t.replaying {
		// Aim ahead by the time that the seek and the start will take, and hold for the rest.
		t.mark = min(p.race.frame.Time-p.delay()+cmp.Or(t.seekSec, p.orders.seekSec)+t.commandSec+slackSec, p.race.tapeEnd())
	}
	p.advance(seeking)
}

// start goes through normal speed, since iRacing can ignore slow motion that is asked for from pause.
func (p *picture) start() {
	t := &p.tape
	if p.race.now.playhead.speed.step == stepPaused {
		p.insist(speedOrder(normalSpeed()), maxTries)
		return
	}
	// iRacing has been seen to ignore other speeds, and normal speed is better than no replay.
	if t.attempt.tries > maxTries/2 && p.race.now.playhead.speed == normalSpeed() {
		t.speed = normalSpeed()
	}
	if p.insist(speedOrder(t.speed), maxTries+1) {
		p.arrive()
	}
}

// arrive settles a tape that plays, unless it has missed its delay.
func (p *picture) arrive() {
	t := &p.tape
	t.delayed, t.lagSec = !t.replaying && p.delay() > 0, p.lag()
	t.rounds++
	switch missed := t.delayed && math.Abs(t.lagSec-p.delay()) > slackSec; {
	case missed && t.rounds < delayRounds:
		p.advance(pausing)
		return
	case missed:
		p.giveUp()
		return
	case t.replaying:
		t.replays.Worked(p.now.Sub(t.askedAt))
	case t.delayed:
		t.delays.Forgive()
	}
	t.missed = false
	p.advance(settled)
}

// insist is achieve, and gives up when so many tries have been lost.
func (p *picture) insist(o order, tries int) bool {
	if head := &p.race.now.playhead; p.tape.attempt.tries >= tries && (head.seeking || !o.done(head)) {
		p.giveUp()
		return false
	}
	return p.achieve(o)
}

// giveUp never leaves the picture paused or in the past: it goes to the live edge, and from there to any delay.
func (p *picture) giveUp() {
	t := &p.tape
	p.log.Warn("iRacing did not move its tape as asked", "sessionTime", t.mark)
	if t.replaying {
		t.replays.Failed(p.now)
	} else {
		t.delays.Failed(p.now)
		t.restUntil = p.now.Add(delayRest)
	}
	t.missed = true
	p.enter(settled)
	if p.redirect(false); !p.race.info.saved {
		p.advance(toEdge)
	}
}
