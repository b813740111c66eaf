// Package sqlite is a [store.Store] in one file, without cgo.
//
// The file must be on a local disk. Recent writes are in a second file beside it,
// whose name ends in -wal, so a plain copy can miss them. Use [Backup].
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/internal/sqlstore"
)

const (
	// lockWait is how long another process may hold the file.
	lockWait    = 10 * time.Second
	maxReaders  = 4
	minPageSize = 512
)

var errNoFolder = errors.New("its folder does not exist; create that first")

var dialect = sqlstore.Dialect{
	Name:     "sqlite3",
	Survey:   `SELECT COUNT(*) FILTER (WHERE name = 'director_migrations') > 0, COUNT(*) > 0 FROM sqlite_schema`,
	Rewrites: []string{` COLLATE "C"`, "", "BYTEA", "BLOB", " FOR UPDATE SKIP LOCKED", "", "$", "?"},
}

// A Store is an open database file. Several processes may share the file.
type Store struct {
	documents
	close func() error
}

type documents = store.Store

// Open opens the database at path, creating or upgrading it as needed. A file
// that another program or a newer director wrote is refused and left as it was.
func Open(ctx context.Context, path string) (*Store, error) {
	s, err := open(ctx, path)
	if resultCode(err) == codes.SQLITE_NOTADB {
		err = sqlstore.ErrForeign
	}
	if err != nil {
		return nil, fmt.Errorf("sqlite %q: %w", path, err)
	}
	return &Store{documents: newQueue(s), close: s.Close}, nil
}

// Close waits for running calls and releases the file.
func (s *Store) Close() error { return s.close() }

func open(ctx context.Context, path string) (_ *sqlstore.Store, err error) {
	if path == "" || path == ":memory:" {
		return nil, errors.New("name a file, or use the memory store")
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if err := createOrCheck(ctx, path); err != nil {
		return nil, err
	}
	// With one writing connection, writers queue here and not in SQLite's
	// sleeping busy handler. In WAL mode readers never wait for it.
	writer, err := pool(path, "_txlock=immediate&_synchronous=FULL&_pragma=journal_size_limit(16777216)", 1)
	if err != nil {
		return nil, err
	}
	defer closeOnError(writer, &err)
	if err := enableWAL(ctx, writer); err != nil {
		return nil, err
	}
	if err := sqlstore.Migrate(ctx, writer, dialect); err != nil {
		return nil, err
	}
	readers, err := pool(path, "_query_only=1", maxReaders)
	if err != nil {
		return nil, err
	}
	defer closeOnError(readers, &err)
	return sqlstore.New(ctx, readers, writer, dialect)
}

// createOrCheck makes an empty file that only its owner can read, or else makes
// sure without writing that the existing one is ours.
func createOrCheck(ctx context.Context, path string) error {
	file, createErr := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if createErr == nil {
		return file.Close()
	}
	switch info, err := os.Stat(path); {
	case errors.Is(createErr, fs.ErrNotExist):
		return errNoFolder
	case err != nil:
		return createErr
	case !info.Mode().IsRegular():
		return errors.New("this is a folder or a device; name a file")
	case info.Size() > 0 && info.Size() < minPageSize: // SQLite would take one byte for an empty database
		return sqlstore.ErrForeign
	}
	db, err := inspect(ctx, path)
	if err != nil {
		return err
	}
	return db.Close()
}

// inspect opens an existing database in a way that leaves its files as they are, if this program may use it.
func inspect(ctx context.Context, path string) (_ *sql.DB, err error) {
	// On closing, a writable connection folds an existing log into the file,
	// whereas a read-only one leaves a new log behind.
	mode := "mode=rw"
	if _, err := os.Stat(path + "-wal"); err == nil {
		mode = "mode=ro"
	}
	db, err := pool(path, mode, 1)
	if err != nil {
		return nil, err
	}
	defer closeOnError(db, &err)
	return db, sqlstore.Check(ctx, db, dialect)
}

// enableWAL retries, since SQLite does not wait for a lock when two
// connections change the journal mode at once.
func enableWAL(ctx context.Context, db *sql.DB) error {
	for deadline := time.Now().Add(lockWait); ; time.Sleep(5 * time.Millisecond) {
		_, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		if resultCode(err) != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func pool(path, settings string, size int) (*sql.DB, error) {
	uri := url.URL{
		Scheme:   "file",
		Path:     filepath.ToSlash(path),
		RawQuery: fmt.Sprintf("_busy_timeout=%d&%s", lockWait.Milliseconds(), settings),
	}
	if !strings.HasPrefix(uri.Path, "/") { // a drive letter
		uri.Path = "/" + uri.Path
	}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

// resultCode returns SQLite's primary result code, or zero for other errors.
func resultCode(err error) int {
	if e, ok := errors.AsType[*modernc.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func closeOnError(db *sql.DB, err *error) {
	if *err != nil {
		_ = db.Close()
	}
}
