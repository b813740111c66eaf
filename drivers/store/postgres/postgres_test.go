package postgres_test

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/director/director/drivers/store"
	"github.com/director/director/drivers/store/postgres"
	"github.com/director/director/drivers/store/storetest"
	"github.com/director/director/internal/harness/pgtest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A database is the URL of one.
type database string

func (d database) open(t *testing.T) *postgres.Store {
	t.Helper()
	s, err := postgres.Open(t.Context(), string(d))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// run returns the number of rows that the statement selected or changed.
func (d database) run(t *testing.T, statement string) int64 {
	t.Helper()
	db, err := sql.Open("pgx", string(d))
	check(t, err)
	defer db.Close()
	result, err := db.Exec(statement)
	check(t, err)
	rows, err := result.RowsAffected()
	check(t, err)
	return rows
}

func (d database) edited(t *testing.T, edit func(*url.URL)) database {
	t.Helper()
	u, err := url.Parse(string(d))
	check(t, err)
	edit(u)
	return database(u.String())
}

func (d database) refused(t *testing.T, want string) {
	t.Helper()
	_, err := postgres.Open(t.Context(), string(d))
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("Open(%q) = %v, want %q and no password", d, err, want)
	}
}

func TestPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	t.Run("Conformance", func(t *testing.T) {
		db := database(server.Database(t))
		storetest.Run(t, func(t *testing.T) store.Store {
			s := db.open(t)
			db.run(t, "DELETE FROM director_documents")
			return s
		})
	})
	for name, test := range map[string]func(*testing.T, database){
		"ServersStartTogether": serversStartTogether,
		"Refusals":             refusals,
		"SweepRemovesRows":     sweepRemovesRows,
		"Reconnects":           reconnects,
	} {
		t.Run(name, func(t *testing.T) { test(t, database(server.Database(t))) })
	}
}

func serversStartTogether(t *testing.T, db database) {
	db.run(t, "CREATE TABLE bookings (id int)")
	var leases atomic.Int32
	var servers sync.WaitGroup
	for range 6 {
		servers.Go(func() {
			s, err := postgres.Open(t.Context(), string(db))
			if err == nil {
				defer s.Close()
				err = s.Put(t.Context(), store.Document{Key: store.Key{Kind: "lease"}})
			}
			if err == nil {
				leases.Add(1)
			} else if !errors.Is(err, store.ErrConflict) {
				t.Error(err)
			}
		})
	}
	servers.Wait()
	if leases.Load() != 1 {
		t.Errorf("%d servers took the lease", leases.Load())
	}
}

func refusals(t *testing.T, db database) {
	db.edited(t, func(u *url.URL) { u.User = url.UserPassword("director", "s3cret@/") }).refused(t, "authentication failed")
	db.edited(t, func(u *url.URL) { u.Path = "absent" }).refused(t, "does not exist")
	db.run(t, "CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
	db.edited(t, func(u *url.URL) { u.Path = "latin" }).refused(t, "ENCODING 'UTF8'")

	const tables = "SELECT FROM pg_tables WHERE schemaname = 'public'"
	db.run(t, "CREATE TABLE director_documents (title text)")
	db.refused(t, "not a director database")
	if db.run(t, tables) != 1 {
		t.Error("another program's database was changed")
	}

	db.run(t, "DROP TABLE director_documents")
	db.open(t)
	db.run(t, "DROP TABLE director_documents; UPDATE director_migrations SET version_id = 999 WHERE version_id = 1")
	db.refused(t, "upgrade the program")
	if db.run(t, tables) != 1 {
		t.Error("the newer database was changed")
	}
}

func sweepRemovesRows(t *testing.T, db database) {
	s := db.open(t)
	db.run(t, fmt.Sprintf(`INSERT INTO director_documents
		SELECT '', '', '', n, 1, CASE WHEN n > 3 THEN %d END, '' FROM generate_series(1, 450) n`, time.Now().UnixMilli()))
	check(t, s.Sweep(t.Context()))
	if rows := db.run(t, "SELECT FROM director_documents"); rows != 3 {
		t.Errorf("%d rows remain, want 3", rows)
	}
}

func reconnects(t *testing.T, db database) {
	s := db.open(t)
	check(t, s.Put(t.Context(), store.Document{}))
	dropped := db.run(t, `SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity
		WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	if dropped == 0 {
		t.Fatal("no connection was dropped")
	}
	// Each dead connection may fail one call.
	for range dropped {
		_, _ = s.Get(t.Context(), store.Key{})
	}
	check(t, s.Put(t.Context(), store.Document{Version: 1}))
}

func TestBadURLsAreRefusedWithoutThePassword(t *testing.T) {
	for _, bad := range []database{
		"",
		"mysql://me:s3cret@127.0.0.1/race",
		"host=127.0.0.1 password=s3cret",
		"postgres://me:s3cret@127.0.0.1:port/race",
		"postgres://me:s3cret%zz@127.0.0.1/race",
		"postgres://me:a@s3cret@127.0.0.1/race",
		"postgres://me:12/s3cret@127.0.0.1/race",
		"postgres://me:12?s3cret@127.0.0.1/race",
		"postgres://127.0.0.1/race?password=s3cret&sslmode=perhaps",
	} {
		bad.refused(t, "the URL is not valid")
	}
}
