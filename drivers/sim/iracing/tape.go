package iracing

import (
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	// liveLagSec is how far the live edge runs behind the telemetry.
	liveLagSec = 1.0
	// edgeSec from the end of the tape counts as the live edge.
	edgeSec = 0.5
	// landingSec is how far from its mark a seek may land, and slackSec a delay.
	landingSec = 0.4
	slackSec   = 0.5
	// jumpSec is a move of the tape that only a person explains.
	jumpSec = 2
	// missingSec is how much of a replay's run-up may lie before the tape's start.
	missingSec = 5

	seekFor     = 3 * time.Second
	maxSeeks    = 2
	delayRounds = 3
	// delayRest keeps a delay that cannot be reached from pausing the picture over and over.
	delayRest = time.Minute
)

var errSavedReplay = errors.New("iRacing is playing a saved replay, whose timing follows the tape: cameras work, but instant replays and a delayed picture need a live session")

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

// tape is where the playhead was last asked to be, and how it is getting on.
type tape struct {
	replaying bool
	// delaySec outlasts replays, sessions and connections.
	delaySec float64
	// mark is the session time sought, and speed what to play at from there.
	mark  float64
	speed speed

	stage   stage
	attempt attempt
	// stageAt is the session time at which the stage began.
	stageAt float64
	// commandSec and seekSec are how long iRacing last took to obey.
	commandSec, seekSec float64
	rounds              int

	// delayed is set once the playhead has been put back, and lagSec is the delay that was reached.
	delayed bool
	lagSec  float64
	// restUntil is when a delay that failed is tried again.
	restUntil time.Time
	// strayed is set when the live picture is no longer where it was put.
	strayed bool
	// unsureUntil is when repeated and superseded commands can no longer take effect.
	unsureUntil time.Time
}

func (t *tape) moving() bool { return t.stage != settled }

func (p *picture) canDelay() bool {
	return !p.race.timingRewinds && (p.race.info == nil || !p.race.info.saved)
}

// delay is how far the live picture is to run behind the telemetry; zero means the live edge.
func (p *picture) delay() float64 {
	if !p.canDelay() || p.tape.delaySec < liveLagSec+slackSec {
		return 0
	}
	return p.tape.delaySec
}

func (p *picture) delayFailed() bool { return p.delay() > 0 && p.now.Before(p.tape.restUntil) }

// delayFits reports whether a delay is wanted and the session has enough tape for it.
func (p *picture) delayFits() bool {
	return p.delay() > 0 && !p.delayFailed() && p.race.frame.Time-p.delay() >= p.race.tapeStart()
}

func (p *picture) lag() float64 { return p.race.now.time - p.race.now.playhead.time }

func (p *picture) atEdge() bool {
	head := &p.race.now.playhead
	return head.toEnd <= edgeSec && head.speed == normalSpeed()
}

func (p *picture) enter(s stage) {
	p.tape.stage, p.tape.attempt, p.tape.stageAt = s, attempt{}, p.race.frame.Time
}

// supersede abandons the way that the tape is on, and reports whether commands may still be under way.
func (p *picture) supersede() bool {
	t := &p.tape
	if t.moving() {
		t.unsureUntil = p.now.Add(lateFor)
	}
	t.rounds, t.strayed, t.delayed = 0, false, false
	return t.moving()
}

// replay plays from a session time.
func (p *picture) replay(from, factor float64, number, groupName string) error {
	if p.race.info.saved {
		return errSavedReplay
	}
	want, err := p.resolve(number, groupName)
	if err != nil {
		return err
	}
	start := p.race.tapeStart()
	if from < start-missingSec {
		return fmt.Errorf("iRacing's tape of this session starts at %.0f s, so it cannot replay from %.0f s", start, from)
	}
	p.supersede()
	p.tape.replaying, p.tape.mark, p.tape.speed = true, max(start, min(from, p.race.tapeEnd())), nearestSpeed(factor)
	p.enter(pausing)
	p.driveTape()
	if number != "" || groupName != "" {
		p.cut(want)
	}
	return nil
}

// returnToLive leaves alone a picture that is already there or on its way.
func (p *picture) returnToLive(delaySec float64) {
	t := &p.tape
	if t.replaying || t.strayed || delaySec != t.delaySec {
		t.replaying, t.delaySec = false, delaySec
		p.headForLive()
		p.driveTape()
	}
}

func (p *picture) headForLive() {
	unsure := p.supersede()
	p.tape.speed = normalSpeed()
	switch {
	case p.race.info.saved: // its end is the end of the race
		p.enter(settled)
	case p.delayFits():
		p.enter(pausing)
	case unsure || !p.atEdge():
		p.enter(toEdge)
	default:
		p.enter(settled)
	}
}

