package rig

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/sequence"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// A screen is output that a test can read while it is being written.
type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// A track is a simulator that goes on while adapters come and go. Its switches may be thrown at any time.
type track struct {
	// tape is what a scan finds, and tapeTime where the last replay began.
	race, tape            sim.Source
	tapeTime              atomic.Int64
	edit                  func(*sim.Update)
	silent, saved, noTape atomic.Bool
	opened, scans         atomic.Int32
	// first is the update that had the session.
	first atomic.Pointer[sim.Update]
}

func newTrack(t testing.TB) *track {
	race, err := synthetic.Custom(synthetic.Options{Seed: 3, Cars: 10, Minutes: 3})
	must(t, err)
	return &track{race: sim.Paced(race, 1)}
}

func (k *track) simulator() Simulator {
	return Simulator{Name: "track", Open: func(l Launch) (sim.Source, error) {
		if !l.WatchOnly {
			k.opened.Add(1)
		}
		return &adapter{track: k}, nil
	}}
}

type adapter struct {
	*track
	last sim.Update
	told bool
}

func (a *adapter) Next(ctx context.Context) (sim.Update, error) {
	for a.silent.Load() && sequence.WallClock().WaitUntil(ctx, time.Second) == nil {
		continue
	}
	u, err := a.race.Next(ctx)
	if err == io.EOF { //nolint:errorlint // it is returned bare
		u, err = sim.Update{Frame: a.last.Frame}, sequence.WallClock().WaitUntil(ctx, time.Second/10)
		u.Frame.Time += 0.1
	}
	if err != nil {
		return u, err
	}
	if a.edit != nil {
		a.edit(&u)
	}
	if u.Session != nil {
		a.first.Store(&sim.Update{Session: u.Session})
	} else if !a.told {
		u.Session = a.first.Load().Session
	}
	a.last, a.told = u, true
	return u, nil
}

func (*adapter) Intents() []sequence.Intent {
	return sequence.BuiltinIntents(sequence.IntentShowLiveCam, sequence.IntentReplay, sequence.IntentReturnToLive)
}

func (a *adapter) Status() sequence.Status {
	return sequence.Status{Name: "track", Connected: !a.silent.Load(), Cameras: sim.UsualCameras()}
}

func (a *adapter) Do(_ context.Context, step sequence.Step) error {
	if step.Intent == sequence.IntentReplay {
		a.tapeTime.Store(int64(step.Payload.Number("sessionTime")))
	}
	return nil
}

func (a *adapter) Picture() sim.Picture {
	return sim.Picture{Car: "1", Cars: []string{"1", "2"}, TapeTime: float64(a.tapeTime.Load())}
}

func (a *adapter) CanDelay() bool { return !a.noTape.Load() }

func (a *adapter) Saved() bool { return a.saved.Load() }

func (a *adapter) Scan() (sim.Source, error) {
	a.scans.Add(1)
	return cmp.Or[sim.Source](a.tape, noRace{}), nil
}

// A night is a rig that runs a saved set-up, and is worked through its handler.
type night struct {
	*Rig
	t    *testing.T
	file string
	said *screen
	stop func()
}

// startNight saves a config file in a new home. given are keys and values, as from a command line.
func startNight(t *testing.T, k *track, config string, given ...string) night {
	t.Helper()
	home := t.TempDir()
	save(t, filepath.Join(home, "rig.toml"), config)
	return startNightAt(t, k, home, given...)
}

func startNightAt(t *testing.T, k *track, home string, given ...string) night {
	t.Helper()
	settings, said := NewSettings(k.simulator()), &screen{}
	settings.Home = home
	for i := 0; i < len(given); i += 2 {
		must(t, settings.Set(given[i], given[i+1]))
	}
	must(t, settings.LoadSaved())
	ready, ended := make(chan struct{}), make(chan error, 1)
	r, err := New(settings, &Options{
		Address: "http://127.0.0.1", Logger: NewLogger(said),
		OnNews: func(line string) { _, _ = io.WriteString(said, line+"\n") }, OnReady: func(string) { close(ready) },
	})
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	go func() { ended <- r.Run(ctx) }()
	select {
	case <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	stop := sync.OnceFunc(func() {
		cancel()
		must(t, <-ended)
	})
	t.Cleanup(stop)
	return night{r, t, settings.path, said, stop}
}

func (n night) request(method, action string, body io.Reader) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(method, "http://127.0.0.1/setup/"+action, body), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:1234"
	n.ServeHTTP(reply, request)
	return reply
}

func (n night) decode(reply *httptest.ResponseRecorder) (state setupState) {
	n.t.Helper()
	if reply.Code != http.StatusOK {
		n.t.Fatalf("%d %s", reply.Code, reply.Body)
	}
	must(n.t, json.Unmarshal(reply.Body.Bytes(), &state))
	return state
}

func (n night) state() setupState { return n.decode(n.request(http.MethodGet, "state", nil)) }

func (n night) do(action, body string) setupState {
	n.t.Helper()
	return n.decode(n.request(http.MethodPost, action, strings.NewReader(body)))
}

func (n night) refusal(action, body string) string {
	n.t.Helper()
	reply := n.request(http.MethodPost, action, strings.NewReader(body))
	if reply.Code == http.StatusOK {
		n.t.Fatalf("%s %s was not refused", action, body)
	}
	return reply.Body.String()
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
