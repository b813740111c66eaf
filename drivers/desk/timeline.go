package desk

import (
	"github.com/director/director"
	"github.com/director/director/sequence"
)

// timelineSec is how far back the timeline reaches.
const timelineSec = 120

// A clip is one shot on the timeline. The one on air has no end.
type clip struct {
	shot
	Start float64            `json:"start"`
	End   float64            `json:"end,omitempty"`
	Name  string             `json:"name"`
	Kind  sequence.StoryKind `json:"kind,omitempty"`
	By    sequence.Decider   `json:"by,omitempty"`
}

func timelineOf(v *director.View) []clip {
	clips := []clip{}
	add := func(a *sequence.Aired, end float64) {
		for i, s := range a.Shots {
			c := clip{shot: shotOf(s), Start: round(s.Time, 1), End: round(end, 1), Name: nameOf(&a.Sequence), Kind: a.Story.Kind, By: a.By}
			if i+1 < len(a.Shots) {
				c.End = round(a.Shots[i+1].Time, 1)
			}
			if onAir := a == v.OnAir && i+1 == len(a.Shots); onAir || c.End > max(c.Start, v.Race.Time-timelineSec) {
				clips = append(clips, c)
			}
		}
	}
	for i := range v.History {
		add(&v.History[i], v.History[i].End)
	}
	if v.OnAir != nil && !v.Suggested {
		add(v.OnAir, 0)
	}
	return clips
}
