package loop

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/director/director/internal/stories"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// owedLifeSec is the age at which an answer's line is too late, with the time that the answer took and waited.
	owedLifeSec = 25
	// A line of guidance waits keptLifeSec for its story, unless it says otherwise. At most mostKept wait at once.
	keptLifeSec, mostKept = 300, 12
	// The built-in talk leaves room for an Executor that has written a line in the last talksForSec. One of its lines takes up to fillerSec.
	talksForSec, fillerSec = 60, 6
)

// A script holds the Executor's own lines until each is spoken, or recorded as unspoken. They outrank all but the headlines.
type script struct {
	owed []owedLine
	kept []keptLine
	// unspoken go into the record of the next sequence.
	unspoken []sequence.Unspoken
	// talksUntil is the picture time up to which another line is expected.
	talksUntil float64
}

// An owedLine came with an answer. It is spoken over any sequence of that answer's story, or of its cars.
type owedLine struct {
	text, answerID string
	story          sequence.Story
	// cast is the race that it was written for.
	cast phase.RaceContext
	// stepToCome is set while its sequence has yet to reach the step that holds it. aired is set once its story has been on air.
	stepToCome, aired bool
	// A line that is spoken stays for a while, so that its step does not repeat it.
	spoken bool
}

// A keptLine came as guidance, and waits for its story until a picture time.
type keptLine struct {
	sequence.Line
	until float64
}

// owe takes the lines out of an answer to a question about a race.
func (m *Machine) owe(d *sequence.Decision, cast phase.RaceContext) {
	s := &m.voice.script
	s.unspoken, d.Unspoken = append(s.unspoken, d.Unspoken...), nil
	if d.Line == "" || !m.set.full.Serves(sequence.IntentAnnounce) {
		return
	}
	hasStep := slices.ContainsFunc(d.Sequence.Steps, func(step sequence.Step) bool {
		return step.Intent == sequence.IntentAnnounce && step.Payload.Text("message") == d.Line
	})
	s.owed = append(s.owed, owedLine{text: d.Line, answerID: d.Sequence.ID, story: d.Story, cast: cast, stepToCome: hasStep})
	s.talksUntil = m.clock.pictureTime() + talksForSec
}

// keep adds the lines of some guidance to those that are waiting.
func (m *Machine) keep(g *sequence.Guidance) {
	s := &m.voice.script
	for _, line := range g.Lines {
		s.kept = slices.DeleteFunc(s.kept, func(k keptLine) bool { return k.Line == line })
		s.kept = append(s.kept, keptLine{line, m.clock.pictureTime() + cmp.Or(g.ForSec, keptLifeSec)})
	}
	for ; len(s.kept) > mostKept; s.kept = s.kept[1:] {
		m.leaveUnspoken(s.kept[0].Text, fmt.Sprintf("more than %d lines were waiting", mostKept))
	}
}

func (s *script) keptLines() (lines []sequence.Line) {
	for _, k := range s.kept {
		lines = append(lines, k.Line)
	}
	return lines
}

// leaveUnspoken records a line with the sequence on air, or else with the next.
func (m *Machine) leaveUnspoken(text, reason string) {
	record := &m.voice.script.unspoken
	if r := m.air.current; r != nil && !r.silent {
		record = &m.air.onAir().Unspoken
	}
	*record = append(slices.Clip(*record), sequence.Unspoken{Text: text, Reason: reason})
}

// expireLines gives up the lines that can no longer be spoken.
func (m *Machine) expireLines() {
	s, now := &m.voice.script, m.clock.pictureTime()
	for i := range s.owed {
		s.owed[i].aired = s.owed[i].aired || m.isOver(&s.owed[i])
	}
	s.owed = slices.DeleteFunc(s.owed, func(l owedLine) bool {
		var why string
		switch {
		case m.isPending(&l) || l.stepToCome && m.isOwnSequence(&l) || now-l.cast.Time < owedLifeSec:
			return false
		case l.spoken:
			return true
		case !l.aired:
			why = "its story did not go on air"
		case !m.holds(&l.story, &l.cast, true):
			why = untrue
		default:
			why = "the voice was not free while its story was on air"
		}
		m.leaveUnspoken(l.text, why)
		return true
	})
	s.kept = slices.DeleteFunc(s.kept, func(k keptLine) bool {
		if now >= k.until {
			m.leaveUnspoken(k.Text, "its story did not come up in time")
		}
		return now >= k.until
	})
}

const untrue = "the race had changed since it was written"

// closeScript gives up every line, as a session ends.
func (m *Machine) closeScript() {
	const why = "the session ended"
	s := m.voice.script
	m.voice.script = script{}
	for _, u := range s.unspoken {
		m.leaveUnspoken(u.Text, u.Reason)
	}
	for _, l := range s.owed {
		if !l.spoken {
			m.leaveUnspoken(l.text, why)
		}
	}
	for _, k := range s.kept {
		m.leaveUnspoken(k.Text, why)
	}
}

