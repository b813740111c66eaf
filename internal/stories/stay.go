package stories

import (
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// This file says where the viewer is, for how long, and what they are waiting to see.

// Near reports whether a story is in the part of the track that is on screen.
func (m *Ranking) Near(s *sequence.Story) bool {
	return s.Kind != sequence.StoryReplay && m.within(m.P.NearM, s.Subject())
}

// InPicture reports whether a fight is in the live picture, whatever the story on air is.
func (m *Ranking) InPicture(s *sequence.Story) bool {
	return Pairing(s) && m.within(m.P.InFrameM/2, s.Cars[:2]...)
}

// within reports whether the live camera is within some metres of any of the cars.
func (m *Ranking) within(metres float64, cars ...string) bool {
	return !m.Shot.Replay() && slices.ContainsFunc(cars, func(car string) bool { return m.MetresApart(m.Shot.Car, car) < metres })
}

// onAir reports whether the story on air is about these two cars together.
func (m *Ranking) onAir(a, b string) bool {
	if m.Last == nil || len(m.Last.Story.Cars) < 2 {
		return false
	}
	cars := m.Last.Story.Cars
	return (cars[0] == a && cars[1] == b || cars[0] == b && cars[1] == a) && Pairing(&m.Last.Story)
}

// ToldSec is how long a story has been on air without a break.
func (m *Ranking) ToldSec(s *sequence.Story) float64 {
	since := m.Now
	for i := len(m.History) - 1; i >= 0 && Same(&m.History[i].Story, s); i-- {
		since = m.History[i].Start
	}
	return m.Now - since
}

// PlaceSec is how long the viewer has been in this part of the track. It counts no further than any rule needs.
func (m *Ranking) PlaceSec() float64 {
	later := m.Shot
	for i := len(m.History) - 1; i >= 0; i-- {
		a := &m.History[i]
		for _, shot := range slices.Backward(a.Shots) {
			together := Pairing(&a.Story) && slices.Contains(a.Story.Cars, shot.Car) && slices.Contains(a.Story.Cars, later.Car)
			moved := shot.Replay() != later.Replay() || shot.Car != later.Car && !together && m.MetresApart(shot.Car, later.Car) > m.P.NearM
			if moved || m.Now-later.Time > 2*m.P.StaySec {
				return m.Now - later.Time
			}
			later = shot
		}
		if later.Replay() && len(a.Shots) > 0 {
			break
		}
	}
	return m.Now - later.Time
}

// PayingOff reports whether a pass has just happened in the picture, and the viewer has yet to see it stand.
func (m *Ranking) PayingOff() bool {
	// Without a delay, a change of places counts before it is known to stand.
	return m.freshPass() != nil ||
		m.AheadSec == 0 && slices.ContainsFunc(m.Fights, func(b phase.Battle) bool { return b.Swapped && m.watching(b.Ahead, b.Behind) })
}

// freshPass returns a pass that the viewer has seen and that is still paying off, or nil.
func (m *Ranking) freshPass() *phase.Event {
	fresh := func(e *phase.Event) bool {
		age, hold := m.Now-e.Time, m.payOffSec(e.Place)
		return e.Kind == phase.EventPass && age >= 0 && age < hold && m.watching(e.Car, e.Other) && m.PlaceSec() > age
	}
	for i := range m.Ahead {
		if fresh(&m.Ahead[i]) {
			return &m.Ahead[i]
		}
	}
	for i := len(m.Race.Events) - 1; i >= 0 && m.Now-m.Race.Events[i].Time < 4*m.P.PayOffSec; i-- {
		if fresh(&m.Race.Events[i]) {
			return &m.Race.Events[i]
		}
	}
	return nil
}

func (m *Ranking) payOffSec(place int) float64 {
	if place == 1 {
		return 1.5 * m.P.PayOffSec
	}
	return m.P.PayOffSec
}

// watching reports whether the viewer's eye is on two cars: they are the story, or they are in the picture.
func (m *Ranking) watching(a, b string) bool {
	return m.onAir(a, b) && m.within(2*m.P.NearM, a, b) || m.within(1.5*m.P.InFrameM, a, b)
}

// MidPass reports whether two cars in the picture are side by side, or known to be about to change places.
func (m *Ranking) MidPass() bool {
	// overlapSec is the gap at which two cars are side by side.
	const overlapSec = 0.06
	for i := range m.Ahead {
		e := &m.Ahead[i]
		if wait := e.Time - m.Now; e.Kind == phase.EventPass && wait >= 0 && wait < 2*passLeadSec && m.watching(e.Car, e.Other) {
			return true
		}
	}
	b := m.Fight(m.Last.Story.Cars)
	return b != nil && m.AheadSec == 0 && Pairing(&m.Last.Story) && b.GapSec < overlapSec && b.Closing > 0
}

// keepsUp stops a story that was chosen for being overdue from losing its worth the moment that it airs.
func (m *Ranking) keepsUp(kind sequence.StoryKind, car *phase.Car, score float64) float64 {
	if m.Telling(kind, car) && m.Last.Ending == "" {
		return max(score, m.P.LullScore)
	}
	return score
}
