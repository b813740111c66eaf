package stories

import (
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/schedule"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// finalLap is a class leader, or a fight, on the last lap. What happens then stands.
type finalLap struct{ battle }

func (finalLap) traits() Traits { return Traits{Kind: sequence.StoryFinalLap, Pair: true} }

func (m *Board) isLastFight(b *phase.Battle) bool {
	attacker := m.Car(b.Behind)
	return attacker != nil && attacker.FinalLap
}

func (finalLap) offer(m *Board) {
	// A close fight for the win must be shown for its last showdownSec.
	const showdownSec = 100
	if !m.racing() || m.Race.LapsRemain > 1 && !m.Race.Flags.White {
		return
	}
	for i := range m.Fights {
		b := &m.Fights[i]
		if !m.isLastFight(b) {
			continue
		}
		o := m.addFight(sequence.StoryFinalLap, b)
		o.Score += 2 * fightPoints / float64(b.Place)
		held := m.Last != nil && m.Last.Story.Must && Same(&m.Last.Story, &o.Story)
		if b.Ahead == m.Race.Cars[0].Number && m.Car(b.Behind).ToLineSec < showdownSec && (b.GapSec < closeSec || held) {
			o.must().Score = mustPoints / 5
		}
	}
	for _, car := range moment.Leaders(&m.Race) {
		if car.Status.Running() && car.FinalLap && car.ToLineSec >= runInSec {
			m.add(sequence.StoryFinalLap, fightPoints*(0.5+runInSec*3/car.ToLineSec)*phase.Stake(car.Position), car.Number).reachM = moment.NearM
		}
	}
}

func (f finalLap) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	if !m.Race.OnLastLap() {
		return f.battle.explain(m, s, car)
	}
	return "Last lap: " + f.battle.explain(m, s, car)
}

func (f finalLap) cue(m *Board, s *sequence.Story, car *phase.Car) words.Cue {
	cue := f.battle.cue(m, s, car)
	switch {
	case car.ToLineSec < 2*runInSec:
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

func (victory) traits() Traits { return Traits{Kind: sequence.StoryVictory} }

func (victory) offer(m *Board) {
	if !m.Race.Session.Type.IsRace() || m.Phase == phase.PreGreen || m.Race.LapsRemain > 1 && !m.Race.Flags.Checkered {
		return
	}
	kind := sequence.StoryVictory
	if !m.Race.OnLastLap() {
		kind = sequence.StoryFinalLap
	}
	for i, car := range moment.Leaders(&m.Race) {
		if car.Place() == 1 {
			m.addCrossing(kind, car, mustPoints*(2+2*oneIf(i == 0)), runInSec)
		}
	}
}

// addCrossing offers a car's run to the flag over its last seconds. From mustPoints on it must be shown.
func (m *Board) addCrossing(kind sequence.StoryKind, car *phase.Car, points, seconds float64) {
	// The camera must be there from a second before the line until pastLineSec after.
	const pastLineSec = 1.5
	inSec := car.ToLineSec
	if car.Status == phase.Finished && !car.Away {
		inSec = -car.StatusSec
	} else if !car.FinalLap || !car.Status.Running() {
		return
	}
	if inSec <= -pastLineSec || inSec > schedule.HorizonSec+seconds || inSec < 1+m.Rig.CutSec && car.Speed > 0 && !m.inFrame(car.Number) {
		return
	}
	m.add(kind, points, car.Number).whole(inSec-1, inSec+pastLineSec).reachM = inFrameM
	runIn := m.add(kind, points/2, car.Number).during(inSec-seconds, inSec+pastLineSec)
	if points >= mustPoints {
		runIn.must().steady = runIn.from <= 0
	}
}

func (victory) explain(m *Board, _ *sequence.Story, car *phase.Car) string {
	switch {
	case car.Status != phase.Finished:
		return "The run to the flag: " + m.runs(car)
	case car.Place() != 1 || car.Provisional:
		return m.who(car.Number) + " finishes " + m.placeName(car, car.Place())
	case m.Classes() > 1:
		return m.who(car.Number) + " wins " + car.Class
	}
	return m.who(car.Number) + " wins"
}

func (victory) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	switch {
	case car.Status.Running() && car.ToLineSec == 0 && m.Race.Flags.Checkered:
		return words.About("flag-out", car.Number)
	case car.Status != phase.Finished || car.Provisional || car.Place() != 1 || m.celebrated(car):
		return words.Cue{}
	case car.Position > 1:
		return words.About("class-winner", car.Number)
	}
	return words.About("winner", car.Number)
}

// finish is a car behind the winner coming to the line. The podium of the leading class must be shown.
type finish struct{ victory }

func (finish) traits() Traits { return Traits{Kind: sequence.StoryFinish} }

func (finish) offer(m *Board) {
	if !m.Race.Session.Type.IsRace() || !m.Race.Flags.Checkered && m.Race.Cars[0].ToLineSec > runInSec || !m.Race.OnLastLap() {
		return
	}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		switch place := car.Place(); {
		case place == 1 || car.Speed == 0 && car.Status != phase.Finished:
		case place <= 3 && car.Class == m.Race.Cars[0].Class:
			m.addCrossing(sequence.StoryFinish, car, mustPoints*(2-float64(place)/3), runInSec/2)
		default:
			m.addCrossing(sequence.StoryFinish, car, 3*fightPoints*phase.Stake(place), runInSec)
		}
		if place := car.Place(); car.Status == phase.Finished && !car.Away && place > 1 && (place <= 3 || m.IsFeatured(car.Number)) {
			m.add(sequence.StoryFinish, lullPoints*phase.Stake(place)*(1+min(1, m.UnseenSec(car.Number)/30)), car.Number)
		}
	}
}

