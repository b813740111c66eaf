package stories

import (
	"fmt"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// chase is a fight that is on its way. Its cars are the chaser and the target.
type chase struct{}

func (chase) traits() Traits { return Traits{Kind: sequence.StoryChase, Once: true, Quiet: true} }

func (chase) offer(m *Board) {
	for _, c := range m.Outlook.Chases {
		if car := m.Car(c.Car); m.racing() && car != nil && car.Status.Running() && m.Car(c.Target) != nil && !m.wasExplained(sequence.StoryChase, c.Car) {
			// It is worth what the fight will be, and more the sooner that comes.
			m.add(sequence.StoryChase, lullPoints+fightPoints*phase.Stake(c.Place)*(1+2/float64(c.Laps)), c.Car, c.Target).Place = c.Place
		}
	}
}

// wasExplained reports whether a car has had a story of a kind in the last few laps.
func (m *Board) wasExplained(kind sequence.StoryKind, car string) bool {
	return m.Aired(func(a *sequence.Aired) bool {
		return a.Story.Kind == kind && a.Story.Subject() == car && WasTold(a) && m.Now-a.Start < 3*m.LapSec()
	})
}

func (chase) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	if c := m.Outlook.Chase(car.Number); c != nil {
		return fmt.Sprintf("%s is gaining %.1f s a lap on %s for %s", m.who(c.Car), max(0.1, c.GainSec), m.who(c.Target), m.placeName(car, c.Place))
	}
	return m.runs(car)
}

func (chase) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	return words.Chasing(m.Outlook.Chase(car.Number))
}

// strategy is the car that is really winning its class, while others lead it only because they have yet to stop.
type strategy struct{}

func (strategy) traits() Traits { return Traits{Kind: sequence.StoryStrategy, Once: true, Quiet: true} }

func (strategy) offer(m *Board) {
	for _, s := range m.Outlook.Strategies {
		if len(s.Order) == 0 || !m.racing() {
			continue
		}
		if car := m.Car(s.Order[0]); car != nil && car.Place() > 1 && car.Status.Running() && !slices.Contains(s.ToStop, car.Number) && !m.wasExplained(sequence.StoryStrategy, car.Number) {
			m.add(sequence.StoryStrategy, 2*fightPoints, car.Number)
		}
	}
}

func (strategy) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	return m.runs(car) + ", and should lead once the rest have stopped"
}

func (strategy) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	return words.NetLeader(&m.Race, m.Outlook.Strategy(car.Class))
}
