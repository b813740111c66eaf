// Package store is the contract for keeping a director's state. A [Store]
// holds versioned documents. Everything that must
// happen once, such as taking a lease, is a conditional write, so any number of
// processes can share one Store.
package store

import (
	"context"
	"errors"
	"time"
)

// A Store keeps documents. It is safe for concurrent use. An expired document
// behaves everywhere as if it had been deleted.
type Store interface {
	// Get fails with [ErrNotFound].
	Get(ctx context.Context, key Key) (Document, error)
	// List returns the documents of one kind, centre and session, by ID in byte order.
	List(ctx context.Context, q Query) ([]Document, error)
	// Put writes all of docs or none, and returns once they are durable. Each
	// Version is the one that the caller read: 0 if the document must be new,
	// or [AnyVersion]. A mismatch fails with [ErrConflict]. A new document gets
	// version 1, and each write adds one.
	Put(ctx context.Context, docs ...Document) error
	// Delete removes a document at this version, or at [AnyVersion]. It fails
	// with [ErrNotFound] or [ErrConflict].
	Delete(ctx context.Context, key Key, version int64) error
	// Sweep frees the space of expired documents.
	Sweep(ctx context.Context) error
}

// A Key names a document. Center and Session are empty for kinds that are not
// scoped to one. Each part is valid UTF-8 without NUL, of at most [MaxKeyBytes].
type Key struct {
	Kind, Center, Session, ID string
}

// A Document is a JSON body under a Key.
type Document struct {
	Key
	Version int64
	// Expires is kept to the millisecond. Zero means never.
	Expires time.Time
	Body    []byte
}

// A Query selects documents by everything in their Key but the ID.
type Query struct {
	Kind, Center, Session string
	// After skips IDs up to and including this one, in the order of the listing.
	After string
	// Descending lists the highest ID first.
	Descending bool
	// Limit of zero means all.
	Limit int
}

// AnyVersion makes a write unconditional.
const AnyVersion = -1

// MaxKeyBytes limits each part of a Key.
const MaxKeyBytes = 200

// Failures that callers act on.
var (
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("changed by someone else; read it again and retry")
	// ErrBadKey refuses a write under a Key that is not valid. Reads of one find nothing.
	ErrBadKey = errors.New("an id must be text of at most 200 bytes")
)
