package planner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/internal/ask"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// LoadKnowledge returns the built-in knowledge for both models, followed by
// each Markdown file under dir whose front matter has "aiContext: true". An
// empty dir adds none. The files may hold 256 KiB in all.
func LoadKnowledge(dir string) (string, error) { return ask.Knowledge(dir) }

// ModelOptions adjust [NewModel]. Nil means the defaults.
type ModelOptions struct {
	// Knowledge comes from [LoadKnowledge]. Empty means the built-in set.
	Knowledge string
	// Timeout bounds the wait for the model. Zero means three minutes.
	Timeout time.Duration
	// MaxTokens caps the answer. Zero means 16,000, or the model's own limit if it refuses that.
	MaxTokens int
}

// Model is the Planner that asks a language model. It is safe for concurrent use.
type Model struct {
	model llm.Model
	opts  ModelOptions
}

const (
	// maxDrafts is the most templates that are taken from one answer.
	maxDrafts = 40
	// usualMaxTokens is under the limit of common small models, 16,384.
	usualMaxTokens = 16_000
)

// NewModel returns a Planner that has model write the templates and the Style.
func NewModel(model llm.Model, opts *ModelOptions) *Model {
	p := &Model{model: model}
	if opts != nil {
		p.opts = *opts
	}
	if p.opts.Knowledge == "" {
		p.opts.Knowledge, _ = LoadKnowledge("") // embedded files cannot fail to read
	}
	p.opts.Timeout = cmp.Or(p.opts.Timeout, 3*time.Minute)
	return p
}

// Plan checks each of the model's templates alone, and tops the plan up from
// the built-in library. When the model fails, it returns the built-in plan with
// the cause in Fallback. It fails only when ctx ends, or with [ErrNoTemplate].
func (p *Model) Plan(ctx context.Context, b Brief) (sequence.Plan, error) {
	start := time.Now()
	plan, usage, err := p.ask(ctx, &b)
	if ctx.Err() != nil {
		return sequence.Plan{}, ctx.Err()
	}
	if err != nil {
		dropped, style := plan.Dropped, plan.Style
		cause := err.Error()
		plan, err = Builtin{}.Plan(ctx, b)
		plan.Fallback, plan.Dropped, plan.Style = cause, append(dropped, plan.Dropped...), style
	}
	plan.Usage = ask.Usage(usage, start)
	return plan, err
}

func (p *Model) ask(ctx context.Context, b *Brief) (sequence.Plan, sequence.Usage, error) {
	plan := sequence.Plan{SessionType: b.Session.Type}
	schemas, err := newSchemas(b)
	if err != nil {
		return plan, sequence.Usage{}, err
	}
	reply, err := p.generate(ctx, llm.Prompt{Prefix: instruction, Text: prompt(b, p.opts.Knowledge), Schema: schemas.answer.JSON()})
	var object json.RawMessage
	if err == nil {
		object, err = ask.Object(reply.Text)
	}
	var parts struct {
		Templates []json.RawMessage          `json:"templates"`
		Style     map[string]json.RawMessage `json:"style"`
	}
	if err == nil {
		err = json.Unmarshal(object, &parts)
	}
	if err != nil {
		return plan, reply.Usage, fmt.Errorf("the model gave no plan: %w", err)
	}
	takeStyle(&plan, b, parts.Style, schemas.style)
	adapted := takeTemplates(&plan, b, parts.Templates[:min(len(parts.Templates), maxDrafts)], schemas)
	if len(plan.Templates) == 0 {
		return plan, reply.Usage, errors.New("the model wrote no usable template")
	}
	for _, s := range b.Library {
		if !slices.Contains(adapted, s.ID) {
			addSequence(&plan, b, s)
		}
	}
	topUp(&plan, b)
	learn(&plan, b.Lessons)
	return plan, reply.Usage, nil
}

