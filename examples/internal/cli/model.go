package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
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

// Model holds the flags that choose a language model.
type Model struct {
	// Service is "gemini", "openai", or empty for no model.
	Service, URL                string
	PlannerModel, ExecutorModel string
	Knowledge                   string
	Timeout                     time.Duration
	Budget                      int
	// PlannerTokens and ExecutorTokens cap one answer.
	PlannerTokens, ExecutorTokens int
	Reasoning                     string
	// Key is the service's key from a config file. Empty means the environment's.
	Key string
}

// Register adds -model and the flags that go with it.
func (m *Model) Register(flags *flag.FlagSet) {
	flags.StringVar(&m.Service, "model", "", "`service` that plans and decides: gemini (key in GEMINI_API_KEY) or openai (any compatible server; key in OPENAI_API_KEY)")
	flags.StringVar(&m.URL, "model-url", "", "`address` of the service, such as http://localhost:8080/v1")
	flags.StringVar(&m.PlannerModel, "planner-model", "", "`id` of the model that plans (gemini: "+gemini.DefaultPlannerModel+")")
	flags.StringVar(&m.ExecutorModel, "executor-model", "", "`id` of the model that decides (gemini: "+gemini.DefaultExecutorModel+")")
	flags.StringVar(&m.Knowledge, "knowledge", "", "`directory` of Markdown files marked aiContext: true, for the model to read")
	flags.DurationVar(&m.Timeout, "model-timeout", 0, "longest wait for one decision, after which the rules decide (default 4s)")
	flags.IntVar(&m.Budget, "model-budget", 0, "`tokens` that a session's decisions may use, after which the rules decide (default 20 million)")
	flags.IntVar(&m.PlannerTokens, "planner-tokens", 0, "cap on the `tokens` of a plan (default 16000, or the model's limit)")
	flags.IntVar(&m.ExecutorTokens, "executor-tokens", 0, "cap on the `tokens` of a decision, with its reasoning (default 4096)")
	flags.StringVar(&m.Reasoning, "executor-reasoning", "", "reasoning `effort` of the openai model that decides, such as low or none")
}

// Models are what the flags chose. With no -model all are nil, which a Control takes for the built-in ones.
type Models struct {
	Planner     director.Planner
	NewExecutor func() director.Executor
	// Drafts is the model for drafting summaries.
	Drafts llm.Model
}

// LocalOptions returns the options of a local Control that uses the models.
func (m Models) LocalOptions() *director.LocalOptions {
	return &director.LocalOptions{Planner: m.Planner, NewExecutor: m.NewExecutor}
}

// Open prepares the models. It asks their service nothing.
func (m *Model) Open(ctx context.Context, log *slog.Logger) (Models, error) {
	if m.Timeout < 0 || m.Budget < 0 || m.PlannerTokens < 0 || m.ExecutorTokens < 0 {
		return Models{}, errors.New("-model-timeout, -model-budget, -planner-tokens and -executor-tokens cannot be negative")
	}
	if m.Service == "" {
		if *m != (Model{}) {
			log.Warn("the model flags and -knowledge do nothing without -model gemini or -model openai")
		}
		return Models{}, nil
	}
	plans, decides, err := m.clients(ctx)
	if err != nil {
		return Models{}, err
	}
	knowledge, err := planner.LoadKnowledge(m.Knowledge)
	if err != nil {
		return Models{}, err
	}
	opts := executor.ModelOptions{Knowledge: knowledge, Timeout: m.Timeout, TokenBudget: m.Budget, MaxTokens: m.ExecutorTokens}
	return Models{
		Planner:     planner.NewModel(plans, &planner.ModelOptions{Knowledge: knowledge, MaxTokens: m.PlannerTokens}),
		NewExecutor: func() director.Executor { return executor.NewModel(decides, &opts) },
		Drafts:      plans,
	}, nil
}

func (m *Model) clients(ctx context.Context) (plans, decides llm.Model, err error) {
	switch strings.ToLower(m.Service) {
	case "gemini":
		if m.Reasoning != "" {
			return nil, nil, errors.New("-executor-reasoning is for -model openai; Gemini's decisions already think at their lowest level")
		}
		plans, err = gemini.New(ctx, cmp.Or(m.PlannerModel, gemini.DefaultPlannerModel), &gemini.Options{APIKey: m.Key, BaseURL: m.URL, Deliberate: true})
		if err == nil {
			decides, err = gemini.New(ctx, cmp.Or(m.ExecutorModel, gemini.DefaultExecutorModel), &gemini.Options{APIKey: m.Key, BaseURL: m.URL})
		}
	case "openai":
		// These servers have no default model, so one id serves for both.
		plans, err = openai.New(cmp.Or(m.PlannerModel, m.ExecutorModel), &openai.Options{APIKey: m.Key, BaseURL: m.URL})
		if err == nil {
			decides, err = openai.New(cmp.Or(m.ExecutorModel, m.PlannerModel), &openai.Options{APIKey: m.Key, BaseURL: m.URL, ReasoningEffort: m.Reasoning})
		}
	default:
		err = fmt.Errorf("-model cannot be %q; it is gemini or openai, and -planner-model and -executor-model take a model's id", m.Service)
	}
	return plans, decides, err
}
