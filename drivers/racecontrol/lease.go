package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	rigLease = 20 * time.Second
	// keptFormer is how many ended check-ins are remembered.
	keptFormer = 10
)

// A state is all about a session that must happen once, so one conditional write settles any race between servers.
type state struct {
	Lease lease `json:"lease,omitzero"`
	// Former are check-ins that wrapped or were taken over.
	Former []string `json:"former,omitempty"`
	// Raced is set once a director has checked in with a race that is no demo.
	Raced bool `json:"raced,omitempty"`
	// Brief is the fingerprint of the holder's brief. Session and RedFlag are newer than it for the original client.
	Brief   string        `json:"brief,omitempty"`
	Session phase.Session `json:"session,omitzero"`
	RedFlag bool          `json:"redFlag,omitempty"`
	// LongSetup is set when the brief has a league or wordings, and so must be read for a decision.
	LongSetup bool `json:"longSetup,omitempty"`
	// Stage is kept for the original client, which does not send it with each request.
	Stage    wire.Stage      `json:"stage,omitzero"`
	Plan     planHead        `json:"plan,omitzero"`
	Planning planning        `json:"planning,omitzero"`
	Commands []queuedCommand `json:"commands,omitempty"`
	// Amendments counts the changes to the evening that did not come in a heartbeat, and so are news to the rig.
	Amendments int `json:"amendments,omitempty"`
}

// A lease that has lapsed still serves its holder, until another director checks in.
type lease struct {
	api.Holder
	ID       string `json:"id"`
	Original bool   `json:"original,omitempty"`
	// Broadcast is the id of the one that the holder is making.
	Broadcast string `json:"broadcast,omitempty"`
}

// holder returns who directs the session, or nil.
func (st *state) holder() *api.Holder {
	if st.Lease.ID == "" || time.Now().After(st.Lease.ExpiresAt) {
		return nil
	}
	return new(st.Lease.Holder)
}

func (st *state) release() {
	if st.Lease.ID != "" {
		st.Former = append(st.Former[max(0, len(st.Former)-keptFormer+1):], st.Lease.ID)
	}
	st.Lease = lease{}
}

// errUnchanged ends a change that has nothing to write.
var errUnchanged = errors.New("unchanged")

// change edits the session's state and writes it with whatever else edit adds. Edit may run more than once.
func (b *scope) change(ctx context.Context, edit func(*state, *writes) error) (st state, err error) {
	err = retrying(func() error {
		var version int64
		if st, version, err = getOrZero(ctx, b.states(), b.session.ID); err != nil {
			return err
		}
		w := b.h.writes()
		if err := edit(&st, w); err != nil {
			return err
		}
		write(w, b.states(), b.session.ID, version, st)
		return w.commit(ctx)
	})
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return st, err
}

func (h *Handler) leaseLife(original bool) time.Duration {
	if original {
		return h.opts.Lease
	}
	return min(h.opts.Lease, rigLease)
}

func taken(status int, holder *api.Holder) error {
	r := refusef(status, "%s is directing this session; stop it, or force the check-in (rig -force)", cmp.Or(holder.DisplayName, holder.DirectorID))
	r.body.ExistingCheckin = holder
	return r
}

// checkIn gives the lease to a director, and plans for their brief. The lease must be free, theirs
// already or forced, except that a race always takes it from a demo.
func (c *call) checkIn(ctx context.Context, who lease, brief planner.Brief) (state, error) {
	err := invalid(required("directorId", who.DirectorID, maxName), fits("broadcastId", who.Broadcast, maxName), checkBrief(&brief))
	if err = cmp.Or(err, c.errOver(http.StatusGone)); err != nil {
		return state{}, err
	}
	forced := strings.EqualFold(c.Header.Get(wire.ForceHeader), "true")
	who.DisplayName = text.Line(cmp.Or(who.DisplayName, c.user.DisplayName), maxName)
	st, err := c.change(ctx, func(st *state, w *writes) error {
		now := time.Now().UTC()
		holder := st.holder()
		newcomer := st.Lease.DirectorID != who.DirectorID || st.Lease.Original != who.Original || st.Lease.Demo != who.Demo
		if newcomer && holder != nil && !forced && (!holder.Demo || who.Demo) {
			return taken(http.StatusConflict, holder)
		}
		// A director that does not name its broadcasts begins another when it comes back after a lapse.
		if newcomer || who.Broadcast != st.Lease.Broadcast && (who.Broadcast != "" || holder == nil) {
			if err := c.endBroadcast(ctx, st, w); err != nil {
				return err
			}
			st.Lease.Broadcast = who.Broadcast
		}
		if newcomer {
			st.release()
			st.Lease = who
			st.Lease.ID, st.Lease.CheckedInAt = uuid.NewString(), now
			w.erase(c.memories().Key(c.session.ID))
		}
		c.h.renew(st)
		st.Session, st.RedFlag = brief.Session.Session, brief.RedFlag
		return c.keepBrief(ctx, st, w, brief)
	})
	if err != nil {
		return st, err
	}
	return c.keepPlanned(ctx, st)
}

