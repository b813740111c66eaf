package stories

import (
	"math"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// incident is a car that has spun, crashed or stopped. It is news at once, and fades when the car has come to rest.
type incident struct{}

func (incident) traits() Traits { return Traits{Kind: sequence.StoryIncident, Brief: true} }

func (incident) find(m *Ranking) {
	// An incident is at its height for liveSec, and then halves every fadeSec. It is dated from the
	// crawl at its end, so a camera that knows of it must be there warningSec before.
	const liveSec, fadeSec, oldSec, warningSec = 3, 2, 30, 4.5
	for i := len(m.Race.Events) - 1; i >= 0 && m.Now-m.Race.Events[i].Time < 2*oldSec; i-- {
		e := &m.Race.Events[i]
		if e.Kind != phase.EventIncident {
			continue
		}
		car, age := m.Car(e.Car), m.Now-e.Time
		if age > oldSec || car == nil || car.Status == phase.Gone || car.Status.InPits() {
			continue
		}
		telling := m.Telling(sequence.StoryIncident, car)
		score := m.incidentWorth(e) * math.Exp2(-max(0, age-liveSec)/fadeSec)
		switch {
		case telling && m.IsFeatured(e.Car) && m.ToldSec(&m.Last.Story) < float64(m.Style.ReactionHoldMs)/1000:
			score = max(score, m.P.CrashScore)
		case car.Status == phase.Stricken && m.Phase == phase.Caution && (telling || m.UnseenSec(e.Car) > age):
			score = max(score, m.P.UrgentScore)
		case telling && m.Last.Ending != "" && score < m.P.LullScore:
			// It has had its sequence, and is too old for another.
			continue
		case car.Status != phase.Stricken && age > liveSec+1 && !(telling && car.Status.Running() && age < oldSec/2):
			continue
		}
		m.addEvent(sequence.StoryIncident, score, *e).News = score >= m.P.NewsScore
	}
	for i := range m.Ahead {
		if e := &m.Ahead[i]; e.Kind == phase.EventIncident && e.Time-m.Now < warningSec+m.Rig.CutSec && m.watchable(e.Car) {
			story := m.addEvent(sequence.StoryIncident, m.incidentWorth(e), *e)
			story.Ahead, story.News = true, true
		}
	}
}

func (m *Ranking) incidentWorth(e *phase.Event) float64 {
	worth := m.P.CrashScore * (1 + m.stake(e.Place))
	if !m.Race.Session.Type.IsRace() {
		worth /= 4
	}
	return worth
}

func (incident) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	switch {
	case s.Time > m.Now:
		return m.runs(car)
	case len(s.Cars) > 1:
		return "Trouble for " + m.who(s.Cars[0]) + " and " + m.who(s.Cars[1])
	}
	return "Trouble for " + m.who(car.Number)
}

func (incident) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	// A caution is called with its cause.
	if car.Status != phase.Stricken || m.Rig.CallsNews && m.CautionIsNews() {
		return words.Cue{}
	}
	return words.About("incident", car.Number)
}
