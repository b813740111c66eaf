package api

import (
	"time"

	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// A Session is one race night.
type Session struct {
	ID        string             `json:"raceSessionId"`
	CenterID  string             `json:"centerId"`
	Name      string             `json:"name"`
	RaceDate  string             `json:"raceDate,omitempty" doc:"The day of the race, such as 2027-03-19."`
	Simulator string             `json:"simulator,omitempty" enum:"iracing,acc" doc:"What the join command directs. iracing when absent."`
	Summary   string             `json:"summary" doc:"Markdown, read only by models."`
	Status    string             `json:"status" enum:"planned,active,completed,canceled" doc:"Reads active while a rig directs a race, and completed after it."`
	Drivers   []SessionDriver    `json:"drivers"`
	Style     sequence.Style     `json:"style" doc:"Outranks the centre's, which outranks the rig's."`
	Entries   int                `json:"entries,omitempty" doc:"How many drivers the entry list has."`
	Points    []float64          `json:"points,omitempty" doc:"What each place scores, the winner first. It needs an entry list."`
	Scoring   league.Scoring     `json:"scoring,omitzero" doc:"Tables for some races by name, bonuses, and the distance to run."`
	Segments  []sequence.Segment `json:"segments,omitempty" doc:"Library sequences that air on a schedule. They replace a rig's own."`
	CreatedAt time.Time          `json:"createdAt"`
	Version   int                `json:"version" doc:"Rises with each edit."`
}

// A SessionDriver has the field names of Sim RaceCenter's client.
type SessionDriver struct {
	DriverID       string `json:"driverId,omitempty"`
	CarNumber      string `json:"carNumber,omitempty"`
	Account        string `json:"account,omitempty" doc:"The id in the simulator's service, which outlasts a change of number."`
	RigID          string `json:"rigId,omitempty"`
	OBSSceneID     string `json:"obsSceneId,omitempty" doc:"The onboard scene: an id of the centre's, or a name."`
	ShownName      string `json:"shownName,omitempty" doc:"Shown in place of the simulator's. Registering a driver sets both names."`
	DisplayName    string `json:"displayName,omitempty" doc:"Spoken in place of the simulator's."`
	OnboardDelayed bool   `json:"onboardDelayed,omitempty" doc:"The scene runs as late as a delayed picture."`
	Background     bool   `json:"background,omitempty" doc:"Keeps the name and the scene without featuring the driver."`
}

// A SessionEdit is the body of PATCH /api/sessions/{id}. A nil field stays as it is.
type SessionEdit struct {
	Name      *string             `json:"name,omitempty" doc:"All that a new session needs."`
	RaceDate  *string             `json:"raceDate,omitempty"`
	Simulator *string             `json:"simulator,omitempty" enum:"iracing,acc"`
	Summary   *string             `json:"summary,omitempty"`
	Status    *string             `json:"status,omitempty" enum:"planned,active,completed,canceled" doc:"completed and canceled close the session to rigs."`
	Points    *league.PointsTable `json:"points,omitempty" doc:"It may also be text, such as 25; 18; 12,5."`
	Scoring   *league.Scoring     `json:"scoring,omitempty"`
	Segments  *[]sequence.Segment `json:"segments,omitempty"`
	Drivers   *[]SessionDriver    `json:"drivers,omitempty"`
	Style     *sequence.Style     `json:"style,omitempty"`
	Version   int                 `json:"version,omitempty" doc:"The version that was read. Needed to replace a summary."`
}

// A NewSession is the body of POST /api/sessions.
type NewSession struct {
	SessionEdit
	CopyOf string `json:"copyOf,omitempty" doc:"A session whose setup, Style and entry list fill whatever is not given. The copy carries its points on. Its date and history are not copied."`
}

// A SessionView answers those, and GET.
type SessionView struct {
	Session
	Checkin      *Holder  `json:"checkin,omitempty" doc:"Who directs it now."`
	Closed       bool     `json:"closed,omitempty" doc:"A person has ended it, so it admits no rig. One that is only completed can be joined again."`
	PlanRevision int      `json:"planRevision"`
	Warnings     []string `json:"warnings,omitempty" doc:"Cameras, cars, scenes and roles that match nothing. Lists leave this out."`
	HasResults   bool     `json:"hasResults,omitempty" doc:"Lists leave this out."`
	RigCommand   string   `json:"rigCommand" doc:"Joins a rig from the folder of a release archive, with a token in DIRECTOR_TOKEN."`
}

// A Holder is the director that has a session's lease.
type Holder struct {
	DirectorID  string    `json:"directorId"`
	DisplayName string    `json:"displayName,omitempty"`
	CheckedInAt time.Time `json:"checkedInAt"`
	ExpiresAt   time.Time `json:"expiresAt"`
	// Demo is set while the director shows a made-up race.
	Demo bool `json:"demo,omitempty"`
}

// A PlanView answers GET plan and POST replan.
type PlanView struct {
	sequence.Plan
	Planning  bool      `json:"planning" doc:"A model's plan is being made, or is waiting its turn."`
	Trouble   string    `json:"trouble,omitempty" doc:"Why the last attempt at one failed."`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	Expired   bool      `json:"expired,omitempty" doc:"There was a plan, and its templates are no longer kept."`
}

// A CommandRequest is the body of POST commands.
type CommandRequest struct {
	Intent   string           `json:"intent" enum:"communication.announce,communication.talkToChat,overlay.show,overlay.hide,system.log"`
	Payload  sequence.Payload `json:"payload"`
	Priority int              `json:"priority,omitempty" minimum:"1" maximum:"10" doc:"1 goes first. 5 when absent."`
}

// A Command answers it.
type Command struct {
	ID        string `json:"id"`
	SessionID string `json:"sessionId"`
	CommandRequest
	CreatedAt time.Time `json:"createdAt"`
}
