package loop

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// remembered is the number of sequences that decisions look back on.
	remembered = 80
	// rememberedStories is the number of the program's own that are known to have been told.
	rememberedStories = 1000
	mendEvery         = time.Second
)

// air is what the viewer sees and has seen.
type air struct {
	current *Run
	// history is this session's. It ends with current's record while there is one.
	history []sequence.Aired
	// session counts the earlier sessions in which something aired.
	session int
	shot    sequence.Shot
	// airtime was last added to at countedAt. lookSince is when the camera came to the head of each class that it is with.
	airtime   sequence.Airtime
	countedAt float64
	lookSince map[string]float64
	// offLive is set from when a replay is asked for until the picture is known to be back at its live edge.
	offLive  bool
	mendedAt time.Duration
	// overlays are the hide steps that cancelled sequences still owe.
	overlays []sequence.Step
	// ourScene is the last that the director put on program.
	ourScene string
	// seeking is set while the simulator jumps on its tape, which it has done for sought.
	seeking bool
	sought  time.Duration
}

// onAir is the record of the current run, or of the last.
func (a *air) onAir() *sequence.Aired { return &a.history[len(a.history)-1] }

// program is the shot that is really on air, which a suggestion leaves alone.
func (a *air) program() *sequence.Shot {
	if r := a.current; r != nil && r.silent {
		return &r.before
	}
	return &a.shot
}

func (a *air) newSession(delayed bool) {
	if len(a.history) > 0 {
		a.session++
	}
	a.history, a.offLive = nil, a.offLive || delayed
	a.airtime, a.lookSince, a.countedAt = sequence.Airtime{Cars: map[string]float64{}, Leads: map[string]float64{}}, map[string]float64{}, math.Inf(1)
}

func (a *air) noteFailure(intent string, err error) {
	if failure, aired := fmt.Sprintf("%s: %v", intent, err), a.onAir(); !slices.Contains(aired.Failed, failure) {
		aired.Failed = append(aired.Failed, failure)
	}
}

// play puts a decision that has passed the gate on air, and ends what is there. Its words were written for cast.
func (m *Machine) play(decision sequence.Decision, cast phase.RaceContext, ending sequence.Ending) {
	m.end(ending)
	m.editor.forget()
	m.desk.heldUntil, m.voice.waiting = 0, sequence.Step{}
	a := &m.air
	r := &Run{
		before: a.shot, cast: cast, total: decision.Sequence.Duration(),
		silent: m.desk.Mode != Auto && decision.By != sequence.ByOperator,
	}
	if m.opts.Wall != nil {
		decision.Sequence.Metadata.GeneratedAt = m.opts.Wall().UTC()
	}
	if script := &m.voice.script; !r.silent {
		decision.Unspoken, script.unspoken = script.unspoken, nil
	}
	s := decision.Sequence
	if r.silent {
		// A suggestion begins live, though the tape may have yet to come back.
		a.shot.Speed, a.shot.ReplayOf = 0, 0
	} else {
		s.Steps = slices.Concat(m.owedBefore(s.Steps), s.Steps)
	}
	if m.desk.Mode == Auto {
		s.Steps = leftOnTape(s.Steps)
	}
	now := m.clock.pictureTime()
	a.history = append(a.history[max(0, len(a.history)-remembered+1):], sequence.Aired{Decision: decision, Start: now, End: now, Session: a.session, Unconfirmed: r.silent})
	a.current = r
	m.emit(Play{r, s})
}

func hasStep(s sequence.PortableSequence, intent string) bool {
	return slices.ContainsFunc(s.Steps, func(step sequence.Step) bool { return step.Intent == intent })
}

func isWait(step sequence.Step) bool { return step.Intent == sequence.IntentWait }

// opensWith reports whether a step with one of some intents comes before the first wait.
func opensWith(steps []sequence.Step, intents ...string) bool {
	at := slices.IndexFunc(steps, func(step sequence.Step) bool { return isWait(step) || slices.Contains(intents, step.Intent) })
	return at >= 0 && !isWait(steps[at])
}

// leftOnTape leaves out the steps that close a replay at the very end of a sequence. The
// return to live is then owed by the next sequence, which skips it if it is a replay too.
func leftOnTape(steps []sequence.Step) []sequence.Step {
	end := len(steps)
	for end > 0 && !isWait(steps[end-1]) {
		end--
	}
	if !hasStep(sequence.PortableSequence{Steps: steps[end:]}, sequence.IntentReturnToLive) {
		return steps
	}
	return slices.Concat(steps[:end], slices.DeleteFunc(slices.Clone(steps[end:]), func(step sequence.Step) bool {
		return step.Intent == sequence.IntentReturnToLive || step.Intent == sequence.IntentSwitchScene
	}))
}

