package reflex

import (
	"slices"

	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// Review reports why a decision that was made a while ago should not go on air now, or "" if it should.
func Review(m *stories.Ranking, d sequence.Decision) string {
	if len(m.Stories) > 0 && m.Stories[0].Must && d.Story.Kind != "" && !stories.Same(&m.Stories[0], &d.Story) {
		return "something that must be shown has come up"
	}
	if (d.Phase == phase.Caution) != (m.Phase == phase.Caution) && d.Phase != "" {
		return "the flag has changed"
	}
	if d.Story.Kind == sequence.StoryReplay {
		if m.TooLateToReplay() {
			return "there is no longer time for a replay"
		}
		return ""
	}
	for _, step := range d.Sequence.Steps {
		if car := m.Car(step.Payload.Text("carNum")); step.Intent == sequence.IntentShowLiveCam && car != nil && !car.Status.Watchable() &&
			d.Story.Kind != sequence.StoryPole && slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool { return c.Status.Watchable() }) {
			return "car " + car.Number + " is no longer running"
		}
	}
	if _, offered := m.Find(d.Story); !offered && (d.Story.Kind == sequence.StoryBattle || stories.TraitsOf(d.Story.Kind).Brief) {
		return "the story is over"
	}
	return ""
}
