package api

import (
	"time"

	"github.com/director/director/sequence"
)

// A User is a caller, from GET /api/auth/user. A host's own needs only a UserID and Roles.
type User struct {
	UserID      string     `json:"userId"`
	DisplayName string     `json:"displayName"`
	Username    string     `json:"username,omitempty"`
	CenterID    string     `json:"centerId"`
	Roles       []string   `json:"roles"`
	Center      CenterName `json:"center"`
}

// A CenterName names a [User]'s centre.
type CenterName struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// A Center is what all of a racing centre's sessions share.
type Center struct {
	ID            string            `json:"id"`
	Name          string            `json:"name"`
	DirectorNotes string            `json:"directorNotes" doc:"Markdown, read only by models."`
	OBSScenes     map[string]string `json:"obsScenes" doc:"From a scene's id to its name in OBS."`
	SceneRoles    map[string]string `json:"sceneRoles" doc:"From main, replay, standings or a name used in sequences to a scene's id or name."`
	Style         sequence.Style    `json:"style"`
	Version       int               `json:"version" doc:"Rises with each edit."`
}

// A CenterEdit is the body of PATCH /api/center. A nil field stays as it is.
type CenterEdit struct {
	Name          *string            `json:"name,omitempty"`
	DirectorNotes *string            `json:"directorNotes,omitempty"`
	OBSScenes     *map[string]string `json:"obsScenes,omitempty"`
	SceneRoles    *map[string]string `json:"sceneRoles,omitempty"`
	Style         *sequence.Style    `json:"style,omitempty"`
	Version       int                `json:"version,omitempty" doc:"The version that was read. Needed to replace notes."`
}

// A CenterView answers GET and PATCH /api/center.
type CenterView struct {
	Center
	Warnings []string `json:"warnings,omitempty" doc:"Cameras, scenes and roles that match nothing."`
}

// Features answers GET /api/features.
type Features struct {
	Planner  bool `json:"planner" doc:"A model plans, and reads the notes and summaries."`
	Executor bool `json:"executor" doc:"A model decides, and reads them too."`
	Drafts   bool `json:"drafts"`
	Voice    bool `json:"voice"`
	OIDC     bool `json:"oidc"`
}

// A Token is an item of GET /api/tokens.
type Token struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Role      string    `json:"role" enum:"Admin,RaceDirector,Steward"`
	CreatedAt time.Time `json:"createdAt"`
}

// A TokenRequest is the body of POST /api/tokens.
type TokenRequest struct {
	Name string `json:"name"`
	Role string `json:"role,omitempty" enum:"Admin,RaceDirector,Steward" doc:"RaceDirector when absent."`
}

// A NewToken answers it, with the secret.
type NewToken struct {
	Token
	Secret string `json:"token"`
}

// An ImportReply answers POST /api/library.
type ImportReply struct {
	Imported int      `json:"imported"`
	Total    int      `json:"total"`
	Replaced []string `json:"replaced,omitempty" doc:"The ids of sequences that were there already, and differed."`
	Warnings []string `json:"warnings,omitempty" doc:"What may be a mistake."`
}

// A Draft answers POST /api/summary-drafts, whose body is a planner.Material.
type Draft struct {
	Summary string `json:"summary"`
}
