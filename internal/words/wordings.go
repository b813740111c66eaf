package words

import (
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// wordings returns the ways to put a story, and completes the facts that they use.
// None says more than the timing shows: a car "has slowed", and is never said to have been hit.
func (m Speaker) wordings(story sequence.Story, f *facts) []string {
	playful := m.Style.Tone == sequence.TonePlayful
	say := func(neutral []string, lighter ...string) []string {
		if playful && len(lighter) > 0 {
			return lighter
		}
		return neutral
	}
	if !m.FinishIsSure() && (story.Kind == sequence.StoryFinalLap || story.Kind == sequence.StoryVictory) {
		return nil
	}
	if b := m.Fight(story.Cars); b != nil && story.Kind != sequence.StoryPass && stories.Pairing(story) {
		return m.battleWordings(story, b, f, playful)
	}
	switch story.Kind {
	case sequence.StoryGrid:
		return []string{"{a} starts {place}.", "Lining up {place}, {a}.", "From {place} on the grid, it's {a}."}
	case sequence.StoryStart, sequence.StoryRestart:
		if m.Phase == phase.PreGreen || m.Phase == phase.Caution {
			return []string{"{a} heads the field.", "It's {a} at the front of the line."}
		}
		return say([]string{"We are racing, with {a} at the front.", "Away they go, and {a} heads the field."}, "Off we go! {a} is out front.")
	case sequence.StoryPass:
		if f.other == nil || m.Place(f.other) < f.place {
			return nil
		}
		return say([]string{"{a} is past {b}, and up to {place}.", "That puts {a} {place}, ahead of {b}.", "{b} loses out. {a} takes {place}."},
			"{a} gets {b}!", "Sorry {b}, {a} is through!")
	case sequence.StoryRivals:
		return say([]string{"{a} has {b} in sight.", "{b} is just up the road from {a}."}, "{a} can see {b}!", "Look out {b}, here comes {a}!")
	case sequence.StoryIncident:
		if f.car.Status != phase.Stricken {
			return nil
		}
		return say([]string{"Trouble for {a}.", "{a} has slowed right down.", "A problem for {a}."}, "Oh no, {a}!", "That was not the plan, {a}!")
	case sequence.StoryReplay:
		if story.Event == phase.EventPass && f.other != nil {
			return []string{"Earlier, {a} got past {b}.", "Here is how {a} passed {b}.", "The replay: {a} on {b}."}
		}
		return []string{"Here is what happened to {a}.", "Another look at the trouble for {a}."}
	case sequence.StoryPit:
		return []string{"{a} is in the pits.", "A stop for {a}.", "{a} is on pit road."}
	case sequence.StoryRejoin:
		return []string{"{a} rejoins {place}.", "Back on track, {a} is {place}."}
	case sequence.StoryCaution:
		return []string{"With the field slowed, {a} is {place}.", "No racing for now. {a} holds {place}."}
	case sequence.StoryLineUp:
		return []string{"One to green, with {a} at the front.", "{a} will bring them to the restart."}
	case sequence.StoryFinalLap:
		if f.car.ToLineSec > 0 && f.car.ToLineSec < 2*stories.RunInSec {
			// The line at the flag matters more.
			return nil
		}
		return []string{"The last lap for {a}, running {place}.", "{a} is {place} on the final lap."}
	case sequence.StoryVictory:
		if f.car.Status == phase.Finished {
			return say([]string{"{a} finishes {place}.", "The win goes to {a}."}, "{a} wins it!")
		}
		return []string{"{a} comes to the flag, {place}.", "Here comes {a}, leading to the line."}
	case sequence.StoryFinish:
		if f.car.Status == phase.Finished {
			return []string{"{a} finishes {place}.", "It's {place} for {a}."}
		}
		return []string{"{a} is {place}, coming to the flag."}
	case sequence.StoryFlyingLap:
		if f.car.DeltaSec < -0.05 {
			return []string{"{a} is up on the best time.", "This lap from {a} is the quickest so far."}
		}
		return []string{"{a} is on a flying lap.", "A timed lap for {a}."}
	case sequence.StoryLeader, sequence.StoryField, sequence.StoryFeatured:
		return m.soloWordings(f, playful)
	}
	return nil
}

func (m Speaker) battleWordings(story sequence.Story, b *phase.Battle, f *facts, playful bool) []string {
	if b.Behind != f.car.Number {
		return nil
	}
	f.place, f.gapSec = b.Place, b.GapSec
	switch {
	case story.Kind == sequence.StoryFinalLap || story.Kind == sequence.StoryFinish:
		return []string{"Last lap, and {a} is with {b} for {place}.", "{a} has this lap to take {place} from {b}."}
	case playful && b.Trend == phase.Closing:
		return []string{"{a} is closing in!", "Look out {b}, here comes {a}!"}
	case playful:
		return []string{"{a} will not leave {b} alone!", "{a} and {b} are at it!"}
	case b.GapSec < 0.15:
		return []string{"{a} and {b}, fighting for {place}.", "Nothing between {b} and {a} for {place}.", "The fight for {place}: {b} and {a}."}
	case b.Trend == phase.Closing:
		return []string{"{a} is closing on {b} for {place}. The gap is {gap}.", "{b} is {place}, but {a} has cut the gap to {gap}."}
	case b.Trend == phase.Fading:
		return []string{"{b} is edging away from {a} in {place}.", "{b} has {gap} in hand over {a} for {place}."}
	}
	return []string{"{a} is {gap} behind {b}, for {place}.", "{b} holds {place} from {a} by {gap}.", "For {place}, it's {b} from {a}."}
}

func (m Speaker) soloWordings(f *facts, playful bool) []string {
	if !m.Race.Session.Type.IsRace() {
		return []string{"{a} is out on track.", "On the circuit now, {a}."}
	}
	if next := m.Neighbour(f.car, +1); f.place == 1 && next != nil && m.Place(next) == 2 && next.ClassGapSec > 0 {
		f.other, f.gapSec = next, next.ClassGapSec
		return []string{"{a} leads {b} by {gap}.", "Out in front, {a} has {gap} over {b}."}
	}
	if f.count = f.car.Gained; f.count > 1 {
		return []string{"{a} has made up {count} places, to {place}.", "Up {count} places, {a} runs {place}."}
	}
	if playful {
		return []string{"Let's see how {a} is getting on.", "Hello, {a}!"}
	}
	return []string{"{a} is running {place}.", "In {place}, this is {a}.", "{a} holds {place}."}
}
