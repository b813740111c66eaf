package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/sight"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// replay is something that mattered and that the viewer missed. The queue is the
// race's events less the history, so it needs no state. Several are shown together, as a reel.
type replay struct{}

func (replay) traits() Traits { return Traits{Kind: sequence.StoryReplay, Whole: true, Once: true} }

const (
	// replaySec is about how long one replay lasts, and settledSec how old an event must be to be replayed whole.
	replaySec, settledSec = 8, 6
	// One replay shows the events of its cars that are within sameMomentSec.
	sameMomentSec = 2
	// Incidents in the first learningSec of a broadcast are doubtful, since the timing has yet to learn the track.
	learningSec = 12
)

// ReplayStart is the session time at which a story's replay begins.
func ReplayStart(s sequence.Story) float64 {
	switch s.Event {
	case phase.EventPass:
		return s.Time - 3.2
	case phase.EventIncident, phase.EventPitStop:
		// These are dated from their end.
		return s.Time - 6
	}
	return s.Time - 5
}

func (replay) find(m *Ranking) {
	if !m.Rig.Serves(sequence.IntentReplay) || len(m.History) == 0 {
		return
	}
	room := m.roomForReplays()
	if room <= 0 {
		return
	}
	first, waiting := len(m.Stories), 0.0
	// A reel goes forward in time. After the flag there may be time for only one replay, so the best comes first.
	inOrder := !m.Race.Flags.Checkered
	for entry := range m.Race.Recent(300) {
		e := *entry
		if intoSec := e.Time - m.History[0].Start; m.Now-e.Time < settledSec || intoSec < 0 || e.Kind == phase.EventIncident && intoSec < learningSec {
			continue
		}
		if inOrder && m.Last.Story.Kind == sequence.StoryReplay && e.Time < m.Last.Story.Time {
			continue
		}
		score := m.replayWorth(&e)
		if score <= 1 || m.wasReplayed(&e) {
			continue
		}
		if e.Kind != phase.EventIncident && sight.Recorded(m.History, &e) {
			score = m.secondLookWorth(&e)
		}
		if score > 1 {
			m.addEvent(sequence.StoryReplay, score, e)
			waiting += score
		}
	}
	for i := first; i < len(m.Stories); i++ {
		s := &m.Stories[i]
		if s.Score += m.P.ReelShare * min(waiting-s.Score, 2*s.Score); m.Shot.Replay() {
			// The jumps to the tape and back are paid for already.
			s.Score *= 3
		}
		s.Score /= 1 + m.Rig.SeekSec/replaySec
	}
	replays := m.Stories[first:]
	slices.SortStableFunc(replays, func(a, b sequence.Story) int { return cmp.Compare(b.Score, a.Score) })
	if inOrder {
		reorder(replays[:min(room, len(replays))], earliestFirst)
	}
	if m.Phase == phase.Caution {
		reorder(replays, troubleFirst)
	}
}

// reorder sorts replays that are listed best first, and leaves the scores where they were, so that they air in the new order.
func reorder(replays []sequence.Story, compare func(a, b sequence.Story) int) {
	scores := make([]float64, len(replays))
	for i := range replays {
		scores[i] = replays[i].Score
	}
	slices.SortStableFunc(replays, compare)
	for i := range replays {
		replays[i].Score = scores[i]
	}
}

func earliestFirst(a, b sequence.Story) int { return cmp.Compare(a.Time, b.Time) }

// troubleFirst puts incidents before the rest, since the viewer wants to know why the field has slowed.
func troubleFirst(a, b sequence.Story) int {
	rank := func(s sequence.Story) int {
		if s.Event == phase.EventIncident {
			return 0
		}
		return 1
	}
	return rank(a) - rank(b)
}

// ReplayWaits reports whether a replay is worth more than a story, and only waits for the end of a sequence.
func (m *Ranking) ReplayWaits(s *sequence.Story) bool {
	return slices.ContainsFunc(m.Stories, func(r sequence.Story) bool {
		return r.Kind == sequence.StoryReplay && r.Score > max(s.Score, m.P.UrgentScore)
	})
}

