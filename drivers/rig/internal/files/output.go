package files

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"
)

const (
	// stalledAfter is when a drive that has not answered becomes a problem.
	stalledAfter = 3 * time.Second
	// giveUpAfter is how long a program that is ending waits for such a drive.
	giveUpAfter = 10 * time.Second
)

var errStalled = errors.New("its drive is not answering")

// An Output is a file that has been claimed. It is left alone until there is
// something to put in it, and what it held until then is kept beside it. A nil
// Output stands for a file that is not wanted, and takes everything.
type Output struct {
	// name is as the user gave it, and path has its links followed.
	what, name, path string
	stream           bool
	log              *slog.Logger

	// These belong to the goroutine that writes.
	begun   bool
	written [sha256.Size]byte

	mu        sync.Mutex
	busySince time.Time
	fault     error
}

// begin moves the earlier file aside, and returns the path at which to write the new one.
func (o *Output) begin() (path string, err error) {
	if o.begun || o.stream {
		return o.path, nil
	}
	kept, err := keepEarlier(o.path)
	if o.begun = err == nil; o.begun && kept != "" {
		o.log.Info(fmt.Sprintf("The earlier %s is kept as %s", o.name, kept))
	}
	return o.path, err
}

// Replace makes what render writes the whole of the file. If that is nothing, the file is left alone.
func (o *Output) Replace(render func(io.Writer) error) error {
	if o == nil {
		return nil
	}
	var data bytes.Buffer
	if err := render(&data); err != nil {
		return fmt.Errorf("%s: %w", o.what, err)
	}
	return o.replace(data.Bytes())
}

func (o *Output) replace(data []byte) error {
	sum := sha256.Sum256(data)
	if len(data) == 0 || sum == o.written {
		return nil
	}
	return o.attempt(func() (err error) {
		if o.stream {
			return os.WriteFile(o.path, data, 0o666)
		}
		// A rehearsal that is run again need not leave a second copy of the same result.
		if o.begun || !Holds(o.path, data) {
			if _, err = o.begin(); err == nil {
				err = Replace(o.path, data, 0o666)
			}
		}
		if err == nil {
			o.written = sum
		}
		return err
	})
}

// Holds reports whether a file has just these bytes.
func Holds(path string, data []byte) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(data)) {
		return false
	}
	earlier, err := os.ReadFile(path)
	return err == nil && bytes.Equal(earlier, data)
}

// attempt does some work on the drive, where Problem can see how it is going.
func (o *Output) attempt(work func() error) error {
	o.mu.Lock()
	o.busySince = time.Now()
	o.mu.Unlock()
	err := work()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.busySince, o.fault = time.Time{}, err
	return o.failure(err)
}

func (o *Output) failure(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%s: %s cannot be written: %w", o.what, o.name, bareCause(cause))
}

func (o *Output) busyFor() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.busySince.IsZero() {
		return 0
	}
	return time.Since(o.busySince)
}

// Problem says why the file is behind the race, or returns "". It never waits for the drive.
func (o *Output) Problem() string {
	if o == nil {
		return ""
	}
	o.mu.Lock()
	cause := o.fault
	o.mu.Unlock()
	if cause == nil && o.busyFor() > stalledAfter {
		cause = errStalled
	}
	if cause == nil {
		return ""
	}
	return fmt.Sprintf("%v; check the drive and its free space, and the file will catch up by itself", o.failure(cause))
}

// await returns the result of the goroutine that writes, unless its drive has stalled.
func (o *Output) await(result <-chan error) error {
	look := time.NewTicker(giveUpAfter / 20)
	defer look.Stop()
	for {
		select {
		case err := <-result:
			return err
		case <-look.C:
			if o.busyFor() > giveUpAfter {
				return o.failure(errStalled)
			}
		}
	}
}

// restPerWork keeps the rendering of a file that has grown long to half a percent of a core.
const restPerWork = 200

// follow calls Replace in the background, at intervals between the two given,
// until finish. A pipe cannot be rewritten, so it waits for finish.
func (o *Output) follow(soonest, latest time.Duration, render func(io.Writer) error) (finish func(write bool) error) {
	if o == nil {
		return func(bool) error { return nil }
	}
	last, result := make(chan bool, 1), make(chan error, 1)
	go func() {
		for rest := soonest; ; {
			select {
			case write := <-last:
				if write {
					result <- o.Replace(render)
				}
				close(result)
				return
			case <-time.After(rest):
			}
			var data bytes.Buffer
			if began := time.Now(); !o.stream && render(&data) == nil {
				rest = min(latest, max(soonest, restPerWork*time.Since(began)))
				_ = o.replace(data.Bytes()) // Problem tells of it, and the next turn tries again
			}
		}
	}()
	return func(write bool) error {
		last <- write
		return o.await(result)
	}
}
