package api

import (
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

// A Round names a session. It is an item of GET /api/results.
type Round struct {
	ID       string `json:"raceSessionId"`
	Name     string `json:"name"`
	RaceDate string `json:"raceDate,omitempty"`
}

// Results answers GET results, and POST results, whose body is a [league.Amendment].
type Results struct {
	Round
	Sessions []Result          `json:"sessions" doc:"Each practice, qualifying and race, oldest first."`
	Drivers  []league.Standing `json:"drivers" doc:"The championship, with a score for each of sessions. It needs an entry list and a points table."`
	Teams    []league.Standing `json:"teams"`
	Carried  bool              `json:"carried,omitempty" doc:"The points before these results come from earlier rounds."`
	Follows  Round             `json:"follows,omitzero" doc:"The latest of those rounds that has not been deleted."`
}

// A Result is that of one practice, qualifying or race.
type Result struct {
	ID      int64          `json:"id" doc:"The session of an amendment."`
	Name    string         `json:"name"`
	Result  *phase.Result  `json:"result,omitempty" doc:"After the rulings. Absent until the cars have started."`
	Rulings []phase.Ruling `json:"rulings,omitempty"`
	LeftOut bool           `json:"leftOut,omitempty"`
	Void    bool           `json:"void,omitempty" doc:"Its places score nothing: it is left out, was given up, or repeats an earlier one."`
}
