// Package discord posts the director's chat lines to a Discord channel through
// a webhook. A post pings no one and shows its text exactly as given.
//
// It has been tested against a stand-in, not against Discord itself.
package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/director/director/sequence"
)

const (
	// interval is the least time between posts.
	interval   = 2 * time.Second
	maxWaiting = 8
	// maxAge is when a line is no longer news.
	maxAge = time.Minute
	// closeGrace lets the last lines, such as the result, get out.
	closeGrace = 3 * time.Second
)

var errClosed = errors.New("the Discord webhook has been closed")

// Options are the optional settings of [New].
type Options struct {
	// Logger hears of lines that were dropped or failed. Nil means silence.
	Logger *slog.Logger
}

// A Webhook is a [sequence.Device] that serves communication.talkToChat. Its
// URL is a secret, and appears in no error, status or log.
type Webhook struct {
	url    *url.URL
	client *http.Client
	log    *slog.Logger

	lines   chan line
	stop    context.CancelFunc
	stopped chan struct{}

	mu sync.Mutex
	// down is why no more lines are accepted.
	down    error
	problem string
}

type line struct {
	content string
	expires time.Time
}

// New checks the form of the URL, and sends nothing until there is a line to post.
func New(webhookURL string, opts *Options) (*Webhook, error) {
	return open(webhookURL, opts, &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute})
}

func open(webhookURL string, opts *Options, transport http.RoundTripper) (*Webhook, error) {
	target, err := parseURL(webhookURL)
	if err != nil {
		return nil, err
	}
	opts = cmp.Or(opts, &Options{})
	ctx, stop := context.WithCancel(context.Background())
	w := &Webhook{
		url: target,
		client: &http.Client{
			Transport: transport,
			Timeout:   postTimeout,
			// A redirect would hand the URL to another server, as the referrer.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		log:     cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		lines:   make(chan line, maxWaiting),
		stop:    stop,
		stopped: make(chan struct{}),
	}
	go w.deliver(ctx)
	return w, nil
}

// Intents returns communication.talkToChat.
func (w *Webhook) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentTalkToChat)
}

// Status is connected until Discord says that the webhook does not exist. Its
// problem is the failure of the latest post, if any.
func (w *Webhook) Status() sequence.Status {
	w.mu.Lock()
	defer w.mu.Unlock()
	status := sequence.Status{Name: "discord", Connected: w.down == nil, Problem: w.problem}
	if w.down != nil {
		status.Problem = w.down.Error()
	}
	return status
}

// Do queues a line and returns at once.
func (w *Webhook) Do(_ context.Context, step sequence.Step) error {
	if step.Intent != sequence.IntentTalkToChat {
		return fmt.Errorf("the Discord webhook does not serve the intent %q", step.Intent)
	}
	chat, err := sequence.Decode[sequence.TalkToChat](step)
	if err != nil {
		return err
	}
	content := plain(chat.Message)
	if content == "" {
		return errors.New("the line to post is blank")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down != nil {
		return w.down
	}
	select {
	case w.lines <- line{content, time.Now().Add(maxAge)}:
		return nil
	default:
		return fmt.Errorf("%d lines are waiting for Discord, so this one is dropped", maxWaiting)
	}
}

// Close gives the waiting lines up to three seconds to be posted.
func (w *Webhook) Close() error {
	w.shut(errClosed)
	select {
	case <-w.stopped:
	case <-time.After(closeGrace):
	}
	w.stop()
	<-w.stopped
	w.client.CloseIdleConnections()
	return nil
}

func (w *Webhook) shut(reason error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down == nil {
		w.down = reason
		close(w.lines)
	}
}

// deliver posts lines in order. Only a line refused for its rate is sent again:
// after any other failure it may have been posted.
func (w *Webhook) deliver(ctx context.Context) {
	defer close(w.stopped)
	var next time.Time
	for l := range w.lines {
		err := errRateLimited
		for errors.Is(err, errRateLimited) && next.Before(l.expires) {
			select {
			case <-time.After(time.Until(next)):
			case <-ctx.Done():
				return
			}
			var pause time.Duration
			pause, err = w.post(ctx, l.content)
			next = time.Now().Add(max(pause, interval))
		}
		w.report(err)
		if errors.Is(err, errGone) {
			// Discord bans addresses that keep calling a dead webhook.
			w.shut(err)
			return
		}
	}
}

func (w *Webhook) report(err error) {
	problem := ""
	if err != nil {
		problem = err.Error()
		w.log.Warn("a line did not reach Discord", "problem", problem)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.problem = problem
}
