package loop

import (
	"slices"
	"time"

	"github.com/director/director/internal/casting"
	"github.com/director/director/internal/edit"
	"github.com/director/director/internal/stories"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// interludes are what one session airs besides the race: the operator's segments, and the highlights.
type interludes struct {
	// airedAt is when each segment last went on air, by its sequence's id. due are those that wait for the scheduler.
	airedAt map[string]float64
	due     []sequence.Story
	// beganAt is when the session was first seen or, later, started.
	beganAt float64

	// clips are the highlights that have yet to play, once edited is set.
	clips  []sequence.Clip
	edited bool
}

// segmentKey is the fact that holds a segment's sequence id in its story.
const segmentKey = "sequence"

// noteSegments lists the segments that are due, each with the time since which it has been.
func (m *Machine) noteSegments() {
	in, race := &m.interludes, &m.clock.race
	if in.beganAt = max(in.beganAt, race.Began); race.State.BeforeStart() {
		in.beganAt = race.Time
	}
	was := in.due
	in.due = nil
	for _, segment := range m.set.setup.Segments {
		s, found := m.inLibrary(segment.Sequence)
		if !found || m.desk.Mode != Auto || len(race.Cars) == 0 || !m.isDue(segment) {
			continue
		}
		story := sequence.Story{Kind: sequence.StorySegment, Time: race.Time, Facts: map[string]string{segmentKey: s.ID}}
		if at := slices.IndexFunc(was, func(w sequence.Story) bool { return w.Facts[segmentKey] == s.ID }); at >= 0 {
			story = was[at]
		} else {
			story.Cars, story.Seconds = []string{race.Cars[0].Number}, new(m.filled(s)).Duration().Seconds()
		}
		in.due = append(in.due, story)
	}
}

func (m *Machine) inLibrary(id string) (sequence.PortableSequence, bool) {
	if at := slices.IndexFunc(m.set.library, func(s sequence.PortableSequence) bool { return s.ID == id }); at >= 0 {
		return m.set.library[at], true
	}
	return sequence.PortableSequence{}, false
}

// SetHighlights replaces Options.Highlights.
func (m *Machine) SetHighlights(length time.Duration) { m.opts.Highlights = length }

// playInterlude fills an empty air with a segment that the scheduler puts first, or with the next highlight, and reports whether it did.
// After the race a segment comes first, since the session may not last through the highlights.
func (m *Machine) playInterlude() bool {
	if m.desk.Mode != Auto || m.opts.Highlights == 0 && len(m.interludes.due) == 0 {
		return false
	}
	now := m.board()
	for i, story := range now.Preferred() {
		if story.Kind == sequence.StorySegment && (i == 0 || now.RaceIsTold()) && len(m.interludes.clips) == 0 {
			return m.playSegment(story, sequence.Completed)
		}
	}
	return m.playHighlight(now)
}

func (m *Machine) playHighlight(now *stories.Board) bool {
	in := &m.interludes
	if !in.edited && m.opts.Highlights > 0 && now.RaceIsTold() && m.set.rig.Serves(sequence.IntentReplay) {
		in.clips, in.edited = edit.Highlights(m.speaker(), m.opts.Highlights).Clips, true
	}
	for len(in.clips) > 0 {
		clip := in.clips[0]
		in.clips = in.clips[1:]
		if m.playProtected(now, sequence.Decision{Sequence: clip.Sequence(), Story: clip.Story(), Reason: "Highlights: " + clip.Caption, Caption: clip.Caption}) {
			m.air.current.highlight, m.air.onAir().Category = true, sequence.CategoryHighlights
			return true
		}
	}
	return false
}

func (m *Machine) playSegment(story sequence.Story, ending sequence.Ending) bool {
	in, id := &m.interludes, story.Facts[segmentKey]
	if in.airedAt == nil {
		in.airedAt = map[string]float64{}
	}
	in.airedAt[id] = m.clock.pictureTime()
	m.noteSegments()
	s, found := m.inLibrary(id)
	if !found {
		return false
	}
	m.end(ending)
	return m.playProtected(m.board(), sequence.Decision{Sequence: m.filled(s), Story: sequence.Story{Kind: story.Kind}, Reason: "A scheduled segment"})
}

func (m *Machine) isDue(s sequence.Segment) bool {
	last, aired := m.interludes.airedAt[s.Sequence]
	switch race := &m.clock.race; {
	case s.EveryMin > 0 && race.Time-max(last, m.interludes.beganAt) >= s.EveryMin*time.Minute.Seconds() && !race.Flags.Checkered:
		return true
	case s.When == sequence.BeforeStart:
		return !aired && m.phase() == phase.PreGreen
	case s.When == sequence.UnderCaution:
		caution, _ := race.Caution()
		return m.phase() == phase.Caution && (!aired || caution != nil && last < caution.Time)
	case s.When == sequence.AfterRace:
		return race.Stage.Flagged() && (!aired || race.Time-last > race.Cars[0].StatusSec) && m.board().RaceIsTold()
	}
	return false
}

// filled returns a sequence of the library with its placeholders filled for the car on air.
func (m *Machine) filled(s sequence.PortableSequence) sequence.PortableSequence {
	const usualWaitMs = 8000
	car := m.air.shot.CameraCar
	if car == "" && len(m.clock.race.Cars) > 0 {
		car = m.clock.race.Cars[0].Number
	}
	s.Steps = casting.FillWords(s.Steps, m.speaker(), words.Cue{Cars: []string{car}, Facts: casting.Defaults(s.Variables, nil)})
	s, _ = sequence.Resolve(s, sequence.Values{sequence.VarTarget: car, sequence.VarDuration: usualWaitMs})
	return s
}

// playProtected airs a decision that the reflex may not cut short, if it passes the gate.
func (m *Machine) playProtected(now *stories.Board, d sequence.Decision) bool {
	s, _, err := now.Gate(d.Story, sequence.DurationRange{}).Sanitize(d.Sequence)
	if err != nil {
		m.emit(Warning{d.Sequence.Name + " cannot be played", err.Error()})
		return false
	}
	s.Metadata.TemplateID, s.ID = s.ID, m.nextID()
	d.Sequence, d.By, d.Time, d.Phase, d.Category = s, sequence.ByRules, now.Now, now.Phase, string(d.Story.Kind)
	m.play(d, m.clock.race, sequence.Completed)
	m.air.current.protected = true
	return true
}
