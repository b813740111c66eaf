package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
)

// patience allows for a machine that is very busy.
const patience = 90 * time.Second

// asRigVar makes the test binary the rig itself, which spares linking another.
const asRigVar = "DIRECTOR_TEST_AS_RIG"

const homeVar, savedName = "DIRECTOR_HOME", "rig.toml"

func TestMain(m *testing.M) {
	if os.Getenv(asRigVar) != "" {
		main()
	}
	for _, secret := range []string{
		"OBS_PASSWORD", "ACC_PASSWORD", "ACC_COMMAND_PASSWORD", "DISCORD_WEBHOOK_URL", "GEMINI_API_KEY", "OPENAI_API_KEY", "DIRECTOR_TOKEN", "DIRECTOR_DESK_TOKEN",
	} {
		os.Unsetenv(secret)
	}
	// No rig that a test starts, however it does so, may meet the real user's saved set-up.
	homes, err := os.MkdirTemp("", "director-homes")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(homes)
	os.Setenv(homeVar, homes)
	m.Run()
}

// withOwnHome keeps a rig from remembering another. A -home among args outranks it.
func withOwnHome(args []string) []string {
	return append([]string{"-home", filepath.Join(os.Getenv(homeVar), rand.Text())}, args...)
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

// A running rig is in this process or, with a process, in its own.
type running struct {
	t              testing.TB
	stdout, stderr screen
	process        *exec.Cmd
	interrupt      func()
	ended          chan struct{}
	code           int
}

func start(t testing.TB, args ...string) *running {
	return startReading(t, strings.NewReader(""), args...)
}

func startReading(t testing.TB, stdin io.Reader, args ...string) *running {
	ctx, cancel := context.WithCancel(context.Background())
	r := &running{t: t, interrupt: cancel}
	r.follow(func() int { return run(ctx, withOwnHome(args), stdin, &r.stdout, &r.stderr) }, cancel)
	return r
}

// startProcess runs a command that has no output set yet.
func startProcess(t testing.TB, cmd *exec.Cmd) *running {
	t.Helper()
	r := &running{t: t, process: cmd, interrupt: func() { must(t, cmd.Process.Signal(os.Interrupt)) }}
	cmd.Stdout, cmd.Stderr = &r.stdout, &r.stderr
	must(t, cmd.Start())
	r.follow(func() int {
		_ = cmd.Wait() // the code tells
		return cmd.ProcessState.ExitCode()
	}, func() { _ = cmd.Process.Kill() })
	return r
}

func rigCommand(args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], withOwnHome(args)...)
	cmd.Env = append(os.Environ(), asRigVar+"=1")
	return cmd
}

func (r *running) follow(wait func() int, end func()) {
	r.ended = make(chan struct{})
	go func() {
		defer close(r.ended)
		r.code = wait()
	}()
	r.t.Cleanup(func() {
		end()
		if r.wait(); r.t.Failed() {
			r.t.Logf("the rig printed:\n%.2000s\nand said:\n%s", &r.stdout, &r.stderr)
		}
	})
}

func (r *running) wait() int {
	r.t.Helper()
	select {
	case <-r.ended:
	case <-time.After(patience):
		r.t.Fatal("the rig did not end")
	}
	return r.code
}

// succeeds waits for a clean end.
func (r *running) succeeds() *running {
	r.t.Helper()
	if code := r.wait(); code != exitOK {
		r.t.Fatalf("the rig ended with code %d", code)
	}
	return r
}

func (r *running) stop() {
	r.t.Helper()
	r.interrupt()
	r.succeeds()
}

func (r *running) awaitNotice(text string) {
	r.t.Helper()
	eventually(r.t, "the notice "+text, func() bool { return strings.Contains(r.stderr.String(), text) })
}

var sequenceLine = regexp.MustCompile(`(?m)^\d+:\d\d:\d\d +\d+ s  \S`)

