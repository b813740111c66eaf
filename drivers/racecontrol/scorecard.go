package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/phase"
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
	var official *phase.Result
	if id := c.URL.Query().Get("broadcast"); id == "" {
		if view.Broadcast, view.Airtime, err = c.mainBroadcast(ctx, all); err == nil {
			official, err = c.officialResult(ctx)
		}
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
	if view.Result = cmp.Or(official, view.Result); view.Airtime == nil && view.Race != nil {
		view.Airtime = view.Race.Cars
	}
	for _, f := range view.Scorecard.Figures() {
		view.Figures = append(view.Figures, api.Figure(f))
	}
	_, missing := h.store.Get(ctx, c.reportPages().Key(view.Broadcast.ID))
	view.HasReport = missing == nil
	return view, err
}

// mainBroadcast is the real one that got furthest with a race, and of those the latest, or none. The list is latest first.
// It also adds up the airtime of that night's broadcasts.
func (b *scope) mainBroadcast(ctx context.Context, all []api.Broadcast) (main api.Broadcast, airtime []scorecard.CarShare, err error) {
	cards, furthest := make([]scorecard.Scorecard, len(all)), -1
	for i, candidate := range all {
		if candidate.Demo {
			continue
		}
		var version int64
		if cards[i], version, err = getOrZero(ctx, b.scorecards(), candidate.ID); err != nil {
			return main, nil, err
		}
		if reached := progress(cards[i].Result); version > 0 && reached > furthest {
			main, furthest = candidate, reached
		}
	}
	total := 0.0
	for i, other := range all {
		if cards[i].Race == nil || !sameNight(main, other) {
			continue
		}
		for _, car := range cards[i].Race.Cars {
			total += car.Seconds
			if at := slices.IndexFunc(airtime, func(o scorecard.CarShare) bool { return o.Number == car.Number }); at >= 0 {
				airtime[at].Seconds += car.Seconds
			} else {
				airtime = append(airtime, car)
			}
		}
	}
	for i := range airtime {
		airtime[i].Share = 100 * airtime[i].Seconds / max(total, 1)
	}
	return main, airtime, nil
}

func progress(r *phase.Result) int {
	switch {
	case r == nil || !r.Type.IsRace():
		return 0
	case !r.Stage.Flagged():
		return 1
	}
	return 2
}

func sameNight(a, b api.Broadcast) bool {
	if b.StartedAt.Before(a.StartedAt) {
		a, b = b, a
	}
	return b.StartedAt.Sub(cmp.Or(a.EndedAt, a.StartedAt)) < nightGap
}

// officialResult returns that of the last race that scores, with every ruling made since, or nil.
func (b *scope) officialResult(ctx context.Context) (*phase.Result, error) {
	evening, _, err := getOrZero(ctx, b.evenings(), b.session.ID)
	for at, s := range slices.Backward(evening) {
		if s.Session.Type.IsRace() && s.Flagged() && !evening.Void(at) {
			return s.Result(), nil
		}
	}
	return nil, err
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
