// Package postgres is a [store.Store] that any number of servers can share.
//
// Its two tables, director_documents and director_migrations, go in the first
// schema of the search path and can live beside others. Each server judges
// expiry by its own clock, so keep their clocks in step.
package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/internal/sqlstore"
)

const (
	maxConnections = 10
	connectTimeout = 10 * time.Second
	migrationLock  = 0x6469726563746f72 // "director"
)

var dialect = sqlstore.Dialect{
	Name: "postgres",
	Survey: `SELECT COUNT(*) FILTER (WHERE tablename = 'director_migrations') > 0,
		COUNT(*) FILTER (WHERE tablename = 'director_documents') > 0
		FROM pg_tables WHERE schemaname = current_schema()`,
}

// The driver's own message would quote the URL.
var errBadURL = errors.New("the URL is not valid: write postgres://user:password@host:5432/database, " +
	"percent-encode any of @ / ? # % in the password, and check the settings after ? and the files they name")

// A Store is a pool of up to ten connections to one database.
type Store struct {
	documents
	pool *sql.DB
}

type documents = store.Store

// Open connects to a postgres:// URL and creates or upgrades the tables. The
// usual PG environment variables supply what the URL leaves out. A database that
// a newer director wrote is refused and left as it was. No error holds the password.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := parse(strings.TrimSpace(url))
	if err != nil {
		return nil, fmt.Errorf("postgres: %w", err)
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	s := &Store{pool: pool}
	if err = migrate(ctx, pool); err == nil {
		s.documents, err = sqlstore.New(ctx, pool, pool, dialect)
	}
	if err != nil {
		_ = pool.Close()
		return nil, fmt.Errorf("postgres: %w", err)
	}
	return s, nil
}

// Close waits for running calls and disconnects.
func (s *Store) Close() error { return s.pool.Close() }

func parse(url string) (*pgx.ConnConfig, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme = strings.ToLower(scheme); scheme != "postgres" && scheme != "postgresql" {
		return nil, errBadURL
	}
	// Part of such a password would pass for the host or database, which errors name.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, errBadURL
	}
	config, err := pgx.ParseConfig(scheme + "://" + rest)
	if err != nil {
		return nil, errBadURL
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	return config, nil
}

// migrate lets servers that start together take turns.
func migrate(ctx context.Context, pool *sql.DB) error {
	turn, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback() }()
	var encoding string
	if err := turn.QueryRowContext(ctx, "SHOW server_encoding").Scan(&encoding); err != nil {
		return err
	}
	if encoding != "UTF8" && encoding != "SQL_ASCII" {
		return fmt.Errorf("the database's encoding is %s, which cannot hold every id; create it with ENCODING 'UTF8'", encoding)
	}
	if _, err := turn.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", int64(migrationLock)); err != nil {
		return err
	}
	return sqlstore.Migrate(ctx, pool, dialect)
}
