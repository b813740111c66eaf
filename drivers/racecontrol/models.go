package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/director/director/drivers/llm"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
	"github.com/director/director/internal/text"
	"github.com/director/director/planner"
)

const (
	maxLine                  = 500
	draftWithin, speakWithin = 2 * time.Minute, 30 * time.Second
)

func (h *Handler) draftSummary(ctx context.Context, c *call, in planner.Material) (api.Draft, error) {
	if h.opts.Drafts == nil {
		return api.Draft{}, refusef(http.StatusNotImplemented, "this server has no model to draft with; start it with one")
	}
	in.Text = prose(in.Text)
	for i := range in.Links {
		in.Links[i] = strings.TrimSpace(in.Links[i])
	}
	if err := invalid(in.Validate()); err != nil {
		return api.Draft{}, err
	}
	if err := h.spend(ctx, c.center.ID, "", "drafts", draftsPerMinute); err != nil {
		return api.Draft{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, draftWithin)
	defer cancel()
	summary, err := planner.DraftSummary(ctx, h.opts.Drafts, in)
	return api.Draft{Summary: summary}, upstream(err)
}

// upstream passes on why a model failed.
func upstream(err error) error {
	if err == nil {
		return nil
	}
	r := refusef(http.StatusBadGateway, "%s", text.Line(err.Error(), maxLine))
	if limited, ok := errors.AsType[*llm.RateLimitError](err); ok {
		r.status, r.retryAfter = http.StatusTooManyRequests, limited.RetryAfter
	} else if errors.Is(err, llm.ErrNoLinks) {
		r.status = http.StatusBadRequest
	}
	return r
}

type voiceChoice struct {
	Voice string `json:"voice,omitempty"`
}

type speechRequest struct {
	Text string `json:"text"`
	voiceChoice
}

// voices are keyed by the digest of a user's id, which an issuer may make of any length.
func (b *scope) voices() docstore.Table[voiceChoice] { return table[voiceChoice](b, "voice", 0) }

func (h *Handler) setVoice(ctx context.Context, c *call, in voiceChoice) (voiceChoice, error) {
	if err := invalid(fits("voice", in.Voice, maxName)); err != nil {
		return in, err
	}
	return in, c.voices().Put(ctx, digest([]byte(c.user.UserID)), store.AnyVersion, in)
}

func (h *Handler) speak(ctx context.Context, c *call, in speechRequest) (wav, error) {
	if h.opts.Voice == nil {
		return nil, refusef(http.StatusNotImplemented, "this server has no voice; start it with one")
	}
	if err := invalid(required("text", in.Text, maxLine), fits("voice", in.Voice, maxName)); err != nil {
		return nil, err
	}
	chosen, _, err := getOrZero(ctx, c.voices(), digest([]byte(c.user.UserID)))
	if err = cmp.Or(err, h.spend(ctx, c.center.ID, "", "spoken lines", linesPerMinute)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, speakWithin)
	defer cancel()
	sound, err := h.opts.Voice.Speak(ctx, in.Text, cmp.Or(in.Voice, chosen.Voice))
	return sound, upstream(err)
}
