package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const adminToken = "an-admin-token-for-tests"

type object = map[string]any

var binaries string

// binary builds the server once, as a centre would.
var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaries, "server.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, ".").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "director-server"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A process is a running server.
type process struct {
	*exec.Cmd
	t          testing.TB
	url, token string
	// printed is its output before it began to serve.
	printed string
}

// start runs the server on a free port, unless args name one. An empty token lets it make its own.
func start(t testing.TB, token string, args ...string) *process {
	t.Helper()
	path, err := binary()
	check(t, err)
	p := &process{Cmd: exec.Command(path, append([]string{"-listen", "127.0.0.1:0"}, args...)...), t: t, token: token}
	p.Env, p.Stderr = append(os.Environ(), "DIRECTOR_ADMIN_TOKEN="+token), t.Output()
	out, err := p.StdoutPipe()
	check(t, err)
	check(t, p.Start())
	t.Cleanup(p.kill)
	for lines := bufio.NewScanner(out); lines.Scan(); p.printed += lines.Text() + "\n" {
		if url, serving := strings.CutPrefix(lines.Text(), "Race Control is at "); serving {
			p.url = url
			return p
		}
	}
	t.Fatal("the server did not start")
	return nil
}

// kill sends SIGKILL. Both calls fail if it has gone already.
func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

var web = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// try makes a call such as "GET /api/center" on a connection of client's. Headers come in pairs.
func (p *process) try(client *http.Client, call string, body any, headers ...string) (status int, reply []byte, err error) {
	data, raw := body.([]byte)
	if !raw && body != nil {
		if data, err = json.Marshal(body); err != nil {
			return 0, nil, err
		}
	}
	method, path, _ := strings.Cut(call, " ")
	r, err := http.NewRequest(method, p.url+path, bytes.NewReader(data))
	if err != nil {
		return 0, nil, err
	}
	r.Header.Set("Authorization", "Bearer "+p.token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	resp, err := client.Do(r)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(resp.Body)
	return resp.StatusCode, reply, err
}

// must makes a call that has to succeed.
func (p *process) must(call string, body any, headers ...string) []byte {
	p.t.Helper()
	status, reply, err := p.try(web, call, body, headers...)
	if err != nil || status/100 != 2 {
		p.t.Fatalf("%s: %d %.300s %v", call, status, reply, err)
	}
	return reply
}

func read[T any](t testing.TB, reply []byte) (value T) {
	t.Helper()
	check(t, json.Unmarshal(reply, &value))
	return value
}

func (p *process) newSession() string {
	p.t.Helper()
	return read[struct{ RaceSessionID string }](p.t, p.must("POST /api/sessions", object{"name": "Friday sprint"})).RaceSessionID
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func directorPath(session string) string { return "/api/director/v1/sessions/" + session }

func leaderboard(cars int) object {
	var drivers []object
	for i := range cars {
		drivers = append(drivers, object{
			"carNumber": fmt.Sprint(i + 1), "pos": i + 1, "classPosition": i + 1, "driverName": fmt.Sprint("Driver ", i+1), "carClass": "GT3",
			"lapsCompleted": 10, "bestLap": 90.512, "lastLap": 91.374, "isOnTrack": true, "gapToAhead": 0.7 * float64(i%5),
		})
	}
	return object{"sessionType": "Race", "sessionFlags": "green", "lapsRemain": 30, "leaderLap": 10, "totalLaps": 40, "carCount": cars, "drivers": drivers}
}
