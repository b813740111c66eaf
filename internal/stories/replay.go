package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/chance"
	"github.com/director/director/internal/schedule"
	"github.com/director/director/internal/sight"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// replay pays what is owed: each incident, each unseen pass near the front, and a photo finish. The
// debts are the journal less the history, so they need no state. Up to reelSec of them run together.
type replay struct{}

func (replay) traits() Traits { return Traits{Kind: sequence.StoryReplay, Once: true, Away: true} }

const (
	// A replay runs on for afterSec past its last moment, and lasts longestSec at most.
	afterSec, longestSec = 3.5, 18
	// owedPlaces is the lowest place in a class for which a pass is owed.
	owedPlaces = 10
)

// A clip is one replay: its story, and the events that it pays for.
type clip struct {
	sequence.Story
	events []*phase.Event
}

// canHold reports whether a clip's camera has a later event in its picture, soon enough.
func (c *clip) canHold(e *phase.Event) bool {
	return sight.Shows(c.Subject(), e) && e.Time+afterSec-ReplayStart(&c.Story) <= longestSec
}

// isMajor reports whether a clip is replayed even when the viewer has had many: it holds more than others' passes behind the podium.
func (m *Board) isMajor(c *clip) bool {
	return slices.ContainsFunc(c.events, func(e *phase.Event) bool {
		return e.Kind != phase.EventPass || e.Place <= 3 || m.IsFeatured(e.Car) || m.IsFeatured(e.Other)
	})
}

// explainsCaution reports whether a clip holds the cause of the caution that is out.
func (m *Board) explainsCaution(c *clip) bool {
	return m.Phase == phase.Caution && slices.Contains(c.events, m.cause())
}

// ReplayStart is the session time at which a story's replay begins.
func ReplayStart(s *sequence.Story) float64 {
	runUpSec := 5.0
	switch s.Event {
	case phase.EventPass, phase.EventStart:
		runUpSec = 3.2
	case phase.EventIncident, phase.EventPitStop:
		// These are dated from their end.
		runUpSec = 6
	}
	return max(0, s.Time-runUpSec)
}

func (replay) offer(m *Board) {
	if !m.Rig.Serves(sequence.IntentReplay) || m.Last == nil || m.Shot.Replay() && len(m.Last.Story.Then) == 0 {
		return
	}
	clips := m.clips()
	if rest := m.Last.Story.Then; len(rest) > 0 && m.Last.Ending != sequence.Overridden {
		// The commentators have been told when the reel ends.
		if clips = slices.DeleteFunc(clips, func(c clip) bool { return !slices.Contains(rest, c.Time) }); len(clips) > 0 {
			m.addReel(clips, passPoints)
		}
		return
	}
	if m.Race.Flags.Checkered && slices.ContainsFunc(m.Race.Cars, func(c phase.Car) bool {
		return c.Place() == 1 && c.Status == phase.Finished && !c.Away && !m.celebrated(&c)
	}) {
		// Each winner has the camera before anything but the finish itself is looked back on.
		clips = slices.DeleteFunc(clips, func(c clip) bool { return c.Event != phase.EventFinish })
	}
	if len(clips) > 0 && m.roomForReplays() <= 0 {
		clips = slices.DeleteFunc(clips, func(c clip) bool { return !m.isMajor(&c) })
	}
	if m.Shot.Replay() || len(clips) == 0 {
		return
	}
	slices.SortStableFunc(clips, func(a, b clip) int {
		return cmp.Or(cmp.Compare(oneIf(m.explainsCaution(&b)), oneIf(m.explainsCaution(&a))), cmp.Compare(b.Score, a.Score))
	})
	reel, seconds := clips[:1], clips[0].Seconds
	for len(reel) < len(clips) && seconds+clips[len(reel)].Seconds <= reelSec {
		reel, seconds = clips[:len(reel)+1], seconds+clips[len(reel)].Seconds
	}
	if m.canLeaveFor(seconds + float64(len(reel)+1)*m.Rig.SeekSec) {
		m.addReel(reel, 0)
	}
}

