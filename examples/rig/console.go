package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/director/director/examples/internal/cli"
	"github.com/director/director/sequence"
)

const (
	waitingLines = 1024
	flushWithin  = 2 * time.Second
)

// A console passes lines on without ever making their writer wait. A terminal
// can stall for as long as it likes: Windows' does while text in it is selected.
type console struct {
	lines   chan string
	flushed chan struct{}

	mu      sync.Mutex
	last    string
	dropped int
	closed  bool
}

func newConsole(w io.Writer) *console {
	c := &console{lines: make(chan string, waitingLines), flushed: make(chan struct{})}
	go func() {
		defer close(c.flushed)
		for line := range c.lines {
			fmt.Fprint(w, line)
		}
	}()
	return c
}

// Write queues one whole line, unless it repeats the last.
func (c *console) Write(p []byte) (int, error) {
	line := string(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || line == c.last {
		return len(p), nil
	}
	c.last = line
	if c.dropped > 0 {
		line = fmt.Sprintf("(%d lines were left out while the terminal was not reading)\n%s", c.dropped, line)
	}
	select {
	case c.lines <- line:
		c.dropped = 0
	default:
		c.dropped++
	}
	return len(p), nil
}

func (c *console) close() {
	c.mu.Lock()
	c.closed = true
	close(c.lines)
	c.mu.Unlock()
	select {
	case <-c.flushed:
	case <-time.After(flushWithin):
	}
}

// printLine prints one line, whatever the names in it hold.
func printLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, cli.Plain(fmt.Sprintf(format, args...)))
}

// printAired prints when a sequence began, its length, its name and why it was chosen.
func printAired(w io.Writer, a sequence.Aired) {
	what := a.Sequence.Name
	if a.Reason != "" {
		what += ": " + strings.TrimPrefix(a.Reason, what+": ")
	}
	at := int(max(0, cli.Readable(a.Start)))
	printLine(w, "%d:%02d:%02d %3.0f s  %s", at/3600, at/60%60, at%60, a.End-a.Start, what)
}
