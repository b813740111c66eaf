package executor

import (
	"slices"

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
	youngBoost, settleSec = 1.2, 10
	// At the end of a sequence, stayMargin and stayScore favour carrying on.
	stayMargin, stayScore = 1.3, 1.5
)

const (
	// A shot needs minShotSec to be read, and a story minStorySec to be understood.
	minShotSec, minStorySec = 2.1, 4.3
	nearM                   = 100
	// urgentScore is a fight with a pass in sight.
	urgentScore = 10
	spinWaitSec = 2
	// maxHoldSec ends a shot however long two cars stay side by side.
	maxHoldSec = 22
)

// Reflex judges the sequence on air, which is the last of r.History. It is cheap
// enough to call several times a second. A new caution outranks every hold.
// Otherwise it never leaves in mid-pass, too soon after a cut, or during a hold
// that the Style demands.
func Reflex(r Request) Verdict {
	m := look(&r)
	if m.last == nil || len(m.rank()) == 0 {
		return Verdict{}
	}
	best, shot := m.stories[0], m.shot()
	if m.cautionIsNews() && best.Must && (m.race.Flags.Caution || m.race.Flags.Red) {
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
	car := m.car(shot.Car)
	if why != "" && !shot.Replay() && car != nil && car.Status == phase.Gone && m.now-shot.Time >= minShotSec {
		return Verdict{Leave, next, "the car has gone"}
	}
	midPass := m.midPass()
	switch {
	case why != "" && m.mayLeaveFor(next, midPass):
		return Verdict{Leave, next, why}
	case m.now-shot.Time > maxHoldSec || shot.Car == "" || shot.Replay():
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
func (m *moment) current() (story sequence.Story, alive bool) {
	told := m.last.Story
	if at := slices.IndexFunc(m.stories, func(s sequence.Story) bool { return same(s, told) }); at >= 0 {
		return m.stories[at], true
	}
	told.Must = false
	switch car := m.car(m.shot().CameraCar); {
	case told.Kind == sequence.StoryReplay:
		return told, !m.momentIsNear()
	case car == nil:
		return told, m.shot().CameraCar == ""
	case !car.Status.Watchable() || told.Kind == sequence.StoryPit || m.last.Phase != m.phase && m.last.Phase == phase.Caution:
		told.Score = 0
		return told, false
	case told.Kind == sequence.StoryIncident || told.Kind != "" && car.Status.InPits() && !m.last.Story.Must:
		told.Score = 0
		return told, m.last.By == sequence.ByModel && car.Status.Running()
	}
	if told.Kind == sequence.StoryBattle && len(m.fights) > 0 && m.now-m.last.Start > minStorySec {
		return told, false
	}
	// A moving car is still a picture, though not much of one.
	told.Score = 1
	return told, true
}

// challenger returns the story that should take the camera, and why; the reason is empty when none should.
func (m *moment) challenger(current sequence.Story, alive bool) (sequence.Story, string) {
	best := m.stories[0]
	switch {
	case same(best, current):
		if best.Kind != m.last.Story.Kind && (best.Kind == sequence.StoryPass || best.Kind == sequence.StoryRivals) {
			return best, "the story has moved on"
		}
		if (best.Kind == sequence.StoryStart || best.Kind == sequence.StoryRestart) && !m.runs(m.last.Story.Subject()) {
			return best, "the car on air has not got away"
		}
		return best, ""
	case best.Must && (!current.Must || best.Score > current.Score*1.1):
		return best, "it must be shown"
	case !alive:
		return best, "the story is over"
	case current.Must:
		// Only a crash takes the camera from the start, and nothing takes it from a winner.
		if at := slices.IndexFunc(m.stories, func(s sequence.Story) bool { return s.Kind == sequence.StoryIncident }); at >= 0 &&
			current.Event != "" && m.now-current.Time > minStorySec && m.stories[at].Score > incidentScore {
			return m.stories[at], "a car is in trouble"
		}
		return best, ""
	}
	youth := 1 + (youngBoost-1)*max(0, 1-m.placeSec()/settleSec)
	for _, s := range m.stories {
		if same(s, current) || s.Score <= current.Score {
			break
		}
		if quiet(s.Kind) && s.Kind != sequence.StoryFeatured {
			// It will keep until the sequence ends.
			continue
		}
		if s.Score > (current.Score*margin+marginScore)*youth {
			return s, "a bigger story"
		}
		if m.near(s) && s.Score > current.Score*nearMargin+marginScore*0.75 {
			return s, "a bigger story close by"
		}
	}
	return best, ""
}

func (m *moment) runs(number string) bool {
	front := m.firstRunning()
	car := m.car(number)
	return car != nil && car.Status.Running() && (front == nil || car.Speed > 0.5 || front.Speed < 8)
}

// near reports whether a story is in the part of the track that is on screen.
func (m *moment) near(s sequence.Story) bool {
	shot := m.shot()
	return s.Kind != sequence.StoryReplay && !shot.Replay() && m.metresApart(shot.Car, s.Subject()) < nearM
}

// placeSec is how long the viewer has been in this part of the track.
func (m *moment) placeSec() float64 {
	since := m.last.Start
	for i := len(m.History) - 1; i > 0 && m.now-since < settleSec; i-- {
		a, before := m.History[i].Story, m.History[i-1].Story
		if a.Kind == sequence.StoryReplay || before.Kind == sequence.StoryReplay || before.Kind == sequence.StoryScenic ||
			a.Kind == sequence.StoryScenic || m.metresApart(a.Subject(), before.Subject()) > nearM/2 {
			break
		}
		since = m.History[i-1].Start
	}
	return m.now - since
}

// midPass reports whether the two cars on air are side by side, or known to be about to change places.
func (m *moment) midPass() bool {
	told := m.last.Story
	if !pairing(told) {
		return false
	}
	for _, e := range m.Ahead {
		if wait := e.Time - m.now; e.Kind == phase.EventPass && wait > -passClearSec && wait < 2*passLeadSec && m.onAir([]string{e.Car, e.Other}) {
			return true
		}
	}
	b := m.fight(told.Cars)
	return b != nil && m.AheadSec == 0 && (b.Swapped || b.GapSec < overlapSec && b.Closing > 0)
}

func (m *moment) mayLeaveFor(next sequence.Story, midPass bool) bool {
	shot := m.shot()
	held := m.now - shot.Time
	if held < max(minShotSec, float64(m.style.TransitionMs)/1000) {
		return false
	}
	if car := m.car(next.Subject()); next.Must && car != nil && car.FinalLap && car.ToLineSec < 4 {
		return true
	}
	if next.Must && next.Event != "" {
		// The green flag does not wait.
		return true
	}
	if shot.Replay() && !next.Must && shot.Showing(m.now) < m.last.Story.Time+1.3 && m.now-m.last.Start < 8 {
		return false
	}
	if next.Kind == sequence.StoryIncident && m.last.Story.Kind != sequence.StoryIncident && !m.styleHolds(held) {
		// A spin is over in seconds, so it cannot wait long for a pass or a young story.
		return !midPass && m.placeSec() >= minStorySec || m.now-next.Time > spinWaitSec
	}
	if midPass && held < maxHoldSec {
		return false
	}
	// Words stay with their picture, unless a pass is about to be missed.
	if m.now < m.last.Start+speakingSec(m.last.Spoken) && !next.Must && (next.Kind == sequence.StoryReplay || next.Score < urgentScore) {
		return false
	}
	return (m.near(next) || m.placeSec() >= minStorySec) && (next.Must || !m.styleHolds(held))
}

// styleHolds reports whether the shot on air is within a hold that the Style demands.
func (m *moment) styleHolds(heldSec float64) bool {
	if car := m.car(m.shot().Car); m.shot().Replay() || car != nil && car.Status == phase.Parked && m.last.Story.Kind != sequence.StoryIncident {
		return false
	}
	opening := m.style.Opening(m.last.Story.Kind, m.last.Phase)
	holdMs := opening.MinHoldMs
	if len(m.last.Shots) <= 1 {
		before := sequence.Gate{History: m.History[:len(m.History)-1]}
		if before.Opens(opening) {
			holdMs = max(holdMs, opening.HoldMs)
		}
		if m.last.Story.Kind == sequence.StoryIncident && m.isFeatured(m.last.Story.Subject()) {
			holdMs = max(holdMs, m.style.ReactionHoldMs)
		}
	}
	if car := m.car(m.shot().Car); car != nil && car.Status == phase.Parked && car.StatusSec > 5 {
		return false
	}
	return heldSec*1000 < float64(holdMs)
}

// stillSuits reports whether the shot on air, and each still to come, suits its car as things now stand.
func (m *moment) stillSuits() bool {
	gate, shot := m.Gate(m.last.Story, sequence.DurationRange{}), m.shot()
	steps := m.last.Sequence.Steps
	waits := 0
	for i, step := range steps {
		if step.Intent != sequence.IntentWait {
			if waits >= len(m.last.Shots) && step.Picture() {
				shot = shot.After(m.now, &m.Rig, steps[i])
			}
			continue
		}
		if waits++; waits >= len(m.last.Shots) && !gate.Suits(shot) {
			return false
		}
	}
	return true
}

// Review reports why a decision that was made a while ago should not go on air now, or "" if it should.
func Review(r Request, d sequence.Decision) string {
	m := look(&r)
	stories := m.rank()
	if len(stories) > 0 && stories[0].Must && !same(stories[0], d.Story) && d.Story.Kind != "" {
		return "something that must be shown has come up"
	}
	if (d.Phase == phase.Caution) != (m.phase == phase.Caution) && d.Phase != "" {
		return "the flag has changed"
	}
	if d.Story.Kind == sequence.StoryReplay {
		if m.momentIsNear() {
			return "there is no longer time for a replay"
		}
		return ""
	}
	for _, step := range d.Sequence.Steps {
		if car := m.car(step.Payload.Text("carNum")); step.Intent == sequence.IntentShowLiveCam && car != nil && !car.Status.Watchable() &&
			slices.ContainsFunc(m.race.Cars, func(c phase.Car) bool { return c.Status.Watchable() }) {
			return "car " + car.Number + " is no longer running"
		}
	}
	switch d.Story.Kind {
	case sequence.StoryBattle, sequence.StoryPit, sequence.StoryIncident:
		if !slices.ContainsFunc(stories, func(s sequence.Story) bool { return same(s, d.Story) }) {
			return "the story is over"
		}
	}
	return ""
}
