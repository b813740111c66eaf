package racecontrol

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// nightGap is the least pause between two race nights.
const nightGap = 12 * time.Hour

// lastNight returns the index at which the latest night with a race begins. A session's id is the time at which it began.
func lastNight(e league.Evening) (first int) {
	night := 0
	for at, s := range e {
		if at > 0 && float64(s.ID-e[at-1].ID)/1000 > nightGap.Seconds()+e[at-1].Session.TotalTimeSec {
			night = at
		}
		if s.Session.Type.IsRace() {
			first = night
		}
	}
	return first
}

// keepEvening adds the writes that merge a rig's sessions into the stored evening. It leaves out those whose points would count twice,
// and reports whether there were any: an earlier night's, once a new night has a race, and those that the round before has too.
func (b *scope) keepEvening(ctx context.Context, w *writes, sent league.Evening) (leftOut bool, err error) {
	r, err := b.readRound(ctx, b.session.ID)
	if err != nil {
		return false, err
	}
	before, _, err := getOrZero(ctx, b.evenings(), r.Follows)
	if err != nil {
		return false, err
	}
	known, merged := r.evening, r.evening.Merge(sent)
	night := lastNight(merged)
	if night > 0 && includes(r.league(), merged[:night]) {
		night = 0
	}
	newNight := night > 0 && (len(known) == 0 || known[lastNight(known)].ID < merged[night].ID)
	for at := range merged {
		s := &merged[at]
		unknown, counted := known.Find(s.ID) < 0, before.Find(s.ID)
		if !s.LeftOut && (at < night && (newNight || unknown) || unknown && counted >= 0 && before[counted].Session == s.Session && !before[counted].LeftOut) {
			s.LeftOut, s.EditedAt, leftOut = true, max(time.Now().UnixMilli(), s.EditedAt+1), true
		}
	}
	return leftOut, b.writeEvening(ctx, w, r, merged)
}

// includes reports whether a league's list was made from an evening, which then counts once by itself.
func includes(l *league.League, e league.Evening) bool {
	before := func(e league.Evening) (points []float64) {
		for _, row := range l.Table(e) {
			points = append(points, row.PointsBefore)
		}
		slices.Sort(points)
		return points
	}
	return !slices.Equal(before(e), before(nil))
}

func (b *scope) writeEvening(ctx context.Context, w *writes, r *round, e league.Evening) error {
	if err := invalid(e.Validate()); err != nil {
		return err
	}
	r.evening = e
	write(w, b.evenings(), r.session.ID, store.AnyVersion, e)
	return b.keepRound(ctx, w, r)
}

// withoutResumed drops the last session from a rig that has yet to be given the evening, if it could be the stored last one
// under a new id. The rig decides that once it has the evening, and sends its session again.
func withoutResumed(sent, stored league.Evening) league.Evening {
	if len(sent) == 0 || len(stored) == 0 {
		return sent
	}
	last := sent[len(sent)-1]
	if stored.Find(last.ID) < 0 && (timing.Session{Session: last.Session}).Continues(timing.Session{Session: stored[len(stored)-1].Session}) {
		return sent[:len(sent)-1]
	}
	return sent
}

// nightWarnings says what became of an earlier night's races.
func nightWarnings(e league.Evening) []string {
	for _, s := range e[:lastNight(e)] {
		if s.LeftOut && s.Flagged() && s.Session.Type.IsRace() {
			return []string{"this session was also raced on an earlier night, which is left out of the points; " +
				"count it again under Results, or make a copy of the session for each round"}
		}
	}
	return nil
}

func roundOf(s *api.Session) api.Round {
	return api.Round{ID: s.ID, Name: s.Name, RaceDate: s.RaceDate}
}

func (h *Handler) listRounds(ctx context.Context, c *call, _ none) ([]api.Round, error) {
	sessions, err := c.sessions().List(ctx, store.Query{Descending: true, Limit: maxItems})
	rounds := []api.Round{}
	for _, s := range sessions {
		if s.Status != statusDeleted {
			rounds = append(rounds, roundOf(&s))
		}
	}
	return rounds, err
}

func (h *Handler) getResults(ctx context.Context, c *call, _ none) (api.Results, error) {
	r, err := c.readRound(ctx, c.session.ID)
	if err != nil {
		return api.Results{}, err
	}
	before, _, err := getOrZero(ctx, c.sessions(), r.Follows)
	table := r.league().Table(r.evening)
	results := api.Results{
		Round: roundOf(&r.session), Sessions: []api.Result{}, Drivers: orEmpty(table), Teams: orEmpty(league.Teams(table)),
		Carried: r.Follows != "" || len(r.Carried) > 0, Follows: roundOf(&before),
	}
	for at, s := range r.evening {
		results.Sessions = append(results.Sessions, api.Result{
			ID: s.ID, Name: r.evening.Name(at), Result: s.Result(), Rulings: s.Rulings, LeftOut: s.LeftOut, Void: r.evening.Void(at),
		})
	}
	return results, err
}

// amendResults also serves a session that is closed, since stewards may rule days later.
func (h *Handler) amendResults(ctx context.Context, c *call, in league.Amendment) (api.Results, error) {
	edits := in.Name != nil || in.LeftOut != nil
	if edits && !directs(&c.user) {
		return api.Results{}, refusef(http.StatusForbidden, "a steward can only make and undo rulings")
	}
	if !edits && in.Ruling == nil && in.Undo == 0 {
		return api.Results{}, refusef(http.StatusBadRequest, "an amendment needs a ruling, undo, name or leftOut")
	}
	_, err := c.change(ctx, func(st *state, w *writes) error {
		r, err := c.readRound(ctx, c.session.ID)
		if err != nil {
			return err
		}
		st.Amendments++
		amended, err := r.evening.Amend(in, time.Now().UnixMilli())
		return cmp.Or(invalid(err), c.writeEvening(ctx, w, r, amended))
	})
	if err != nil {
		return api.Results{}, err
	}
	return h.getResults(ctx, c, none{})
}

// adoptScoring gives a session that has an entry list whatever scoring a rig brings and it lacks,
// since the rig will use that on air.
func (b *scope) adoptScoring(ctx context.Context, rigs *league.League) error {
	if rigs == nil || b.session.Entries == 0 {
		return nil
	}
	return b.edit(ctx, func(s *api.Session, _ *writes) error {
		ours := director.Config{Setup: sequence.Setup{League: &league.League{Points: s.Points, Scoring: s.Scoring}}}
		both := ours.Over(director.Config{Setup: sequence.Setup{League: rigs}}).League
		if slices.Equal(both.Points, s.Points) && fingerprint(both.Scoring) == fingerprint(s.Scoring) {
			return errUnchanged
		}
		s.Points, s.Scoring, s.Version = both.Points, both.Scoring, s.Version+1
		return nil
	})
}