// addReel offers clips in the order of the race, but a caution's cause first. The first stands for them all, and the rest are listed as waiting.
func (m *Board) addReel(reel []clip, promised float64) {
	slices.SortStableFunc(reel, func(a, b clip) int {
		return cmp.Or(cmp.Compare(oneIf(m.explainsCaution(&b)), oneIf(m.explainsCaution(&a))), cmp.Compare(a.Time, b.Time))
	})
	jump, _ := costs(m.Style)
	first, seconds := reel[0].Story, reel[0].Seconds+2*m.Rig.SeekSec
	for _, c := range reel[1:] {
		first.Then, first.Score, seconds = append(first.Then, c.Time), first.Score+c.Score-jump, seconds+c.Seconds+m.Rig.SeekSec
	}
	first.Score = max(first.Score, reel[0].Score) + promised
	from := 0.0
	if promised == 0 {
		// Any fight may come to a pass meanwhile, and not only the one that the camera would be on.
		for _, hope := range m.hopes {
			first.Score -= hope * seconds / chance.WithinSec * (1 + oneIf(m.AheadSec > 0)) / 3
		}
	}
	if promised > 0 && m.Last.Ending == "" {
		from = m.leftSec()
	}
	m.offers = append(m.offers, offer{Story: first, timing: schedule.Movable, from: from, until: from + seconds})
}

// Reel returns the stories of the replays that are to follow one.
func (m *Board) Reel(s *sequence.Story) (stories []sequence.Story) {
	for _, c := range m.clips() {
		if slices.Contains(s.Then, c.Time) {
			stories = append(stories, c.Story)
		}
	}
	return stories
}

// clips lists what is owed, oldest first. Events that one camera can show in one go share a clip.
func (m *Board) clips() (clips []clip) {
	// A debt begins at freshShare of its worth, and gains all of it in each ripeSec. So it waits for a lull, but not for long.
	const freshShare, ripeSec = 0.25, 90
	var owed []*phase.Event
	for e := range m.Race.Recent(owedSec) {
		if m.isOwed(e) {
			owed = append(owed, e)
		}
	}
	slices.SortStableFunc(owed, func(a, b *phase.Event) int { return cmp.Compare(a.Time, b.Time) })
	for _, e := range owed {
		at := slices.IndexFunc(clips, func(c clip) bool { return c.canHold(e) })
		if at < 0 {
			at, clips = len(clips), append(clips, clip{Story: m.replayOf(e)})
		}
		c := &clips[at]
		if c.Event == phase.EventIncident && e.Kind == c.Event && len(c.Cars) == 1 && e.Car != c.Subject() {
			c.Cars = append(c.Cars, e.Car)
		}
		c.events = append(c.events, e)
	}
	for i := range clips {
		c := &clips[i]
		// It must end as things now stand, so it runs on through a reply that the viewer has seen, or else stops short.
		reply := m.seenReply(c.events[len(c.events)-1])
		if reply != nil && c.canHold(reply) {
			c.events = append(c.events, reply)
		}
		for reply != nil && len(c.events) > 0 && m.seenReply(c.events[len(c.events)-1]) != nil {
			c.events = c.events[:len(c.events)-1]
		}
		for _, e := range c.events {
			c.Seconds = e.Time + afterSec - ReplayStart(&c.Story)
			c.Score += passPoints * min(1, m.Race.Session.Worth(e)) * (freshShare + (m.Now-e.Time)/ripeSec)
		}
	}
	// A clip waits until the timing would have noted a reply to its last pass.
	return slices.DeleteFunc(clips, func(c clip) bool { return len(c.events) == 0 || ReplayStart(&c.Story)+c.Seconds > m.Now-payOffSec/2 })
}

// replayOf is the story that replays an event. What happened off the line is shown as part of the start.
func (m *Board) replayOf(e *phase.Event) sequence.Story {
	s := sequence.Story{Kind: sequence.StoryReplay, Cars: e.Cars(), Event: e.Kind, Time: e.Time, Place: e.Place}
	if start := m.Race.Last(phase.EventStart, "", m.Now-e.Time+longestSec-2*afterSec); start != nil && start.Time < e.Time {
		s.Event, s.Time = start.Kind, start.Time+float64(e.ID)/1e6
	}
	if next := m.Car(e.Car); e.Kind == phase.EventFinish {
		s.Cars = []string{e.Car, m.closeBehind(next).Number}
	}
	return s
}

