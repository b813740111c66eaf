package lmu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/sequence"
)

// The picture is looked at every busyEvery while a step is under way, and otherwise every idleEvery.
const busyEvery, idleEvery = 50 * time.Millisecond, 250 * time.Millisecond

// Intents returns showLiveCam, replayFromSessionTime and returnToLive.
func (s *Sim) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive)
}

// Do notes what the picture should be, and returns. The commands follow at once, and each is checked against
// what the game then shows. A replay plays at normal speed, and the picture cannot be delayed.
func (s *Sim) Do(ctx context.Context, step sequence.Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.do(time.Now(), step); err != nil {
		return fmt.Errorf("lmu: %w", err)
	}
	s.nudge()
	return nil
}

func (s *Sim) do(now time.Time, step sequence.Step) error {
	if reason := s.disconnected(); reason != "" {
		return trouble(reason)
	}
	if s.options.WatchOnly {
		return errors.New("the game was opened only to be watched")
	}
	switch step.Intent {
	case sequence.IntentShowLiveCam:
		cut, err := sequence.Decode[sequence.ShowLiveCam](step)
		if err != nil {
			return err
		}
		shot, err := s.shot(cut.CarNum, cut.CamGroup)
		if err == nil {
			s.picture.cut(now, shot)
		}
		return err
	case sequence.IntentReplay:
		replay, err := sequence.Decode[sequence.Replay](step)
		if err != nil {
			return err
		}
		return s.replay(now, replay)
	case sequence.IntentReturnToLive:
		s.picture.returnToLive()
		return nil
	}
	return fmt.Errorf("the game cannot do %q", line(step.Intent))
}

func (s *Sim) replay(now time.Time, replay sequence.Replay) error {
	shot, err := s.shot(replay.CarNum, replay.CamGroup)
	switch {
	case err != nil:
		return err
	case s.picture.off(now):
		return trouble(replaysOff)
	case replay.SessionTime > s.session.frame.Time:
		return fmt.Errorf("a replay cannot start at %.0f s, when the session is at %.0f s", replay.SessionTime, s.session.frame.Time)
	}
	s.picture.replay(now, max(replay.SessionTime, 0), shot)
	return nil
}

// shot finds a car and a camera, either of which may be empty.
func (s *Sim) shot(number, cameraName string) (shot, error) {
	camera, err := cameraNamed(cameraName)
	if number == "" || err != nil {
		return shot{slot: noSlot, camera: camera}, err
	}
	c := s.session.roster.first(func(c *car) bool { return c.entry.Number == number && c.listed })
	if c == nil {
		return shot{}, fmt.Errorf("no car in the session has the number %q", line(number))
	}
	return shot{slot: c.row.Slot, camera: camera}, nil
}

// disconnected says why steps would fail, or is empty.
func (s *Sim) disconnected() string {
	l := &s.lamps
	switch {
	case l.closed:
		return "the connection to Le Mans Ultimate is closed"
	case l.barred() != "":
		return l.barred()
	case l.camera.err != nil:
		return "Le Mans Ultimate gives timing but no camera: " + l.camera.err.Error()
	}
	return ""
}

// Status reports the device "lmu".
func (s *Sim) Status() sequence.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, p, reason := time.Now(), &s.picture, s.disconnected()
	status := sequence.Status{
		Name: "lmu", Connected: reason == "" && p.looked, Problem: cmp.Or(reason, p.problem, s.lamps.warning(now)), Cameras: cameraGroups(),
		Manual: p.manual, CutSec: p.cutSec, SeekSec: p.seekSec, Seeking: reason == "" && p.seeking(),
	}
	if p.off(now) {
		status.Off, status.Problem = []string{sequence.IntentReplay}, cmp.Or(reason, replaysOff)
	}
	return status
}

// Picture returns what the game shows. The game does not say where its tape is, so TapeTime is zero.
func (s *Sim) Picture() sim.Picture {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.disconnected() != "" || !s.picture.looked {
		return sim.Picture{}
	}
	seen, now := s.picture.seen, s.session.frame.Time
	shown := sim.Picture{Camera: nameOfReported(seen.camera), Live: !seen.replaying, Speed: 1, OneSpeed: true, Time: now, TapeSec: now - s.session.began}
	if c := s.session.roster.inSlot(seen.slot); c != nil {
		shown.Car = c.entry.Number
	}
	for _, c := range s.session.roster.cars {
		if c.listed && !c.row.InGarage {
			shown.Cars = append(shown.Cars, c.entry.Number)
		}
	}
	return shown
}

// workPicture looks at what the game shows, and sends what brings that nearer to what is wanted.
func (s *Sim) workPicture(ctx context.Context) (rest time.Duration) {
	s.mu.Lock()
	allowed := s.mayWork()
	s.mu.Unlock()
	if !allowed {
		return busyEvery
	}
	seen, err := s.game.look(ctx)
	for _, command := range s.commands(time.Now(), seen, err) {
		_, err := s.game.call(ctx, command)
		s.mu.Lock()
		s.picture.sent(time.Now(), command, err)
		s.mu.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.picture.busy() {
		return busyEvery
	}
	return idleEvery
}

// mayWork lets a replay of ours be ended even if the game has come to look like a saved one.
func (s *Sim) mayWork() bool { return s.lamps.barred() == "" || s.picture.tape.ours }

func (s *Sim) commands(now time.Time, seen view, err error) []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.mayWork() {
		return nil
	}
	if s.lamps.camera.note(now, err); err != nil {
		if s.lamps.camera.err != nil {
			s.picture.abandon()
		}
		return nil
	}
	left := s.session.roster.inSlot(s.picture.seen.slot)
	s.picture.observe(now, seen, left != nil && !left.row.InGarage)
	if s.options.WatchOnly {
		s.picture.tape.byHand = seen.replaying
		return nil
	}
	return s.picture.commands(now)
}
