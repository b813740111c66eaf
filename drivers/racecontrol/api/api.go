// Package api holds the bodies of Race Control's requests and replies, for a Go program that calls
// or hosts it. It compiles none of the server. docs/server.md lists the routes.
package api

// The roles of a [User] or a [Token]. An admin may do all that a race director may.
// A steward may only read results, and make and undo rulings.
const (
	Admin        = "Admin"
	RaceDirector = "RaceDirector"
	Steward      = "Steward"
)

// A Failure is the body of every refusal.
type Failure struct {
	Error string `json:"error"`
	// ExistingCheckin is who directs the session in place of the caller.
	ExistingCheckin *Holder `json:"existingCheckin,omitempty"`
	// Status is that of a session that is over.
	Status string `json:"status,omitempty"`
}
