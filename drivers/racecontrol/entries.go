package racecontrol

import (
	"bytes"
	"context"
	"fmt"

	"github.com/director/director/drivers/entrylist"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/phase/league"
)

// entryLists are apart from their sessions, which are read far more often.
func (b *scope) entryLists() docstore.Table[[]league.Entry] {
	return table[[]league.Entry](b, "entries", 0)
}

// league returns the session's entry list and points table, or nil if it has no entry list.
func (b *scope) league(ctx context.Context) (*league.League, error) {
	if b.session.Entries == 0 {
		return nil, nil
	}
	entries, _, err := getOrZero(ctx, b.entryLists(), b.session.ID)
	return &league.League{Entries: entries, Points: b.session.Points}, err
}

func (h *Handler) getEntries(ctx context.Context, c *call, _ none) ([]league.Entry, error) {
	entries, _, err := getOrZero(ctx, c.entryLists(), c.session.ID)
	return orEmpty(entries), err
}

// sheetFile is a body that is a spreadsheet's file: CSV, or an Excel workbook.
type sheetFile []byte

func (h *Handler) putEntries(ctx context.Context, c *call, in sheetFile) ([]league.Entry, error) {
	read, err := entrylist.Read(bytes.NewReader(in), c.URL.Query().Get("columns"))
	if err != nil {
		return nil, invalid(fmt.Errorf("the entry list: %w", err))
	}
	return orEmpty(read.Entries), c.replaceEntries(ctx, read.Entries)
}

// readColumns answers for a faulty file too, since another choice of columns may mend it.
func (h *Handler) readColumns(_ context.Context, c *call, in sheetFile) (league.Sheet, error) {
	read, _ := entrylist.Read(bytes.NewReader(in), c.URL.Query().Get("columns")) // putEntries names the fault
	return read, nil
}

func (h *Handler) deleteEntries(ctx context.Context, c *call, _ none) (none, error) {
	return none{}, c.replaceEntries(ctx, nil)
}

// replaceEntries counts as an edit of the session, which is how a live rig hears of it.
func (b *scope) replaceEntries(ctx context.Context, entries []league.Entry) error {
	return b.edit(ctx, func(s *api.Session, w *writes) error {
		s.Entries, s.Version = len(entries), s.Version+1
		write(w, b.entryLists(), s.ID, store.AnyVersion, entries)
		return nil
	})
}
