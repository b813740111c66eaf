package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/phase/league"
)

// A session's statuses. A deleted one is kept for a day, to tell the original client to stop.
const statusPlanned, statusActive, statusCompleted, statusCanceled, statusDeleted = "planned", "active", "completed", "canceled", "deleted"

const maxSegments = 50

const simIRacing, simACC = "iracing", "acc"

// over reports whether a person has closed the session, which then admits no rig.
func over(s *api.Session) bool { return s.Status != statusPlanned && s.Status != statusActive }

func applyEdit(in *api.SessionEdit, s *api.Session) error {
	before := s.Summary
	set(&s.Name, in.Name)
	set(&s.RaceDate, in.RaceDate)
	set(&s.Simulator, in.Simulator)
	set(&s.Points, (*[]float64)(in.Points))
	set(&s.Scoring, in.Scoring)
	set(&s.Segments, in.Segments)
	set(&s.Summary, in.Summary)
	set(&s.Status, in.Status)
	set(&s.Drivers, in.Drivers)
	set(&s.Style, in.Style)
	s.Name, s.Summary, s.Status = strings.TrimSpace(s.Name), prose(s.Summary), strings.ToLower(strings.TrimSpace(s.Status))
	faults := []error{required("name", s.Name, maxName), fits("summary", s.Summary, maxProse), tidyDrivers(s.Drivers), tidyStyle(&s.Style)}
	s.RaceDate, s.Simulator = strings.TrimSpace(s.RaceDate), strings.ToLower(strings.TrimSpace(s.Simulator))
	if _, err := time.Parse(time.DateOnly, s.RaceDate); err != nil && s.RaceDate != "" {
		faults = append(faults, errors.New("the race date must be a day written as 2027-03-19"))
	}
	if !slices.Contains([]string{"", simIRacing, simACC}, s.Simulator) {
		faults = append(faults, fmt.Errorf("the simulator must be %s or %s", simIRacing, simACC))
	}
	faults = append(faults, (&league.League{Points: s.Points, Scoring: s.Scoring}).Validate(), atMost("segments", len(s.Segments), maxSegments))
	for _, segment := range s.Segments {
		faults = append(faults, segment.Validate())
	}
	if statuses := []string{statusPlanned, statusActive, statusCompleted, statusCanceled}; !slices.Contains(statuses, s.Status) {
		faults = append(faults, fmt.Errorf("status must be one of %s", strings.Join(statuses, ", ")))
	}
	return cmp.Or(invalid(faults...), nextVersion(&s.Version, in.Version, "summary", before, s.Summary))
}

// shellSafe matches a URL that needs no quoting in any shell, but for an IPv6 address's brackets.
var shellSafe = regexp.MustCompile(`^[\w.:/\[\]-]+$`)

func (c *call) view(s api.Session, st *state) api.SessionView {
	base := "http://" + c.Host
	if c.TLS != nil || c.Header.Get("X-Forwarded-Proto") == "https" {
		base = "https://" + c.Host
	}
	if base = cmp.Or(c.h.opts.PublicURL, base); !shellSafe.MatchString(base) {
		base = "URL"
	} else if strings.Contains(base, "[") {
		base = `"` + base + `"`
	}
	s.Drivers = orEmpty(s.Drivers)
	view := api.SessionView{
		Session: s, Checkin: st.holder(), Closed: over(&s), PlanRevision: st.Plan.Revision,
		RigCommand: fmt.Sprintf("./rig -sim %s -server %s -session %s", cmp.Or(s.Simulator, simIRacing), base, s.ID),
	}
	// The status follows the lease, and is not stored, so that a rig that is killed leaves nothing to put right.
	if st.Raced && !over(&s) {
		if view.Status = statusCompleted; view.Checkin != nil && !view.Checkin.Demo {
			view.Status = statusActive
		}
	}
	return view
}

func (h *Handler) getSession(ctx context.Context, c *call, _ none) (api.SessionView, error) {
	st, _, err := getOrZero(ctx, c.states(), c.session.ID)
	if err != nil {
		return api.SessionView{}, err
	}
	evening, _, err := getOrZero(ctx, c.evenings(), c.session.ID)
	if err != nil {
		return api.SessionView{}, err
	}
	view := c.view(c.session, &st)
	settings, err := c.sessionWarnings(ctx, &st)
	segments, failed := c.segmentWarnings(ctx)
	view.Warnings, view.HasResults = slices.Concat(settings, segments, nightWarnings(evening)), len(evening) > 0
	return view, cmp.Or(err, failed)
}

// dayLayouts are the ways in which a race date is searched for. The pages show "19 Mar 2027".
const dayLayouts = "2 January, 2006 2, 02.01.2006 02/01/2006 01/02/2006"

// matches reports whether each word is somewhere in the session's name, date, summary, drivers or entry list.
func (b *scope) matches(ctx context.Context, s *api.Session, words []string) (bool, error) {
	lacking := func(parts []string) []string {
		all := strings.ToLower(strings.Join(parts, "\n"))
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(all, word) })
	}
	if len(words) == 0 {
		return true, nil
	}
	parts := []string{s.Name, s.RaceDate, s.Summary}
	if day, err := time.Parse(time.DateOnly, s.RaceDate); err == nil {
		parts = append(parts, day.Format(dayLayouts))
	}
	for _, d := range s.Drivers {
		parts = append(parts, d.DisplayName, d.ShownName, "#"+d.CarNumber)
	}
	if words = lacking(parts); len(words) == 0 || s.Entries == 0 {
		return len(words) == 0, nil
	}
	entries, _, err := getOrZero(ctx, b.entryLists(), s.ID)
	for _, e := range entries {
		parts = append(parts, e.Name, e.Team)
	}
	return len(lacking(parts)) == 0, err
}

