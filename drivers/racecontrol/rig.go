package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/executor"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// rigDecisionWithin leaves time to answer before a rig gives up.
const rigDecisionWithin = 12 * time.Second

func (h *Handler) rigCheckIn(ctx context.Context, c *call, in wire.RigCheckin) (wire.Admission, error) {
	st, err := c.checkIn(ctx, lease{Holder: wire.Holder{DirectorID: in.DirectorID, DisplayName: in.DisplayName}}, in.Brief)
	if err != nil {
		return wire.Admission{}, err
	}
	p, err := c.plan(ctx, &st)
	return wire.Admission{CheckinID: st.Lease.ID, Plan: p.Plan}, err
}

func (h *Handler) rigNext(ctx context.Context, c *call, in wire.Question) (d sequence.Decision, err error) {
	r := in.Request()
	err = invalid(required("id", in.ID, maxName), atMost("cars", len(in.Race.Cars), timing.MaxCars), atMost("battles", len(in.Race.Battles), timing.MaxCars),
		atMost("history", len(in.History), wire.MaxHistory), checkCapabilities(&r.Rig.Capabilities))
	if err = cmp.Or(err, c.errOver(http.StatusGone)); err != nil {
		return d, err
	}
	st, _, err := getOrZero(ctx, c.states(), c.session.ID)
	if err = cmp.Or(err, c.holds(&st)); err != nil {
		return d, err
	}
	if err := c.complete(ctx, &st, &r); err != nil {
		return d, err
	}
	if d, err = c.decide(ctx, r, rigDecisionWithin); errors.Is(err, executor.ErrNothingToShow) {
		return d, refusef(http.StatusUnprocessableEntity, "%v", err)
	} else if err != nil {
		return d, err
	}
	// The rig reports the decision if it airs, so a failure here must not cost it.
	if err := c.history().Propose(ctx, d); err != nil && ctx.Err() == nil {
		h.opts.Logger.Warn("a decision was not recorded", "session", c.session.ID, "cause", err)
	}
	return d, nil
}

// rigReport still takes the history of a session that is over.
func (h *Handler) rigReport(ctx context.Context, c *call, in wire.Heartbeat) (news wire.News, err error) {
	if err := invalid(checkReport(&in.Report)); err != nil {
		return news, err
	}
	st, err := c.change(ctx, func(st *state, _ *writes) error {
		if err := c.holds(st); err != nil {
			return err
		}
		if renewed, delivered := c.renew(st), st.deliver(fmt.Sprint(st.Lease.ID, "/", in.Serial)); !renewed && !delivered {
			return errUnchanged
		}
		return nil
	})
	if err != nil {
		return news, err
	}
	for _, q := range st.Commands {
		news.Orders.Commands = append(news.Orders.Commands, sequence.PortableSequence{
			ID: q.ID, Steps: []sequence.Step{q.step()}, Metadata: sequence.Metadata{Source: sequence.SourceCommands},
		})
	}
	if err := c.history().Report(ctx, in.Aired, in.Feedback); err != nil {
		return news, err
	}
	if st, err = c.keepPlanned(ctx, st); err != nil {
		return news, err
	}
	news.Have = wire.Revisions{Plan: st.Plan.Revision, Config: fmt.Sprint(c.center.Version, ".", c.session.Version), Library: c.center.LibraryRevision}
	if news.Have.Config != in.Have.Config {
		news.Orders.Config = new(c.config())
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
