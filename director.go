package director

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/internal/logqueue"
	"github.com/director/director/internal/loop"
	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// Options adjust a Director. Nil means the defaults.
type Options struct {
	// Devices are driven besides the source, which is one too if it is, or wraps, a sequence.Device.
	Devices []sequence.Device
	// Control is NewLocal(nil) when nil.
	Control Control
	Config  Config
	// Library is the operator's own sequences.
	Library []PortableSequence
	// Delay runs the picture behind the telemetry, by a minute at most, so that cuts come before the action.
	Delay     time.Duration
	NoReplays bool
	// Seed varies the choices.
	Seed uint64
	// Speed is how many times faster than real time the source runs. Zero means 1.
	Speed float64
	// Reflex is executor.Reflex when nil. One that returns the zero Verdict turns the reflex off.
	Reflex func(executor.Request) executor.Verdict
	// Stories returns the program's own stories, such as damage that only it knows of, to be ranked with
	// the rest. Each needs a kind that begins with "custom:", its cars and a Score. It is told once,
	// to its end; give it a new Time to have it told again.
	Stories func(phase.RaceContext) []sequence.Story
	// CarData returns the program's own facts about a car. They reach Stories and
	// the Executor in the race's CarData, and templates as ${target.NAME}.
	CarData func(phase.Car) map[string]string
	// Highlights plays an edit of this length from the simulator's tape after each race. Zero means none.
	Highlights time.Duration
	// NewRunner is sequence.NewRunner when nil.
	NewRunner func([]sequence.Device) Runner
	// OnRace gets the picture's race five times a second, OnPlan each plan from
	// the Control, OnCut each shot as it goes on air, and OnAired each sequence as
	// it ends. They, Reflex, Stories and CarData run inside the loop: they must be quick, and may
	// call only View and Glance of the Director's methods.
	OnRace  func(phase.RaceContext)
	OnPlan  func(sequence.Plan)
	OnCut   func(sequence.Cut)
	OnAired func(sequence.Aired)
	// Operator restores the mode and the featured cars of an earlier run, and OnOperator gets each change to them.
	Operator   Operator
	OnOperator func(Operator)
	// Evening restores the results and rulings of the night's earlier sessions, and OnEvening gets each change to them.
	Evening   league.Evening
	OnEvening func(league.Evening)
	// Logger is told of trouble that the broadcast survives. It may be slow. Nil means silence.
	Logger *slog.Logger
}

const maxDelay = time.Minute

// A Director puts a race on air. Its methods are safe for concurrent use.
type Director struct {
	src  sim.Source
	opts Options
	// rehearsing makes Control calls inline, and time wait for the Runner.
	rehearsing bool
	workers    sync.WaitGroup
	log        *logqueue.Queue

	asking, planning, reporting slot

	// mu guards the rest.
	mu      loopLock
	ctx     context.Context
	loop    *loop.Machine
	stage   *stage.Stage
	config  configs
	players players
	calls   heldCalls
	// The last frame was placed at frameAt on the loop's clock, and came at arrived on the wall's.
	frameAt time.Duration
	arrived time.Time
}

// New prepares to direct the race that src delivers in real time; sim.Paced
// slows a recording down to that. It starts nothing, and closes nothing.
func New(src sim.Source, opts *Options) (*Director, error) { return newDirector(src, opts, false) }

