package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/sequence"
)

// connectWithin is how long the devices may take to connect.
const connectWithin = 10 * time.Second

// SelfTest tries each thing that a broadcast needs of the simulator, OBS and the voice, and sees
// that it happened. It takes about half a minute and shows on air, so the rig must not be running.
// found, unless nil, gets each finding as it comes. When ctx ends it stops trying, and still puts everything back.
func (r *Rig) SelfTest(ctx context.Context, found func(Finding)) (Report, error) {
	p, err := r.openParts(ctx, r.settings.Load(), Launch{SelfTest: true, Logger: r.log})
	if err != nil {
		return Report{}, err
	}
	t := selfTest{devices: p.devices, delay: p.settings.Delay, secrets: p.settings.secretValues(), found: found}
	report := t.run(ctx)
	return report, p.close()
}

type selfTest struct {
	devices []sequence.Device
	// delay is the one that the picture is put back to.
	delay time.Duration
	// secrets are blanked wherever they would appear in the report.
	secrets []string
	found   func(Finding)
	report  Report
}

func (t *selfTest) run(ctx context.Context) Report {
	began := time.Now()
	t.awaitConnections(ctx)
	t.trySimulator(ctx)
	t.check(ctx, "OBS switch", t.switchScene)
	t.check(ctx, "spoken line", t.speak)
	return t.conclude(began)
}

// An attempt fills in what it learns, and returns why it failed or was skipped.
type attempt func(context.Context, *Finding) error

// A skip is the reason that an attempt does not apply to this rig.
type skip string

func (s skip) Error() string { return string(s) }

var errInterrupted = errors.New("the self-test was interrupted")

func (t *selfTest) check(ctx context.Context, name string, try attempt) Verdict {
	c, err := Finding{Name: name, Verdict: Fine}, errInterrupted
	if ctx.Err() == nil {
		err = try(ctx, &c)
	}
	if reason := skip(""); errors.As(err, &reason) {
		c.Verdict, c.Detail = Skipped, err.Error()
	} else if err != nil {
		c.Verdict, c.Detail = Failed, err.Error()
	}
	c.Detail = t.blank(c.Detail)
	for i, line := range c.Trace {
		c.Trace[i] = t.blank(line)
	}
	t.report.Findings = append(t.report.Findings, c)
	if t.found != nil {
		t.found(c)
	}
	return c.Verdict
}

// serving returns the device that serves an intent, or nil.
func (t *selfTest) serving(intent string) sequence.Device {
	for _, device := range t.devices {
		if slices.ContainsFunc(device.Intents(), func(i sequence.Intent) bool { return i.Name == intent }) {
			return device
		}
	}
	return nil
}

// awaitConnections gives up in silence: each attempt names the problem of its own device.
func (t *selfTest) awaitConnections(ctx context.Context) {
	_ = await(ctx, connectWithin, func() bool {
		return !slices.ContainsFunc([]string{sequence.IntentShowLiveCam, sequence.IntentSwitchScene}, func(intent string) bool {
			device := t.serving(intent)
			return device != nil && !device.Status().Connected
		})
	})
}

// await polls until done is true, and fails if that takes longer than the limit.
func await(ctx context.Context, limit time.Duration, done func() bool) error {
	waiting, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not happen within %v", limit))
	defer cancel()
	err := poll(waiting, done)
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

// connected returns the problem of a device that is not.
func connected(device sequence.Device) error {
	if status := device.Status(); !status.Connected {
		return errors.New(cmp.Or(status.Problem, status.Name+" is not connected"))
	}
	return nil
}
