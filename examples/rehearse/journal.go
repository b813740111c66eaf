package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/director/director"
	"github.com/director/director/drivers/rig"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/phase"
)

// alongside has read follow a copy of a race as it is made, since standard input can be read only once. Call wait when the race has been read.
func alongside(race sim.Source, read func(sim.Source) error) (tee sim.Source, wait func() error) {
	reader, writer := io.Pipe()
	var second errgroup.Group
	second.Go(func() error {
		defer reader.Close()
		copied := recording.NewReader(reader, "the copy of the race", nil)
		defer copied.Close()
		return read(copied)
	})
	copier := recording.NewWriter(writer)
	return recording.Tee(race, copier), func() error {
		copyErr := errors.Join(copier.Close(), writer.Close())
		return errors.Join(second.Wait(), copyErr)
	}
}

// keepTiming is -journal and -forecasts. The function that it returns takes the outcome of reading the race, and writes the files if that went well.
func (s *settings) keepTiming(ctx context.Context, h *rig.Rehearsal) (finish func(error) error, err error) {
	config := h.Options.Config
	journal, err := keep(h, "-journal", s.journal, func(race sim.Source, w io.Writer) error {
		var journals []phase.Journal
		for j, err := range director.Journals(ctx, race, config) {
			if err != nil {
				return err
			}
			// A session comes again when its result has changed.
			journals = append(journals[:j.Number-1], j)
		}
		if strings.EqualFold(filepath.Ext(s.journal), ".csv") {
			return director.WriteLaps(w, journals)
		}
		return printJSON(w, journals)
	})
	if err != nil {
		return nil, err
	}
	forecasts, err := keep(h, "-forecasts", s.forecasts, func(race sim.Source, w io.Writer) error {
		for call, err := range director.Forecasts(ctx, race, config) {
			if err == nil {
				err = json.NewEncoder(w).Encode(call)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, journal(err)
	}
	return func(err error) error { return forecasts(journal(err)) }, nil
}

// keep has read make the contents of a flag's file from a copy of the race.
func keep(h *rig.Rehearsal, flag, path string, read func(sim.Source, io.Writer) error) (finish func(error) error, err error) {
	write, err := h.Create(flag, path)
	if err != nil || path == "" {
		return func(err error) error { return err }, err
	}
	var contents bytes.Buffer
	var wait func() error
	h.Race, wait = alongside(h.Race, func(race sim.Source) error { return read(race, &contents) })
	return func(err error) error {
		if copyErr := wait(); err != nil || copyErr != nil {
			return cmp.Or(err, copyErr)
		}
		return write(func(w io.Writer) error {
			_, err := contents.WriteTo(w)
			return err
		})
	}, nil
}
