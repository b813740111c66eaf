package racecontrol

import (
	"context"
	"errors"

	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/sequence"
)

// An unsummed session has history that its lessons do not count yet. Summing reads the whole
// history, so an upload only leaves this mark, and the sum is made when it is wanted.
type unsummed struct {
	Center  string `json:"center"`
	Session string `json:"session"`
}

func (h *Handler) unsummed() docstore.Table[unsummed] {
	return docstore.Table[unsummed]{Store: h.store, Kind: "unsummed"}
}

// sumUp brings the lessons of every marked session up to date.
func (h *Handler) sumUp(ctx context.Context) error {
	marks, err := h.unsummed().List(ctx, store.Query{})
	for _, mark := range marks {
		err = errors.Join(err, h.sumUpOne(ctx, mark))
	}
	return err
}

func (h *Handler) sumUpOne(ctx context.Context, mark unsummed) error {
	_, version, err := getOrZero(ctx, h.unsummed(), mark.Session)
	if err != nil || version == 0 {
		return err
	}
	if err := (docstore.History{Store: h.store, Center: mark.Center, Session: mark.Session}).Conclude(ctx); err != nil {
		return err
	}
	// A mark that an upload has renewed meanwhile stays.
	err = h.store.Delete(ctx, h.unsummed().Key(mark.Session), version)
	if errors.Is(err, store.ErrConflict) || errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// lessons says how each template fared in the centre's recent broadcasts.
func (b *scope) lessons(ctx context.Context) ([]sequence.Lesson, error) {
	if err := b.h.sumUp(ctx); err != nil {
		b.h.opts.Logger.Warn("some history is not in the lessons yet", "cause", err)
	}
	return b.history(false).Lessons(ctx)
}

// conclude closes the session's executor and keeps what its real broadcasts teach.
func (b *scope) conclude(ctx context.Context) {
	b.h.released(b.h.executors.Release(b.executorKey()))
	if err := b.history(false).Conclude(context.WithoutCancel(ctx)); err != nil {
		b.h.opts.Logger.Warn("a broadcast's lessons were not kept", "session", b.session.ID, "cause", err)
	}
}

func (h *Handler) getLessons(ctx context.Context, c *call, _ none) ([]sequence.Lesson, error) {
	lessons, err := c.lessons(ctx)
	return orEmpty(lessons), err
}
