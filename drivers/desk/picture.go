package desk

import (
	"cmp"
	"strings"

	"github.com/director/director"
	"github.com/director/director/sequence"
)

// A set is what the monitor needs that seldom changes: the track, and who is in each car.
type set struct {
	LengthM float64 `json:"lengthM"`
	Oval    bool    `json:"oval,omitempty"`
	// Cars is keyed by car number.
	Cars map[string]livery `json:"cars"`
}

type livery struct {
	Short  string `json:"short"`
	Class  int    `json:"class"`
	Colour string `json:"colour,omitempty"`
}

func setOf(r roster) set {
	// A track of unknown or absurd length is drawn as a usual one.
	const usualM, shortestM, longestM = 4000, 300, 30000
	s := set{LengthM: usualM, Oval: r.Oval, Cars: make(map[string]livery, len(r.Entries))}
	if length := r.Session.TrackLengthM; length >= shortestM && length <= longestM {
		s.LengthM = round(length, 0)
	}
	for number, e := range r.Entries {
		s.Cars[number] = livery{e.Short, e.Class, e.Colour}
	}
	return s
}

// A picture is what the camera on air sees.
type picture struct {
	// Time is the session time on screen, which in a replay is the past.
	Time   float64 `json:"time"`
	Replay bool    `json:"replay,omitempty"`
	// Car is the one that the camera follows, and Role the camera's role without its prefix.
	Car    string `json:"car,omitempty"`
	Role   string `json:"role"`
	Camera string `json:"camera,omitempty"`
	// Cars is empty in a replay of a moment that the tape does not hold.
	Cars []position `json:"cars"`
}

func pictureOf(v *director.View, tape *Tape) picture {
	shot, role := v.Program, v.Rig.RoleOf(v.Program.Camera)
	if driver := v.Rig.OnboardOf(shot.Scene); driver != nil {
		shot.Camera, role = shot.Scene, sequence.CameraOnboard
	}
	p := picture{
		Time: round(shot.Showing(v.Race.Time), 3), Replay: shot.Replay(), Car: cmp.Or(shot.Car, shot.CameraCar),
		Role: strings.TrimPrefix(role, "role:"), Camera: shot.Camera, Cars: []position{},
	}
	if p.Replay {
		p.Cars = append(p.Cars, tape.at(p.Time)...)
		return p
	}
	for i := range v.Race.Cars {
		if c := &v.Race.Cars[i]; inWorld(c) {
			p.Cars = append(p.Cars, position{c.Number, round(c.Pct, 6), stateOf(c)})
		}
	}
	return p
}
