package stories

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/sight"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// closeSec is the gap within which a shot of either car of a fight shows both.
const closeSec = 0.6

// battle is two neighbours in class who are close. Its cars are the attacker, the defender and perhaps a third.
type battle struct{}

func (battle) traits() Traits { return Traits{Kind: sequence.StoryBattle, Pair: true} }

func (battle) offer(m *Board) {
	for i := 0; i < len(m.Fights) && m.racing(); i++ {
		if b := &m.Fights[i]; !m.areRivals(b.Behind, b.Ahead) && !m.isLastFight(b) {
			m.addFight(sequence.StoryBattle, b)
		}
	}
	// A delay makes a chance certain.
	for i := range m.Ahead {
		if e := &m.Ahead[i]; e.Kind == phase.EventPass && e.Time > m.Now && m.Car(e.Car) != nil && m.Car(e.Other) != nil {
			m.addPass(sequence.StoryBattle, e).Ahead = true
		}
	}
}

// addFight values a fight by its closeness and by the pass that it may bring. The result is valid until the next add.
func (m *Board) addFight(kind sequence.StoryKind, b *phase.Battle) *offer {
	// Two cars are side by side within overlapSec. With a delay, only blindShare of a chance lies beyond what is known.
	const overlapSec, blindShare = 0.1, 0.3
	stake, cars := phase.Stake(b.Place), m.packOf(b)
	swapped := b.Swapped || m.isNewLead(b)
	if m.AheadSec == 0 && (swapped || b.GapSec < overlapSec && b.Closing > 0) && m.inFrame(cars[:2]...) {
		// It is too soon to call it a pass, but not to stay for one.
		o := m.add(kind, passPoints*max(stake, 0.5)*(0.3+0.7*oneIf(swapped)), cars...).whole(0, 3)
		o.reachM, o.steady = 1.5*inFrameM, true
	}
	if points := m.lookPoints(b.Behind); points > 0 {
		o := m.add(kind, points, cars...)
		o.Place, o.reachM = b.Place, ownCar
	}
	hope := m.hopes[slices.IndexFunc(m.Fights, func(f phase.Battle) bool { return f.Behind == b.Behind })]
	if m.AheadSec > 0 {
		hope *= blindShare
	}
	o := m.add(kind, 0, cars...)
	o.Score = (hope + fightPoints*stake*(1-0.3*min(1, b.GapSec))) / (1 + m.toldSec(&o.Story, 2*tiringSec)/tiringSec)
	o.Place, o.reachM = b.Place, inFrameM
	return o
}

// isNewLead reports whether the attacker on air took the lead less than a pay-off ago. That is
// worth staying for even when the timing calls it no pass, as when the other car was off the pace.
func (m *Board) isNewLead(b *phase.Battle) bool {
	if b.Place != 1 || m.Last == nil || !Pairing(&m.Last.Story) || m.Last.Story.Event != "" || m.Last.Story.Cars[0] != b.Ahead || m.Last.Story.Cars[1] != b.Behind {
		return false
	}
	e := m.Race.Last(phase.EventLead, b.Ahead, m.Now-m.Last.Start+payOffSec)
	return e == nil || m.Now-e.Time < payOffSec
}

// addPass offers a pass from just before it until it has stood. One for the lead is given half as long again.
func (m *Board) addPass(kind sequence.StoryKind, e *phase.Event) *offer {
	const leadSec = 1.3
	inSec, worth := e.Time-m.Now, m.Race.Session.Worth(e)
	if inSec < leadSec {
		// To leave a pass that the viewer is watching costs more than never to have gone.
		worth = max(worth, 0.5)
	}
	o := m.addEvent(kind, passPoints*worth, e).whole(inSec-leadSec, inSec+payOffSec*(1+0.5*oneIf(e.Place == 1)))
	o.reachM, o.steady = ownCar, inSec < staySec
	if inSec <= -leadSec {
		// It has only to stand, which can be seen from further off.
		o.reachM = moment.NearM
	} else if inSec < leadSec && sight.Shows(m.Shot.Car, e) {
		// A cut to a bystander now would come in the middle of it.
		o.near = []string{m.Shot.Car}
	}
	return o
}

// packOf returns a fight's cars, and the closest third. A fight for the lead keeps to its two, so that it is a look at the leader too.
func (m *Board) packOf(b *phase.Battle) []string {
	cars, nearest := append(make([]string, 0, 3), b.Behind, b.Ahead), closeSec
	for i := 0; i < len(m.Fights) && b.Place > 1; i++ {
		switch next := &m.Fights[i]; {
		case next.GapSec >= nearest:
		case next.Behind == b.Ahead:
			nearest, cars = next.GapSec, append(cars[:2], next.Ahead)
		case next.Ahead == b.Behind:
			nearest, cars = next.GapSec, append(cars[:2], next.Behind)
		}
	}
	return cars
}

