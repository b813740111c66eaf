// Package executor decides what the viewer sees next. [Stories] lists what is
// worth showing, [Rules] casts and times a template for the one that the scheduler puts first, and
// [Reflex] says whether what is on air should stay. All three are pure: the
// same Request gives the same answer. [NewModel] lets a language model choose.
package executor

import (
	"context"

	"github.com/director/director/internal/casting"
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/sequence"
)

// An Executor picks the next sequence for one session. It is closed at the end
// of the broadcast if it is an io.Closer.
type Executor interface {
	Next(ctx context.Context, r Request) (sequence.Decision, error)
}

// A Request is all that a decision may depend on. Race, Plan and Rig are enough.
// An Executor must not modify it.
type Request struct {
	// ID is the id that the sequence will air under.
	ID string `json:"id,omitempty"`
	// Race is the race at the time of the picture.
	Race phase.RaceContext `json:"race"`
	// Ahead lists events of the next AheadSec seconds, when the picture runs
	// behind the telemetry. They are for choosing shots, never for words.
	Ahead    []phase.Event `json:"ahead,omitempty"`
	AheadSec float64       `json:"aheadSec,omitempty"`
	// Plan holds the Style in force.
	Plan    sequence.Plan               `json:"plan,omitzero"`
	Rig     sequence.Rig                `json:"rig"`
	Library []sequence.PortableSequence `json:"library,omitempty"`
	// History is the recent past of this session, oldest first. Its last entry may still be on air.
	History  []sequence.Aired    `json:"history,omitempty"`
	Feedback []sequence.Feedback `json:"feedback,omitempty"`
	// Notes and Summary are as in a planner's Brief.
	Notes   string `json:"notes,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Story, when it has a Kind, is the one to tell.
	Story sequence.Story `json:"story,omitzero"`
	// CustomStories are the program's own, which are ranked with those that the race offers.
	CustomStories []sequence.Story `json:"customStories,omitempty"`
	// Guidance is that of an earlier answer, while it holds.
	Guidance sequence.Guidance `json:"guidance,omitzero"`
	// Airtime is kept by a Director, which also calls the news by itself. Without it, History serves.
	Airtime sequence.Airtime `json:"airtime,omitzero"`
	// Outlook holds the forecasts of the race. Empty means that there are none.
	Outlook forecast.Outlook
	// MaxMs caps a sequence, for a client that cannot be interrupted. Zero means no cap.
	MaxMs int    `json:"maxMs,omitempty"`
	Seed  uint64 `json:"seed,omitempty"`
}

// ErrNothingToShow means that no car is in the world, or that the rig has no camera.
var ErrNothingToShow = casting.ErrNothingToShow

// Stories lists all that is worth showing, best first. Those that must be shown come before the rest.
func Stories(r Request) []sequence.Story { return survey(&r).Stories() }

func survey(r *Request) *stories.Board { return stories.Survey((*moment.Request)(r)) }

// Gate returns the gate for a sequence that tells a story within a range.
func (r *Request) Gate(story sequence.Story, within sequence.DurationRange) *sequence.Gate {
	return (*moment.Request)(r).Gate(story, within)
}
