package recording

import (
	"bytes"
	"context"
	"fmt"
	"io"
)

const maxLineBytes = 1 << 20

var errLongLine = fmt.Errorf("the line is longer than the limit of %d KiB; write one JSON object a line", maxLineBytes>>10)

// lines splits a stream that may block. Each read runs in a goroutine of its
// own, so a cancelled wait loses nothing and an idle reader holds no goroutine.
type lines struct {
	src     io.Reader
	chunk   []byte
	unread  []byte // the part of chunk not yet split
	line    []byte
	reading bool
	done    chan readResult
	err     error
}

type readResult struct {
	n   int
	err error
}

func newLines(src io.Reader) *lines {
	return &lines{src: src, chunk: make([]byte, 32<<10), done: make(chan readResult, 1)}
}

// next returns a line that is valid until the following call. When the stream
// ends it returns whatever followed the last newline, with the stream's error.
func (l *lines) next(ctx context.Context) ([]byte, error) {
	for {
		part, rest, whole := bytes.Cut(l.unread, []byte{'\n'})
		if len(l.line)+len(part) > maxLineBytes {
			return nil, errLongLine
		}
		l.line, l.unread = append(l.line, part...), rest
		if whole || l.err != nil {
			line := l.line
			l.line = l.line[:0]
			if whole {
				return line, nil
			}
			return line, l.err
		}
		if err := l.fill(ctx); err != nil {
			return nil, err
		}
	}
}

func (l *lines) fill(ctx context.Context) error {
	if !l.reading {
		l.reading = true
		go func() {
			n, err := io.ReadAtLeast(l.src, l.chunk, 1)
			l.done <- readResult{n, err}
		}()
	}
	select {
	case r := <-l.done:
		l.reading, l.unread, l.err = false, l.chunk[:r.n], r.err
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
