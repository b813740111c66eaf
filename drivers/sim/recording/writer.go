package recording

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase/timing"
)

const flushEverySec = 1

// A Writer saves Updates so that a [Reader] returns the same ones; only an
// unknown penalty and the ignored fields of a car that is not Present are dropped. It
// flushes once a second of session time, so a crash loses little. It is for one goroutine.
type Writer struct {
	out  *bufio.Writer
	zip  *gzip.Writer
	file io.Closer

	session   *timing.Session
	line      []byte
	flushedAt float64
	closed    bool
	firstErr  error
}

// Create starts a recording at path, replacing any file there.
func Create(path string) (*Writer, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	var w *Writer
	if gzipped(path) {
		zip := gzip.NewWriter(file)
		w = NewWriter(zip)
		w.zip = zip
	} else {
		w = NewWriter(file)
	}
	w.file = file
	return w, nil
}

// NewWriter writes an uncompressed recording to w, which Close leaves open.
func NewWriter(w io.Writer) *Writer {
	return &Writer{out: bufio.NewWriterSize(w, 64<<10), flushedAt: math.Inf(-1)}
}

// Write saves u. It refuses a session or frame that a Reader would refuse, and
// the recording goes on without it.
func (w *Writer) Write(u sim.Update) error {
	if w.closed {
		return errors.New("recording: written to after Close")
	}
	err := w.write(&u)
	if err != nil {
		err = fmt.Errorf("recording the frame at %g s: %w", u.Frame.Time, err)
		w.firstErr = cmp.Or(w.firstErr, err)
	}
	return err
}

func (w *Writer) write(u *sim.Update) error {
	if u.Session != nil {
		if err := w.writeSession(u.Session); err != nil {
			return err
		}
	}
	if w.session == nil {
		return errNoSession
	}
	if err := checkFrame(&u.Frame, w.session.Cars); err != nil {
		return err
	}
	w.line = appendFrame(w.line[:0], &u.Frame)
	if err := w.writeLine(w.line); err != nil {
		return err
	}
	if math.Abs(u.Frame.Time-w.flushedAt) < flushEverySec {
		return nil
	}
	w.flushedAt = u.Frame.Time
	if err := w.out.Flush(); err != nil || w.zip == nil {
		return err
	}
	return w.zip.Flush()
}

func (w *Writer) writeSession(s *timing.Session) error {
	w.session = nil // the frames of a refused session must not land under the last one
	if err := checkSession(s); err != nil {
		return err
	}
	line, err := encodeSession(*s)
	if err != nil {
		return err
	}
	if err := w.writeLine(line); err != nil {
		return err
	}
	w.session = s
	return nil
}

func (w *Writer) writeLine(line []byte) error {
	if len(line) > maxLineBytes {
		return errLongLine
	}
	if _, err := w.out.Write(line); err != nil {
		return err
	}
	return w.out.WriteByte('\n')
}

// Close finishes the recording. It returns the first error of any Write too,
// so nil means that everything was saved.
func (w *Writer) Close() error {
	if w.closed {
		return w.firstErr
	}
	w.closed = true
	w.firstErr = cmp.Or(w.firstErr, w.out.Flush())
	if w.zip != nil {
		w.firstErr = cmp.Or(w.firstErr, w.zip.Close())
	}
	if w.file != nil {
		w.firstErr = cmp.Or(w.firstErr, w.file.Close())
	}
	return w.firstErr
}

// Tee saves to w whatever is read from src. A full disk does not stop the
// broadcast: w.Close, which the caller must call, reports it. The result keeps
// src's camera and other abilities, for [sim.As] to find.
func Tee(src sim.Source, w *Writer) sim.Source { return tee{src, w} }

type tee struct {
	src sim.Source
	w   *Writer
}

func (t tee) Unwrap() sim.Source { return t.src }

func (t tee) Next(ctx context.Context) (sim.Update, error) {
	u, err := t.src.Next(ctx)
	if err == nil {
		_ = t.w.Write(u) // Close reports it
	}
	return u, err
}
