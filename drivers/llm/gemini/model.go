package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"google.golang.org/genai"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/sequence"
)

// Gemini counts thinking against the cap on output, so a cap on the answer is
// raised by this much room.
const (
	quickThoughts      = 2 << 10
	deliberateThoughts = 32 << 10
	maxOutput          = 64 << 10
)

// A Model is an [llm.Model] and an [llm.PrefixCacher].
type Model struct {
	service    service
	id         string
	deliberate bool
}

// New prepares a model such as [DefaultExecutorModel]. It asks the service
// nothing, so a wrong key or id shows at the first call.
func New(ctx context.Context, model string, o *Options) (*Model, error) {
	o = cmp.Or(o, &Options{})
	if model = strings.TrimSpace(model); model == "" {
		return nil, fmt.Errorf("gemini: no model id; name one, such as %s", DefaultExecutorModel)
	}
	s, err := connect(ctx, o)
	if err != nil {
		return nil, err
	}
	return &Model{service: s, id: model, deliberate: o.Deliberate}, nil
}

// Generate makes one request. A prompt may have up to 20 links to public pages
// and YouTube videos; one that Gemini could not read fails the call. Links to
// pages cannot be combined with a CacheKey.
func (m *Model) Generate(ctx context.Context, p llm.Prompt) (llm.Reply, error) {
	config := m.config(p)
	parts, tools, err := attachLinks(p.Links)
	if err != nil {
		return llm.Reply{}, err
	}
	if config.Tools = tools; tools != nil && p.CacheKey != "" {
		return llm.Reply{}, errors.New("gemini: pages cannot be read with a cached prefix; send the prefix itself")
	}
	question := genai.NewContentFromParts(append(parts, genai.NewPartFromText(p.Text)), genai.RoleUser)
	response, err := m.service.generate(ctx, m.id, question, config)
	if p.CacheKey != "" && cacheGone(err) {
		return llm.Reply{}, llm.ErrCacheGone
	}
	if err != nil {
		return llm.Reply{}, m.service.explain(ctx, err)
	}
	return m.reply(response)
}

func (m *Model) config(p llm.Prompt) *genai.GenerateContentConfig {
	config := &genai.GenerateContentConfig{CachedContent: p.CacheKey}
	if p.CacheKey == "" && p.Prefix != "" {
		config.SystemInstruction = genai.NewContentFromText(p.Prefix, genai.RoleUser)
	}
	if p.Schema != nil {
		config.ResponseMIMEType, config.ResponseJsonSchema = "application/json", p.Schema
	}
	thoughts := deliberateThoughts
	if !m.deliberate && hasThinkingLevels(m.id) {
		thoughts = quickThoughts
		// Low is the only quick level that every model with levels accepts, but Flash-Lite thinks less when left alone.
		if !strings.Contains(m.id, "flash-lite") {
			config.ThinkingConfig = &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevelLow}
		}
	}
	if p.MaxTokens > 0 && p.MaxTokens < maxOutput-thoughts {
		config.MaxOutputTokens = int32(p.MaxTokens + thoughts)
	}
	return config
}

// hasThinkingLevels is true from Gemini 3 on.
func hasThinkingLevels(id string) bool {
	version, ok := strings.CutPrefix(path.Base(id), "gemini-")
	return ok && !strings.HasPrefix(version, "1.") && !strings.HasPrefix(version, "2.")
}

func (m *Model) reply(response *genai.GenerateContentResponse) (llm.Reply, error) {
	var reply llm.Reply
	if u := response.UsageMetadata; u != nil {
		reply.Usage = sequence.Usage{
			InputTokens:  int(u.PromptTokenCount) + int(u.ToolUsePromptTokenCount),
			CachedTokens: int(u.CachedContentTokenCount),
			OutputTokens: int(u.CandidatesTokenCount) + int(u.ThoughtsTokenCount),
		}
	}
	parts, err := m.service.finished(response)
	var answer strings.Builder
	for _, part := range parts {
		answer.WriteString(part.Text)
	}
	if reply.Text = answer.String(); err != nil {
		return reply, err
	}
	if link := unreadLink(response.Candidates[0]); link != nil {
		return reply, fmt.Errorf("gemini: could not read %s; paste the text instead", m.service.quote(link.RetrievedURL))
	}
	if reply.Text == "" {
		return reply, errors.New("gemini: the answer is empty")
	}
	return reply, nil
}
