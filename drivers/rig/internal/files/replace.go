package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/natefinch/atomic"
)

// Replace writes a file so that neither a crash nor a full disk leaves half of it.
func Replace(path string, data []byte, perm fs.FileMode) error {
	path = resolve(path)
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return bareCause(err)
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return bareCause(err)
}

// heldFor is how long a virus scanner or an indexer may hold a file on Windows, which forbids renaming it meanwhile.
const heldFor = 2 * time.Second

func rename(from, to string) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	for deadline := time.Now().Add(heldFor); ; time.Sleep(heldFor / 100) {
		err := atomic.ReplaceFile(from, to)
		held := runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
		if !held || time.Now().After(deadline) {
			return err
		}
	}
}

// keepEarlier moves a file to its [EarlierName], which it returns.
func keepEarlier(path string) (kept string, err error) {
	if kept, err = EarlierName(path); kept != "" {
		err = bareCause(rename(resolve(path), kept))
	}
	return kept, err
}

// EarlierName returns a free name beside a file that says when it was last written,
// such as race.20260314-213000.jsonl.gz. It returns "" when the file is missing or empty.
func EarlierName(path string) (string, error) {
	path = resolve(path)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return "", nil
	} else if err != nil {
		return "", bareCause(err)
	}
	extension := filepath.Ext(path)
	if strings.EqualFold(extension, ".gz") {
		extension = filepath.Ext(strings.TrimSuffix(path, extension)) + extension
	}
	stem := strings.TrimSuffix(path, extension) + info.ModTime().Format(".20060102-150405")
	kept := stem + extension
	for n := 2; Exists(kept); n++ {
		kept = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return kept, nil
}

// Exists reports whether anything has the name.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
