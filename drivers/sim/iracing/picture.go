package iracing

import (
	"errors"
	"log/slog"
	"time"

	"github.com/director/director/drivers/sim/internal/feature"
)

const (
	// resendAfter and maxTries bound the wait for any command but a seek.
	resendAfter = 750 * time.Millisecond
	maxTries    = 4
	// lateFor is how long after it was sent a command may still take effect.
	lateFor = 5 * time.Second
	// upheavalFor is how long iRacing may move its own camera after a new session or a jump of the tape.
	upheavalFor = 2 * time.Second
)

var errDropped = errors.New("iRacing is ignoring commands: if it runs as administrator, start it normally or run this program as administrator too")

// A picture brings what iRacing shows into line with what was last asked for.
// Its methods act at the time in now.
type picture struct {
	race *race
	post func(message) error
	log  *slog.Logger
	now  time.Time

	// before is the previous row.
	before telemetry
	camera camera
	tape   tape
	orders dispatcher
	// cuts is the record of camera cuts, which are never turned off.
	cuts feature.Record
	// editing is set once a saved replay has been scanned, and is ours to wind.
	editing bool
	// leaving is set by Close, which may have only seconds, and so waits for no seek but the one to the live edge.
	leaving bool

	showInterface bool
	// setting is the attempt to change the camera's state.
	setting attempt
	// hiddenAt is when the interface was last seen hidden, and askedAt when a step last came.
	hiddenAt, askedAt time.Time

	manual int
	// obeyed is set once a command has taken effect, and dropped while the latest has not.
	obeyed, dropped bool
	// postErr is the first failure to send since it was last cleared.
	postErr error
}

// An attempt counts the sendings of a command. The zero attempt is due.
type attempt struct {
	sentAt time.Time
	tries  int
}

func (a *attempt) due(now time.Time, wait time.Duration) bool {
	return a.tries == 0 || now.Sub(a.sentAt) >= wait
}

func (p *picture) send(a *attempt, m message) {
	a.sentAt = p.now
	a.tries++
	if err := p.post(m); err != nil && p.postErr == nil {
		p.postErr = err
	}
}

func (p *picture) confirm() { p.obeyed, p.dropped, p.camera.unanswered = true, false, 0 }

// restart forgets the shot and any replay, and heads for live.
func (p *picture) restart() {
	p.before, p.setting, p.askedAt = p.race.now, attempt{}, p.now
	p.camera = camera{upheavalAt: p.now}
	p.tape.replaying, p.tape.missed = false, false
	p.tape.replays.Forgive()
	p.tape.delays.Forgive()
	p.headForLive()
}

// follow takes a row. began is set on connecting and when a session begins.
func (p *picture) follow(began bool) {
	now := &p.race.now
	if now.inCar {
		p.before, p.dropped = *now, false
		return
	}
	p.readBack()
	// Leaving the car leaves the tape some twenty seconds behind.
	if began && !p.editing || p.before.inCar {
		p.restart()
	}
	p.watchTape()
	p.watchCamera()
	p.driveTape()
	p.driveCamera()
	p.driveState()
	p.before = *now
}

// driveState hides the interface, and lets the cameras of our shot follow its car.
func (p *picture) driveState() {
	state := p.race.now.cameraState
	if state&interfaceHidden != 0 {
		p.hiddenAt = p.now
	}
	want := state
	if p.mayHide() {
		want |= interfaceHidden
	}
	if p.camera.wanted {
		want |= autoShots
	}
	if want == state {
		if p.setting.tries > 0 && state != p.before.cameraState {
			p.confirm()
		}
		p.setting = attempt{}
		return
	}
	wait := resendAfter
	if p.setting.tries > maxTries {
		wait, p.dropped = lateFor, p.dropped || !p.obeyed
	}
	if p.setting.due(p.now, wait) {
		p.send(&p.setting, setCameraState(want))
	}
}

// mayHide is true around our own steps, which can bring the interface back.
// Otherwise whoever called it up has a moment to use it.
func (p *picture) mayHide() bool {
	const personFor = 10 * time.Second
	return !p.showInterface && (p.justAsked() || p.now.Sub(p.hiddenAt) >= personFor || p.setting.tries > 0)
}

func (p *picture) justAsked() bool { return p.now.Sub(p.askedAt) <= upheavalFor }
