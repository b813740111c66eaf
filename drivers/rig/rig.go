package rig

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/rig/internal/files"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/logqueue"
)

// flushWithin is how long a rig that is ending waits for a Logger or an OnNews that has stalled.
const flushWithin = 2 * time.Second

// Options adjust a Rig. Nil means the defaults.
type Options struct {
	// Logger is told of trouble, and OnNews of all else that an operator would read, a plain line at a
	// time: the pages' addresses, each sequence that has aired, the video. Either may be slow, or nil.
	Logger *slog.Logger
	OnNews func(line string)
	// OnReady gets the address of the page to open first, once the pages are served. It may be slow.
	OnReady func(page string)
	// Stdin is the feed that the race "-" is read from.
	Stdin io.Reader
	// Address, such as "http://127.0.0.1:8080", is where the program itself serves
	// the Rig as a handler. With none, Run listens on Settings.Listen.
	Address string
	// StayOpen keeps the pages served after a video has been made, until Run's context ends.
	// Once someone has opened the set-up page they stay anyway, and after a demo race too.
	StayOpen bool
}

// A Rig runs one broadcast and, each time that the set-up page changes its parts, another in its place.
// As an http.Handler it serves the desk, the overlay and, under /setup/, the set-up page.
type Rig struct {
	opts Options
	// settings are those in force, as last saved.
	settings   atomic.Pointer[Settings]
	log        *slog.Logger
	logs, news *logqueue.Queue

	ran     atomic.Bool
	claims  files.Claims
	memory  *operatorMemory
	evening *eveningMemory
	site    *site
	setup   *setup
	live    atomic.Pointer[broadcast]
	// restarts takes a channel, which is closed when a new broadcast is being served. stopping is closed when it takes no more.
	restarts chan chan struct{}
	stopping chan struct{}
}

// New returns a rig with a copy of the settings, if they are valid. It opens nothing.
func New(settings *Settings, opts *Options) (*Rig, error) {
	if settings == nil || settings.given == nil {
		return nil, errors.New("a rig needs settings that were made with NewSettings")
	}
	r := &Rig{opts: *cmp.Or(opts, &Options{}), restarts: make(chan chan struct{}), stopping: make(chan struct{})}
	if r.opts.Stdin == nil {
		r.opts.Stdin = strings.NewReader("")
	}
	r.log, r.logs = logqueue.Wrap(cmp.Or(r.opts.Logger, slog.New(slog.DiscardHandler)))
	r.news, r.claims.Log, r.setup = logqueue.New(r.log), r.log, newSetup(r)
	r.settings.Store(settings.inForce())
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	return r, nil
}

// ServeHTTP implements http.Handler. It answers 503 until Run has opened the rig.
func (r *Rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if b := r.live.Load(); b != nil {
		b.pages.ServeHTTP(w, request)
	} else {
		http.Error(w, "the rig has not started", http.StatusServiceUnavailable)
	}
}

// Run directs until ctx or the race ends, and returns nil for either once the files are whole. A Rig runs once.
func (r *Rig) Run(ctx context.Context) (err error) {
	if r.ran.Swap(true) {
		return errors.New("a rig runs once; make another with New")
	}
	r.logs.Begin()
	r.news.Begin()
	defer r.flush()
	defer r.claims.Close()
	set := r.settings.Load()
	r.memory = recall(set)
	defer r.memory.close()
	r.evening = recallEvening(set, r.log)
	defer r.evening.close()
	if r.site, err = openSite(set, r.opts.Address, r.log); err != nil {
		return err
	}
	defer r.site.close()
	defer close(r.stopping)
	// The page that can mend a saved set-up must stay within reach.
	if err := r.open(ctx, set.saved); err != nil {
		return err
	}
	defer func() { _ = r.live.Load().pages.Close() }() // it cannot fail
	r.site.serve(r, r.log)
	r.greet(set)
	for {
		done, err := r.runUntilRestart(ctx, r.live.Load())
		if done == nil {
			return err
		} else if err != nil {
			r.log.Warn(err.Error())
		}
		if err := r.open(ctx, true); err != nil {
			return err
		}
		close(done)
	}
}

func (r *Rig) tell(line string) {
	if r.opts.OnNews != nil {
		r.news.Add(func() { r.opts.OnNews(Plain(line)) })
	}
}

func (r *Rig) flush() {
	ctx, cancel := context.WithTimeout(context.Background(), flushWithin)
	defer cancel()
	r.news.Flush(ctx)
	r.logs.Flush(ctx)
}

