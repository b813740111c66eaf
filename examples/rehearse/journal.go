package main

import (
	"cmp"
	"context"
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

// keepJournal is -journal. The function that it returns takes the outcome of reading the race, and writes the file if that went well.
func (s *settings) keepJournal(ctx context.Context, h *rig.Rehearsal) (finish func(error) error, err error) {
	write, err := h.Create("-journal", s.journal)
	if err != nil || s.journal == "" {
		return func(err error) error { return err }, err
	}
	var journals []phase.Journal
	var wait func() error
	config := h.Options.Config
	h.Race, wait = alongside(h.Race, func(race sim.Source) error {
		for j, err := range director.Journals(ctx, race, config) {
			if err != nil {
				return err
			}
			// A session comes again when its result has changed.
			journals = append(journals[:j.Number-1], j)
		}
		return nil
	})
	return func(err error) error {
		if copyErr := wait(); err != nil || copyErr != nil {
			return cmp.Or(err, copyErr)
		}
		return write(func(w io.Writer) error {
			if strings.EqualFold(filepath.Ext(s.journal), ".csv") {
				return director.WriteLaps(w, journals)
			}
			return printJSON(w, journals)
		})
	}, nil
}