func (p *Model) generate(ctx context.Context, question llm.Prompt) (llm.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, p.opts.Timeout)
	defer cancel()
	question.MaxTokens = cmp.Or(p.opts.MaxTokens, usualMaxTokens)
	reply, err := p.model.Generate(ctx, question)
	if errors.Is(err, llm.ErrCapRefused) && p.opts.MaxTokens == 0 {
		question.MaxTokens = 0
		return p.model.Generate(ctx, question)
	}
	return reply, err
}

// takeTemplates adds the drafts that can be used, and returns the ids of the operator's sequences that they replace.
func takeTemplates(plan *sequence.Plan, b *Brief, drafts []json.RawMessage, s schemas) (adapted []string) {
	for i, raw := range drafts {
		d, repairs, err := readDraft(raw, s.draft)
		name := cmp.Or(d.Name, fmt.Sprintf("template %d", i+1))
		if err != nil {
			plan.Dropped = append(plan.Dropped, sequence.Dropped{Template: name, Reason: err.Error()})
			continue
		}
		plan.Dropped = append(plan.Dropped, repairs...)
		t, kept := d.template(), len(plan.Templates)
		for n := 2; slices.ContainsFunc(plan.Templates, func(other sequence.Template) bool { return other.ID == t.ID }); n++ {
			t.ID = fmt.Sprintf("%s-%d", d.template().ID, n)
		}
		if slices.ContainsFunc(b.Library, func(s sequence.PortableSequence) bool { return s.ID == d.AdaptedFrom }) {
			t.Source = sequence.OriginHybrid
		}
		if add(plan, b, t); t.Source == sequence.OriginHybrid && len(plan.Templates) > kept {
			adapted = append(adapted, d.AdaptedFrom)
		}
	}
	return adapted
}

// topUp adds the built-in templates for each kind of story that some phase would otherwise have no template for.
func topUp(plan *sequence.Plan, b *Brief) {
	written := slices.Clone(plan.Templates)
	for _, t := range builtinTemplates() {
		bare := false
		for _, kind := range t.Stories() {
			for _, p := range phasesOf(kind) {
				bare = bare || inPhase(&t, p) && !slices.ContainsFunc(written, func(w sequence.Template) bool { return covers(&w, &t, kind, p) })
			}
		}
		if bare {
			add(plan, b, t)
		}
	}
}

func inPhase(t *sequence.Template, p phase.Phase) bool {
	return len(t.Applicability.Conditions.RacePhase) == 0 || slices.Contains(t.Applicability.Conditions.RacePhase, p)
}

// covers reports whether w tells a kind of story in a phase whenever the built-in template would.
func covers(w, builtin *sequence.Template, kind sequence.StoryKind, p phase.Phase) bool {
	c := &w.Applicability.Conditions
	narrow := len(c.Trends) > 0 || c.TeamDriverOut != "" || c.LapsRemainingMin > 0 ||
		c.ReplayOf != "" && c.ReplayOf != builtin.Applicability.Conditions.ReplayOf
	return !narrow && slices.Contains(w.Stories(), kind) && inPhase(w, p)
}

// phasesOf lists the phases in which a kind of story mostly comes up.
func phasesOf(kind sequence.StoryKind) []phase.Phase {
	switch kind {
	case sequence.StoryGrid:
		return []phase.Phase{phase.PreGreen}
	case sequence.StoryStart:
		return []phase.Phase{phase.Opening}
	case sequence.StoryCaution, sequence.StoryLineUp:
		return []phase.Phase{phase.Caution}
	case sequence.StoryFinalLap, sequence.StoryVictory, sequence.StoryFinish:
		return []phase.Phase{phase.ClosingLaps}
	case sequence.StoryScenic:
		return []phase.Phase{phase.Rhythm}
	case sequence.StoryBattle, sequence.StoryPass:
		return []phase.Phase{phase.Opening, phase.Action, phase.PitCycle, phase.ClosingLaps}
	}
	return []phase.Phase{phase.Opening, phase.Rhythm, phase.Action, phase.PitCycle, phase.ClosingLaps}
}