func newDirector(src sim.Source, opts *Options, rehearsing bool) (*Director, error) {
	d := &Director{src: src, rehearsing: rehearsing, asking: make(slot, 1), planning: make(slot, 1), reporting: make(slot, 1)}
	if opts != nil {
		d.opts = *opts
	}
	o := &d.opts
	if src == nil {
		return nil, errors.New("a director needs a source of timing")
	}
	if o.Delay < 0 || o.Delay > maxDelay {
		return nil, fmt.Errorf("the delay is %s; it must be from 0 to %s", o.Delay, maxDelay)
	}
	if err := errors.Join(o.Config.Validate(), o.Evening.Validate()); err != nil {
		return nil, err
	}
	if o.Highlights != 0 {
		if err := checkHighlights(o.Highlights); err != nil {
			return nil, err
		}
	}
	if device, ok := sim.As[sequence.Device](src); ok {
		if delayer, ok := sim.As[sim.Delayer](src); o.Delay > 0 && (!ok || !delayer.CanDelay()) {
			return nil, errors.New("this simulator cannot hold its picture back; run without a delay")
		}
		// Comparing a struct that holds a slice would panic.
		same := func(other sequence.Device) bool { return reflect.ValueOf(other).Comparable() && other == device }
		o.Devices = slices.Concat([]sequence.Device{device}, slices.DeleteFunc(slices.Clone(o.Devices), same))
	}
	o.letCallbacksView(&d.mu)
	o.fillDefaults()
	d.mu.Lock()
	defer d.mu.Unlock()
	o.Logger, d.log = logqueue.Wrap(o.Logger)
	d.stage, d.config.own = stage.New(stage.WithCamera(o.Devices)), o.Config
	taps := make([]sequence.Device, len(d.stage.Devices))
	for i, device := range d.stage.Devices {
		taps[i] = tap{device, d}
	}
	d.players.picture, d.players.aside, d.players.settled.L = o.NewRunner(taps), o.NewRunner(taps), &d.mu
	d.loop = loop.New(d.stage, o.forLoop(rehearsing))
	if err := d.loop.Restore(loop.Operator{Mode: loop.Mode(cmp.Or(o.Operator.Mode, Auto)), Featured: o.Operator.Featured, Unfeatured: o.Operator.Unfeatured}); err != nil {
		return nil, err
	}
	d.loop.RestoreEvening(o.Evening)
	d.loop.SetLibrary(o.Library)
	d.reconfigure()
	d.carryOut()
	return d, nil
}

func (o *Options) forLoop(rehearsing bool) loop.Options {
	opts := loop.Options{
		Delay: o.Delay, NoReplays: o.NoReplays, Seed: o.Seed, Speed: o.Speed, Reflex: o.Reflex,
		Stories: o.Stories, CarData: o.CarData, Highlights: o.Highlights,
	}
	if !rehearsing {
		opts.Wall = time.Now
	}
	return opts
}

func (o *Options) fillDefaults() {
	if o.Control == nil {
		o.Control = NewLocal(nil)
	}
	if !(o.Speed > 0) {
		o.Speed = 1
	}
	if o.Reflex == nil {
		o.Reflex = executor.Reflex
	}
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.NewRunner == nil {
		o.NewRunner = func(devices []sequence.Device) Runner {
			return sequence.NewRunner(devices, &sequence.RunnerOptions{Logger: o.Logger})
		}
	}
}

// Run directs until the source ends or ctx does, and returns nil for either.
// It leaves the simulator live and on a sensible shot, and waits for that and for
// the Control for 3.5 s at most. A Director runs once.
func (d *Director) Run(ctx context.Context) error {
	d.mu.Lock()
	if d.ctx != nil {
		d.mu.Unlock()
		return errors.New("a director runs once; make another with New")
	}
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	d.ctx, d.arrived = work, time.Now()
	if !d.rehearsing {
		// A rehearsal can wait for its log, and so has written all of it when it returns.
		d.log.Begin()
	}
	d.mu.Unlock()
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	if !d.rehearsing {
		d.workers.Go(func() { d.tick(work, ticker) })
	}
	err := d.read(work, ticker)
	d.stop(ctx, cancel)
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		return nil
	}
	return err
}

func (d *Director) read(ctx context.Context, ticker *time.Ticker) error {
	for ctx.Err() == nil {
		u, err := d.src.Next(ctx)
		if errors.Is(err, io.EOF) {
			d.drain(ctx)
		}
		if err != nil {
			return err
		}
		// Waking up costs more than a frame does, so frames that come often enough leave no ticks.
		ticker.Reset(tickEvery)
		d.mu.Lock()
		d.arrived = time.Now()
		if d.frameAt, err = d.loop.Frame(u); err == nil {
			err = d.advance(d.frameAt)
		}
		if !d.rehearsing {
			d.loop.Skipped(err)
			d.carryOut()
		}
		d.mu.Unlock()
		if err != nil && d.rehearsing {
			return err
		}
	}
	return ctx.Err()
}

