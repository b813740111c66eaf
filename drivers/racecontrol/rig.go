package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/executor"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// rigDecisionWithin leaves time to answer before a rig gives up.
const rigDecisionWithin = 12 * time.Second

func (h *Handler) rigCheckIn(ctx context.Context, c *call, in wire.RigCheckin) (wire.Admission, error) {
	who := api.Holder{DirectorID: in.DirectorID, DisplayName: in.DisplayName, Demo: in.Demo}
	_, begun, err := getOrZero(ctx, c.broadcasts(), in.BroadcastID)
	if err != nil {
		return wire.Admission{}, err
	}
	st, err := c.checkIn(ctx, lease{Holder: who, Broadcast: in.BroadcastID}, in.Brief)
	// A later brief may hold scoring that the server once ordered.
	if err == nil && begun == 0 && !in.Demo {
		err = c.adoptScoring(ctx, in.Brief.Rig.Setup.League)
	}
	if err != nil {
		return wire.Admission{}, err
	}
	p, err := c.plan(ctx, &st)
	return wire.Admission{CheckinID: st.Lease.ID, Plan: p.Plan}, err
}

func (h *Handler) rigNext(ctx context.Context, c *call, in wire.Question) (d sequence.Decision, err error) {
	r := in.Request()
	err = invalid(required("id", in.ID, maxName), atMost("cars", len(in.Race.Cars), timing.MaxCars), atMost("battles", len(in.Race.Battles), timing.MaxCars),
		atMost("history", len(in.History), wire.MaxHistory), atMost("customStories", len(in.CustomStories), timing.MaxCars),
		checkCapabilities(&r.Rig.Capabilities), in.Guidance.Validate())
	if err = cmp.Or(err, c.errOver(http.StatusGone)); err != nil {
		return d, err
	}
	st := &c.standing.state
	if err := c.holds(st); err != nil {
		return d, err
	}
	r.Rig.Setup.League, r.Rig.Setup.Wordings = c.standing.unasked.League, c.standing.unasked.Wordings
	if err := c.complete(ctx, st, &r); err != nil {
		return d, err
	}
	if d, err = c.decide(ctx, r, rigDecisionWithin); errors.Is(err, executor.ErrNothingToShow) {
		return d, refusef(http.StatusUnprocessableEntity, "%v", err)
	} else if err != nil {
		return d, err
	}
	// The rig reports the decision if it airs, so neither a slow disk nor a failure here may cost it.
	c.afterwards = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rigDecisionWithin)
		defer cancel()
		if err := c.propose(ctx, &st.Lease, d); err != nil {
			h.opts.Logger.Warn("a decision was not recorded", "session", c.session.ID, "cause", err)
		}
	}
	return d, nil
}

// rigReport still takes the history of a session that is over.
func (h *Handler) rigReport(ctx context.Context, c *call, in wire.Heartbeat) (news wire.News, err error) {
	st := c.standing.state
	if err := cmp.Or(invalid(checkReport(&in.Report)), c.holds(&st)); err != nil {
		return news, err
	}
	if st.Lease.Demo {
		in.Evening = nil
	} else if in.Have.Evening == "" {
		stored, _, err := getOrZero(ctx, c.evenings(), c.session.ID)
		if err != nil {
			return news, err
		}
		in.Evening = withoutResumed(in.Evening, stored)
	}
	if len(in.Aired)+len(in.Feedback)+len(in.Evening)+len(st.Commands) > 0 || in.OnAir != nil || in.Scorecard != nil || h.renewalDue(&st) {
		if st, err = c.keepHeartbeat(ctx, &in); err != nil {
			return news, err
		}
		c.remember(st)
	}
	for _, q := range st.Commands {
		news.Orders.Commands = append(news.Orders.Commands, sequence.PortableSequence{
			ID: q.ID, Steps: []sequence.Step{stepOf(&q.Command)}, Metadata: sequence.Metadata{Source: sequence.OriginCommands},
		})
	}
	if st, err = c.keepPlanned(ctx, st); err != nil {
		return news, err
	}
	news.Have = wire.Revisions{Plan: st.Plan.Revision, Config: fmt.Sprint(c.center.Version, ".", c.session.Version), Library: c.center.LibraryRevision}
	if news.Have.Evening = fmt.Sprint(st.Amendments); news.Have.Evening != in.Have.Evening && !st.Lease.Demo {
		if news.Orders.Evening, _, err = getOrZero(ctx, c.evenings(), c.session.ID); err != nil {
			return news, err
		}
	}
	if news.Have.Config != in.Have.Config {
		news.Orders.Config = new(c.config())
		if news.Orders.Config.League, err = c.league(ctx); err != nil {
			return news, err
		}
	}
	if news.Have.Library != in.Have.Library {
		if news.Orders.Library, err = h.exportLibrary(ctx, c, none{}); err != nil {
			return news, err
		}
	}
	if news.Have.Plan != in.Have.Plan {
		var p storedPlan
		p, err = c.plan(ctx, &st)
		news.Orders.Plan = &p.Plan
	}
	return news, err
}

// keepHeartbeat renews the lease, takes the waiting commands and stores what the rig sent, all in one write.
func (c *call) keepHeartbeat(ctx context.Context, in *wire.Heartbeat) (state, error) {
	return c.change(ctx, func(st *state, w *writes) error {
		if err := c.holds(st); err != nil {
			return err
		}
		l, amendments := &st.Lease, st.Amendments
		if len(in.Evening) > 0 {
			if leftOut, err := c.keepEvening(ctx, w, in.Evening); err != nil {
				return err
			} else if leftOut {
				st.Amendments++
			}
		}
		if c.h.renew(st); !st.deliver(fmt.Sprint(l.ID, "/", in.Serial)) && st.Amendments == amendments && !w.has(kindSession) {
			w.routine(c.h)
		}
		if in.Scorecard != nil && l.Broadcast != "" {
			write(w, c.scorecards(), l.Broadcast, store.AnyVersion, *in.Scorecard)
		}
		return c.keepReport(ctx, w, l.Broadcast, l.Demo, in.Report)
	})
}
