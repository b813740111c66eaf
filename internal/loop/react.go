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
	if r == nil || r.silent && m.desk.Mode == Off || m.editor.leaving != nil {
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
	case verdict.Action == executor.Leave:
		m.leaveFor(verdict)
	default:
		if r.extended = true; r.cued {
			// The countdown has stopped, and the replay must be weighed again when the race allows.
			r.cued = false
			m.editor.forget()
		}
	}
}

// overrules reports whether a run stays on air whatever the reflex says.
func (m *Machine) overrules(r *Run, v *executor.Verdict) bool {
	aired, leaves := m.air.onAir(), v.Action == executor.Leave
	car := m.clock.race.Car(m.air.shot.Car)
	caution := m.phase() == phase.Caution && aired.Phase != phase.Caution
	switch {
	case r.protected:
		return !leaves || !v.Story.Must || caution && v.Story.Kind != sequence.StoryRestart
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

// cueReplay keeps a run's last shot up a little longer when a replay is to follow, so that the countdown to it is true.
// A protected run keeps its length, since a segment may be timed to a video.
func (m *Machine) cueReplay(r *Run) bool {
	if r.cued || r.protected || r.wakeAt < r.total || m.air.shot.Replay() || !m.set.rig.Serves(sequence.IntentReplay) || m.desk.Mode != Auto {
		return false
	}
	if a := m.editor.answer; a != nil {
		// A slow Executor's answer has been waiting, and so has been counted down to.
		return false
	}
	preferred := m.ranking().Preferred()
	if len(preferred) == 0 || preferred[0].Kind != sequence.StoryReplay || !m.ask(preferred[0]) {
		return false
	}
	r.cued, r.asked, r.wakeAt, r.total = true, true, r.wakeAt+cueFor, r.total+cueFor
	return true
}