func (finish) cue(m *Board, _ *sequence.Story, car *phase.Car) words.Cue {
	if car.Status != phase.Finished || car.Place() == 1 {
		return words.Cue{}
	}
	return m.Speaker().Solo(car)
}

// celebration is a class winner after the flag. The broadcast comes back to it, and ends on the overall winner.
type celebration struct{ victory }

func (celebration) traits() Traits {
	return Traits{Kind: sequence.StoryCelebration, Continues: sequence.StoryVictory}
}

func (celebration) offer(m *Board) {
	for i := 0; i < len(m.Race.Cars) && m.Race.Flags.Checkered; i++ {
		car := &m.Race.Cars[i]
		if car.Status != phase.Finished || car.Away || car.Place() != 1 {
			continue
		}
		points := lullPoints + 1.5*fightPoints*oneIf(i == 0)
		if !m.celebrated(car) {
			points += startPoints
		}
		m.add(sequence.StoryCelebration, points, car.Number)
	}
}

// celebrated reports whether a winner has had a stay on air since the flag.
func (m *Board) celebrated(car *phase.Car) bool {
	return m.Aired(func(a *sequence.Aired) bool {
		return a.Story.Kind == sequence.StoryCelebration && a.Story.Subject() == car.Number && m.EndOf(a)-a.Start >= staySec
	})
}

// RaceIsTold reports whether every podium is home, and the winner has had the camera since.
func (m *Board) RaceIsTold() bool {
	// Cars that are further than waitSec behind the winner are not waited for.
	const waitSec = 90
	at := slices.IndexFunc(m.Race.Cars, func(c phase.Car) bool { return c.Status == phase.Finished })
	if !m.Race.Session.Type.IsRace() || at < 0 {
		return false
	}
	winner := &m.Race.Cars[at]
	coming := slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool { return c.Status.Running() && c.Place() <= 3 })
	return (!coming || winner.StatusSec > waitSec) && m.canLeaveFor(0) && (winner.Away || m.celebrated(winner) || winner.StatusSec > waitSec/3)
}
