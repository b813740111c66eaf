package irtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/director/director/internal/harness/testenv"
)

// patience allows for a loaded machine.
const patience = 2 * time.Minute

// Wine runs Windows programs for one test. They share memory and window
// messages, so tests take turns, even across packages.
type Wine struct {
	t           testing.TB
	script, dir string
	built       map[string]string
}

// NewWine waits for its turn. It needs Wine and MinGW: see testenv.
func NewWine(t testing.TB) *Wine {
	t.Helper()
	takeTurn(t)
	for _, program := range []string{"wine", "x86_64-w64-mingw32-gcc", "flock"} {
		testenv.Program(t, program)
	}
	w := &Wine{t: t, script: testenv.Root(t, ".ci", "wine-exec.sh"), dir: t.TempDir(), built: map[string]string{}}
	// The first run makes the prefix, which no deadline should have to allow for.
	p := w.Start("cmd", "/c", "ver")
	if <-p.exited; p.err != nil {
		t.Fatalf("Wine does not start: %v\n%s", p.err, p.Stderr())
	}
	return w
}

// Build compiles a main package, such as "examples/rig", for Windows and returns the program.
func (w *Wine) Build(pkg string) string {
	w.t.Helper()
	if exe, ok := w.built[pkg]; ok {
		return exe
	}
	exe := filepath.Join(w.dir, path.Base(pkg)+".exe")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", exe, "./"+pkg)
	build.Dir, build.Env = testenv.Root(w.t), append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		w.t.Fatalf("building %s for Windows: %v\n%s", pkg, err, out)
	}
	w.built[pkg] = exe
	return exe
}

// WindowsPath returns an absolute path as a program under Wine knows it.
func WindowsPath(abs string) string { return "Z:" + strings.ReplaceAll(abs, "/", `\`) }

// A Process is a program under Wine. It is killed at the end of the test.
type Process struct {
	t     testing.TB
	cmd   *exec.Cmd
	stdin *os.File
	// Output goes to files: Wine's own services would hold a pipe open.
	stdout, stderr string
	exited         chan struct{}
	err            error
}

// Start runs a program with the test's environment.
func (w *Wine) Start(exe string, args ...string) *Process {
	w.t.Helper()
	p := &Process{t: w.t, cmd: exec.Command(w.script, append([]string{exe}, args...)...), exited: make(chan struct{})}
	input, stdin, err := os.Pipe()
	if err != nil {
		w.t.Fatal(err)
	}
	defer input.Close()
	stdout, stderr := w.create(), w.create()
	defer stdout.Close()
	defer stderr.Close()
	p.stdin, p.stdout, p.stderr = stdin, stdout.Name(), stderr.Name()
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = w.dir, input, stdout, stderr
	if err := p.cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		p.err = p.cmd.Wait()
		close(p.exited)
	}()
	w.t.Cleanup(func() {
		if p.Kill(); w.t.Failed() && p.Stderr() != "" {
			w.t.Logf("%s said:\n%s", filepath.Base(exe), p.Stderr())
		}
	})
	return p
}

func (w *Wine) create() *os.File {
	file, err := os.CreateTemp(w.dir, "output")
	if err != nil {
		w.t.Fatal(err)
	}
	return file
}

// Stdout returns the whole lines printed so far.
func (p *Process) Stdout() string { return string(p.wholeLines(p.stdout)) }

// Stderr returns the whole lines printed so far.
func (p *Process) Stderr() string { return string(p.wholeLines(p.stderr)) }

func (p *Process) wholeLines(file string) []byte {
	data, err := os.ReadFile(file)
	if err != nil {
		p.t.Fatal(err)
	}
	return data[:bytes.LastIndexByte(data, '\n')+1]
}

// Type sends a line to the program's input.
func (p *Process) Type(line string) {
	p.t.Helper()
	if _, err := fmt.Fprintln(p.stdin, line); err != nil {
		p.t.Fatal(err)
	}
}

// Interrupt presses Ctrl-C.
func (p *Process) Interrupt() {
	p.t.Helper()
	if err := p.cmd.Process.Signal(os.Interrupt); err != nil {
		p.t.Fatal(err)
	}
}

// Wait returns how the program ended, and fails the test if it does not.
func (p *Process) Wait() error {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatal("the program did not end")
	}
	return p.err
}

// Kill ends the program as a crash would.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.exited
	p.stdin.Close()
}

// await polls until get returns something that is ok.
func await[T any](p *Process, what string, get func() T, ok func(T) bool) T {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; {
		got := get()
		if ok(got) {
			return got
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s; last seen: %+v", what, got)
		}
		select {
		case <-p.exited:
			p.t.Fatalf("the program ended (%v) before %s; last seen: %+v", p.err, what, got)
		case <-time.After(25 * time.Millisecond):
		}
	}
}
