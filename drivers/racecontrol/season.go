package racecontrol

import (
	"context"
	"slices"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/phase/league"
)

// A link is a session's place in its season. Only a new copy can follow a session, so links form no cycle.
//
// Every change to a session, its entry list or its results also writes its link at the version that was read, together
// with the points that later rounds then start from. So a season is never half corrected, and a rig reads no earlier round.
type link struct {
	Follows string   `json:"follows,omitempty"`
	Next    []string `json:"next,omitempty"`
	// Deleted are the rounds that stood between Follows and this one.
	Deleted []scored `json:"deleted,omitempty"`
	// Carried are the totals of everyone in the season before this round.
	Carried []league.Entry `json:"carried,omitempty"`
}

// scored is all that a round adds to its season.
type scored struct {
	League  *league.League `json:"league,omitempty"`
	Evening league.Evening `json:"evening,omitempty"`
}

// after returns the season's totals once the round is added. A driver who has left the list keeps theirs, for a return.
func (s scored) after(carried []league.Entry) (totals []league.Entry) {
	entered, absent := s.League.Continuing(carried)
	if entered != nil {
		totals = entered.After(s.Evening).Entries
	}
	absent = slices.DeleteFunc(slices.Clone(absent), func(e league.Entry) bool { return e.Points == 0 && e.Results == "" })
	totals = slices.Concat(totals, absent)
	for i := range totals {
		// These points stand even if a rig brings this evening to the next round, where it is left out.
		totals[i].Includes = ""
	}
	return totals[:min(len(totals), 2*league.MaxEntries)]
}

func (b *scope) links() docstore.Table[link] { return table[link](b, "link", 0) }

func (b *scope) evenings() docstore.Table[league.Evening] {
	return table[league.Evening](b, "evening", 0)
}

// A round is a session with all that its points depend on.
type round struct {
	link
	session api.Session
	entries []league.Entry
	evening league.Evening

	linkVersion, sessionVersion int64
}

// readRound reads the link first, so that its version vouches for the rest.
func (b *scope) readRound(ctx context.Context, id string) (r *round, err error) {
	r = &round{}
	if r.link, r.linkVersion, err = getOrZero(ctx, b.links(), id); err != nil {
		return nil, err
	}
	if r.session, r.sessionVersion, err = getOrZero(ctx, b.sessions(), id); err != nil {
		return nil, err
	}
	if r.sessionVersion == 0 || r.session.Status == statusDeleted {
		return nil, errNoSession()
	}
	if r.entries, _, err = getOrZero(ctx, b.entryLists(), id); err != nil {
		return nil, err
	}
	r.evening, _, err = getOrZero(ctx, b.evenings(), id)
	return r, err
}

func (r *round) scored() scored {
	if len(r.entries) == 0 {
		return scored{}
	}
	return scored{&league.League{Entries: r.entries, Points: r.session.Points, Scoring: r.session.Scoring}, r.evening}
}

// league returns the league that the round begins with, or nil if it has no entry list.
func (r *round) league() *league.League {
	entered, _ := r.scored().League.Continuing(r.Carried)
	return entered
}

// keepRound writes a round's link, and gives later rounds the points that they now start from.
// That counts as an edit of each, which is how a live rig hears of it.
func (b *scope) keepRound(ctx context.Context, w *writes, r *round) error {
	write(w, b.links(), r.session.ID, r.linkVersion, r.link)
	for _, id := range r.Next {
		next, err := b.readRound(ctx, id)
		if err != nil {
			return b.unlessOvertaken(ctx, r, err)
		}
		totals := r.scored().after(r.Carried)
		for _, deleted := range next.Deleted {
			totals = deleted.after(totals)
		}
		if slices.Equal(totals, next.Carried) {
			continue
		}
		next.Carried = totals
		next.session.Version++
		write(w, b.sessions(), id, next.sessionVersion, next.session)
		if err := b.keepRound(ctx, w, next); err != nil {
			return err
		}
	}
	return nil
}

// unlessOvertaken turns a failure to read a round's neighbour into a conflict, if the neighbour was deleted meanwhile.
func (b *scope) unlessOvertaken(ctx context.Context, r *round, err error) error {
	if _, version, failed := b.links().Get(ctx, r.session.ID); failed == nil && version != r.linkVersion {
		return store.ErrConflict
	}
	return err
}

// replaceNext takes a round out of those that follow its predecessor, and puts others in its place.
func (b *scope) replaceNext(ctx context.Context, w *writes, r *round, others []string) error {
	if r.Follows == "" {
		return nil
	}
	before, version, err := getOrZero(ctx, b.links(), r.Follows)
	before.Next = append(slices.DeleteFunc(before.Next, func(id string) bool { return id == r.session.ID }), others...)
	write(w, b.links(), r.Follows, version, before)
	return err
}

// beginSeason makes a round start from the points on its own entry list.
func (b *scope) beginSeason(ctx context.Context, w *writes, r *round) error {
	err := b.replaceNext(ctx, w, r, nil)
	r.link = link{Next: r.Next}
	return err
}

func (h *Handler) deleteCarried(ctx context.Context, c *call, _ none) (none, error) {
	return none{}, c.editRound(ctx, func(r *round, w *writes) error {
		r.session.Version++
		return c.beginSeason(ctx, w, r)
	})
}

// leaveSeason closes the season up around a round that is being deleted. Later rounds keep its points, and still follow earlier ones.
func (b *scope) leaveSeason(ctx context.Context, w *writes, r *round) error {
	for _, id := range r.Next {
		next, version, err := getOrZero(ctx, b.links(), id)
		if err != nil {
			return err
		}
		if next.Follows, next.Deleted = r.Follows, slices.Concat(r.Deleted, []scored{r.scored()}, next.Deleted); r.Follows == "" {
			next.Deleted = nil
		}
		write(w, b.links(), id, version, next)
	}
	graves := b.links()
	graves.TTL = passingLife
	write(w, graves, r.session.ID, r.linkVersion, link{})
	return b.replaceNext(ctx, w, r, r.Next)
}
