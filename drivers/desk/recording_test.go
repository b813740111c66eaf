package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A take is one tick of a broadcast: what the pages were sent, and what was true.
type take struct {
	frame    frame
	time     float64
	graphics graphics
	replay   bool
	truth    truth
}

// A truth is what the generator of the race knows.
type truth struct {
	time float64
	// leaders has the first car of each class, the overall leader first.
	leaders []string
	// hidden is set while the telemetry leaves out one of them. inPits lists the cars on pit road.
	hidden bool
	inPits []string
	// lap is the one that the leader is on, and finished is set once it has taken the flag.
	lap      int
	finished bool
	frame    timing.Frame
}

// A witness notes the truth as a race is read.
type witness struct {
	race    *racegen.Race
	session *timing.Session
	mu      sync.Mutex
	truth   truth
}

func (w *witness) Next(ctx context.Context) (sim.Update, error) {
	u, err := w.race.Next(ctx)
	if err != nil {
		return u, err
	}
	w.session = cmp.Or(u.Session, w.session)
	field := w.race.Standings()
	now := truth{time: u.Frame.Time, lap: int(field[0].Distance) + 1, finished: field[0].FinishedAt > 0, frame: u.Frame}
	var classes []string
	for _, s := range field {
		if !slices.Contains(classes, s.Class) {
			classes, now.leaders = append(classes, s.Class), append(now.leaders, s.Car)
		}
		if s.InPits {
			now.inPits = append(now.inPits, s.Car)
		}
	}
	for slot, entry := range w.session.Cars {
		now.hidden = now.hidden || slices.Contains(now.leaders, entry.Number) && !u.Frame.Cars[slot].Present && !now.finished
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.truth = now
	return u, nil
}

// record directs a whole race on a simulated clock, with the given pages open, and returns a take for each step.
func record(t *testing.T, name string, step time.Duration, opts director.Options, pages ...audience) []take {
	t.Helper()
	var takes []take
	synctest.Test(t, func(t *testing.T) {
		race, err := racegen.New(name, 1)
		if err != nil {
			t.Fatal(err)
		}
		w, overlay := &witness{race: race}, NewOverlay()
		opts.Devices = []sequence.Device{overlay}
		d, err := director.New(sim.Paced(w, 1), &opts)
		if err != nil {
			t.Fatal(err)
		}
		k, watching := New(d, &Options{Overlay: overlay}), map[audience]bool{}
		for _, a := range pages {
			watching[a] = true
		}
		done := make(chan error, 1)
		go func() { done <- d.Run(t.Context()) }()
		for running := true; running; {
			select {
			case err := <-done:
				if running = false; err != nil {
					t.Fatal(err)
				}
			case <-time.After(step):
			}
			synctest.Wait()
			v := d.Glance()
			w.mu.Lock()
			now := take{frame: k.hub.compose(watching, true), time: v.Race.Time, replay: v.Program.Replay(), truth: w.truth}
			w.mu.Unlock()
			if err := json.Unmarshal(now.frame["graphics"], &now.graphics); err != nil {
				t.Fatal(err)
			}
			takes = append(takes, now)
		}
	})
	return takes
}

// A projector serves a desk's pages, and sends them recorded takes in place of a Director's.
type projector struct {
	*Desk
	server *httptest.Server
	mu     sync.Mutex
	reel   []take
}

func newProjector(t *testing.T, first take) *projector {
	t.Helper()
	p := &projector{reel: []take{first}}
	_, p.Desk = idle(t, nil)
	p.hub.compose = func(map[audience]bool, bool) frame {
		p.mu.Lock()
		defer p.mu.Unlock()
		f := frame{}
		maps.Copy(f, p.reel[0].frame)
		if f["labels"] == nil {
			f["labels"] = encode(englishLabels())
		}
		f["look"] = encode(p.opts.Overlay.theme.Load().page)
		p.reel = p.reel[min(1, len(p.reel)-1):]
		return f
	}
	p.server = httptest.NewServer(p.Desk)
	t.Cleanup(func() {
		p.Close()
		p.server.Close()
	})
	return p
}

// play shows the takes at a tick each, and returns as the last one comes up. That one stays.
func (p *projector) play(takes ...take) {
	p.mu.Lock()
	p.reel = takes
	p.mu.Unlock()
	time.Sleep(time.Duration(len(takes)) * tickEvery)
}
