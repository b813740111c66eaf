package sequence

import (
	"errors"
	"slices"

	"github.com/director/director/phase"
)

// A Template is a sequence with the who and the how long left open.
type Template struct {
	// ID identifies it in a plan, in feedback and in [Guidance].
	ID string `json:"id"`
	// RaceSessionID is the Race Control session that it was planned for, if any.
	RaceSessionID string `json:"raceSessionId,omitempty"`
	// Name is what the desk and the report call it.
	Name string `json:"name"`
	// Description says what it shows, for people and for a model.
	Description string `json:"description,omitempty"`
	// Category groups templates that do the same job, such as "closing-battle".
	Category string `json:"category,omitempty"`
	// Applicability says when it fits.
	Applicability Applicability `json:"applicability"`
	// Priority says whether its sequences interrupt.
	Priority Priority `json:"priority"`
	// DurationRange bounds the length of its sequences.
	DurationRange DurationRange `json:"durationRange"`
	// Narrative says how it should tell its story.
	Narrative Narrative `json:"narrative,omitzero"`
	// Steps hold placeholders, written ${name}, for the cars, cameras, waits and words.
	Steps []Step `json:"steps"`
	// Variables declare those placeholders.
	Variables []Variable `json:"variables"`
	// Source says who made it.
	Source Origin `json:"source"`
}

// A Priority says whether a template's sequences interrupt.
type Priority string

// The priorities. Only an incident's sequences cancel what is playing.
const (
	PriorityNormal   Priority = "normal"
	PriorityIncident Priority = "incident"
	PriorityCaution  Priority = "caution"
)

// Applicability says when a template fits. In JSON it is an object, or only
// the description as a string.
type Applicability struct {
	// Description says in words when it fits. Only Conditions are enforced.
	Description string `json:"description"`
	// Conditions must hold for it to be chosen.
	Conditions Conditions `json:"conditions,omitzero" loose:"strict"`
	// Score weights the template against others that fit. Zero means 1.
	Score float64 `json:"score,omitempty"`
}

// Conditions must all hold for a template to be a candidate. A list holds when
// any of its items does; a zero field always holds.
type Conditions struct {
	// RacePhase lists the phases in which the template fits.
	RacePhase []phase.Phase `json:"racePhase,omitempty"`
	// RequiresBattle asks for a fight somewhere in the field.
	RequiresBattle bool `json:"requiresBattle,omitempty"`
	// RequiresPitting asks for a car in the pits.
	RequiresPitting bool `json:"requiresPitting,omitempty"`
	// RequiresFlag holds green, caution, white or checkered.
	RequiresFlag []string `json:"requiresFlag,omitempty"`
	// MinCarsOnTrack asks for at least this many cars on track.
	MinCarsOnTrack int `json:"minCarsOnTrack,omitempty"`
	// TeamDriverRequired asks for a featured driver on track.
	TeamDriverRequired bool `json:"teamDriverRequired,omitempty"`
	// TeamDriverOut asks for the first featured driver to be "off-track" or "in-pit".
	TeamDriverOut string `json:"teamDriverOut,omitempty"`
	// LapsRemainingMax asks for at most this many laps to go. It fails while that number is unknown.
	LapsRemainingMax int `json:"lapsRemainingMax,omitempty"`
	// LapsRemainingMin asks for at least this many laps to go. It holds while that number is unknown.
	LapsRemainingMin int `json:"lapsRemainingMin,omitempty"`
	// Stories are the kinds that the template can tell. See [Template.Stories] for when none is given.
	Stories []StoryKind `json:"stories,omitempty"`
	// SessionTypes lists the kinds of session in which the template fits.
	SessionTypes []phase.SessionType `json:"sessionTypes,omitempty"`
	// RequiresPaceCar keeps the template out of sessions without full-course cautions.
	RequiresPaceCar bool `json:"requiresPaceCar,omitempty"`
	// Trends limits a battle to gaps that are going this way.
	Trends []phase.Trend `json:"trends,omitempty"`
	// ReplayOf limits a replay to a "pass", an "incident" or a "finish".
	ReplayOf phase.EventKind `json:"replayOf,omitempty"`
	// RequiresContender asks for a story with one of the championship's first three in it.
	RequiresContender bool `json:"requiresContender,omitempty"`
}

// Validate names each value that could never hold, with the nearest that could.
func (c Conditions) Validate() error {
	builtIn := slices.DeleteFunc(slices.Clone(c.Stories), StoryKind.Custom)
	return errors.Join(
		allOf("racePhase", c.RacePhase, phase.Phases()...), allOf("stories", builtIn, StoryKinds()...),
		allOf("requiresFlag", c.RequiresFlag, "green", "caution", "white", "checkered"),
		allOf("sessionTypes", c.SessionTypes, phase.Practice, phase.Qualify, phase.Race),
		allOf("trends", c.Trends, phase.Closing, phase.Steady, phase.Fading),
		oneOf("teamDriverOut", c.TeamDriverOut, "", "off-track", "in-pit"), oneOf("replayOf", c.ReplayOf, "", phase.EventPass, phase.EventIncident, phase.EventFinish),
	)
}

func allOf[S ~string](key string, values []S, allowed ...S) error {
	for _, value := range values {
		if err := oneOf(key, value, allowed...); err != nil {
			return err
		}
	}
	return nil
}

// A Narrative is a template's editorial intent.
type Narrative struct {
	// Arc is tension-release, discovery, recap or celebration.
	Arc string `json:"arc,omitempty"`
	// OpensWith is establish-wide, driver-onboard or replay.
	OpensWith string `json:"opensWith,omitempty"`
	// BuildStrategy tells a model executor how the shots should build.
	BuildStrategy string `json:"buildStrategy,omitempty"`
	// TTSGuidance tells a model executor what the announcer should say.
	TTSGuidance string `json:"ttsGuidance,omitempty"`
}

// The variables that an executor fills. Any other needs a default, or a model to fill it.
const (
	// VarTarget, VarSecond and VarThird are the story's cars, its subject first.
	VarTarget = "targetDriver"
	VarSecond = "secondDriver"
	VarThird  = "thirdDriver"
	// VarTargetOnboard and VarSecondOnboard are those cars' onboard scenes.
	VarTargetOnboard = "targetOnboard"
	VarSecondOnboard = "secondOnboard"
	VarCamera        = "cameraGroup"
	// VarDuration marks a wait for the executor to time.
	VarDuration = "durationMs"
	VarMessage  = "ttsMessage"
	// VarReplayTime is the session time at which a replay of the story should start.
	VarReplayTime = "replayTime"
)

// Variables lists the placeholders that an executor fills for any story. Those
// of the form target.name are for words, and say something about one of the
// story's cars. A story's Facts and a car's own data add more: see docs/templates.md.
func Variables() []string {
	names := []string{
		VarTarget, VarSecond, VarThird, VarTargetOnboard, VarSecondOnboard, VarCamera, VarDuration, VarMessage, VarReplayTime,
		"lap", "lapsLeft", "track",
	}
	for _, car := range []string{"leader", "target", "second", "third"} {
		for _, fact := range []string{"name", "number", "team", "class", "place", "gap", "laps", "gained", "bestLap", "corner", "line"} {
			names = append(names, car+"."+fact)
		}
	}
	return names
}
