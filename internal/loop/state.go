package loop

import (
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stories"
	"github.com/director/director/sequence"
)

// A State is the loop at one instant. It shares no memory that the Machine will change.
type State struct {
	// Request's history ends with OnAir, while there is one.
	Request executor.Request
	Rig     sequence.Rig
	Mode    Mode
	OnAir   *sequence.Aired
	// Reason says why OnAir is worth showing, as the race stands now.
	Reason                          string
	Suggested, Extended, Highlights bool
	Elapsed, Held, Yield            time.Duration
	// Interview is the car whose driver is being interviewed, or empty.
	Interview string
	// Shot is the director's, and Program the one that is really on air.
	Shot, Program sequence.Shot
	// Next is the answer that waits for its turn, or nil.
	Next *sequence.Decision
	// NextIn is the time until Next goes on air, or zero when that is not settled.
	NextIn time.Duration
	// BackLiveIn is the time until the replay on air, and all that follow it without a break, have ended.
	BackLiveIn     time.Duration
	Fresh, Stopped bool
	Troubles       Troubles
	// PlanFallback says why the plan on air is not the model's.
	PlanFallback string
}

// State returns the loop as it stands. The history is left out unless it is asked for.
func (m *Machine) State(withHistory bool) State {
	now := m.clock.now
	s := State{
		Request: m.request(), Rig: m.set.full, Mode: m.desk.Mode, Shot: m.air.shot, Program: *m.air.program(),
		Held: max(0, m.desk.heldUntil-now), Yield: max(0, m.desk.yieldUntil-now),
		Fresh: m.clock.fresh(), Stopped: m.stopped, Troubles: m.troubles, PlanFallback: m.set.planned.Fallback,
	}
	if withHistory {
		s.Request = owned(s.Request)
	} else {
		s.Request.History, s.Request.Airtime = nil, sequence.Airtime{}
	}
	r := m.air.current
	if r != nil {
		s.OnAir, s.Reason = new(*m.air.onAir()), m.reason()
		s.Elapsed, s.Suggested, s.Extended, s.Highlights = r.elapsed, r.silent, r.extended && r.elapsed >= r.wakeAt, r.highlight
		if m.air.shot.Replay() && !r.extended {
			s.BackLiveIn = m.backLiveIn(r)
		}
		s.Interview = r.interview
	}
	// While a person works the cameras, only the simulator knows where they point.
	if car := m.clock.race.OnCamera; car != "" && car != s.Program.CameraCar && (s.Suggested || r == nil && (s.Mode != Auto || s.Yield > 0)) {
		s.Program = sequence.Shot{Time: s.Program.Time, Car: car, CameraCar: car, Scene: m.set.full.Scene}
	}
	if a := m.editor.answer; a != nil && a.err == nil && m.editor.leaving == nil {
		if s.Next = &a.decision; r != nil && !r.extended {
			s.NextIn = max(0, r.total-r.elapsed)
		}
	}
	return s
}

// reason says why the sequence on air is worth showing, as the race stands now. Another decider's own reason is kept.
func (m *Machine) reason() string {
	aired := m.air.onAir()
	ours := aired.By == sequence.ByRules || aired.By == sequence.ByModel || aired.By == sequence.ByReflex || aired.By == sequence.ByOperator
	if !ours || len(aired.Story.Cars) == 0 || stories.TraitsOf(aired.Story.Kind).Away {
		return aired.Reason
	}
	return stories.Reason(new(moment.Request(m.request())), aired.Story)
}

func (m *Machine) backLiveIn(r *Run) time.Duration {
	var at time.Duration
	for _, step := range m.air.onAir().Sequence.Steps {
		// The sequence may go on live, and outside Auto nothing follows it.
		if at += step.Wait(); step.Intent == sequence.IntentReturnToLive && at > r.elapsed && (at < r.total || m.desk.Mode != Auto) {
			return at - r.elapsed
		}
	}
	left, story := (r.total - r.elapsed).Seconds(), &m.air.onAir().Story
	for _, clip := range m.interludes.clips {
		left += clip.To - clip.From + m.set.rig.SeekSec
	}
	if len(story.Then) > 0 {
		for _, next := range m.board().Reel(story) {
			left += next.Seconds + m.set.rig.SeekSec
		}
	}
	return time.Duration(max(0, left) * float64(time.Second))
}
