// Package lmu connects a director to Le Mans Ultimate through the game's REST
// interface: timing in; focus, camera and instant replay out. It needs no
// plugin, and uses only the director's public packages.
//
// It has been tested against a stand-in and captures of the game's replies,
// never the game itself.
package lmu

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

const (
	// backlog is how many frames wait for a slow reader before the oldest is dropped.
	backlog = 50
	// closeWithin lets a replay that was just asked for begin, and then end.
	closeWithin = 2*toggleWithin + answerWithin
)

// Options adjust a Sim. Nil means the defaults.
type Options struct {
	// WatchOnly reads the timing, and sends the game no command.
	WatchOnly bool
}

// A Sim is a [sim.Source], a sequence.Device, a [sim.Viewer] and an [io.Closer].
type Sim struct {
	game    *game
	options Options
	frames  chan sim.Update
	// told is the last session that Next returned.
	told *timing.Session
	// wake has the picture worked at once, for a new step.
	wake    chan struct{}
	stop    context.CancelFunc
	stopped <-chan struct{}
	workers sync.WaitGroup

	mu sync.Mutex
	// session is nil until the game has shown one.
	session *session
	lamps   lamps
	picture picture
}

// New starts looking for the game at addr, or at 127.0.0.1:6397 when that is
// empty. It does not wait: the game may start, stop and restart at any time.
// A replay that it finds running, as after a crash, is ended.
func New(addr string, o *Options) (*Sim, error) {
	// The default transport would send a game on the local network through a proxy.
	g, err := newGame(addr, &http.Transport{MaxIdleConnsPerHost: 3, MaxResponseHeaderBytes: 1 << 16})
	if err != nil {
		return nil, err
	}
	return start(g, *cmp.Or(o, &Options{})), nil
}

func start(g *game, o Options) *Sim {
	ctx, stop := context.WithCancel(context.Background())
	s := &Sim{game: g, options: o, frames: make(chan sim.Update, backlog), wake: make(chan struct{}, 1), stop: stop, stopped: ctx.Done()}
	s.lamps.timing.err = g.absent()
	// Each has its own goroutine, so that a slow camera or list of contacts never holds up the timing.
	s.workers.Go(func() { repeat(ctx, nil, s.pollTiming) })
	s.workers.Go(func() { repeat(ctx, nil, s.pollContacts) })
	s.workers.Go(func() { repeat(ctx, s.wake, s.workPicture) })
	return s
}

// repeat runs work until ctx ends. Between runs it rests for as long as work says, or until it is woken.
func repeat(ctx context.Context, wake <-chan struct{}, work func(context.Context) time.Duration) {
	for ctx.Err() == nil {
		select {
		case <-time.After(work(ctx)):
		case <-wake:
		case <-ctx.Done():
		}
	}
}

// Next blocks for the next frame, five times a second while a session runs, and returns io.EOF after Close.
func (s *Sim) Next(ctx context.Context) (u sim.Update, err error) {
	select {
	case u = <-s.frames:
	case <-s.stopped:
		return u, io.EOF
	case <-ctx.Done():
		return u, ctx.Err()
	}
	// Every queued frame carries its session, so that dropping one loses no roster.
	if u.Session == s.told {
		return sim.Update{Frame: u.Frame}, nil
	}
	s.told = u.Session
	return u, nil
}

// Close ends a replay of the director's, which may take some seconds, and stops polling.
func (s *Sim) Close() (err error) {
	s.mu.Lock()
	s.lamps.closed = true
	s.picture.abandon()
	s.mu.Unlock()
	s.nudge()
	for deadline := time.Now().Add(closeWithin); s.owesLive(); time.Sleep(busyEvery) {
		if time.Now().After(deadline) {
			err = errors.New("lmu: " + stuckInReplay)
			break
		}
	}
	s.stop()
	s.workers.Wait()
	s.game.client.CloseIdleConnections()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.picture.forget()
	return err
}

func (s *Sim) owesLive() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.picture.tape.ours
}

func (s *Sim) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