func checkBrief(b *planner.Brief) error {
	return cmp.Or(checkCapabilities(&b.Rig.Capabilities), atMost("the roster", len(b.Session.Cars), timing.MaxCars),
		atMost("the setup's drivers", len(b.Rig.Setup.Drivers), timing.MaxCars), fits("the track's name", b.Session.Track, maxName), b.Rig.Setup.League.Validate())
}

func checkCapabilities(c *sequence.Capabilities) error {
	return cmp.Or(atMost("intents", len(c.Intents), maxScenes), atMost("scenes", len(c.Scenes), maxItems/2),
		atMost("cameraGroups", len(c.CameraGroups), maxScenes), atMost("drivers", len(c.Drivers), timing.MaxCars))
}

func (b *scope) keepBrief(ctx context.Context, st *state, w *writes, brief planner.Brief) error {
	st.Stage, st.LongSetup = wire.Stage{}, brief.Rig.Setup.League != nil || len(brief.Rig.Setup.Wordings) > 0
	if st.Lease.Original {
		st.Stage = wire.StageOf(brief.Rig.Capabilities)
	}
	st.Brief = digest(write(w, b.briefs(), b.session.ID, store.AnyVersion, brief).Body)[:24]
	return b.keepBroadcast(ctx, st, w, &brief)
}

// checkinID returns the id that a request claims.
func (c *call) checkinID() string {
	return cmp.Or(c.Header.Get(wire.CheckinHeader), c.URL.Query().Get("checkinId"))
}

// holds refuses a request that is not the lease holder's.
func (c *call) holds(st *state) error {
	switch id, holder := c.checkinID(), st.holder(); {
	case id == "":
		return refusef(http.StatusBadRequest, "send the check-in's id as %s", wire.CheckinHeader)
	case id == st.Lease.ID:
		return nil
	case holder != nil:
		return taken(http.StatusConflict, holder)
	}
	return refusef(http.StatusNotFound, "there is no such check-in; check in again")
}

// renewalDue spares the store a write for each request: a lease is renewed once a third of it has gone.
func (h *Handler) renewalDue(st *state) bool {
	return time.Until(st.Lease.ExpiresAt) <= h.leaseLife(st.Lease.Original)*2/3
}

func (h *Handler) renew(st *state) {
	st.Lease.ExpiresAt = time.Now().UTC().Add(h.leaseLife(st.Lease.Original))
}

func (h *Handler) wrap(ctx context.Context, c *call, _ none) (none, error) {
	_, err := c.change(ctx, func(st *state, w *writes) error {
		if holder := st.holder(); holder != nil && c.checkinID() != "" && c.checkinID() != st.Lease.ID {
			return taken(http.StatusForbidden, holder)
		}
		if err := c.holds(st); err != nil {
			return err
		}
		if err := c.endBroadcast(ctx, st, w); err != nil {
			return err
		}
		st.release()
		st.Brief, st.Stage, st.LongSetup = "", wire.Stage{}, false
		w.erase(c.briefs().Key(c.session.ID), c.memories().Key(c.session.ID))
		return nil
	})
	if err == nil {
		c.conclude(ctx)
	}
	return none{}, err
}

// wasHolder reports whether the request comes from a check-in that has ended.
func (c *call) wasHolder(st *state) bool { return slices.Contains(st.Former, c.checkinID()) }
