package racecontrol

import (
	"context"
	"slices"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/internal/text"
)

// repeatHeader names a request, so that sending it again makes nothing twice.
const repeatHeader = "Idempotency-Key"

// A creation is what came of a request that had a repeatHeader.
type creation struct {
	Session string `json:"session"`
	// Request is the fingerprint of the body that was last applied.
	Request string `json:"request"`
}

func (b *scope) creations() docstore.Table[creation] {
	return table[creation](b, "creation", passingLife)
}

// createSession answers a repeated request with the session that the first made. If the
// caller changed something before trying again, that is applied to the same session.
func (h *Handler) createSession(ctx context.Context, c *call, in api.NewSession) (api.SessionView, error) {
	key, request := c.Header.Get(repeatHeader), fingerprint(in)
	name := fingerprint(c.user.UserID, key)
	err := retrying(func() error {
		earlier, version, err := getOrZero(ctx, c.creations(), name)
		if err != nil {
			return err
		}
		if c.session, _, err = getOrZero(ctx, c.sessions(), earlier.Session); err != nil {
			return err
		}
		switch {
		case c.session.ID == "" || c.session.Status == statusDeleted:
			w := h.writes()
			if err := c.makeSession(ctx, w, in); err != nil {
				return err
			}
			if key != "" {
				// Of two requests that race, this write lets one through.
				write(w, c.creations(), name, version, creation{c.session.ID, request})
			}
			return w.commit(ctx)
		case earlier.Request == request:
			return nil
		}
		return c.edit(ctx, func(s *api.Session, w *writes) error {
			write(w, c.creations(), name, store.AnyVersion, creation{s.ID, request})
			edit := in.SessionEdit
			edit.Version = s.Version
			return applyEdit(&edit, s)
		})
	})
	if err != nil {
		return api.SessionView{}, err
	}
	return h.getSession(ctx, c, none{})
}

// makeSession adds the writes of a new session, which becomes the scope's.
func (b *scope) makeSession(ctx context.Context, w *writes, in api.NewSession) error {
	const suffix = " (copy)"
	id := b.h.newID("ses")
	var s api.Session
	if in.CopyOf != "" {
		last, err := b.readRound(ctx, in.CopyOf)
		if err != nil {
			return err
		}
		last.Next = append(last.Next, id)
		write(w, b.links(), in.CopyOf, last.linkVersion, last.link)
		write(w, b.links(), id, 0, link{Follows: in.CopyOf, Carried: last.scored().after(last.Carried)})
		write(w, b.entryLists(), id, 0, last.entries)
		s = last.session
		s.Name, s.RaceDate, s.Drivers, s.Entries = text.Line(s.Name, maxName-len(suffix))+suffix, "", slices.Clone(s.Drivers), len(last.entries)
	}
	s.ID, s.CenterID, s.Status, s.CreatedAt, s.Version = id, b.center.ID, statusPlanned, time.Now().UTC(), 0
	if in.Version = 0; in.Summary != nil {
		// A new session has no words that could be replaced unread.
		s.Summary = ""
	}
	if err := applyEdit(&in.SessionEdit, &s); err != nil {
		return err
	}
	b.session = s
	write(w, b.sessions(), id, 0, s)
	return nil
}
