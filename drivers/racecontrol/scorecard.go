package racecontrol

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/sequence"
)

// scoredSequences is about a day's racing.
const scoredSequences = 10_000

// scorecards and reportPages are what rigs sent, by broadcast. A result is kept for good.
func (b *scope) scorecards() docstore.Table[scorecard.Scorecard] {
	return sessionTable[scorecard.Scorecard](b, "scorecard", 0)
}

func (b *scope) reportPages() docstore.Table[string] {
	return sessionTable[string](b, "report", b.h.opts.Retention)
}

// getScorecard prefers a rig's own scorecard, since only the rig saw the race.
func (h *Handler) getScorecard(ctx context.Context, c *call, _ none) (view api.ScorecardView, err error) {
	all, err := h.listBroadcasts(ctx, c, none{})
	if err != nil {
		return view, err
	}
	if id := c.URL.Query().Get("broadcast"); id == "" {
		view.Broadcast, err = c.mainBroadcast(ctx, all)
	} else if at := slices.IndexFunc(all, func(b api.Broadcast) bool { return b.ID == id }); at >= 0 {
		view.Broadcast = all[at]
	} else {
		err = refusef(http.StatusNotFound, "the session has no such broadcast")
	}
	if err != nil {
		return view, err
	}
	if view.Scorecard, _, err = c.scorecards().Get(ctx, view.Broadcast.ID); errors.Is(err, store.ErrNotFound) {
		view.Scorecard, err = c.scoreHistory(ctx, view.Broadcast)
	}
	for _, f := range view.Scorecard.Figures() {
		view.Figures = append(view.Figures, api.Figure(f))
	}
	_, missing := h.store.Get(ctx, c.reportPages().Key(view.Broadcast.ID))
	view.HasReport = missing == nil
	return view, err
}

// mainBroadcast is the real one with the most airtime among those that a rig scored, or none.
func (b *scope) mainBroadcast(ctx context.Context, all []api.Broadcast) (main api.Broadcast, err error) {
	longest := -1.0
	for _, candidate := range all {
		card, version, err := getOrZero(ctx, b.scorecards(), candidate.ID)
		if err != nil {
			return main, err
		}
		if version > 0 && !candidate.Demo && card.AirtimeSec > longest {
			main, longest = candidate, card.AirtimeSec
		}
	}
	return main, nil
}

// scoreHistory scores one broadcast's records, or with the zero Broadcast all that are real.
func (b *scope) scoreHistory(ctx context.Context, of api.Broadcast) (scorecard.Scorecard, error) {
	records, err := b.records(of.Demo).List(ctx, store.Query{Descending: true, Limit: scoredSequences})
	var history []sequence.Aired
	for _, r := range slices.Backward(records) {
		if of.ID == "" || r.Broadcast == of.ID {
			history = append(history, r.Aired)
		}
	}
	return scorecard.Of(history), err
}

func (h *Handler) getReportPage(ctx context.Context, c *call, _ none) (api.ReportPage, error) {
	page, _, err := c.reportPages().Get(ctx, c.PathValue("broadcastId"))
	if errors.Is(err, store.ErrNotFound) {
		err = refusef(http.StatusNotFound, "there is no report of that broadcast; a rig sends one when it stops")
	}
	return api.ReportPage{HTML: page}, err
}
