package sequence

import (
	"slices"
	"strings"

	"github.com/director/director/phase"
)

// Stories returns the kinds of story that the template can tell: those that its
// conditions list, or else those that its other conditions allow and its name suggests.
func (t *Template) Stories() []StoryKind {
	if kinds := t.statedStories(); kinds != nil {
		return kinds
	}
	return storiesOfPhase(phase.Rhythm)
}

func (t *Template) statedStories() []StoryKind {
	c := &t.Applicability.Conditions
	if len(c.Stories) > 0 {
		return c.Stories
	}
	if slices.ContainsFunc(t.Steps, func(s Step) bool { return strings.EqualFold(s.Intent, IntentReplay) }) {
		return []StoryKind{StoryReplay}
	}
	usual, allowed := t.storiesByConditions()
	if kinds := storiesNamed(t.Name+" "+t.Category, allowed); kinds != nil {
		return kinds
	}
	if usual != nil {
		return usual
	}
	return storiesNamed(t.Applicability.Description, nil)
}

// storiesByConditions returns the kinds that the conditions point to, and all that they
// leave for the name to choose from. Nil allows any.
func (t *Template) storiesByConditions() (usual, allowed []StoryKind) {
	c := &t.Applicability.Conditions
	switch {
	case t.Priority == PriorityCaution:
		return []StoryKind{StoryCaution}, []StoryKind{StoryCaution, StoryLineUp, StoryRestart, StoryIncident, StoryPit}
	case c.RequiresBattle:
		return []StoryKind{StoryBattle}, []StoryKind{StoryBattle, StoryRivals, StoryPass, StoryFinalLap}
	case c.RequiresPitting:
		return []StoryKind{StoryPit}, []StoryKind{StoryPit, StoryRejoin}
	case t.Priority == PriorityIncident:
		// In a sequence file this priority only means "interrupt", so any name may overrule it.
		return []StoryKind{StoryIncident}, nil
	}
	for _, p := range c.RacePhase {
		usual = append(usual, storiesOfPhase(p)...)
	}
	if len(c.RacePhase) > 0 && !slices.Contains(c.RacePhase, phase.PreGreen) {
		allowed = slices.DeleteFunc(StoryKinds(), func(k StoryKind) bool { return k == StoryGrid })
	}
	return usual, allowed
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

// storiesNamed takes the first clue that begins a word of the prose, among the allowed kinds.
func storiesNamed(prose string, allowed []StoryKind) []StoryKind {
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
			if strings.Contains(prose, " "+word) && (allowed == nil || slices.Contains(allowed, clue.kinds[0])) {
				return clue.kinds
			}
		}
	}
	return nil
}
