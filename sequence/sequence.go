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
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	// Category is "builtin", "cloud" or "custom" in an operator's file.
	Category string `json:"category,omitempty"`
	// Priority cancels and replaces whatever is playing.
	Priority  bool       `json:"priority,omitempty"`
	Variables []Variable `json:"variables,omitzero"`
	Steps     []Step     `json:"steps"`
	Metadata  Metadata   `json:"metadata,omitzero"`
	// File is where it was read from, for messages.
	File string `json:"-"`
}

// Metadata describes a sequence. Keys that it does not know are kept in Extra.
type Metadata struct {
	// TotalDurationMs is the sum of the waits.
	TotalDurationMs int       `json:"totalDurationMs,omitempty"`
	GeneratedAt     time.Time `json:"generatedAt,omitzero"`
	Source          Source    `json:"source,omitempty"`
	TemplateID      string    `json:"templateId,omitempty"`
	TemplateName    string    `json:"templateName,omitempty"`
	// Applicability, RacePhase and DurationRange say when an operator's sequence fits.
	Applicability Applicability `json:"applicability,omitzero"`
	RacePhase     string        `json:"racePhase,omitempty"`
	DurationRange DurationRange `json:"durationRange,omitzero"`

	Extra map[string]json.RawMessage `json:"-"`
}

// A Source says who made a sequence or a template.
type Source string

// The sources of sequences, then of templates.
const (
	SourceDirector Source = "ai-director"
	SourceCommands Source = "command-buffer"
	SourceLibrary  Source = "library"

	SourcePlanner  Source = "ai-planner"
	SourceOperator Source = "operator-library"
	SourceHybrid   Source = "hybrid"
	SourceBuiltin  Source = "builtin"
)

// A Step asks a device to do one thing.
type Step struct {
	ID       string       `json:"id"`
	Intent   string       `json:"intent"`
	Payload  Payload      `json:"payload"`
	Metadata StepMetadata `json:"metadata,omitzero"`
}

// StepMetadata says what a step is for. Keys that it does not know are kept in Extra.
type StepMetadata struct {
	Label            string  `json:"label,omitempty"`
	NarrativePurpose Purpose `json:"narrativePurpose,omitempty"`
	// HoldHint sits on a wait, or on the step before it.
	HoldHint HoldHint `json:"holdHint,omitzero"`

	Extra map[string]json.RawMessage `json:"-"`
}

// A Purpose is a shot's part in its story.
type Purpose string

// The purposes, in the order of a story.
const (
	Establish Purpose = "establish"
	Build     Purpose = "build"
	Action    Purpose = "action"
	Reaction  Purpose = "reaction"
	PayOff    Purpose = "resolve"
)

// A HoldHint is the range within which a wait is given its length.
type HoldHint struct {
	MinMs        int          `json:"minMs"`
	MaxMs        int          `json:"maxMs"`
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
	Min int `json:"min"`
	Max int `json:"max"`
}

// A Variable declares a placeholder.
type Variable struct {
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
	// Type is text, number, boolean, select, sessionTime or sessionTick.
	Type        string      `json:"type,omitempty"`
	Required    bool        `json:"required"`
	Default     any         `json:"default,omitzero"`
	Description string      `json:"description,omitempty"`
	Constraints Constraints `json:"constraints,omitzero"`
	// Source is user, context or cloud.
	Source     string `json:"source,omitempty"`
	ContextKey string `json:"contextKey,omitempty"`
}

// Constraints limit the values of a Variable.
type Constraints struct {
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Options []Option `json:"options,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
}

// An Option is one value of a select Variable.
type Option struct {
	Label string `json:"label"`
	Value any    `json:"value"`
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
