package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/internal/text"
)

const reasonLess = "lower its reasoning effort, or raise the cap on its tokens"

func (s *server) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the URL, whose query may be a secret
	}
	return fmt.Errorf("openai: %s; check that the server is running", s.quote(err.Error()))
}

func (s *server) refused(response *http.Response, body []byte) error {
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		return &llm.RateLimitError{RetryAfter: retryAfter(response.Header)}
	case http.StatusUnauthorized:
		// The body would show the ends of the key.
		return errors.New("openai: the server refused the key; check " + s.keyName)
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		switch complaint := s.complaint(body); {
		case !strings.Contains(complaint, "max_tokens") && !strings.Contains(complaint, "max_completion_tokens"):
		case strings.Contains(complaint, "higher") || strings.Contains(complaint, "was reached"):
			// A reasoning model that runs out of tokens may say so with this status.
			return fmt.Errorf("%w: all its tokens went on reasoning; %s", llm.ErrTruncated, reasonLess)
		default:
			return fmt.Errorf("openai: %w; set a lower one: %s", llm.ErrCapRefused, complaint)
		}
	case http.StatusNotFound:
		return fmt.Errorf("openai: status 404: %s; check the model id and the base URL", s.complaint(body))
	}
	return fmt.Errorf("openai: status %d: %s", response.StatusCode, s.complaint(body))
}

// complaint returns the message of an error body, or else how the body begins.
func (s *server) complaint(body []byte) string {
	var parsed struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &parsed) == nil && parsed.Error.Message != "" {
		return s.quote(parsed.Error.Message)
	}
	return s.quote(string(body))
}

// quote makes someone else's text fit for an error.
func (s *server) quote(message string) string {
	if s.key != "" {
		message = strings.ReplaceAll(message, s.key, "[key]")
	}
	return text.Line(strings.ToValidUTF8(message, "?"), 300)
}

func retryAfter(h http.Header) time.Duration {
	delay, err := time.ParseDuration(h.Get("Retry-After-Ms") + "ms")
	if err != nil {
		delay, _ = time.ParseDuration(h.Get("Retry-After") + "s")
	}
	if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		delay = time.Until(date).Round(time.Second)
	}
	return max(delay, 0)
}
