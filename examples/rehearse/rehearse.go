package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/director/director"
	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// rehearse directs or edits the race, writes the files and prints the result.
func (s *settings) rehearse(ctx context.Context, stdin io.Reader, out *bufio.Writer, log *slog.Logger) error {
	h, err := s.open(ctx, stdin, log)
	if err != nil {
		return err
	}
	defer h.Close()
	writeStandings, err := s.keepStandings(h)
	if err != nil {
		return err
	}
	read, err := s.keepTiming(ctx, h)
	if err != nil {
		return err
	}
	if s.highlights != 0 {
		return s.edit(ctx, h, read, out)
	}

	opts := h.Options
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
			if s.rig.Model != "" {
				_ = out.Flush()
			}
		}
	}
	ours := &scorecard.Recorder{Drivers: opts.Config.Drivers}
	finish := h.Follow(ours)
	if s.rig.Model != "" {
		waiting.start()
	}
	rules, err := s.direct(ctx, h.Race, *opts, ours)
	waiting.stop()
	if err = read(err); err == nil {
		err = writeStandings()
	}
	// What was rehearsed before a Ctrl-C is worth having, but not what came of a race that cannot be read.
	if err = errors.Join(err, finish(err == nil || ctx.Err() != nil), h.Close()); err != nil {
		return err
	}
	if notes.sequences == 0 {
		return fmt.Errorf("%s: nothing aired, since no frame has a car in the world", s.race)
	}
	notes.warnOfFallbacks()
	return s.printResult(out, notes, ours, rules)
}

// open reads the files, and claims those to be written.
func (s *settings) open(ctx context.Context, stdin io.Reader, log *slog.Logger) (*rig.Rehearsal, error) {
	if s.config != "" {
		if err := s.rig.Load(s.config, fromFile...); err != nil {
			return nil, err
		}
	}
	s.rig.Sim, s.rig.Record, s.rig.Car = s.race, s.save, s.car
	r, err := rig.New(s.rig, &rig.Options{Logger: log, Stdin: stdin})
	if err != nil {
		return nil, err
	}
	return r.Rehearsal(ctx)
}

// direct rehearses the race and, for -compare, the same frames by the rules.
func (s *settings) direct(ctx context.Context, race sim.Source, opts director.Options, ours *scorecard.Recorder) (rules *scorecard.Recorder, err error) {
	if !s.compare {
		return nil, s.score(ctx, race, opts, ours)
	}
	rules = &scorecard.Recorder{Drivers: opts.Config.Drivers}
	byRules := opts
	byRules.Control, byRules.OnPlan, byRules.OnAired, byRules.OnEvening, byRules.Logger = nil, nil, nil, nil, nil
	race, wait := alongside(race, func(copied sim.Source) error { return s.score(ctx, copied, byRules, rules) })
	err = s.score(ctx, race, opts, ours)
	return rules, cmp.Or(err, wait())
}

// score rehearses once. The scorecard, like the cut list, has the shots as the lags let them land.
func (s *settings) score(ctx context.Context, race sim.Source, opts director.Options, recorder *scorecard.Recorder) error {
	screen, show := screen{lag: s.lag}, opts.OnAired
	keep := opts.OnEvening
	opts.OnRace, opts.OnEvening = recorder.Race, func(e league.Evening) {
		if recorder.Evening(e); keep != nil {
			keep(e)
		}
	}
	recorder.League(opts.Config.League)
	opts.OnAired = func(a sequence.Aired) {
		if show != nil {
			show(a)
		}
		recorder.Aired(screen.land(a))
	}
	_, err := director.Rehearse(ctx, race, &opts)
	return err
}
