package racecontrol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	maxLinks, maxLink, maxLine = 5, 2000, 500
	draftWithin, speakWithin   = 2 * time.Minute, 30 * time.Second
)

func checkDraft(in *api.DraftRequest) error {
	if strings.TrimSpace(in.Text) == "" && len(in.Links) == 0 {
		return errors.New("a draft needs text or links")
	}
	for i := range in.Links {
		if in.Links[i] = strings.TrimSpace(in.Links[i]); !isWebURL(in.Links[i]) {
			return errors.New("a link must start with http:// or https://, and hold no password")
		}
		if err := fits("a link", in.Links[i], maxLink); err != nil {
			return err
		}
	}
	if len(in.Text) > maxProse {
		return fmt.Errorf("text has %d bytes; the limit is %d", len(in.Text), maxProse)
	}
	return atMost("links", len(in.Links), maxLinks)
}

func (h *Handler) draftSummary(ctx context.Context, c *call, in api.DraftRequest) (api.Draft, error) {
	if h.opts.Drafts == nil {
		return api.Draft{}, refusef(http.StatusNotImplemented, "this server has no model to draft with; start it with one")
	}
	if err := invalid(checkDraft(&in)); err != nil {
		return api.Draft{}, err
	}
	if err := h.spend(ctx, c.center.ID, "", "drafts", draftsPerMinute); err != nil {
		return api.Draft{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, draftWithin)
	defer cancel()
	summary, err := planner.DraftSummary(ctx, h.opts.Drafts, planner.Material{Text: prose(in.Text), Links: in.Links})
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
