package stories

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// battle is two neighbours in class who are close. Its cars are the attacker, the defender and perhaps a third.
type battle struct{}

func (battle) traits() Traits { return Traits{Kind: sequence.StoryBattle, Pair: true} }

func (battle) find(m *Ranking) {
	if !m.racing() {
		return
	}
	worth := make([]float64, len(m.Fights))
	for i := range m.Fights {
		worth[i] = m.P.PassScore * m.promise(&m.Fights[i]) * m.stake(m.Fights[i].Place)
	}
	for i := range m.Fights {
		m.addFight(i, worth)
	}
	m.addKnownPass()
}

// promise rates a fight from 0 to 1 by its chance of a pass. The chance is squared, because
// a cut commits the camera: it pays to wait for a good chance and let middling ones go.
func (m *Ranking) promise(b *phase.Battle) float64 {
	chance := min(1, SignsOf(b).Chance()/m.P.BestChance)
	promise := chance * chance
	if b.Swapped && !m.watching(b.Ahead, b.Behind) {
		promise *= m.P.LateShare
	}
	if m.AheadSec > 0 {
		promise *= m.P.BlindShare
	}
	return promise
}

// addFight values a fight by the passes that it and its neighbours may bring, which worth holds, and by its closeness.
func (m *Ranking) addFight(at int, worth []float64) {
	b := &m.Fights[at]
	cars, score := append(make([]string, 0, 3), b.Behind, b.Ahead), worth[at]
	nearest := m.P.CloseSec
	for j := max(0, at-3); j < min(len(m.Fights), at+4); j++ {
		next := &m.Fights[j]
		if next.Behind != b.Ahead && next.Ahead != b.Behind {
			continue
		}
		if next.GapSec < m.P.CloseSec {
			score += m.P.PackShare * min(worth[j], 2*worth[at])
		}
		// A fight for the lead keeps to its two cars, so that it is a look at the leader too.
		if next.GapSec < nearest && b.Place > 1 {
			if nearest, cars = next.GapSec, append(cars[:2], next.Ahead); next.Ahead == b.Behind {
				cars[2] = next.Behind
			}
		}
	}
	interest := (m.P.NearnessScore + m.P.FightScore/float64(max(1, b.Place))) * (1 - 0.3*min(1, b.GapSec))
	story := m.add(sequence.StoryBattle, score+interest, cars...)
	if story.Place = b.Place; m.onAir(b.Behind, b.Ahead) {
		story.Score -= (story.Score - 0.8*interest) * min(0.6, max(0, m.ToldSec(story)/m.P.StaleSec-1))
	}
}

func (battle) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	if b := m.Fight(s.Cars); b != nil {
		trend := map[phase.Trend]string{phase.Closing: ", and closing", phase.Fading: ", and dropping back"}[b.Trend]
		return fmt.Sprintf("%s is %.1f s behind %s for %s%s", m.who(b.Behind), max(0.1, b.GapSec), m.who(b.Ahead), m.placeName(car, b.Place), trend)
	}
	if len(s.Cars) > 1 {
		return m.who(s.Cars[0]) + " and " + m.who(s.Cars[1]) + " are together"
	}
	return m.runs(car)
}

func (battle) cue(m *Ranking, s *sequence.Story, _ *phase.Car) words.Cue {
	const tightSec = 0.15
	b := m.Fight(s.Cars)
	// The line would be untrue before it ended if a pass is about to come.
	if b == nil || s.Ahead && s.Time-m.Now < m.P.ArriveSec {
		return words.Cue{}
	}
	cue := words.Cue{Topic: "fight", Cars: []string{b.Behind, b.Ahead}, Place: b.Place, Sec: b.GapSec}
	if b.GapSec < tightSec {
		cue.Topic = "fight-tight"
	} else if b.Trend == phase.Closing || b.Trend == phase.Fading {
		cue.Topic = "fight-" + string(b.Trend)
	}
	return cue
}

// pass is the moment after a pass that the viewer has seen. Its cars are the winner and the loser.
type pass struct{}

