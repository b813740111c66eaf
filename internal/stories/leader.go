package stories

import (
	"fmt"
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// leader is a proper look at the head of a class. Its value grows while the viewer goes without one, and the overall leader has a deadline.
type leader struct{}

func (leader) traits() Traits { return Traits{Kind: sequence.StoryLeader, Quiet: true} }

func (leader) offer(m *Board) {
	if !m.Race.Session.Type.IsRace() || m.Phase == phase.PreGreen {
		return
	}
	for i, car := range moment.Leaders(&m.Race) {
		if car.Status == phase.Finished {
			continue
		}
		due := m.sinceLead(car) / leaderSec
		if i > 0 {
			// The other classes share as much time as the overall leader gets.
			due /= max(1.5, float64(m.Classes()-1))
		} else if inSec := (1 - due) * leaderSec; inSec < reelSec {
			if inSec = max(0, inSec); m.Shot.Replay() && m.Last.Ending == "" {
				// A replay that is cut off would have to be shown again.
				inSec = max(inSec, m.leftSec())
			}
			m.add(sequence.StoryLeader, mustPoints, car.Number).during(inSec, inSec+moment.LookSec).reachM = moment.NearM
		}
		m.add(sequence.StoryLeader, lullPoints*(0.5+oneIf(m.Last == nil && i == 0))+2*fightPoints*min(2, due*due*due), car.Number).reachM = moment.NearM
	}
}

// sinceLead is how long the viewer has gone without a look at the head of a car's class.
func (m *Board) sinceLead(car *phase.Car) float64 {
	if at, seen := m.Airtime.Leads[car.Class]; seen {
		return m.Now - at
	}
	if len(m.History) > 0 {
		return m.Now - m.History[0].Start
	}
	return 0
}

// DueCar returns the car of a pair that the camera should keep to, or "". The leader may soon
// need a look, which saves leaving the fight for one, or the attacker may never have had one.
func (m *Board) DueCar(s *sequence.Story) string {
	switch leaders := moment.Leaders(&m.Race); {
	case !Pairing(s):
	case len(leaders) > 0 && slices.Contains(s.Cars[:2], leaders[0].Number) && m.sinceLead(leaders[0]) > leaderSec/2 && !m.Close(s.Cars):
		return leaders[0].Number
	case m.lookPoints(s.Subject()) > fightPoints/2:
		return s.Subject()
	}
	return ""
}

func (leader) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	if next := m.Neighbour(car, +1); car.Place() == 1 && next != nil && next.Place() == 2 && next.ClassGapSec > 0 && !m.Race.Neutralised() {
		return fmt.Sprintf("%s, %.1f s ahead of %s", m.runs(car), max(0.1, next.ClassGapSec), m.who(next.Number))
	}
	return m.runs(car)
}

func (leader) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	return m.Speaker().Solo(car)
}