// isPending reports whether a line's answer may yet go on air.
func (m *Machine) isPending(l *owedLine) bool {
	return m.editor.answer != nil && m.editor.answer.decision.Sequence.ID == l.answerID
}

func (m *Machine) isOwnSequence(l *owedLine) bool {
	return m.air.current != nil && m.air.onAir().Sequence.ID == l.answerID
}

// isOver reports whether the picture is one that a line may be spoken over.
func (m *Machine) isOver(l *owedLine) bool {
	if m.air.current == nil || l.story.Kind == "" {
		return m.isOwnSequence(l)
	}
	onAir := &m.air.onAir().Story
	live := !stories.TraitsOf(l.story.Kind).Away && !stories.TraitsOf(onAir.Kind).Away
	showsItsCar := slices.ContainsFunc(l.story.Cars[:min(2, len(l.story.Cars))], func(car string) bool {
		return car == onAir.Subject() || stories.Pairing(onAir) && car == onAir.Cars[1]
	})
	return m.isOwnSequence(l) || stories.Same(onAir, &l.story) || live && showsItsCar
}

func (m *Machine) isSayable(l *owedLine) bool {
	return !l.spoken && m.isOver(l) && m.clock.pictureTime()-l.cast.Time < owedLifeSec && m.holds(&l.story, &l.cast, true)
}

// sayScripted speaks one of the Executor's lines that suits the picture, and reports whether there was one.
func (m *Machine) sayScripted(r *Run) bool {
	s := &m.voice.script
	if r.protected || !m.set.rig.Serves(sequence.IntentAnnounce) || m.set.plan.Style.Talk == sequence.TalkNone {
		return false
	}
	var text string
	if at := slices.IndexFunc(s.owed, func(l owedLine) bool { return m.isSayable(&l) && (!l.stepToCome || !m.isOwnSequence(&l)) }); at >= 0 {
		text, s.owed[at].spoken = s.owed[at].text, true
	} else if at, line := m.keptLineFor(&m.clock.race); at >= 0 && m.mayKeptLineSpeak(r) {
		text, s.kept = line, slices.Delete(s.kept, at, at+1)
	}
	if text != "" {
		m.say(sequence.NewStep(sequence.IntentAnnounce, sequence.Announce{Message: text}))
	}
	return text != ""
}

// mayKeptLineSpeak reports whether there is room for a line that can wait. The run must have begun, since its own line comes first.
func (m *Machine) mayKeptLineSpeak(r *Run) bool {
	talk := m.set.plan.Style.Talk
	rested := talk != sequence.TalkLittle || m.clock.pictureTime()-m.voice.freeAt >= words.RestSec(talk)
	return rested && r.waiting && m.desk.Mode == Auto && !m.voiceIsPromised(r)
}

// keptLineFor returns the first line of guidance for the story on air, as it reads in a race, and its index. That is -1 if there is none.
func (m *Machine) keptLineFor(race *phase.RaceContext) (at int, text string) {
	s, story, speaker := &m.voice.script, m.air.onAir().Story, m.speaker()
	if at = words.GuidedLine(&sequence.Guidance{Lines: s.keptLines()}, story); at < 0 {
		return -1, ""
	}
	speaker.Race = race
	if text, whole := speaker.Fill(s.kept[at].Text, words.Cue{Cars: story.Cars, Facts: story.Facts}); whole {
		return at, text
	}
	return -1, ""
}

// admitScripted judges a line of the run on air, if it is one of the Executor's own. One that is refused stays in the script.
func (m *Machine) admitScripted(r *Run, text string, busy func() bool) (verdict Admission, scripted bool) {
	s := &m.voice.script
	if at := slices.IndexFunc(s.owed, func(l owedLine) bool { return l.text == text && m.isOwnSequence(&l) }); at >= 0 {
		l := &s.owed[at]
		if l.stepToCome, l.aired = false, true; !m.isSayable(l) || busy() {
			return Refused, true
		}
		l.spoken = true
		return Admitted, true
	}
	if at, kept := m.keptLineFor(&r.cast); at >= 0 && kept == text {
		if !m.stillTrue(r) || busy() {
			return Refused, true
		}
		s.kept = slices.Delete(s.kept, at, at+1)
		return Admitted, true
	}
	return Refused, false
}

// voiceIsPromised reports whether talk that began now could be in the way of an Executor's line: one that is owed, or that will open the next sequence.
func (m *Machine) voiceIsPromised(r *Run) bool {
	s := &m.voice.script
	if slices.ContainsFunc(s.owed, func(l owedLine) bool { return m.isSayable(&l) }) {
		return true
	}
	return m.clock.pictureTime() < s.talksUntil && (r.bridge || (r.total-r.elapsed).Seconds() < fillerSec)
}
