package stories

import (
	"cmp"
	"math"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// incident is a car that has spun, crashed or stopped. It is news at once, and fades when the car has come to rest.
type incident struct{}

func (incident) traits() Traits { return Traits{Kind: sequence.StoryIncident, Brief: true} }

func (incident) offer(m *Board) {
	// An incident is at its height for liveSec, and then halves every fadeSec. It is dated from the
	// crawl at its end, so a camera that knows of it must be there warningSec before.
	const liveSec, fadeSec, oldSec, warningSec = 3, 2, 30, 4
	for e := range m.Race.Recent(oldSec) {
		car, age := m.Car(e.Car), m.Now-e.Time
		if e.Kind != phase.EventIncident || car == nil || car.Status == phase.Gone || car.Status.InPits() {
			continue
		}
		telling := m.Telling(sequence.StoryIncident, car)
		points := passPoints * m.Race.Session.Worth(e) * math.Exp2(-max(0, age-liveSec)/fadeSec)
		// A reaction that the Style asks for is worth as much wherever the driver is running.
		reactionSec := oneIf(m.IsFeatured(e.Car)) * float64(cmp.Or(m.Style.ReactionHoldMs, m.Style.OffTrackHoldMs)) / 1000
		switch {
		case telling && m.Now-m.Last.Start < reactionSec, !telling && reactionSec > 0 && age < liveSec+1:
			points = passPoints
		case !telling && m.IsFeatured(e.Car) && m.Style.ReactionHoldMs > 0 && age < liveSec:
			// The operator has asked for the driver's reaction, which no replay can show.
			points = mustPoints / 5
		case car.Status == phase.Stricken && m.Phase == phase.Caution && (telling || m.UnseenSec(e.Car) > age):
			points = max(points, fightPoints)
		case telling && m.Last.Ending != "" && points < lullPoints:
			// It has had its sequence, and is too old for another.
			continue
		case car.Status != phase.Stricken && age > liveSec+1 && !(telling && car.Status.Running() && age < oldSec/2):
			continue
		}
		m.addEvent(sequence.StoryIncident, points, e).sudden = age < liveSec+fadeSec
	}
	for i := range m.Ahead {
		if e := &m.Ahead[i]; e.Kind == phase.EventIncident && m.watchable(e.Car) {
			m.addEvent(sequence.StoryIncident, passPoints*m.Race.Session.Worth(e), e).whole(e.Time-m.Now-warningSec, e.Time-m.Now+liveSec).Ahead = true
		}
	}
}

func (incident) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	switch {
	case s.Time > m.Now:
		return m.runs(car)
	case len(s.Cars) > 1:
		return "Trouble for " + m.who(s.Cars[0]) + " and " + m.who(s.Cars[1])
	}
	return "Trouble for " + m.who(car.Number)
}

func (incident) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	// A caution is called with its cause.
	if car.Status != phase.Stricken || m.CallsNews() && m.cautionIsNews() {
		return words.Cue{}
	}
	return words.About("incident", car.Number)
}