// isOwed reports whether an event has yet to get the replay that it is due.
func (m *Board) isOwed(e *phase.Event) bool {
	// Incidents in the first learningSec of a broadcast are doubtful, since the timing has yet to learn the track.
	const learningSec = 12
	switch since := e.Time - m.History[0].Start; {
	case e.Kind != phase.EventPass && e.Kind != phase.EventIncident && e.Kind != phase.EventFinish, since < 0:
		return false
	case e.Kind == phase.EventPass && e.Place > owedPlaces && !m.IsFeatured(e.Car) && !m.IsFeatured(e.Other), m.Car(e.Car) == nil:
		return false
	case e.Kind == phase.EventFinish:
		return e.Place <= 3 && m.closeBehind(m.Car(e.Car)) != nil && !m.wasReplayed(e)
	case e.Kind == phase.EventIncident:
		return since >= learningSec && !m.wasReplayed(e)
	}
	return !sight.Recorded(m.History, e) && !m.wasReplayed(e) && !m.wasGift(e)
}

// closeBehind returns the car that a finisher beat in a photo finish, or nil.
func (m *Board) closeBehind(car *phase.Car) *phase.Car {
	const photoSec = 0.3
	for i := range m.Race.Cars {
		if next := &m.Race.Cars[i]; next.Class == car.Class && next.Place() == car.Place()+1 && next.Status == phase.Finished &&
			next.Laps == car.Laps && next.ClassGapSec < photoSec && next.Penalty == "" {
			return next
		}
	}
	return nil
}

// wasGift reports whether a place changed hands around a visit to the pits, because the other car was in trouble, or only for a moment.
func (m *Board) wasGift(pass *phase.Event) bool {
	const nearSec = 8
	for e := range m.Race.Recent(m.Now - pass.Time + nearSec) {
		pits := e.Kind == phase.EventPitEntry || e.Kind == phase.EventPitExit
		answered := e.Kind == phase.EventPass && e.Car == pass.Other && e.Other == pass.Car && math.Abs(e.Time-pass.Time) < payOffSec/2
		if answered || math.Abs(e.Time-pass.Time) < nearSec && (pits && pass.Involves(e.Car) || e.Kind == phase.EventIncident && e.Car == pass.Other) {
			return true
		}
	}
	return false
}

// wasReplayed reports whether a replay has run through an event, or the operator has cut one of it off.
func (m *Board) wasReplayed(e *phase.Event) bool {
	for i := len(m.History) - 1; i >= 0 && m.History[i].Start > e.Time; i-- {
		a := &m.History[i]
		if a.Story.Kind != sequence.StoryReplay || !sight.Shows(a.Story.Subject(), e) || ReplayStart(&a.Story) > e.Time {
			continue
		}
		ranSec := a.End - a.Start
		if a.Ending != sequence.Interrupted {
			ranSec = cmp.Or(a.Story.Seconds, longestSec/2)
		}
		if ReplayStart(&a.Story)+ranSec > e.Time+1 {
			return true
		}
	}
	return false
}

// seenReply returns the latest pass that the viewer has seen undo one, or nil.
func (m *Board) seenReply(pass *phase.Event) *phase.Event {
	if pass.Kind != phase.EventPass {
		return nil
	}
	for e := range m.Race.Recent(m.Now - pass.Time) {
		if e.Kind == phase.EventPass && e.Car == pass.Other && e.Other == pass.Car && sight.Recorded(m.History, e) {
			return e
		}
	}
	return nil
}

// roomForReplays is the seconds of replay that the viewer can still take. The share is
// doubled when nobody is racing, and halved in a broadcast that is about its featured drivers.
func (m *Board) roomForReplays() float64 {
	const spanSec, share = 600, 0.13
	room := spanSec * share * (1 + oneIf(!m.racing() || m.Race.Stage.Flagged())) / (1 + oneIf(len(m.Featured) > 0))
	for i := len(m.History) - 1; i >= 0 && m.Now-m.EndOf(&m.History[i]) < spanSec; i-- {
		if a := &m.History[i]; a.Story.Kind == sequence.StoryReplay {
			room -= m.EndOf(a) - a.Start
		}
	}
	return room
}

// EventOf returns the journal's entry for the event that a story tells of, or as much of it as the story holds.
func (m *Board) EventOf(s *sequence.Story) *phase.Event {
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

func (replay) explain(m *Board, s *sequence.Story, _ *phase.Car) string {
	return "Replay: " + m.Speaker().Caption(m.EventOf(s))
}

func (replay) cue(m *Board, s *sequence.Story, _ *phase.Car) words.Cue {
	cue, e := words.About("replay-other", s.Cars...), m.EventOf(s)
	if cue.Drivers = []string{e.Driver, e.OtherDriver}; s.Event == phase.EventPass || s.Event == phase.EventIncident || s.Event == phase.EventStart {
		cue.Topic = "replay-" + string(s.Event)
	}
	return cue
}
