// Package obs drives OBS Studio 28 or later through its WebSocket server. It
// switches scenes, shows two at once, and plays speech.
//
// When first needed it adds one scene of its own, [CompositionScene], and one
// media source, [SpeechSource]. Only [OBS.AddOverlay] and [OBS.AddSpeech] alter
// the operator's scenes, so call them only when the operator asks.
package obs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/director/director/sequence"
)

// The names of what this package adds to OBS.
const (
	// CompositionScene holds picture in picture and split screen.
	CompositionScene = "Director composition"
	// SpeechSource is heard in the scenes to which the operator adds it.
	SpeechSource = "Director speech"
	// OverlaySource is the browser source that [OBS.AddOverlay] makes.
	OverlaySource = "Director overlay"
)

const (
	deviceName     = "obs"
	defaultPort    = "4455"
	requestTimeout = 5 * time.Second
	firstRetry     = 100 * time.Millisecond
	slowestRetry   = 2 * time.Second
	// loginRetry is long because OBS can raise a notification at each failed login.
	loginRetry = 10 * time.Second
)

var errClosed = errors.New("the connection to OBS has been closed")

// Options are the optional settings of [New].
type Options struct {
	// Password is that of OBS's WebSocket server. Empty suits a server that asks for none.
	Password string
	// Logger hears of connections, problems and switches by hand. Nil means silence.
	Logger *slog.Logger
}

// OBS is a [sequence.Device] that serves obs.switchScene and obs.compose.
type OBS struct {
	url      string
	password string
	timeout  time.Duration
	log      *slog.Logger

	stop    context.CancelFunc
	stopped chan struct{}
	// speaking admits one call of Play at a time.
	speaking chan struct{}

	mu      sync.Mutex
	status  sequence.Status
	session *session // nil unless status.Connected
}

// New returns at once, and keeps connecting in the background until Close.
// The address is a host, a host and port such as "localhost:4455", or a ws://
// or wss:// URL. Only a malformed address is an error.
func New(addr string, opts *Options) (*OBS, error) {
	return open(addr, opts, requestTimeout)
}

func open(addr string, opts *Options, timeout time.Duration) (*OBS, error) {
	target, err := parseAddress(addr)
	if err != nil {
		return nil, err
	}
	opts = cmp.Or(opts, &Options{})
	ctx, stop := context.WithCancel(context.Background())
	o := &OBS{
		url:      target,
		password: opts.Password,
		timeout:  timeout,
		log:      cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		stop:     stop,
		stopped:  make(chan struct{}),
		speaking: make(chan struct{}, 1),
		status:   sequence.Status{Name: deviceName, Problem: "still connecting to OBS at " + target},
	}
	go o.keepConnected(ctx)
	return o, nil
}

// parseAddress does not quote what it refuses: OBS's own connection links hold the password.
func parseAddress(addr string) (string, error) {
	addr = strings.TrimSpace(addr)
	if !strings.Contains(addr, "://") {
		addr = "ws://" + addr
	}
	u, err := url.Parse(addr)
	if err != nil || (u.Scheme != "ws" && u.Scheme != "wss") || u.Host == "" || u.User != nil || u.RawQuery != "" || len(u.Path) > 1 {
		return "", errors.New("the OBS address must be a host and port, such as localhost:4455, with no password in it")
	}
	host, port := cmp.Or(u.Hostname(), "localhost"), u.Port()
	if _, err := strconv.ParseUint(host, 10, 64); err == nil {
		return "", fmt.Errorf("the OBS address needs a host before the port, as in localhost:%s", defaultPort)
	}
	if port == "" && u.Scheme == "wss" {
		return "wss://" + u.Host, nil
	}
	port = cmp.Or(port, defaultPort)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", fmt.Errorf("the port in the OBS address is above 65535; OBS's default is %s", defaultPort)
	}
	return u.Scheme + "://" + net.JoinHostPort(host, port), nil
}

// Intents returns obs.switchScene and obs.compose.
func (o *OBS) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentSwitchScene, sequence.IntentCompose)
}

// Status lists the operator's scenes in OBS's order, and none while OBS is away.
// Manual counts the switches that anything but this value made.
func (o *OBS) Status() sequence.Status {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.status
}

// Do puts a scene or a composition on program. During a transition it holds
// the switch and sends it afterwards, unless a later step or a person's switch
// has replaced it. Either way Status names the new scene once Do has returned.
func (o *OBS) Do(ctx context.Context, step sequence.Step) error {
	switch step.Intent {
	case sequence.IntentSwitchScene:
		payload, err := sequence.Decode[sequence.SwitchScene](step)
		if err != nil {
			return err
		}
		return o.within(ctx, func(s *session) error { return s.switchScene(ctx, payload) })
	case sequence.IntentCompose:
		payload, err := sequence.Decode[sequence.Compose](step)
		if err != nil {
			return err
		}
		return o.within(ctx, func(s *session) error { return s.compose(ctx, payload) })
	}
	return fmt.Errorf("OBS does not serve the intent %q", step.Intent)
}

// Close waits for a transition of ours to end, so that it can send a held
// switch and give the operator's transition back. Then it disconnects.
func (o *OBS) Close() error {
	o.stop()
	<-o.stopped
	return nil
}

// within runs work on the session's goroutine. Work that has begun goes on
// after ctx ends, so that the session always learns what OBS did with it.
func (o *OBS) within(ctx context.Context, work func(*session) error) error {
	o.mu.Lock()
	s, problem := o.session, o.status.Problem
	o.mu.Unlock()
	if s == nil {
		return errors.New(problem)
	}
	result := make(chan error, 1)
	select {
	case s.jobs <- func() { result <- s.perform(ctx, work) }:
	case <-s.conn.alive.Done():
		return context.Cause(s.conn.alive)
	case <-ctx.Done():
		return fmt.Errorf("waiting for OBS: %w", ctx.Err())
	}
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return fmt.Errorf("waiting for OBS: %w", ctx.Err())
	}
}

func (o *OBS) keepConnected(ctx context.Context) {
	defer close(o.stopped)
	defer o.setDown(errClosed)
	var owed loan // outlives a connection that breaks during a transition
	for retry := firstRetry; ; retry = min(2*retry, slowestRetry) {
		s := newSession(o, &owed)
		err := s.run(ctx)
		if ctx.Err() != nil {
			return
		}
		if o.setDown(err) {
			o.log.Warn("OBS is not connected", "problem", err)
		}
		if s.program != "" {
			retry = firstRetry
		}
		if errors.Is(err, errWrongPassword) || errors.Is(err, errNoPassword) {
			retry = loginRetry
		}
		select {
		case <-time.After(retry):
		case <-ctx.Done():
			return
		}
	}
}

// setDown reports whether OBS was connected, or down for another reason.
func (o *OBS) setDown(reason error) (news bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// What follows the first bracket is detail, which may differ at each attempt.
	was, _, _ := strings.Cut(o.status.Problem, "(")
	now, _, _ := strings.Cut(reason.Error(), "(")
	o.session = nil
	o.status = sequence.Status{Name: deviceName, Problem: reason.Error(), Manual: o.status.Manual}
	return was != now
}
