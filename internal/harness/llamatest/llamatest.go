// Package llamatest runs a real llama.cpp server for the length of a test. Its
// model has random weights: answers obey their schema and mean nothing, and one
// token is one byte. Free text may run to the token limit, or draw a 500 for
// invalid UTF-8.
package llamatest

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/director/director/internal/harness/testenv"
)

// ContextBytes is the room for a prompt and its answer together.
const ContextBytes = 65536

// URL starts a server on loopback and returns the base URL of its
// OpenAI-compatible API. It needs llama-server and python3 on PATH.
func URL(t testing.TB) string {
	t.Helper()
	server, python := testenv.Program(t, "llama-server"), testenv.Program(t, "python3")
	dir := t.TempDir()
	model := filepath.Join(dir, "noise.gguf")
	if output, err := exec.Command(python, testenv.Root(t, ".ci", "noise-model.py"), model).CombinedOutput(); err != nil {
		t.Fatalf("noise-model.py: %v\n%s", err, output)
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	defer log.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	must(t, listener.Close())

	// More than one thread spins on a busy machine, and the model is too small to gain from it.
	cmd := exec.Command(server, "--model", model, "--host", "127.0.0.1", "--port", port, "--offline",
		"--ctx-size", strconv.Itoa(ContextBytes), "--parallel", "1", "--threads", "1", "--seed", "1",
		"--chat-template", "chatml")
	cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1")
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, endWithParent()
	must(t, cmd.Start())
	running, exited := context.WithCancelCause(context.Background())
	go func() { exited(cmd.Wait()) }()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-running.Done()
	})

	url := "http://127.0.0.1:" + port
	starting, cancel := context.WithTimeout(running, 2*time.Minute)
	defer cancel()
	for !healthy(starting, url) {
		if starting.Err() != nil {
			output, _ := os.ReadFile(log.Name())
			t.Fatalf("llama-server did not start: %v\n%s", context.Cause(starting), output)
		}
		time.Sleep(50 * time.Millisecond)
	}
	return url + "/v1"
}

func healthy(ctx context.Context, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/health", nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
