// Package acc connects a director to Assetto Corsa Competizione through the
// game's UDP broadcasting protocol, version 4: timing in; focus, camera and
// instant replay out.
//
// A set of TV cameras is named as the game names it (set1, set2, Helicam,
// pitlane), and a view from the car as Set/Camera (Onboard/Onboard0,
// Drivable/Chase).
//
// It has been tested against a stand-in and a capture of the game's datagrams,
// never the game itself.
package acc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

const (
	usualAddr   = "127.0.0.1:9000"
	maxPassword = 256
	maxDatagram = 1 << 16
	// backlog is how many frames wait for a slow reader before the oldest is dropped.
	backlog = 32
)

// Options hold the passwords from the game's broadcasting.json.
type Options struct {
	// ConnectionPassword is empty when the game has none.
	ConnectionPassword string
	// CommandPassword lets the director move the camera. Without the right one only timing works.
	CommandPassword string
}

// A Sim is a [sim.Source], a [sequence.Device], a [sim.Viewer] and an [io.Closer].
type Sim struct {
	conn    net.Conn
	updates chan sim.Update
	// delivered is the last session that Next returned.
	delivered *timing.Session
	done      chan struct{}

	mu     sync.Mutex
	client client
}

// New starts looking for the game at addr, or at 127.0.0.1:9000 when that is
// empty. It does not wait: the game may start, stop and restart at any time.
func New(addr string, o *Options) (*Sim, error) {
	o = cmp.Or(o, &Options{})
	if max(len(o.ConnectionPassword), len(o.CommandPassword)) > maxPassword {
		return nil, fmt.Errorf("acc: a password is longer than the limit of %d bytes", maxPassword)
	}
	addr = cmp.Or(strings.TrimSpace(addr), usualAddr)
	conn, err := net.Dial("udp4", addr)
	if err != nil {
		return nil, fmt.Errorf("acc: %w; the address should look like %s", err, usualAddr)
	}
	// A full grid arrives in one burst. A system that refuses keeps its default.
	_ = conn.(*net.UDPConn).SetReadBuffer(1 << 20)
	s := &Sim{conn: conn, updates: make(chan sim.Update, backlog), done: make(chan struct{})}
	// A send that fails is as a datagram that is lost, which the client outlasts.
	s.client = newClient(addr, *o, func(datagram []byte) { _, _ = conn.Write(datagram) }, s.publish)
	go s.listen()
	return s, nil
}

func (s *Sim) listen() {
	defer close(s.done)
	buffer := make([]byte, maxDatagram)
	for n := 0; ; {
		now := time.Now()
		s.mu.Lock()
		s.client.receive(now, buffer[:n])
		s.client.tick(now)
		s.mu.Unlock()

		_ = s.conn.SetReadDeadline(now.Add(interval))
		var err error
		if n, err = s.conn.Read(buffer); errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			time.Sleep(interval) // nothing listens on the game's port
		}
	}
}

func (s *Sim) publish(u sim.Update) {
	if len(s.updates) == backlog {
		select {
		case <-s.updates:
		default:
		}
	}
	s.updates <- u
}

// Next blocks for the next frame, ten times a second while a session runs, and
// returns io.EOF after Close. Frame.Time keeps running before the start, when
// the game's own clock stands still, so it can be ahead of that clock.
func (s *Sim) Next(ctx context.Context) (sim.Update, error) {
	select {
	case <-ctx.Done():
		return sim.Update{}, ctx.Err()
	case <-s.done:
		return sim.Update{}, io.EOF
	case u := <-s.updates:
		if u.Session == s.delivered {
			u.Session = nil
		} else {
			s.delivered = u.Session
		}
		return u, nil
	}
}

// Intents returns showLiveCam, replayFromSessionTime and returnToLive.
func (s *Sim) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive)
}

// Do sends a command, and sends it again later if the game does not follow. A
// replay plays at normal speed and ends by itself after its DurationMs.
func (s *Sim) Do(ctx context.Context, step sequence.Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.client.do(time.Now(), step); err != nil {
		return fmt.Errorf("acc: %w", err)
	}
	return nil
}

// Status reports the device "acc". Its Cameras are those of the latest track.
func (s *Sim) Status() sequence.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client.status(time.Now())
}

// Picture returns what the game shows.
func (s *Sim) Picture() sim.Picture {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client.link.problem() != "" {
		return sim.Picture{}
	}
	return s.client.shown()
}

// Close unregisters from the game.
func (s *Sim) Close() error {
	s.mu.Lock()
	s.client.link.close()
	s.mu.Unlock()
	err := s.conn.Close()
	<-s.done
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}