// inFrame reports whether the live picture holds any of some cars.
func (m *Board) inFrame(cars ...string) bool {
	return !m.Shot.Replay() && slices.ContainsFunc(cars, func(car string) bool { return m.MetresApart(m.Shot.Car, car) < 1.5*inFrameM })
}

// Close reports whether the first two cars are so close that a shot of either shows both.
func (m *Board) Close(cars []string) bool {
	b := m.Fight(cars)
	return b != nil && b.GapSec < closeSec && m.MetresApart(cars[0], cars[1]) < moment.NearM
}

func (battle) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	if b := m.Fight(s.Cars); b != nil {
		trend := map[phase.Trend]string{phase.Closing: ", and closing", phase.Fading: ", and dropping back"}[b.Trend]
		return fmt.Sprintf("%s is %.1f s behind %s for %s%s", m.who(b.Behind), max(0.1, b.GapSec), m.who(b.Ahead), m.placeName(car, b.Place), trend)
	}
	if len(s.Cars) > 1 {
		return m.who(s.Cars[0]) + " and " + m.who(s.Cars[1]) + " are together"
	}
	return m.runs(car)
}

func (battle) cue(m *Board, s *sequence.Story, _ *phase.Car) words.Cue {
	// A line would be untrue before it ended if a pass is known to come within soonSec.
	const tightSec, soonSec = 0.15, 4
	b := m.Fight(s.Cars)
	if b == nil || s.Ahead && s.Time-m.Now < soonSec {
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

func (pass) offer(m *Board) {
	stay := func(e *phase.Event) {
		age := m.Now - e.Time
		if e.Kind != phase.EventPass || age < 0 || m.placeSec() < min(age, staySec) || !m.inFrame(e.Cars()...) {
			return
		}
		if o := m.addPass(sequence.StoryPass, e); o.until <= 0 {
			m.offers = m.offers[:len(m.offers)-1]
		}
		// A sequence that ends now is followed by one about the pass.
		if winner := m.Car(e.Car); winner != nil && winner.Status.Running() && !winner.FinalLap && winner.Place() == e.Place && m.Last.Story.Event == "" {
			m.addEvent(sequence.StoryPass, fightPoints*(0.5+phase.Stake(e.Place)), e).during(0, payOffSec)
		}
	}
	for i := range m.Ahead {
		stay(&m.Ahead[i])
	}
	for e := range m.Race.Recent(1.5 * payOffSec) {
		stay(e)
	}
}

func (pass) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	return fmt.Sprintf("%s has taken %s from %s", m.who(car.Number), m.placeName(car, cmp.Or(s.Place, car.Place())), m.who(s.Cars[len(s.Cars)-1]))
}

func (pass) cue(m *Board, s *sequence.Story, car *phase.Car) words.Cue {
	if loser := m.Car(s.Cars[len(s.Cars)-1]); loser != nil && loser.Place() > car.Place() {
		return words.About("pass", s.Cars...)
	}
	return words.Cue{}
}

// rivals is two featured cars that are near each other on the road. It takes the place of their battle.
type rivals struct{ battle }

func (rivals) traits() Traits { return Traits{Kind: sequence.StoryRivals, Pair: true} }

func (m *Board) areRivals(a, b string) bool { return m.IsFeatured(a) && m.IsFeatured(b) }

func (rivals) offer(m *Board) {
	const usualGapSec = 2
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
			gap := math.Remainder(ahead.Pct-behind.Pct, 1) * m.LapSec()
			if ahead.ToLineSec > 0 && behind.ToLineSec > 0 {
				// A slow corner packs cars together that are far apart in time.
				gap = math.Remainder(behind.ToLineSec-ahead.ToLineSec, m.LapSec())
			}
			if gap < 0 {
				behind, ahead, gap = ahead, behind, -gap
			}
			if m.Neighbour(behind, -1) == ahead && behind.Place() == ahead.Place()+1 && math.Abs(behind.ClassGapSec-gap) < limit {
				// Distance understates a gap in slow corners, and the timing knows this one.
				gap = cmp.Or(behind.ClassGapSec, gap)
			}
			cars, points := []string{behind.Number, ahead.Number}, fightPoints*(1.3-0.3*min(1, gap/limit))
			if b := m.Fight(cars); b != nil && m.racing() && !m.isLastFight(b) {
				o := m.addFight(sequence.StoryRivals, b)
				o.Cars, o.Score = o.Cars[:2], o.Score+points
			} else if b == nil && gap <= limit {
				m.add(sequence.StoryRivals, fightPoints/2+points, cars...)
			}
		}
	}
}

// hasMovedOn gives two featured drivers who meet in a battle a template of their own.
func (rivals) hasMovedOn(m *Board, _ *sequence.Story) bool {
	return m.Last.Story.Kind == sequence.StoryBattle && !m.Last.Story.Ahead
}

func (r rivals) cue(m *Board, s *sequence.Story, car *phase.Car) words.Cue {
	if m.Fight(s.Cars) != nil {
		return r.battle.cue(m, s, car)
	}
	return words.About("rivals", s.Cars...)
}