func (pass) traits() Traits { return Traits{Kind: sequence.StoryPass, Pair: true} }

func (pass) find(m *Ranking) {
	for i := len(m.Race.Events) - 1; i >= 0 && m.Now-m.Race.Events[i].Time < 4*m.P.PayOffSec; i-- {
		if e := m.Race.Events[i]; e.Kind == phase.EventPass && m.Now-e.Time < m.payOffSec(e.Place) && m.onAir(e.Car, e.Other) {
			if winner := m.Car(e.Car); winner != nil && winner.Status.Running() && !winner.FinalLap && m.Place(winner) == e.Place {
				m.addEvent(sequence.StoryPass, m.P.UrgentScore*(0.5+m.stake(e.Place)), e)
			}
			return
		}
	}
}

func (pass) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	return fmt.Sprintf("%s has taken %s from %s", m.who(car.Number), m.placeName(car, cmp.Or(s.Place, m.Place(car))), m.who(s.Cars[len(s.Cars)-1]))
}

func (pass) cue(m *Ranking, s *sequence.Story, car *phase.Car) words.Cue {
	if loser := m.Car(s.Cars[len(s.Cars)-1]); loser != nil && m.Place(loser) > m.Place(car) {
		return words.About("pass", s.Cars...)
	}
	return words.Cue{}
}

// rivals is two featured cars that are near each other on the road. It takes the place of their battle.
type rivals struct{ battle }

func (rivals) traits() Traits { return Traits{Kind: sequence.StoryRivals, Pair: true} }

func (rivals) find(m *Ranking) {
	const usualGapSec, farScore, nearScore = 2, 14, 20
	if m.Phase == phase.PreGreen || m.Phase == phase.Caution {
		return
	}
	limit := cmp.Or(m.Style.RivalGapSec, usualGapSec)
	for i, first := range m.Featured {
		for _, second := range m.Featured[i+1:] {
			behind, ahead := m.Car(first), m.Car(second)
			if behind == nil || ahead == nil || !behind.Status.Running() || !ahead.Status.Running() {
				continue
			}
			gap, known := m.roadGap(ahead, behind)
			if gap < 0 {
				behind, ahead, gap = ahead, behind, -gap
			}
			if cars := []string{behind.Number, ahead.Number}; known && gap <= limit {
				fights := m.absorbFights(cars)
				m.add(sequence.StoryRivals, fights+nearScore-(nearScore-farScore)*gap/limit, cars...)
			}
		}
	}
}

// absorbFights removes the battle between two cars, and returns its worth with half that of their fights with others.
func (m *Ranking) absorbFights(cars []string) (score float64) {
	m.Stories = slices.DeleteFunc(m.Stories, func(s sequence.Story) bool {
		if s.Kind != sequence.StoryBattle {
			return false
		}
		first, second := slices.Contains(cars, s.Cars[0]), slices.Contains(cars, s.Cars[1])
		if first && second {
			score += s.Score
		} else if first || second {
			score += s.Score / 2
		}
		return first && second
	})
	return score
}

func (r rivals) cue(m *Ranking, s *sequence.Story, car *phase.Car) words.Cue {
	if m.Fight(s.Cars) != nil {
		return r.battle.cue(m, s, car)
	}
	return words.About("rivals", s.Cars...)
}

// roadGap is the seconds by which ahead leads behind, from their places on the lap or else the leaderboard's gaps.
func (m *Ranking) roadGap(ahead, behind *phase.Car) (gap float64, known bool) {
	if m.Race.LapSec > 0 && ahead.Pct+behind.Pct > 0 {
		return math.Remainder(ahead.Pct-behind.Pct, 1) * m.Race.LapSec, true
	}
	sign := 0.0
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if sign != 0 && car.GapSec == 0 {
			break
		}
		gap += sign * car.GapSec
		switch {
		case car != ahead && car != behind:
		case sign != 0:
			return gap, m.Race.Session.Type.IsRace()
		case car == ahead:
			sign = 1
		default:
			sign = -1
		}
	}
	return 0, false
}
