// Package lmutest is a stand-in for the REST interface of Le Mans Ultimate. It plays a
// generated race, with the quirks that captures and other tools' authors report of the game.
package lmutest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/director/director/internal/harness/racegen"
)

// Options describe what a Game plays.
type Options struct {
	// Race is played five frames a second, with no glitches but the game's own.
	Race racegen.Options
	// FromSec is the session time at which it begins.
	FromSec float64
	// Speed is a multiple of real time. Zero means 1.
	Speed float64
}

// Conditions are how the game behaves. The zero value is a spectator in a live session.
type Conditions struct {
	// Down drops every connection, as before the game has started.
	Down bool
	// Reply, unless nil, answers every request, as in the menus.
	Reply http.HandlerFunc
	// Lag holds up every answer.
	Lag time.Duration
	// Edit, unless nil, changes the timing before it is served.
	Edit func(*Timing)
	// Deaf ignores camera commands, and NoTape the replay's toggle.
	Deaf, NoTape bool
	// ToggleLag is how long the toggle takes. Zero means 0.3 s.
	ToggleLag time.Duration
}

// A Game is an http.Handler, and an http.RoundTripper for tests in virtual time. It is safe for concurrent use.
type Game struct {
	t   testing.TB
	mux *http.ServeMux

	mu         sync.Mutex
	conditions Conditions
	options    Options
	began      time.Time
	scoring    *scoring
	screen     screen
}

// New starts a race, whose clock runs from now.
func New(t testing.TB, o Options) *Game {
	g := &Game{t: t, mux: http.NewServeMux()}
	g.Restart(o)
	g.answer("/rest/watch/sessionInfo", func() any { return g.timing().Info })
	g.answer("/rest/watch/standings", func() any { return g.timing().Cars })
	g.answer("/rest/watch/getIncidentsList/1", func() any { return g.scoring.contacts() })
	g.answer("/rest/multiplayer/teams", func() any { return g.scoring.teams() })
	g.routeScreen()
	return g
}

// Listen serves the game on a free port of the loopback interface until the test ends, and returns the address.
func (g *Game) Listen() string {
	server := httptest.NewServer(g)
	g.t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// Restart begins another session.
func (g *Game) Restart(o Options) {
	g.t.Helper()
	o.Race.Hz, o.Race.NoGlitches, o.Race.Official = 5, true, true
	race, err := racegen.Custom(o.Race)
	if err != nil {
		g.t.Fatal(err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.options, g.scoring, g.screen = o, &scoring{race: race}, screen{Screen: Screen{Camera: "COCKPIT"}}
	g.scoring.advance(o.FromSec)
	g.began = time.Now()
}

// Set replaces the conditions.
func (g *Game) Set(c Conditions) {
	defer g.catchUp()()
	g.conditions = c
}

// Timing returns what the game would serve now.
func (g *Game) Timing() Timing {
	defer g.catchUp()()
	return g.timing()
}

// Truth returns what has really happened so far. Its cars have the generator's numbers, which the game does not show.
func (g *Game) Truth() racegen.Truth {
	defer g.catchUp()()
	return g.scoring.race.Truth()
}

// Touch reports a contact between two drivers now, once for each.
func (g *Game) Touch(driver, other string) {
	defer g.catchUp()()
	s := g.scoring
	s.touches = append(s.touches, contact{s.frame.Time, driver, other}, contact{s.frame.Time, other, driver})
}

// catchUp locks the game, brings it to the present, and returns the unlock.
func (g *Game) catchUp() (unlock func()) {
	g.mu.Lock()
	g.scoring.advance(g.options.FromSec + time.Since(g.began).Seconds()*cmp.Or(g.options.Speed, 1))
	g.screen.advance(time.Now())
	return g.mu.Unlock
}

func (g *Game) timing() Timing {
	timing := g.scoring.timing(g.screen.Slot)
	if g.conditions.Edit != nil {
		g.conditions.Edit(&timing)
	}
	return timing
}

func (g *Game) answer(path string, reply func() any) {
	g.mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		defer g.catchUp()()
		_ = json.NewEncoder(w).Encode(reply()) // a client may hang up
	})
}

func (g *Game) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if g.serve(w, r) != nil {
		panic(http.ErrAbortHandler)
	}
}

// RoundTrip answers with no network.
func (g *Game) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if err := g.serve(w, r.Clone(r.Context())); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func (g *Game) serve(w http.ResponseWriter, r *http.Request) error {
	g.mu.Lock()
	c := g.conditions
	g.mu.Unlock()
	if c.Lag > 0 {
		lagged, cancel := context.WithTimeout(r.Context(), c.Lag)
		defer cancel()
		<-lagged.Done()
	}
	switch {
	case r.Context().Err() != nil:
		return r.Context().Err()
	case c.Down:
		return errors.New("connection refused")
	case c.Reply != nil:
		c.Reply(w, r)
	default:
		g.mux.ServeHTTP(w, r)
	}
	return nil
}
