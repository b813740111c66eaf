package acc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/timing"
)

// usualLengthM stands in for a length that the game does not give.
const usualLengthM = 4000

// A camera is the game's name for one. The zero camera keeps the current one.
type camera struct{ set, name string }

// inCar reports whether the set's cameras are different shots. In any other set
// the game hands over from camera to camera by itself.
func (c camera) inCar() bool {
	return strings.EqualFold(c.set, "Onboard") || strings.EqualFold(c.set, "Drivable")
}

// group is the name that a director uses.
func (c camera) group() string {
	if c.inCar() {
		return c.set + "/" + c.name
	}
	return c.set
}

func (c camera) sameShot(other camera) bool { return strings.EqualFold(c.group(), other.group()) }

// A track is immutable.
type track struct {
	name    string
	lengthM float64
	// cameras and groups run parallel.
	cameras []camera
	groups  []timing.CameraGroup
}

func newTrack(data trackData) track {
	t := track{name: text.Line(data.name, maxName), lengthM: data.lengthM}
	for _, set := range data.sets {
		if set.name == "" || strings.EqualFold(set.name, "setVR") {
			continue
		}
		for _, name := range set.cameras {
			if name == "" {
				continue
			}
			c := camera{set.name, name}
			t.cameras = append(t.cameras, c)
			t.groups = append(t.groups, timing.CameraGroup{Number: len(t.cameras), Name: text.Line(c.group(), maxName)})
			if !c.inCar() {
				break
			}
		}
	}
	return t
}

func (t track) metres() float64 { return cmp.Or(t.lengthM, usualLengthM) }

func (t track) camera(name string) (camera, error) {
	var names []string
	for i, group := range t.groups {
		if strings.EqualFold(group.Name, name) {
			return t.cameras[i], nil
		}
		names = append(names, group.Name)
	}
	return camera{}, fmt.Errorf("this track has no camera %q%s", name, text.Suggest(name, names))
}
