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
	source  sim.Source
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
	directing := r.flags.directing
	if r.flags.init {
		directing.Config = ""
	}
	if r.options, err = directing.Options(r.flags.sim, r.log); err != nil {
		return err
	}
	if err := r.flags.checkOutputs(); err != nil {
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
		r.source, r.closers = sim.Paced(race, f.speed), append(r.closers, race)
		return nil
	}
	var game simulator
	var err error
	switch {
	case f.sim == simACC:
		game, err = acc.New(f.acc, &acc.Options{ConnectionPassword: os.Getenv("ACC_PASSWORD"), CommandPassword: os.Getenv("ACC_COMMAND_PASSWORD")})
	case f.dump != "":
		game, err = iracing.OpenDump(f.dump, nil)
	case f.broadcasts():
		game, err = iracing.New(&iracing.Options{Logger: r.log})
	default:
		game, err = iracing.New(&iracing.Options{WatchOnly: true})
	}
	if err == nil {
		r.source, r.camera = game, game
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
