package racecontrol

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/sequence"
)

// A rig calls every second, and nearly always nothing has changed. So each write that could
// matter to a rig also raises the version of one document, the change count. While that stays the
// same, a server trusts what it last read for the rig. Since the count is in the store, an edit
// or a revocation made through any server still holds from the very next request.
var changeCount = store.Key{Kind: "server", ID: "changes"}

// countedKinds are what a standing is read from. An entry list and carried points only ever change with their
// session, and a brief with its state.
var countedKinds = []string{kindToken, kindCenter, kindSession, kindState}

// counting is a Store that raises the change count with each write of a counted kind.
type counting struct{ store.Store }

func (c counting) Put(ctx context.Context, docs ...store.Document) error {
	if slices.ContainsFunc(docs, func(d store.Document) bool { return slices.Contains(countedKinds, d.Kind) }) {
		docs = append(slices.Clip(docs), store.Document{Key: changeCount, Version: store.AnyVersion, Body: []byte("null")})
	}
	return c.Store.Put(ctx, docs...)
}

// A standing is all that was read to serve a lease holder. It is shared, and must not be modified.
type standing struct {
	changes int64
	user    api.User
	center  storedCenter
	session api.Session
	state   state
	// unasked holds the league and the wordings, which are too long to come with every question.
	unasked sequence.Setup
	readAt  time.Time
}

// standings are kept by what a request claims: its token, session and check-in.
type standings struct {
	mu   sync.Mutex
	kept map[string]*standing
}

func (s *standings) get(claim string) *standing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kept[claim]
}

func (s *standings) put(claim string, st *standing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept == nil {
		s.kept = map[string]*standing{}
	}
	s.kept[claim] = st
}

// forgetIdle drops the standings of rigs that have gone. A live rig's is put again with each renewal of its lease.
func (s *standings) forgetIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.kept, func(_ string, st *standing) bool { return time.Since(st.readAt) > rigLease })
}

func claimOf(req *http.Request) string {
	return digest([]byte(req.Header.Get("Authorization") + "\n" + req.PathValue("raceSessionId") + "\n" + req.Header.Get(wire.CheckinHeader) + "\n" + req.URL.RawQuery))
}

// admitRig is admit for a rig's frequent requests. It also gives the call a standing.
func (h *Handler) admitRig(req *http.Request, r route) (*call, error) {
	ctx := req.Context()
	// The count is read first, so that nothing in a standing is older than its count.
	count, err := h.store.Get(ctx, changeCount)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if s := h.standings.get(claimOf(req)); s != nil && s.changes == count.Version {
		return &call{Request: req, user: s.user, ownToken: true, scope: &scope{h, s.center, s.session}, standing: s}, nil
	}
	c, err := h.admit(req, r)
	if err != nil {
		return nil, err
	}
	c.standing = &standing{changes: count.Version, user: c.user, center: c.center, session: c.session}
	st, _, err := getOrZero(ctx, c.states(), c.session.ID)
	if err != nil {
		return nil, err
	}
	if st.LongSetup || c.session.Entries > 0 {
		brief, err := c.rigBrief(ctx, &st)
		if err != nil {
			return nil, err
		}
		c.standing.unasked = sequence.Setup{League: brief.Rig.Setup.League, Wordings: brief.Rig.Setup.Wordings}
	}
	c.remember(st)
	return c, nil
}

// remember gives the call's standing a newer state. Only the lease holder's is kept
// for later requests, and only with a token of ours: an issuer or a host ends a user's access unseen.
func (c *call) remember(st state) {
	s := *c.standing
	s.state, s.readAt = st, time.Now()
	if c.standing = &s; c.holds(&st) == nil && c.ownToken {
		c.h.standings.put(claimOf(c.Request), &s)
	}
}
