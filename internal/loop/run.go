package loop

import (
	"time"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Run is one sequence being played. It keeps the time that its Runner waits in.
type Run struct {
	// cast is the race that the sequence's words were written for.
	cast phase.RaceContext
	// A silent run is only a suggestion. It moves no device, so the shot from before it is still on air.
	silent bool
	before sequence.Shot
	// waiting is set while the Runner waits for elapsed to reach wakeAt. extended holds it there.
	waiting, extended      bool
	elapsed, wakeAt, total time.Duration
	// cutting is set once a step since the last wait has changed the picture.
	cutting bool
	// asked is set once the Executor has been asked for what follows.
	asked bool
	// skipped are the cars that the operator left for this run.
	skipped []string
	// declined is a story that the reflex asked for, and that the Executor answered with this run instead.
	declined sequence.Story
	// A bridge is one shot by the rules, after which a slow Executor takes over.
	bridge bool
	// cued is set while the run's shot counts down to a replay. The run then ends, with cuedEnding.
	cued       bool
	cuedEnding sequence.Ending
	// A protected run is a segment or a highlight, which plays whole.
	protected, highlight bool
	// interview is the car of a run that stays, with the voice silent, until the operator ends it.
	interview string
	// waits counts the waits that have begun, and shotWait those before the shot on air.
	waits, shotWait int
}

// Elapsed is how far the run has come through its waits.
func (r *Run) Elapsed() time.Duration { return r.elapsed }

// longestSeek is how long a run's clock waits for the simulator.
const longestSeek = 10 * time.Second

// stalled reports whether the simulator is seeking, so that the shot has yet to be seen.
func (a *air) stalled() bool { return a.seeking && a.sought < longestSeek }

func (a *air) elapse(by time.Duration) {
	switch r := a.current; {
	case r == nil:
	case a.stalled():
		a.sought += by
		a.shot.ReplayOf -= by.Seconds() * a.shot.Speed
	case r.extended && r.waiting:
		r.elapsed = min(r.elapsed+by, r.wakeAt)
	default:
		r.elapsed += by
	}
}

// untilWake is what is left of the current run's wait, or zero when none is running down.
func (a *air) untilWake() time.Duration {
	if r := a.current; r != nil && r.waiting && !a.stalled() {
		return r.wakeAt - r.elapsed
	}
	return 0
}

// due reports whether the shot has had its time, and nothing keeps it.
func (r *Run) due() bool { return r.waiting && r.elapsed >= r.wakeAt && !r.extended }

// playedOut reports whether every shot has had its time, and the last is only being held.
func (r *Run) playedOut() bool { return r.waiting && r.elapsed >= r.total }

// Waiting says that a run's Runner has made its cut, and waits until the run's time is until.
func (m *Machine) Waiting(r *Run, until time.Duration) {
	current := r == m.air.current
	if r.cutting && current && !r.silent {
		m.emit(Cut{sequence.Cut{Shot: m.air.shot, Template: m.air.onAir().Sequence.Name, Session: m.air.session}})
	}
	if r.cutting {
		r.shotWait = r.waits
	}
	r.waits++
	// A wait that slow devices have eaten is still long enough to be seen.
	r.wakeAt, r.cutting, r.waiting = until, false, current
	r.elapsed = min(r.elapsed, max(0, until-time.Second))
}

func (m *Machine) wake(r *Run) {
	r.waiting = false
	m.emit(Wake{r})
}

// Finished says that a run's Runner has played it to its end.
func (m *Machine) Finished(r *Run, result sequence.Result) {
	if r != m.air.current {
		return
	}
	for _, step := range result.Steps {
		if step.Err != nil {
			m.air.noteFailure(step.Intent, step.Err)
		}
	}
	m.end(sequence.Completed)
	m.Step()
}
