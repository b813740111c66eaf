package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/obs"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/acc"
	"github.com/director/director/drivers/sim/iracing"
	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/sequence"
)

// A rig is the parts that the flags asked for.
type rig struct {
	flags *flags
	log   *slog.Logger

	options *director.Options
	// source delivers the race in real time. unpaced is the same, as fast as it can be read.
	source, unpaced sim.Source
	// camera is the simulator as a device. It, obs and local are nil when not in use.
	camera  sequence.Device
	obs     *obs.OBS
	local   *director.Local
	overlay *desk.Overlay
	// closers are closed last first, so that speech goes before the OBS that plays it.
	closers []io.Closer
}

// open reads the files and then starts the parts, so that a mistake in a file disturbs no device.
func (r *rig) open(ctx context.Context, stdin io.Reader) (err error) {
	f := r.flags
	if r.options, err = f.directing.Options(f.settings.Config, f.sim, r.log); err != nil {
		return err
	}
	if err := r.openControl(ctx); err != nil {
		return err
	}
	if err := r.openSimulator(stdin); err != nil {
		return err
	}
	return r.openDevices(ctx)
}

// A simulator has a picture as well as timing.
type simulator interface {
	sim.Source
	sequence.Device
}

func (r *rig) openSimulator(stdin io.Reader) error {
	f := r.flags
	if !f.live() {
		race, err := cli.OpenRace(f.sim, f.directing.Seed, stdin, r.log)
		if errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("%w; -sim takes iracing, acc, %s", err, cli.RaceUsage())
		} else if err != nil {
			return err
		}
		r.source, r.unpaced, r.closers = sim.Paced(race, f.speed), race, append(r.closers, race)
		if f.sim == "-" {
			r.source = sim.PacedFeed(race, f.speed)
		}
		return nil
	}
	var game simulator
	var err error
	switch {
	case f.sim == simACC:
		game, err = acc.New(f.acc, &acc.Options{ConnectionPassword: f.secrets.ACCPassword, CommandPassword: f.secrets.ACCCommandPassword})
	case f.dump != "":
		game, err = iracing.OpenDump(f.dump, nil)
	case f.broadcasts():
		game, err = iracing.New(&iracing.Options{Logger: r.log})
	case f.selftest:
		game, err = iracing.New(&iracing.Options{ShowInterface: true})
	default:
		game, err = iracing.New(&iracing.Options{WatchOnly: true})
	}
	if err == nil {
		r.source, r.unpaced, r.camera = game, game, game
		r.add(game)
	}
	return err
}

// canDelay refuses a simulator that cannot hold its picture back. The Director would, but -record hides it from view.
func (r *rig) canDelay() error {
	if delayer, ok := r.camera.(sim.Delayer); r.options.Delay > 0 && r.camera != nil && (!ok || !delayer.CanDelay()) {
		return errors.New("this simulator cannot hold its picture back; run without -delay")
	}
	return nil
}

// outputs are the files that a broadcast writes.
type outputs struct {
	record  *cli.Output
	results cli.Results
}

// claim finds a file that cannot be written, or that is in other use, before the race and not after.
func (r *rig) claim(files *cli.Files) (o outputs, err error) {
	f := r.flags
	used := append(f.directing.Inputs(r.options), f.settings.Path, f.dump, f.briefing.Notes, f.briefing.Summary, f.db)
	if !f.live() {
		used = append(used, f.sim)
	}
	if o.record, err = files.Claim("-record", f.record, used...); err == nil {
		o.results, err = f.outputs.Claim(files, append(used, f.record)...)
	}
	return o, err
}

func (r *rig) add(device sequence.Device) {
	r.options.Devices = append(r.options.Devices, device)
	if closer, ok := device.(io.Closer); ok {
		r.closers = append(r.closers, closer)
	}
}

func (r *rig) close() (err error) {
	for _, closer := range slices.Backward(r.closers) {
		err = errors.Join(err, closer.Close())
	}
	return err
}
