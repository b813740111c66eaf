package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ReplaceFile writes a file so that neither a crash nor a full disk leaves half of it.
func ReplaceFile(path string, data []byte, perm fs.FileMode) error {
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
		err = os.Rename(temporary, path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return bareCause(err)
}

// KeepEarlier moves a file to a name beside it that says when it was last
// written, such as race.20260314-213000.jsonl.gz, and returns that name. It
// returns "" when the file is missing or empty.
func KeepEarlier(path string) (string, error) {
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
	for n := 2; exists(kept); n++ {
		kept = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return kept, bareCause(os.Rename(path, kept))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
