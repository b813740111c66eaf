// Package wire holds what a rig's client and the server say to each other.
package wire

import (
	"github.com/director/director"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// Headers of a check-in.
const (
	CheckinHeader = "X-Checkin-Id"
	ForceHeader   = "X-Force-Checkin"
)

// A RigCheckin asks for a session's lease, or updates the holder's brief.
type RigCheckin struct {
	DirectorID  string        `json:"directorId"`
	DisplayName string        `json:"displayName,omitempty"`
	Brief       planner.Brief `json:"brief"`
	// BroadcastID is the rig's own name for the Broadcast. Empty lets the server choose.
	BroadcastID string `json:"broadcastId,omitempty"`
	Demo        bool   `json:"demo,omitempty"`
}

// An Admission grants it.
type Admission struct {
	CheckinID string        `json:"checkinId"`
	Plan      sequence.Plan `json:"plan"`
}

// Revisions name the orders that a rig has, so that the server need not remember what it sent.
type Revisions struct {
	Plan    int    `json:"plan"`
	Config  string `json:"config"`
	Library int    `json:"library"`
	// Evening is empty until the rig has been given the evening.
	Evening string `json:"evening,omitempty"`
}

// A Heartbeat renews the lease and reports what aired.
type Heartbeat struct {
	director.Report
	// Scorecard, sent now and then, replaces the broadcast's last.
	Scorecard *scorecard.Scorecard `json:"scorecard,omitempty"`
	Have      Revisions            `json:"have"`
	// Serial rises once a reply has been read. Repeating it fetches the commands of a reply that was lost.
	Serial int `json:"serial"`
}

// News answers a Heartbeat.
type News struct {
	Orders director.Orders `json:"orders"`
	Have   Revisions       `json:"have"`
}
