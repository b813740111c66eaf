package desk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/director/director"
	"github.com/director/director/sequence"
)

// A playable is something that the operator can pick from a list: a sequence to fire, or a camera.
type playable struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	When string `json:"when,omitempty"`
	// Own marks those that come first: the operator's sequences, and the roles of cameras.
	Own bool `json:"own,omitempty"`
}

func libraryOf(v *director.View) []playable {
	all := []playable{}
	add := func(p playable) {
		if !slices.ContainsFunc(all, func(other playable) bool { return other.ID == p.ID }) {
			all = append(all, p)
		}
	}
	for _, s := range v.Library {
		add(playable{s.ID, cmp.Or(s.Name, s.ID), s.Description, true})
	}
	for _, t := range v.Plan.Templates {
		add(playable{t.ID, cmp.Or(t.Name, t.ID), t.Applicability.Description, false})
	}
	return all
}

// camerasOf lists the roles that the rig has cameras for, and then its cameras.
func camerasOf(rig *sequence.Rig) []playable {
	all, word := []playable{}, func(role string) string { return strings.TrimPrefix(role, "role:") }
	for _, role := range sequence.CameraRoles() {
		if names := rig.CamerasFor(role); len(names) > 0 {
			all = append(all, playable{role, word(role), strings.Join(names, ", "), true})
		}
	}
	for _, g := range rig.Capabilities.CameraGroups {
		all = append(all, playable{g.Name, g.Name, word(rig.RoleOf(g.Name)), false})
	}
	return all
}
