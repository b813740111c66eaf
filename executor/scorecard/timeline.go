package scorecard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/director/director/sequence"
)

// A lane is a row of the timeline.
type lane struct {
	order       int
	name, class string
}

func laneOf(s *airedShot) lane {
	if s.Replay() || s.of.Story.Kind == sequence.StoryReplay {
		return lane{4, "Replays", "replay"}
	}
	switch s.of.Story.Kind {
	case sequence.StoryGrid, sequence.StoryStart, sequence.StoryRestart, sequence.StoryFinalLap, sequence.StoryVictory, sequence.StoryFinish:
		return lane{0, "Start, finish", "flag"}
	case sequence.StoryBattle, sequence.StoryPass, sequence.StoryRivals:
		return lane{1, "Battles", "battle"}
	case sequence.StoryFlyingLap:
		return lane{2, "Flying laps", "battle"}
	case sequence.StoryIncident:
		return lane{3, "Incidents", "incident"}
	case sequence.StoryCaution, sequence.StoryLineUp:
		return lane{5, "Caution", "caution"}
	case sequence.StoryPit, sequence.StoryRejoin:
		return lane{6, "Pit stops", "pit"}
	}
	if s.of.By == sequence.ByOperator {
		return lane{8, "Operator", "flag"}
	}
	return lane{7, "Leader, field", "field"}
}

// drawTimeline draws some shots, and adds up all of them.
func (c *chart) drawTimeline(b *broadcast, shots, all []airedShot) {
	var lanes []lane
	for i := range all {
		if l := laneOf(&all[i]); !slices.Contains(lanes, l) {
			lanes = append(lanes, l)
		}
	}
	slices.SortFunc(lanes, func(x, y lane) int { return cmp.Compare(x.order, y.order) })
	top := func(row int) float64 { return c.Foot + float64(row+1)*laneHeight }
	for row, l := range lanes {
		c.Lanes = append(c.Lanes, box{X: c.Left, Y: top(row), Width: c.Right - c.Left})
		c.Labels = append(c.Labels, label{c.Left - 6, top(row) + 7, l.name, "end"})
	}
	seconds := make([]float64, len(lanes))
	for i := range all {
		seconds[slices.Index(lanes, laneOf(&all[i]))] += all[i].within(c.span).seconds()
	}
	for i := range shots {
		s := &shots[i]
		row := slices.Index(lanes, laneOf(s))
		// A hairline between shots shows the cut.
		width := c.x(s.to) - c.x(s.from)
		c.Shots = append(c.Shots, box{c.x(s.from), top(row), tenths(max(0.5, width-min(1, width/5))), lanes[row].class,
			fmt.Sprintf("%s %s, %s, %.1f s (%s)", clock(s.from), b.subjectOf(s), s.Camera, s.seconds(), templateName(s.of))})
	}
	for row := range lanes {
		c.Labels = append(c.Labels, label{c.Right + 8, top(row) + 7, clock(seconds[row]), "faint"})
	}
	c.Bottom = top(len(lanes))
	c.Height = c.Bottom + 26
}
