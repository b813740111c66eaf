package files

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/phase/timing"
)

// maxBacklog is how much of a recording may wait in memory for its drive. It is
// about half an hour of a large field, or several hours when compressed.
const maxBacklog = 24 << 20

// A Recording passes a race on and saves it, without ever waiting for the
// drive. While that is full or stalled the race waits in memory, so the file is
// always the start of a good recording, and is whole again once the drive is.
type Recording struct {
	// Patient makes Next wait for a drive that is only slow, as a race that is fast-forwarded can.
	Patient bool

	source sim.Source
	spool  *spool
	// zip is nil for a plain file.
	zip    *gzip.Writer
	writer *recording.Writer

	// session is one that has yet to be written.
	session *timing.Session
	began   bool
	leftOut atomic.Int64
}

// Record starts saving source to o, compressed if its name ends in .gz.
func Record(source sim.Source, o *Output) *Recording {
	r := &Recording{source: source, spool: newSpool(o)}
	var sink io.Writer = r.spool
	if strings.EqualFold(filepath.Ext(o.name), ".gz") {
		r.zip = gzip.NewWriter(sink)
		sink = flushing{r.zip}
	}
	r.writer = recording.NewWriter(sink)
	return r
}

// flushing makes all that has been written so far readable.
type flushing struct{ zip *gzip.Writer }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.zip.Write(p)
	return n, cmp.Or(err, f.zip.Flush())
}

// Next implements [sim.Source].
func (r *Recording) Next(ctx context.Context) (sim.Update, error) {
	u, err := r.source.Next(ctx)
	if err != nil {
		return u, err
	}
	r.session = cmp.Or(u.Session, r.session)
	for r.Patient && r.spool.backlog() > maxBacklog && r.spool.out.Problem() == "" {
		time.Sleep(10 * time.Millisecond)
	}
	if r.spool.backlog() > maxBacklog {
		r.leftOut.Add(1)
		return u, nil
	}
	_ = r.writer.Write(sim.Update{Session: r.session, Frame: u.Frame}) // Close reports a frame that was refused
	r.session, r.began = nil, true
	return u, nil
}

// Unwrap implements [sim.Wrapper].
func (r *Recording) Unwrap() sim.Source { return r.source }

// Problem says what is wrong with the recording, or returns "". Any goroutine may call it.
func (r *Recording) Problem() string {
	problem := r.spool.out.Problem()
	if problem != "" && r.spool.backlog() > maxBacklog {
		problem += "; no more fits in memory, so the recording will have a gap"
	}
	return problem
}

// Close writes what is left. It returns nil only if the whole race was saved.
func (r *Recording) Close() error {
	refused := r.writer.Close()
	if r.zip != nil && r.began {
		_ = r.zip.Close() // a spool takes everything
	}
	err := r.spool.close()
	if err != nil {
		err = fmt.Errorf("%w; it lacks its last %d KiB", err, r.spool.backlog()>>10+1)
	}
	if n := r.leftOut.Load(); n > 0 {
		err = errors.Join(err, fmt.Errorf("%s: %d frames were left out while the file could not be written", r.spool.out.what, n))
	}
	return errors.Join(refused, err)
}
