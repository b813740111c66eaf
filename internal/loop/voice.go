package loop

import (
	"slices"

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
}

func (m *Machine) speaker() words.Speaker {
	return words.Speaker{Race: &m.clock.race, Rig: &m.set.rig, Style: &m.set.plan.Style, Outlook: &m.clock.outlook, Earlier: m.evening.earlier()}
}

// speak uses a free voice: for a headline, else for the line that is waiting, else for lesser news.
func (m *Machine) speak() {
	v, r, now := &m.voice, m.air.current, m.clock.pictureTime()
	// A line that began as the camera left would be heard over the next story.
	if r == nil || r.silent || m.air.interviewing() || m.clock.race.Settling || m.editor.leaving != nil || now < v.freeAt || !m.hasPicture() || m.set.stage.Serving(sequence.IntentAnnounce).Speaking {
		return
	}
	if m.call(words.Headline) || words.WinIsNear(&m.clock.race) {
		return
	}
	if line := v.waiting; line.Intent != "" {
		if v.waiting = (sequence.Step{}); now-v.waitingSince < lineWaitSec && m.stillTrue(r) {
			m.useGuidedLine()
			m.say(line)
			return
		}
	}
	_ = m.call(words.Minor) || m.call(words.Analysis) || m.call(words.Colour)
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
	switch {
	case !m.stillTrue(r):
		return Refused
	case status.Speaking || now < v.freeAt || (m.clock.race.Settling || words.WinIsNear(&m.clock.race)) && !r.protected || m.call(words.Headline):
		v.waiting, v.waitingSince = line, now
		return Refused
	}
	m.useGuidedLine()
	m.takeVoice(line)
	return Admitted
}

// useGuidedLine strikes out the Executor's line for the story on air, if the rules have cast it, so that it is spoken once.
func (m *Machine) useGuidedLine() {
	g, aired := &m.editor.guidance, m.air.onAir()
	if at := words.GuidedLine(g, aired.Story); at >= 0 && (aired.By == sequence.ByRules || aired.By == sequence.ByReflex) {
		g.Lines = slices.Delete(slices.Clone(g.Lines), at, at+1)
	}
}

// stillTrue reports whether the race, and the cars of the story on air, stand as they did when its words were written.
func (m *Machine) stillTrue(r *Run) bool {
	story, race := &m.air.onAir().Story, &m.clock.race
	// These words are about the past, about a program's own facts, or not about the race.
	if story.Kind == sequence.StoryReplay || story.Kind.Custom() || r.protected {
		return true
	}
	cars, lifeSec := story.Cars[:min(2, len(story.Cars))], float64(lineLifeSec)
	if story.Kind == sequence.StoryRecap {
		// Its lines give only places, and come one with each shot.
		cars, lifeSec = story.Cars, r.total.Seconds()
	}
	for _, number := range cars {
		then, now := r.cast.Car(number), race.Car(number)
		if then == nil || now == nil || then.Place() != now.Place() || then.Driver != now.Driver || now.Unsure ||
			then.Status != now.Status && (!then.Status.InPits() || !now.Status.InPits()) {
			return false
		}
	}
	// In the very first frame no speed is known, so the gaps are guesses.
	guessed := len(cars) > 0 && r.cast.Car(cars[0]).Speed == 0 && !r.cast.State.BeforeStart()
	if guessed && (stories.Pairing(story) || story.Kind == sequence.StoryLeader) || stories.Pairing(story) && trendOf(&r.cast, cars) != trendOf(race, cars) {
		return false
	}
	sameFlag := r.cast.Neutralised() == race.Neutralised() && r.cast.State.BeforeStart() == race.State.BeforeStart()
	return race.Time-r.cast.Time < lifeSec && (sameFlag || len(cars) == 0)
}

// trendOf returns how the gap between two cars is going, or "" if they are not fighting.
func trendOf(race *phase.RaceContext, cars []string) phase.Trend {
	if b := moment.FightAmong(race.Battles, cars); b != nil {
		return b.Trend
	}
	return ""
}
