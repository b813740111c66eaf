// Package planner designs the shot templates for a session. [Builtin] needs no
// key and no network; [NewModel] asks a language model and falls back on it.
package planner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A Planner makes a Plan. It may take its time: the built-in plan is on air meanwhile.
type Planner interface {
	Plan(ctx context.Context, b Brief) (sequence.Plan, error)
}

// A Brief is what is known before a session. Only the Rig is required: without a camera, no template can be played.
type Brief struct {
	Session timing.Session `json:"session"`
	Rig     sequence.Rig   `json:"rig"`
	// Library is the operator's own sequences.
	Library []sequence.PortableSequence `json:"library,omitempty"`
	// Style is what the operator set by hand. It outranks the Plan's.
	Style sequence.Style `json:"style,omitzero"`
	// Notes are the Race Director's Notes and Summary the Session Summary, in Markdown. Only models read them.
	Notes   string `json:"notes,omitempty"`
	Summary string `json:"summary,omitempty"`
	// Lessons come from the centre's past broadcasts.
	Lessons []sequence.Lesson `json:"lessons,omitempty"`
	// Rain and RedFlag are the conditions that call for a new plan in mid-session.
	Rain    bool `json:"rain,omitempty"`
	RedFlag bool `json:"redFlag,omitempty"`
}

// Builtin plans from the operator's sequences and the built-in library.
type Builtin struct{}

// ErrNoTemplate means that the rig can play none of the templates. The plan's Dropped says why of each.
var ErrNoTemplate = errors.New("no template can be played: the brief's Rig needs a connected device that serves " + sequence.IntentShowLiveCam)

// Plan fits every template to the rig and the session. It fails only with [ErrNoTemplate].
func (Builtin) Plan(_ context.Context, b Brief) (sequence.Plan, error) {
	plan := sequence.Plan{SessionType: b.Session.Type}
	addLibrary(&plan, &b)
	for _, t := range builtinTemplates() {
		add(&plan, &b, t)
	}
	if learn(&plan, b.Lessons); len(plan.Templates) == 0 {
		return plan, ErrNoTemplate
	}
	return plan, nil
}

func addLibrary(plan *sequence.Plan, b *Brief) {
	for _, s := range b.Library {
		addSequence(plan, b, s)
	}
}

const tellsNoStory = "it follows no car and names no moment, so it plays only when it is fired or scheduled as a segment"

func (b *Brief) isSegment(id string) bool {
	return slices.ContainsFunc(b.Rig.Setup.Segments, func(s sequence.Segment) bool { return s.Sequence == id })
}

// addSequence adds one of the operator's sequences, unless it is a segment, and says what is wrong with its steps.
func addSequence(plan *sequence.Plan, b *Brief, s sequence.PortableSequence) {
	t, isStory := fromSequence(s)
	for _, f := range Check(s, b.Library, &b.Rig) {
		if f.Step != "" {
			plan.Dropped = append(plan.Dropped, sequence.Dropped{Template: cmp.Or(s.File, t.Name), Step: f.Step, Reason: f.Cause})
		}
	}
	switch {
	case b.isSegment(s.ID):
	case isStory:
		add(plan, b, t)
	default:
		plan.Dropped = append(plan.Dropped, sequence.Dropped{Template: cmp.Or(s.File, t.Name), Reason: tellsNoStory})
	}
}

// add fits a template and appends it, or the reason for doing without it.
func add(plan *sequence.Plan, b *Brief, t sequence.Template) {
	label := t.Name
	if at := slices.IndexFunc(b.Library, func(s sequence.PortableSequence) bool { return s.ID == t.ID }); at >= 0 && b.Library[at].File != "" {
		label = b.Library[at].File
	}
	fitted, faults, err := fit(t, b)
	if t.Source != sequence.OriginBuiltin && t.Source != sequence.OriginOperator {
		for _, f := range append(faults, ignoredKeys(fitted.Steps, b.Rig.Registry)...) {
			plan.Dropped = append(plan.Dropped, sequence.Dropped{Template: label, Step: f.Step, Reason: f.Err.Error()})
		}
	}
	switch {
	case err != nil:
		plan.Dropped = append(plan.Dropped, sequence.Dropped{Template: label, Reason: err.Error()})
	case !slices.ContainsFunc(plan.Templates, func(other sequence.Template) bool { return other.ID == t.ID }):
		plan.Templates = append(plan.Templates, fitted)
	}
}

// learn raises the score of templates that were liked, and lowers that of those that were skipped.
func learn(plan *sequence.Plan, lessons []sequence.Lesson) {
	for _, l := range lessons {
		for i := range plan.Templates {
			if t := &plan.Templates[i]; t.ID == l.TemplateID && l.Liked+l.Skipped > 0 {
				// The more often a template aired without comment, the less one verdict says.
				prior := 2 + float64(l.Used)/10
				factor := (prior + float64(l.Liked)) / (prior + float64(l.Skipped))
				if t.Applicability.Score == 0 {
					t.Applicability.Score = 1
				}
				t.Applicability.Score *= max(0.25, min(3, factor))
			}
		}
	}
}