// awaitSequences waits until n more have ended.
func (r *running) awaitSequences(n int) {
	r.t.Helper()
	count := func() int { return len(sequenceLine.FindAllString(r.stdout.String(), -1)) }
	n += count()
	eventually(r.t, fmt.Sprintf("sequence %d", n), func() bool { return count() >= n })
}

// reached returns when the latest sequence that was printed began.
func (r *running) reached() float64 {
	lines := sequenceLine.FindAllString(r.stdout.String(), -1)
	var hours, minutes, seconds float64
	_, err := fmt.Sscanf(lines[len(lines)-1], "%f:%f:%f", &hours, &minutes, &seconds)
	must(r.t, err)
	return hours*3600 + minutes*60 + seconds
}

func (r *running) desk() deskAt { return findDesk(r.t, r.stdout.String) }

// deskAt is a desk's address, and the query that holds its token.
type deskAt struct {
	t           testing.TB
	base, query string
}

func findDesk(t testing.TB, stdout func() string) deskAt {
	t.Helper()
	link := regexp.MustCompile(`Desk: +(http://[^/]+)/(\S*)`)
	eventually(t, "the desk's address", func() bool { return link.MatchString(stdout()) })
	found := link.FindStringSubmatch(stdout())
	return deskAt{t, found[1], found[2]}
}

func (d deskAt) call(method, path string) (status int, body string) {
	d.t.Helper()
	request, err := http.NewRequestWithContext(d.t.Context(), method, d.base+path, nil)
	must(d.t, err)
	response, err := http.DefaultClient.Do(request)
	must(d.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(d.t, err)
	return response.StatusCode, string(data)
}

// awaitText follows the stream that feeds the desk's page, until some text is in it.
func (d deskAt) awaitText(text string) {
	d.t.Helper()
	d.awaitEvent("desk", text)
}

func (d deskAt) awaitEvent(page, text string) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.base+"/events/"+page+d.query, nil)
	must(d.t, err)
	response, err := http.DefaultClient.Do(request)
	must(d.t, err)
	defer response.Body.Close()
	for events, line := bufio.NewReader(response.Body), ""; !strings.Contains(line, text); {
		if line, err = events.ReadString('\n'); err != nil {
			d.t.Fatalf("the %s never showed %q: %v", page, text, err)
		}
	}
}

// press works a control, and tries again for as long as the director refuses.
func (d deskAt) press(control string) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		status, body := d.call(http.MethodPost, "/api/"+control)
		if status == http.StatusOK {
			return
		} else if status != http.StatusConflict || time.Now().After(deadline) {
			d.t.Fatalf("%s: %d %s", control, status, body)
		}
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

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

func writeFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

const wholeRace = math.MaxFloat64

// saveRace records a race between two session times. edit, unless nil, changes each update first.
func saveRace(t testing.TB, race sim.Source, from, to float64, edit func(*sim.Update)) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "race.jsonl")
	file, err := recording.Create(path)
	must(t, err)
	for kept := (sim.Update{}); kept.Frame.Time < to; {
		u, err := race.Next(t.Context())
		if errors.Is(err, io.EOF) && to == wholeRace {
			break
		}
		must(t, err)
		if edit != nil {
			edit(&u)
		}
		if kept.Frame = u.Frame; u.Session != nil {
			kept.Session = u.Session
		}
		if u.Frame.Time >= from {
			must(t, file.Write(kept))
			kept.Session = nil
		}
	}
	must(t, file.Close())
	return path
}

// A cut is a line of a cut list.
type cut struct {
	T, ReplayOf float64
	Car, Camera string
}

func readCuts(t testing.TB, path string) []cut {
	t.Helper()
	var cuts []cut
	for line := range strings.Lines(readFile(t, path)) {
		var c cut
		must(t, json.Unmarshal([]byte(line), &c))
		cuts = append(cuts, c)
	}
	return cuts
}
