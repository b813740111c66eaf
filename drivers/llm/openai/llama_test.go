package openai

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/internal/harness/llamatest"
	"github.com/director/director/internal/schema"
)

func TestAgainstLlamaCpp(t *testing.T) {
	type choice struct {
		Template int      `json:"templateIndex" jsonschema:"minimum=0,maximum=11"`
		Cars     []string `json:"cars" jsonschema:"minItems=1,maxItems=2"`
		Replay   bool     `json:"replay,omitempty"`
	}
	shape, err := schema.For[choice](schema.Options{Ordered: true, Enums: map[string][]string{"cars": {"7", "07", "007"}}})
	must(t, err)
	model, err := New("", &Options{BaseURL: llamatest.URL(t), APIKey: key})
	must(t, err)
	prompt := llm.Prompt{Prefix: strings.Repeat("Direct the race.\n", 200), Schema: shape.JSON(), MaxTokens: 2000}

	// Only the server's grammar can make random weights fit the schema.
	for lap := range 5 {
		prompt.Text = fmt.Sprint("Lap ", lap)
		reply, err := model.Generate(t.Context(), prompt)
		must(t, err)
		if err := shape.Decode([]byte(reply.Text), new(choice)); err != nil {
			t.Errorf("%s: %v", reply.Text, err)
		}
		if u := reply.Usage; u.InputTokens < len(prompt.Prefix)/2 || u.OutputTokens == 0 || lap > 0 && u.CachedTokens == 0 {
			t.Errorf("lap %d: usage %+v", lap, u)
		}
	}

	prompt.MaxTokens = 5
	if reply, err := model.Generate(t.Context(), prompt); !errors.Is(err, llm.ErrTruncated) || reply.Usage.OutputTokens != 5 {
		t.Errorf("with five tokens: %+v, %v", reply, err)
	}
	prompt.Text = strings.Repeat("x", llamatest.ContextBytes)
	if _, err := model.Generate(t.Context(), prompt); !strings.Contains(fmt.Sprint(err), "context size") {
		t.Errorf("with too long a prompt: %v", err)
	}
}
