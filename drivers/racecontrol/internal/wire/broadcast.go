package wire

import (
	"time"

	"github.com/director/director"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/phase/timing"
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
}

// Describe takes the track and the drivers from a simulator's session.
func (b *Broadcast) Describe(s timing.Session) {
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
	Broadcast Broadcast            `json:"broadcast,omitzero"`
	Scorecard *scorecard.Scorecard `json:"scorecard,omitempty"`
	// Page is the rig's report, in HTML.
	Page string `json:"page,omitempty"`
}
