package recording

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

// Options adjust a [Reader]. Nil means the defaults.
type Options struct {
	// Logger is warned when a recording was cut off. Nil means silence.
	Logger *slog.Logger
}

// A Reader plays a recording as fast as it is read. It is a [sim.Source].
type Reader struct {
	name   string
	log    *slog.Logger
	file   io.Closer
	lines  *lines
	lineNo int
	wire   wireLine

	roster  []timing.Entry
	samples []timing.Sample // nil before the first session
	changed *timing.Session // not yet delivered
	played  bool
	err     error
}

// Open opens the recording at path, or standard input for "-".
func Open(path string, opts *Options) (*Reader, error) {
	if path == "-" {
		return NewReader(os.Stdin, "standard input", opts), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var src io.Reader = file
	if gzipped(path) {
		if src, err = gzip.NewReader(file); err != nil {
			file.Close()
			return nil, fmt.Errorf("%s:1: %w", path, explainGzipHeader(err))
		}
	}
	r := NewReader(src, path, opts)
	r.file = file
	return r, nil
}

func explainGzipHeader(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return errEmpty
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOffEarly
	case errors.Is(err, gzip.ErrHeader):
		return errors.New("not gzip data; drop .gz from the name if it is plain text")
	}
	return err
}

func gzipped(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// NewReader reads an uncompressed recording from r, and calls it name in errors.
func NewReader(r io.Reader, name string, opts *Options) *Reader {
	log := slog.New(slog.DiscardHandler)
	if opts != nil && opts.Logger != nil {
		log = opts.Logger
	}
	return &Reader{name: name, log: log, lines: newLines(text.NewReader(r))}
}

var (
	errEmpty       = errors.New("the recording is empty; it needs a session line and then frames")
	errCutOffEarly = errors.New("the recording is cut off before its first frame")
)

// Next returns the next frame, and io.EOF after the last. A recording that was
// cut off plays up to its last whole line. Any other fault ends it with an error
// of the form "file:line: cause". When ctx ends Next returns at once, and a
// later call resumes.
func (r *Reader) Next(ctx context.Context) (sim.Update, error) {
	for r.err == nil {
		if err := ctx.Err(); err != nil {
			return sim.Update{}, err
		}
		line, err := r.lines.next(ctx)
		if err != nil && errors.Is(err, ctx.Err()) {
			return sim.Update{}, err
		}
		r.lineNo++
		line = bytes.TrimSpace(line)
		if err != nil && !r.lastLineIsWhole(line, err) {
			break
		}
		if len(line) == 0 {
			continue
		}
		var u sim.Update
		if isFrame, err := r.decode(line, &u.Frame); err != nil {
			r.fail(err)
		} else if isFrame {
			u.Session, r.changed, r.played = r.changed, nil, true
			return u, nil
		}
	}
	return sim.Update{}, r.err
}

// lastLineIsWhole judges the text that came with the stream's error, and ends
// the recording unless there is a line to decode.
func (r *Reader) lastLineIsWhole(line []byte, err error) bool {
	if errors.Is(err, text.ErrEncoding) && looksGzipped(line) {
		return true // decoding it names the real cause
	}
	cutOff := errors.Is(err, io.ErrUnexpectedEOF)
	if !cutOff && !errors.Is(err, io.EOF) {
		r.fail(err)
		return false
	}
	if len(line) > 0 {
		if !unfinished(line) {
			return true
		}
		cutOff = true
	}
	switch {
	case r.played:
		if cutOff {
			r.log.Warn("the recording was cut off; it played up to its last whole line", "file", r.name, "line", r.lineNo)
		}
		r.err = io.EOF
	case cutOff:
		r.fail(errCutOffEarly)
	case r.samples != nil:
		r.fail(errors.New("the recording has a session but no frames"))
	default:
		r.fail(errEmpty)
	}
	return false
}

// unfinished reports whether line is only the start of a JSON value. A file
// system may pad such a line with zeros after a power cut.
func unfinished(line []byte) bool {
	err := json.NewDecoder(bytes.NewReader(bytes.TrimRight(line, "\x00"))).Decode(new(json.RawMessage))
	return errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

func (r *Reader) fail(cause error) { r.err = fmt.Errorf("%s:%d: %w", r.name, r.lineNo, cause) }

func (r *Reader) decode(line []byte, frame *timing.Frame) (isFrame bool, err error) {
	if err := r.wire.parse(line); err != nil {
		return false, err
	}
	if r.wire.Session != nil {
		session, err := r.wire.Session.decode()
		if err != nil {
			return false, err
		}
		r.changed, r.roster, r.samples = session, session.Cars, make([]timing.Sample, len(session.Cars))
		return false, nil
	}
	if r.samples == nil {
		return false, errNoSession
	}
	if len(r.samples) > 0 {
		frame.Cars = r.samples
	}
	return true, r.wire.decodeFrame(frame, r.roster)
}

// Close closes the file that [Open] opened. Standard input and the reader given
// to [NewReader] stay open; a read blocked on them ends when they do.
func (r *Reader) Close() error {
	if r.file == nil {
		return nil
	}
	if err := r.file.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}
