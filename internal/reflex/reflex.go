// Package reflex judges, several times a second, whether what is on air should stay.
package reflex

import (
	"slices"

	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// An Action has the values of executor.Move, where they are explained.
type Action int

// The actions.
const (
	Keep Action = iota
	Extend
	Leave
)

// A Verdict is the reflex's answer.
type Verdict struct {
	Action Action
	Story  sequence.Story
	Reason string
}

type judge struct{ *stories.Ranking }

// Judge judges the sequence on air, which is the last of the history. A new caution
// outranks every hold. Otherwise the camera stays with a story until it has paid off.
func Judge(r *stories.Ranking) Verdict {
	m := judge{r}
	if m.Last == nil || len(m.Stories) == 0 {
		return Verdict{}
	}
	if best := m.Stories[0]; m.CautionIsNews() && best.Must && (m.Race.Flags.Caution || m.Race.Flags.Red) {
		return m.leave(best)
	}
	current, alive := m.current()
	next, due := m.challenger(&current, alive)
	if gate := m.Gate(m.Last.Story, sequence.DurationRange{}); !due && !m.MidPass() && !gate.Suits(m.Shot) {
		// The story goes on, but this shot of it cannot.
		next, due = current, true
	}
	heldSec := m.Now - m.Shot.Time
	switch {
	case due && m.mayLeaveFor(&next):
		return m.leave(next)
	case heldSec > m.P.MaxHoldSec || m.Shot.Car == "" || m.Shot.Replay():
		return Verdict{}
	case m.MidPass():
		return Verdict{Extend, current, "A pass is under way"}
	case m.PayingOff():
		return Verdict{Extend, current, "A pass has just been made"}
	case due && (next.Must || next.News):
		// A cut now would only put off the one that is due.
		return Verdict{Extend, next, m.Reason(next)}
	case stories.TraitsOf(current.Kind).Held && alive && m.leftSec() < 1:
		return Verdict{Extend, current, m.Reason(current)}
	case current.Must && (current.Kind == sequence.StoryVictory || current.Kind == sequence.StoryFinish), current.News && current.Kind == sequence.StoryFlyingLap:
		// No cut comes on the run to the line.
		return Verdict{Extend, current, m.Reason(current)}
	}
	return Verdict{}
}

func (m judge) leave(story sequence.Story) Verdict { return Verdict{Leave, story, m.Reason(story)} }

// current returns the story on air as it stands now, and whether it is still worth a picture.
func (m judge) current() (story sequence.Story, alive bool) {
	told, offered := m.Find(m.Last.Story)
	if offered {
		return told, true
	}
	told.Must = false
	traits := stories.TraitsOf(told.Kind)
	switch car := m.Car(m.Shot.CameraCar); {
	case told.Kind == sequence.StoryReplay:
		// Whatever it was worth, live news is now worth more.
		told.Score = min(told.Score, m.P.UrgentScore)
		return told, !m.FlagWithin(0)
	case car == nil:
		return told, m.Shot.CameraCar == ""
	case !car.Status.Watchable() || car.Away || m.Last.Phase == phase.Caution && m.Phase != phase.Caution:
		return told, false
	case traits.Once:
		return told, true
	case traits.Brief || told.Kind != "" && car.Status.InPits() && !m.Last.Story.Must:
		return told, false
	}
	// A moving car is still a picture, though not much of one.
	told.Score = 1
	return told, true
}

// challenger returns the story that should take the camera, if one should.
func (m judge) challenger(current *sequence.Story, alive bool) (next sequence.Story, due bool) {
	best := &m.Stories[0]
	switch {
	case stories.Same(best, current):
		return *best, m.hasMovedOn(best)
	case best.Must && (!current.Must || best.Score > current.Score*1.1):
		return *best, true
	case !alive:
		preferred := m.Preferred()
		return preferred[max(0, slices.IndexFunc(preferred, func(s sequence.Story) bool { return s.Kind != sequence.StoryReplay }))], true
	case current.Must:
		// Only a crash takes the camera from a start, and nothing takes it from a winner.
		at := slices.IndexFunc(m.Stories, func(s sequence.Story) bool { return s.Kind == sequence.StoryIncident && s.News })
		return m.Stories[max(0, at)], at >= 0 && current.Event != "" && m.Now-current.Time > m.P.MinStorySec
	}
	for i := range m.Stories {
		s := &m.Stories[i]
		if s.Score <= current.Score {
			break
		}
		if m.mayChallenge(s, current) && s.Score > m.scoreToBeat(s, current) {
			return *s, true
		}
	}
	return *best, false
}

// hasMovedOn reports whether the story on air has reached a stage that needs another template.
func (m judge) hasMovedOn(now *sequence.Story) bool {
	if now.Kind == sequence.StoryStart || now.Kind == sequence.StoryRestart {
		return !m.gotAway(m.Last.Story.Subject())
	}
	return now.Kind == sequence.StoryRivals && m.Last.Story.Kind != now.Kind
}

func (m judge) gotAway(number string) bool {
	const creepSpeed, launchSpeed = 0.5, 8
	front, car := m.FirstRunning(), m.Car(number)
	return car != nil && car.Status.Running() && (front == nil || car.Speed > creepSpeed || front.Speed < launchSpeed)
}

// leftSec is how much of the sequence on air is still to play.
func (m judge) leftSec() float64 {
	left, waits := m.Shot.Time-m.Now, 0
	for _, step := range m.Last.Sequence.Steps {
		if step.Intent == sequence.IntentWait {
			if waits++; waits >= len(m.Last.Shots) {
				left += step.Wait().Seconds()
			}
		}
	}
	return left
}
