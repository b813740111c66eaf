package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/director/director/drivers/llm"
)

// Probe asks the planning model and the deciding model for a word each, to learn whether they answer.
func (m *Model) Probe(ctx context.Context) error {
	plans, decides, err := m.clients(ctx)
	if err != nil {
		return err
	}
	ask := func(role string, model llm.Model) error {
		_, err := model.Generate(ctx, llm.Prompt{Text: "Answer with the one word: ready", MaxTokens: 16})
		if err == nil || errors.Is(err, llm.ErrTruncated) {
			return nil
		}
		return fmt.Errorf("the model that %s does not answer: %w", role, err)
	}
	if err := ask("decides", decides); err != nil {
		return err
	}
	return ask("plans", plans)
}
