package stories

import (
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A car is kept for pastLineSec after it takes the flag, and a winner for twice that.
const pastLineSec = 1.5

// finalLap is a class leader, or a fight, on the last lap. What happens then stands.
type finalLap struct{ battle }

func (finalLap) traits() Traits { return Traits{Kind: sequence.StoryFinalLap, Pair: true} }

func (finalLap) find(m *Ranking) {
	if !m.racing() || m.Race.LapsRemain > 1 && !m.Race.Flags.White {
		return
	}
	for i := range m.Stories {
		if s := &m.Stories[i]; s.Kind == sequence.StoryBattle && !s.Ahead {
			m.raiseLastLapFight(s)
		}
	}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		switch {
		case !car.Status.Running():
		case car.FinalLap && m.Place(car) == 1 && car.ToLineSec >= m.P.RunInSec:
			m.add(sequence.StoryFinalLap, 4+m.P.MajorScore/car.ToLineSec*m.stake(car.Position), car.Number)
		case i == 0 && car.ToLineSec == 0 && !m.Race.Flags.Checkered && (m.Race.Flags.White || m.Race.LapsRemain == 1):
			// A bare leaderboard does not say where the leader is.
			m.add(sequence.StoryFinalLap, 8, car.Number)
		}
	}
}

func (m *Ranking) raiseLastLapFight(s *sequence.Story) {
	attacker, b := m.Car(s.Cars[0]), m.Fight(s.Cars)
	if attacker == nil || !attacker.FinalLap {
		return
	}
	s.Kind = sequence.StoryFinalLap
	s.Score += m.P.UrgentScore * m.stake(b.Place) * (1 - 0.5*min(1, b.GapSec))
	if held := m.onAir(b.Behind, b.Ahead) && m.Last.Story.Must; b.Place == 1 && attacker.ToLineSec < m.P.ShowdownSec && (b.GapSec < m.P.CloseSec || held) {
		// Only the fight for the overall win must be shown, and not with a delay, when a pass would be known in time.
		s.Must, s.Score = m.AheadSec == 0 && attacker.Class == m.Race.Cars[0].Class, s.Score+m.P.NewsScore*(1+m.P.RunInSec/max(m.P.RunInSec, attacker.ToLineSec))
	}
	if m.Race.Flags.Checkered && attacker.ToLineSec < m.P.RunInSec {
		s.Kind, s.Score = sequence.StoryFinish, s.Score+m.P.NewsScore*m.stake(b.Place)
	}
}

func (f finalLap) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	if !m.Race.OnLastLap() {
		return f.battle.explain(m, s, car)
	}
	return "Last lap: " + f.battle.explain(m, s, car)
}

func (f finalLap) cue(m *Ranking, s *sequence.Story, car *phase.Car) words.Cue {
	cue := f.battle.cue(m, s, car)
	switch {
	case car.ToLineSec > 0 && car.ToLineSec < 2*m.P.RunInSec:
		// The voice is kept for the flag.
		return words.Cue{}
	case !m.Race.OnLastLap():
	case cue.Topic != "":
		cue.Topic = "fight-last-lap"
	case car.Position <= 1 && len(s.Cars) == 1:
		return words.About("last-lap", car.Number)
	}
	return cue
}

// victory is a class winner coming to the line and crossing it.
type victory struct{}

func (victory) traits() Traits { return Traits{Kind: sequence.StoryVictory, Quiet: true} }

func (victory) find(m *Ranking) {
	// atLineScore is above all else that must be shown. It falls with the time to the line, so that the next winner comes first.
	const atLineScore = 400
	if !m.Race.Session.Type.IsRace() || m.Phase == phase.PreGreen || m.Race.LapsRemain > 1 && !m.Race.Flags.Checkered {
		return
	}
	for i := range m.Race.Cars {
		switch car := &m.Race.Cars[i]; {
		case m.Place(car) != 1:
		case car.Status == phase.Finished && car.StatusSec < 2*pastLineSec && m.within(m.P.NearM, car.Number):
			// The score falls fast, so that second place is caught at the line. The broadcast comes back to the winner.
			m.add(sequence.StoryVictory, max(m.P.MajorScore, atLineScore-70-130*car.StatusSec), car.Number).Must = true
		case car.Status.Running() && car.FinalLap && car.ToLineSec < m.P.RunInSec:
			story := m.add(sequence.StoryVictory, atLineScore-10*car.ToLineSec, car.Number)
			if story.Must = true; !m.Race.OnLastLap() {
				story.Kind = sequence.StoryFinalLap
			}
		case car.Status.Running() && i == 0 && car.ToLineSec == 0 && m.Race.Flags.Checkered && !m.AiredWithin(sequence.StoryVictory, 600):
			// A bare leaderboard does not say where the leader is, only that the flag is out.
			m.add(sequence.StoryVictory, m.P.OverdueScore, car.Number).Must = true
		}
	}
}

