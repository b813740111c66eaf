package lmu

import (
	"fmt"
	"net/http"
	"time"
)

const (
	// toggleWithin is how long the game may take to go into a replay, or out.
	toggleWithin = 3 * time.Second
	// A move of the tape within lateToggle of a toggle is its effect, however late.
	lateToggle = 30 * time.Second
	// The game ignores a seek for openFor after a replay opens, and the camera for landFor after a seek.
	openFor, landFor = time.Second, 600 * time.Millisecond
	// mostFailures in a row turn replays off for offFor.
	mostFailures, offFor = 3, 10 * time.Minute
)

const (
	noReplay      = "Le Mans Ultimate did not start a replay; check that instant replays work in this session"
	replaysOff    = "replays are off for ten minutes, because Le Mans Ultimate did not start the last three"
	stuckInReplay = "Le Mans Ultimate did not leave its replay; end it in the game"
)

// A stage is how far a replay has come.
type stage int

const (
	live stage = iota // none is wanted
	opening
	landing
	playing
)

// A tape is the game's instant replay. One command both opens and ends it, so
// that is sent only on a fresh look, and never while another may be on its way.
type tape struct {
	stage stage
	// startSec is where the replay should start, which was asked at askedAt.
	startSec float64
	askedAt  time.Time
	// ours is set while the director owes a return to live, and byHand while a person's replay is left to run.
	ours, byHand bool
	// toggling is set until the toggle at toggledAt shows. from is whether the game was replaying then.
	toggling, from bool
	toggledAt      time.Time
	// unanswered counts the toggles since the last replay that did not show in time.
	unanswered int
	movedAt    time.Time
}

func toggle() request { return request{http.MethodPost, "/replay/toggleactive"} }

// seek is in whole seconds. Rounding down makes up for what plays behind the wipe.
func (t *tape) seek() request {
	return request{http.MethodPut, fmt.Sprintf("/watch/replaytime/%d", int(t.startSec))}
}

func (r *record) off(now time.Time) bool {
	return r.failures >= mostFailures && now.Sub(r.failedAt) < offFor
}

func (p *picture) replay(now time.Time, startSec float64, s shot) {
	t := &p.tape
	t.stage, t.startSec, t.askedAt, t.unanswered, p.pending = opening, startSec, now, 0, false
	p.cut(now, s)
}

func (p *picture) returnToLive() {
	if p.tape.byHand = false; p.tape.stage != live {
		p.abandon()
	}
}

func (p *picture) failReplay(now time.Time) {
	p.failures, p.failedAt, p.problem = p.failures+1, now, noReplay
	p.abandon()
}

// seeking reports whether the picture is not yet fit to be seen. A game that is stuck is better seen than the wipe.
func (p *picture) seeking() bool {
	t := &p.tape
	leaving := t.stage == live && (p.seen.replaying || t.toggling) && !t.byHand
	return p.problem != stuckInReplay && (t.stage == opening || t.stage == landing || leaving || p.covered && p.pending)
}

// tapeMoved takes the first look at the tape, or a change between live and replay.
func (p *picture) tapeMoved(now time.Time, first bool) {
	t, replaying := &p.tape, p.seen.replaying
	// A toggle that was given up may yet show.
	late := t.unanswered > 0 && now.Sub(t.toggledAt) < lateToggle
	if !first && !t.toggling && !late {
		p.manual++
		p.abandon()
		t.byHand, t.ours = replaying, false
	}
	t.movedAt, t.toggling = now, t.toggling && replaying == t.from
	if !replaying && p.problem == stuckInReplay {
		p.problem = ""
	}
}

// windTape returns the commands that are due, and whether the tape is where it should be.
func (p *picture) windTape(now time.Time) (commands []request, atRest bool) {
	t, replaying := &p.tape, p.seen.replaying
	if t.toggling {
		// The wait doubles, or a game that is always late would be toggled back and forth for ever.
		if now.Sub(t.toggledAt) < min(toggleWithin<<min(t.unanswered, 4), lateToggle) {
			return nil, false
		}
		t.toggling, t.unanswered = false, t.unanswered+1
		if replaying {
			p.problem = stuckInReplay
		} else if t.stage != live {
			p.failReplay(now)
		}
	}
	if t.byHand {
		return nil, true
	}
	wanted := t.stage != live
	t.ours = wanted || replaying
	switch {
	case wanted != replaying:
		t.toggling, t.from, t.toggledAt = true, replaying, now
		t.stage = min(t.stage, opening)
		return []request{toggle()}, false
	case t.stage == opening && now.Sub(t.movedAt) >= openFor:
		t.stage = landing
		return []request{t.seek(), {http.MethodPut, "/watch/replayCommand/VCRCOMMAND_PLAY"}}, false
	case t.stage == landing && now.Sub(p.sentAt) >= landFor:
		t.stage, p.failures, p.seekSec = playing, 0, blend(p.seekSec, now.Sub(t.askedAt))
		if p.problem != ignoringCuts {
			p.problem = ""
		}
	}
	return nil, t.stage == live || t.stage == playing
}
