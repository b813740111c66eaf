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

// Ownerless warns of each onboard scene in a library that belongs to no driver.
func Ownerless(rig *sequence.Rig, library []sequence.PortableSequence) (warnings []string) {
	var scenes []string
	for _, s := range library {
		s, _ = sequence.Resolve(s, nil)
		for _, step := range s.Steps {
			scenes = append(scenes, step.Payload.Text("sceneName"), step.Payload.Text("first"), step.Payload.Text("second"))
		}
	}
	slices.Sort(scenes)
	scenes = slices.Compact(scenes)
	for _, name := range scenes {
		if scene := rig.SceneFor(name); onboardName.MatchString(scene) && rig.OnboardOf(scene) == nil && scene != rig.SceneFor(sequence.SceneMain) {
			warnings = append(warnings, fmt.Sprintf("the library's scene %q will air in any car's story; if it is one driver's, give it as their onboard", scene))
		}
	}
	return warnings
}

// Mistyped warns of each key in one of a setup's tables that is nearly a role. Others are names in sequence files.
func Mistyped[V any](table string, mapping map[string]V, roles []string) (warnings []string) {
	for i := range roles {
		roles[i] = strings.TrimPrefix(roles[i], "role:")
	}
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		isRole := slices.ContainsFunc(roles, func(role string) bool { return text.Squash(role) == text.Squash(strings.TrimPrefix(key, "role:")) })
		if !isRole && slices.ContainsFunc(roles, func(role string) bool { return text.Near(key, role) }) {
			warnings = append(warnings, fmt.Sprintf("%q under [%s] is no role%s", key, table, text.Suggest(key, roles)))
		}
	}
	return warnings
}
