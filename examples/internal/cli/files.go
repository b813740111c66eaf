package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

var errLocked = errors.New("locked")

// Files are the files that one program writes. No other program that uses this
// package can claim them until Close, or until this one ends.
type Files struct {
	// Log is told where each earlier file is kept.
	Log *slog.Logger

	mu     sync.Mutex
	unlock map[string]func()
}

// Claim checks that the file of a flag can be written, and that it is neither
// another program's nor among this one's others, where "-" is the file behind
// standard input. It changes no file. An empty path gives a nil Output.
func (f *Files) Claim(flagName, path string, others ...string) (*Output, error) {
	if path == "" {
		return nil, nil
	}
	if path == "-" {
		return nil, fmt.Errorf("%s needs the name of a file", flagName)
	}
	for _, other := range others {
		if other != "" && sameFile(path, other) {
			return nil, fmt.Errorf("%s would overwrite %s, which is also in use; name another file", flagName, path)
		}
	}
	o := &Output{flag: flagName, name: path, path: path, stream: isStream(path), log: f.Log}
	if o.stream {
		return o, nil
	}
	o.path = resolve(path)
	err := f.lock(o.path)
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("%s: another rig or rehearsal is writing %s; stop that one, or name another file", flagName, path)
	}
	if err == nil {
		err = writable(o.path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s cannot be written: %w", flagName, path, bareCause(err))
	}
	return o, nil
}

// lock holds a hidden file beside path, since the file itself is renamed and replaced.
func (f *Files) lock(path string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unlock[path] != nil {
		return nil
	}
	unlock, err := lockFile(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"))
	if err != nil {
		return err
	}
	if f.unlock == nil {
		f.unlock = map[string]func(){}
	}
	f.unlock[path] = unlock
	return nil
}

// Close gives the files up.
func (f *Files) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, unlock := range f.unlock {
		unlock()
	}
	f.unlock = nil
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
