package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/director/director"
	"github.com/director/director/drivers/rig"
)

// edit is -highlights. It prints the edits and writes their cut list.
func (s *settings) edit(ctx context.Context, h *rig.Rehearsal, read func(error) error, out io.Writer) error {
	edits, err := director.Edits(ctx, h.Race, s.highlights, h.Options, s.rig.Cars()...)
	if err = read(err); errors.Is(err, director.ErrNoHighlights) {
		err = fmt.Errorf("%s: %w", s.race, err)
	}
	if err == nil {
		err = h.WriteEdit(edits...)
	}
	if err = errors.Join(err, h.Close()); err != nil {
		return err
	}
	for _, edit := range edits {
		if s.json {
			err = printJSON(out, edit)
		} else {
			_, err = fmt.Fprint(out, strings.Join(rig.DescribeEdit(edit, s.highlights), "\n"), "\n\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