// drain lets a delayed picture play to its end.
func (d *Director) drain(ctx context.Context) {
	d.mu.Lock()
	delay := d.loop.Delay()
	d.mu.Unlock()
	if !d.rehearsing && delay > 0 {
		// The ticker moves the clock on meanwhile.
		_ = sequence.WallClock().WaitUntil(ctx, time.Duration(float64(delay)/d.opts.Speed))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if ctx.Err() == nil {
		// The telemetry's tracker has accepted every frame that is left.
		_ = d.advance(d.frameAt + delay)
	}
}

const (
	// tickEvery is longer than the naps of sim.Paced and of the iRacing adapter, so that their frames leave no ticks.
	tickEvery = 90 * time.Millisecond
	// stopWithin bounds a shutdown, since Windows ends a program 5 s after its window
	// is closed. The last report gets only flushWithin of it, so that Wrap has a turn.
	stopWithin, flushWithin = 3500 * time.Millisecond, 3 * time.Second
)

// tick moves the clock on between frames, and while there are none.
func (d *Director) tick(ctx context.Context, ticker *time.Ticker) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		d.mu.Lock()
		if ctx.Err() == nil {
			// A frame that is skipped here was reported when it arrived.
			_ = d.advance(d.frameAt + time.Duration(float64(time.Since(d.arrived))*d.opts.Speed))
		}
		d.mu.Unlock()
	}
}

// stop puts the picture right while the Control finishes, so that neither waits for the other.
func (d *Director) stop(ctx context.Context, cancelWork func()) {
	d.mu.Lock()
	last := d.loop.Stop()
	d.carryOut()
	cancelWork()
	d.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopWithin)
	defer cancel()
	d.workers.Wait()

	finish := func(within time.Duration, part func(context.Context) error) {
		if _, err := bounded(ctx, within, func(ctx context.Context) (struct{}, error) { return struct{}{}, part(ctx) }); err != nil {
			d.opts.Logger.Warn("shutdown incomplete", "cause", err)
		}
	}
	d.workers.Go(func() {
		finish(stopWithin, func(ctx context.Context) error {
			_, err := d.players.picture.Run(ctx, last, sequence.WallClock())
			return err
		})
	})
	finish(flushWithin, d.flush)
	finish(stopWithin, d.opts.Control.Wrap)
	d.workers.Wait()
	// The log needs a moment of its own, to tell of a part that took all the time.
	logging, done := context.WithTimeout(context.WithoutCancel(ctx), stopWithin/20)
	defer done()
	d.log.Flush(logging)
}

// Rehearse fast-forwards a race through the loop that runs on air, and returns
// what aired. Whatever opts.Devices lack is pretended, and a model's latency
// counts as race time, so the same race, seed and answers give the same result.
// Telemetry that cannot be directed is an error, and after any error it returns what had aired.
// As on air, a Control that fails is no error: the rules decide, and each Fallback says why.
func Rehearse(ctx context.Context, src sim.Source, opts *Options) ([]sequence.Aired, error) {
	var o Options
	if opts != nil {
		o = *opts
	}
	var history []sequence.Aired
	onAired := o.OnAired
	o.OnAired = func(a sequence.Aired) {
		if history = append(history, a); onAired != nil {
			onAired(a)
		}
	}
	o.Devices, o.Speed = stage.WithStudio(o.Devices, o.Config.Setup, &o.Config.Style, o.Library), 1
	d, err := newDirector(src, &o, true)
	if err != nil {
		return nil, err
	}
	if err = cmp.Or(d.Run(ctx), ctx.Err()); err != nil {
		return history, err
	}
	if problem := d.loop.Troubles().Telemetry; problem != "" {
		return history, errors.New("the telemetry cannot be directed: " + problem)
	}
	if len(history) == 0 && d.loop.Operator().Mode == loop.Mode(Auto) {
		return nil, errors.New("nothing aired; the telemetry needs a session, and frames in which a car is Present")
	}
	return history, nil
}
