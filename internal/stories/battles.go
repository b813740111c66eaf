package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// The chance of a pass halves with each chanceHalfSec of the gap as it will be in lookSec.
	chanceHalfSec, lookSec = 0.055, 1.6
	// Rates of closing beyond these come from a braking zone, and do not last.
	slowestClosing, fastestClosing = -0.03, 0.1
	// zonePower tempers the count of earlier passes, which is small.
	zonePower = 0.3
	// fightScore is a fight's worth with no pass in sight, and passScore that of a certain pass for the lead.
	fightScore, passScore = 4.6, 100
	// packShare of a neighbouring fight's worth is in the same picture.
	packShare = 0.5
	// A cut needs lateSec of warning for the viewer to see a pass begin.
	lateSec = 0.9
	// blindShare is what is left of an estimate when the next passes are known.
	blindShare = 0.15
)

const (
	// overlapSec is the gap at which two cars are side by side.
	overlapSec = 0.06
	payOffSec  = 6
	rivalSec   = 2
)

// chance estimates how likely a pass is in the next few seconds, from 0 to 1.
func chance(b *phase.Battle) float64 {
	if b.Swapped {
		return 1
	}
	gap := max(0, b.GapSec-lookSec*max(slowestClosing, min(fastestClosing, b.Closing)))
	return min(1, math.Exp2(-gap/chanceHalfSec)*math.Pow(cmp.Or(b.Zone, 1), zonePower))
}

func (m *Ranking) addBattles() {
	worth := make([]float64, len(m.Fights))
	for i := range m.Fights {
		b := &m.Fights[i]
		likely := chance(b)
		if m.AheadSec > 0 {
			// Any pass that is about to happen is known.
			likely *= blindShare
		}
		worth[i] = passScore * likely * stake(b.Place)
	}
	for i := range m.Fights {
		b := &m.Fights[i]
		cars, score := append(make([]string, 0, 3), b.Behind, b.Ahead), worth[i]
		if (b.Swapped || b.GapSec < lateSec*b.Closing) && !m.OnAir(cars) && m.MetresApart(m.Shot().Car, b.Behind) > inFrameM {
			// The move is made, and a cut to it would come too late.
			score *= 0.2
		}
		var nearest *phase.Battle
		for j := max(0, i-3); j < min(len(m.Fights), i+4); j++ {
			if next := &m.Fights[j]; next.Behind == b.Ahead || next.Ahead == b.Behind {
				score += packShare * min(worth[j], worth[i])
				if nearest == nil || next.GapSec < nearest.GapSec {
					nearest = next
				}
			}
		}
		if nearest != nil && nearest.GapSec < 0.5 && nearest.Behind == b.Ahead {
			cars = append(cars, nearest.Ahead)
		} else if nearest != nil && nearest.GapSec < 0.5 {
			cars = append(cars, nearest.Behind)
		}
		interest := fightScore * (0.5 + stake(b.Place)) * (1 - 0.5*min(1, b.GapSec))
		switch b.Trend {
		case phase.Closing:
			interest *= 1.15
		case phase.Fading:
			interest *= 0.85
		}
		story := m.add(sequence.StoryBattle, score+interest, cars...)
		if told := m.ToldSec(*story); told > staleSec {
			story.Score *= max(0.6, staleSec/told)
		}
		if attacker := m.Car(b.Behind); attacker != nil && attacker.FinalLap {
			m.lastLapFight(story, b, attacker)
		}
	}
	m.addComingPasses()
	m.addPayOff()
}

func (m *Ranking) OnAir(cars []string) bool {
	return m.Last != nil && Same(m.Last.Story, sequence.Story{Kind: sequence.StoryBattle, Cars: cars})
}

// lastLapFight raises a fight as it nears the flag, since what happens then stands.
func (m *Ranking) lastLapFight(story *sequence.Story, b *phase.Battle, attacker *phase.Car) {
	story.Kind = sequence.StoryFinalLap
	story.Score += 12 * stake(b.Place) * stake(b.Place) * (1 - 0.5*min(1, b.GapSec))
	if b.Place == 1 && (b.GapSec < 0.6 || b.GapSec < 0.8 && m.Last != nil && m.Last.Story.Must && m.OnAir(story.Cars)) {
		story.Must, story.Score = true, story.Score+60/(1+attacker.ToLineSec/30)
	}
	if m.Race.Flags.Checkered && attacker.ToLineSec < runInSec {
		story.Kind, story.Score = sequence.StoryFinish, story.Score+30*stake(b.Place)
	}
}

// addPayOff stays with a pass that the viewer has just seen.
func (m *Ranking) addPayOff() {
	for i := len(m.Race.Events) - 1; i >= 0 && m.Now-m.Race.Events[i].Time < 2*payOffSec; i-- {
		e := m.Race.Events[i]
		if cars := []string{e.Car, e.Other}; e.Kind == phase.EventPass && m.Now-e.Time < payOffSec && m.OnAir(cars) {
			if winner := m.Car(e.Car); winner != nil && winner.Status.Running() && !winner.FinalLap {
				story := m.add(sequence.StoryPass, 6+10*stake(e.Place), cars...)
				story.Event, story.Time = e.Kind, e.Time
			}
			return
		}
	}
}

// addRivals makes a story of two featured cars that are near each other on the road.
func (m *Ranking) addRivals() {
	limit := cmp.Or(m.Style.RivalGapSec, rivalSec)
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
			if !known || gap > limit {
				continue
			}
			cars, score := []string{behind.Number, ahead.Number}, 14+6*(1-gap/limit)
			m.Stories = slices.DeleteFunc(m.Stories, func(s sequence.Story) bool {
				if s.Kind != sequence.StoryBattle || !slices.Contains(cars, s.Cars[0]) && !slices.Contains(cars, s.Cars[1]) {
					return false
				}
				// A fight of either with a third car is part of the same scene, and takes over only for a pass.
				between := Same(s, sequence.Story{Kind: s.Kind, Cars: cars})
				if between {
					score += s.Score
				} else {
					score += s.Score / 2
				}
				return between
			})
			m.add(sequence.StoryRivals, score, cars...)
		}
	}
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
