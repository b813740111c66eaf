package desk

import (
	"cmp"
	"maps"
	"slices"

	"github.com/director/director"
	"github.com/director/director/sequence"
)

// parts names all that an audience is sent. The overlay's one part knows nothing of the future.
func (a audience) parts() []string {
	switch a {
	case viewers:
		return []string{"graphics"}
	case commentary:
		return []string{"race", "air", "roster", "outlook", "events"}
	}
	return append(commentary.parts(), "stories", "timeline", "health", "library", "scorecard")
}

// A composer turns Views into frames. One goroutine uses it at a time.
type composer struct {
	view func() director.View
	opts Options

	last     frame
	watching map[audience]bool
	onAir    string
}

// compose carries the slow parts over from the last frame, unless they are due or a new sequence has begun.
func (c *composer) compose(watching map[audience]bool, thorough bool) frame {
	v := c.view()
	var onAir string
	if v.OnAir != nil {
		onAir = v.OnAir.Sequence.ID
	}
	thorough = thorough || onAir != c.onAir || !maps.Equal(watching, c.watching)
	f := frame{}
	maps.Copy(f, c.last)
	c.last, c.watching, c.onAir = f, watching, onAir

	if watching[viewers] {
		f["graphics"] = encode(graphicsOf(&v, c.opts.Overlay.raised()))
	}
	if !watching[operator] && !watching[commentary] {
		return f
	}
	f["race"], f["air"] = encode(raceOf(&v)), encode(airOf(&v))
	if thorough {
		f["roster"], f["outlook"], f["events"] = encode(rosterOf(&v)), encode(outlookOf(&v)), encode(eventsOf(&v.Race))
	}
	if thorough && watching[operator] {
		f["stories"] = encode(append([]sequence.Story{}, v.Stories[:min(len(v.Stories), listedStories)]...))
		f["timeline"], f["health"], f["library"] = encode(timelineOf(&v)), encode(c.health(&v)), encode(libraryOf(&v))
		if c.opts.Scorecard != nil {
			f["scorecard"] = encode(figuresOf(c.opts.Scorecard()))
		}
	}
	return f
}

func (c *composer) health(v *director.View) []director.Health {
	if c.opts.Health == nil {
		return v.Health
	}
	return slices.Concat(v.Health, c.opts.Health())
}

const listedStories = 8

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
