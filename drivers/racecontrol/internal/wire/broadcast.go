package wire

import (
	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol/api"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase/timing"
)

// Describe takes the track and the drivers from a simulator's session.
func Describe(b *api.Broadcast, s timing.Session) {
	// Sessions come and go on a rig that is left running, and their cars must not pile up.
	if b.Track = s.Track; b.Names == nil || len(b.Names) > timing.MaxCars {
		b.Names = map[string]string{}
	}
	for _, car := range s.Cars {
		if car.Driver != "" {
			b.Names[car.Number] = car.Driver
		}
	}
}

// MaxPageBytes limits the report page of an Upload, so that the whole fits in a request.
const MaxPageBytes = 2 << 20

// An Upload adds to a session's history without a check-in.
type Upload struct {
	director.Report
	// Broadcast is the one that the rest belongs to. Scorecard and Page need it.
	Broadcast api.Broadcast        `json:"broadcast,omitzero"`
	Scorecard *scorecard.Scorecard `json:"scorecard,omitempty"`
	// Page is the rig's report, in HTML.
	Page string `json:"page,omitempty"`
}
