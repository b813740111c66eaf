package lmu

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"
)

const (
	noSlot = -1
	// The game answers every command alike, so a cut is sent until it shows.
	mostSends   = 3
	resendAfter = 700 * time.Millisecond
	// settleFor is how long after a command, or a move of the tape, a change of view is not a person's.
	settleFor = 1500 * time.Millisecond
)

const ignoringCuts = "Le Mans Ultimate is ignoring camera commands; spectate, and close its menus"

// A view is what the game says that it shows.
type view struct {
	slot      int
	camera    string
	replaying bool
}

// look reads the state of the tape last, so that it is fresh if a toggle follows.
func (g *game) look(ctx context.Context) (v view, err error) {
	if v.slot, err = get[int](ctx, g, "/watch/focus"); err != nil {
		return v, err
	}
	info, err := get[cameraInfo](ctx, g, "/replay/CameraController/getCameraInfo")
	if err != nil {
		return v, err
	}
	v.camera = info.reported()
	v.replaying, err = get[bool](ctx, g, "/replay/isActive")
	return v, err
}

// A shot is what is asked for. With noSlot it keeps the car, and with the zero camera the camera.
type shot struct {
	slot   int
	camera camera
}

// commands returns those that would turn a view into the shot: none, once it is.
func (s shot) commands(v view) (commands []request) {
	if s.slot != noSlot && s.slot != v.slot {
		commands = append(commands, request{http.MethodPut, fmt.Sprintf("/watch/focus/%d", s.slot)})
	}
	if s.camera.kind != 0 && s.camera.reported != v.camera {
		commands = append(commands, request{http.MethodPut, fmt.Sprintf("/watch/focus/%d/0/false", s.camera.kind)})
	}
	return commands
}

// A picture is what the game shows and what it should. It does no I/O.
type picture struct {
	seen   view
	looked bool
	tape   tape

	// shot is the latest to be asked for. It is pending until it shows or is given up.
	shot            shot
	pending         bool
	sends           int
	askedAt, sentAt time.Time
	// covered is set while the shot belongs to a jump of the tape, and so behind the wipe.
	covered bool

	settledAt time.Time
	problem   string
	record
}

// forget drops all that belonged to a connection or a session. A toggle may still be on its way.
func (p *picture) forget() {
	*p = picture{record: p.record, tape: tape{toggledAt: p.tape.toggledAt, toggling: p.tape.toggling, from: p.tape.from}}
}

// abandon gives up what was asked for, which ends a replay of ours.
func (p *picture) abandon() { p.pending, p.covered, p.tape.stage = false, false, live }

// cut also ends a person's replay: the director has stood back for it, and now takes the picture for live.
func (p *picture) cut(now time.Time, s shot) {
	if p.pending {
		s.camera = cmp.Or(s.camera, p.shot.camera)
	}
	p.shot, p.pending, p.sends, p.askedAt, p.tape.byHand = s, true, 0, now, false
	p.covered = p.seeking()
}

func (p *picture) busy() bool { return p.pending || p.tape.toggling || p.seeking() }

// observe takes a new view. carStays is false if the car of the last one has gone, when the game moves on by itself.
func (p *picture) observe(now time.Time, v view, carStays bool) {
	was, first := p.seen, !p.looked
	p.seen, p.looked = v, true
	if first || v.replaying != was.replaying {
		p.settledAt = now.Add(settleFor)
		p.tapeMoved(now, first)
	} else if v != was && carStays && now.After(p.settledAt) && (p.askedAt.IsZero() || len(p.shot.commands(v)) > 0) {
		p.manual, p.pending = p.manual+1, false
	}
}

// commands returns what to send now. The camera waits for the tape, since a jump may move it.
func (p *picture) commands(now time.Time) []request {
	if commands, atRest := p.windTape(now); !atRest || !p.pending {
		return commands
	}
	commands := p.shot.commands(p.seen)
	switch {
	case len(commands) == 0:
		if !p.covered && p.sends > 0 {
			p.cutSec = blend(p.cutSec, now.Sub(p.askedAt))
		}
		if p.pending, p.covered = false, false; p.problem == ignoringCuts && p.sends > 0 {
			p.problem = ""
		}
	case p.sends > 0 && now.Sub(p.sentAt) < resendAfter:
	case p.sends < mostSends:
		p.sends++
		return commands
	default:
		p.pending, p.covered, p.problem = false, false, ignoringCuts
	}
	return nil
}

// sent notes that a command has been answered, or has failed. Waits run from then, since the game may be slow.
func (p *picture) sent(now time.Time, command request, err error) {
	p.sentAt, p.settledAt = now, now.Add(settleFor)
	switch {
	case command == toggle():
		p.tape.toggledAt = now // one that failed may still have worked, so only the game can say
	case p.tape.stage == landing && command == p.tape.seek() && err != nil:
		p.failReplay(now)
	}
}

// A record is what outlasts a session: how the game has been doing, and how often a person has stepped in.
type record struct {
	manual          int
	cutSec, seekSec float64
	// failures counts the replays in a row that did not start, the last at failedAt.
	failures int
	failedAt time.Time
}

// blend returns a running mean of seconds, weighted to the latest.
func blend(mean float64, latest time.Duration) float64 {
	seconds := latest.Round(10 * time.Millisecond).Seconds()
	return (cmp.Or(mean, seconds) + seconds) / 2
}
