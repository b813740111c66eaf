package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	postTimeout    = 10 * time.Second
	maxAnswerBytes = 64 << 10
	maxPause       = 24 * time.Hour
	suppressEmbeds = 1 << 2
	whereToCopy    = "copy it from the channel's Edit Channel > Integrations > Webhooks"
)

var (
	errRateLimited = errors.New("a line grew old while waiting for Discord's rate limit and was dropped; post less often")
	errGone        = errors.New("the Discord webhook was deleted or its URL is wrong; " + whereToCopy)

	webhookPath = regexp.MustCompile(`/webhooks/\d+/[\w-]+/?$`)
)

type message struct {
	Content         string `json:"content"`
	Flags           int    `json:"flags"`
	AllowedMentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
}

// parseURL allows plain HTTP only to this computer, where a stand-in may listen.
func parseURL(webhookURL string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(webhookURL))
	if err != nil || u.Host == "" || !webhookPath.MatchString(u.Path) {
		return nil, errors.New("a Discord webhook URL looks like https://discord.com/api/webhooks/ID/TOKEN; " + whereToCopy)
	}
	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	if u.Scheme != "https" && (u.Scheme != "http" || !local) {
		return nil, errors.New("the Discord webhook URL must begin with https://")
	}
	// Without wait, Discord does not report a message that it failed to save.
	query := u.Query()
	query.Set("wait", "true")
	u.RawQuery = query.Encode()
	return u, nil
}

// post sends one message, and returns how long Discord wants us to pause.
func (w *Webhook) post(ctx context.Context, content string) (time.Duration, error) {
	body, err := json.Marshal(message{Content: content, Flags: suppressEmbeds})
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url.String(), bytes.NewReader(body))
	if err != nil {
		return 0, w.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "DiscordBot (https://github.com/director/director, 1)")
	response, err := w.client.Do(request)
	if err != nil {
		return 0, w.unreachable(err)
	}
	defer response.Body.Close()
	var answer struct {
		Code       int     `json:"code"`
		RetryAfter float64 `json:"retry_after"`
	}
	// A proxy's answer need not be JSON; the status and headers then suffice.
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)

	var pause time.Duration
	if response.Header.Get("X-RateLimit-Remaining") == "0" {
		pause = headerSeconds(response, "X-RateLimit-Reset-After")
	}
	switch status := response.StatusCode; {
	case status/100 == 2:
		return pause, nil
	case status == http.StatusTooManyRequests:
		return max(pause, seconds(answer.RetryAfter), headerSeconds(response, "Retry-After")), errRateLimited
	case status == http.StatusUnauthorized || status == http.StatusNotFound:
		return pause, errGone
	default:
		// The answer's words are left out, since they may quote the URL.
		return pause, fmt.Errorf("a line was refused by Discord with HTTP status %d and error code %d; the next will be tried", status, answer.Code)
	}
}

// unreachable keeps the words of an error, without the token that they may quote.
func (w *Webhook) unreachable(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		err = quoting.Err
	}
	return fmt.Errorf("cannot reach Discord; check the network (%s)", strings.ReplaceAll(err.Error(), path.Base(w.url.Path), "TOKEN"))
}

func headerSeconds(response *http.Response, name string) time.Duration {
	n, _ := strconv.ParseFloat(response.Header.Get(name), 64)
	return seconds(n)
}

func seconds(n float64) time.Duration {
	if n > 0 {
		return time.Duration(min(n, maxPause.Seconds()) * float64(time.Second))
	}
	return 0
}
