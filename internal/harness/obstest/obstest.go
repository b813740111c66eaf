// Package obstest runs a real OBS Studio, with no screen, for the length of a
// test. It watches OBS through a connection of its own, which shares no code
// with drivers/obs.
package obstest

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/director/director/internal/harness/testenv"
)

// patience allows for a machine that is very busy.
const patience = 45 * time.Second

// An OBS has a canvas of 640 by 360, and the transitions Cut and Fade, with
// Fade current at 300 ms. Its methods belong to the test's goroutine.
type OBS struct {
	// Addr is the host and port of the WebSocket server, and stays the same after a restart.
	Addr     string
	Password string

	dir    string
	port   int
	scenes []string

	script   *exec.Cmd
	process  *os.Process
	observer *observer

	mu     sync.Mutex
	events []Event
}

// Start runs OBS until the test ends. Each scene holds a colour of its own and
// an empty group, and the first is on program.
func Start(t testing.TB, scenes ...string) *OBS {
	t.Helper()
	testenv.Program(t, "obs")
	testenv.Program(t, "Xvfb")
	if len(scenes) == 0 || len(scenes) > maxScenes {
		t.Fatalf("obstest needs 1 to %d scenes", maxScenes)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	o := &OBS{Addr: listener.Addr().String(), Password: rand.Text(), dir: t.TempDir(), port: listener.Addr().(*net.TCPAddr).Port, scenes: scenes}
	must(t, listener.Close())
	t.Cleanup(func() {
		if o.script != nil {
			o.Kill(t)
		}
	})
	o.Restart(t)
	return o
}

// Restart runs OBS again after Kill or Quit, with the scenes as Start made them.
func (o *OBS) Restart(t testing.TB) {
	t.Helper()
	if o.script != nil {
		t.Fatal("OBS is still running")
	}
	o.writeScenes(t)
	script := exec.Command("bash", testenv.Root(t, ".ci", "obs-headless.sh"), o.dir, strconv.Itoa(o.port), o.Password)
	var complaints bytes.Buffer
	script.Stderr, script.SysProcAttr = &complaints, endWithParent()
	output, err := script.StdoutPipe()
	must(t, err)
	must(t, script.Start())
	// The script gives up by itself after a minute.
	ready, _ := bufio.NewReader(output).ReadString('\n')
	var url string
	var pid int
	if _, err := fmt.Sscanf(ready, "ready %s pid=%d", &url, &pid); err != nil {
		_ = script.Process.Signal(syscall.SIGTERM)
		_ = script.Wait()
		log, _ := os.ReadFile(filepath.Join(o.dir, "obs.log"))
		t.Fatalf("OBS did not start: %s\n%s", &complaints, log)
	}
	o.process, err = os.FindProcess(pid)
	must(t, err)
	o.script = script
	o.observer, err = observe(url, o.Password, o.record)
	must(t, err)
}

// Kill ends OBS as a crash would.
func (o *OBS) Kill(t testing.TB) {
	t.Helper()
	o.end(t, os.Kill)
}

// Quit ends OBS as its Exit button would.
func (o *OBS) Quit(t testing.TB) {
	t.Helper()
	o.end(t, os.Interrupt)
}

func (o *OBS) end(t testing.TB, signal os.Signal) {
	t.Helper()
	if o.script == nil {
		t.Fatal("OBS is not running")
	}
	if err := o.process.Signal(signal); err != nil {
		t.Errorf("OBS had already ended: %v", err)
	}
	insist := time.AfterFunc(patience, func() { _ = o.process.Kill() })
	_ = o.script.Wait() // the script ends with OBS, and repeats its exit status
	insist.Stop()
	if o.observer != nil {
		o.observer.close()
	}
	o.script, o.observer = nil, nil
}

// Eventually waits until a condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, holds func() bool) {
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
