package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// rehearse directs the race, writes the files and prints the result.
func (s *settings) rehearse(ctx context.Context, stdin io.Reader, out *bufio.Writer, log *slog.Logger) error {
	opts, err := s.options(ctx, log)
	if err != nil {
		return err
	}
	race, err := cli.OpenRace(s.race, s.directing.Seed, stdin, log)
	if err != nil {
		return err
	}
	defer race.Close()

	notes := newNotes(opts.Library, log)
	opts.OnPlan = notes.plan
	opts.OnAired = func(a sequence.Aired) {
		if notes.aired(&a); !s.json {
			printSequence(out, &a, notes.sequences == 1)
			// A model takes minutes, so show progress. The writer keeps its error for the last Flush.
			if a.Usage != (sequence.Usage{}) {
				_ = out.Flush()
			}
		}
	}
	source := &saver{Source: race, path: s.save}
	ours, rules, err := s.direct(ctx, source, *opts)
	if err = errors.Join(err, source.finish()); err != nil {
		return err
	}
	if notes.sequences == 0 {
		return fmt.Errorf("%s: nothing aired, since no frame has a car in the world", s.race)
	}
	if err := s.outputs.Write(ours); err != nil {
		return err
	}
	notes.warnOfFallbacks()
	return s.printResult(out, notes, ours, rules)
}

// options reads every file but the race, and checks those to be written.
func (s *settings) options(ctx context.Context, log *slog.Logger) (*director.Options, error) {
	opts, err := s.directing.Options(s.race, log)
	if err != nil {
		return nil, err
	}
	models, err := s.model.Open(ctx, log)
	if err != nil {
		return nil, err
	}
	local := director.NewLocal(models.LocalOptions())
	if err := s.briefing.Load(local, models, log); err != nil {
		return nil, err
	}
	opts.Control = local

	inUse := []string{s.race, s.directing.Config, s.briefing.Notes, s.briefing.Summary}
	for _, own := range opts.Library {
		inUse = append(inUse, own.File)
	}
	if err := cli.CheckOutput("-save", s.save, inUse...); err != nil {
		return nil, err
	}
	return opts, s.outputs.Check(append(inUse, s.save)...)
}

// direct rehearses the race and, for -compare, the same frames by the rules.
func (s *settings) direct(ctx context.Context, race sim.Source, opts director.Options) (ours, rules *scorecard.Recorder, err error) {
	if !s.compare {
		ours, err = s.score(ctx, race, opts)
		return ours, nil, err
	}
	// Standard input can be read only once, so the rules follow a copy as it is made.
	reader, writer := io.Pipe()
	byRules := opts
	byRules.Control, byRules.OnPlan, byRules.OnAired, byRules.Logger = nil, nil, nil, nil
	var second errgroup.Group
	second.Go(func() (err error) {
		defer reader.Close()
		copied := recording.NewReader(reader, "the copy of the race", nil)
		defer copied.Close()
		rules, err = s.score(ctx, copied, byRules)
		return err
	})
	copier := recording.NewWriter(writer)
	ours, err = s.score(ctx, recording.Tee(race, copier), opts)
	copyErr := errors.Join(copier.Close(), writer.Close())
	if rulesErr := second.Wait(); err == nil {
		err = errors.Join(rulesErr, copyErr)
	}
	return ours, rules, err
}

// score rehearses once. The scorecard, like the cut list, has the shots as the lags let them land.
func (s *settings) score(ctx context.Context, race sim.Source, opts director.Options) (*scorecard.Recorder, error) {
	recorder := &scorecard.Recorder{Drivers: opts.Config.Drivers}
	screen, show := screen{lag: s.lag}, opts.OnAired
	opts.OnRace = recorder.Race
	opts.OnAired = func(a sequence.Aired) {
		if show != nil {
			show(a)
		}
		recorder.Aired(screen.land(a))
	}
	_, err := director.Rehearse(ctx, race, &opts)
	return recorder, err
}

// A saver passes the race on, and saves it if there is a path. It starts
// the file at the first frame, so that a race that cannot be read replaces nothing.
type saver struct {
	sim.Source
	path   string
	writer *recording.Writer
}

func (s *saver) Next(ctx context.Context) (sim.Update, error) {
	u, err := s.Source.Next(ctx)
	if err != nil || s.path == "" {
		return u, err
	}
	if s.writer == nil {
		s.writer, err = recording.Create(s.path)
	}
	if err != nil {
		return u, fmt.Errorf("-save: %w", err)
	}
	_ = s.writer.Write(u) // Close returns the first error
	return u, nil
}

func (s *saver) finish() error {
	if s.writer == nil {
		return nil
	}
	if err := s.writer.Close(); err != nil {
		return fmt.Errorf("-save: %w", err)
	}
	return nil
}
