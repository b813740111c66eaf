package reflex

import (
	"slices"

	"github.com/director/director/internal/stories"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// An Action is what to do about the sequence on air.
type Action int

// The actions.
const (
	// Keep lets it play on.
	Keep Action = iota
	// Extend stops its clock, so that the shot on air stays.
	Extend
	// Leave ends it for the Verdict's Story.
	Leave
)

// A Verdict is the reflex's answer.
type Verdict struct {
	Action Action
	Story  sequence.Story
	Reason string
}

const (
	// A story must be worth margin times the one on air, and marginScore more, to take the camera.
	margin, marginScore = 1.2, 3
	// nearMargin is enough for a story within nearM, since the viewer stays in the same place.
	nearMargin = 1.05
	// The margin starts youngBoost times higher, and takes settleSec to fall.
	youngBoost = 1.2
)

const (
	// A shot needs minShotSec to be read, and a story minStorySec to be understood.
	minShotSec, minStorySec = 2.1, stories.MinStorySec
	nearM, settleSec        = stories.NearM, stories.SettleSec
	// urgentScore is a fight with a pass in sight.
	urgentScore = 10
	spinWaitSec = 2
	// maxHoldSec ends a shot however long two cars stay side by side.
	maxHoldSec = 22
)

type judge struct{ *stories.Ranking }

// Judge judges the sequence on air, which is the last of r.History. It is cheap
// enough to call several times a second. A new caution outranks every hold.
// Otherwise it never leaves in mid-pass, too soon after a cut, or during a hold
// that the Style demands.
func Judge(r *stories.Ranking) Verdict {
	m := judge{r}
	if m.Last == nil || len(m.Stories) == 0 {
		return Verdict{}
	}
	best, shot := m.Stories[0], m.Shot()
	if m.CautionIsNews() && best.Must && (m.Race.Flags.Caution || m.Race.Flags.Red) {
		return Verdict{Leave, best, "the caution is out"}
	}
	current, alive := m.current()
	next, why := m.challenger(current, alive)
	if why == "" && !m.stillSuits() {
		next, why = current, "the shot no longer suits the car"
		if !alive {
			next = best
		}
	}
	car := m.Car(shot.Car)
	if why != "" && !shot.Replay() && car != nil && car.Status == phase.Gone && m.Now-shot.Time >= minShotSec {
		return Verdict{Leave, next, "the car has gone"}
	}
	midPass := m.midPass()
	switch {
	case why != "" && m.mayLeaveFor(next, midPass):
		return Verdict{Leave, next, why}
	case m.Now-shot.Time > maxHoldSec || shot.Car == "" || shot.Replay():
		return Verdict{}
	case midPass:
		return Verdict{Extend, current, "a pass is under way"}
	case why != "":
		// A cut now would only put off the one that is due.
		return Verdict{Extend, next, why}
	case current.Kind == sequence.StoryVictory && current.Must:
		return Verdict{Extend, current, "the winner is at the line"}
	}
	return Verdict{}
}

// current returns the story on air as it stands now.
func (m judge) current() (story sequence.Story, alive bool) {
	told := m.Last.Story
	if at := slices.IndexFunc(m.Stories, func(s sequence.Story) bool { return stories.Same(s, told) }); at >= 0 {
		return m.Stories[at], true
	}
	told.Must = false
	switch car := m.Car(m.Shot().CameraCar); {
	case told.Kind == sequence.StoryReplay:
		return told, !m.MomentIsNear()
	case car == nil:
		return told, m.Shot().CameraCar == ""
	case !car.Status.Watchable() || told.Kind == sequence.StoryPit || m.Last.Phase != m.Phase && m.Last.Phase == phase.Caution:
		told.Score = 0
		return told, false
	case told.Kind == sequence.StoryIncident || told.Kind != "" && car.Status.InPits() && !m.Last.Story.Must:
		told.Score = 0
		return told, m.Last.By == sequence.ByModel && car.Status.Running()
	}
	if told.Kind == sequence.StoryBattle && len(m.Fights) > 0 && m.Now-m.Last.Start > minStorySec {
		return told, false
	}
	// A moving car is still a picture, though not much of one.
	told.Score = 1
	return told, true
}

// challenger returns the story that should take the camera, and why; the reason is empty when none should.
func (m judge) challenger(current sequence.Story, alive bool) (sequence.Story, string) {
	best := m.Stories[0]
	switch {
	case stories.Same(best, current):
		if best.Kind != m.Last.Story.Kind && (best.Kind == sequence.StoryPass || best.Kind == sequence.StoryRivals) {
			return best, "the story has moved on"
		}
		if (best.Kind == sequence.StoryStart || best.Kind == sequence.StoryRestart) && !m.runs(m.Last.Story.Subject()) {
			return best, "the car on air has not got away"
		}
		return best, ""
	case best.Must && (!current.Must || best.Score > current.Score*1.1):
		return best, "it must be shown"
	case !alive:
		return best, "the story is over"
	case current.Must:
		// Only a crash takes the camera from the start, and nothing takes it from a winner.
		if at := slices.IndexFunc(m.Stories, func(s sequence.Story) bool { return s.Kind == sequence.StoryIncident }); at >= 0 &&
			current.Event != "" && m.Now-current.Time > minStorySec && m.Stories[at].Score > stories.IncidentScore {
			return m.Stories[at], "a car is in trouble"
		}
		return best, ""
	}
	youth := 1 + (youngBoost-1)*max(0, 1-m.PlaceSec()/settleSec)
	for _, s := range m.Stories {
		if stories.Same(s, current) || s.Score <= current.Score {
			break
		}
		if stories.Quiet(s.Kind) && s.Kind != sequence.StoryFeatured {
			// It will keep until the sequence ends.
			continue
		}
		if s.Score > (current.Score*margin+marginScore)*youth {
			return s, "a bigger story"
		}
		if m.Near(s) && s.Score > current.Score*nearMargin+marginScore*0.75 {
			return s, "a bigger story close by"
		}
	}
	return best, ""
}

func (m judge) runs(number string) bool {
	front := m.FirstRunning()
	car := m.Car(number)
	return car != nil && car.Status.Running() && (front == nil || car.Speed > 0.5 || front.Speed < 8)
}

// midPass reports whether the two cars on air are side by side, or known to be about to change places.
func (m judge) midPass() bool {
	told := m.Last.Story
	if !stories.Pairing(told) {
		return false
	}
	for _, e := range m.Ahead {
		if wait := e.Time - m.Now; e.Kind == phase.EventPass && wait > -stories.PassClearSec && wait < 2*stories.PassLeadSec && m.OnAir([]string{e.Car, e.Other}) {
			return true
		}
	}
	b := m.Fight(told.Cars)
	return b != nil && m.AheadSec == 0 && (b.Swapped || b.GapSec < stories.OverlapSec && b.Closing > 0)
}

func (m judge) mayLeaveFor(next sequence.Story, midPass bool) bool {
	shot := m.Shot()
	held := m.Now - shot.Time
	if held < max(minShotSec, float64(m.Style.TransitionMs)/1000) {
		return false
	}
	if car := m.Car(next.Subject()); next.Must && car != nil && car.FinalLap && car.ToLineSec < 4 {
		return true
	}
	if next.Must && next.Event != "" {
		// The green flag does not wait.
		return true
	}
	if shot.Replay() && !next.Must && shot.Showing(m.Now) < m.Last.Story.Time+1.3 && m.Now-m.Last.Start < 8 {
		return false
	}
	if next.Kind == sequence.StoryIncident && m.Last.Story.Kind != sequence.StoryIncident && !m.styleHolds(held) {
		// A spin is over in seconds, so it cannot wait long for a pass or a young story.
		return !midPass && m.PlaceSec() >= minStorySec || m.Now-next.Time > spinWaitSec
	}
	if midPass && held < maxHoldSec {
		return false
	}
	// Words stay with their picture, unless a pass is about to be missed.
	if m.Now < m.Last.Start+words.SpeakingSec(m.Last.Spoken) && !next.Must && (next.Kind == sequence.StoryReplay || next.Score < urgentScore) {
		return false
	}
	return (m.Near(next) || m.PlaceSec() >= minStorySec) && (next.Must || !m.styleHolds(held))
}

// styleHolds reports whether the shot on air is within a hold that the Style demands.
func (m judge) styleHolds(heldSec float64) bool {
	if car := m.Car(m.Shot().Car); m.Shot().Replay() || car != nil && car.Status == phase.Parked && m.Last.Story.Kind != sequence.StoryIncident {
		return false
	}
	opening := m.Style.Opening(m.Last.Story.Kind, m.Last.Phase)
	holdMs := opening.MinHoldMs
	if len(m.Last.Shots) <= 1 {
		before := sequence.Gate{History: m.History[:len(m.History)-1]}
		if before.Opens(opening) {
			holdMs = max(holdMs, opening.HoldMs)
		}
		if m.Last.Story.Kind == sequence.StoryIncident && m.IsFeatured(m.Last.Story.Subject()) {
			holdMs = max(holdMs, m.Style.ReactionHoldMs)
		}
	}
	if car := m.Car(m.Shot().Car); car != nil && car.Status == phase.Parked && car.StatusSec > 5 {
		return false
	}
	return heldSec*1000 < float64(holdMs)
}

// stillSuits reports whether the shot on air, and each still to come, suits its car as things now stand.
func (m judge) stillSuits() bool {
	gate, shot := m.Gate(m.Last.Story, sequence.DurationRange{}), m.Shot()
	steps := m.Last.Sequence.Steps
	waits := 0
	for i, step := range steps {
		if step.Intent != sequence.IntentWait {
			if waits >= len(m.Last.Shots) && step.Picture() {
				shot = shot.After(m.Now, &m.Rig, steps[i])
			}
			continue
		}
		if waits++; waits >= len(m.Last.Shots) && !gate.Suits(shot) {
			return false
		}
	}
	return true
}

// Review reports why a decision that was made a while ago should not go on air now, or "" if it should.
func Review(m *stories.Ranking, d sequence.Decision) string {
	offered := m.Stories
	if len(offered) > 0 && offered[0].Must && !stories.Same(offered[0], d.Story) && d.Story.Kind != "" {
		return "something that must be shown has come up"
	}
	if (d.Phase == phase.Caution) != (m.Phase == phase.Caution) && d.Phase != "" {
		return "the flag has changed"
	}
	if d.Story.Kind == sequence.StoryReplay {
		if m.MomentIsNear() {
			return "there is no longer time for a replay"
		}
		return ""
	}
	for _, step := range d.Sequence.Steps {
		if car := m.Car(step.Payload.Text("carNum")); step.Intent == sequence.IntentShowLiveCam && car != nil && !car.Status.Watchable() &&
			slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool { return c.Status.Watchable() }) {
			return "car " + car.Number + " is no longer running"
		}
	}
	switch d.Story.Kind {
	case sequence.StoryBattle, sequence.StoryPit, sequence.StoryIncident:
		if !slices.ContainsFunc(offered, func(s sequence.Story) bool { return stories.Same(s, d.Story) }) {
			return "the story is over"
		}
	}
	return ""
}
