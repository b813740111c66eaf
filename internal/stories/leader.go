package stories

import (
	"fmt"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// leader is a proper look at the head of a class. The longer the viewer has gone without one, the more it is worth.
type leader struct{}

func (leader) traits() Traits { return Traits{Kind: sequence.StoryLeader, Quiet: true} }

func (leader) find(m *Ranking) {
	if !m.Race.Session.Type.IsRace() || m.Phase == phase.PreGreen {
		return
	}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		// Under a red flag the whole field stands, and the leader with it.
		standing := i == 0 && car.Status != phase.Gone && m.Race.Flags.Red && m.Race.OnTrack() == 0
		if m.Place(car) == 1 && car.Status != phase.Finished && (car.Status.Watchable() || standing) {
			m.addLeader(car, i == 0)
		}
	}
}

func (m *Ranking) addLeader(car *phase.Car, overall bool) {
	// A look that has just come due waits for the end of a sequence.
	unseen, dueSec, dueScore := m.sinceLook(car, false), m.P.LeaderDueSec, 0.9*m.P.UrgentScore
	if !overall {
		// The other classes share the time that the overall leader gets.
		dueSec *= max(1.3, float64(m.Classes()-1)/1.5)
	}
	score := m.P.LullScore * (0.3 + min(1, unseen/dueSec))
	if overall && m.Last == nil {
		// A broadcast with no fight to show opens on the leader.
		score = 1.3 * m.P.LullScore
	}
	// With passes known, a look that fits before the next is taken early.
	if fits := m.AheadSec > m.P.LookSec && m.clearSec > m.P.LookSec; unseen >= dueSec || fits && unseen >= 0.8*dueSec {
		score = dueScore
	}
	if overall && unseen >= dueSec {
		score += (m.P.LeaderScore - dueScore) * min(1, (unseen-dueSec)/(m.P.LeaderLateSec-dueSec))
	}
	if overall && !m.Timeless() {
		wait := m.P.LeaderLateSec - unseen
		if wait <= 0 {
			// A new leader has not been seen, but the lead may have been.
			wait = m.P.LeaderLateSec - m.sinceLook(car, true)
		}
		// Only a featured driver's spin puts off an overdue look.
		spin := m.lastWithin(phase.EventIncident, m.P.LookSec)
		if m.clearSec = min(m.clearSec, wait); wait <= 0 && (spin == nil || !m.IsFeatured(spin.Car)) {
			score = 2 * m.P.OverdueScore
		}
	}
	story := m.leadFight(car)
	if story == nil {
		story = m.add(sequence.StoryLeader, m.keepsUp(sequence.StoryLeader, car, score), car.Number)
	} else if score >= dueScore {
		story.Score += score
	}
	story.News = story.News || score > m.P.OverdueScore
}

// leadFight returns the story of a fight that is so close that it is a look at the leader, or nil.
func (m *Ranking) leadFight(car *phase.Car) *sequence.Story {
	for i := range m.Stories {
		if s := &m.Stories[i]; s.Place == 1 && Pairing(s) && slices.Contains(s.Cars[:2], car.Number) && m.Close(s.Cars) {
			return s
		}
	}
	return nil
}

// Close reports whether the first two cars are so close that a shot of either shows both.
func (m *Ranking) Close(cars []string) bool {
	b := m.Fight(cars)
	return b != nil && b.GapSec < m.P.CloseSec
}

// sinceLook is how long ago the last proper look at a car in the lead ended. With loosely,
// a look at the car that led then counts too, and so does one at a pursuer who has since dropped back a little.
func (m *Ranking) sinceLook(car *phase.Car, loosely bool) float64 {
	// joinedSec is how long the leader is taken to have been unseen when the history begins.
	const joinedSec = 30
	lookEnd, shotEnd := m.Now, m.Now
	for i := len(m.History) - 1; i >= 0 && m.Now-lookEnd < 2*m.P.LeaderLateSec; i-- {
		a := &m.History[i]
		for j := len(a.Shots) - 1; j >= 0; j-- {
			shot := &a.Shots[j]
			if shotEnd = shot.Time; shot.Replay() || a.Story.Place > 1 || shot.Car != car.Number && !m.showsLead(&a.Story, shot.Car, car, loosely) {
				lookEnd = shotEnd
			} else if lookEnd-shotEnd >= m.P.LookSec {
				return m.Now - lookEnd
			}
		}
	}
	return joinedSec + m.Now - shotEnd
}

// showsLead reports whether a shot of another car was a look at the lead.
func (m *Ranking) showsLead(s *sequence.Story, shown string, car *phase.Car, loosely bool) bool {
	switch other := m.Car(shown); {
	case s.Place != 1 || other == nil || other.Class != car.Class || !slices.Contains(leads(s), shown) || TraitsOf(s.Kind).Brief:
		return false
	case Pairing(s) && slices.Contains(s.Cars[:2], car.Number):
		// The gap is known only as it is now, and may have grown since the shot.
		const grownSec = 0.3
		b := m.Fight(s.Cars)
		return m.Close(s.Cars) || loosely && b != nil && b.GapSec < m.P.CloseSec+grownSec
	}
	return loosely
}

func (leader) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	if next := m.Neighbour(car, +1); m.Place(car) == 1 && next != nil && m.Place(next) == 2 && next.ClassGapSec > 0 && !m.Race.Neutralised() {
		return fmt.Sprintf("%s, %.1f s ahead of %s", m.runs(car), max(0.1, next.ClassGapSec), m.who(next.Number))
	}
	return m.runs(car)
}

func (leader) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	return m.Speaker().Solo(car)
}
