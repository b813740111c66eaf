package sqlstore

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Migrations are written for PostgreSQL and numbered from 1 without gaps.
//
//go:embed migrations/*.sql
var migrations embed.FS

// ErrForeign refuses a database that something else made.
var ErrForeign = errors.New("this is not a director database and was left unchanged; name another, or a new one")

// Check reads, and only reads, whether this program may use the database.
func Check(ctx context.Context, db *sql.DB, d Dialect) error {
	_, _, err := pending(ctx, db, d)
	return err
}

// Migrate checks the database and brings it up to date.
func Migrate(ctx context.Context, db *sql.DB, d Dialect) error {
	var failure error
	for attempted := -1; ; {
		version, steps, err := pending(ctx, db, d)
		if err != nil || len(steps) == 0 {
			return err
		}
		// A failure is only final if no other process has made the step meanwhile.
		if version == attempted {
			return fmt.Errorf("upgrading from schema version %d: %w", version, failure)
		}
		attempted, failure = version, apply(ctx, db, d, steps)
	}
}

// pending returns the database's schema version and the scripts that it lacks.
func pending(ctx context.Context, db *sql.DB, d Dialect) (version int, scripts []string, err error) {
	var versioned, occupied bool
	if err := db.QueryRowContext(ctx, d.Survey).Scan(&versioned, &occupied); err != nil {
		return 0, nil, err
	}
	if versioned {
		const query = `SELECT COALESCE(MAX(version_id), 0) FROM director_migrations`
		if err := db.QueryRowContext(ctx, query).Scan(&version); err != nil {
			return 0, nil, fmt.Errorf("reading the schema version: %w", err)
		}
	} else if occupied {
		return 0, nil, ErrForeign
	}
	if scripts, err = fs.Glob(migrations, "migrations/*.sql"); err != nil {
		return 0, nil, err
	}
	if version > len(scripts) {
		return 0, nil, fmt.Errorf("a newer director wrote this database (schema version %d; this program knows %d), so it was left unchanged; upgrade the program",
			version, len(scripts))
	}
	return version, scripts[max(version, 0):], nil
}

func apply(ctx context.Context, db *sql.DB, d Dialect, scripts []string) error {
	var steps []*goose.Migration
	for _, name := range scripts {
		version, err := goose.NumericComponent(name)
		if err != nil {
			return err
		}
		up := &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			script, err := migrations.ReadFile(name)
			if err == nil {
				_, err = tx.ExecContext(ctx, d.translate(string(script)))
			}
			return err
		}}
		steps = append(steps, goose.NewGoMigration(version, up, nil))
	}
	provider, err := goose.NewProvider(goose.Dialect(d.Name), db, nil,
		goose.WithGoMigrations(steps...), goose.WithTableName("director_migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
