package stories

import (
	"cmp"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// caution is a neutralised field. It opens on its cause, and then tours the order; replays and pit stops outscore the tour.
type caution struct{}

func (caution) traits() Traits { return Traits{Kind: sequence.StoryCaution, Quiet: true, AnyCar: true} }

func (caution) offer(m *Board) {
	if m.Phase != phase.Caution {
		return
	}
	cause := m.cause()
	// A replay of the cause is the best picture that there could be.
	if front := m.FirstRunning(); m.cautionIsNews() && (cause == nil || !m.Shot.Replay() || m.Last.Ending != "" || !cause.Involves(m.Shot.Car)) {
		var o *offer
		if cause != nil && m.Car(cause.Car) != nil && m.Car(cause.Car).Status == phase.Stricken {
			o = m.addEvent(sequence.StoryIncident, mustPoints, cause)
		} else if front != nil {
			o = m.add(sequence.StoryCaution, mustPoints, m.WithFollower(front)...)
		}
		if o != nil {
			o.must().atOnce = m.Race.Flags.Caution || m.Race.Flags.Red
		}
	}
	if !m.Race.Flags.OneToGreen {
		m.addTour(sequence.StoryCaution)
	}
}

// cause returns the incident that brought out the caution, or nil. When the journal does not say, it is one that has just happened.
func (m *Board) cause() *phase.Event {
	const latelySec = 30
	_, cause := m.Race.Caution()
	return cmp.Or(cause, m.Race.Last(phase.EventIncident, "", latelySec))
}

// cautionIsNews reports whether racing is suspended and the broadcast has not yet reacted.
func (m *Board) cautionIsNews() bool {
	return m.Phase == phase.Caution && (m.Last == nil || m.Last.Phase != phase.Caution)
}

func (caution) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	if m.Race.Flags.Red {
		return "The race is stopped, and " + m.runs(car)
	}
	return "The field is slowed, and " + m.runs(car)
}

func (caution) cue(_ *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	return words.About("under-caution", car.Number)
}

// lineUp is the field forming up with one lap to green.
type lineUp struct{}

func (lineUp) traits() Traits { return Traits{Kind: sequence.StoryLineUp, Field: true} }

func (lineUp) offer(m *Board) {
	if m.Phase != phase.Caution || !m.Race.Flags.OneToGreen {
		return
	}
	if front := m.FirstRunning(); front != nil && !m.greenIsNear(front) {
		m.add(sequence.StoryLineUp, fightPoints, m.WithFollower(front)...)
	}
}

func (lineUp) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return "One lap to green, and " + m.runs(car)
}

func (lineUp) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	if car.Place() != 1 {
		return words.Cue{}
	}
	return words.About("line-up", car.Number)
}
