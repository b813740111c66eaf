package openai

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/sequence"
)

type chat struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
	Format   format    `json:"response_format,omitzero"`
	// OpenAI's newer models refuse max_tokens, and many other servers know nothing else.
	MaxTokens           int    `json:"max_tokens,omitempty"`
	MaxCompletionTokens int    `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string `json:"reasoning_effort,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Refusal string `json:"refusal,omitempty"`
}

// A format is not marked strict, for OpenAI would then refuse optional properties.
type format struct {
	Type       string `json:"type"`
	JSONSchema struct {
		Name   string          `json:"name"`
		Schema json.RawMessage `json:"schema"`
	} `json:"json_schema"`
}

type completion struct {
	Choices []struct {
		Message      message `json:"message"`
		FinishReason string  `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

func (m *Model) chat(p llm.Prompt) chat {
	c := chat{Model: m.id, ReasoningEffort: m.effort}
	if m.hosted {
		c.MaxCompletionTokens = p.MaxTokens
	} else {
		c.MaxTokens = p.MaxTokens
	}
	if p.Prefix != "" {
		c.Messages = append(c.Messages, message{Role: "system", Content: p.Prefix})
	}
	if p.Schema != nil {
		c.Format.Type, c.Format.JSONSchema.Name, c.Format.JSONSchema.Schema = "json_schema", "answer", p.Schema
		p.Text += "\n\nAnswer with JSON that fits this schema:\n" + string(p.Schema)
	}
	c.Messages = append(c.Messages, message{Role: "user", Content: p.Text})
	return c
}

func (m *Model) reply(asked chat, body []byte) (llm.Reply, error) {
	var c completion
	if json.Unmarshal(body, &c) != nil || len(c.Choices) == 0 {
		return llm.Reply{}, fmt.Errorf("openai: the response is not a chat completion; check the base URL: %s", m.complaint(body))
	}
	choice := c.Choices[0]
	reply := llm.Reply{
		Text:  choice.Message.Content,
		Usage: sequence.Usage{InputTokens: c.Usage.Prompt, CachedTokens: c.Usage.Details.Cached, OutputTokens: c.Usage.Completion},
	}
	switch {
	case !m.hosted && looksCut(asked, reply.Usage):
		return reply, fmt.Errorf("%w, to %d tokens; give the model a context of 32768 (in Ollama, set OLLAMA_CONTEXT_LENGTH)", llm.ErrPromptCut, reply.Usage.InputTokens)
	case choice.FinishReason == "content_filter", choice.Message.Refusal != "":
		return reply, llm.ErrBlocked
	case choice.FinishReason == "length" && reply.Text == "":
		return reply, fmt.Errorf("%w: all %d tokens went on reasoning; %s", llm.ErrTruncated, reply.Usage.OutputTokens, reasonLess)
	case choice.FinishReason == "length":
		return reply, fmt.Errorf("%w at %d tokens; raise the cap on its tokens, or its context", llm.ErrTruncated, reply.Usage.OutputTokens)
	case reply.Text == "":
		return reply, errors.New("openai: the answer is empty")
	}
	return reply, nil
}

// looksCut reports whether the server read only part of the prompt. Ollama does
// so in silence, and then counts its whole context, or half of it and a few.
// A token of English or JSON is three to five bytes.
func looksCut(asked chat, usage sequence.Usage) bool {
	const smallestContext = 2048
	size, tokens := 0, usage.InputTokens
	for _, m := range asked.Messages {
		size += len(m.Content)
	}
	if tokens < smallestContext-1 {
		return false
	}
	powerOfTwo := 1 << (bits.Len(uint(tokens+1)) - 1)
	return tokens-powerOfTwo <= 3 && size > 3*tokens || usage.CachedTokens == 0 && size > 8*tokens
}
