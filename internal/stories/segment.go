package stories

import (
	"slices"

	"github.com/director/director/internal/schedule"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// segment is a sequence of the operator's that has fallen due. The loop brings it among the program's stories, and plays it.
type segment struct{}

func (segment) traits() Traits { return Traits{Kind: sequence.StorySegment, Once: true, Away: true} }

func (segment) offer(m *Board) {
	// It takes a lull at once. After patienceSec it is worth a pass for the lead.
	const patienceSec = 60
	for _, s := range m.CustomStories {
		if late := (m.Now - s.Time) / patienceSec; s.Kind == sequence.StorySegment && m.canLeaveFor(s.Seconds) {
			jump, _ := costs(m.Style)
			s.Score = jump + 3*lullPoints + passPoints*late*late
			m.offers = append(m.offers, offer{Story: s, timing: schedule.Movable, until: s.Seconds})
		}
	}
}

func (segment) explain(*Board, *sequence.Story, *phase.Car) string { return "A scheduled segment" }

func (segment) cue(*Board, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }

// canLeaveFor reports whether the live race can be left for some seconds: not around a green flag,
// not before a new caution is shown, not from the leader's last lap until the podium is home,
// and not from a last-lap fight for any win.
func (m *Board) canLeaveFor(seconds float64) bool {
	const openingSec = 40
	front := m.FirstRunning()
	switch race := &m.Race; {
	case !race.Session.Type.IsRace() || front == nil:
		return true
	case m.cautionIsNews(), m.racing() && (race.Last(phase.EventStart, "", openingSec) != nil || race.Last(phase.EventRestart, "", openingSec/2) != nil):
		return false
	case race.Cars[0].Status != phase.Finished && race.LapsRemain > 0 && race.Cars[0].ToLineSec+float64(race.LapsRemain-2)*m.LapSec() < seconds:
		return false
	case m.Phase == phase.PreGreen || m.Phase == phase.Caution:
		// On a pace lap the green flag comes at the line, whether or not it has been signalled.
		return !m.greenIsNear(front) && !race.Flags.OneToGreen && (race.State != phase.Pacing || front.ToLineSec >= seconds+2*runInSec)
	}
	forAWin := slices.ContainsFunc(m.Fights, func(b phase.Battle) bool { return b.Place == 1 && m.isLastFight(&b) })
	return !forAWin && !slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool {
		return c.FinalLap && c.Place() <= 3 && c.Status.Running() && c.ToLineSec < seconds+runInSec
	})
}
