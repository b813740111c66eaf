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

// edit is -highlights. It prints the edit and writes its cut list.
func (s *settings) edit(ctx context.Context, h *rig.Rehearsal, read func(error) error, out io.Writer) error {
	edit, err := director.Highlights(ctx, h.Race, s.highlights, h.Options)
	if err = read(err); errors.Is(err, director.ErrNoHighlights) {
		err = fmt.Errorf("%s: %w", s.race, err)
	}
	if err == nil {
		err = h.WriteEdit(edit)
	}
	if err = errors.Join(err, h.Close()); err != nil {
		return err
	}
	if s.json {
		return printJSON(out, edit)
	}
	_, err = fmt.Fprintln(out, strings.Join(rig.DescribeEdit(edit, s.highlights), "\n"))
	return err
}
