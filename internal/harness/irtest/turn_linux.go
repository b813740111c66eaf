package irtest

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// takeTurn holds a lock until the test ends.
func takeTurn(t testing.TB) {
	t.Helper()
	name := filepath.Join(os.TempDir(), fmt.Sprintf("director-wine-%d.lock", os.Getuid()))
	lock, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { lock.Close() })
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		t.Fatal(err)
	}
}
