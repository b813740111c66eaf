package racecontrol

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
)

func (b *scope) broadcasts() docstore.Table[api.Broadcast] {
	return sessionTable[api.Broadcast](b, "broadcast", 0)
}

// keepBroadcast opens the lease holder's broadcast, or adds a new brief's drivers to it.
func (b *scope) keepBroadcast(ctx context.Context, st *state, w *writes, brief *planner.Brief) error {
	l := &st.Lease
	if l.Broadcast == "" {
		l.Broadcast = b.h.newID("bct")
	}
	entered, err := b.league(ctx)
	if err != nil {
		return err
	}
	kept, version, err := getOrZero(ctx, b.broadcasts(), l.Broadcast)
	if version == 0 {
		kept = api.Broadcast{ID: l.Broadcast, Rig: l.DisplayName, Demo: l.Demo, StartedAt: time.Now().UTC()}
	}
	kept.EndedAt, st.Raced = time.Time{}, st.Raced || !l.Demo
	wire.Describe(&kept, entered.Apply(brief.Session))
	tidyNames(kept.Names)
	write(w, b.broadcasts(), kept.ID, version, kept)
	return err
}

func tidyNames(names map[string]string) {
	for number, name := range names {
		names[number] = text.Line(name, maxName)
	}
}

// endBroadcast notes when the lease holder stopped, which is no later than its lease lapsed.
func (b *scope) endBroadcast(ctx context.Context, st *state, w *writes) error {
	kept, version, err := getOrZero(ctx, b.broadcasts(), st.Lease.Broadcast)
	if version > 0 {
		if kept.EndedAt = time.Now().UTC(); st.Lease.ExpiresAt.Before(kept.EndedAt) {
			kept.EndedAt = st.Lease.ExpiresAt
		}
		write(w, b.broadcasts(), kept.ID, version, kept)
	}
	return err
}

// admitUpload returns the stored broadcast that an upload names. One that the server never saw,
// because it was down throughout, is added, unless another rig was directing the session meanwhile.
func (b *scope) admitUpload(ctx context.Context, given api.Broadcast) (admitted api.Broadcast, err error) {
	err = invalid(fits("the broadcast's id", given.ID, maxName), fits("the rig's name", given.Rig, maxName),
		fits("the track's name", given.Track, maxName), atMost("names", len(given.Names), 2*timing.MaxCars),
		atMost("accounts", len(given.Accounts), 2*timing.MaxCars))
	if err != nil {
		return admitted, err
	}
	tidyNames(given.Names)
	_, err = b.change(ctx, func(st *state, w *writes) error {
		all, err := b.broadcasts().List(ctx, store.Query{})
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(all, func(o api.Broadcast) bool { return o.ID == given.ID }); at >= 0 {
			admitted = all[at]
			return errUnchanged
		}
		for _, other := range all {
			if end := cmp.Or(other.EndedAt, st.Lease.ExpiresAt); !given.Demo && !other.Demo && given.StartedAt.Before(end) && other.StartedAt.Before(given.EndedAt) {
				return refusef(http.StatusConflict, "%s was directing the session at that time", other.Rig)
			}
		}
		admitted, st.Raced = given, st.Raced || !given.Demo
		write(w, b.broadcasts(), given.ID, 0, given)
		return nil
	})
	return admitted, err
}

// listBroadcasts lists the latest first.
func (h *Handler) listBroadcasts(ctx context.Context, c *call, _ none) ([]api.Broadcast, error) {
	all, err := c.broadcasts().List(ctx, store.Query{Descending: true})
	slices.SortStableFunc(all, func(a, b api.Broadcast) int { return b.StartedAt.Compare(a.StartedAt) })
	return orEmpty(all), err
}
