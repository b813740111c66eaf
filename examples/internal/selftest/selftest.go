// Package selftest proves a rig on the computer that it runs on. It tries each
// thing that a broadcast needs of the simulator, OBS and the voice, sees that
// it happened, and puts everything back.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/sequence"
)

const (
	// connectWithin is how long the devices may take to connect.
	connectWithin = 10 * time.Second
	lookEvery     = 20 * time.Millisecond
)

// Options adjust [Run]. Nil means the defaults.
type Options struct {
	// Delay is the one that the broadcast runs with, and that the picture is put back to. Zero means live.
	Delay time.Duration
	// Secrets, such as passwords and tokens, are blanked wherever they would appear in the Report.
	Secrets []string
	// OnCheck hears of each check as it ends.
	OnCheck func(Check)
}

// Run works the devices, which takes about half a minute and shows on air.
// Nothing else may work them meanwhile, so set a running Director to Off
// first. When ctx ends Run stops trying, and still puts everything back.
func Run(ctx context.Context, devices []sequence.Device, opts *Options) Report {
	t := &test{opts: *cmp.Or(opts, &Options{}), devices: devices, report: newReport()}
	t.awaitConnections(ctx)
	t.trySimulator(ctx)
	t.check(ctx, "OBS switch", t.switchScene)
	t.check(ctx, "spoken line", t.speak)
	for _, device := range devices {
		t.report.Devices = append(t.report.Devices, t.blank(describe(device.Status())))
	}
	return t.report
}

type test struct {
	opts    Options
	devices []sequence.Device
	report  Report
}

// A trial fills in what it learns, and returns why it failed or was skipped.
type trial func(context.Context, *Check) error

// A skip is the reason that a trial does not apply to this rig.
type skip string

func (s skip) Error() string { return string(s) }

var errInterrupted = errors.New("the self-test was interrupted")

func (t *test) check(ctx context.Context, name string, try trial) Outcome {
	c, err := Check{Name: name, Outcome: Passed}, errInterrupted
	if ctx.Err() == nil {
		err = try(ctx, &c)
	}
	if reason := skip(""); errors.As(err, &reason) {
		c.Outcome, c.Detail = Skipped, err.Error()
	} else if err != nil {
		c.Outcome, c.Detail = Failed, err.Error()
	}
	c.Detail = t.blank(c.Detail)
	for i, line := range c.Trace {
		c.Trace[i] = t.blank(line)
	}
	t.report.Checks = append(t.report.Checks, c)
	if t.opts.OnCheck != nil {
		t.opts.OnCheck(c)
	}
	return c.Outcome
}

// serving returns the device that serves an intent, or nil.
func (t *test) serving(intent string) sequence.Device {
	for _, device := range t.devices {
		if slices.ContainsFunc(device.Intents(), func(i sequence.Intent) bool { return i.Name == intent }) {
			return device
		}
	}
	return nil
}

// awaitConnections gives up in silence: each trial names the problem of its own device.
func (t *test) awaitConnections(ctx context.Context) {
	_ = await(ctx, connectWithin, func() bool {
		return !slices.ContainsFunc([]string{sequence.IntentShowLiveCam, sequence.IntentSwitchScene}, func(intent string) bool {
			device := t.serving(intent)
			return device != nil && !device.Status().Connected
		})
	})
}

// await polls until done is true, and fails if that takes longer than the limit.
func await(ctx context.Context, limit time.Duration, done func() bool) error {
	for deadline := time.Now().Add(limit); !done(); {
		if time.Now().After(deadline) {
			return fmt.Errorf("it did not happen within %v", limit)
		}
		select {
		case <-ctx.Done():
			return errInterrupted
		case <-time.After(lookEvery):
		}
	}
	return nil
}

// connected returns the problem of a device that is not.
func connected(device sequence.Device) error {
	if status := device.Status(); !status.Connected {
		return errors.New(cmp.Or(status.Problem, status.Name+" is not connected"))
	}
	return nil
}
