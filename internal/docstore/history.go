package docstore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/director/director/drivers/store"
	"github.com/director/director/sequence"
)

// A History is what one session decided and aired, and what its operator thought of it.
type History struct {
	Store           store.Store
	Center, Session string
	// Retention is how long records live. Zero means for ever.
	Retention time.Duration
}

// lessonSessions is how many of a centre's broadcasts inform its next plan.
const lessonSessions = 20

// tally is what one broadcast teaches.
type tally struct {
	At      time.Time         `json:"at"`
	Lessons []sequence.Lesson `json:"lessons"`
}

func (h History) aired() Table[sequence.Aired] {
	return Table[sequence.Aired]{Store: h.Store, Kind: "aired", Center: h.Center, Session: h.Session, TTL: h.Retention}
}

func (h History) feedback() Table[sequence.Feedback] {
	return Table[sequence.Feedback]{Store: h.Store, Kind: "feedback", Center: h.Center, Session: h.Session, TTL: h.Retention}
}

func (h History) tallies() Table[tally] {
	return Table[tally]{Store: h.Store, Kind: "tally", Center: h.Center}
}

// Propose keeps a decision as unconfirmed, unless it has been reported already.
func (h History) Propose(ctx context.Context, d sequence.Decision) error {
	err := h.aired().Put(ctx, d.Sequence.ID, 0, sequence.Aired{Decision: d, Start: d.Time, End: d.Time, Unconfirmed: true})
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

// Report keeps what aired and any feedback, all or nothing. Reporting again changes nothing.
func (h History) Report(ctx context.Context, aired []sequence.Aired, feedback []sequence.Feedback) error {
	docs := map[store.Key]store.Document{}
	for _, a := range aired {
		doc, err := h.aired().Document(a.Sequence.ID, store.AnyVersion, a)
		if err != nil {
			return err
		}
		docs[doc.Key] = doc
	}
	for _, f := range feedback {
		doc, err := h.feedback().Document(f.ID, store.AnyVersion, f)
		if err != nil {
			return err
		}
		docs[doc.Key] = doc
	}
	if len(docs) == 0 {
		return nil
	}
	return h.Store.Put(ctx, slices.Collect(maps.Values(docs))...)
}

// Aired returns the latest records, oldest first. A limit of zero means all.
func (h History) Aired(ctx context.Context, limit int) ([]sequence.Aired, error) {
	return latest(ctx, h.aired(), limit)
}

// Feedback returns the latest feedback, oldest first. A limit of zero means all.
func (h History) Feedback(ctx context.Context, limit int) ([]sequence.Feedback, error) {
	return latest(ctx, h.feedback(), limit)
}

func latest[T any](ctx context.Context, t Table[T], limit int) ([]T, error) {
	values, err := t.List(ctx, store.Query{Descending: true, Limit: limit})
	slices.Reverse(values)
	return values, err
}

// Trim deletes all but the latest records of what aired.
func (h History) Trim(ctx context.Context, keep int) error {
	docs, err := h.Store.List(ctx, store.Query{Kind: h.aired().Kind, Center: h.Center, Session: h.Session})
	for _, doc := range docs[:max(0, len(docs)-keep)] {
		if failed := h.Store.Delete(ctx, doc.Key, store.AnyVersion); !errors.Is(failed, store.ErrNotFound) {
			err = cmp.Or(err, failed)
		}
	}
	return err
}

// Conclude sums the session up for [History.Lessons]. The sum outlives Retention, and concluding again replaces it.
func (h History) Conclude(ctx context.Context) error {
	aired, err := h.Aired(ctx, 0)
	if err != nil {
		return err
	}
	feedback, err := h.Feedback(ctx, 0)
	if err != nil {
		return err
	}
	var lessons []sequence.Lesson
	for _, a := range aired {
		if !a.Unconfirmed {
			lessons = append(lessons, sequence.Lesson{TemplateID: a.Sequence.Metadata.TemplateID, Name: a.Sequence.Name, Used: 1})
		}
	}
	for _, f := range feedback {
		if f.Kind == sequence.Like {
			lessons = append(lessons, sequence.Lesson{TemplateID: f.TemplateID, Liked: 1})
		} else {
			lessons = append(lessons, sequence.Lesson{TemplateID: f.TemplateID, Skipped: 1})
		}
	}
	if len(lessons) == 0 {
		return nil
	}
	return h.tallies().Put(ctx, h.Session, store.AnyVersion, tally{time.Now(), sum(lessons)})
}

// Lessons sums how each template fared in the centre's last 20 concluded broadcasts.
func (h History) Lessons(ctx context.Context) ([]sequence.Lesson, error) {
	tallies, err := h.tallies().List(ctx, store.Query{})
	slices.SortFunc(tallies, func(a, b tally) int { return b.At.Compare(a.At) })
	var lessons []sequence.Lesson
	for _, t := range tallies[:min(len(tallies), lessonSessions)] {
		lessons = append(lessons, t.Lessons...)
	}
	return sum(lessons), err
}

func sum(lessons []sequence.Lesson) []sequence.Lesson {
	totals := map[string]sequence.Lesson{}
	for _, l := range lessons {
		t := totals[l.TemplateID]
		totals[l.TemplateID] = sequence.Lesson{
			TemplateID: l.TemplateID, Name: cmp.Or(t.Name, l.Name), Used: t.Used + l.Used, Liked: t.Liked + l.Liked, Skipped: t.Skipped + l.Skipped,
		}
	}
	delete(totals, "")
	return slices.SortedFunc(maps.Values(totals), func(a, b sequence.Lesson) int { return cmp.Compare(a.TemplateID, b.TemplateID) })
}
