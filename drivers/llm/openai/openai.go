// Package openai reaches any server with OpenAI's chat completions API, such as
// llama.cpp, Ollama or OpenAI itself.
//
// It has been tested against a real llama.cpp server, and against no hosted service.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/director/director/drivers/llm"
)

const (
	hostedURL   = "https://api.openai.com/v1"
	maxResponse = 4 << 20
)

// Options say where the server is.
type Options struct {
	// BaseURL is the API's root, such as http://localhost:8080/v1; one with no
	// path gets /v1. Empty means OPENAI_BASE_URL, or else OpenAI.
	BaseURL string
	// APIKey is empty for OPENAI_API_KEY. Local servers seldom need one.
	APIKey string
	// ReasoningEffort, such as "low" or "none", is for a reasoning model; others may refuse it. Empty sends none.
	ReasoningEffort string
}

// A Model is an [llm.Model]. It cannot read links.
type Model struct {
	id, endpoint, key, effort string
	// hosted is set for OpenAI itself.
	hosted bool
	client *http.Client
}

// New prepares a model, and asks the server nothing. The model may be empty for
// a server that has only one, as llama.cpp does.
func New(model string, o *Options) (*Model, error) {
	o = cmp.Or(o, &Options{})
	base, err := url.Parse(strings.TrimSpace(cmp.Or(o.BaseURL, os.Getenv("OPENAI_BASE_URL"), hostedURL)))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil {
		return nil, errors.New("openai: the base URL must look like http://localhost:8080/v1, with no password in it")
	}
	root := strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions")
	base.Path = cmp.Or(root, "/v1") + "/chat/completions"
	m := &Model{
		id:       strings.TrimSpace(model),
		effort:   strings.ToLower(strings.TrimSpace(o.ReasoningEffort)),
		endpoint: base.String(),
		key:      strings.TrimSpace(cmp.Or(o.APIKey, os.Getenv("OPENAI_API_KEY"))),
		hosted:   strings.HasSuffix(strings.ToLower(base.Hostname()), ".openai.com"),
		// A redirect would turn the question into a GET, or take it to another host.
		client: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	switch {
	case m.hosted && m.key == "":
		return nil, errors.New("openai: no API key; set OPENAI_API_KEY, or give the URL of a local server")
	case m.hosted && m.id == "":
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
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.endpoint, bytes.NewReader(question))
	if err != nil {
		return llm.Reply{}, m.unreachable(ctx, err)
	}
	request.Header.Set("Content-Type", "application/json")
	if m.key != "" {
		request.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := m.client.Do(request)
	if err != nil {
		return llm.Reply{}, m.unreachable(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponse+1))
	switch {
	case err != nil:
		return llm.Reply{}, m.unreachable(ctx, err)
	case response.StatusCode != http.StatusOK:
		return llm.Reply{}, m.refused(response, body)
	case len(body) > maxResponse:
		return llm.Reply{}, fmt.Errorf("openai: the response is larger than the limit of %d MiB", maxResponse>>20)
	}
	return m.reply(asked, body)
}
