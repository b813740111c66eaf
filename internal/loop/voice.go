package loop

import (
	"time"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// lineLifeSec is the age at which a line is too late to speak, and lineWaitSec the longest that one waits for the voice.
	lineLifeSec, lineWaitSec = 12, 6
	// breathSec lies between two lines.
	breathSec = 0.6
)

// voice shares one voice between the news and the lines of sequences.
type voice struct {
	announcer words.Announcer
	// freeAt is the picture time at which the last line ends.
	freeAt float64
	// waiting is a line of the run on air that found the voice busy at waitingSince. Its intent is empty when there is none.
	waiting      sequence.Step
	waitingSince float64
	script       script
}

func (m *Machine) speaker() words.Speaker {
	return words.Speaker{Race: &m.clock.race, Rig: &m.set.rig, Style: &m.set.plan.Style, Outlook: &m.clock.outlook, Earlier: m.evening.earlier()}
}

// speak uses a free voice: for a headline, else for the Executor's own line, else for the line that is waiting, else for lesser news.
func (m *Machine) speak() {
	v, r, now := &m.voice, m.air.current, m.clock.pictureTime()
	m.expireLines()
	// A line that began as the camera left would be heard over the next story.
	if r == nil || r.silent || m.air.interviewing() || m.clock.race.Settling || m.editor.leaving != nil || now < v.freeAt || !m.hasPicture() || m.set.stage.Serving(sequence.IntentAnnounce).Speaking {
		return
	}
	if m.call(words.Headline) || words.WinIsNear(&m.clock.race) || m.sayScripted(r) {
		return
	}
	if line := v.waiting; line.Intent != "" && (!r.bridge || !m.voiceIsPromised(r)) {
		if v.waiting = (sequence.Step{}); now-v.waitingSince < lineWaitSec && m.stillTrue(r) {
			m.say(line)
			return
		}
	}
	if !m.call(words.Minor) && !m.voiceIsPromised(r) && !m.lineIsComing(r) {
		_ = m.call(words.Analysis) || m.call(words.Colour)
	}
}

// lineIsComing reports whether the run on air will want the voice before a line of the analyst's would end.
func (m *Machine) lineIsComing(r *Run) bool {
	var at time.Duration
	for _, step := range m.air.onAir().Sequence.Steps {
		if at += step.Wait(); step.Intent == sequence.IntentAnnounce && at > r.elapsed {
			return at-r.elapsed < lineWaitSec*time.Second
		}
	}
	return false
}

// call speaks a piece of news of an urgency, and reports whether there was one.
func (m *Machine) call(u words.Urgency) bool {
	rig := &m.set.rig
	speaks, posts := rig.Serves(sequence.IntentAnnounce), rig.Serves(sequence.IntentTalkToChat)
	// News would be taken for part of a replay or a segment.
	live := !m.air.shot.Replay() && !m.air.current.protected && m.desk.Mode == Auto
	if !live || !speaks && !posts || !u.Allows(m.set.plan.Style.Talk, m.clock.pictureTime()-m.voice.freeAt) {
		return false
	}
	story := &m.air.onAir().Story
	onAir := []string{m.air.shot.Car}
	if stories.Pairing(story) || story.Kind == sequence.StoryChase {
		onAir = append(onAir, story.Cars[:2]...)
	}
	news, found := m.voice.announcer.Next(m.speaker(), u, onAir)
	if found && speaks {
		m.say(sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: news.Line, Speaker: news.Speaker}))
	}
	if found && posts && news.Post != "" {
		m.emit(Aside{[]sequence.Step{sequence.NewStep(sequence.IntentTalkToChat, sequence.TalkToChat{Message: news.Post})}})
	}
	return found
}

func (m *Machine) say(line sequence.Step) {
	m.takeVoice(line)
	m.emit(Aside{[]sequence.Step{line}})
}