// runUntilRestart runs a broadcast and closes it. It returns nil when the rig should end.
func (r *Rig) runUntilRestart(ctx context.Context, b *broadcast) (done chan struct{}, err error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(r.direct(running, b), b.close()) }()
	for over := false; !over; {
		select {
		case done = <-r.restarts:
		case <-time.After(2 * watchEvery):
			if b.live && r.evening.isOver() {
				b.endEvening()
				done = make(chan struct{})
			} else if b.outdated.Load() && !b.underWay() {
				done = make(chan struct{})
			}
		case err = <-ended:
			over = true
		}
		if done != nil {
			stop()
			return done, <-ended
		}
	}
	// A simulator has no end, unless its saved replay has been made into a video.
	visited := r.setup.visited.Load()
	if watched := b.settings.demo() && visited || b.live && (visited || r.opts.StayOpen); !watched || ctx.Err() != nil || err != nil {
		return nil, err
	}
	r.tell("There is no more to direct. The set-up page stays open.")
	select {
	case done = <-r.restarts:
	case <-ctx.Done():
	}
	return done, nil
}

// direct runs a broadcast and, if that makes way for it, makes the video of a saved replay.
func (r *Rig) direct(ctx context.Context, b *broadcast) error {
	if err := b.run(ctx); !errors.Is(err, errSavedReplay) {
		return err
	}
	// A Director that gets no frames works no device, and keeps the desk and the overlay alive.
	quiet := *b.parts
	quiet.source, quiet.options, quiet.closers = noRace{b.source}, new(*b.options), nil
	studio, err := r.prepare(&quiet)
	if err != nil {
		return err
	}
	studio.filming.Store(new(""))
	r.show(studio)
	filming, stop := context.WithCancel(ctx)
	var idle errgroup.Group
	idle.Go(func() error { return studio.run(filming) })
	err = studio.film(ctx, time.Duration(b.highlights.Load()), r.settings.Load().Cars(), r.tell)
	stop()
	return errors.Join(err, idle.Wait(), quiet.close())
}

// restart replaces the live broadcast, and returns when the new one is being served.
func (r *Rig) restart() error {
	done := make(chan struct{})
	select {
	case r.restarts <- done:
	case <-r.stopping:
	}
	select {
	case <-done:
		return nil
	case <-r.stopping:
		return errors.New("the rig is stopping")
	}
}

// open shows a broadcast of the latest settings. If that cannot start, one with no race and no device may stand in, to say why.
func (r *Rig) open(ctx context.Context, standIn bool) error {
	set := r.settings.Load()
	var b *broadcast
	p, cause := r.openParts(ctx, set, Launch{Logger: r.log})
	if cause == nil {
		if b, cause = r.prepare(p); cause == nil {
			r.tell("Directing " + set.Sim + ".")
			r.show(b)
			return nil
		}
		cause = errors.Join(cause, p.close())
	}
	if !standIn {
		return cause
	}
	r.log.Error("nothing is being directed: " + cause.Error() + "; mend it on the set-up page, or in " + set.path)
	b, err := r.prepare(&parts{settings: NewSettings(), log: r.log, options: &director.Options{}, source: noRace{}, overlay: desk.NewOverlay()})
	if err == nil {
		b.trouble = cause
		r.show(b)
	}
	return err
}

// noRace delivers no frame, and has the abilities of its simulator, if any.
type noRace struct{ simulator sim.Source }

func (n noRace) Unwrap() sim.Source { return n.simulator }

func (noRace) Next(ctx context.Context) (sim.Update, error) {
	<-ctx.Done()
	return sim.Update{}, ctx.Err()
}

// show makes b the broadcast that the pages are about. Those open in a browser reconnect by themselves.
func (r *Rig) show(b *broadcast) {
	b.pages = desk.New(b.director, &desk.Options{
		Overlay: b.overlay, Scorecard: b.score.Scorecard, Tape: &b.tape, Health: b.health, Look: b.settings.Look,
		Token: r.site.token, Setup: r.setup, SetupFiles: setupFiles(),
	})
	if earlier := r.live.Swap(b); earlier != nil {
		_ = earlier.pages.Close() // it cannot fail
	}
}

func (r *Rig) greet(set *Settings) {
	b, saved := r.live.Load(), set.saved && !set.fresh()
	if saved {
		r.tell("The set-up is from " + set.path)
	}
	if kept := describeOperator(r.memory.get()); kept != "" {
		r.tell("As before the restart, " + kept + ".")
	}
	if kept := describeEvening(r.evening.state()); b.live && kept != "" {
		r.tell(kept)
	}
	for _, line := range r.site.describe(b.pages) {
		r.tell(line)
	}
	links := b.pages.Links(r.site.local)
	if saved && b.trouble == nil {
		links.Setup = links.Desk
	}
	if r.opts.OnReady != nil {
		r.news.Add(func() { r.opts.OnReady(links.Setup) })
	}
}
