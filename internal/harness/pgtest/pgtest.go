// Package pgtest runs a real PostgreSQL for the length of a test.
package pgtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/director/director/internal/harness/testenv"
)

// A Server listens on loopback and asks for a password. Its default collation
// is English, as in most installations, and not byte order.
type Server struct {
	port      int
	password  string
	databases atomic.Int64
}

// URL starts a server and returns the URL of an empty database on it.
func URL(t testing.TB) string {
	t.Helper()
	return Start(t).Database(t)
}

// Start runs Debian's PostgreSQL, 15 or later, until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		testenv.Missing(t, "PostgreSQL in /usr/lib/postgresql")
	}
	bin := filepath.Dir(found[len(found)-1])

	// Another user cannot enter t.TempDir.
	dir, err := os.MkdirTemp("", "pgtest")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &Server{password: rand.Text()}
	passwordFile := filepath.Join(dir, "password")
	must(t, os.WriteFile(passwordFile, []byte(s.password), 0o600))
	owner, err := unprivileged(dir, passwordFile)
	must(t, err)
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), append(args, "-D", "data")...)
		cmd.Dir, cmd.SysProcAttr = dir, owner
		return cmd
	}
	output, err := command("initdb", "--no-sync", "--username=director", "--pwfile=password", "--auth=scram-sha-256",
		"--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US").CombinedOutput()
	if err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s.port = listener.Addr().(*net.TCPAddr).Port
	must(t, listener.Close())
	s.serve(t, command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(s.port), "-k", ""))
	return s
}

// Database creates an empty database and returns its URL.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	conn, err := pgx.Connect(t.Context(), s.url("postgres"))
	must(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	must(t, err)
	return s.url(name)
}

func (s *Server) url(database string) string {
	return fmt.Sprintf("postgres://director:%s@127.0.0.1:%d/%s?sslmode=disable", s.password, s.port, database)
}

// serve starts the server and waits until it accepts a login.
func (s *Server) serve(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	log, err := os.Create(filepath.Join(cmd.Dir, "log"))
	must(t, err)
	defer log.Close()
	cmd.Stderr = log
	must(t, cmd.Start())
	exited := make(chan error, 1)
	go func() {
		exited <- cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGQUIT) // stops at once, with its children
		<-exited
	})
	for deadline := time.After(time.Minute); ; {
		conn, err := pgx.Connect(t.Context(), s.url("postgres"))
		if err == nil {
			must(t, conn.Close(t.Context()))
			return
		}
		select {
		case <-time.After(25 * time.Millisecond):
			continue
		case err = <-exited:
		case <-deadline:
		}
		output, _ := os.ReadFile(log.Name())
		t.Fatalf("PostgreSQL did not start: %v\n%s", err, output)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
