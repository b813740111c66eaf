package acc

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/simtest"
	"github.com/director/director/sequence"
)

var _ interface {
	sim.Source
	sequence.Device
	io.Closer
} = (*Sim)(nil)

// A served game is on a loopback UDP socket.
type served struct {
	mu   sync.Mutex
	game *game
	conn net.PacketConn
}

func serve(t *testing.T, g *game, addr string) *served {
	conn, err := net.ListenPacket("udp4", addr)
	must(t, err)
	s := &served{game: g, conn: conn}
	var listening sync.WaitGroup
	listening.Go(func() {
		buffer := make([]byte, maxDatagram)
		for {
			n, from, err := conn.ReadFrom(buffer)
			if err != nil {
				return
			}
			s.with(func(g *game) bool {
				g.send = func(d []byte) { _, _ = conn.WriteTo(d, from) }
				g.handle(buffer[:n])
				return true
			})
		}
	})
	t.Cleanup(func() {
		_ = conn.Close()
		listening.Wait()
	})
	return s
}

func (s *served) with(f func(*game) bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return f(s.game)
}

// next has the game report until a frame comes of it.
func (s *served) next(t *testing.T, acc *Sim) (u sim.Update) {
	t.Helper()
	eventually(t, "a frame", func() bool {
		s.with(func(g *game) bool { g.report(); return true })
		ctx, cancel := context.WithTimeout(t.Context(), interval)
		defer cancel()
		var err error
		u, err = acc.Next(ctx)
		return err == nil
	})
	return u
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func open(t *testing.T, addr string) *Sim {
	acc, err := New(addr, &passwords)
	must(t, err)
	t.Cleanup(func() { must(t, acc.Close()) })
	return acc
}

func TestConformance(t *testing.T) {
	t.Parallel()
	simtest.Run(t, func(t *testing.T) sim.Source {
		s := serve(t, newGame(), "127.0.0.1:0")
		// The game runs at five times its speed, to keep the test short.
		go func() {
			for ; t.Context().Err() == nil; time.Sleep(interval / 5) {
				s.with(func(g *game) bool { g.advance(); g.report(); return true })
			}
		}()
		return open(t, s.conn.LocalAddr().String())
	})
}

func TestAWholeRaceOverUDP(t *testing.T) {
	t.Parallel()
	s, f := serve(t, raceGrid(), "127.0.0.1:0"), &follower{t: t}
	acc := open(t, s.conn.LocalAddr().String())
	f.take(s.next(t, acc))
	must(t, acc.Do(t.Context(), shot("23", "Drivable/Chase")))
	sessions := 0
	for s.with(func(g *game) bool { defer g.advance(); return g.script() }) {
		u := s.next(t, acc)
		if f.take(u); u.Session != nil {
			sessions++
		}
	}
	f.check("grid")
	equal(t, "on camera", f.tracker.Snapshot().OnCamera, "23")
	if status := acc.Status(); status.Name != "acc" || !status.Connected || status.Manual != 0 || sessions < 2 || sessions > 10 {
		t.Errorf("%d changes of session, and %+v", sessions, status)
	}

	must(t, acc.Close())
	eventually(t, "the unregistration", func() bool { return s.with(func(g *game) bool { return !g.registered }) })
	wantError(t, acc.Do(t.Context(), backToLive), "closed")
	eventually(t, "the end", func() bool { _, err := acc.Next(t.Context()); return errors.Is(err, io.EOF) })
}

func TestTheGameStartsAfterTheDirector(t *testing.T) {
	t.Parallel()
	gone := serve(t, newGame(), "127.0.0.1:0")
	addr := gone.conn.LocalAddr().String()
	must(t, gone.conn.Close())

	acc := open(t, addr)
	wantError(t, acc.Do(t.Context(), shot("7", "")), "does not answer at "+addr)
	ctx, cancel := context.WithTimeout(t.Context(), 3*interval)
	defer cancel()
	if _, err := acc.Next(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with no game: %v", err)
	}
	if u := serve(t, newGame(), addr).next(t, acc); u.Session == nil || !acc.Status().Connected {
		t.Errorf("got %+v", u)
	}
}

func TestASlowReaderLosesFramesButNotTheSession(t *testing.T) {
	w, acc := wire(t, newGame(), passwords), &Sim{updates: make(chan sim.Update, backlog)}
	w.onFrame = acc.publish
	w.run(20)
	for i := range backlog {
		u, err := acc.Next(t.Context())
		must(t, err)
		if (u.Session != nil) != (i == 0) || u.Frame.Time < 116 {
			t.Fatalf("update %d is %+v", i, u)
		}
	}
}

func TestBadSettings(t *testing.T) {
	_, err := New("9000", nil)
	wantError(t, err, "should look like 127.0.0.1:9000")
	_, err = New("9000", &Options{CommandPassword: strings.Repeat("x", 257)})
	wantError(t, err, "limit of 256 bytes")
}

func TestItCanReplayButNotDelay(t *testing.T) {
	var source sim.Source = new(Sim)
	_, delays := source.(sim.Delayer)
	intents := new(Sim).Intents()
	if delays || len(intents) != 3 || !slices.ContainsFunc(intents, func(i sequence.Intent) bool { return i.Name == sequence.IntentReplay }) {
		t.Errorf("delays: %t; intents: %v", delays, intents)
	}
}
