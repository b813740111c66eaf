package main

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A broadcast is one run of a Director on an open rig, with its pages and files.
type broadcast struct {
	*rig
	outputs
	director *director.Director
	pages    *desk.Desk
	score    *scorecard.Recorder
	tape     desk.Tape
	memory   *operatorMemory
	// recording is nil without -record.
	recording *cli.Recording
	// trouble is why this broadcast only stands in for the one that was set up.
	trouble error

	// errands are done one at a time beside the Director, and end before the rig is closed.
	errands       chan func(context.Context)
	libraryFaults atomic.Pointer[[]string]
	ended         atomic.Bool
	// filming says how the video of a saved replay is getting on. It is nil in any other broadcast.
	filming atomic.Pointer[string]
}

// prepare makes the Director of an open rig. Writing to out must not block.
func (r *rig) prepare(files *cli.Files, memory *operatorMemory, out io.Writer) (b *broadcast, err error) {
	if err := r.canDelay(); err != nil {
		return nil, err
	}
	b = &broadcast{rig: r, memory: memory, score: &scorecard.Recorder{Drivers: r.options.Config.Drivers}}
	b.errands = make(chan func(context.Context))
	r.shareScorecard(b.score)
	b.libraryFaults.Store(new([]string))
	if b.outputs, err = r.claim(files); err != nil {
		return nil, err
	}
	source := r.source
	if tape, ok := r.camera.(savedTape); ok && r.flags.highlights > 0 {
		source = &untilSaved{Source: source, tape: tape, memory: memory, log: r.log}
	}
	if b.record != nil {
		b.recording = cli.Record(source, b.record)
		source, r.closers = b.recording, append(r.closers, b.recording)
	}
	if r.camera == nil && r.flags.highlights > 0 {
		source = &encore{Source: source, speed: r.flags.speed, playing: func() bool { return b.director.Glance().Highlights }}
	}
	o := r.options
	o.Speed, o.Operator, o.OnOperator = r.flags.speed, memory.get(), memory.set
	o.Highlights = r.flags.highlights
	o.OnRace = func(race phase.RaceContext) {
		b.score.Race(race)
		b.tape.Race(race)
	}
	fallbacks := &fallbacks{log: r.log, toldAt: map[string]time.Time{}}
	o.OnPlan = fallbacks.planned
	o.OnAired = func(a sequence.Aired) {
		fallbacks.aired(a)
		b.score.Aired(a)
		printAired(out, a)
	}
	b.director, err = director.New(source, o)
	return b, err
}

// run directs until ctx or the race ends, and keeps the files up to date meanwhile.
func (b *broadcast) run(ctx context.Context) error {
	finish := b.results.Follow(b.score, b.onAir)
	watching, stop := context.WithCancel(ctx)
	var watchers sync.WaitGroup
	for _, watch := range []func(context.Context){b.watchDevices, b.watchFiles, b.watchLibrary, b.doErrands} {
		watchers.Go(func() { watch(watching) })
	}
	if b.local != nil {
		// It is not waited for, since the drive of the notes may have stalled.
		go b.flags.briefing.Watch(watching, b.local, b.log)
	}
	err := b.director.Run(ctx)
	b.ended.Store(true)
	stop()
	watchers.Wait()
	return errors.Join(err, finish(true))
}

func (b *broadcast) directing() bool { return b.trouble == nil && !b.ended.Load() }

func (b *broadcast) doErrands(ctx context.Context) {
	for {
		select {
		case errand := <-b.errands:
			errand(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// onAir returns the sequence that viewers are watching, or nil.
func (b *broadcast) onAir() *sequence.Aired {
	if view := b.director.View(); !view.Suggested {
		return view.OnAir
	}
	return nil
}
