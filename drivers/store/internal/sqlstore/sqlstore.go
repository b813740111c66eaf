// Package sqlstore is the [store.Store] that the SQLite and PostgreSQL drivers
// share. Its SQL is PostgreSQL's; a [Dialect] names what differs.
package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/store"
)

// A Dialect is what one database does differently.
type Dialect struct {
	// Name is goose's name for it.
	Name string
	// Survey selects two truths: whether director_migrations exists, and
	// whether there are tables that would be in the way if it does not.
	Survey string
	// Rewrites are pairs of PostgreSQL's words and this database's.
	Rewrites []string
}

func (d Dialect) translate(query string) string {
	return strings.NewReplacer(d.Rewrites...).Replace(query)
}

// In every statement $1 is the time, and $2 to $5 are the key.
const (
	liveInScope = `(expires IS NULL OR expires > $1) AND kind = $2 AND center = $3 AND session = $4`
	selectLive  = `SELECT id, version, expires, body FROM director_documents WHERE ` + liveInScope

	getSQL      = selectLive + ` AND id = $5`
	listUpSQL   = selectLive + ` AND id > $5 ORDER BY id LIMIT $6`
	listFromSQL = selectLive + ` AND id >= $5 ORDER BY id LIMIT $6`
	listDownSQL = selectLive + ` AND id < $5 ORDER BY id DESC LIMIT $6`

	// $8 says whether a live document may be overwritten.
	insertSQL = `INSERT INTO director_documents AS d (kind, center, session, id, version, expires, body)
		VALUES ($2, $3, $4, $5, 1, $6, $7)
		ON CONFLICT (kind, center, session, id) DO UPDATE
		SET version = CASE WHEN d.expires <= $1 THEN 1 ELSE d.version + 1 END, expires = $6, body = $7
		WHERE d.expires <= $1 OR $8`
	updateSQL = `UPDATE director_documents SET version = version + 1, expires = $6, body = $7
		WHERE ` + liveInScope + ` AND id = $5 AND version = $8`
	deleteSQL = `DELETE FROM director_documents WHERE ` + liveInScope + ` AND id = $5 AND (version = $6 OR $7)`
	// A sweep that waited for rows could deadlock with a Put.
	sweepSQL = `DELETE FROM director_documents WHERE (kind, center, session, id) IN (
		SELECT kind, center, session, id FROM director_documents WHERE expires <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED)`
)

// sweepBatch keeps each of a sweep's transactions too short to delay a Put.
const sweepBatch = 100

// afterEveryID sorts after any valid ID, being longer and of the highest rune.
var afterEveryID = strings.Repeat("\U0010FFFF", store.MaxKeyBytes/4+1)

// A Store keeps documents in a migrated database.
type Store struct {
	readers, writers                *sql.DB
	get, listUp, listFrom, listDown *sql.Stmt
	insert, update, delete, sweep   *sql.Stmt
}

// New prepares a Store on two pools, which may be the same one. Closing them
// releases all that it holds.
func New(ctx context.Context, readers, writers *sql.DB, d Dialect) (*Store, error) {
	var err error
	prepare := func(db *sql.DB, query string) (stmt *sql.Stmt) {
		if err == nil {
			stmt, err = db.PrepareContext(ctx, d.translate(query))
		}
		return stmt
	}
	s := &Store{
		readers: readers, writers: writers,
		get: prepare(readers, getSQL), listUp: prepare(readers, listUpSQL),
		listFrom: prepare(readers, listFromSQL), listDown: prepare(readers, listDownSQL),
		insert: prepare(writers, insertSQL), update: prepare(writers, updateSQL),
		delete: prepare(writers, deleteSQL), sweep: prepare(writers, sweepSQL),
	}
	return s, err
}

// Close closes the pools.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writers.Close()) }

// Get implements [store.Store].
func (s *Store) Get(ctx context.Context, key store.Key) (store.Document, error) {
	if !key.Valid() {
		return store.Document{}, store.ErrNotFound
	}
	doc, err := scan(key, s.get.QueryRowContext(ctx, arguments(key)...).Scan)
	if errors.Is(err, sql.ErrNoRows) {
		err = store.ErrNotFound
	}
	return doc, err
}

