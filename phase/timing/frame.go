// Package timing turns a simulator's raw frames into order, gaps, battles and
// the session's journal. Positions and gaps that simulators report change once
// a lap, so they are measured here. What the simulator rules outranks that.
package timing

import "github.com/director/director/phase"

// MaxCars is the largest roster that a Tracker takes.
const MaxCars = 256

// A Session is a session and its roster.
type Session struct {
	phase.Session
	// Cars are the competitors: no pace car and no spectators.
	Cars []Entry `json:"cars"`
	// CameraGroups are the simulator's cameras at this track, where known.
	CameraGroups []CameraGroup `json:"cameraGroups,omitempty"`
}

// An Entry is a car on the roster.
type Entry struct {
	// Number identifies the car and is unique in the roster.
	Number string `json:"number"`
	Driver string `json:"driver,omitempty"`
	Class  string `json:"class,omitempty"`
	Model  string `json:"model,omitempty"`
	// Account is the driver's id in the simulator's service.
	Account string `json:"account,omitempty"`
	// Team is the name of the team that entered the car.
	Team string `json:"team,omitempty"`
	// Grid is the overall starting position that the simulator gives, from 1. Zero means unknown.
	Grid int `json:"grid,omitempty"`
}

// A CameraGroup is one of a simulator's cameras. Its number differs from track to track.
type CameraGroup struct {
	Number int    `json:"groupNum"`
	Name   string `json:"groupName"`
	// Role is a camera role, such as sequence.CameraOnboard. Empty has it guessed from the name.
	Role string `json:"role,omitempty"`
}

// A Frame is one sample of the whole field. Zero means unknown or no limit.
type Frame struct {
	// Time is the session time in seconds. A step back is a new session, unless the cars just drive on.
	Time  float64
	State phase.State
	Flags phase.Flags
	// LapsRemain counts the leader's current lap.
	LapsRemain    int
	TimeRemainSec float64
	// Rain is set while it falls, and Wet while the track needs wet tyres.
	Rain, Wet bool
	// TimesLaps says that the simulator times laps itself, so that a car with no BestLapSec has set none that counts.
	// A Tracker also learns this from the first best lap that it is given.
	TimesLaps bool
	// OnCamera is the number of the car that the simulator shows.
	OnCamera string
	// Cars runs parallel to the session's roster.
	Cars []Sample
}

// A Sample is one car in one frame, glitches included.
type Sample struct {
	// Present is false when the car is not in the world. Pit, OffTrack and Pct
	// are then ignored, and Laps counts only beside a Position.
	Present bool
	// Pit is set on pit road.
	Pit      bool
	OffTrack bool
	// Retired is set when the simulator says that the car will not come back.
	Retired bool
	// Finished is set when the simulator says that the car has taken a race's flag. Laps is then its last count.
	Finished bool
	// Accident is set for a frame or more when the simulator itself reports one for this car.
	Accident bool
	// Laps is the number completed: -1 before the first crossing of the line.
	Laps int
	// Pct is the fraction of the lap, from 0 to 1. It may run a little past either end.
	Pct float64
	// LastLapSec and BestLapSec are the simulator's own times. Without them laps are timed from Pct.
	// BestLapSec is its ruling: it leaves out invalid laps, and goes back when a lap is deleted.
	LastLapSec float64
	BestLapSec float64
	// Invalid is set once the simulator has ruled that the lap now being driven does not count.
	Invalid bool
	// Position is the simulator's own overall position, from 1. It may be a lap old, so in a race it places
	// only cars that cannot be seen. After the flag it is the ruling, penalties included. Zero means unknown.
	Position int
	// Penalty is what the simulator holds against the car now.
	Penalty phase.Penalty
	// Tyres names the compound that is fitted, such as "Soft" or "Wet".
	Tyres string
}
