package simtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/phase/timing"
)

const (
	// A source is read for readFor, or for mostFrames if they come faster.
	readFor    = time.Second
	mostFrames = 20_000
	// longestLapSec is slower than any track's lap, and quicker than any lap in milliseconds.
	longestLapSec = 3600
)

// A feed checks each update against those before it.
type feed struct {
	tracker *timing.Tracker
	// recorder refuses values that are out of range, and says what the range is.
	recorder *recording.Writer
	// session is the source's own, and delivered a copy from when it came.
	session   *timing.Session
	delivered timing.Session
	frame     timing.Frame
	frames    int
	// moved is set once a car has gone forward at a believable pace.
	moved bool
}

func newFeed() feed {
	return feed{tracker: new(timing.Tracker), recorder: recording.NewWriter(io.Discard)}
}

func (f *feed) take(u sim.Update) error {
	if f.session != nil && !reflect.DeepEqual(*f.session, f.delivered) {
		return errors.New("a Session was changed after Next returned it; deliver a new one instead")
	}
	if u.Session == nil && f.session == nil {
		return errors.New("the first Update has no Session")
	}
	if err := f.recorder.Write(u); err != nil {
		return err
	}
	continues := u.Session == nil || f.session != nil && u.Session.Continues(*f.session)
	if continues && f.session != nil && u.Frame.Time < f.frame.Time-1 {
		return fmt.Errorf("time went back from %g s to %g s; give a new session a new ID, and keep timing live in a replay", f.frame.Time, u.Frame.Time)
	}
	if continues && len(u.Frame.Cars) == len(f.frame.Cars) {
		f.watch(u.Frame)
	}
	if s := u.Session; s != nil {
		f.session, f.delivered = s, *s
		f.delivered.Cars, f.delivered.CameraGroups = slices.Clone(s.Cars), slices.Clone(s.CameraGroups)
		if err := errors.Join(f.tracker.SetSession(*s), checkCameras(s.CameraGroups)); err != nil {
			return err
		}
	}
	if shown := u.Frame.OnCamera; shown != "" && !slices.ContainsFunc(f.session.Cars, func(e timing.Entry) bool { return e.Number == shown }) {
		return fmt.Errorf("OnCamera is %q, which is no car's Number", shown)
	}
	cars := append(f.frame.Cars[:0], u.Frame.Cars...)
	f.frame, f.frames = u.Frame, f.frames+1
	f.frame.Cars = cars
	_, err := f.tracker.Update(u.Frame)
	return err
}

func (f *feed) watch(next timing.Frame) {
	seconds := next.Time - f.frame.Time
	for i, car := range next.Cars {
		was := f.frame.Cars[i]
		laps := math.Remainder(car.Pct-was.Pct, 1)
		f.moved = f.moved || car.Present && was.Present && seconds > 0 && laps > seconds/longestLapSec
	}
}

// present returns the numbers of the cars that are in the world.
func (f *feed) present() (numbers []string) {
	for i, car := range f.frame.Cars {
		if car.Present {
			numbers = append(numbers, f.session.Cars[i].Number)
		}
	}
	return numbers
}

func (s *subject) untilRacing() error {
	return s.until("a car to move: it must be Present, with Pct rising and Time in seconds", func() bool { return s.moved })
}

func frames(s *subject) error {
	if err := s.untilRacing(); err != nil {
		return err
	}
	began := time.Now()
	err := s.until("more frames", func() bool { return s.ended || s.frames >= mostFrames || time.Since(began) >= readFor })
	if err != nil || !s.ended {
		return err
	}
	if err := s.next(s.ctx, promptly); !errors.Is(err, io.EOF) {
		return errors.Join(errors.New("after io.EOF, Next must return io.EOF again"), err)
	}
	return nil
}

// cancelled lets a source hand over the frames that it has ready before it notices.
func cancelled(s *subject) error {
	const mostReady = 100
	ctx, cancel := context.WithCancel(s.ctx)
	cancel()
	var err error
	for i := 0; err == nil && i < mostReady; i++ {
		err = s.next(ctx, promptly)
	}
	if !errors.Is(err, context.Canceled) {
		return errors.Join(errors.New("once its context has ended, Next must return the context's error"), err)
	}
	before := s.frames
	if err := s.until("a frame", func() bool { return s.frames > before }); err != nil {
		return fmt.Errorf("after a call that was cancelled: %w", err)
	}
	return nil
}
