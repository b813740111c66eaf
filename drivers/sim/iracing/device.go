package iracing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/sequence"
)

const deviceName = "iracing"

var (
	errClosed  = errors.New("the connection to iRacing is closed")
	errImage   = errors.New("a memory image of iRacing has no picture to direct")
	errNotLive = errors.New("iRacing did not return to live: press Live in its replay controls")
	errInCar   = errors.New("you are in the car or the garage, where iRacing ignores camera and replay commands: get out, or join as a spectator")
	errMaxCars = errors.New("iRacing is sending only part of the field: set Max Cars to its highest in iRacing's graphics options, then rejoin")
	errSlots   = errors.New("some cars do not fit in iRacing's telemetry: set irsdkLogAllCars=1 in app.ini and restart iRacing")
	errNoDelay = errors.New("iRacing did not rewind for the delayed picture, which is live for a minute before the next try: if this repeats, direct without a delay")
	errRewinds = errors.New("iRacing's timing follows its tape on this PC: timing pauses during replays, and the picture cannot be delayed")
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
	if s.watchOnly {
		return errors.New("iRacing was opened to watch only; leave WatchOnly unset to direct it")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p, args := &s.picture, step.Payload
	delaySec := args.Number("delayMs") / 1000
	err := s.ready()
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
	return errors.Join(err, p.postErr)
}

// Status does not wait for iRacing or for Next. Connected is false while the
// user is in the car, though frames still arrive.
func (s *Sim) Status() sequence.Status { return *s.status.Load() }

// CanDelay is true unless iRacing's timing follows its tape, as in a saved replay.
func (s *Sim) CanDelay() bool { return s.delays.Load() }

// ready returns why a step would fail.
func (s *Sim) ready() error {
	if s.closing {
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
	switch r := &s.race; {
	case s.down != nil:
		return s.down
	case r.now.inCar:
		return errInCar
	case s.picture.dropped:
		return errDropped
	case s.picture.delayFailed():
		return errNoDelay
	case r.fieldTooLarge():
		return errSlots
	case r.fieldHidden():
		return errMaxCars
	case r.info.saved:
		return errSavedReplay
	case r.timingRewinds:
		return errRewinds
	}
	return nil
}

// publish updates what Status and CanDelay return.
func (s *Sim) publish() {
	s.delays.Store(s.picture.canDelay())
	old := s.status.Load()
	next := sequence.Status{Name: deviceName, Connected: s.down == nil && (s.image || !s.race.now.inCar), Manual: s.picture.manual}
	if s.down == nil {
		next.Cameras = s.race.session.CameraGroups
	}
	if err := s.problem(); err != nil {
		next.Problem = err.Error()
	}
	if next.Connected == old.Connected && next.Problem == old.Problem && next.Manual == old.Manual && slices.Equal(next.Cameras, old.Cameras) {
		return
	}
	s.status.Store(new(next)) // a copy, so that only a change allocates
	if next.Problem != old.Problem && next.Problem != "" && !s.closing {
		s.log.Warn(next.Problem)
	}
}