// watchTape notices a live picture that is not where it should be.
func (p *picture) watchTape() {
	t, now, before := &p.tape, &p.race.now, &p.before
	if t.moving() {
		p.camera.upheavalAt = p.now
	}
	if t.moving() || t.replaying || p.race.info.saved {
		return
	}
	inPlace := p.atEdge()
	if t.delayed {
		inPlace = now.playhead.speed == normalSpeed() && math.Abs(p.lag()-t.lagSec) <= slackSec
	}
	slip := now.playhead.time - before.playhead.time - (now.time - before.time)
	touched := now.playhead.speed != before.playhead.speed || now.playhead.speed == normalSpeed() && math.Abs(slip) > jumpSec
	switch {
	case inPlace && t.delayed == p.delayFits():
		t.strayed = false
	case inPlace, p.now.Before(t.unsureUntil):
		p.headForLive()
	default:
		t.strayed = true
		if touched {
			p.manual++
		}
	}
}

// driveTape sends the stage's command, and moves on when telemetry confirms it.
func (p *picture) driveTape() {
	t, head := &p.tape, &p.race.now.playhead
	sent, took := t.attempt.tries > 0, p.race.frame.Time-t.stageAt
	switch t.stage {
	case settled:
	case toEdge:
		if sent && p.atEdge() {
			p.advance(settled, p.before.playhead.toEnd > edgeSec)
			return
		}
		// Live is never given up on.
		wait := resendAfter
		if t.attempt.tries > maxTries {
			wait, p.dropped = lateFor, true
		}
		p.insist(wait, math.MaxInt, toEndOfTape(), playAt(normalSpeed()))
	case pausing:
		if sent && head.speed.step == stepPaused {
			if t.attempt.tries == 1 {
				t.commandSec = took
			}
			if !t.replaying {
				// Aim ahead by the time that the seek and the start will take, and hold for the rest.
				t.mark = min(p.race.frame.Time-p.delay()+t.seekSec+t.commandSec+slackSec, p.race.tapeEnd())
			}
			p.advance(seeking, p.before.playhead.speed != head.speed)
		} else if !p.insist(resendAfter, maxTries, playAt(speed{step: stepPaused})) {
			p.giveUp()
		}
	case seeking:
		if sent && head.session == p.race.number && math.Abs(head.time-t.mark) <= landingSec {
			if t.attempt.tries == 1 {
				t.seekSec = took
			}
			p.advance(holding, true)
		} else if !p.insist(seekFor, maxSeeks, seekTo(p.race.number, t.mark)) {
			p.giveUp()
		}
	case holding:
		if t.replaying || p.lag()+t.commandSec >= p.delay() {
			p.advance(starting, false)
		}
	case starting:
		p.start()
	}
}

func (p *picture) start() {
	t := &p.tape
	if p.race.now.playhead.speed != t.speed {
		if t.attempt.tries >= maxTries/2 && t.speed != normalSpeed() && t.attempt.due(p.now, resendAfter) {
			t.speed = normalSpeed() // iRacing has been seen to ignore other speeds
		}
		if !p.insist(resendAfter, maxTries, playAt(t.speed)) {
			p.giveUp()
		}
		return
	}
	t.delayed, t.lagSec = !t.replaying, p.lag()
	if t.rounds++; p.delay() > 0 && t.delayed && math.Abs(t.lagSec-p.delay()) > slackSec && t.rounds < delayRounds {
		p.advance(pausing, true)
		return
	}
	p.advance(settled, true)
}

// advance goes on to a stage. proven says that iRacing was seen to act.
func (p *picture) advance(next stage, proven bool) {
	if proven {
		p.confirm()
	}
	p.enter(next)
	// The car may not have been in the world at the moment that was on screen before.
	if c := &p.camera; next == settled && c.wanted && !p.showing(c.want) {
		p.cut(c.want)
	}
	p.driveTape()
}

// insist sends when it is time to, and reports false once the tries have run out.
func (p *picture) insist(wait time.Duration, tries int, messages ...message) bool {
	t := &p.tape
	if !t.attempt.due(p.now, wait) {
		return true
	}
	if t.attempt.tries >= tries {
		return false
	}
	if t.attempt.tries > 0 {
		t.unsureUntil = p.now.Add(lateFor)
	}
	p.send(&t.attempt, messages...)
	return true
}

// giveUp never leaves the picture paused or in the past: it goes to the live edge, and from there to any delay.
func (p *picture) giveUp() {
	p.log.Warn("iRacing did not move its tape; going back to live", "sessionTime", p.tape.mark)
	p.supersede()
	if !p.tape.replaying {
		p.tape.restUntil = p.now.Add(delayRest)
	}
	p.tape.replaying, p.dropped = false, true
	p.enter(toEdge)
	p.driveTape()
}
