package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/director/director"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// broadcast directs until ctx or the race ends, and then writes the files. Writing to out must not block.
func (r *rig) broadcast(ctx context.Context, out io.Writer) error {
	f := r.flags
	if err := r.canDelay(); err != nil {
		return err
	}
	listener, err := listen(f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	source := r.source
	if f.record != "" {
		file, err := recording.Create(f.record)
		if err != nil {
			return fmt.Errorf("-record: %w", err)
		}
		source, r.closers = recording.Tee(source, file), append(r.closers, file)
	}

	score := &scorecard.Recorder{Drivers: r.options.Config.Drivers}
	r.options.Speed, r.options.OnRace = f.speed, score.Race
	r.options.OnAired = func(a sequence.Aired) {
		score.Aired(a)
		printAired(out, a)
	}
	d, err := director.New(source, r.options)
	if err != nil {
		return err
	}
	printLine(out, "Directing %s. Ctrl-C stops.", f.sim)
	if f.dump != "" {
		printLine(out, "An image holds one frame, so there is no more to direct. Use it with -check or -init.")
	}
	stopDesk := r.serveDesk(listener, d, score, out)
	defer stopDesk()

	err = r.direct(ctx, d)
	if err != nil && len(score.History()) == 0 {
		// A race that never began leaves an earlier one's files alone.
		return err
	}
	return errors.Join(err, f.outputs.Write(score))
}

// direct runs the Director, and beside it whatever watches the devices and the files.
func (r *rig) direct(ctx context.Context, d *director.Director) error {
	watching, stop := context.WithCancel(ctx)
	var watchers sync.WaitGroup
	defer watchers.Wait()
	defer stop()
	watchers.Go(func() { watch(watching, r.options.Devices, r.log) })
	if r.local != nil {
		watchers.Go(func() { r.flags.briefing.Watch(watching, r.local, r.log) })
	}
	defer context.AfterFunc(ctx, func() { r.log.Info("Stopping. A second Ctrl-C exits at once.") })()
	return d.Run(ctx)
}
