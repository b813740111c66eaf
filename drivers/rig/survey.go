package rig

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// surveyFor is how long a survey waits for the devices and a first frame.
const surveyFor = 5 * time.Second

// A survey is what a rig has at one moment.
type survey struct {
	rig     sequence.Rig
	devices []sequence.Status
	// session has no cars when no frame came.
	session timing.Session
	// frameFault is why some of the race could not be used.
	frameFault error
	// misfits are what the config names and the rig lacks.
	misfits []string
}

// survey looks at the rig as a Director would, and works no device.
func (r *parts) survey(ctx context.Context, tryFrames bool) (survey, error) {
	wait, cancel := context.WithTimeout(ctx, surveyFor)
	defer cancel()
	var settling sync.WaitGroup
	settling.Go(func() { awaitDevices(wait, r.devices) })
	var found survey
	var first oneFrame
	if u, err := r.unpaced.Next(wait); err == nil {
		u.Frame.Cars = slices.Clone(u.Frame.Cars)
		first.update, found.session = &u, *u.Session
		if tryFrames {
			found.frameFault = r.tryFrames(wait, u)
		}
	} else if wait.Err() == nil && !errors.Is(err, io.EOF) {
		return found, err
	}
	settling.Wait()

	options := director.Options{Config: r.options.Config, NoReplays: r.options.NoReplays, Library: r.options.Library}
	for _, device := range r.devices {
		status := device.Status()
		found.devices = append(found.devices, status)
		options.Devices = append(options.Devices, snapshot{device.Intents(), status})
	}
	d, err := director.New(&first, &options)
	if err != nil {
		return found, err
	}
	if err := errors.Join(d.SetMode(director.Off), d.Run(ctx), ctx.Err()); err != nil {
		return found, err
	}
	view := d.View()
	found.rig, found.misfits = view.Rig, r.options.Config.Misfits(view.Rig)
	// The Director also holds the config against the library, of which a server has more.
	for _, lamp := range view.Health {
		if lamp.Name == "config" && lamp.Problem != "" && r.settings.Server == "" {
			found.misfits = strings.Split(lamp.Problem, "\n")
		}
	}
	return found, nil
}

// tryFrames gives a tracker the frames from u on, to learn whether a director would
// skip any. It reads a recording until it or ctx ends, and a simulator for a second.
func (r *parts) tryFrames(ctx context.Context, u sim.Update) error {
	if r.live || r.settings.Sim == "-" {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, time.Second)
		defer cancel()
	}
	var tracker timing.Tracker
	for {
		var err error
		if u.Session != nil {
			err = tracker.SetSession(*u.Session)
		}
		if err == nil {
			_, err = tracker.Update(u.Frame)
		}
		if err != nil {
			return fmt.Errorf("frames would be skipped: %w", err)
		}
		if u, err = r.unpaced.Next(ctx); ctx.Err() != nil || errors.Is(err, io.EOF) {
			return nil //nolint:nilerr // the end of the trial is no fault
		} else if err != nil {
			return fmt.Errorf("the race would end early: %w", err)
		}
	}
}

// awaitDevices returns when each device is connected, or has learnt why it is not.
func awaitDevices(ctx context.Context, devices []sequence.Device) {
	atFirst := make([]string, len(devices))
	for i, device := range devices {
		atFirst[i] = device.Status().Problem
	}
	for i, device := range devices {
		_ = poll(ctx, func() bool { status := device.Status(); return status.Connected || status.Problem != atFirst[i] })
	}
}

// oneFrame is a race of one frame at most.
type oneFrame struct{ update *sim.Update }

func (o *oneFrame) Next(context.Context) (sim.Update, error) {
	u := o.update
	if o.update = nil; u == nil {
		return sim.Update{}, io.EOF
	}
	return *u, nil
}

// A snapshot describes a device and has no way to reach it.
type snapshot struct {
	intents []sequence.Intent
	status  sequence.Status
}

func (s snapshot) Intents() []sequence.Intent { return s.intents }

func (s snapshot) Status() sequence.Status { return s.status }

func (snapshot) Do(context.Context, sequence.Step) error {
	return errors.New("a survey works no device")
}
