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

const simIRacing, simACC = "iracing", "acc"

// over reports whether a person has closed the session, which then admits no rig.
func over(s *api.Session) bool { return s.Status != statusPlanned && s.Status != statusActive }

func applyEdit(in *api.SessionEdit, s *api.Session) error {
	before := s.Summary
	set(&s.Name, in.Name)
	set(&s.RaceDate, in.RaceDate)
	set(&s.Simulator, in.Simulator)
	set(&s.Points, (*[]float64)(in.Points))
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
	faults = append(faults, (&league.League{Points: s.Points}).Validate())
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
	view := c.view(c.session, &st)
	view.Warnings, err = c.sessionWarnings(ctx, &st)
	return view, err
}

// matches reports whether each word is somewhere in the session's name, date, summary or drivers.
func matches(s *api.Session, words []string) bool {
	if len(words) == 0 {
		return true
	}
	parts := []string{s.Name, s.RaceDate, s.Summary}
	for _, d := range s.Drivers {
		parts = append(parts, d.DisplayName, "#"+d.CarNumber)
	}
	all := strings.ToLower(strings.Join(parts, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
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
			if q.After = s.ID; s.Status == statusDeleted || !matches(&s, words) {
				continue
			}
			st, _, err := getOrZero(ctx, c.states(), s.ID)
			if views = append(views, c.view(s, &st)); err != nil || len(views) == limit {
				return views, err
			}
		}
	}
}

// edit changes the session, unless it has been deleted meanwhile, and writes it with whatever else change adds.
func (b *scope) edit(ctx context.Context, change func(*api.Session, *writes) error) error {
	return retrying(func() error {
		s, version, err := getOrZero(ctx, b.sessions(), b.session.ID)
		if err != nil {
			return err
		} else if version == 0 || s.Status == statusDeleted {
			return errNoSession()
		}
		w := b.h.writes()
		if err := change(&s, w); err != nil {
			return err
		}
		write(w, b.sessions(), s.ID, version, s)
		if err = w.commit(ctx); err == nil {
			b.session = s
		}
		return err
	})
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
	w, graves := h.writes(), c.sessions()
	graves.TTL = passingLife
	write(w, graves, id, store.AnyVersion, api.Session{ID: id, Status: statusDeleted})
	w.erase(c.states().Key(id), c.briefs().Key(id), c.plans().Key(id), c.memories().Key(id), c.inboxes().Key(id), c.entryLists().Key(id))
	h.released(h.executors.Release(c.executorKey()))
	return none{}, w.commit(ctx)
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
