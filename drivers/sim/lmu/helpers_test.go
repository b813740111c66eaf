package lmu

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/lmutest"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// connect joins a Sim to a transport in memory.
func connect(t testing.TB, transport http.RoundTripper, o Options) *Sim {
	g, err := newGame("stand-in.invalid", transport)
	must(t, err)
	s := start(g, o)
	t.Cleanup(func() { _ = s.Close() }) // the tests of Close call it themselves
	return s
}

// A booth is a Sim that follows a stand-in, in virtual time.
type booth struct {
	*testing.T
	game    *lmutest.Game
	sim     *Sim
	session *timing.Session
	frame   timing.Frame
	frames  int
}

// underWay has the cars 501, 33, a privateer, 397, 33-2 and another privateer in slots 0 to 5.
func underWay() lmutest.Options {
	return lmutest.Options{Race: racegen.Options{Seed: 1, Cars: 6}, FromSec: 60}
}

// inBooth runs a test once a race has been followed for a few seconds.
func inBooth(t *testing.T, test func(b *booth)) {
	synctest.Test(t, func(t *testing.T) {
		b := &booth{T: t, game: lmutest.New(t, underWay())}
		b.sim = connect(t, b.game, Options{})
		b.run(3)
		b.wantLamp(true, "")
		test(b)
	})
}

func (b *booth) run(seconds float64) {
	ctx, cancel := context.WithTimeout(b.Context(), time.Duration(seconds*float64(time.Second)))
	defer cancel()
	for {
		u, err := b.sim.Next(ctx)
		if err != nil {
			return
		}
		if b.frame, b.frames = u.Frame, b.frames+1; u.Session != nil {
			b.session = u.Session
		}
	}
}

func (b *booth) edit(edit func(*lmutest.Timing)) { b.game.Set(lmutest.Conditions{Edit: edit}) }

func (b *booth) do(step sequence.Step) {
	b.Helper()
	must(b, b.sim.Do(b.Context(), step))
}

func (b *booth) wantLamp(connected bool, problem string) {
	b.Helper()
	if s := b.sim.Status(); s.Connected != connected || !strings.Contains(s.Problem, problem) || problem == "" && s.Problem != "" {
		b.Errorf("the lamp is %t, %q; want %t, %q", s.Connected, s.Problem, connected, problem)
	}
}

func (b *booth) wantScreen(slot int, camera string, replaying bool) {
	b.Helper()
	if s := b.game.Screen(); s.Slot != slot || s.Camera != camera || s.Replaying != replaying {
		b.Errorf("the game shows %+v; want slot %d on %s, replaying %t", s, slot, camera, replaying)
	}
}

// numberOf returns the number of the car that a driver is in, or "".
func (b *booth) numberOf(driver string) string {
	for _, e := range b.session.Cars {
		if e.Driver == plainName(driver) {
			return e.Number
		}
	}
	return ""
}

func cutTo(car, camera string) sequence.Step {
	return sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: car, CamGroup: camera})
}

func replayOf(at float64, car, camera string) sequence.Step {
	return sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: at, CarNum: car, CamGroup: camera})
}

func toLive() sequence.Step {
	return sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{})
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// canned serves fixed bodies by the last word of the path, and 404 for the rest.
func canned(bodies map[string][]byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, ok := bodies[r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(body)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantRefusal(t testing.TB, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v; want one with %q", err, cause)
	}
}
