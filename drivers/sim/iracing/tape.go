package iracing

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/director/director/drivers/sim/internal/feature"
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
	// overdueAfter is the wait after which a replay that is called off before it plays has failed.
	overdueAfter = 5 * time.Second
)

var (
	errSavedReplay = errors.New("iRacing is playing a saved replay, which has no flags and whose timing follows the tape: cameras work, but cautions, instant replays and a delayed picture need a live session")
	errMissed      = errors.New("iRacing did not move its tape as asked: check that its own replay controls work, and that it does not run as administrator")
	errReplaysOff  = errors.New("replays are off for ten minutes, because iRacing did not play the last three: check that its own replay controls work, and that it does not run as administrator")
)

// tape is where the playhead was last asked to be, and how it is getting on.
type tape struct {
	replaying bool
	// delaySec outlasts replays, sessions and connections.
	delaySec float64
	// The tape is to play at speed from mark, a session time. While rewinding, mark is the session's start.
	session   int
	mark      float64
	rewinding bool
	speed     speed
	askedAt   time.Time

	stage   stage
	attempt attempt
	// stageAt is the session time at which the stage began.
	stageAt float64
	// commandSec and seekSec are how long iRacing last took to obey, in session time.
	commandSec, seekSec float64
	rounds              int

	// delayed is set once the playhead has been put back, and lagSec is the delay that was reached.
	delayed bool
	lagSec  float64
	// restUntil is when a delay that failed is tried again.
	restUntil time.Time
	// strayed is set when the live picture is no longer where it was put.
	strayed bool
	// missed is set from a failure until the tape next plays from where it was asked to.
	missed bool

	replays, delays feature.Record
}

func (t *tape) moving() bool { return t.stage != settled }

// noReplays returns why a replay cannot be played, or nil.
func (p *picture) noReplays() error {
	switch {
	case p.race.info.saved && !p.editing:
		return errSavedReplay
	case p.tape.replays.Off(p.now):
		return errReplaysOff
	}
	return nil
}

func (p *picture) canDelay() bool {
	return !p.race.timingRewinds && (p.race.info == nil || !p.race.info.saved) && !p.tape.delays.Off(p.now)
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
	return !head.seeking && head.toEnd <= edgeSec && head.speed == normalSpeed()
}

// redirect abandons the way that the tape is on.
func (p *picture) redirect(replaying bool) {
	t := &p.tape
	if t.replaying && t.moving() && p.now.Sub(t.askedAt) >= overdueAfter {
		t.replays.Failed(p.now)
	}
	t.replaying, t.askedAt, t.rounds, t.strayed, t.delayed = replaying, p.now, 0, false, false
	t.speed, t.rewinding = normalSpeed(), false
	if !p.editing {
		t.session = p.race.number
	}
}

// replay plays from a session time.
func (p *picture) replay(from, factor float64, number, groupName string) error {
	if err := p.noReplays(); err != nil {
		return err
	}
	want, err := p.resolve(number, groupName)
	if err != nil {
		return err
	}
	if !p.editing {
		start := p.race.tapeStart()
		if from < start-missingSec {
			return fmt.Errorf("iRacing's tape of this session starts at %.0f s, so it cannot replay from %.0f s", start, from)
		}
		from = max(start, min(from, p.race.tapeEnd()))
	}
	p.redirect(true)
	p.tape.mark, p.tape.speed = max(0, from), nearestSpeed(factor)
	p.advance(pausing)
	if number != "" || groupName != "" {
		p.cut(want)
	}
	return nil
}

// returnToLive leaves alone a picture that is already there or on its way.
func (p *picture) returnToLive(delaySec float64) {
	t := &p.tape
	if t.replaying || t.strayed || delaySec != t.delaySec {
		t.delaySec = delaySec
		p.headForLive()
	}
}

func (p *picture) headForLive() {
	wasReplaying := p.tape.replaying
	p.redirect(false)
	switch {
	case p.race.info.saved && wasReplaying: // its end is the end of the race, so it plays on from here
		p.advance(starting)
	case p.race.info.saved:
		p.enter(settled)
	case p.delayFits():
		p.advance(pausing)
	default:
		p.advance(toEdge)
	}
}

// watchTape notices a live picture that is not where it should be.
func (p *picture) watchTape() {
	t, now, before := &p.tape, &p.race.now, &p.before
	if t.moving() || now.playhead.seeking {
		p.camera.upheavalAt = p.now
		return
	}
	if t.replaying || p.race.info.saved {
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
	case inPlace, p.now.Before(p.orders.unsureUntil):
		p.headForLive()
	default:
		t.strayed = true
		if touched {
			p.manual++
		}
	}
}
