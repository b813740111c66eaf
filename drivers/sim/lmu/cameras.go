package lmu

import (
	"fmt"
	"strings"

	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A camera is one of the game's, which are the same at every track. The zero camera is none.
type camera struct {
	name, role string
	// kind is its number in a command, and reported what the game then calls it.
	kind     int
	reported string
}

const trackside = "TRACKSIDE"

// cameras are those that suit a broadcast. The game has no helicopter and none in the pit lane.
func cameras() []camera {
	return []camera{
		{"Trackside", sequence.CameraTrackside, 4, trackside},
		{"Chase", sequence.CameraChase, 3, "SWINGMAN"},
		{"Roof", sequence.CameraOnboard, 7, "ONBOARD00"},
		{"Cockpit", sequence.CameraOnboard, 1, "COCKPIT"},
		{"Nose", sequence.CameraOnboard, 2, "NOSECAM"},
		{"Rear Roof", sequence.CameraRear, 13, "ONBOARD06"},
		{"Rear Bumper", sequence.CameraRear, 12, "ONBOARD05"},
	}
}

func cameraGroups() (groups []timing.CameraGroup) {
	for _, c := range cameras() {
		groups = append(groups, timing.CameraGroup{Number: c.kind, Name: c.name, Role: c.role})
	}
	return groups
}

// cameraNamed returns the zero camera for no name.
func cameraNamed(name string) (camera, error) {
	var names []string
	for _, c := range cameras() {
		if strings.EqualFold(c.name, name) {
			return c, nil
		}
		names = append(names, c.name)
	}
	if name == "" {
		return camera{}, nil
	}
	return camera{}, fmt.Errorf("no camera is named %q; want one of %s", line(name), strings.Join(names, ", "))
}

// nameOfReported is empty for a camera that the director does not use.
func nameOfReported(reported string) string {
	for _, c := range cameras() {
		if c.reported == reported {
			return c.name
		}
	}
	return ""
}

// reported names the camera. Those at the trackside cut among themselves, so they count as one.
func (c cameraInfo) reported() string {
	if strings.HasPrefix(strings.ToUpper(c.Group), trackside) {
		return trackside
	}
	return strings.ToUpper(c.Name)
}
