// Package openai reaches any server with OpenAI's API: for answers, such as
// llama.cpp or Ollama, for speech, such as Kokoro-FastAPI, or OpenAI itself.
//
// Its answers have been tested against a real llama.cpp server, its speech
// against a stand-in, and neither against a hosted service.
package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/director/director/drivers/llm"
)

const maxResponse = 4 << 20

// Options say where the server is.
type Options struct {
	// BaseURL is the API's root, such as http://localhost:8080/v1; one with no
	// path gets /v1. Empty means OPENAI_BASE_URL, or else OpenAI.
	BaseURL string
	// APIKey is empty for OPENAI_API_KEY. Local servers seldom need one.
	// A [Voice] with a BaseURL is not sent that variable, unless it is OpenAI's own.
	APIKey string
	// ReasoningEffort, such as "low" or "none", is for a reasoning model; others may refuse it. Empty sends none.
	ReasoningEffort string
	// SpeechModel is the model of a [Voice]. Empty means "tts-1", a name that most local servers accept too.
	SpeechModel string
}

// A Model is an [llm.Model]. It cannot read links.
type Model struct {
	*server
	id, effort string
}

// New prepares a model, and asks the server nothing. The model may be empty for
// a server that has only one, as llama.cpp does.
func New(model string, o *Options) (*Model, error) {
	o = cmp.Or(o, &Options{})
	s, err := newServer(o, true)
	if err != nil {
		return nil, err
	}
	m := &Model{server: s, id: strings.TrimSpace(model), effort: strings.ToLower(strings.TrimSpace(o.ReasoningEffort))}
	if m.hosted && m.id == "" {
		return nil, errors.New("openai: no model id; name one, or give the URL of a local server")
	}
	return m, nil
}

// Generate makes one request. A schema is sent as the response format and also
// written after the text, since local servers enforce it without showing it to the model.
func (m *Model) Generate(ctx context.Context, p llm.Prompt) (llm.Reply, error) {
	if len(p.Links) > 0 {
		return llm.Reply{}, llm.ErrNoLinks
	}
	asked := m.chat(p)
	question, err := json.Marshal(asked)
	if err != nil {
		return llm.Reply{}, fmt.Errorf("openai: the schema is not JSON: %w", err)
	}
	body, err := m.ask(ctx, http.MethodPost, chatPath, question, maxResponse)
	if err != nil {
		return llm.Reply{}, err
	}
	return m.reply(asked, body)
}