// owedBefore returns the steps that tidy up after earlier sequences, less those that the next steps make needless.
func (m *Machine) owedBefore(next []sequence.Step) []sequence.Step {
	rig := &m.set.full
	var steps []sequence.Step
	toLive := m.air.offLive && !opensWith(next, sequence.IntentReplay)
	if toLive {
		steps = append(steps, sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{DelayMs: rig.DelaySec * 1000}))
	}
	steps, m.air.overlays = append(steps, m.air.overlays...), nil
	main := rig.SceneFor(sequence.SceneMain)
	onReplayScene := main != "" && rig.Scene != main && rig.Scene == rig.SceneFor(sequence.SceneReplay)
	if toLive && onReplayScene && !opensWith(next, sequence.IntentSwitchScene, sequence.IntentCompose) {
		steps = append(steps, sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: main}))
	}
	return steps
}

// end takes the current sequence, if any, off the air. Its picture stays up.
func (m *Machine) end(ending sequence.Ending) {
	a, r := &m.air, m.air.current
	if r == nil {
		return
	}
	m.noteSeen()
	if ending == sequence.Stopped {
		m.closeScript()
	}
	a.current = nil
	m.emit(Cancel{r})
	aired := a.onAir()
	aired.End, aired.Ending = m.clock.pictureTime(), ending
	if ending == sequence.Interrupted && r.playedOut() {
		aired.Ending = sequence.Completed
	}
	if ending == sequence.Stopped {
		aired.End = max(aired.Start, min(aired.End, m.clock.race.Time))
	}
	if aired.Story.Kind.Custom() && !r.silent && stories.WasTold(aired) {
		m.told = append(m.told[max(0, len(m.told)-rememberedStories):], aired.Story)
	}
	if r.silent {
		if a.shot = r.before; !a.offLive {
			a.shot.Speed = 0
		}
		return
	}
	for _, step := range aired.Sequence.Steps {
		if step.Intent == sequence.IntentHideOverlay && ending != sequence.Completed {
			a.overlays = append(a.overlays, step)
		}
	}
	m.reports.addAired(*aired)
	m.emit(Ended{*aired})
}

// mend returns to live, and lowers graphics, when no sequence is going to.
func (m *Machine) mend() {
	a, r, rig := &m.air, m.air.current, &m.set.full
	tended := r != nil && !r.silent && (!r.waiting || hasStep(a.onAir().Sequence, sequence.IntentReplay))
	if deciding := r == nil && m.clock.now < m.editor.waitUntil; tended || deciding || m.stopped || m.clock.now-a.mendedAt < mendEvery || !rig.Serves(sequence.IntentShowLiveCam) || len(m.clock.race.Cars) == 0 {
		return
	}
	if steps := m.owedBefore(nil); len(steps) > 0 {
		a.mendedAt = m.clock.now
		m.emit(Aside{steps})
	}
}

// signOff returns the steps that leave the simulator live and on the leader.
func (m *Machine) signOff() sequence.PortableSequence {
	steps, race := append(m.air.overlays, m.desk.owedHides()...), m.clock.race
	m.air.overlays = nil
	if m.air.offLive || m.opts.Delay > 0 {
		steps = append(steps, sequence.Step{Intent: sequence.IntentReturnToLive})
	}
	at := slices.IndexFunc(race.Cars, func(c phase.Car) bool { return c.Status.Watchable() && !c.Away })
	if at >= 0 && m.desk.Mode == Auto && m.clock.now >= m.desk.yieldUntil {
		gate := sequence.Gate{Rig: m.set.rig, Style: m.set.plan.Style, Race: race}
		gate.Style.Openings, gate.Style.FavouriteCameras = nil, nil
		wide := sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: race.Cars[at].Number, CamGroup: sequence.CameraTrackside})
		if s, _, err := gate.Sanitize(sequence.PortableSequence{Steps: []sequence.Step{wide}}); err == nil {
			steps = append(steps, withoutWaits(s.Steps)...)
		}
	}
	return sequence.PortableSequence{Steps: steps}
}

func withoutWaits(steps []sequence.Step) []sequence.Step {
	return slices.DeleteFunc(slices.Clone(steps), isWait)
}
