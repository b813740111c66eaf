package director

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	// remembered is the number of sequences that decisions look back on.
	remembered = 80
	mendEvery  = time.Second
)

// air is what the viewer sees and has seen.
type air struct {
	current *run
	// history ends with current's record while there is one.
	history []sequence.Aired
	shot    sequence.Shot
	// offLive is set from when a replay is asked for until the picture is known to be back at its live edge.
	offLive  bool
	mendedAt time.Duration
	// overlays are the hide steps that cancelled sequences still owe.
	overlays []sequence.Step
	// ourScene is the last that the director put on program.
	ourScene string
}

// A run is one sequence being played. It is the Runner's Clock.
type run struct {
	d      *Director
	cancel context.CancelFunc
	// cast is the race that the sequence's words were written for.
	cast phase.RaceContext
	// A silent run moves no device, so the picture that was up before it still is.
	silent bool
	before sequence.Shot
	// waiting is set while the Runner waits for elapsed to reach wakeAt; extended holds it there.
	waiting, extended      bool
	elapsed, wakeAt, total time.Duration
	woken                  chan struct{}
	// cutting is set once a step since the last wait has changed the picture.
	cutting bool
	asked   bool
	// skipped are the cars that the operator left for this run.
	skipped []string
}

type runKey struct{}

func (r *run) elapse(by time.Duration) {
	if r == nil {
		return
	}
	if r.elapsed += by; r.extended && r.waiting {
		r.elapsed = min(r.elapsed, r.wakeAt)
	}
}

func (r *run) Now() time.Duration {
	r.d.mu.Lock()
	defer r.d.mu.Unlock()
	return r.elapsed
}

