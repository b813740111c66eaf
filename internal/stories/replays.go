package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// replayScore is the worth of a missed pass for the lead: more than a quiet fight, less than a likely pass.
	replayScore = 40
	// replayBudget is the share of recent airtime at which replays stop.
	replayBudget = 0.12
	// replayGapSec of live racing lie between two replays.
	replayGapSec = 15
)

const (
	// A replay starts this long before a pass, or before a car had slowed to a crawl.
	passRunUpSec, incidentRunUpSec = 3.2, 6
	// replayClearSec must remain before a restart or the finish.
	replayClearSec = 40
	// inFrameM is how near a camera's car must be to something for the viewer to see it.
	inFrameM = 20
	// One replay shows events that are within sameMomentSec.
	sameMomentSec = 2
)

// ReplayStart is the session time at which a story's replay begins.
func ReplayStart(s sequence.Story) float64 {
	if s.Event == phase.EventIncident {
		return s.Time - incidentRunUpSec
	}
	return s.Time - passRunUpSec
}

// addReplays queues what the viewer missed. The queue is the race's events less the history, so it needs no state.
func (m *Ranking) addReplays() {
	if !m.Rig.Serves(sequence.IntentReplay) || len(m.History) == 0 || !m.roomForReplay() {
		return
	}
	halfLifeSec := 120.0
	if m.Phase == phase.Caution {
		halfLifeSec = 600
	}
	for _, e := range m.Race.Events {
		age := m.Now - e.Time
		if e.Kind != phase.EventPass && e.Kind != phase.EventIncident || age < 6 || e.Time < m.History[0].Start {
			continue
		}
		score := replayScore * stake(e.Place) * math.Exp2(-age/halfLifeSec)
		if e.Kind == phase.EventIncident {
			score += replayScore * 0.6 * math.Exp2(-age/halfLifeSec)
			e.Other = cmp.Or(e.Other, m.collectedBy(e))
		}
		if score > 1 && m.Car(e.Car) != nil && !m.wasShown(e) {
			story := m.add(sequence.StoryReplay, score, incidentCars(e)...)
			story.Event, story.Time = e.Kind, e.Time
		}
	}
}

// collectedBy names a car that ran into an incident just after it began.
func (m *Ranking) collectedBy(incident phase.Event) string {
	for _, e := range m.Race.Events {
		if e.Kind == phase.EventIncident && e.Other == incident.Car && math.Abs(e.Time-incident.Time) < sameMomentSec {
			return e.Car
		}
	}
	return ""
}

func (m *Ranking) roomForReplay() bool {
	race := m.Race
	if m.Phase == phase.PreGreen || m.CautionIsNews() || m.MomentIsNear() {
		return false
	}
	var replaySec float64
	for i := len(m.History) - 1; i >= 0; i-- {
		a := &m.History[i]
		ago := m.Now - m.EndOf(a)
		if ago > 300 {
			break
		}
		if a.Story.Kind == sequence.StoryReplay {
			replaySec += m.EndOf(a) - a.Start
			if ago < replayGapSec && (!race.Neutralised() || ago < 6) {
				return false
			}
		}
	}
	budget := replayBudget * max(120, min(300, m.Now-m.History[0].Start))
	if race.Neutralised() {
		budget *= 1.5
	}
	return replaySec < budget
}

// MomentIsNear reports whether a restart or a class winner could come before a replay ends.
func (m *Ranking) MomentIsNear() bool {
	if front := m.FirstRunning(); front != nil && m.Phase == phase.Caution {
		if m.greenIsNear(front) || m.Race.Flags.OneToGreen && front.ToLineSec < replayClearSec {
			return true
		}
	}
	return slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool {
		return c.FinalLap && c.Place() <= 3 && c.ToLineSec < replayClearSec
	})
}

// wasShown reports whether the viewer saw an event from its cause to its end, or was given a replay of it.
func (m *Ranking) wasShown(e phase.Event) bool {
	from, to := e.Time-1, e.Time+1
	if e.Kind == phase.EventIncident {
		from = e.Time - 2.5
	}
	live := false
	for i := len(m.History) - 1; i >= 0; i-- {
		a := &m.History[i]
		end := m.EndOf(a)
		if end <= from {
			break
		}
		involved := slices.Contains(a.Story.Cars, e.Car) || e.Other != "" && slices.Contains(a.Story.Cars, e.Other)
		switch {
		case a.Story.Kind == sequence.StoryReplay && involved && math.Abs(a.Story.Time-e.Time) < sameMomentSec:
			return true
		case a.Start >= to:
		case a.Story.Kind == sequence.StoryReplay || !involved:
			return false
		default:
			// The cause of a caution is replayed even to those who saw it.
			live = e.Kind != phase.EventIncident || m.Phase != phase.Caution
		}
	}
	return live
}
