package racecontrol

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/director/director/drivers/entrylist"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/phase/league"
)

// entryLists are apart from their sessions, which are read far more often.
func (b *scope) entryLists() docstore.Table[[]league.Entry] {
	return table[[]league.Entry](b, "entries", 0)
}

// league returns the session's entry list, with any points carried to it, and its scoring. It is nil without an entry list.
func (b *scope) league(ctx context.Context) (_ *league.League, err error) {
	if b.session.Entries == 0 {
		return nil, nil
	}
	r := round{session: b.session}
	if r.entries, _, err = getOrZero(ctx, b.entryLists(), b.session.ID); err != nil {
		return nil, err
	}
	r.link, _, err = getOrZero(ctx, b.links(), b.session.ID)
	return r.league(), err
}

func (h *Handler) getEntries(ctx context.Context, c *call, _ none) ([]league.Entry, error) {
	entered, err := c.league(ctx)
	return orEmpty(cmp.Or(entered, &league.League{}).Entries), err
}

// sheetFile is a body that is a spreadsheet's file: CSV, or an Excel workbook. csvFile is a reply in CSV.
type (
	sheetFile []byte
	csvFile   []byte
)

func (h *Handler) downloadEntries(ctx context.Context, c *call, _ none) (csvFile, error) {
	r, err := c.readRound(ctx, c.session.ID)
	if err != nil {
		return nil, err
	}
	entered := r.league()
	if c.flag("after") {
		entered = entered.After(r.evening)
	}
	var file bytes.Buffer
	err = entered.WriteCSV(&file)
	return file.Bytes(), err
}

// putEntries never adds a file's points to those that are carried: one or the other stands.
func (h *Handler) putEntries(ctx context.Context, c *call, in sheetFile) ([]league.Entry, error) {
	read, err := entrylist.Read(bytes.NewReader(in), c.URL.Query().Get("columns"))
	if err != nil {
		return nil, invalid(fmt.Errorf("the entry list: %w", err))
	}
	choice := c.URL.Query().Get("points")
	if !slices.Contains([]string{"", "file", "carried", "ask"}, choice) {
		return nil, refusef(http.StatusBadRequest, "points must be file, carried or ask")
	}
	err = c.editRound(ctx, func(r *round, w *writes) error {
		disputed := r.disputed(read.Entries)
		if disputed != "" && choice == "ask" {
			return refusef(http.StatusConflict, "%s", disputed)
		}
		c.replaceEntries(w, r, read.Entries)
		if choice == "file" || disputed != "" && choice == "" {
			return c.beginSeason(ctx, w, r)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return h.getEntries(ctx, c, none{})
}

// disputed names a driver whose points on a new list are not those that are carried. It returns "" if there
// is none, and for a list that says nothing new: it has no points, or those of the list that it replaces.
func (r *round) disputed(entries []league.Entry) string {
	given := &league.League{Entries: entries}
	samePoints := func(a, b league.Entry) bool { return a.Points == b.Points }
	carried, _ := given.Continuing(r.Carried)
	listed, _ := given.Continuing(r.entries)
	if slices.EqualFunc(entries, listed.Entries, samePoints) || !slices.ContainsFunc(entries, func(e league.Entry) bool { return e.Points != 0 }) {
		return ""
	}
	for i, e := range entries {
		if !samePoints(e, carried.Entries[i]) {
			return fmt.Sprintf("the file gives %s %v points, and the earlier rounds %v", cmp.Or(e.Name, "car "+e.Number), e.Points, carried.Entries[i].Points)
		}
	}
	return ""
}

// readColumns answers for a faulty file too, since another choice of columns may mend it.
func (h *Handler) readColumns(_ context.Context, c *call, in sheetFile) (league.Sheet, error) {
	read, _ := entrylist.Read(bytes.NewReader(in), c.URL.Query().Get("columns")) // putEntries names the fault
	return read, nil
}

func (h *Handler) deleteEntries(ctx context.Context, c *call, _ none) (none, error) {
	return none{}, c.editRound(ctx, func(r *round, w *writes) error {
		c.replaceEntries(w, r, nil)
		return nil
	})
}

// replaceEntries counts as an edit of the session, which is how a live rig hears of it.
func (b *scope) replaceEntries(w *writes, r *round, entries []league.Entry) {
	r.entries, r.session.Entries, r.session.Version = entries, len(entries), r.session.Version+1
	write(w, b.entryLists(), r.session.ID, store.AnyVersion, entries)
}
