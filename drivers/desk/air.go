package desk

import (
	"cmp"
	"slices"

	"github.com/director/director"
	"github.com/director/director/sequence"
)

// air is the picture, and the sequence that is making it.
type air struct {
	Mode director.Mode `json:"mode"`
	// Timing is false while none is arriving.
	Timing    bool    `json:"timing"`
	Held      bool    `json:"held,omitempty"`
	Extended  bool    `json:"extended,omitempty"`
	Suggested bool    `json:"suggested,omitempty"`
	YieldSec  float64 `json:"yieldSec,omitempty"`
	DelaySec  float64 `json:"delaySec,omitempty"`
	Shot      shot    `json:"shot"`
	// Sequence is nil between sequences.
	Sequence  *choice `json:"sequence,omitempty"`
	ElapsedMs int     `json:"elapsedMs"`
}

type shot struct {
	Car    string `json:"car,omitempty"`
	Camera string `json:"camera,omitempty"`
	Scene  string `json:"scene,omitempty"`
	Replay bool   `json:"replay,omitempty"`
}

// A choice is a Decision as a page shows it.
type choice struct {
	Name     string           `json:"name"`
	Story    sequence.Story   `json:"story"`
	Reason   string           `json:"reason,omitempty"`
	By       sequence.Decider `json:"by,omitempty"`
	Fallback string           `json:"fallback,omitempty"`
	Failed   []string         `json:"failed,omitempty"`
	Holds    []hold           `json:"holds"`
}

// A hold is one shot of a sequence and its length.
type hold struct {
	shot
	Ms int `json:"ms"`
}

// outlook is what may come. Under a delay it knows more than the viewer.
type outlook struct {
	Next *choice `json:"next,omitempty"`
	// Replays are queued, best first.
	Replays []sequence.Story `json:"replays"`
}

func shotOf(s sequence.Shot) shot {
	return shot{Car: s.Car, Camera: s.Camera, Scene: s.Scene, Replay: s.Replay()}
}

func hasTiming(v *director.View) bool {
	return slices.ContainsFunc(v.Health, func(h director.Health) bool { return h.Name == "timing" && h.OK })
}

func airOf(v *director.View) air {
	a := air{
		Mode: v.Mode, Timing: hasTiming(v), Held: v.Held, Extended: v.Extended, Suggested: v.Suggested,
		YieldSec: round(v.YieldSec, 1), DelaySec: v.Rig.DelaySec, Shot: shotOf(v.Shot), ElapsedMs: v.ElapsedMs,
	}
	if v.OnAir != nil {
		a.Sequence = choiceOf(&v.OnAir.Decision, &v.Rig)
		a.Sequence.Failed = v.OnAir.Failed
	} else if on := v.Race.OnCamera; on != "" && on != v.Shot.CameraCar {
		// A person has moved the camera since the last sequence.
		a.Shot.Car, a.Shot.Camera = on, ""
	}
	return a
}

func choiceOf(d *sequence.Decision, rig *sequence.Rig) *choice {
	c := &choice{Name: nameOf(&d.Sequence), Story: d.Story, Reason: d.Reason, By: d.By, Fallback: d.Fallback, Holds: []hold{}}
	var picture sequence.Shot
	for _, step := range d.Sequence.Steps {
		if picture = picture.After(0, rig, step); step.Wait() > 0 {
			c.Holds = append(c.Holds, hold{shotOf(picture), int(step.Wait().Milliseconds())})
		}
	}
	return c
}

func nameOf(s *sequence.PortableSequence) string { return cmp.Or(s.Metadata.TemplateName, s.Name) }

const listedReplays = 3

func outlookOf(v *director.View) outlook {
	o := outlook{Replays: []sequence.Story{}}
	if v.Next != nil {
		o.Next = choiceOf(v.Next, &v.Rig)
	}
	for _, s := range v.Stories {
		if s.Kind == sequence.StoryReplay && len(o.Replays) < listedReplays {
			o.Replays = append(o.Replays, s)
		}
	}
	return o
}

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
	if v.OnAir != nil {
		add(v.OnAir, 0)
	}
	return clips
}
