package acc

import (
	"cmp"
	"time"

	"github.com/director/director/drivers/sim/internal/feature"
)

const (
	noCar = -1
	// The game acknowledges nothing, so a command is sent until an update shows its effect.
	maxSends    = 3
	resendAfter = 600 * time.Millisecond
	// resendReplayAfter is longer, since a second request would start the replay again.
	resendReplayAfter = 1500 * time.Millisecond
)

const replaysOff = "replays are off for ten minutes, because ACC did not start the last three; raise the replay length in its options"

// A view is a car and a camera.
type view struct {
	car    int
	camera camera
}

// An order is a command whose effect has not been seen. The zero order is none.
type order struct {
	view  view
	sends int
	// askedAt is the first sending, and sentAt the latest.
	askedAt, sentAt time.Time
}

// A picture is what the game shows and what it has been asked to show.
type picture struct {
	command func(kind byte, body packet)
	hands
	shot order
	// tape starts a replay, or ends one while leaving is set.
	tape            order
	start, duration float64
	// leaving is set from a request to end a replay until it has ended.
	leaving bool
	// recut is set once a shot has followed the request for a replay.
	recut   bool
	problem string

	cuts, replays feature.Record
}

// forget drops what belonged to another session or connection.
func (p *picture) forget() { *p = picture{command: p.command, hands: hands{manual: p.manual}} }

func (p *picture) show(now time.Time, v view) {
	// A shot that keeps the camera keeps the one that is still on its way.
	v.camera = cmp.Or(v.camera, p.shot.view.camera)
	p.shot, p.recut = order{view: v, askedAt: now}, true
	p.sendShot(now)
}

func (p *picture) replay(now time.Time, start, duration float64, v view) {
	p.shot, p.tape, p.start, p.duration, p.leaving = order{}, order{view: v, askedAt: now}, start, duration, false
	p.recut = false
	p.sendTape(now)
}

// returnToLive asks for a replay of the present that lasts no time: the protocol has no other way.
func (p *picture) returnToLive(now time.Time) {
	if p.seen.replaying || p.tape.sends > 0 {
		p.tape, p.duration, p.leaving = order{view: view{car: noCar}}, 0, true
		p.sendTape(now)
	}
}

func (p *picture) sendShot(now time.Time) {
	v := p.shot.view
	// Naming a TV set again would jump to its first camera, wherever the car is.
	if p.stays(now, v.camera) {
		v.camera = camera{}
	}
	p.shot.sends, p.shot.sentAt = p.shot.sends+1, now
	p.expect(now, v)
	p.command(kindFocus, focusBody(v))
}

func (p *picture) sendTape(now time.Time) {
	if p.leaving {
		p.start = p.seen.time
	}
	p.tape.sends, p.tape.sentAt, p.replayAskedAt = p.tape.sends+1, now, now
	p.expect(now, p.tape.view)
	p.command(kindReplay, replayBody(p.start, p.duration, p.tape.view))
}

func (p *picture) observe(now time.Time, u sessionUpdate, present func(car int) bool) {
	if p.watch(now, u, present) {
		p.shot = order{} // never fight a person for the camera
	}
	if p.tape.sends > 0 && u.replaying != p.leaving {
		if !p.leaving {
			p.replayStarted(now)
		}
		p.tape, p.problem = order{}, ""
	}
	// The end of a replay may restore an older view, so a shot waits for it to be confirmed.
	if p.leaving = p.leaving && u.replaying; p.leaving || p.shot.sends == 0 {
		return
	}
	if v := p.shot.view; (v.car == noCar || v.car == u.view.car) && (v.camera.set == "" || v.camera.sameShot(u.view.camera)) {
		if !u.replaying {
			p.cuts.Worked(now.Sub(p.shot.askedAt))
		}
		p.shot, p.problem = order{}, ""
	}
}

// replayStarted goes on to confirm the replay's view, which the game can leave out, unless a later shot has replaced it.
func (p *picture) replayStarted(now time.Time) {
	p.replays.Worked(now.Sub(p.tape.askedAt))
	if !p.recut {
		p.shot = order{view: p.tape.view, sends: 1, askedAt: now, sentAt: now}
	}
}

func (p *picture) resend(now time.Time) {
	switch {
	case p.shot.sends == 0, p.leaving, now.Sub(p.shot.sentAt) < resendAfter:
	case p.shot.sends < maxSends:
		p.sendShot(now)
	default:
		p.shot, p.problem = order{}, "ACC is ignoring camera commands; join as a spectator and close its menus"
	}
	switch {
	case p.tape.sends == 0, now.Sub(p.tape.sentAt) < resendReplayAfter:
	case p.tape.sends < maxSends:
		p.sendTape(now)
	case p.leaving:
		p.tape, p.problem = order{}, "ACC did not end a replay early; it ends when its time is up"
	default:
		p.replays.Failed(now)
		p.tape, p.problem = order{}, "ACC did not start a replay; raise the replay length in its options"
	}
}
