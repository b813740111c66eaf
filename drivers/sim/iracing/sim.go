package iracing

import (
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// closeFor bounds Close's wait for the live edge.
const closeFor = 3 * time.Second

// Options adjust a Sim. Nil means the defaults.
type Options struct {
	// ShowInterface leaves iRacing's own interface alone. False keeps it hidden.
	ShowInterface bool
	// WatchOnly sends iRacing nothing, so that it can run beside a broadcast. Every step fails.
	WatchOnly bool
	// Logger is told of connections and problems. Nil means silence.
	Logger *slog.Logger
}

// A Sim is iRacing as a [sim.Source], a [sequence.Device], a [sim.Delayer] and a [sim.Viewer].
// Next is for one goroutine; the other methods are safe for any.
type Sim struct {
	log    *slog.Logger
	status atomic.Pointer[sequence.Status]
	// delays is the answer of CanDelay.
	delays atomic.Bool
	// image is set when there is one frame and no simulator.
	image     bool
	watchOnly bool

	mu      sync.Mutex
	race    race
	picture picture
	// down is why there are no rows, or nil.
	down    error
	closing bool
	// unread is set when Next has not yet returned the race's frame.
	unread bool

	// These belong to Next.
	told    *timing.Session
	samples []timing.Sample

	wake chan struct{}
	// stop is closed to end the pump, and ended once no frame will follow.
	stop, ended chan struct{}
	closeOnce   sync.Once
}

// New returns at once, whether or not iRacing is running, and follows it
// through restarts until Close. It fails on any system but Windows.
func New(opts *Options) (*Sim, error) {
	l, err := newLink()
	if err != nil {
		return nil, err
	}
	return follow(l, opts), nil
}

func newSim(opts *Options) *Sim {
	if opts == nil {
		opts = &Options{}
	}
	s := &Sim{log: opts.Logger, watchOnly: opts.WatchOnly, down: errNotRunning, wake: make(chan struct{}, 1), stop: make(chan struct{}), ended: make(chan struct{})}
	if s.log == nil {
		s.log = slog.New(slog.DiscardHandler)
	}
	s.picture = picture{race: &s.race, log: s.log, showInterface: opts.ShowInterface}
	s.status.Store(&sequence.Status{Name: deviceName, Problem: s.down.Error()})
	s.delays.Store(true)
	return s
}

// Next blocks for a frame newer than the last; a slow reader skips some. Timing
// stays live while the picture is rewound. It returns io.EOF after Close, and
// after the one frame of a memory image.
func (s *Sim) Next(ctx context.Context) (sim.Update, error) {
	for {
		if err := ctx.Err(); err != nil {
			return sim.Update{}, err
		}
		if u, ok := s.takeFrame(); ok {
			return u, nil
		}
		select {
		case <-s.wake:
		case <-ctx.Done():
		case <-s.ended:
			return sim.Update{}, io.EOF
		}
	}
}

func (s *Sim) takeFrame() (sim.Update, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.unread || s.closing {
		return sim.Update{}, false
	}
	u := sim.Update{Frame: s.race.frame}
	s.unread, s.samples = false, append(s.samples[:0], u.Frame.Cars...)
	u.Frame.Cars = s.samples
	if s.told != s.race.session {
		s.told, u.Session = s.race.session, s.race.session
	}
	return u, true
}

// Close leaves iRacing playing at the live edge, on its current shot. It breaks
// off any other seek, waits up to three seconds, and returns an error unless
// iRacing is there or on its way.
func (s *Sim) Close() (err error) {
	s.closeOnce.Do(func() {
		err = s.leaveLive()
		close(s.stop)
		<-s.ended
		s.disconnect(errClosed)
	})
	return err
}

func (s *Sim) leaveLive() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &s.picture
	if s.directable() == nil {
		p.now = time.Now()
		p.returnToLive(0)
	}
	s.closing, p.leaving = true, true
	began := time.Now()
	for s.reachable() == nil && (p.tape.moving() || time.Now().Before(p.orders.unsureUntil)) {
		if time.Since(began) > closeFor {
			if p.atEdge() || p.boundForEdge() {
				return nil
			}
			return errNotLive
		}
		s.mu.Unlock()
		time.Sleep(20 * time.Millisecond)
		s.mu.Lock()
	}
	return nil
}
