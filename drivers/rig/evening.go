package rig

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/phase/league"
)

// watchLeagueEvery is how soon a league that came from a server reaches the report and the standings.
const watchLeagueEvery = 2 * time.Second

// joinEvening has a simulator's broadcast go on with the evening that is remembered. Any other has an evening of its own.
func (b *broadcast) joinEvening(o *director.Options) {
	if o.OnEvening = b.score.Evening; b.live {
		o.Evening, o.OnEvening = b.evening.begin(b.settings), b.rememberEvening()
	}
	b.score.Evening(o.Evening)
	b.useLeague(o.Config.League, b.settings)
}

// rememberEvening returns the Director's OnEvening. A session that is first seen in a saved replay is no part of the evening.
func (b *broadcast) rememberEvening() func(league.Evening) {
	replayed := map[int64]bool{}
	return func(e league.Evening) {
		b.score.Evening(e)
		if n := len(e); n > 0 && !replayed[e[n-1].ID] && b.evening.evening().Find(e[n-1].ID) < 0 && b.savedReplayIsOpen() {
			replayed[e[n-1].ID] = true
			// The loop is held until this returns. Nothing can be wrong with the amendment.
			go func() { _ = b.director.Amend(league.Amendment{Session: e[n-1].ID, LeftOut: new(true)}) }()
		}
		b.evening.set(slices.DeleteFunc(slices.Clone(e), func(s league.Session) bool { return replayed[s.ID] }))
	}
}

func (b *broadcast) useLeague(l *league.League, set *Settings) {
	if b.score.League(l); b.live {
		b.evening.setLeague(l, set.Entries)
	}
}

func (b *broadcast) watchLeague(ctx context.Context) {
	if b.settings.Server != "" {
		every(ctx, watchLeagueEvery, func() { b.useLeague(b.director.Glance().League, b.settings) })
	}
}

// endEvening makes the broadcast after this one begin a new evening.
func (b *broadcast) endEvening() {
	timed := slices.ContainsFunc(b.director.Glance().Health, func(h director.Health) bool { return h.Name == "timing" && h.OK })
	b.evening.end(b.live && timed)
}

// eveningState is what the set-up page says of the evening.
type eveningState struct {
	Sessions []string `json:"sessions"`
	// Date is that of the standings on offer, and File where they are written. Both are empty while there are none.
	Date string `json:"date,omitempty"`
	File string `json:"file,omitempty"`
}

func (m *eveningMemory) state() (state eveningState) {
	e := m.evening()
	for at := range e {
		if !e[at].LeftOut {
			state.Sessions = append(state.Sessions, e.Name(at))
		}
	}
	if s := m.get().Standings; s.Of != 0 {
		state.Date, state.File = s.date(), filepath.Join(m.home, standingsFolder, s.File)
	}
	return state
}

// describeEvening words what a restart has kept, or returns "".
func describeEvening(state eveningState) string {
	if len(state.Sessions) == 0 {
		return ""
	}
	return "The evening goes on from " + strings.Join(state.Sessions, ", ") + ". The set-up page can start a new one."
}

func (s *setup) serveStandings(w http.ResponseWriter, _ *http.Request) {
	kept := s.rig.evening.get().Standings
	if kept.Of == 0 {
		http.Error(w, "there are no standings yet; they need an entry list, a points table and a finished race in a simulator", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="standings-`+kept.date()+`.csv"`)
	fmt.Fprint(w, kept.CSV)
}

// newEvening forgets the sessions so far. Their standings stay on offer.
func (s *setup) newEvening(*http.Request, []byte) (string, error) {
	b := s.rig.live.Load()
	switch {
	case b.settings.Server != "":
		return "", errors.New("the evening belongs to the session in Race Control; start the rig with another session")
	case b.live && b.underWay() && !b.director.Glance().Race.Stage.Flagged():
		return "", errors.New("a session is under way; wait for its flag, or leave the earlier sessions out on the desk")
	case !b.live:
		b.evening.end(false)
		b.evening.begin(s.rig.settings.Load())
		return "A new evening has begun.", nil
	}
	b.endEvening()
	return "A new evening has begun.", s.rig.restart()
}
