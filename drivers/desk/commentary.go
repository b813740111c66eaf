package desk

import (
	"slices"

	"github.com/director/director/sequence"
)

// forCommentators leaves out what is the operator's business, and whatever would give away the
// next seconds. Under a delay the Director cuts to a pass or a spin before the viewer sees it.
// Every live shot then goes unexplained, since a blank for only those would be a warning too.
func (a air) forCommentators() air {
	a.Suggestion = nil
	if a.Sequence == nil {
		return a
	}
	c := *a.Sequence
	c.By, c.Fallback, c.Failed = "", "", nil
	if c.Story.Ahead || a.DelaySec > 0 && c.Story.Kind != sequence.StoryReplay {
		c = choice{Holds: c.Holds}
		// A replay later in the sequence may be of something that has yet to be seen.
		if at := slices.IndexFunc(c.Holds, func(h hold) bool { return h.Replay }); at >= 0 && !a.Shot.Replay {
			c.Holds = c.Holds[:at]
		}
	}
	c.Story = bare(c.Story)
	a.Sequence = &c
	return a
}

// forCommentators keeps, under a delay, only the replays of what the viewer has seen.
// Even a plain "battle" that is lined up next would tell where the next pass is.
func (o outlook) forCommentators(delayed bool, now float64) outlook {
	unseen := func(s sequence.Story) bool {
		return s.Ahead || delayed && (s.Kind != sequence.StoryReplay || s.Time > now)
	}
	o.Proposal = nil
	if o.Next != nil && unseen(o.Next.Story) {
		o.Next = nil
	} else if next := o.Next; next != nil {
		o.Next = &choice{Name: next.Name, Story: bare(next.Story), Caption: next.Caption, Holds: next.Holds}
	}
	if o.Likely == nil || unseen(*o.Likely) {
		o.Likely, o.LikelyInSec = nil, 0
	} else {
		o.Likely = new(bare(*o.Likely))
	}
	o.Replays = slices.DeleteFunc(slices.Clone(o.Replays), unseen)
	for i, s := range o.Replays {
		o.Replays[i] = bare(s)
	}
	return o
}

// bare returns a story without its score and the reasons for it.
func bare(s sequence.Story) sequence.Story {
	return sequence.Story{Kind: s.Kind, Cars: s.Cars, Event: s.Event, Time: s.Time}
}
