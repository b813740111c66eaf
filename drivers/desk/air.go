package desk

import (
	"cmp"
	"slices"

	"github.com/director/director"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// air is what is really on air, in every mode.
type air struct {
	Mode director.Mode `json:"mode"`
	// Timing is false while none is arriving.
	Timing bool `json:"timing"`
	// Over is set once the session has a result, and Ended once the Director has stopped.
	Over        bool `json:"over,omitempty"`
	Provisional bool `json:"provisional,omitempty"`
	Ended       bool `json:"ended,omitempty"`
	Highlights  bool `json:"highlights,omitempty"`
	// HeldSec is how much longer the operator's hold lasts.
	HeldSec  float64 `json:"heldSec,omitempty"`
	Extended bool    `json:"extended,omitempty"`
	YieldSec float64 `json:"yieldSec,omitempty"`
	DelaySec float64 `json:"delaySec,omitempty"`
	// Interview is the car whose driver is being interviewed.
	Interview string `json:"interview,omitempty"`
	// BackLiveSec is the time until a run of replays ends, or zero when that is not known.
	BackLiveSec float64 `json:"backLiveSec,omitempty"`
	Shot        shot    `json:"shot"`
	// Sequence is making the picture, and has run for ElapsedMs. It is nil when the Director is not.
	Sequence  *choice `json:"sequence,omitempty"`
	ElapsedMs int     `json:"elapsedMs"`
	// Suggestion is what the Director would show instead, in Suggest mode. Its one hold is the shot suggested now.
	Suggestion *choice `json:"suggestion,omitempty"`
	// NextInSec is the time until the outlook's Next goes on air, or zero when that is not settled.
	NextInSec float64 `json:"nextInSec,omitempty"`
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
	Caption  string           `json:"caption,omitempty"`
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

// outlook is what is to come.
type outlook struct {
	// Next is set only once the Director is committed to it.
	Next *choice `json:"next,omitempty"`
	// Likely is the story that the Director plans to go to in about LikelyInSec, while it is not committed to Next.
	Likely      *sequence.Story `json:"likely,omitempty"`
	LikelyInSec float64         `json:"likelyInSec,omitempty"`
	// Proposal is the story that "Take next" takes.
	Proposal *sequence.Story `json:"proposal,omitempty"`
	// Replays are queued, best first.
	Replays []sequence.Story `json:"replays"`
}

func shotOf(s sequence.Shot) shot {
	return shot{Car: s.Car, Camera: s.Camera, Scene: s.Scene, Replay: s.Replay()}
}

func airOf(v *director.View) air {
	a := air{
		Mode: v.Mode, Timing: hasTiming(v), Over: isOver(v), Ended: v.Ended, Highlights: v.Highlights, Shot: shotOf(v.Program),
		HeldSec: round(v.HeldSec, 1), YieldSec: round(v.YieldSec, 1), DelaySec: v.Rig.DelaySec, NextInSec: round(v.NextInSec, 1),
		Interview: v.Interview,
	}
	a.Provisional = a.Over && v.Race.Stage != phase.Final
	if v.OnAir == nil {
		return a
	}
	c := choiceOf(&v.OnAir.Decision, &v.Rig)
	c.Reason, c.Failed = cmp.Or(v.Reason, c.Reason), v.OnAir.Failed
	if v.Suggested {
		c.Holds = []hold{{shot: shotOf(v.Shot)}}
		a.Suggestion = c
	} else {
		a.Sequence, a.ElapsedMs, a.Extended, a.BackLiveSec = c, v.ElapsedMs, v.Extended, round(v.BackLiveSec, 1)
	}
	return a
}

func choiceOf(d *sequence.Decision, rig *sequence.Rig) *choice {
	c := &choice{Name: nameOf(&d.Sequence), Story: d.Story, Reason: d.Reason, Caption: d.Caption, By: d.By, Fallback: d.Fallback, Holds: []hold{}}
	var picture sequence.Shot
	for _, step := range d.Sequence.Steps {
		if picture = picture.After(0, rig, step); step.Wait() > 0 {
			c.Holds = append(c.Holds, hold{shotOf(picture), int(step.Wait().Milliseconds())})
		}
	}
	return c
}

func nameOf(s *sequence.PortableSequence) string { return cmp.Or(s.Metadata.TemplateName, s.Name) }

const listedStories, listedReplays = 8, 3

// storiesOf lists the best stories, but only so many replays as leave room for the live ones.
func storiesOf(v *director.View) []sequence.Story {
	stories, replays := []sequence.Story{}, 0
	for _, s := range v.Stories {
		if s.Kind == sequence.StoryReplay {
			if replays++; replays > listedReplays {
				continue
			}
		}
		if stories = append(stories, s); len(stories) == listedStories {
			break
		}
	}
	return stories
}

func outlookOf(v *director.View) outlook {
	o := outlook{Proposal: proposalOf(v), Replays: []sequence.Story{}}
	if v.Next != nil && v.NextInSec > 0 && v.Mode == director.Auto {
		o.Next = choiceOf(v.Next, &v.Rig)
	} else {
		o.Likely, o.LikelyInSec = v.Likely, round(v.LikelyInSec, 1)
	}
	for _, s := range v.Stories {
		if s.Kind == sequence.StoryReplay && len(o.Replays) < listedReplays {
			o.Replays = append(o.Replays, s)
		}
	}
	return o
}

// proposalOf returns what the Director has lined up or plans, or else its best story about cars that are not on air.
// In Suggest there is only the suggestion.
func proposalOf(v *director.View) *sequence.Story {
	switch {
	case v.Mode == director.Suggest:
		return nil
	case v.Next != nil && v.NextInSec > 0:
		return &v.Next.Story
	case v.Likely != nil && v.Likely.Kind != sequence.StorySegment:
		return v.Likely
	}
	onAir := []string{v.Program.Car}
	if v.OnAir != nil {
		onAir = append(onAir, v.OnAir.Story.Cars...)
	}
	for i, story := range v.Stories {
		if len(story.Cars) > 0 && !slices.Contains(onAir, story.Subject()) {
			return &v.Stories[i]
		}
	}
	return nil
}
