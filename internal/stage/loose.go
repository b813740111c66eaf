package stage

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/sequence"
)

var onboardName = regexp.MustCompile(`(?i)onboard|(rig|seat|driver)[ _]?\d`)

// Loose names the ends that do not meet between a setup and a library: a
// mapping that nothing uses, and an onboard scene that belongs to no driver.
func Loose(rig *sequence.Rig, library []sequence.PortableSequence) (warnings []string) {
	var scenes, cameras []string
	for _, s := range library {
		s, _ = sequence.Resolve(s, nil)
		for _, step := range s.Steps {
			scenes = append(scenes, step.Payload.Text("sceneName"), step.Payload.Text("first"), step.Payload.Text("second"))
			cameras = append(cameras, step.Payload.Text("camGroup"))
		}
	}
	slices.Sort(scenes)
	scenes = slices.Compact(scenes)
	for _, name := range scenes {
		if scene := rig.SceneFor(name); onboardName.MatchString(scene) && rig.OnboardOf(scene) == nil && scene != rig.SceneFor(sequence.SceneMain) {
			warnings = append(warnings, fmt.Sprintf("the library's scene %q will air in any car's story; if it is one driver's, give it as their onboard", scene))
		}
	}
	return slices.Concat(warnings, unused("scenes", rig.Setup.Scenes, sequence.SceneRoles(), scenes), unused("cameras", rig.Setup.Cameras, sequence.CameraRoles(), cameras))
}

// unused finds the keys that are nearly a role. Others may be names in a library that is not loaded.
func unused[V any](table string, mapping map[string]V, roles, used []string) (warnings []string) {
	for i := range roles {
		roles[i] = strings.TrimPrefix(roles[i], "role:")
	}
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		means := func(name string) bool { return text.Squash(name) == text.Squash(strings.TrimPrefix(key, "role:")) }
		if !slices.ContainsFunc(roles, means) && !slices.ContainsFunc(used, means) && slices.ContainsFunc(roles, func(role string) bool { return text.Near(key, role) }) {
			warnings = append(warnings, fmt.Sprintf("%q under [%s] is no role%s", key, table, text.Suggest(key, roles)))
		}
	}
	return warnings
}
