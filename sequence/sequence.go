// Package sequence holds what a director plans and plays: templates, the
// sequences cast from them, the intents that their steps name, the gate that
// checks them against a rig, and the Runner that plays them on devices.
package sequence

import (
	"encoding/json"
	"time"
)

// A PortableSequence is a list of steps that any Runner can play, whoever made it.
type PortableSequence struct {
	// ID identifies it in a library, and in the history once it has aired.
	ID string `json:"id"`
	// Name is what people call it.
	Name string `json:"name,omitempty"`
	// Version is the author's own, and is only carried along.
	Version string `json:"version,omitempty"`
	// Description says what it shows, for people and for a model.
	Description string `json:"description,omitempty"`
	// Category is "builtin", "cloud" or "custom" in an operator's file.
	Category string `json:"category,omitempty"`
	// Priority cancels and replaces whatever is playing.
	Priority bool `json:"priority,omitempty"`
	// Variables declare the placeholders, written ${name}, that the steps use.
	Variables []Variable `json:"variables,omitzero"`
	// Steps are played in order.
	Steps []Step `json:"steps"`
	// Metadata says where it came from and when it fits.
	Metadata Metadata `json:"metadata,omitzero"`
	// File is where it was read from, for messages.
	File string `json:"-"`
}

// Metadata describes a sequence. Keys that it does not know are kept in Extra.
type Metadata struct {
	// TotalDurationMs is the sum of the waits.
	TotalDurationMs int `json:"totalDurationMs,omitempty"`
	// GeneratedAt is when it was made, if its maker says.
	GeneratedAt time.Time `json:"generatedAt,omitzero"`
	// Source says who made it.
	Source Origin `json:"source,omitempty"`
	// TemplateID is the id of the template that it was made from.
	TemplateID string `json:"templateId,omitempty"`
	// TemplateName is the name of that template.
	TemplateName string `json:"templateName,omitempty"`
	// Applicability says when an operator's sequence fits.
	Applicability Applicability `json:"applicability,omitzero"`
	// RacePhase is a short way to limit an operator's sequence to one phase of the race.
	RacePhase string `json:"racePhase,omitempty"`
	// DurationRange bounds the length of an operator's sequence.
	DurationRange DurationRange `json:"durationRange,omitzero"`

	// Extra holds the other keys of the JSON object, which are written back as they came.
	Extra map[string]json.RawMessage `json:"-"`
}

// An Origin says who made a sequence or a template.
type Origin string

// The origins of sequences, then of templates.
const (
	OriginDirector Origin = "ai-director"
	OriginCommands Origin = "command-buffer"
	OriginLibrary  Origin = "library"

	OriginPlanner  Origin = "ai-planner"
	OriginOperator Origin = "operator-library"
	OriginHybrid   Origin = "hybrid"
	OriginBuiltin  Origin = "builtin"
)

// A Step asks a device to do one thing.
type Step struct {
	// ID names the step in faults and results.
	ID string `json:"id"`
	// Intent says what to do, such as [IntentShowLiveCam].
	Intent string `json:"intent"`
	// Payload holds the intent's arguments.
	Payload Payload `json:"payload"`
	// Metadata says what the step is for.
	Metadata StepMetadata `json:"metadata,omitzero"`
}

// StepMetadata says what a step is for. Keys that it does not know are kept in Extra.
type StepMetadata struct {
	// Label describes the step to people.
	Label string `json:"label,omitempty"`
	// NarrativePurpose is the shot's part in its story.
	NarrativePurpose Purpose `json:"narrativePurpose,omitempty"`
	// HoldHint sits on a wait, or on the step before it.
	HoldHint HoldHint `json:"holdHint,omitzero"`

	// Extra holds the other keys of the JSON object, which are written back as they came.
	Extra map[string]json.RawMessage `json:"-"`
}

// A Purpose is a shot's part in its story.
type Purpose string

// The purposes, in the order of a story.
const (
	Establish Purpose = "establish"
	Build     Purpose = "build"
	Climax    Purpose = "action"
	Reaction  Purpose = "reaction"
	PayOff    Purpose = "resolve"
)

// A HoldHint is the range within which a wait is given its length.
type HoldHint struct {
	// MinMs is the shortest wait, in milliseconds.
	MinMs int `json:"minMs"`
	// MaxMs is the longest wait, in milliseconds.
	MaxMs int `json:"maxMs"`
	// PaceModifier makes the wait longer under caution, or shorter in action.
	PaceModifier PaceModifier `json:"paceModifier,omitempty"`
}

// A PaceModifier makes a hold follow the race more strongly than the others.
type PaceModifier string

// The pace modifiers.
const (
	StretchOnCaution PaceModifier = "stretch-on-caution"
	CompressOnAction PaceModifier = "compress-on-action"
)

// A DurationRange bounds the sum of a sequence's waits, in milliseconds. A zero Max is no bound.
type DurationRange struct {
	// Min is the least total.
	Min int `json:"min"`
	// Max is the greatest total.
	Max int `json:"max"`
}

// A Variable declares a placeholder.
type Variable struct {
	// Name is what stands between the braces of ${name}.
	Name string `json:"name"`
	// Label is the name to show in a form.
	Label string `json:"label,omitempty"`
	// Type is text, number, boolean, select, sessionTime or sessionTick.
	Type string `json:"type,omitempty"`
	// Required tells a form to insist on a value. It is only carried along.
	Required bool `json:"required"`
	// Default is the value to use when no other is given.
	Default any `json:"default,omitzero"`
	// Description says what the value is for.
	Description string `json:"description,omitempty"`
	// Constraints tell a form which values to offer. They are only carried along.
	Constraints Constraints `json:"constraints,omitzero"`
	// Source is user, context or cloud.
	Source string `json:"source,omitempty"`
	// ContextKey names where a value comes from. One that ends in ".drivers" stands for a car of the story.
	ContextKey string `json:"contextKey,omitempty"`
}

// Constraints limit the values of a Variable.
type Constraints struct {
	// Min is the least number allowed. Nil means no limit.
	Min *float64 `json:"min,omitempty"`
	// Max is the greatest number allowed. Nil means no limit.
	Max *float64 `json:"max,omitempty"`
	// Options are the choices of a select Variable.
	Options []Option `json:"options,omitempty"`
	// Pattern is a regular expression that text should match.
	Pattern string `json:"pattern,omitempty"`
}

// An Option is one value of a select Variable.
type Option struct {
	// Label is what a person sees.
	Label string `json:"label"`
	// Value is what fills the placeholder.
	Value any `json:"value"`
}

// Duration returns the sum of the waits.
func (s *PortableSequence) Duration() time.Duration {
	var total time.Duration
	for _, step := range s.Steps {
		total += step.Wait()
	}
	return total
}

// Wait returns the length of a wait, and zero for any other step.
func (s Step) Wait() time.Duration {
	if s.Intent != IntentWait {
		return 0
	}
	ms := s.Payload.Number("durationMs")
	return time.Duration(max(0, min(ms, maxWaitMs)) * float64(time.Millisecond))
}
