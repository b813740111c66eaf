package stories

import (
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// caution is a neutralised field. It opens on its cause, and then tours the order; replays and pit stops outscore the tour.
type caution struct{}

func (caution) traits() Traits { return Traits{Kind: sequence.StoryCaution, Quiet: true, AnyCar: true} }

func (caution) find(m *Ranking) {
	if m.Phase != phase.Caution {
		return
	}
	if m.CautionIsNews() {
		if _, e := m.Race.Caution(); e != nil && m.Car(e.Car) != nil && m.Car(e.Car).Status == phase.Stricken {
			m.addEvent(sequence.StoryIncident, m.P.OverdueScore, *e).Must = true
		} else if front := m.FirstRunning(); front != nil {
			m.add(sequence.StoryCaution, m.P.OverdueScore, m.WithFollower(front)...).Must = true
		}
	}
	if !m.Race.Flags.OneToGreen {
		m.addTour(sequence.StoryCaution)
	}
}

// CautionIsNews reports whether racing is suspended and the broadcast has not yet reacted.
func (m *Ranking) CautionIsNews() bool {
	return m.Phase == phase.Caution && (m.Last == nil || m.Last.Phase != phase.Caution)
}

func (caution) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	if m.Race.Flags.Red {
		return "The race is stopped, and " + m.runs(car)
	}
	return "The field is slowed, and " + m.runs(car)
}

func (caution) cue(_ *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	return words.About("under-caution", car.Number)
}

// lineUp is the field forming up with one lap to green.
type lineUp struct{}

func (lineUp) traits() Traits { return Traits{Kind: sequence.StoryLineUp, Field: true} }

func (lineUp) find(m *Ranking) {
	if m.Phase != phase.Caution || !m.Race.Flags.OneToGreen {
		return
	}
	if front := m.FirstRunning(); front != nil && !m.greenIsNear(front) {
		m.add(sequence.StoryLineUp, 6, m.WithFollower(front)...)
	}
}

func (lineUp) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	return "One lap to green, and " + m.runs(car)
}

func (lineUp) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	if m.Place(car) != 1 {
		return words.Cue{}
	}
	return words.About("line-up", car.Number)
}
