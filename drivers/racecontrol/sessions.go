package racecontrol

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/sequence"
)

// A session's statuses. A deleted one is kept for a day, to tell the original client to stop.
const statusPlanned, statusActive, statusCompleted, statusCanceled, statusDeleted = "planned", "active", "completed", "canceled", "deleted"

type session struct {
	ID        string          `json:"raceSessionId"`
	CenterID  string          `json:"centerId"`
	Name      string          `json:"name"`
	Summary   string          `json:"summary" doc:"Markdown, read only by models."`
	Status    string          `json:"status" enum:"planned,active,completed,canceled"`
	Drivers   []sessionDriver `json:"drivers"`
	Style     sequence.Style  `json:"style" doc:"Outranks the centre's, which outranks the rig's."`
	CreatedAt time.Time       `json:"createdAt"`
	Version   int             `json:"version" doc:"Rises with each edit."`
}

func (s *session) over() bool { return s.Status != statusPlanned && s.Status != statusActive }

type sessionEdit struct {
	Name    *string          `json:"name,omitempty" doc:"All that a new session needs."`
	Summary *string          `json:"summary,omitempty"`
	Status  *string          `json:"status,omitempty" enum:"planned,active,completed,canceled"`
	Drivers *[]sessionDriver `json:"drivers,omitempty"`
	Style   *sequence.Style  `json:"style,omitempty"`
	Version int              `json:"version,omitempty" doc:"The version that was read. Needed to replace a summary."`
}

func (in *sessionEdit) apply(s *session) error {
	before := s.Summary
	set(&s.Name, in.Name)
	set(&s.Summary, in.Summary)
	set(&s.Status, in.Status)
	set(&s.Drivers, in.Drivers)
	set(&s.Style, in.Style)
	s.Name, s.Summary, s.Status = strings.TrimSpace(s.Name), prose(s.Summary), strings.ToLower(strings.TrimSpace(s.Status))
	faults := []error{required("name", s.Name, maxName), fits("summary", s.Summary, maxProse), tidyDrivers(s.Drivers), tidyStyle(&s.Style)}
	if statuses := []string{statusPlanned, statusActive, statusCompleted, statusCanceled}; !slices.Contains(statuses, s.Status) {
		faults = append(faults, fmt.Errorf("status must be one of %s", strings.Join(statuses, ", ")))
	}
	return cmp.Or(invalid(faults...), nextVersion(&s.Version, in.Version, "summary", before, s.Summary))
}

type sessionView struct {
	session
	Checkin      *wire.Holder `json:"checkin,omitempty" doc:"Who directs it now."`
	PlanRevision int          `json:"planRevision"`
	RigCommand   string       `json:"rigCommand" doc:"Joins a rig to the session, with a token in DIRECTOR_TOKEN."`
}

// shellSafe matches a URL that needs no quoting in any shell, but for an IPv6 address's brackets.
var shellSafe = regexp.MustCompile(`^[\w.:/\[\]-]+$`)

func (c *call) view(s session, st *state) sessionView {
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
	return sessionView{s, st.holder(), st.Plan.Revision, fmt.Sprintf("go run ./examples/rig -server %s -session %s", base, s.ID)}
}

func (h *Handler) createSession(ctx context.Context, c *call, in sessionEdit) (sessionView, error) {
	s := session{ID: h.newID("ses"), CenterID: c.center.ID, Status: statusPlanned, CreatedAt: time.Now().UTC()}
	in.Version = 0
	if err := in.apply(&s); err != nil {
		return sessionView{}, err
	}
	return c.view(s, &state{}), c.sessions().Put(ctx, s.ID, 0, s)
}

func (h *Handler) getSession(ctx context.Context, c *call, _ none) (sessionView, error) {
	st, _, err := getOrZero(ctx, c.states(), c.session.ID)
	return c.view(c.session, &st), err
}

func (h *Handler) listSessions(ctx context.Context, c *call, _ none) ([]sessionView, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	views := []sessionView{}
	for q := (store.Query{Descending: true, After: c.URL.Query().Get("before")}); len(views) < limit; {
		q.Limit = limit - len(views)
		sessions, err := c.sessions().List(ctx, q)
		if err != nil || len(sessions) == 0 {
			return views, err
		}
		for _, s := range sessions {
			if q.After = s.ID; s.Status == statusDeleted {
				continue
			}
			st, _, err := getOrZero(ctx, c.states(), s.ID)
			if err != nil {
				return nil, err
			}
			views = append(views, c.view(s, &st))
		}
	}
	return views, nil
}

// edit changes the session, unless it has been deleted meanwhile.
func (b *broadcast) edit(ctx context.Context, change func(*session) error) error {
	s, err := b.sessions().Update(ctx, b.session.ID, func(s *session, exists bool) error {
		if !exists || s.Status == statusDeleted {
			return errNoSession()
		}
		return change(s)
	})
	if err == nil {
		b.session = s
	}
	return err
}

func (h *Handler) editSession(ctx context.Context, c *call, in sessionEdit) (sessionView, error) {
	wasOver := c.session.over()
	if err := c.edit(ctx, in.apply); err != nil {
		return sessionView{}, err
	}
	if c.session.over() && !wasOver {
		c.conclude(ctx)
	}
	return h.getSession(ctx, c, none{})
}

func (h *Handler) deleteSession(ctx context.Context, c *call, _ none) (none, error) {
	id := c.session.ID
	// The history goes first, so that a deletion that fails can be tried again.
	for _, kind := range []string{kindAired, kindFeedback} {
		if err := h.eraseAll(ctx, store.Query{Kind: kind, Center: c.center.ID, Session: id, Limit: 200}); err != nil {
			return none{}, err
		}
	}
	w, graves := h.writes(), c.sessions()
	graves.TTL = passingLife
	write(w, graves, id, store.AnyVersion, session{ID: id, Status: statusDeleted})
	w.erase(c.states().Key(id), c.briefs().Key(id), c.plans().Key(id), c.memories().Key(id), c.inboxes().Key(id))
	h.executors.release(c.executorKey())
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
func (b *broadcast) errOver(status int) error {
	if !b.session.over() {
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
		if !s.over() {
			open = append(open, openSession{s.ID, s.CenterID, s.Name, s.Status})
		}
	}
	return open, err
}
