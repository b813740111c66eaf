package rig

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A broadcast is one run of a Director on an open rig, with its pages and files.
type broadcast struct {
	*parts
	outputs
	director *director.Director
	pages    *desk.Desk
	site     *site
	score    *scorecard.Recorder
	tape     desk.Tape
	memory   *operatorMemory
	evening  *eveningMemory
	// recording is nil when the race is not kept.
	recording *files.Recording
	// trouble is why this broadcast only stands in for the one that was set up.
	trouble error

	// errands are done one at a time beside the Director, and end before the rig is closed.
	errands       chan func(context.Context)
	libraryFaults atomic.Pointer[[]string]
	ended         atomic.Bool
	// filming says how the video of a saved replay is getting on. It is nil in any other broadcast.
	filming atomic.Pointer[string]
	// highlights is the length in force, as a time.Duration.
	highlights atomic.Int64
	// outdated is set while saved settings wait for the end of the race.
	outdated atomic.Bool
	// interrupted ends the run, with the cause that interrupt is given.
	interrupted context.Context
	interrupt   context.CancelCauseFunc
}

// prepare makes the Director of open parts.
func (r *Rig) prepare(p *parts) (b *broadcast, err error) {
	b = &broadcast{parts: p, site: r.site, memory: r.memory, evening: r.evening, score: &scorecard.Recorder{Drivers: p.options.Config.Drivers}}
	b.errands = make(chan func(context.Context))
	b.interrupted, b.interrupt = context.WithCancelCause(context.Background())
	p.shareScorecard(b.score)
	b.libraryFaults.Store(new([]string))
	b.highlights.Store(int64(p.settings.Highlights))
	if b.outputs, err = p.claim(&r.claims); err != nil {
		return nil, err
	}
	source := p.source
	// Highlights in a config file are for the end of a race. Only those given for this very run ask for a video.
	if given := p.settings.given; given["highlights"]+given["car"] != "" && p.settings.Highlights > 0 {
		source = &untilSaved{Source: source, broadcast: b}
	}
	if b.record != nil {
		b.recording = files.Record(source, b.record)
		source, p.closers = b.recording, append(p.closers, b.recording)
	}
	if !p.live {
		source = &encore{
			Source: source, speed: p.settings.Speed,
			wanted: func() bool { return b.highlights.Load() > 0 }, playing: func() bool { return b.director.Glance().Highlights },
		}
	}
	o := p.options
	o.Speed, o.Highlights, o.Operator, o.OnOperator = p.settings.Speed, p.settings.Highlights, r.memory.get(), r.memory.set
	b.joinEvening(o)
	// The Director finds the camera in the source.
	if o.Devices = p.devices; p.camera != nil {
		o.Devices = p.devices[1:]
	}
	o.OnRace = func(race phase.RaceContext) {
		b.score.Race(race)
		b.tape.Race(race)
	}
	fallbacks := &fallbacks{log: r.log, toldAt: map[string]time.Time{}}
	o.OnPlan = fallbacks.planned
	o.OnAired = func(a sequence.Aired) {
		fallbacks.aired(a)
		b.score.Aired(a)
		r.tell(describeAired(a))
	}
	b.director, err = director.New(source, o)
	return b, err
}

// run directs until ctx or the race ends, and keeps the files up to date meanwhile.
func (b *broadcast) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(b.interrupted, cancel)
	defer b.interrupt(nil)
	finish := b.results.Follow(b.score, b.onAir)
	watching, stop := context.WithCancel(ctx)
	var watchers sync.WaitGroup
	for _, watch := range []func(context.Context){b.watchDevices, b.watchOverlay, b.watchFiles, b.watchLibrary, b.watchLeague, b.doErrands} {
		watchers.Go(func() { watch(watching) })
	}
	if b.local != nil {
		// It is not waited for, since the drive of the notes may have stalled.
		go b.settings.watchBriefing(watching, b.local, b.log)
	}
	err := b.director.Run(ctx)
	b.ended.Store(true)
	stop()
	watchers.Wait()
	return errors.Join(err, context.Cause(b.interrupted), finish(true))
}

func (b *broadcast) directing() bool { return b.trouble == nil && !b.ended.Load() }

// underWay reports whether a new Director would lose something: the journal, the report and the files of a real race, or the times of a qualifying.
func (b *broadcast) underWay() bool {
	view := b.director.Glance()
	race := view.Race
	begun := len(race.Cars) > 0 && race.Session.Type != phase.Practice && (race.Session.Type != phase.Qualify || race.Cars[0].BestLapSec > 0)
	return b.directing() && !b.settings.demo() && begun && (view.Mode != director.Off || len(b.score.History()) > 0)
}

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
