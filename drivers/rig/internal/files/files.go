// Package files writes what a broadcast leaves behind, so that no crash, full disk or second program loses it.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

var errLocked = errors.New("locked")

// Claims are the files that one program writes. No other program that uses this
// package can claim them until Close, or until this one ends.
type Claims struct {
	// Log is told where each earlier file is kept.
	Log *slog.Logger

	mu    sync.Mutex
	locks map[string]*flock.Flock
}

// Claim checks that a file, which errors call what, can be written, and that it is neither
// another program's nor among this one's others, where "-" is the file behind
// standard input. It changes no file. An empty path gives a nil Output.
func (f *Claims) Claim(what, path string, others ...string) (*Output, error) {
	if path == "" {
		return nil, nil
	}
	if path == "-" {
		return nil, fmt.Errorf("%s needs the name of a file", what)
	}
	for _, other := range others {
		if other != "" && sameFile(path, other) {
			return nil, fmt.Errorf("%s would overwrite %s, which is also in use; name another file", what, path)
		}
	}
	o := &Output{what: what, name: path, path: path, stream: isStream(path), log: f.Log}
	if o.stream {
		return o, nil
	}
	o.path = resolve(path)
	err := f.lock(o.path)
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("%s: another rig or rehearsal is writing %s; stop that one, or name another file", what, path)
	}
	if err == nil {
		err = writable(o.path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s cannot be written: %w", what, path, bareCause(err))
	}
	return o, nil
}

// lock holds a hidden file beside path, since the file itself is renamed and replaced.
func (f *Claims) lock(path string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.locks[path] != nil {
		return nil
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetPermissions(0o666))
	switch held, err := lock.TryLock(); {
	case err != nil && !Exists(lock.Path()):
		return err
	case err == nil && !held:
		return errLocked
	}
	// Any other error is from a file system without locks, which is no reason to refuse the race.
	if f.locks == nil {
		f.locks = map[string]*flock.Flock{}
	}
	f.locks[path] = lock
	return nil
}

// Close gives the files up.
func (f *Claims) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, lock := range f.locks {
		// Removing it after the unlock could take it from its next holder. Windows forbids that, and removing it before.
		err := os.Remove(lock.Path())
		if _ = lock.Unlock(); err != nil {
			_ = os.Remove(lock.Path())
		}
	}
	f.locks = nil
}

// isStream reports whether path is a pipe or a device, which can only be written in place.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	// With the output redirected, /dev/stdout is a regular file that the shell has open.
	return !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

// resolve returns the full name of a file, so that a link to it is followed and not replaced.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	return path
}

// writable refuses a directory and a read-only file.
func writable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func sameFile(path, other string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(other)
	if other == "-" {
		b, errB = os.Stdin.Stat()
	}
	if errA == nil && errB == nil {
		return a.Mode().IsRegular() && os.SameFile(a, b)
	}
	return resolve(path) == resolve(other)
}

// bareCause leaves out the file's name, which may be that of a lock or a temporary file.
func bareCause(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		return onLink.Err
	}
	return err
}
