package sequence

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// A Runner plays sequences.
type Runner interface {
	// Run blocks until s ends or ctx does, waits only through c, and never
	// modifies s. On cancellation the current shot stays on air. A nil c is a [WallClock].
	Run(ctx context.Context, s PortableSequence, c Clock) (Result, error)
}

// A Clock is the time that a Runner waits in.
type Clock interface {
	// Now returns the time since some fixed moment.
	Now() time.Duration
	// WaitUntil blocks until Now reaches t, or fails when ctx ends.
	WaitUntil(ctx context.Context, t time.Duration) error
}

// WallClock returns a Clock in real time.
func WallClock() Clock { return wallClock{time.Now()} }

type wallClock struct{ start time.Time }

func (c wallClock) Now() time.Duration { return time.Since(c.start) }

func (c wallClock) WaitUntil(ctx context.Context, t time.Duration) error {
	timer := time.NewTimer(t - c.Now())
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// A Result has an entry for each step of a sequence.
type Result struct {
	// Steps are in the order of the sequence.
	Steps []StepResult
}

// A StepResult is how one step went.
type StepResult struct {
	// ID is the step's id.
	ID string
	// Intent is the step's intent.
	Intent string
	// At is when it began, from the start of the sequence.
	At time.Duration
	// Err is nil for a step that was done, and [ErrNotReached] for one that never began.
	Err error
}

// Failures of a run or of its steps.
var (
	ErrReplaced   = errors.New("replaced by a priority sequence")
	ErrNotReached = errors.New("the sequence was cancelled before this step")
)

// RunnerOptions adjust [NewRunner]. Nil means the defaults.
type RunnerOptions struct {
	// StepTimeout is the real time that a device has for a step. Zero means two seconds.
	StepTimeout time.Duration
	// Logger receives system.log steps. Nil means silence.
	Logger *slog.Logger
}

// NewRunner returns a Runner that gives each step to the first device that
// serves its intent. Sequences play one at a time: a priority sequence cancels
// and replaces those playing or waiting, and any other waits its turn. A device
// that fails, panics or hangs costs its step and never the sequence.
func NewRunner(devices []Device, opts *RunnerOptions) Runner {
	r := &runner{outlets: map[string]*outlet{}, turn: make(chan struct{}, 1)}
	if opts != nil {
		r.RunnerOptions = *opts
	}
	if r.StepTimeout <= 0 {
		r.StepTimeout = 2 * time.Second
	}
	for _, device := range devices {
		o := &outlet{device: device, free: make(chan struct{}, 1)}
		for _, intent := range device.Intents() {
			if r.outlets[intent.Name] == nil {
				r.outlets[intent.Name] = o
			}
		}
	}
	r.era, r.endEra = context.WithCancel(context.Background())
	return r
}

type runner struct {
	RunnerOptions
	outlets map[string]*outlet
	turn    chan struct{}

	mu sync.Mutex
	// era ends when a priority sequence arrives.
	era    context.Context
	endEra context.CancelFunc
}

func (r *runner) Run(ctx context.Context, s PortableSequence, c Clock) (Result, error) {
	result := Result{Steps: make([]StepResult, len(s.Steps))}
	for i, step := range s.Steps {
		result.Steps[i] = StepResult{ID: step.ID, Intent: step.Intent, Err: ErrNotReached}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	era := r.join(s.Priority)
	defer context.AfterFunc(era, func() { cancel(ErrReplaced) })()
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	if era.Err() != nil {
		// The turn can come before AfterFunc has run.
		return result, ErrReplaced
	}
	if c == nil {
		c = WallClock()
	}
	start := c.Now()
	// Waits are measured from the start, so slow steps and late timers do not add up.
	due := start
	for i, step := range s.Steps {
		if ctx.Err() != nil {
			return result, context.Cause(ctx)
		}
		done := &result.Steps[i]
		done.At = c.Now() - start
		if step.Intent != IntentWait {
			done.Err = r.do(ctx, step)
			continue
		}
		due += step.Wait()
		if done.Err = c.WaitUntil(ctx, due); done.Err != nil {
			return result, done.Err
		}
	}
	return result, nil
}

func (r *runner) join(priority bool) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	if priority {
		r.endEra()
		r.era, r.endEra = context.WithCancel(context.Background())
	}
	return r.era
}

func (r *runner) do(ctx context.Context, step Step) error {
	switch o := r.outlets[step.Intent]; {
	case step.Intent == intentEraseTape:
		return ErrErasesTape
	case step.Intent == IntentLog:
		var level slog.Level
		if level.UnmarshalText([]byte(step.Payload.Text("level"))) != nil {
			level = slog.LevelInfo
		}
		if r.Logger != nil {
			r.Logger.Log(ctx, level, "sequence log", "message", step.Payload.Text("message"))
		}
		return nil
	case o == nil:
		return fmt.Errorf("no device serves %s; sanitize the sequence first", step.Intent)
	default:
		return o.do(ctx, step, r.StepTimeout)
	}
}

// An outlet gives a device one step at a time.
type outlet struct {
	device Device
	free   chan struct{}
	// hung is set while a step has outlived its timeout.
	hung atomic.Bool
}

var errHung = errors.New("the device does not answer; check that its program is running")

func (o *outlet) do(ctx context.Context, step Step, timeout time.Duration) error {
	if o.hung.Load() && len(o.free) > 0 {
		return errHung
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errHung)
	defer cancel()
	done := make(chan error, 1)
	select {
	case o.free <- struct{}{}:
		o.hung.Store(false)
		go func() {
			var err error
			defer func() {
				if fault := recover(); fault != nil {
					err = fmt.Errorf("the device panicked: %v", fault)
				}
				<-o.free
				done <- err
			}()
			err = o.device.Do(ctx, step)
		}()
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		o.hung.Store(errors.Is(context.Cause(ctx), errHung))
		return context.Cause(ctx)
	}
}
