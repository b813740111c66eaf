package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/director/director"
	"github.com/director/director/drivers/desk"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/examples/internal/cli"
)

// A station is the running program. It runs one broadcast and, each time that
// the set-up page changes the rig's parts, another in its place.
type station struct {
	stdin  io.Reader
	out    io.Writer
	log    *slog.Logger
	files  *cli.Files
	memory *operatorMemory
	site   *site
	setup  *setup

	live     atomic.Pointer[broadcast]
	restarts chan restart
	// stopping is closed when no more restarts are taken.
	stopping chan struct{}
}

// A restart asks for a new broadcast in place of the live one.
type restart struct {
	flags *flags
	// between runs while no rig is open.
	between func()
	done    chan struct{}
}

// runStation directs until ctx or the race ends.
func runStation(ctx context.Context, f *flags, stdin io.Reader, stdout, stderr io.Writer) error {
	lines, notices := newConsole(stdout), newConsole(stderr)
	defer notices.close()
	defer lines.close()
	log := cli.NewLogger(notices, slog.LevelInfo)
	s := &station{
		stdin: stdin, out: lines, log: log, files: &cli.Files{Log: log}, memory: recall(f),
		restarts: make(chan restart), stopping: make(chan struct{}),
	}
	defer s.files.Close()
	defer s.memory.close()
	listener, err := listen(f.listen, log)
	if err != nil {
		return err
	}
	s.site, s.setup = newSite(listener, f, log), newSetup(s, f)
	defer s.site.close()
	defer close(s.stopping)

	b, err := s.open(ctx, f)
	if err != nil && f.usesSaved() {
		// The page that can mend a saved set-up must stay within reach.
		b, err = s.standIn(f, err)
	}
	if err != nil {
		return err
	}
	s.show(b)
	s.greet(f)
	defer context.AfterFunc(ctx, func() { log.Info("Stopping. A second Ctrl-C exits at once.") })()
	return s.run(ctx, b)
}

func (s *station) run(ctx context.Context, b *broadcast) error {
	for {
		next, err := s.runUntilRestart(ctx, b)
		if next == nil {
			return err
		} else if err != nil {
			s.log.Warn(err.Error())
		}
		next.between()
		if b, err = s.open(ctx, next.flags); err != nil {
			if b, err = s.standIn(next.flags, err); err != nil {
				return err
			}
		}
		s.show(b)
		close(next.done)
	}
}

// runUntilRestart runs a broadcast and closes it. It returns nil when the program should end.
func (s *station) runUntilRestart(ctx context.Context, b *broadcast) (*restart, error) {
	running, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(s.direct(running, b), b.close()) }()
	select {
	case next := <-s.restarts:
		stop()
		return &next, <-ended
	case err := <-ended:
		// A simulator has no end, unless its saved replay has been made into a video.
		watched := b.flags.demo() && s.setup.visited.Load() || b.flags.live() && (s.setup.visited.Load() || doubleClicked())
		if err != nil || ctx.Err() != nil || !watched {
			return nil, err
		}
	}
	printLine(s.out, "There is no more to direct. The set-up page stays open until Ctrl-C.")
	select {
	case next := <-s.restarts:
		return &next, nil
	case <-ctx.Done():
		return nil, nil
	}
}

// direct runs a broadcast. If that meets a saved replay and highlights are wanted, it makes their video instead.
func (s *station) direct(ctx context.Context, b *broadcast) error {
	if err := b.run(ctx); !errors.Is(err, errSavedReplay) {
		return err
	}
	// A Director that gets no frames works no device, and keeps the desk and the overlay alive.
	quiet := *b.rig
	quiet.source, quiet.options, quiet.closers = noRace{}, new(*b.options), nil
	studio, err := quiet.prepare(s.files, s.memory, s.out)
	if err != nil {
		return err
	}
	s.show(studio)
	filming, stop := context.WithCancel(ctx)
	var idle errgroup.Group
	idle.Go(func() error { return studio.run(filming) })
	err = studio.film(ctx, s.out)
	stop()
	return errors.Join(err, idle.Wait(), quiet.close())
}

// restart replaces the live broadcast, and returns when the new one is being served.
func (s *station) restart(f *flags, between func()) error {
	next := restart{f, between, make(chan struct{})}
	select {
	case s.restarts <- next:
	case <-s.stopping:
	}
	select {
	case <-next.done:
		return nil
	case <-s.stopping:
		return errors.New("the rig is stopping")
	}
}

func (s *station) open(ctx context.Context, f *flags) (b *broadcast, err error) {
	r := &rig{flags: f, log: s.log}
	if err = r.open(ctx, s.stdin); err == nil {
		b, err = r.prepare(s.files, s.memory, s.out)
	}
	if err != nil {
		return nil, errors.Join(err, r.close())
	}
	printLine(s.out, "Directing %s. Ctrl-C stops.", f.sim)
	if f.dump != "" {
		printLine(s.out, "An image holds one frame, so there is no more to direct. Use it with -check or -init.")
	}
	return b, nil
}

// standIn returns a broadcast with no race and no device, whose desk says why the real one could not start.
func (s *station) standIn(f *flags, cause error) (*broadcast, error) {
	s.log.Error("nothing is being directed: " + cause.Error() + "; mend it on the set-up page, or in " + f.settings.Path)
	r := &rig{flags: &flags{}, log: s.log, options: &director.Options{}, source: noRace{}, overlay: desk.NewOverlay()}
	b, err := r.prepare(s.files, s.memory, s.out)
	if err == nil {
		b.trouble = cause
	}
	return b, err
}

type noRace struct{}

func (noRace) Next(ctx context.Context) (sim.Update, error) {
	<-ctx.Done()
	return sim.Update{}, ctx.Err()
}

// show makes b the broadcast that the pages are about.
func (s *station) show(b *broadcast) {
	b.pages = desk.New(b.director, &desk.Options{
		Overlay: b.overlay, Scorecard: b.score.Scorecard, Tape: &b.tape, Health: b.health, Look: b.flags.settings.LocatedLook(),
		Token: s.site.token, Setup: s.setup, SetupFiles: setupFiles(),
	})
	s.live.Store(b)
	s.site.show(b.pages)
}

func (s *station) greet(f *flags) {
	saved := f.usesSaved() && f.settings.Exists()
	if saved {
		printLine(s.out, "The set-up is from %s", f.settings.Path)
	}
	if kept := describeOperator(s.memory.get()); kept != "" {
		printLine(s.out, "As before the restart, %s.", kept)
	}
	s.site.printLinks(s.out)
	if doubleClicked() {
		links := s.site.localLinks()
		page := links.Desk
		if !saved || s.live.Load().trouble != nil {
			page = links.Setup
		}
		_ = showPage(page) // its address has been printed
	}
}
