package sequence_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/sequence"
)

// A device notes when each step began, and then does as told.
type device struct {
	intent string
	do     func() error
	clock  sequence.Clock

	mu   sync.Mutex
	seen []string
}

func (d *device) Intents() []sequence.Intent { return sequence.BuiltinIntents(d.intent) }
func (d *device) Status() sequence.Status    { return sequence.Status{Connected: true} }

func (d *device) Do(_ context.Context, step sequence.Step) error {
	d.mu.Lock()
	d.seen = append(d.seen, fmt.Sprint(step.Payload.Text("carNum"), "@", d.clock.Now()))
	d.mu.Unlock()
	if d.do != nil {
		return d.do()
	}
	return nil
}

func (d *device) want(t *testing.T, want ...string) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if diff := cmp.Diff(want, d.seen); diff != "" {
		t.Error(diff)
	}
}

func newCamera() *device {
	return &device{intent: sequence.IntentShowLiveCam, clock: sequence.WallClock()}
}

func TestSlowStepsDoNotAddUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		camera := newCamera()
		camera.do = func() error { time.Sleep(300 * time.Millisecond); return nil }
		runner := sequence.NewRunner([]sequence.Device{camera}, nil)
		result, err := runner.Run(t.Context(), script("cam 1; wait 4000; cam 2; wait 4000; cam 3"), camera.clock)
		camera.want(t, "1@0s", "2@4s", "3@8s")
		if err != nil || len(result.Steps) != 5 || result.Steps[4].At != 8*time.Second {
			t.Error(result, err)
		}
	})
}

func TestCancellingEndsAWaitAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		camera := newCamera()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		result, err := sequence.NewRunner([]sequence.Device{camera}, nil).Run(ctx, script("cam 1; wait 60000; cam 2"), camera.clock)
		if err == nil || camera.clock.Now() != time.Second || result.Steps[0].Err != nil || !errors.Is(result.Steps[2].Err, sequence.ErrNotReached) {
			t.Error(camera.clock.Now(), result, err)
		}
	})
}

func TestPriorityReplacesAndOthersQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		camera := newCamera()
		runner := sequence.NewRunner([]sequence.Device{camera}, nil)
		var runs sync.WaitGroup
		for i, steps := range []string{"cam 1; wait 9000; cam 11", "cam 2; wait 9000", "cam 3; wait 5000", "cam 4; wait 1000"} {
			s := script(steps)
			s.Priority = i == 2
			runs.Go(func() {
				if _, err := runner.Run(t.Context(), s, camera.clock); errors.Is(err, sequence.ErrReplaced) != (i < 2) {
					t.Errorf("sequence %d: %v", i+1, err)
				}
			})
			time.Sleep(time.Second)
		}
		runs.Wait()
		camera.want(t, "1@0s", "3@2s", "4@7s")
	})
}

func TestABrokenDeviceCostsOnlyItsSteps(t *testing.T) {
	for name, broken := range map[string]func() error{
		"fails":  func() error { return errors.New("down") },
		"panics": func() error { panic("bug") },
		"hangs":  func() error { time.Sleep(time.Minute); return errors.New("too late") },
	} {
		synctest.Test(t, func(t *testing.T) {
			camera := newCamera()
			obs := &device{intent: sequence.IntentSwitchScene, do: broken, clock: camera.clock}
			runner := sequence.NewRunner([]sequence.Device{camera, obs}, nil)
			result, err := runner.Run(t.Context(), script("cam 1; scene A; wait 5000; scene B; cam 2; say Hi; wait 5000"), camera.clock)
			camera.want(t, "1@0s", "2@5s")
			for i, step := range result.Steps {
				if lost := i == 1 || i == 3 || i == 5; err != nil || lost != (step.Err != nil) {
					t.Errorf("OBS %s: step %d: %v, run: %v", name, i, step.Err, err)
				}
			}
			time.Sleep(time.Minute)
		})
	}
}

func TestANilClockIsTheWalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, wait := time.Now(), sequence.Step{Intent: sequence.IntentWait, Payload: sequence.Payload{"durationMs": 3000.0}}
		_, err := sequence.NewRunner(nil, nil).Run(t.Context(), sequence.PortableSequence{Steps: []sequence.Step{wait}}, nil)
		if took := time.Since(start); err != nil || took != 3*time.Second {
			t.Error(took, err)
		}
	})
}
