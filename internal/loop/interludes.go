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

// interludes are what one session airs on a schedule and not by its worth: the operator's segments, and the highlights.
type interludes struct {
	// airedAt is when each segment last left the air, and dueAt since when it has been waiting for a lull.
	airedAt, dueAt map[sequence.Segment]float64
	// beganAt is when the session was first seen or, later, started.
	beganAt float64

	// clips are the highlights that have yet to play, once edited is set.
	clips  []sequence.Clip
	edited bool
}

func (in *interludes) note(race *phase.RaceContext) {
	if in.beganAt = max(in.beganAt, race.Began); race.State.BeforeStart() {
		in.beganAt = race.Time
	}
}

// SetHighlights replaces Options.Highlights.
func (m *Machine) SetHighlights(length time.Duration) { m.opts.Highlights = length }

// playInterlude puts the next highlight or a segment on air, and reports whether one was due.
func (m *Machine) playInterlude() bool {
	if m.desk.Mode != Auto || m.opts.Highlights == 0 && len(m.set.setup.Segments) == 0 {
		return false
	}
	now := m.ranking()
	return m.playHighlight(now) || slices.ContainsFunc(m.set.setup.Segments, func(s sequence.Segment) bool { return m.playSegment(s, now) })
}

func (m *Machine) playHighlight(now *stories.Ranking) bool {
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

func (m *Machine) playSegment(segment sequence.Segment, now *stories.Ranking) bool {
	in := &m.interludes
	at := slices.IndexFunc(m.set.library, func(s sequence.PortableSequence) bool { return s.ID == segment.Sequence })
	if at < 0 || !in.isDue(segment, now) {
		return false
	}
	if in.airedAt == nil {
		in.airedAt, in.dueAt = map[sequence.Segment]float64{}, map[sequence.Segment]float64{}
	}
	if _, waiting := in.dueAt[segment]; !waiting {
		in.dueAt[segment] = now.Now
	}
	s := m.filled(m.set.library[at])
	if !now.Lull(s.Duration().Seconds(), now.Now-in.dueAt[segment]) {
		return false
	}
	in.airedAt[segment] = now.Now + s.Duration().Seconds()
	delete(in.dueAt, segment)
	return m.playProtected(now, sequence.Decision{Sequence: s, Story: sequence.Story{Kind: sequence.StorySegment}, Reason: "A scheduled segment"})
}

func (in *interludes) isDue(s sequence.Segment, now *stories.Ranking) bool {
	last, aired := in.airedAt[s]
	race := &now.Race
	switch {
	case s.EveryMin > 0 && now.Now-max(last, in.beganAt) >= s.EveryMin*time.Minute.Seconds() && !race.Flags.Checkered:
		return true
	case s.When == sequence.BeforeStart:
		return !aired && now.Phase == phase.PreGreen
	case s.When == sequence.UnderCaution:
		caution, _ := race.Caution()
		return now.Phase == phase.Caution && (!aired || caution != nil && last < caution.Time)
	case s.When == sequence.AfterRace:
		return (!aired || s.EveryMin > 0 && now.Now-last > race.Cars[0].StatusSec) && now.RaceIsTold()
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
func (m *Machine) playProtected(now *stories.Ranking, d sequence.Decision) bool {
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