func (r *run) WaitUntil(ctx context.Context, t time.Duration) error {
	d := r.d
	d.mu.Lock()
	if r.cutting && d.current == r && !r.silent && d.opts.OnCut != nil {
		d.opts.OnCut(sequence.Cut{Shot: d.shot, Template: d.onAir().Sequence.Name})
	}
	// A wait that slow devices have eaten is still long enough to be seen.
	r.wakeAt, r.cutting = t, false
	r.elapsed = min(r.elapsed, max(0, t-time.Second))
	if d.current == r {
		r.waiting = true
		d.idle()
	}
	d.mu.Unlock()
	select {
	case <-r.woken:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *Director) idle() {
	d.busy--
	d.settled.Broadcast()
}

func (d *Director) wake(r *run) {
	r.waiting = false
	d.busy++
	r.woken <- struct{}{}
}

func (d *Director) onAir() *sequence.Aired { return &d.history[len(d.history)-1] }

// byRules casts a story, or the best one, from the plan on air.
func (d *Director) byRules(story sequence.Story) (sequence.Decision, error) {
	r := d.request()
	r.Story = story
	decision, err := executor.Rules{}.Next(d.ctx, r)
	decision.Sequence.ID = d.nextID()
	return decision, err
}

// play puts a decision that has passed the gate on air, ending what is there.
func (d *Director) play(decision sequence.Decision, ending sequence.Ending) {
	d.playCast(decision, d.race, ending)
}

func (d *Director) playCast(decision sequence.Decision, cast phase.RaceContext, ending sequence.Ending) {
	d.end(ending)
	d.answer, d.waitUntil, d.wanted = nil, 0, ""
	ctx, cancel := context.WithCancel(d.ctx)
	r := &run{
		d: d, before: d.shot, cancel: cancel, cast: cast, total: decision.Sequence.Duration(), woken: make(chan struct{}, 1),
		silent: d.mode != Auto && decision.By != sequence.ByOperator,
	}
	if !d.rehearsing {
		decision.Sequence.Metadata.GeneratedAt = time.Now().UTC()
	}
	s := decision.Sequence
	if !r.silent {
		s.Steps = slices.Concat(d.owed(!hasStep(s, sequence.IntentReplay) || s.Steps[0].Intent != sequence.IntentReplay), s.Steps)
	}
	now := d.pictureTime()
	d.history = append(d.history[max(0, len(d.history)-remembered+1):], sequence.Aired{Decision: decision, Start: now, End: now})
	d.current = r
	d.busy++
	d.workers.Go(func() {
		defer cancel()
		result, _ := d.runner.Run(context.WithValue(ctx, runKey{}, r), s, r)
		d.mu.Lock()
		defer d.mu.Unlock()
		switch {
		case d.current != r:
		case ctx.Err() != nil:
			d.stopped = true
			d.end(sequence.Stopped)
		default:
			d.noteFailures(result)
			d.end(sequence.Completed)
			d.step()
		}
	})
}

func hasStep(s PortableSequence, intent string) bool {
	return slices.ContainsFunc(s.Steps, func(step sequence.Step) bool { return step.Intent == intent })
}

// owed returns the steps that tidy up after earlier sequences.
func (d *Director) owed(toLive bool) []sequence.Step {
	var steps []sequence.Step
	if toLive && d.offLive {
		steps = append(steps, sequence.NewStep(sequence.IntentReturnToLive, sequence.ReturnToLive{DelayMs: d.full.DelaySec * 1000}))
	}
	steps, d.overlays = append(steps, d.overlays...), nil
	return steps
}

func (d *Director) noteFailures(result sequence.Result) {
	for _, step := range result.Steps {
		if failure := describe(step.Intent, step.Err); step.Err != nil && !slices.Contains(d.onAir().Failed, failure) {
			d.onAir().Failed = append(d.onAir().Failed, failure)
		}
	}
}

func describe(intent string, err error) string { return fmt.Sprintf("%s: %v", intent, err) }

// end takes the current sequence, if any, off the air. Its picture stays up.
func (d *Director) end(ending sequence.Ending) {
	r := d.current
	if r == nil {
		return
	}
	d.current = nil
	r.cancel()
	if !r.waiting {
		d.idle()
	}
	a := d.onAir()
	a.End, a.Ending = d.pictureTime(), ending
	if ending == sequence.Stopped {
		a.End = max(a.Start, min(a.End, d.race.Time))
	}
	if r.silent {
		if d.shot = r.before; !d.offLive {
			d.shot.Speed = 0
		}
		return
	}
	for _, step := range a.Sequence.Steps {
		if step.Intent == sequence.IntentHideOverlay && ending != sequence.Completed {
			d.overlays = append(d.overlays, step)
		}
	}
	d.unreported.Aired = append(d.unreported.Aired[max(0, len(d.unreported.Aired)-maxUnreported):], *a)
	if d.opts.OnAired != nil {
		d.opts.OnAired(*a)
	}
}

// mend returns to live, and lowers graphics, when no sequence is going to.
func (d *Director) mend() {
	r := d.current
	tended := r != nil && !r.silent && (!r.waiting || hasStep(d.onAir().Sequence, sequence.IntentReplay))
	if tended || d.stopped || d.now-d.mendedAt < mendEvery || !d.full.Serves(sequence.IntentShowLiveCam) || len(d.race.Cars) == 0 {
		return
	}
	if steps := d.owed(true); len(steps) > 0 {
		if main := d.full.SceneFor(sequence.SceneMain); d.offLive && main != "" && d.full.Scene == d.full.SceneFor(sequence.SceneReplay) {
			steps = append(steps, sequence.NewStep(sequence.IntentSwitchScene, sequence.SwitchScene{SceneName: main}))
		}
		d.mendedAt = d.now
		d.playAside(PortableSequence{Steps: steps})
	}
}

// playAside performs steps at once, beside whatever is on air.
func (d *Director) playAside(s PortableSequence) {
	s.Steps = slices.DeleteFunc(slices.Clone(s.Steps), func(step sequence.Step) bool { return step.Intent == sequence.IntentWait })
	s.Priority = false
	d.busy++
	d.workers.Go(func() {
		_, _ = d.aside.Run(d.ctx, s, sequence.WallClock()) // it fails only at shutdown
		d.mu.Lock()
		defer d.mu.Unlock()
		d.idle()
	})
}

// signOff returns the steps that leave the simulator live and on the leader.
func (d *Director) signOff() PortableSequence {
	steps := d.owed(false)
	if d.offLive || d.opts.Delay > 0 {
		steps = append(steps, sequence.Step{Intent: sequence.IntentReturnToLive})
	}
	at := slices.IndexFunc(d.race.Cars, func(c phase.Car) bool { return c.Status.Watchable() })
	if at >= 0 && d.mode == Auto && d.now >= d.yieldUntil {
		gate := sequence.Gate{Rig: d.rig, Style: d.plan.Style, Race: d.race}
		gate.Style.Openings, gate.Style.FavouriteCameras = nil, nil
		wide := sequence.NewStep(sequence.IntentShowLiveCam, sequence.ShowLiveCam{CarNum: d.race.Cars[at].Number, CamGroup: sequence.CameraTrackside})
		if s, _, err := gate.Sanitize(PortableSequence{Steps: []sequence.Step{wide}}); err == nil {
			steps = append(steps, s.Steps[:len(s.Steps)-1]...)
		}
	}
	return PortableSequence{Steps: steps}
}
