package sequence

import (
	"slices"
	"strings"

	"github.com/director/director/phase"
)

// Stories returns the kinds of story that the template can tell: those of its
// conditions, or else what its steps, name, phase and description suggest.
func (t *Template) Stories() []StoryKind {
	c := &t.Applicability.Conditions
	if len(c.Stories) > 0 {
		return c.Stories
	}
	if slices.ContainsFunc(t.Steps, func(s Step) bool { return strings.EqualFold(s.Intent, IntentReplay) }) {
		return []StoryKind{StoryReplay}
	}
	if kinds := storiesNamed(t.Name + " " + t.Category); kinds != nil {
		return kinds
	}
	switch {
	case t.Priority == PriorityIncident:
		return []StoryKind{StoryIncident}
	case t.Priority == PriorityCaution:
		return []StoryKind{StoryCaution}
	case c.RequiresBattle:
		return []StoryKind{StoryBattle}
	case c.RequiresPitting:
		return []StoryKind{StoryPit}
	}
	var kinds []StoryKind
	for _, p := range c.RacePhase {
		kinds = append(kinds, storiesOfPhase(p)...)
	}
	if kinds == nil {
		kinds = storiesNamed(t.Applicability.Description)
	}
	if kinds == nil {
		kinds = storiesOfPhase(phase.Rhythm)
	}
	return kinds
}

func storiesOfPhase(p phase.Phase) []StoryKind {
	switch p {
	case phase.PreGreen:
		return []StoryKind{StoryGrid}
	case phase.Opening:
		return []StoryKind{StoryStart, StoryBattle, StoryLeader}
	case phase.Action:
		return []StoryKind{StoryBattle, StoryRivals}
	case phase.PitCycle:
		return []StoryKind{StoryPit}
	case phase.Caution:
		return []StoryKind{StoryCaution}
	case phase.ClosingLaps:
		return []StoryKind{StoryBattle, StoryLeader, StoryFinalLap}
	}
	return []StoryKind{StoryFeatured, StoryField, StoryLeader}
}

// storiesNamed takes the first clue that begins a word of the prose.
func storiesNamed(prose string) []StoryKind {
	prose = " " + strings.NewReplacer("-", " ", "_", " ", "/", " ").Replace(strings.ToLower(prose)) + " "
	for _, clue := range []struct {
		words string
		kinds []StoryKind
	}{
		{"victory|winner|celebrat|checkered|chequered", []StoryKind{StoryVictory}},
		{"final lap|last lap|white flag", []StoryKind{StoryFinalLap}},
		{"restart prep|line up|one to green", []StoryKind{StoryLineUp}},
		{"restart", []StoryKind{StoryRestart}},
		{"incident|crash|spin", []StoryKind{StoryIncident}},
		{"caution|safety car|pace car|yellow", []StoryKind{StoryCaution}},
		{"grid|intro|formation|pace lap", []StoryKind{StoryGrid}},
		{"start", []StoryKind{StoryStart}},
		{"undercut|overcut|rejoin|pit exit", []StoryKind{StoryRejoin}},
		{"field coverage", []StoryKind{StoryField, StoryLeader}},
		{"pit |pits|pitting", []StoryKind{StoryPit}},
		{"completed pass|pass complete", []StoryKind{StoryPass}},
		{"rival", []StoryKind{StoryRivals}},
		{"battle|fight|duel|side by side|overtak|two drivers", []StoryKind{StoryBattle, StoryRivals}},
		{"hot lap|flying lap", []StoryKind{StoryFlyingLap}},
		{"leader", []StoryKind{StoryLeader}},
		{"scenic", []StoryKind{StoryScenic}},
	} {
		for word := range strings.SplitSeq(clue.words, "|") {
			if strings.Contains(prose, " "+word) {
				return clue.kinds
			}
		}
	}
	return nil
}