func (m *Machine) takeVoice(line sequence.Step) {
	m.voice.freeAt = m.clock.pictureTime() + words.SpeakingSec(line.Payload.Text("message")) + breathSec
}

// admitLine judges a line of the run on air. One that finds the voice busy, or a headline to be called, waits its turn.
func (m *Machine) admitLine(r *Run, line sequence.Step, status sequence.Status) Admission {
	v, now := &m.voice, m.clock.pictureTime()
	busy := func() bool {
		return status.Speaking || now < v.freeAt || (m.clock.race.Settling || words.WinIsNear(&m.clock.race)) && !r.protected || m.call(words.Headline)
	}
	switch verdict, scripted := m.admitScripted(r, line.Payload.Text("message"), busy); {
	case scripted && verdict == Refused, !scripted && !m.stillTrue(r):
		return Refused
	case !scripted && (busy() || m.sayScripted(r) || r.bridge && m.voiceIsPromised(r)):
		v.waiting, v.waitingSince = line, now
		return Refused
	}
	m.takeVoice(line)
	return Admitted
}

// stillTrue reports whether the words of the run on air are fresh, and the race stands as it did when they were written.
func (m *Machine) stillTrue(r *Run) bool {
	story, lifeSec := &m.air.onAir().Story, float64(lineLifeSec)
	if story.Kind == sequence.StoryRecap {
		// Its lines give only places, and come one with each shot.
		lifeSec = r.total.Seconds()
	}
	// The built-in words for a fight are chosen by its trend.
	sameTrend := !stories.Pairing(story) || trendOf(&r.cast, story.Cars) == trendOf(&m.clock.race, story.Cars)
	return r.protected || isTimeless(story) || m.clock.race.Time-r.cast.Time < lifeSec && sameTrend && m.holds(story, &r.cast, false)
}

// isTimeless reports whether a story's words are about the past, or about a program's own facts.
func isTimeless(story *sequence.Story) bool {
	return story.Kind == sequence.StoryReplay || story.Kind.Custom()
}

// holds reports whether the race, and the cars of a story, stand as they did in the race that its words were written for. The Executor's own words are held to its prompt.
func (m *Machine) holds(story *sequence.Story, cast *phase.RaceContext, own bool) bool {
	if isTimeless(story) {
		return true
	}
	race, cars := &m.clock.race, story.Cars[:min(2, len(story.Cars))]
	if story.Kind == sequence.StoryRecap {
		cars = story.Cars
	}
	// A car in trouble loses places by the second, so its words give none but the one that it had.
	falling := own && (story.Kind == sequence.StoryIncident || story.Kind == sequence.StoryOffTrack)
	for _, number := range cars {
		then, now := cast.Car(number), race.Car(number)
		if then == nil || now == nil || then.Place() != now.Place() && !falling || then.Driver != now.Driver || now.Unsure ||
			then.Status != now.Status && (!then.Status.InPits() || !now.Status.InPits()) {
			return false
		}
	}
	// In the very first frame no speed is known, so the gaps are guesses.
	guessed := len(cars) > 0 && cast.Car(cars[0]).Speed == 0 && !cast.State.BeforeStart()
	if guessed && (stories.Pairing(story) || story.Kind == sequence.StoryLeader) || stories.Pairing(story) && hasTurned(trendOf(cast, cars), trendOf(race, cars)) {
		return false
	}
	sameFlag := cast.Neutralised() == race.Neutralised() && cast.State.BeforeStart() == race.State.BeforeStart()
	return sameFlag || len(cars) == 0
}

// hasTurned reports whether a gap that was closing is now growing, or the reverse.
func hasTurned(was, is phase.Trend) bool {
	return was == phase.Closing && is == phase.Fading || was == phase.Fading && is == phase.Closing
}

// trendOf returns how the gap between two cars is going, or "" if they are not fighting.
func trendOf(race *phase.RaceContext, cars []string) phase.Trend {
	if b := moment.FightAmong(race.Battles, cars); b != nil {
		return b.Trend
	}
	return ""
}