func (h *Handler) listSessions(ctx context.Context, c *call, _ none) ([]api.SessionView, error) {
	limit, err := c.limit()
	search := c.URL.Query().Get("q")
	if err = cmp.Or(err, invalid(fits("the search", search, maxName))); err != nil {
		return nil, err
	}
	views, words := []api.SessionView{}, strings.Fields(strings.ToLower(search))
	for q := (store.Query{Descending: true, After: c.URL.Query().Get("before"), Limit: max(limit, 50)}); ; {
		sessions, err := c.sessions().List(ctx, q)
		if err != nil || len(sessions) == 0 {
			return views, err
		}
		for _, s := range sessions {
			q.After = s.ID
			if found, err := c.matches(ctx, &s, words); err != nil {
				return views, err
			} else if !found || s.Status == statusDeleted {
				continue
			}
			st, _, err := getOrZero(ctx, c.states(), s.ID)
			if views = append(views, c.view(s, &st)); err != nil || len(views) == limit {
				return views, err
			}
		}
	}
}

// editRound changes the session, unless it has been deleted meanwhile, and writes it with whatever else change adds.
func (b *scope) editRound(ctx context.Context, change func(*round, *writes) error) error {
	err := retrying(func() error {
		r, err := b.readRound(ctx, b.session.ID)
		if err != nil {
			return err
		}
		w := b.h.writes()
		if err := change(r, w); err != nil {
			return err
		}
		write(w, b.sessions(), r.session.ID, r.sessionVersion, r.session)
		if err := b.keepRound(ctx, w, r); err != nil {
			return err
		}
		if err = w.commit(ctx); err == nil {
			b.session = r.session
		}
		return err
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

func (b *scope) edit(ctx context.Context, change func(*api.Session, *writes) error) error {
	return b.editRound(ctx, func(r *round, w *writes) error { return change(&r.session, w) })
}

func (h *Handler) editSession(ctx context.Context, c *call, in api.SessionEdit) (api.SessionView, error) {
	wasOver := over(&c.session)
	err := c.edit(ctx, func(s *api.Session, w *writes) error {
		if err := applyEdit(&in, s); err != nil || in.Status == nil || s.Status != statusPlanned {
			return err
		}
		// A session that was only tried out can be put back to planned.
		st, version, err := getOrZero(ctx, c.states(), s.ID)
		if st.Raced && st.holder() == nil {
			st.Raced = false
			write(w, c.states(), s.ID, version, st)
		}
		return err
	})
	if err != nil {
		return api.SessionView{}, err
	}
	if over(&c.session) && !wasOver {
		c.conclude(ctx)
	}
	return h.getSession(ctx, c, none{})
}

func (h *Handler) deleteSession(ctx context.Context, c *call, _ none) (none, error) {
	id, demos := c.session.ID, c.history(true).Session
	if err := h.sumUpOne(ctx, unsummed{c.center.ID, id}); err != nil {
		return none{}, err
	}
	// The history goes first, so that a deletion that fails can be tried again.
	for _, page := range []store.Query{
		{Kind: kindAired, Session: id}, {Kind: kindFeedback, Session: id}, {Kind: kindAired, Session: demos}, {Kind: kindFeedback, Session: demos},
		{Kind: c.scorecards().Kind, Session: id}, {Kind: c.reportPages().Kind, Session: id}, {Kind: c.broadcasts().Kind, Session: id},
	} {
		page.Center, page.Limit = c.center.ID, 200
		if err := h.eraseAll(ctx, page); err != nil {
			return none{}, err
		}
	}
	h.released(h.executors.Release(c.executorKey()))
	return none{}, retrying(func() error {
		r, err := c.readRound(ctx, id)
		if err != nil {
			return err
		}
		w, graves := h.writes(), c.sessions()
		graves.TTL = passingLife
		write(w, graves, id, store.AnyVersion, api.Session{ID: id, Status: statusDeleted})
		w.erase(c.states().Key(id), c.briefs().Key(id), c.plans().Key(id), c.memories().Key(id), c.inboxes().Key(id), c.entryLists().Key(id), c.evenings().Key(id))
		if err := c.leaveSeason(ctx, w, r); err != nil {
			return err
		}
		return w.commit(ctx)
	})
}

func (h *Handler) eraseAll(ctx context.Context, page store.Query) error {
	for {
		docs, err := h.store.List(ctx, page)
		if err != nil || len(docs) == 0 {
			return err
		}
		w := h.writes()
		for _, doc := range docs {
			w.erase(doc.Key)
			page.After = doc.ID
		}
		if err := w.commit(ctx); err != nil {
			return err
		}
	}
}

// errOver refuses to direct a session that has ended.
func (b *scope) errOver(status int) error {
	if !over(&b.session) {
		return nil
	}
	r := refusef(status, "the session is %s", b.session.Status)
	r.body.Status = b.session.Status
	return r
}

type openSession struct {
	ID       string `json:"raceSessionId"`
	CenterID string `json:"centerId"`
	Name     string `json:"name"`
	Status   string `json:"status"`
}

func (h *Handler) listOpenSessions(ctx context.Context, c *call, _ none) ([]openSession, error) {
	sessions, err := c.sessions().List(ctx, store.Query{Descending: true})
	open := []openSession{}
	for _, s := range sessions {
		if !over(&s) {
			open = append(open, openSession{s.ID, s.CenterID, s.Name, s.Status})
		}
	}
	return open, err
}
