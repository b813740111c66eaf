package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/director/director"
	"github.com/director/director/drivers/store"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// The kinds under which a store.History keeps a session's records.
const kindAired, kindFeedback = "aired", "feedback"

func (b *broadcast) aired() store.Table[sequence.Aired] {
	return store.Table[sequence.Aired]{Store: b.h.store, Kind: kindAired, Center: b.center.ID, Session: b.session.ID}
}

func (h *Handler) getHistory(ctx context.Context, c *call, _ none) ([]sequence.Aired, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	history, err := c.aired().List(ctx, store.Query{Descending: true, Limit: limit, After: c.URL.Query().Get("before")})
	slices.Reverse(history)
	return orEmpty(history), err
}

func checkReport(r *director.Report) error {
	for i := range r.Aired {
		if err := required("the id of an aired sequence", r.Aired[i].Sequence.ID, maxName); err != nil {
			return err
		}
	}
	for i := range r.Feedback {
		if err := checkFeedback(&r.Feedback[i]); err != nil {
			return err
		}
	}
	return nil
}

func checkFeedback(f *sequence.Feedback) error {
	if f.Kind != sequence.Like && f.Kind != sequence.Skip && f.Kind != sequence.Override {
		return errors.New("the kind of feedback must be like, skip or override")
	}
	return cmp.Or(required("the id of feedback", f.ID, maxName), fits("templateId", f.TemplateID, maxName), fits("wanted", f.Wanted, maxName),
		atMost("a story's cars", len(f.Story.Cars), timing.MaxCars), fits("story", fmt.Sprint(f.Story), maxProse/10))
}

func (h *Handler) uploadHistory(ctx context.Context, c *call, in director.Report) (none, error) {
	if err := invalid(checkReport(&in)); err != nil {
		return none{}, err
	}
	return none{}, c.record(ctx, in)
}

// record keeps a report. With no wrap to come, it sums the broadcast up at once.
func (b *broadcast) record(ctx context.Context, r director.Report) error {
	if err := b.history().Report(ctx, r.Aired, r.Feedback); err != nil {
		return err
	}
	st, _, err := getOrZero(ctx, b.states(), b.session.ID)
	if err != nil || st.holder() != nil {
		return err
	}
	return b.history().Conclude(ctx)
}

// scoredSequences is about a day's racing.
const scoredSequences = 10_000

type scorecardView struct {
	scorecard.Scorecard
	Figures []figure `json:"figures" doc:"The same, worded for people."`
}

type figure struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (h *Handler) getScorecard(ctx context.Context, c *call, _ none) (scorecardView, error) {
	history, err := c.history().Aired(ctx, scoredSequences)
	view := scorecardView{Scorecard: scorecard.Of(history), Figures: []figure{}}
	for _, f := range view.Scorecard.Figures() {
		view.Figures = append(view.Figures, figure(f))
	}
	return view, err
}

func (h *Handler) getFeedback(ctx context.Context, c *call, _ none) ([]sequence.Feedback, error) {
	limit, err := c.limit()
	if err != nil {
		return nil, err
	}
	feedback, err := c.history().Feedback(ctx, limit)
	return orEmpty(feedback), err
}

type feedbackRequest struct {
	Kind       sequence.FeedbackKind `json:"kind" enum:"like,skip,override"`
	SequenceID string                `json:"sequenceId,omitempty" doc:"A sequence of the history, which gives the template and the story."`
	TemplateID string                `json:"templateId,omitempty"`
	Wanted     string                `json:"wanted,omitempty" doc:"The car that should have been shown."`
}

func (h *Handler) addFeedback(ctx context.Context, c *call, in feedbackRequest) (sequence.Feedback, error) {
	f := sequence.Feedback{ID: h.newID("seq"), Kind: in.Kind, TemplateID: in.TemplateID, Wanted: carNumber(in.Wanted)}
	if in.SequenceID != "" {
		a, _, err := c.aired().Get(ctx, in.SequenceID)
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
	return f, c.record(ctx, director.Report{Feedback: []sequence.Feedback{f}})
}

func (h *Handler) getLessons(ctx context.Context, c *call, _ none) ([]sequence.Lesson, error) {
	lessons, err := c.history().Lessons(ctx)
	return orEmpty(lessons), err
}