func (victory) explain(m *Ranking, _ *sequence.Story, car *phase.Car) string {
	if car.Status != phase.Finished {
		return "The run to the flag: " + m.runs(car)
	}
	if place := m.Place(car); place != 1 {
		return m.who(car.Number) + " finishes " + m.placeName(car, place)
	}
	if m.Classes() > 1 {
		return m.who(car.Number) + " wins " + car.Class
	}
	return m.who(car.Number) + " wins"
}

func (victory) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	switch {
	case car.Status.Running() && car.ToLineSec == 0 && m.Race.Flags.Checkered:
		// With a bare leaderboard, the car may be on either side of the line.
		return words.About("flag-out", car.Number)
	case car.Status != phase.Finished || car.Provisional || m.Place(car) != 1 || m.celebrated(car):
		return words.Cue{}
	case car.Position > 1:
		return words.About("class-winner", car.Number)
	}
	return words.About("winner", car.Number)
}

// finish is a car behind the winner coming to the line. The podium of the leading class must be shown.
type finish struct{ victory }

func (finish) traits() Traits { return Traits{Kind: sequence.StoryFinish, Pair: true} }

func (finish) find(m *Ranking) {
	// podiumScore is below a winner's, and inTimeSec the least before the line at which a cut still shows the crossing.
	const podiumScore, inTimeSec = 200, 0.8
	if !m.Race.Session.Type.IsRace() || !m.Race.Flags.Checkered {
		return
	}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		place := m.Place(car)
		podium, inPicture := place <= 3 && car.Class == m.Race.Cars[0].Class, m.within(m.P.InFrameM, car.Number)
		coming := car.Status.Running() && car.FinalLap && car.ToLineSec < m.P.RunInSec && (car.ToLineSec > inTimeSec+m.Rig.CutSec || inPicture)
		switch {
		case place == 1:
		case coming && podium:
			m.add(sequence.StoryFinish, podiumScore-10*car.ToLineSec, car.Number).Must = true
		case coming:
			m.add(sequence.StoryFinish, 1+m.P.NewsScore*m.stake(place), car.Number)
		case car.Status != phase.Finished || car.Away:
		case car.StatusSec < pastLineSec && m.Shot.Car == car.Number && m.Last != nil && m.Last.Story.Kind == sequence.StoryFinish:
			m.add(sequence.StoryFinish, m.Last.Story.Score+podiumScore/2, m.Last.Story.Cars...).Must = m.Last.Story.Must
		case place <= 3 || m.IsFeatured(car.Number):
			m.add(sequence.StoryFinish, m.stake(place)*(1+min(1, m.UnseenSec(car.Number)/30)), car.Number)
		}
	}
}

func (f finish) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	if m.Fight(s.Cars) != nil {
		return "The run to the flag: " + battle{}.explain(m, s, car)
	}
	return f.victory.explain(m, s, car)
}

func (finish) cue(m *Ranking, _ *sequence.Story, car *phase.Car) words.Cue {
	if car.Status != phase.Finished || m.Place(car) == 1 {
		return words.Cue{}
	}
	return m.Speaker().Solo(car)
}

// celebration is a class winner after the flag. The broadcast comes back to it, and ends on the overall winner.
type celebration struct{ victory }

func (celebration) traits() Traits {
	return Traits{Kind: sequence.StoryCelebration, Continues: sequence.StoryVictory}
}

func (celebration) find(m *Ranking) {
	for i := 0; i < len(m.Race.Cars) && m.Race.Flags.Checkered; i++ {
		car := &m.Race.Cars[i]
		if car.Status != phase.Finished || car.Away || m.Place(car) != 1 {
			continue
		}
		score := 2.0
		if i == 0 {
			score = m.P.UrgentScore
		}
		if !m.celebrated(car) || m.Telling(sequence.StoryCelebration, car) && m.ToldSec(&m.Last.Story) < m.P.StaySec {
			score = m.P.StartScore
		}
		m.add(sequence.StoryCelebration, score, car.Number)
	}
}

func (m *Ranking) celebrated(car *phase.Car) bool {
	return m.Aired(func(a *sequence.Aired) bool {
		return a.Story.Kind == sequence.StoryCelebration && a.Story.Subject() == car.Number
	})
}
