package iracing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

const deviceName = "iracing"

var (
	errClosed    = errors.New("the connection to iRacing is closed")
	errWatchOnly = errors.New("iRacing was opened to watch only; leave WatchOnly unset to direct it")
	errSeeking   = errors.New("iRacing is seeking on its tape: wait, or press Live in its replay controls")
	errDelayOff  = errors.New("the delay is off and the picture is live, because iRacing did not rewind for it three times running: direct without a delay")
	errImage     = errors.New("a memory image of iRacing has no picture to direct")
	errNotLive   = errors.New("iRacing did not return to live: press Live in its replay controls")
	errInCar     = errors.New("you are in the car or the garage, where iRacing ignores camera and replay commands: get out, or join as a spectator")
	errMaxCars   = errors.New("iRacing is sending only part of the field: set Max Cars in its graphics options and Connection Type in your account's preferences to their highest, then rejoin")
	errSlots     = errors.New("some cars do not fit in iRacing's telemetry: set irsdkLogAllCars=1 in app.ini and restart iRacing")
	errNoDelay   = errors.New("iRacing did not rewind for the delayed picture, which is live for a minute before the next try: if this repeats, direct without a delay")
	errRewinds   = errors.New("iRacing's timing follows its tape on this PC: timing pauses during replays, and the picture cannot be delayed")
)

// Intents returns showLiveCam, replayFromSessionTime and returnToLive.
func (s *Sim) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive)
}

// Do sends a step's first command and returns. The rest, and any resending,
// follows as telemetry arrives, until a later step supersedes it. A delay
// holds until a returnToLive asks for another; one under 1.5 s is the live edge.
func (s *Sim) Do(ctx context.Context, step sequence.Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p, args := &s.picture, step.Payload
	delaySec := args.Number("delayMs") / 1000
	err := s.directable()
	if err != nil {
		if step.Intent == sequence.IntentReturnToLive && !s.closing {
			p.tape.delaySec = delaySec // for when iRacing can be directed
		}
		return err
	}
	p.now, p.postErr = time.Now(), nil
	p.askedAt = p.now
	switch step.Intent {
	case sequence.IntentShowLiveCam:
		err = p.show(args.Text("carNum"), args.Text("camGroup"))
	case sequence.IntentReplay:
		err = p.replay(args.Number("sessionTime"), args.Number("speed"), args.Text("carNum"), args.Text("camGroup"))
	case sequence.IntentReturnToLive:
		p.returnToLive(delaySec)
	default:
		err = fmt.Errorf("iRacing does not serve %q", step.Intent)
	}
	s.publish()
	return errors.Join(err, p.postErr)
}

// Status does not wait for iRacing or for Next. Connected is false while the
// user is in the car, though frames still arrive.
func (s *Sim) Status() sequence.Status { return *s.status.Load() }

// CanDelay is true unless iRacing's timing follows its tape, as in a saved
// replay, or the delay has turned itself off because it kept failing.
func (s *Sim) CanDelay() bool { return s.delays.Load() }

// Picture returns what iRacing shows.
func (s *Sim) Picture() sim.Picture {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.down != nil {
		return sim.Picture{}
	}
	r, head := &s.race, &s.race.now.playhead
	shown := sim.Picture{
		Car: r.frame.OnCamera, Live: s.picture.atEdge(), Speed: head.speed.factor(),
		Time: r.frame.Time, TapeTime: head.time, TapeSec: r.frame.Time - r.tapeStart(),
	}
	for _, g := range r.info.groups {
		if g.Number == r.now.shot.group {
			shown.Camera = g.Name
		}
	}
	for i, car := range r.frame.Cars {
		if car.Present {
			shown.Cars = append(shown.Cars, r.cars[i].Number)
		}
	}
	return shown
}

// directable returns why a step would fail.
func (s *Sim) directable() error {
	switch {
	case s.watchOnly:
		return errWatchOnly
	case s.closing:
		return errClosed
	}
	return s.reachable()
}

// reachable returns why iRacing would not take a command.
func (s *Sim) reachable() error {
	switch {
	case s.image:
		return errImage
	case s.down != nil:
		return s.down
	case s.race.now.inCar:
		return errInCar
	}
	return nil
}

// problem returns the gravest thing that is wrong, or nil.
func (s *Sim) problem() error {
	switch r, p := &s.race, &s.picture; {
	case s.down != nil:
		return s.down
	case r.now.inCar:
		return errInCar
	case p.seekStuck():
		return errSeeking
	case p.dropped:
		return errDropped
	case p.tape.delays.Off(p.now):
		return errDelayOff
	case p.tape.replays.Off(p.now):
		return errReplaysOff
	case p.delayFailed():
		return errNoDelay
	case p.tape.missed:
		return errMissed
	case r.fieldTooLarge():
		return errSlots
	case r.fieldHidden():
		return errMaxCars
	case r.info.saved && !p.editing:
		return errSavedReplay
	case r.timingRewinds:
		return errRewinds
	}
	return nil
}

// replayIntent is Status.Off while there are no replays.
var replayIntent = []string{sequence.IntentReplay}

// publish updates what Status and CanDelay return.
func (s *Sim) publish() {
	p := &s.picture
	s.delays.Store(p.canDelay())
	next := sequence.Status{
		Name: deviceName, Connected: s.down == nil && (s.image || !s.race.now.inCar), Manual: p.manual,
		CutSec: p.cuts.Seconds(), SeekSec: cmp.Or(p.tape.replays.Seconds(), p.orders.seekSec),
	}
	if s.down == nil {
		next.Cameras = s.race.session.CameraGroups
		next.Seeking = next.Connected && p.tape.moving() && !p.dropped
		if p.noReplays() != nil {
			next.Off = replayIntent
		}
	}
	if err := s.problem(); err != nil {
		next.Problem = err.Error()
	}
	old := s.status.Load()
	if sameStatus(&next, old) {
		return
	}
	s.status.Store(new(next)) // a copy, so that only a change allocates
	if next.Problem != old.Problem && next.Problem != "" && !s.closing {
		s.log.Warn(next.Problem)
	}
}

func sameStatus(a, b *sequence.Status) bool {
	return a.Connected == b.Connected && a.Problem == b.Problem && a.Manual == b.Manual && a.Seeking == b.Seeking &&
		a.CutSec == b.CutSec && a.SeekSec == b.SeekSec && slices.Equal(a.Off, b.Off) && slices.Equal(a.Cameras, b.Cameras)
}
