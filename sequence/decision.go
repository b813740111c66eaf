package sequence

import "github.com/director/director/phase"

// A Plan is the templates and the Style for one session. Treat it as immutable.
type Plan struct {
	// Revision rises with each new plan of a session.
	Revision int `json:"revision"`
	// SessionType is the kind of session that it was made for.
	SessionType phase.SessionType `json:"sessionType,omitempty"`
	// Templates are what an executor chooses from.
	Templates []Template `json:"templates"`
	// Style is the operator's wishes, with any that the planner read in the notes.
	Style Style `json:"style,omitzero"`
	// Dropped says what the planner left out or repaired, and why.
	Dropped []Dropped `json:"dropped,omitempty"`
	// Fallback says why a model's plan was not used.
	Fallback string `json:"fallback,omitempty"`
	// Usage is what the model's plan cost.
	Usage Usage `json:"usage,omitzero"`
}

// Dropped is a template, or one step of it, that a plan does without.
type Dropped struct {
	// Template names the template.
	Template string `json:"template"`
	// Step is empty when the whole template went.
	Step string `json:"step,omitempty"`
	// Reason says why, in words for the operator.
	Reason string `json:"reason"`
}

// Usage is what a model's answer cost. It is zero when none was asked.
type Usage struct {
	// InputTokens counts the tokens of the prompt.
	InputTokens int `json:"inputTokens,omitempty"`
	// CachedTokens counts those of them that came from the provider's cache.
	CachedTokens int `json:"cachedTokens,omitempty"`
	// OutputTokens counts the tokens of the answer, and of any thinking before it.
	OutputTokens int `json:"outputTokens,omitempty"`
	// LatencyMs counts as race time in a rehearsal.
	LatencyMs int `json:"latencyMs,omitempty"`
}

// A Decision is a sequence and why it was chosen.
type Decision struct {
	// Sequence is what to play.
	Sequence PortableSequence `json:"sequence"`
	// Story is what the sequence tells.
	Story Story `json:"story,omitzero"`
	// Reason says why it was chosen, in words for the operator.
	Reason string `json:"reason,omitempty"`
	// By is who chose it.
	By Decider `json:"by,omitempty"`
	// Time is the session time at which it was decided.
	Time float64 `json:"time,omitempty"`
	// Phase is the phase of the race at that time.
	Phase phase.Phase `json:"phase,omitempty"`
	// Category is the template's category.
	Category string `json:"category,omitempty"`
	// Range is the template's bounds on the length of the sequence.
	Range DurationRange `json:"range,omitzero"`
	// Phases are those in which the template fits. Empty means all.
	Phases []phase.Phase `json:"phases,omitempty"`
	// Candidates counts the templates whose conditions held.
	Candidates int `json:"candidates,omitempty"`
	// Fallback says why the rules decided in place of a model, a server or a custom executor.
	Fallback string `json:"fallback,omitempty"`
	// Usage is what the model's answer cost.
	Usage Usage `json:"usage,omitzero"`
	// Caption says who and what a replay or a highlight shows, for the screen.
	Caption string `json:"caption,omitempty"`
	// Line is the Executor's own sentence about the Story, which may also be in a step. It outranks the built-in talk,
	// and is spoken over any sequence of that story or its cars, while it is still true.
	Line string `json:"line,omitempty"`
	// Unspoken are the Executor's lines that were dropped. An Aired has those that were given up while it was on air, or just before.
	Unspoken []Unspoken `json:"unspoken,omitempty"`
	// RunnerUp is the best story that was passed over.
	RunnerUp Story `json:"runnerUp,omitzero"`
	// Guidance steers the director until the Executor next answers, even if this sequence never airs.
	Guidance Guidance `json:"guidance,omitzero"`
}

// Unspoken is a line that was written and never heard.
type Unspoken struct {
	// Text is the line.
	Text string `json:"text"`
	// Reason says why, in words for the operator.
	Reason string `json:"reason"`
}

// A Decider is who made a Decision. A custom executor may leave it empty, or give its own name.
type Decider string

// The deciders.
const (
	ByRules    Decider = "rules"
	ByModel    Decider = "model"
	ByReflex   Decider = "reflex"
	ByOperator Decider = "operator"
)

// Aired is a Decision with what really ran. Its Sequence.ID is unique, and
// sorts in the order of deciding. Times are session times of the picture.
type Aired struct {
	Decision
	// Start is when it went on air.
	Start float64 `json:"start"`
	// End is when it left the air.
	End float64 `json:"end"`
	// Session counts the sessions of the broadcast that came before this one.
	Session int `json:"session,omitempty"`
	// Shots are the pictures that it made, in order.
	Shots []Shot `json:"shots,omitempty"`
	// Spoken holds the announcements that a device accepted.
	Spoken []string `json:"spoken,omitempty"`
	// SpokenAt holds the time at which each of them began.
	SpokenAt []float64 `json:"spokenAt,omitempty"`
	// Saw lists the passes and incidents that the viewer came to have seen while it was on air, live or in its replay.
	Saw []phase.Event `json:"saw,omitempty"`
	// Failed describes the steps that failed, or that the gate refused.
	Failed []string `json:"failed,omitempty"`
	// Ending is empty while the sequence is on air.
	Ending Ending `json:"ending,omitempty"`
	// Unconfirmed marks a decision that no director reported as aired.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Guided is set when the director decided by itself, under the Executor's Guidance.
	Guided bool `json:"guided,omitempty"`
}

// Airtime is what a session's viewer has been shown, over more than a history holds.
type Airtime struct {
	// Cars holds the seconds for which each has been the camera's own, by number.
	Cars map[string]float64 `json:"cars"`
	// Leads holds the time of the last proper look at the head of each class.
	Leads map[string]float64 `json:"leads,omitempty"`
}

// An Ending says why a sequence left the air.
type Ending string

// The endings.
const (
	// Completed is when every shot had its time, even if the last was then held for longer.
	Completed Ending = "completed"
	// Interrupted is by the reflex or a priority sequence, Overridden by a person.
	Interrupted Ending = "interrupted"
	Overridden  Ending = "overridden"
	// Stopped is by the end of a session or of the broadcast.
	Stopped Ending = "stopped"
)

// Feedback is an operator's verdict on something that was on air, or should have been.
type Feedback struct {
	// ID is unique, and sorts in the order of giving.
	ID string `json:"id"`
	// Kind is the verdict.
	Kind FeedbackKind `json:"kind" jsonschema:"enum=like,enum=skip,enum=override"`
	// TemplateID is the id of the template that was on air.
	TemplateID string `json:"templateId,omitempty"`
	// Story is the story that was on air.
	Story Story `json:"story,omitzero"`
	// Wanted is the car that an override cut to.
	Wanted string `json:"wanted,omitempty"`
}

// A FeedbackKind is a kind of verdict.
type FeedbackKind string

// The kinds of feedback.
const (
	Like     FeedbackKind = "like"
	Skip     FeedbackKind = "skip"
	Override FeedbackKind = "override"
)

// A Lesson is how one template fared in past broadcasts.
type Lesson struct {
	// TemplateID is the template's id.
	TemplateID string `json:"templateId"`
	// Name is the template's name.
	Name string `json:"name,omitempty"`
	// Used counts the times that it aired.
	Used int `json:"used"`
	// Liked counts the operator's likes.
	Liked int `json:"liked"`
	// Skipped includes overrides.
	Skipped int `json:"skipped"`
}
