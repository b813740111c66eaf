package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// history is the session's real one, or that of its demos, which teaches no lessons.
func (b *scope) history(demo bool) docstore.History {
	h := docstore.History{Store: b.h.store, Center: b.center.ID, Session: b.session.ID, Retention: b.h.opts.Retention}
	if demo {
		h.Session += "/demo"
	}
	return h
}

// records are the documents of a history's sequences.
func (b *scope) records(demo bool) docstore.Table[api.Record] {
	h := b.history(demo)
	return docstore.Table[api.Record]{Store: h.Store, Kind: kindAired, Center: h.Center, Session: h.Session, TTL: h.Retention}
}

// sequencesOf lists a report's sequences. The one on air comes first, so that a record of its end outranks it.
func sequencesOf(r *director.Report) []sequence.Aired {
	if r.OnAir == nil {
		return r.Aired
	}
	return append([]sequence.Aired{*r.OnAir}, r.Aired...)
}

// keepReport adds the writes of a report. A sequence that is reported twice keeps its later record.
func (b *scope) keepReport(ctx context.Context, w *writes, broadcast string, demo bool, r director.Report) error {
	written := map[string]bool{}
	for _, a := range slices.Backward(sequencesOf(&r)) {
		if id := a.Sequence.ID; !written[id] {
			written[id] = true
			write(w, b.records(demo), id, store.AnyVersion, api.Record{Aired: a, Broadcast: broadcast})
		}
	}
	history := b.history(demo)
	history.Store = w
	return history.Report(ctx, nil, r.Feedback)
}

// propose keeps a decision as unconfirmed, unless it has been reported already.
func (b *scope) propose(ctx context.Context, l *lease, d sequence.Decision) error {
	a := sequence.Aired{Decision: d, Start: d.Time, End: d.Time, Unconfirmed: true}
	if err := b.records(l.Demo).Put(ctx, d.Sequence.ID, 0, api.Record{Aired: a, Broadcast: l.Broadcast}); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

func (h *Handler) getHistory(ctx context.Context, c *call, _ none) ([]api.Record, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	history, err := c.records(c.flag("demo")).List(ctx, store.Query{Descending: true, Limit: limit, After: c.URL.Query().Get("before")})
	slices.Reverse(history)
	return orEmpty(history), err
}

func checkReport(r *director.Report) error {
	for _, a := range sequencesOf(r) {
		if err := required("the id of an aired sequence", a.Sequence.ID, maxName); err != nil {
			return err
		}
	}
	for i := range r.Feedback {
		if err := checkFeedback(&r.Feedback[i]); err != nil {
			return err
		}
	}
	return r.Evening.Validate()
}

func checkFeedback(f *sequence.Feedback) error {
	if f.Kind != sequence.Like && f.Kind != sequence.Skip && f.Kind != sequence.Override {
		return errors.New("the kind of feedback must be like, skip or override")
	}
	return cmp.Or(required("the id of feedback", f.ID, maxName), fits("templateId", f.TemplateID, maxName), fits("wanted", f.Wanted, maxName),
		atMost("a story's cars", len(f.Story.Cars), timing.MaxCars), fits("story", fmt.Sprint(f.Story), maxProse/10))
}

func (h *Handler) uploadHistory(ctx context.Context, c *call, in wire.Upload) (_ none, err error) {
	if err := invalid(checkReport(&in.Report), in.Unpack()); err != nil {
		return none{}, err
	}
	w, of := h.writes(), api.Broadcast{}
	if in.Broadcast.ID != "" {
		if of, err = c.admitUpload(ctx, in.Broadcast); err != nil {
			return none{}, err
		}
		if in.Scorecard != nil {
			write(w, c.scorecards(), of.ID, store.AnyVersion, *in.Scorecard)
		}
		if in.Page != "" {
			write(w, c.reportPages(), of.ID, store.AnyVersion, in.Page)
		}
	}
	if !of.Demo && len(in.Evening) > 0 {
		_, err := c.change(ctx, func(st *state, w *writes) error {
			st.Amendments++
			_, err := c.keepEvening(ctx, w, in.Evening)
			return err
		})
		if err != nil {
			return none{}, err
		}
	}
	if !of.Demo {
		write(w, h.unsummed(), c.session.ID, store.AnyVersion, unsummed{c.center.ID, c.session.ID})
	}
	if err := c.keepReport(ctx, w, of.ID, of.Demo, in.Report); err != nil {
		return none{}, err
	}
	return none{}, w.commit(ctx)
}

func (h *Handler) getFeedback(ctx context.Context, c *call, _ none) ([]sequence.Feedback, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	feedback, err := c.history(false).Feedback(ctx, limit)
	return orEmpty(feedback), err
}

func (h *Handler) addFeedback(ctx context.Context, c *call, in api.FeedbackRequest) (sequence.Feedback, error) {
	f := sequence.Feedback{ID: h.newID("seq"), Kind: in.Kind, TemplateID: in.TemplateID, Wanted: carNumber(in.Wanted)}
	if in.SequenceID != "" {
		a, _, err := c.records(false).Get(ctx, in.SequenceID)
		if errors.Is(err, store.ErrNotFound) {
			return f, refusef(http.StatusNotFound, "the session's history has no such sequence")
		} else if err != nil {
			return f, err
		}
		f.TemplateID, f.Story = a.Sequence.Metadata.TemplateID, a.Story
	} else if f.TemplateID == "" && f.Wanted == "" {
		return f, refusef(http.StatusBadRequest, "feedback needs a sequenceId, a templateId or a wanted car")
	}
	if err := invalid(checkFeedback(&f)); err != nil {
		return f, err
	}
	_, err := h.uploadHistory(ctx, c, wire.Upload{Report: director.Report{Feedback: []sequence.Feedback{f}}})
	return f, err
}
