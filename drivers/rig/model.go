package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/drivers/llm/openai"
	"github.com/director/director/executor"
	"github.com/director/director/planner"
)

// ModelSettings choose a language model. docs/models.md explains them.
type ModelSettings struct {
	Model          string        `json:"model" help:"[service] that plans and decides: gemini (key in GEMINI_API_KEY) or openai (any compatible server; key in OPENAI_API_KEY)"`
	ModelURL       string        `json:"model-url" help:"[address] of the service, such as http://localhost:8080/v1"`
	PlannerModel   string        `json:"planner-model" help:"[id] of the model that plans"`
	ExecutorModel  string        `json:"executor-model" help:"[id] of the model that decides"`
	Knowledge      string        `json:"knowledge" path:"" help:"[directory] of Markdown files marked aiContext: true, for the model to read"`
	ModelTimeout   time.Duration `json:"model-timeout" help:"longest [time] to wait for one decision, after which the rules decide (default 4s)"`
	ModelBudget    int           `json:"model-budget" help:"[tokens] that a session's decisions may use, after which the rules decide (default 20 million)"`
	PlannerTokens  int           `json:"planner-tokens" help:"cap on the [tokens] of a plan (default 16000, or the model's limit)"`
	ExecutorTokens int           `json:"executor-tokens" help:"cap on the [tokens] of a decision, with its reasoning (default 4096)"`
	Reasoning      string        `json:"executor-reasoning" help:"reasoning [effort] of the openai model that decides, such as low or none"`
}

// Models are what the settings chose. With no model all are nil, which a Control takes for the built-in ones.
type Models struct {
	Planner     director.Planner
	NewExecutor func() director.Executor
	// Drafts is the model for drafting summaries.
	Drafts llm.Model
}

// OpenModels prepares the models. It asks their service nothing.
func (s *Settings) OpenModels(ctx context.Context, log *slog.Logger) (Models, error) {
	m := s.ModelSettings
	if m.ModelTimeout < 0 || m.ModelBudget < 0 || m.PlannerTokens < 0 || m.ExecutorTokens < 0 {
		return Models{}, errors.New("model-timeout, model-budget, planner-tokens and executor-tokens cannot be negative")
	}
	if m.Model == "" {
		if m != (ModelSettings{}) && log != nil {
			log.Warn("the knowledge and the settings of a model do nothing until the model is gemini or openai")
		}
		return Models{}, nil
	}
	plans, decides, err := s.clients(ctx)
	if err != nil {
		return Models{}, err
	}
	knowledge, err := planner.LoadKnowledge(m.Knowledge)
	if err != nil {
		return Models{}, err
	}
	opts := executor.ModelOptions{Knowledge: knowledge, Timeout: m.ModelTimeout, TokenBudget: m.ModelBudget, MaxTokens: m.ExecutorTokens}
	return Models{
		Planner:     planner.NewModel(plans, &planner.ModelOptions{Knowledge: knowledge, MaxTokens: m.PlannerTokens}),
		NewExecutor: func() director.Executor { return executor.NewModel(decides, &opts) },
		Drafts:      plans,
	}, nil
}

func (s *Settings) clients(ctx context.Context) (plans, decides llm.Model, err error) {
	m, keys := s.ModelSettings, s.inForce().Secrets
	switch strings.ToLower(m.Model) {
	case "gemini":
		if m.Reasoning != "" {
			return nil, nil, errors.New("executor-reasoning is for openai; Gemini's decisions already think at their lowest level")
		}
		plans, err = gemini.New(ctx, cmp.Or(m.PlannerModel, gemini.DefaultPlannerModel), &gemini.Options{APIKey: keys.GeminiKey, BaseURL: m.ModelURL, Deliberate: true})
		if err == nil {
			decides, err = gemini.New(ctx, cmp.Or(m.ExecutorModel, gemini.DefaultExecutorModel), &gemini.Options{APIKey: keys.GeminiKey, BaseURL: m.ModelURL})
		}
	case "openai":
		// These servers have no default model, so one id serves for both.
		plans, err = openai.New(cmp.Or(m.PlannerModel, m.ExecutorModel), &openai.Options{APIKey: keys.OpenAIKey, BaseURL: m.ModelURL})
		if err == nil {
			decides, err = openai.New(cmp.Or(m.ExecutorModel, m.PlannerModel), &openai.Options{APIKey: keys.OpenAIKey, BaseURL: m.ModelURL, ReasoningEffort: m.Reasoning})
		}
	default:
		err = fmt.Errorf("the model cannot be %q; it is gemini or openai, and planner-model and executor-model take a model's id", m.Model)
	}
	return plans, decides, err
}

// probeModels asks the planning model and the deciding model for a word each, to learn whether they answer.
func (s *Settings) probeModels(ctx context.Context) error {
	plans, decides, err := s.clients(ctx)
	ask := func(role string, model llm.Model) error {
		_, err := model.Generate(ctx, llm.Prompt{Text: "Answer with the one word: ready", MaxTokens: 16})
		if err == nil || errors.Is(err, llm.ErrTruncated) {
			return nil
		}
		return fmt.Errorf("the model that %s does not answer: %w", role, err)
	}
	if err == nil {
		err = ask("decides", decides)
	}
	if err == nil {
		err = ask("plans", plans)
	}
	return err
}
