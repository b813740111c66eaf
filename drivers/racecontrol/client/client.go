// Package client directs a rig through a Race Control server. It compiles none
// of the server. While the server is away the rig directs by its own rules, and
// what aired meanwhile is reported afterwards: with an [Options.Outbox], even
// if the rig has stopped in between.
package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/executor"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// Options adjust a Client. Nil means the defaults.
type Options struct {
	// DirectorID lets a restarted rig take its session back before the lease has lapsed.
	// No two rigs may share one. Empty means a new one.
	DirectorID string
	// Name tells others who directs. Empty means the PC's name.
	Name string
	// Force takes the session from another director, at the first check-in only.
	Force bool
	// HTTPClient makes the requests. Nil means one of the Client's own.
	HTTPClient *http.Client
	// Demo says that the race is made up. The server then keeps its history apart, learns
	// nothing from it, and gives the session to any rig that comes with a real race.
	Demo bool
	// Outbox is a folder for history that the server cannot take now. It is sent once a Client with the
	// same folder and server URL is checked in. Empty leaves such history in the Director's memory.
	Outbox string
	// Logger is told how much history is kept in the Outbox, and sent from it. Nil means silence.
	Logger *slog.Logger
}

// A Client is a director.Control that a server answers. It is safe for concurrent use.
type Client struct {
	server, session, token string
	opts                   Options

	// turn is held through a check-in, a report or a wrap, so that orders arrive in the order of making. It guards what follows.
	turn chan struct{}
	// brief is the latest, for checking in again.
	brief  *planner.Brief
	have   wire.Revisions
	serial int
	// ordered is the library that the server sent.
	ordered []sequence.PortableSequence
	// broadcast has no id before the first check-in is tried.
	broadcast api.Broadcast
	outbox    outbox
	// heard is set while the server answers heartbeats.
	heard    bool
	scoredAt time.Time

	recorder atomic.Pointer[scorecard.Recorder]

	mu        sync.Mutex
	checkinID string
	// refused is why there is no check-in.
	refused error
}

var errNoCheckin = errors.New("not checked in with Race Control yet")

// New returns the Control for one session of the server at serverURL. It sends nothing yet.
func New(serverURL, session, token string, opts *Options) (*Client, error) {
	c := &Client{
		server: strings.TrimRight(strings.TrimSpace(serverURL), "/"), session: url.PathEscape(strings.TrimSpace(session)),
		token: strings.TrimSpace(token), turn: make(chan struct{}, 1), refused: errNoCheckin,
	}
	switch u, err := url.Parse(c.server); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the server's URL must look like http://host:7071")
	case c.session == "":
		return nil, errors.New("directing through a server needs a session's id; its page in Race Control shows it")
	case c.token == "":
		return nil, errors.New("directing through a server needs a token; an admin makes one in Race Control")
	case strings.ContainsFunc(c.token, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, errors.New("the token has characters that no token has; copy it again")
	}
	if opts != nil {
		c.opts = *opts
	}
	// Without a host name, the server shows the token's name.
	host, _ := os.Hostname()
	c.opts.Name, c.opts.DirectorID = cmp.Or(c.opts.Name, host), cmp.Or(c.opts.DirectorID, "rig_"+rand.Text())
	c.outbox = newOutbox(c.opts.Outbox, c.server, cmp.Or(c.opts.Logger, slog.New(slog.DiscardHandler)))
	if c.opts.HTTPClient == nil {
		c.opts.HTTPClient = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: idleWithin}}
	}
	return c, nil
}

func (c *Client) takeTurn(ctx context.Context) (done func(), err error) {
	select {
	case c.turn <- struct{}{}:
		return func() { <-c.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Client) checkin() (id string, refused error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.checkinID, c.refused
}

func (c *Client) setCheckin(id string, refused error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.checkinID, c.refused = id, refused
}

// CheckIn takes the session and returns its current plan at once. A model's plan follows through Report.
func (c *Client) CheckIn(ctx context.Context, b planner.Brief) (sequence.Plan, error) {
	done, err := c.takeTurn(ctx)
	if err != nil {
		return sequence.Plan{}, err
	}
	defer done()
	// A Director puts the server's library before its own, and the server has that part.
	if n := len(c.ordered); n <= len(b.Library) && slices.EqualFunc(c.ordered, b.Library[:n], func(a, b sequence.PortableSequence) bool { return a.ID == b.ID }) {
		b.Library = b.Library[n:]
	}
	c.brief = &b
	plan, err := c.checkIn(ctx)
	if err == nil {
		c.have.Plan = plan.Revision
	}
	return plan, err
}

func (c *Client) checkIn(ctx context.Context) (sequence.Plan, error) {
	if c.brief == nil {
		return sequence.Plan{}, errNoCheckin
	}
	header := http.Header{}
	if c.opts.Force {
		header.Set(wire.ForceHeader, "true")
	}
	// What a rig aired before it was shut out and what it airs after are different broadcasts.
	if _, refused := c.checkin(); c.broadcast.ID == "" || shutOut(refused) {
		now := time.Now().UTC()
		c.broadcast = api.Broadcast{ID: fmt.Sprintf("bct_%013d_%.8s", now.UnixMilli(), rand.Text()), Rig: c.opts.Name, Demo: c.opts.Demo, StartedAt: now}
	}
	wire.Describe(&c.broadcast, c.brief.Session)
	request := wire.RigCheckin{DirectorID: c.opts.DirectorID, DisplayName: c.opts.Name, Brief: *c.brief, BroadcastID: c.broadcast.ID, Demo: c.opts.Demo}
	var admission wire.Admission
	err := c.call(ctx, http.MethodPost, c.rigPath("checkin"), header, request, &admission)
	if err == nil && admission.CheckinID == "" {
		err = errNotRaceControl
	}
	// A lease outlasts an outage, but not a refusal.
	if id, _ := c.checkin(); err == nil || id == "" || lostLease(err) {
		c.setCheckin(admission.CheckinID, err)
	}
	if err == nil {
		c.opts.Force = false
	}
	return admission.Plan, err
}

// Next asks the server's executor. It sends only what the server cannot know.
func (c *Client) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	var d sequence.Decision
	id, refused := c.checkin()
	if id == "" {
		return d, refused
	}
	err := c.call(ctx, http.MethodPost, c.rigPath("next"), holding(id), wire.Ask(r), &d)
	return d, err
}

func (c *Client) rigPath(verb string) string { return "/api/sessions/" + c.session + "/rig/" + verb }

func holding(id string) http.Header { return http.Header{wire.CheckinHeader: {id}} }