// List implements [store.Store].
func (s *Store) List(ctx context.Context, q store.Query) ([]store.Document, error) {
	start := store.Key{Kind: q.Kind, Center: q.Center, Session: q.Session, ID: q.After}
	if !start.Valid() {
		return nil, nil
	}
	stmt := s.listUp
	if q.Descending {
		stmt, start.ID = s.listDown, cmp.Or(q.After, afterEveryID)
	} else if q.After == "" {
		stmt = s.listFrom // the empty ID is an ID
	}
	if q.Limit <= 0 {
		q.Limit = math.MaxInt
	}
	rows, err := stmt.QueryContext(ctx, arguments(start, q.Limit)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var docs []store.Document
	for rows.Next() {
		doc, err := scan(start, rows.Scan)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, rows.Err()
}

// Put implements [store.Store].
func (s *Store) Put(ctx context.Context, docs ...store.Document) error {
	for _, doc := range docs {
		if !doc.Valid() {
			return store.ErrBadKey
		}
	}
	if len(docs) == 1 {
		stmt, args := s.write(docs[0])
		return changeOne(ctx, stmt, args)
	}
	tx, err := s.writers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// Taking row locks in one order everywhere rules out deadlock.
	for _, doc := range slices.SortedStableFunc(slices.Values(docs), byKey) {
		stmt, args := s.write(doc)
		if err := changeOne(ctx, tx.StmtContext(ctx, stmt), args); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	if err := tx.Commit(); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// Delete implements [store.Store].
func (s *Store) Delete(ctx context.Context, key store.Key, version int64) error {
	if !key.Valid() {
		return store.ErrNotFound
	}
	err := changeOne(ctx, s.delete, arguments(key, version, version == store.AnyVersion))
	if !errors.Is(err, store.ErrConflict) {
		return err
	}
	if version == store.AnyVersion {
		return store.ErrNotFound
	}
	if _, err := s.Get(ctx, key); err != nil {
		return err
	}
	return store.ErrConflict
}

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context) error {
	for now := time.Now().UnixMilli(); ; {
		if swept, err := change(ctx, s.sweep, []any{now, sweepBatch}); err != nil || swept < sweepBatch {
			return err
		}
	}
}

// write returns the statement that stores doc if its version allows.
func (s *Store) write(doc store.Document) (*sql.Stmt, []any) {
	expires := sql.NullInt64{Int64: doc.Expires.UnixMilli(), Valid: !doc.Expires.IsZero()}
	if doc.Body == nil {
		doc.Body = []byte{} // nil would be NULL
	}
	if doc.Version == 0 || doc.Version == store.AnyVersion {
		return s.insert, arguments(doc.Key, expires, doc.Body, doc.Version == store.AnyVersion)
	}
	return s.update, arguments(doc.Key, expires, doc.Body, doc.Version)
}

func arguments(key store.Key, more ...any) []any {
	return append([]any{time.Now().UnixMilli(), key.Kind, key.Center, key.Session, key.ID}, more...)
}

func change(ctx context.Context, stmt *sql.Stmt, args []any) (rows int64, err error) {
	result, err := stmt.ExecContext(ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// changeOne fails with ErrConflict when no row met the statement's condition.
func changeOne(ctx context.Context, stmt *sql.Stmt, args []any) error {
	rows, err := change(ctx, stmt, args)
	if err == nil && rows == 0 {
		return store.ErrConflict
	}
	return err
}

func scan(scope store.Key, row func(...any) error) (store.Document, error) {
	doc := store.Document{Key: scope}
	var expires sql.NullInt64
	if err := row(&doc.ID, &doc.Version, &expires, &doc.Body); err != nil {
		return store.Document{}, err
	}
	if expires.Valid {
		doc.Expires = time.UnixMilli(expires.Int64)
	}
	return doc, nil
}

func byKey(a, b store.Document) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Center, b.Center),
		cmp.Compare(a.Session, b.Session), cmp.Compare(a.ID, b.ID))
}
