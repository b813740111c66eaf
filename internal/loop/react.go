package loop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// atOnce is how long a cut waits for an Executor that has been answering at once.
	// It is real time, up to maxAtOnce of a race that runs faster.
	atOnce, maxAtOnce = 120 * time.Millisecond, 600 * time.Millisecond
	// A bridge holds the air for at least this long while a slow Executor thinks.
	shortestBridge = 5 * time.Second
	// cueFor is the warning that the commentators get of a replay.
	cueFor = 3 * time.Second
)

// react lets the reflex judge the sequence on air.
func (m *Machine) react() {
	r := m.air.current
	if r == nil || r.silent && m.desk.Mode == Off || m.editor.leaving != nil || m.air.interviewing() {
		return
	}
	if !m.set.rig.Serves(sequence.IntentShowLiveCam) {
		m.end(sequence.Stopped)
		return
	}
	r.extended = m.clock.now < m.desk.heldUntil
	if !m.hasPicture() || len(m.air.onAir().Shots) == 0 && !r.waiting {
		return
	}
	verdict := m.opts.Reflex(m.request())
	switch {
	case verdict.Action == executor.Keep || m.overrules(r, &verdict):
	case verdict.Action == executor.Leave && verdict.Story.Kind == sequence.StorySegment:
		m.playSegment(verdict.Story, sequence.Interrupted)
	case verdict.Action == executor.Leave && stories.TraitsOf(verdict.Story.Kind).Away && !m.air.shot.Replay():
		m.cueReplay(r, verdict.Story, sequence.Interrupted)
	case verdict.Action == executor.Leave:
		m.leaveFor(verdict)
	default:
		r.extended = true
		m.dropCue(r)
	}
}

// overrules reports whether a run stays on air whatever the reflex says.
func (m *Machine) overrules(r *Run, v *executor.Verdict) bool {
	aired, leaves := m.air.onAir(), v.Action == executor.Leave
	car := m.clock.race.Car(m.air.shot.Car)
	caution := m.phase() == phase.Caution && aired.Phase != phase.Caution
	switch {
	case r.protected:
		// Only a green flag or the winner cuts into it.
		return !leaves || !v.Story.Must || m.clock.race.Stage.Flagged() || caution && v.Story.Event != phase.EventRestart
	case caution || car != nil && car.Status == phase.Gone && !m.air.shot.Replay():
		return false
	case r.extended:
		return true
	case r.cued && leaves:
		// The commentators have been promised a replay, so only news may come first.
		return !v.Story.Must && !v.Story.News
	case r.skipped != nil:
		return leaves && !v.Story.Must && slices.Contains(r.skipped, v.Story.Subject())
	case r.declined.Kind != "" && leaves && !v.Story.Must && stories.Same(&r.declined, &v.Story):
		return true
	}
	return aired.By == sequence.ByOperator
}

// leaveFor starts a cut to a story. An Executor that answers at once is asked to make it, and the loop cuts at its next Step.
func (m *Machine) leaveFor(v executor.Verdict) {
	e := &m.editor
	e.forget()
	e.leaving, e.waitUntil = &v, m.clock.now
	// A caution does not wait at all.
	if e.lead == 0 && m.ask(v.Story) && (m.phase() != phase.Caution || m.air.onAir().Phase == phase.Caution) {
		e.waitUntil = min(m.after(atOnce), m.clock.now+maxAtOnce)
	}
}

// leave makes the cut that leaveFor started, with the Executor's answer if that has come.
func (m *Machine) leave() {
	e := &m.editor
	v, a := *e.leaving, e.answer
	e.forget()
	if a != nil {
		if m.playAnswer(a, v.Story, sequence.Interrupted) && !stories.Same(&m.air.onAir().Story, &v.Story) {
			m.air.current.declined = v.Story
		}
		return
	}
	r := m.request()
	r.Story, r.ID = v.Story, m.nextID()
	// A slow Executor takes over at the next shot, so the rules cast only the first.
	bridge := e.lead > 0 && !e.failing && !stories.TraitsOf(v.Story.Kind).Once && !v.Story.Must
	if bridge {
		r.MaxMs = int(max(shortestBridge, e.lead+time.Second).Milliseconds())
	}
	if decision, err := (executor.Rules{}).Next(context.Background(), r); err == nil {
		decision.By, decision.Reason = sequence.ByReflex, cmp.Or(v.Reason, decision.Reason)
		m.play(decision, m.clock.race, sequence.Interrupted)
		m.air.current.bridge, m.air.onAir().Guided = bridge, !r.Guidance.Empty()
	}
}

// cueAtEnd cues a replay if one is to follow a run that has had its time, and reports whether it did.
// A protected run keeps its length, since a segment may be timed to a video. A slow Executor's answer has been counted down to.
func (m *Machine) cueAtEnd(r *Run) bool {
	if r.protected || m.air.shot.Replay() || !m.set.rig.Serves(sequence.IntentReplay) || m.editor.answer != nil {
		return false
	}
	preferred := m.board().Preferred()
	return len(preferred) > 0 && preferred[0].Kind == sequence.StoryReplay && m.cueReplay(r, preferred[0], sequence.Completed)
}

// cueReplay asks for a replay, and keeps the shot on air for a countdown to it, after which the run ends.
func (m *Machine) cueReplay(r *Run, story sequence.Story, ending sequence.Ending) bool {
	if m.desk.Mode != Auto || !r.waiting || m.editor.out != nil {
		return false
	}
	m.editor.forget()
	m.ask(story)
	r.cued, r.cuedEnding, r.asked = true, ending, true
	r.wakeAt, r.total = r.elapsed+cueFor, r.elapsed+cueFor
	return true
}

// dropCue stops a countdown. The replay is weighed again when the race allows.
func (m *Machine) dropCue(r *Run) {
	if r.cued {
		r.cued, r.asked = false, false
		m.editor.forget()
	}
}
