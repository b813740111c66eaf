package desk

import (
	"cmp"
	"slices"

	"github.com/director/director"
)

// A playable is something that the operator can fire.
type playable struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	When string `json:"when,omitempty"`
	// Own marks the operator's sequences, which come before the plan's templates.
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
