package stories

import (
	"slices"

	"github.com/director/director/phase"
)

// Lull reports whether the race can be left for some seconds. The longer something has waited for one, the less quiet it need be.
func (m *Ranking) Lull(seconds, waitedSec float64) bool {
	// patienceSec of waiting lets a segment cover a story worth UrgentScore more.
	const patienceSec = 45
	if len(m.Stories) == 0 {
		return true
	}
	best, front := &m.Stories[0], &m.Race.Cars[0]
	opening := m.racing() && (m.Race.LeaderLap == 1 && !m.Race.Flags.Checkered || m.lastWithin(phase.EventRestart, m.P.StartSec) != nil)
	// The last lap begins in about this many seconds.
	lastLapSec := front.ToLineSec + float64(m.Race.LapsRemain-2)*m.Race.LapSec
	closing := m.Race.Session.Type.IsRace() && m.Phase != phase.PreGreen && !m.Race.Flags.Checkered && m.Race.LapsRemain >= 2 && lastLapSec < seconds
	// On a pace lap the green flag comes at the line, whether or not it has been signalled.
	launching := m.Race.Flags.OneToGreen || m.Race.State == phase.Pacing && front.ToLineSec < seconds+m.P.RunInSec
	return !best.Must && !best.News && best.Score <= m.P.UrgentScore*(1+waitedSec/patienceSec) &&
		m.clearSec > min(seconds, m.P.LeaderDueSec/2) && !opening && !closing && !launching && !m.TooLateToReplay() && !m.FlagWithin(seconds)
}

// RaceIsTold reports whether every podium is home, and the winner has had the camera since.
func (m *Ranking) RaceIsTold() bool {
	// Cars that are further than waitSec behind the winner are not waited for.
	const waitSec = 90
	if !m.Race.Session.Type.IsRace() || len(m.Race.Cars) == 0 || m.Race.Cars[0].Status != phase.Finished {
		return false
	}
	winner := &m.Race.Cars[0]
	coming := slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool { return c.Status.Running() && c.Place() <= 3 })
	return (!coming || winner.StatusSec > waitSec) && !m.FlagWithin(0) && (winner.Away || m.celebrated(winner) || winner.StatusSec > waitSec/3)
}
