package api

import (
	"time"

	"github.com/director/director/executor/scorecard"
	"github.com/director/director/sequence"
)

// A Broadcast is one rig's spell of directing a session, from its check-in to its wrap.
type Broadcast struct {
	ID string `json:"id"`
	// Rig is the name of who directed.
	Rig string `json:"rig,omitempty"`
	// Demo marks a made-up race, which is kept apart from the session's real history.
	Demo      bool      `json:"demo,omitempty"`
	Track     string    `json:"track,omitempty"`
	StartedAt time.Time `json:"startedAt"`
	// EndedAt is zero while it runs, and for a rig that fell silent.
	EndedAt time.Time `json:"endedAt,omitzero"`
	// Names maps each car's number to its driver.
	Names map[string]string `json:"names,omitempty"`
	// Accounts maps each driver's account to their car's number.
	Accounts map[string]string `json:"accounts,omitempty"`
}

// A Record is an item of GET history: a sequence, with what the server knows besides.
type Record struct {
	sequence.Aired
	Broadcast string `json:"broadcast,omitempty" doc:"The id of the broadcast that it was part of."`
}

// A FeedbackRequest is the body of POST feedback.
type FeedbackRequest struct {
	Kind       sequence.FeedbackKind `json:"kind" enum:"like,skip,override"`
	SequenceID string                `json:"sequenceId,omitempty" doc:"A sequence of the history, which gives the template and the story."`
	TemplateID string                `json:"templateId,omitempty"`
	Wanted     string                `json:"wanted,omitempty" doc:"The car that should have been shown."`
}

// A ScorecardView answers GET scorecard.
type ScorecardView struct {
	scorecard.Scorecard
	Figures   []Figure             `json:"figures" doc:"The same, worded for people."`
	Broadcast Broadcast            `json:"broadcast,omitzero" doc:"Absent when the figures are of the session's whole history."`
	Airtime   []scorecard.CarShare `json:"airtime,omitempty" doc:"Each car's. Unless one broadcast was asked for, it is added up over those of the night."`
	HasReport bool                 `json:"hasReport,omitempty" doc:"The rig's report page can be fetched."`
}

// A Figure is one line of a scorecard.
type Figure struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A ReportPage travels inside JSON, so that no browser runs a rig's markup as the server's own.
type ReportPage struct {
	HTML string `json:"html"`
}
