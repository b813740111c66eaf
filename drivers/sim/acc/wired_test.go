package acc

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A wired is a client joined to a game in memory, on a clock of its own.
type wired struct {
	*game
	t      testing.TB
	client client
	now    time.Time
	// lose says which of the game's datagrams never arrive; with unplugged none pass either way.
	lose      func(datagram []byte) bool
	unplugged bool
	toGame    [][]byte

	session *timing.Session
	frame   timing.Frame
	frames  int
	onFrame func(sim.Update)
}

func wire(t testing.TB, g *game, o Options) *wired {
	w := &wired{game: g, t: t, now: time.Date(2026, 6, 1, 14, 0, 0, 0, time.UTC)}
	w.client = newClient(usualAddr, o, func(d []byte) { w.toGame = append(w.toGame, d) }, func(u sim.Update) {
		if len(u.Frame.Cars) != len(u.Session.Cars) {
			t.Fatalf("a frame of %d cars for a roster of %d", len(u.Frame.Cars), len(u.Session.Cars))
		}
		w.session, w.frame, w.frames = u.Session, u.Frame, w.frames+1
		if w.onFrame != nil {
			w.onFrame(u)
		}
	})
	g.send = func(d []byte) {
		if w.lose == nil || !w.lose(d) {
			w.client.receive(w.now, d)
		}
	}
	return w
}

// onAir returns a client that has followed a race for two seconds.
func onAir(t testing.TB) *wired {
	w := wire(t, newGame(), passwords)
	w.run(2)
	w.log = nil
	return w
}

func (w *wired) run(seconds float64) {
	for range int(seconds/stepSec + 0.5) {
		w.now = w.now.Add(interval)
		w.client.tick(w.now)
		if w.advance(); !w.unplugged {
			for _, d := range w.toGame {
				w.handle(d)
			}
		}
		if w.toGame = nil; !w.unplugged {
			w.report()
		}
	}
}

func shot(car, camera string) sequence.Step {
	return sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: camera})
}

func (w *wired) do(step sequence.Step) {
	w.t.Helper()
	must(w.t, w.client.do(w.now, step))
}

// wantLog checks what the game has received since the last check.
func (w *wired) wantLog(lines ...string) {
	w.t.Helper()
	equal(w.t, "the game's log", w.log, lines)
	w.log = nil
}

func (w *wired) wantStatus(connected bool, problem string) {
	w.t.Helper()
	if s := w.client.status(w.now); s.Connected != connected || !strings.Contains(s.Problem, problem) || (s.Problem == "") != (problem == "") {
		w.t.Errorf("connected is %t with problem %q; want %t with %q", s.Connected, s.Problem, connected, problem)
	}
}

func (w *wired) numbers() (numbers []string) {
	for _, entry := range w.session.Cars {
		numbers = append(numbers, entry.Number)
	}
	return numbers
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("%s (-want +got):\n%s", what, d)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), text) {
		t.Errorf("got error %v, want %q", err, text)
	}
}
