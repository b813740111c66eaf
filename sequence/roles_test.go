package sequence_test

import (
	"slices"
	"testing"

	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

func TestAnUndeclaredCamerasRoleIsGuessedFromItsName(t *testing.T) {
	for role, names := range map[string][]string{
		sequence.CameraOnboard:   {"Nosecam", "NOSECAM", "RoofCam", "Front Bumper", "TVCockpit", "TV Pod", "In-car", "Drivable/Dash"},
		sequence.CameraRear:      {"Rear Bumper", "Mirror", "Rear Chase 2"},
		sequence.CameraChase:     {"SWINGMAN", "Chase Far"},
		sequence.CameraAerial:    {"Blimp 2", "Top-down"},
		sequence.CameraPitLane:   {"Pits", "Pit exit"},
		sequence.CameraScenic:    {"Panorama"},
		sequence.CameraTrackside: {"TracksideCycle", "TV4", "Camera 9"},
	} {
		for _, name := range names {
			if got := new(sequence.Rig).RoleOf(name); got != role {
				t.Errorf("%s is taken for %s, want %s", name, got, role)
			}
		}
	}
}

func TestADeclaredRoleOutranksTheNameAndYieldsToTheSetup(t *testing.T) {
	var rig sequence.Rig
	rig.Capabilities.CameraGroups = []timing.CameraGroup{
		{Name: "TV1", Role: sequence.CameraAerial}, {Name: "Camera 2", Role: sequence.CameraTrackside},
		{Name: "Camera 3", Role: " Pit lane"}, {Name: "Cockpit", Role: "no such role"},
	}
	for role, name := range map[string]string{
		sequence.CameraAerial: "TV1", sequence.CameraTrackside: "Camera 2", sequence.CameraPitLane: "Camera 3", sequence.CameraOnboard: "Cockpit",
	} {
		if got := rig.CamerasFor(role); !slices.Equal(got, []string{name}) || rig.RoleOf(name) != role {
			t.Errorf("%s has the cameras %v, and %s the role %s", role, got, name, rig.RoleOf(name))
		}
	}
	rig.Setup.Cameras = map[string][]string{"chase": {"tv1"}}
	if got := rig.RoleOf("TV1"); got != sequence.CameraChase {
		t.Errorf("the setup's chase camera is taken for %s", got)
	}
}
