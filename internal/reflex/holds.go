package reflex

import (
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// mayLeaveFor reports whether the picture is free to go to a story that is due.
func (m judge) mayLeaveFor(next *sequence.Story) bool {
	// A finisher within lineSec of the flag waits for nothing. A replay runs until afterSec past its moment.
	const lineSec, afterSec = 4, 2.3
	heldSec, shown, subject := m.Now-m.Shot.Time, m.Car(m.Shot.Car), m.Car(next.Subject())
	bigCrash := next.Kind == sequence.StoryIncident && next.Score > 1.5*m.P.CrashScore
	switch {
	case heldSec < max(m.P.MinShotSec, float64(m.Style.TransitionMs)/1000):
		return false
	case !m.Shot.Replay() && shown != nil && shown.Status == phase.Gone:
		return true
	case next.Must && (next.Event != "" || subject != nil && subject.FinalLap && subject.ToLineSec < lineSec):
		return true
	case m.Shot.Replay() && !next.Must && !bigCrash && m.Shot.Showing(m.Now) < m.Last.Story.Time+afterSec && m.leftSec() > 0:
		return false
	case !next.Must && (!bigCrash || m.Phase == phase.Caution) && m.styleHolds(heldSec):
		return false
	case !next.Must && !next.News && m.Last.Story.Kind == sequence.StoryLeader && m.ToldSec(&m.Last.Story) < m.P.LookSec:
		return false
	case m.Near(next):
		return m.mayMoveAlongTo(next) && (!m.MidPass() || heldSec > m.P.MaxHoldSec)
	case m.PlaceSec() < m.P.MinStorySec:
		return false
	}
	return next.Score >= m.P.OverdueScore || (!m.PayingOff() || m.LastChance(next)) && (!m.MidPass() || heldSec > m.P.MaxHoldSec)
}

// mayMoveAlongTo reports whether the camera may go to a story in the same place. That costs
// the viewer little, but the story on air must have been understood, and a pass for the lead held.
func (m judge) mayMoveAlongTo(next *sequence.Story) bool {
	switch on := &m.Last.Story; {
	case next.Must || next.Kind == sequence.StoryIncident || stories.Same(next, on):
		return true
	case on.Place == 1 && stories.Pairing(on) && m.PayingOff():
		return false
	}
	return next.Ahead || m.Now-m.Last.Start >= m.P.MinStorySec
}

// styleHolds reports whether the shot on air is within a hold that the Style demands.
func (m judge) styleHolds(heldSec float64) bool {
	// A driver's reaction is waited for until the car has stood for reactionSec.
	const reactionSec = 5
	reaction := m.Last.Story.Kind == sequence.StoryIncident
	if car := m.Car(m.Shot.Car); m.Shot.Replay() || car != nil && car.Status == phase.Parked && (!reaction || car.StatusSec > reactionSec) {
		return false
	}
	opening := m.Style.Opening(m.Last.Story.Kind, m.Last.Phase)
	holdMs := opening.MinHoldMs
	if len(m.Last.Shots) <= 1 {
		if before := (sequence.Gate{History: m.History[:len(m.History)-1]}); before.Opens(opening) {
			holdMs = max(holdMs, opening.HoldMs)
		}
		if reaction && m.IsFeatured(m.Last.Story.Subject()) {
			holdMs = max(holdMs, m.Style.ReactionHoldMs)
		}
	}
	return heldSec*1000 < float64(holdMs)
}