// roomForReplays is how many replays could run now: none if the race cannot be left, or the viewer has had too many.
func (m *Ranking) roomForReplays() int {
	const spanSec, leastSpanSec, cautionGapSec = 300, 120, 12
	needSec := replaySec + 2*m.Rig.SeekSec
	if m.Phase == phase.PreGreen || m.CautionIsNews() || m.clearSec < needSec || m.TooLateToReplay() ||
		m.Race.Session.Type.IsRace() && m.Race.LeaderLap == 1 && !m.Race.Flags.Checkered && !m.Race.Flags.Red {
		return 0
	}
	if m.Phase == phase.ClosingLaps && slices.ContainsFunc(m.Fights, m.isForTheWin) {
		return 0
	}
	gapSec, budget := m.P.ReelGapSec, m.P.ReplayBudget*max(leastSpanSec, min(spanSec, m.Now-m.History[0].Start))
	if !m.racing() || m.Race.Flags.Checkered {
		gapSec, budget = cautionGapSec, 1.5*budget
	}
	var usedSec, reelSec float64
	inReel := true
	for i := len(m.History) - 1; i >= 0 && m.Now-m.EndOf(&m.History[i]) < spanSec; i-- {
		a := &m.History[i]
		if inReel = inReel && a.Story.Kind == sequence.StoryReplay; a.Story.Kind != sequence.StoryReplay {
			continue
		}
		if usedSec += m.EndOf(a) - a.Start; inReel {
			reelSec = usedSec
		} else if reelSec == 0 && m.Now-m.EndOf(a) < gapSec {
			return 0
		}
	}
	return int(math.Ceil(min(budget-usedSec, m.P.ReelSec-replaySec-reelSec) / replaySec))
}

// isForTheWin reports whether a fight is a close one for the lead of the race.
func (m *Ranking) isForTheWin(b phase.Battle) bool {
	return b.Ahead == m.Race.Cars[0].Number && b.GapSec < m.P.CloseSec/2
}

// TooLateToReplay reports whether it is the last lap, or a restart or a podium finish could come before a replay ends.
func (m *Ranking) TooLateToReplay() bool {
	if len(m.Race.Cars) == 0 || !m.Race.Session.Type.IsRace() {
		return false
	}
	front := &m.Race.Cars[0]
	lastLap := m.Race.LapsRemain == 1 || m.Race.LapsRemain == 2 && front.ToLineSec < 2*replaySec
	return lastLap && front.Status != phase.Finished || m.FlagWithin(m.P.ReelSec)
}

// FlagWithin reports whether a start, a restart or a podium finish could come within some seconds.
func (m *Ranking) FlagWithin(seconds float64) bool {
	if front := m.FirstRunning(); front != nil && (m.Phase == phase.Caution || m.Phase == phase.PreGreen) {
		if m.greenIsNear(front) || m.Race.Flags.OneToGreen && front.ToLineSec < seconds+2*m.P.RunInSec {
			return true
		}
	}
	for i := range m.Race.Cars {
		if c := &m.Race.Cars[i]; c.FinalLap && c.Place() <= 3 && c.Status.Running() && c.ToLineSec < seconds+m.P.RunInSec {
			return true
		}
	}
	return false
}

// EventOf returns the journal's entry for the event that a story tells of, or as much of it as the story holds.
func (m *Ranking) EventOf(s *sequence.Story) *phase.Event {
	e := phase.Event{Kind: s.Event, Time: s.Time, Car: s.Subject(), Place: s.Place}
	for entry := range m.Race.Recent(m.Now - s.Time + 1) {
		if entry.Kind == e.Kind && entry.Time == e.Time && entry.Car == e.Car {
			e = *entry
		}
	}
	if len(s.Cars) > 1 {
		e.Other = s.Cars[1]
	}
	return &e
}

func (replay) explain(m *Ranking, s *sequence.Story, _ *phase.Car) string {
	return "Replay: " + m.Speaker().Caption(m.EventOf(s))
}

func (replay) cue(_ *Ranking, s *sequence.Story, _ *phase.Car) words.Cue {
	if s.Event == phase.EventPass || s.Event == phase.EventIncident {
		return words.About("replay-"+string(s.Event), s.Cars...)
	}
	return words.About("replay-other", s.Cars...)
}
