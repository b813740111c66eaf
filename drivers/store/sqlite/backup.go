package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	codes "modernc.org/sqlite/lib"

	"github.com/director/director/drivers/store/internal/sqlstore"
)

// Backup copies the database at path to a new file, which holds every write
// that was acknowledged before the call and needs no other file. The database
// may be in use, and is neither upgraded nor held up. The copy gets its name
// only once it is whole and on disk.
func Backup(ctx context.Context, path, copyPath string) error {
	err := backUp(ctx, path, copyPath)
	if resultCode(err) == codes.SQLITE_NOTADB {
		err = sqlstore.ErrForeign
	}
	if err != nil {
		return fmt.Errorf("backing up %q to %q: %w", path, copyPath, err)
	}
	return nil
}

func backUp(ctx context.Context, path, copyPath string) (err error) {
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return errors.New("there is no such database")
	}
	// SQLite would apply a log that was left under the copy's name to the copy.
	for _, name := range []string{copyPath, copyPath + "-wal"} {
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s exists already, and a backup replaces nothing; name a new file", name)
		}
	}
	db, err := inspect(ctx, path)
	if err != nil {
		return err
	}
	defer db.Close()

	folder, err := filepath.Abs(filepath.Dir(copyPath))
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(folder, filepath.Base(copyPath)+".*.partial")
	if errors.Is(err, fs.ErrNotExist) {
		return errNoFolder
	} else if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	// VACUUM INTO reads in one transaction, so it sees one moment of the database.
	if _, err = db.ExecContext(ctx, "VACUUM INTO ?", partial.Name()); err == nil {
		err = partial.Sync()
	}
	if err = errors.Join(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), copyPath)
}
