//go:build unix

package cli

import (
	"errors"
	"os"
	"syscall"
)

// lockFile creates a file and holds it until unlock removes it, or the process ends.
func lockFile(path string) (unlock func(), err error) {
	for {
		file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		// Any other error is from a file system without locks, which is no reason to refuse the race.
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
			file.Close()
			return nil, errLocked
		}
		held, err := file.Stat()
		if err != nil {
			file.Close()
			return nil, err
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() {
				os.Remove(path)
				file.Close()
			}, nil
		}
		// The last holder removed the file between our opening and our locking it.
		file.Close()
	}
}
