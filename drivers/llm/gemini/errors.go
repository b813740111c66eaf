package gemini

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"google.golang.org/genai"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/internal/text"
)

// guarded makes a call to the client, which panics on JSON of the wrong shape.
func guarded[T any](call func() (*T, error)) (result *T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the response is malformed: %v", cause)
		}
	}()
	return call()
}

// explain turns the client's error into the contract's. It keeps only the text
// of the cause, since a proxy may have echoed the key into it.
func (s service) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("gemini: the response is larger than the limit of %d MiB", maxResponse>>20)
	}
	refusal, ok := errors.AsType[genai.APIError](err)
	if !ok {
		return fmt.Errorf("gemini: %s", s.quote(err.Error()))
	}
	advice := ""
	switch {
	case refusal.Code == http.StatusTooManyRequests:
		return &llm.RateLimitError{RetryAfter: retryDelay(refusal)}
	case refusal.Code == http.StatusUnauthorized, refusal.Code == http.StatusForbidden, strings.Contains(refusal.Message, "API key"):
		advice = "; check the key or credentials"
	case refusal.Code == http.StatusNotFound:
		advice = "; check the model id, which may have been retired"
	}
	return fmt.Errorf("gemini: status %d: %s%s", refusal.Code, strings.TrimSuffix(s.quote(refusal.Message), "."), advice)
}

// quote makes someone else's text fit for an error.
func (s service) quote(message string) string {
	if s.key != "" {
		message = strings.ReplaceAll(message, s.key, "[key]")
	}
	return text.Line(message, 400)
}

func retryDelay(refusal genai.APIError) time.Duration {
	for _, detail := range refusal.Details {
		if kind, _ := detail["@type"].(string); strings.HasSuffix(kind, "RetryInfo") {
			written, _ := detail["retryDelay"].(string)
			delay, _ := time.ParseDuration(written)
			return max(delay, 0)
		}
	}
	return 0
}

// cacheGone recognises a missing cache, which the Gemini API reports as a 403.
func cacheGone(err error) bool {
	refusal, _ := errors.AsType[genai.APIError](err)
	message := strings.ToLower(refusal.Message)
	switch refusal.Code {
	case http.StatusForbidden, http.StatusNotFound, http.StatusBadRequest:
		return strings.Contains(message, "cache") && (strings.Contains(message, "not found") || strings.Contains(message, "expired"))
	}
	return false
}

// cacheRefused recognises a prefix that is too short, a model without caching
// and a free key, whose quota for caches is zero.
func cacheRefused(err error) bool {
	refusal, _ := errors.AsType[genai.APIError](err)
	switch refusal.Code {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusNotImplemented:
		return true
	case http.StatusTooManyRequests:
		return strings.Contains(refusal.Message, "limit=0")
	}
	return false
}

// finished returns the parts of an answer, and an error unless it is whole: the
// client reports a blocked or cut answer as a success.
func (s service) finished(response *genai.GenerateContentResponse) ([]*genai.Part, error) {
	if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
		return nil, fmt.Errorf("%w (%s)", llm.ErrBlocked, s.quote(string(feedback.BlockReason)))
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		return nil, errors.New("gemini: the response holds no answer")
	}
	answer := response.Candidates[0]
	var parts []*genai.Part
	if answer.Content != nil {
		for _, part := range answer.Content.Parts {
			if part != nil && !part.Thought {
				parts = append(parts, part)
			}
		}
	}
	switch answer.FinishReason {
	case genai.FinishReasonStop, "":
		return parts, nil
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return parts, llm.ErrTruncated
	}
	return nil, fmt.Errorf("%w (%s)", llm.ErrBlocked, s.quote(string(answer.FinishReason)))
}
