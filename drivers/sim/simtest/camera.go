package simtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// backSec is how far a replay, or a delayed picture, is asked to go back.
const backSec = 3

// filmed runs a check of the camera, once the race is under way and the device is connected.
func filmed(check func(*subject) error) func(*subject) error {
	return func(s *subject) error {
		if s.device == nil {
			return notOffered("camera")
		}
		if err := s.untilRacing(); err != nil {
			return err
		}
		if err := s.until("Status.Connected", func() bool { return s.device.Status().Connected }); err != nil {
			return err
		}
		// Status is called from other goroutines than Next and Do, which -race can then judge.
		done := make(chan struct{})
		defer close(done)
		go s.poll(done)
		return check(s)
	}
}

func (s *subject) poll(done chan struct{}) {
	for {
		_, _ = call("Status", promptly, func() (sequence.Status, error) { return s.device.Status(), nil }) // the check's own calls report a fault
		select {
		case <-done:
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (s *subject) serves(intent string) bool {
	return slices.ContainsFunc(s.device.Intents(), func(i sequence.Intent) bool { return i.Name == intent })
}

// do ends the step's context as soon as Do has returned, as a director does.
func (s *subject) do(step sequence.Step) (refused, fault error) {
	ctx, cancel := context.WithTimeout(s.ctx, 2*promptly)
	defer cancel()
	return call("Do", promptly, func() (refused, _ error) { return s.device.Do(ctx, step), nil })
}

// achieve does a step, and waits for what it should bring about.
func (s *subject) achieve(step sequence.Step, what string, done func() bool) error {
	if err := errors.Join(s.do(step)); err != nil {
		return fmt.Errorf("asking for %s: %w", what, err)
	}
	return s.until(what, done)
}

func checkCameras(cameras []timing.CameraGroup) error {
	for i, c := range cameras {
		rig := sequence.Rig{Capabilities: sequence.Capabilities{CameraGroups: cameras[i : i+1]}}
		switch {
		case strings.TrimSpace(c.Name) == "":
			return fmt.Errorf("camera %d of %d has no Name", i+1, len(cameras))
		case slices.ContainsFunc(cameras[:i], func(other timing.CameraGroup) bool { return strings.EqualFold(other.Name, c.Name) }):
			return fmt.Errorf("two cameras have the Name %q", c.Name)
		case c.Role != "" && text.Squash(rig.RoleOf(c.Name)) != text.Squash("role:"+strings.TrimPrefix(c.Role, "role:")):
			return fmt.Errorf("camera %q has the unknown Role %q; want one of %s", c.Name, c.Role, strings.Join(sequence.CameraRoles(), ", "))
		}
	}
	return nil
}

func status(s *subject) error {
	status := s.device.Status()
	delayer, delays := sim.As[sim.Delayer](s.src)
	switch {
	case status.Name == "":
		return errors.New("the Status has no Name")
	case !s.serves(sequence.IntentShowLiveCam):
		return fmt.Errorf("the Intents lack %s", sequence.IntentShowLiveCam)
	case (s.serves(sequence.IntentReplay) || delays && delayer.CanDelay()) && !s.serves(sequence.IntentReturnToLive):
		return fmt.Errorf("the Intents lack %s, which ends a replay and sets a delay", sequence.IntentReturnToLive)
	}
	return checkCameras(status.Cameras)
}

func cut(car, camera string) sequence.Step {
	return sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: camera})
}

// shows reports whether nothing that the source says of its picture is against this shot.
func (s *subject) shows(car, camera string) bool {
	shown := sim.Picture{}
	if s.viewer != nil {
		shown = s.viewer.Picture()
	}
	agrees := func(got, want string) bool { return got == "" || want == "" || strings.EqualFold(got, want) }
	return agrees(shown.Car, car) && agrees(s.frame.OnCamera, car) && agrees(shown.Camera, camera)
}

// cuts tries each camera that follows a car, and then another car on the same camera.
func cuts(s *subject) error {
	before := s.device.Status()
	rig := sequence.Rig{Capabilities: sequence.Capabilities{CameraGroups: before.Cameras}}
	var asked []string
	for _, c := range before.Cameras {
		if rig.RoleOf(c.Name) != sequence.CameraScenic {
			asked = append(asked, c.Name)
		}
	}
	camera := ""
	for i, name := range append(asked, "", "") {
		if err := s.until("a car to be Present", func() bool { return len(s.present()) > 0 }); err != nil {
			return err
		}
		cars := s.present()
		car := cars[i%len(cars)]
		camera = cmp.Or(name, camera)
		what := fmt.Sprintf("a cut to car %q on camera %q", car, camera)
		if err := s.achieve(cut(car, name), what, func() bool { return s.shows(car, camera) }); err != nil {
			return err
		}
	}
	if s.device.Status().Manual != before.Manual {
		return errors.New("the director's own cuts raised Status.Manual, so it would yield to itself")
	}
	return nil
}

// unknownCar stands for a car that left between the decision and the step.
func unknownCar(s *subject) error {
	refused, fault := s.do(cut("no such car", ""))
	if refused == nil && fault == nil {
		return errors.New("a cut to a car that is not in the session must return an error")
	}
	return fault
}

func (s *subject) untilTaped() error {
	from := s.frame.Time
	return s.until("enough of a tape to go back on", func() bool {
		if s.viewer != nil && s.viewer.Picture().TapeSec > 2*backSec {
			return true
		}
		return s.frame.Time-from > 2*backSec
	})
}

func (s *subject) returnToLive() error {
	step := sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{})
	return s.achieve(step, "a return to live", func() bool { return s.viewer == nil || s.viewer.Picture().Live })
}

func replay(s *subject) error {
	if !s.serves(sequence.IntentReplay) || slices.Contains(s.device.Status().Off, sequence.IntentReplay) {
		return notOffered("replays")
	}
	if err := s.untilTaped(); err != nil {
		return err
	}
	// It is asked to outlast every wait, so that only returnToLive can end it.
	step := sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: s.frame.Time - backSec, DurationMs: float64(10 * patience.Milliseconds())})
	before := s.frames
	err := s.achieve(step, "a replay, with the timing still live", func() bool {
		return s.frames > before && (s.viewer == nil || !s.viewer.Picture().Live) && !s.device.Status().Seeking
	})
	if err != nil {
		return err
	}
	return s.returnToLive()
}

func delay(s *subject) error {
	if delayer, ok := sim.As[sim.Delayer](s.src); !ok || !delayer.CanDelay() {
		return notOffered("delay")
	}
	if err := s.untilTaped(); err != nil {
		return err
	}
	step := sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{DelayMs: backSec * 1000})
	err := s.achieve(step, fmt.Sprintf("a picture %d s behind the timing", backSec), func() bool {
		if s.viewer == nil {
			return true
		}
		p := s.viewer.Picture()
		return !p.Live && !s.device.Status().Seeking && (p.TapeTime == 0 || math.Abs(p.Time-p.TapeTime-backSec) < 1)
	})
	if err != nil {
		return err
	}
	return s.returnToLive()
}
