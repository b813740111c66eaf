package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/director/director/drivers/store"
)

// PutEach makes several Puts in one transaction, and returns the outcome of
// each. One that is refused does not affect the others. It takes rows in no
// fixed order, so it suits only a database with one writer at a time.
func (s *Store) PutEach(ctx context.Context, puts [][]store.Document) []error {
	outcomes := make([]error, len(puts))
	if err := s.putEach(ctx, puts, outcomes); err != nil {
		return slices.Repeat([]error{err}, len(puts))
	}
	return outcomes
}

func (s *Store) putEach(ctx context.Context, puts [][]store.Document, outcomes []error) error {
	tx, err := s.writers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for i, docs := range puts {
		if slices.ContainsFunc(docs, func(doc store.Document) bool { return !doc.Valid() }) {
			outcomes[i] = store.ErrBadKey
		} else if outcomes[i] = s.putWithin(ctx, tx, docs); outcomes[i] != nil && !errors.Is(outcomes[i], store.ErrConflict) {
			return outcomes[i]
		}
	}
	return tx.Commit()
}

// putWithin writes all of docs or, after a conflict, none.
func (s *Store) putWithin(ctx context.Context, tx *sql.Tx, docs []store.Document) error {
	if len(docs) == 1 {
		stmt, args := s.write(docs[0])
		return changeOne(ctx, tx.StmtContext(ctx, stmt), args)
	}
	if _, err := tx.ExecContext(ctx, "SAVEPOINT put"); err != nil {
		return err
	}
	var refused error
	end := "RELEASE put"
	for i := 0; i < len(docs) && refused == nil; i++ {
		if refused = s.putWithin(ctx, tx, docs[i:i+1]); errors.Is(refused, store.ErrConflict) {
			end = "ROLLBACK TO put; " + end
		} else if refused != nil {
			return refused
		}
	}
	if _, err := tx.ExecContext(ctx, end); err != nil {
		return err
	}
	return refused
}
