package simtest

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A toy is a sound adapter with every ability, until a test breaks it.
type toy struct {
	// hang is closed when the test ends.
	hang chan struct{}
	// These replace or add to what a sound adapter does.
	wait   func(ctx context.Context) error
	spoil  func(u *sim.Update)
	do     func(step sequence.Step) error
	polled func()

	mu      sync.Mutex
	session *timing.Session
	told    bool
	intents []string
	status  sequence.Status
	picture sim.Picture
	behind  float64
}

func newToy() *toy {
	y := &toy{
		hang: make(chan struct{}), spoil: func(*sim.Update) {}, polled: func() {},
		session: &timing.Session{Cars: []timing.Entry{{Number: "7"}, {Number: "07"}}},
		intents: []string{sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive},
		status:  sequence.Status{Name: "toy", Connected: true, Cameras: []timing.CameraGroup{{Name: "A", Role: sequence.CameraTrackside}, {Name: "B", Role: "onboard"}}},
		picture: sim.Picture{Car: "7", Camera: "A", Time: 100},
	}
	y.wait, y.do = tick, y.obey
	return y
}

func tick(ctx context.Context) error {
	select {
	case <-time.After(100 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (y *toy) Next(ctx context.Context) (u sim.Update, err error) {
	if err := y.wait(ctx); err != nil {
		return u, err
	}
	y.mu.Lock()
	defer y.mu.Unlock()
	y.picture.Time += 0.1
	laps, pct := math.Modf(y.picture.Time / 60)
	u.Frame = timing.Frame{Time: y.picture.Time, Cars: []timing.Sample{{Present: true, Laps: int(laps), Pct: pct}, {Present: true, Pct: pct / 2}}}
	if !y.told {
		u.Session, y.told = y.session, true
	}
	y.spoil(&u)
	return u, nil
}

func (y *toy) Intents() []sequence.Intent { return sequence.BuiltinIntents(y.intents...) }

func (y *toy) Do(_ context.Context, step sequence.Step) error { return y.do(step) }

func (y *toy) obey(step sequence.Step) error {
	y.mu.Lock()
	defer y.mu.Unlock()
	switch car, camera := step.Payload.Text("carNum"), step.Payload.Text("camGroup"); {
	case step.Intent == sequence.IntentReplay:
		y.behind = y.picture.Time - step.Payload.Number("sessionTime")
	case step.Intent == sequence.IntentReturnToLive:
		y.behind = step.Payload.Number("delayMs") / 1000
	case car != "7" && car != "07":
		return errors.New("unknown car")
	case camera == "":
		y.picture.Car = car
	default:
		y.picture.Car, y.picture.Camera = car, camera
	}
	return nil
}

func (y *toy) Status() sequence.Status {
	y.polled()
	y.mu.Lock()
	defer y.mu.Unlock()
	return y.status
}

func (y *toy) CanDelay() bool { return true }

func (y *toy) Picture() sim.Picture {
	y.mu.Lock()
	defer y.mu.Unlock()
	p := y.picture
	p.Live, p.TapeTime = y.behind == 0, p.Time-y.behind
	return p
}

// rewrite has a toy obey steps with one key changed.
func (y *toy) rewrite(key string, change func(step sequence.Step) any) {
	y.do = func(step sequence.Step) error {
		step.Payload[key] = change(step)
		return y.obey(step)
	}
}

func (y *toy) ignore(intent string) {
	y.do = func(step sequence.Step) error {
		if step.Intent == intent {
			return nil
		}
		return y.obey(step)
	}
}

// verdicts runs each check on a toy of its own, in virtual time.
func verdicts(t *testing.T, open func(*toy) sim.Source) map[string]error {
	errs := map[string]error{}
	for _, c := range checks() {
		synctest.Test(t, func(t *testing.T) {
			y := newToy()
			errs[c.name] = c.run(newSubject(t.Context(), open(y)))
			close(y.hang)
			time.Sleep(time.Minute) // for the calls that were given up on
		})
	}
	return errs
}

func TestASoundAdapterPassesAlsoWhenWrapped(t *testing.T) {
	for _, open := range []func(*toy) sim.Source{func(y *toy) sim.Source { return y }, func(y *toy) sim.Source { return sim.Paced(y, 1) }} {
		for name, err := range verdicts(t, open) {
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	spoil := func(f func(u *sim.Update)) func(*toy) { return func(y *toy) { y.spoil = f } }
	for name, c := range map[string]struct {
		check, says string
		breakIt     func(*toy)
	}{
		"no session":       {"Frames", "has no Session", spoil(func(u *sim.Update) { u.Session = nil })},
		"a shared number":  {"Frames", "two cars have the number", func(y *toy) { y.session.Cars[1].Number = "7" }},
		"a short frame":    {"Frames", "1 cars and its session 2", spoil(func(u *sim.Update) { u.Frame.Cars = u.Frame.Cars[:1] })},
		"percentages":      {"Frames", "pct is 66", spoil(func(u *sim.Update) { u.Frame.Cars[0].Pct *= 100 })},
		"milliseconds":     {"Frames", "Time in seconds", spoil(func(u *sim.Update) { u.Frame.Time *= 1000 })},
		"no clock":         {"Frames", "Time in seconds", spoil(func(u *sim.Update) { u.Frame.Time = 0 })},
		"nobody present":   {"Frames", "must be Present", spoil(func(u *sim.Update) { u.Frame.Cars[0].Present, u.Frame.Cars[1].Present = false, false })},
		"an unknown state": {"Frames", `unknown state "green"`, spoil(func(u *sim.Update) { u.Frame.State = "green" })},
		"an index on air":  {"Frames", `OnCamera is "0"`, spoil(func(u *sim.Update) { u.Frame.OnCamera = "0" })},
		"a panic":          {"Frames", "Next panicked", spoil(func(*sim.Update) { panic("oops") })},
		"a roster changed in place": {"Frames", "Session was changed", func(y *toy) {
			y.spoil = func(*sim.Update) { y.session.Cars[0].Driver += "x" }
		}},
		"no frames": {"Frames", "the frames ended", func(y *toy) { y.wait = func(context.Context) error { return io.EOF } }},
		"frames after the end": {"Frames", "io.EOF again", func(y *toy) {
			calls := 0
			y.wait = func(context.Context) error {
				if calls++; calls == 5 {
					return io.EOF
				}
				return nil
			}
		}},
		"a context ignored": {"Cancelled", "the context's error", func(y *toy) { y.wait = func(context.Context) error { return tick(context.Background()) } }},
		"a wait for ever":   {"Cancelled", "Next did not return", func(y *toy) { y.wait = func(context.Context) error { <-y.hang; return nil } }},
		"a session lost on cancelling": {"Cancelled", "has no Session", func(y *toy) {
			y.wait = func(ctx context.Context) error { y.told = y.told || ctx.Err() != nil; return tick(ctx) }
		}},
		"no name":             {"Status", "no Name", func(y *toy) { y.status.Name = "" }},
		"never connected":     {"Status", "Status.Connected", func(y *toy) { y.status.Connected = false }},
		"a status that waits": {"Status", "did not return within 2s", func(y *toy) { y.polled = func() { <-y.hang } }},
		"no cuts":             {"Status", "lack " + sequence.IntentShowLiveCam, func(y *toy) { y.intents = y.intents[1:] }},
		"no way back":         {"Status", "lack " + sequence.IntentReturnToLive, func(y *toy) { y.intents = y.intents[:2] }},
		"a misspelt role":     {"Status", `unknown Role "role:areial"`, func(y *toy) { y.status.Cameras[0].Role = "role:areial" }},
		"a nameless camera":   {"Status", "camera 2 of 2 has no Name", func(y *toy) { y.status.Cameras[1].Name = " " }},
		"twin cameras":        {"Status", "two cameras", func(y *toy) { y.status.Cameras[1].Name = "a" }},
		"cuts ignored":        {"Cuts", `a cut to car "07" on camera "B"`, func(y *toy) { y.ignore(sequence.IntentShowLiveCam) }},
		"a step that waits":   {"Cuts", "Do did not return", func(y *toy) { y.do = func(sequence.Step) error { <-y.hang; return nil } }},
		"a number read as an integer": {"Cuts", `car "07"`, func(y *toy) {
			y.rewrite("carNum", func(s sequence.Step) any { return strings.TrimLeft(s.Payload.Text("carNum"), "0") })
		}},
		"its own cuts taken for a person's": {"Cuts", "Status.Manual", func(y *toy) {
			y.do = func(s sequence.Step) error { y.mu.Lock(); y.status.Manual++; y.mu.Unlock(); return y.obey(s) }
		}},
		"any car accepted":   {"UnknownCar", "must return an error", func(y *toy) { y.ignore(sequence.IntentShowLiveCam) }},
		"replays ignored":    {"Replay", "in vain for a replay", func(y *toy) { y.ignore(sequence.IntentReplay) }},
		"stuck in a replay":  {"Replay", "a return to live", func(y *toy) { y.ignore(sequence.IntentReturnToLive) }},
		"timing on the tape": {"Replay", "time went back", func(y *toy) { y.spoil = func(u *sim.Update) { u.Frame.Time -= y.behind } }},
		"a delay in the wrong unit": {"Delay", "3 s behind", func(y *toy) {
			y.rewrite("delayMs", func(s sequence.Step) any { return s.Payload.Number("delayMs") / 1000 })
		}},
	} {
		err := verdicts(t, func(y *toy) sim.Source { c.breakIt(y); return y })[c.check]
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %s gives %v, want it to say %s", name, c.check, err, c.says)
		}
	}
}
