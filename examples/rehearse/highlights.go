package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/director/director"
	"github.com/director/director/examples/internal/cli"
)

// edit is -highlights. It prints the edit and writes its cut list.
func (s *settings) edit(ctx context.Context, race *saver, opts *director.Options, cuts *cli.Output, out io.Writer) error {
	edit, err := director.Highlights(ctx, race, s.highlights, opts)
	if errors.Is(err, director.ErrNoHighlights) {
		err = fmt.Errorf("%s: %w", s.race, err)
	}
	if err = errors.Join(err, race.finish()); err != nil {
		return err
	}
	if err := cuts.WriteEdit(edit); err != nil {
		return err
	}
	if s.json {
		return printJSON(out, edit)
	}
	cli.PrintEdit(out, edit, s.highlights)
	return nil
}
