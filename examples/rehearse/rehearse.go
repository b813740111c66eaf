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

// rehearse directs or edits the race, writes the files and prints the result.
func (s *settings) rehearse(ctx context.Context, stdin io.Reader, out *bufio.Writer, log *slog.Logger) error {
	opts, err := s.options(ctx, log)
	if err != nil {
		return err
	}
	files := &cli.Files{Log: log}
	defer files.Close()
	saved, results, err := s.claim(files, opts)
	if err != nil {
		return err
	}
	race, err := cli.OpenRace(s.race, s.directing.Seed, stdin, log)
	if err != nil {
		return err
	}
	defer race.Close()
	source := &saver{Source: race, to: saved}
	if s.highlights != 0 {
		return s.edit(ctx, source, opts, results.Cuts, out)
	}

	notes := newNotes(opts.Library, log)
	waiting := newProgress(log, !s.json)
	opts.OnPlan = func(p sequence.Plan) {
		waiting.planned()
		notes.plan(p)
	}
	opts.OnAired = func(a sequence.Aired) {
		waiting.aired(a.End)
		if notes.aired(&a); !s.json {
			printSequence(out, &a, notes.sequences == 1)
			// A model takes minutes, so each line is shown at once. The writer keeps its error for the last Flush.
			if s.model.Service != "" {
				_ = out.Flush()
			}
		}
	}
	ours := &scorecard.Recorder{Drivers: opts.Config.Drivers}
	finish := results.Follow(ours, nil)
	if s.model.Service != "" {
		waiting.start()
	}
	rules, err := s.direct(ctx, source, *opts, ours)
	waiting.stop()
	// What was rehearsed before a Ctrl-C is worth having, but not what came of a race that cannot be read.
	if err = errors.Join(err, source.finish(), finish(err == nil || ctx.Err() != nil)); err != nil {
		return err
	}
	if notes.sequences == 0 {
		return fmt.Errorf("%s: nothing aired, since no frame has a car in the world", s.race)
	}
	notes.warnOfFallbacks()
	return s.printResult(out, notes, ours, rules)
}

// options reads every file but the race.
func (s *settings) options(ctx context.Context, log *slog.Logger) (*director.Options, error) {
	file, err := cli.LoadSettings(s.directing.Config)
	if err != nil {
		return nil, err
	}
	if err := file.Fill(s.flags, cli.DirectingKeys()); err != nil {
		return nil, err
	}
	opts, err := s.directing.Options(file.Config, s.race, log)
	if err != nil {
		return nil, err
	}
	s.model.Key = file.Secrets.InForce().ModelKey(s.model.Service)
	models, err := s.model.Open(ctx, log)
	if err != nil {
		return nil, err
	}
	local := director.NewLocal(models.LocalOptions())
	if err := s.briefing.Load(local, models, log); err != nil {
		return nil, err
	}
	opts.Control = local
	return opts, nil
}

// claim takes the files to be written.
func (s *settings) claim(files *cli.Files, opts *director.Options) (saved *cli.Output, results cli.Results, err error) {
	inUse := append(s.directing.Inputs(opts), s.race, s.briefing.Notes, s.briefing.Summary)
	if saved, err = files.Claim("-save", s.save, inUse...); err == nil {
		results, err = s.outputs.Claim(files, append(inUse, s.save)...)
	}
	return saved, results, err
}

// direct rehearses the race and, for -compare, the same frames by the rules.
func (s *settings) direct(ctx context.Context, race sim.Source, opts director.Options, ours *scorecard.Recorder) (rules *scorecard.Recorder, err error) {
	if !s.compare {
		return nil, s.score(ctx, race, opts, ours)
	}
	rules = &scorecard.Recorder{Drivers: opts.Config.Drivers}
	// Standard input can be read only once, so the rules follow a copy as it is made.
	reader, writer := io.Pipe()
	byRules := opts
	byRules.Control, byRules.OnPlan, byRules.OnAired, byRules.Logger = nil, nil, nil, nil
	var second errgroup.Group
	second.Go(func() error {
		defer reader.Close()
		copied := recording.NewReader(reader, "the copy of the race", nil)
		defer copied.Close()
		return s.score(ctx, copied, byRules, rules)
	})
	copier := recording.NewWriter(writer)
	err = s.score(ctx, recording.Tee(race, copier), opts, ours)
	copyErr := errors.Join(copier.Close(), writer.Close())
	if rulesErr := second.Wait(); err == nil {
		err = errors.Join(rulesErr, copyErr)
	}
	return rules, err
}

// score rehearses once. The scorecard, like the cut list, has the shots as the lags let them land.
func (s *settings) score(ctx context.Context, race sim.Source, opts director.Options, recorder *scorecard.Recorder) error {
	screen, show := screen{lag: s.lag}, opts.OnAired
	opts.OnRace = recorder.Race
	opts.OnAired = func(a sequence.Aired) {
		if show != nil {
			show(a)
		}
		recorder.Aired(screen.land(a))
	}
	_, err := director.Rehearse(ctx, race, &opts)
	return err
}

// A saver passes the race on, and saves it if there is a file for it. It starts
// the file at the first frame, so that a race that cannot be read replaces nothing.
type saver struct {
	sim.Source
	to     *cli.Output
	writer *recording.Writer
}

func (s *saver) Next(ctx context.Context) (sim.Update, error) {
	u, err := s.Source.Next(ctx)
	if err != nil || s.to == nil {
		return u, err
	}
	if s.writer == nil {
		var path string
		if path, err = s.to.Begin(); err == nil {
			s.writer, err = recording.Create(path)
		}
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
