package director

import (
	"fmt"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/internal/feed"
	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	lookEvery = 195 * time.Millisecond
	// staleAfter without a frame, the simulator is taken to be paused or gone.
	staleAfter = 4 * time.Second
	// maxFrameStep is the longest step in session time that the clock follows.
	maxFrameStep = 60
)

// timeline is the Director's clock, which only moves forward whatever session time does.
type timeline struct {
	feed *feed.Feed
	now  time.Duration
	// The last frame had session time leadTime. It arrived at leadClock, and at arrived on the wall.
	leadTime  float64
	leadClock time.Duration
	arrived   time.Time
	begun     bool
	// shownAt is when a frame last reached the picture, and latest the furthest that picture time has come.
	shownAt  time.Duration
	latest   float64
	lookedAt time.Duration
	// race is empty until a frame has reached the picture; unseen is set when it is out of date.
	race   phase.RaceContext
	unseen bool
	// timers hold the answers that a rehearsal has yet to let through.
	timers []timer
}

type timer struct {
	at   time.Duration
	fire func()
}

// setting is what the Director has to work with.
type setting struct {
	stage *stage.Stage
	// config is the operator's, with the Control's and the desk's over it.
	config  Config
	library []PortableSequence
	// full is the rig when every scene is the director's; rig is what it may use now.
	full, rig sequence.Rig
	// plan is on air, with the Style in force.
	plan sequence.Plan
	// foreign is set while the scene on program has no role.
	foreign bool
	misfits []string
}

// take advances the loop to a new frame.
func (d *Director) take(u sim.Update) error {
	at := d.now
	if step := u.Frame.Time - d.leadTime; d.begun && step >= 0 && step <= maxFrameStep {
		at = max(d.leadClock+time.Duration(step*float64(time.Second)), d.now-time.Second)
	}
	d.leadTime, d.leadClock, d.arrived, d.begun = u.Frame.Time, at, time.Now(), true
	if err := d.feed.Push(u, at, &d.plan.Style); err != nil {
		return err
	}
	return d.advance(at)
}

// advance moves the clock to a time, stopping wherever something is due.
func (d *Director) advance(to time.Duration) (err error) {
	for {
		next := max(d.now, min(to, d.nextDue()))
		d.current.elapse(next - d.now)
		d.now = next
		urgent := false
		for due, ok := d.feed.Due(); ok && due <= d.now; due, ok = d.feed.Due() {
			change, failed := d.feed.Release(&d.plan.Style)
			if failed != nil {
				err = failed
				continue
			}
			d.shownAt, d.unseen, urgent = due, true, urgent || change.Urgent
			d.follow(change)
		}
		for len(d.timers) > 0 && d.timers[0].at <= d.now {
			fire := d.timers[0].fire
			d.timers = d.timers[1:]
			fire()
		}
		if urgent || d.now-d.lookedAt >= lookEvery {
			d.look()
			d.settle()
		}
		d.step()
		d.settle()
		if d.now >= to {
			return err
		}
	}
}

// settle keeps a rehearsal's clock still until every run is waiting on it.
func (d *Director) settle() {
	for d.rehearsing && d.busy > 0 {
		d.settled.Wait()
	}
}

// nextDue is the first time after now at which the loop has work, if no frame comes first.
func (d *Director) nextDue() time.Duration {
	next := d.now + time.Hour
	consider := func(at time.Duration) {
		if at > d.now {
			next = min(next, at)
		}
	}
	if due, ok := d.feed.Due(); ok {
		next = due
	}
	if len(d.timers) > 0 {
		next = min(next, d.timers[0].at)
	}
	if r := d.current; r != nil && r.waiting {
		consider(d.now + r.wakeAt - r.elapsed)
	}
	consider(d.waitUntil)
	return next
}

func (d *Director) follow(change feed.Change) {
	if change.NewSession {
		d.end(sequence.Stopped)
		d.history, d.latest, d.answer = nil, d.feed.Time(), nil
		d.offLive = d.offLive || d.opts.Delay > 0
	}
	if change.Roster {
		d.race = d.feed.Snapshot()
		d.refit()
	}
}

// pictureTime is the session time that the live picture shows.
func (d *Director) pictureTime() float64 {
	since := d.now - d.shownAt
	if !d.rehearsing {
		since = min(since, staleAfter)
	}
	d.latest = max(d.latest, d.feed.Time()+since.Seconds())
	return d.latest
}

func (d *Director) hasPicture() bool {
	return len(d.race.Cars) > 0 && d.now-d.shownAt < staleAfter && d.rig.Serves(sequence.IntentShowLiveCam)
}

// look reads the devices and the race, and lets the reflex judge what is on air.
func (d *Director) look() {
	d.lookedAt = d.now
	changed, manual := d.stage.Poll()
	if d.unseen {
		before := d.race
		d.race, d.unseen = d.feed.Snapshot(), false
		d.replan = d.replan || d.race.Rain != before.Rain || d.race.Flags.Red && !before.Flags.Red
		if d.opts.OnRace != nil {
			d.opts.OnRace(d.race)
		}
	}
	if changed {
		d.refit()
	} else if d.stage.Serving(sequence.IntentSwitchScene).Scene != d.full.Scene {
		d.watchScene()
	}
	if manual {
		d.yield()
	}
	d.react()
	d.mend()
}

func (d *Director) react() {
	r := d.current
	if r == nil || r.silent && d.mode == Off {
		return
	}
	if !d.rig.Serves(sequence.IntentShowLiveCam) {
		d.end(sequence.Stopped)
		return
	}
	r.extended = d.now < d.heldUntil
	if !d.hasPicture() || len(d.onAir().Shots) == 0 && !r.waiting {
		return
	}
	verdict := d.opts.Reflex(d.request())
	wanted := d.onAir().By == sequence.ByOperator
	if r.skipped != nil {
		// A skip asks for anything but the story that was skipped.
		wanted = verdict.Action == executor.Leave && !verdict.Story.Must && slices.Contains(r.skipped, verdict.Story.Subject())
	}
	if r.extended || wanted {
		// A person's choice gives way only to a caution, or when its car has gone.
		car := d.race.Car(d.shot.Car)
		caution := phase.Derive(d.race) == phase.Caution && d.onAir().Phase != phase.Caution
		if !caution && (car == nil || car.Status != phase.Gone || d.shot.Replay()) {
			return
		}
	}
	switch verdict.Action {
	case executor.Extend:
		r.extended = true
	case executor.Leave:
		if decision, err := d.byRules(verdict.Story); err == nil {
			decision.By = sequence.ByReflex
			if verdict.Reason != "" {
				decision.Reason = verdict.Reason + ": " + decision.Reason
			}
			d.heldUntil = 0
			d.play(decision, sequence.Interrupted)
		}
	case executor.Keep:
	}
}

// step does whatever is due at this instant.
func (d *Director) step() {
	if d.stopped {
		return
	}
	d.sync()
	switch r := d.current; {
	case r != nil:
		if r.waiting && r.elapsed >= r.wakeAt && !r.extended {
			d.wake(r)
		} else if d.lead > 0 && r.total-r.elapsed <= d.lead && d.answer == nil && !r.asked {
			r.asked = d.ask()
		}
	case d.hasPicture() && d.mode != Off && d.now >= max(d.yieldUntil, d.idleUntil):
		d.decide()
	}
}

// refit rebuilds the rig and the plan after the devices, the roster or the configuration changed.
func (d *Director) refit() {
	d.config = d.ordered.Over(d.opts.Config)
	d.config.Style.Featured = slices.Concat(d.config.Style.Featured, d.featured)
	d.library = slices.Concat(d.orderedLibrary, d.opts.Library)
	wasShowing := d.full.Serves(sequence.IntentShowLiveCam)
	d.full = d.stage.Rig(d.feed.Session(), d.config.Setup)
	d.full.DelaySec = d.opts.Delay.Seconds()
	if d.opts.NoReplays {
		d.full = d.full.Without(sequence.IntentReplay)
	}
	// A simulator that comes back is at its live edge.
	d.offLive = d.offLive || !wasShowing && d.opts.Delay > 0
	if brief := d.briefKey(); brief != d.briefed {
		d.briefed, d.replan = brief, true
		d.builtin, _ = planner.Builtin{}.Plan(d.ctx, d.brief())
	}
	d.adoptPlan()
	d.watchScene()
	misfits := append(d.config.Misfits(d.full), stage.Ownerless(&d.full, d.library)...)
	for _, misfit := range misfits {
		if !slices.Contains(d.misfits, misfit) {
			d.opts.Logger.Warn(misfit)
		}
	}
	d.misfits = misfits
}

// briefKey changes when a plan could be outdated. The roster is left out, since it changes all the time.
func (d *Director) briefKey() string {
	var active []string
	for _, c := range d.full.Capabilities.Intents {
		if c.Active {
			active = append(active, c.Intent)
		}
	}
	s, c := d.feed.Session(), &d.full.Capabilities
	return fmt.Sprint(s.ID, s.Type, s.Track, s.Cautions, active, c.Scenes, c.CameraGroups, d.full.Setup, d.libraryRevision)
}

// adoptPlan puts the Control's plan on air, or the built-in one while that is missing or for another kind of session.
func (d *Director) adoptPlan() {
	plan := d.planned
	if len(plan.Templates) == 0 || plan.SessionType.IsRace() != d.builtin.SessionType.IsRace() ||
		!plan.SessionType.IsRace() && plan.SessionType != d.builtin.SessionType {
		plan.Templates, plan.Dropped, plan.SessionType = d.builtin.Templates, d.builtin.Dropped, d.builtin.SessionType
	}
	plan.Style = d.config.Style.Over(plan.Style)
	plan.Style.Featured = slices.DeleteFunc(slices.Clone(plan.Style.Featured), d.isUnfeatured)
	d.plan = plan
	for i := range d.full.Setup.Drivers {
		if driver := d.full.Setup.Drivers[i]; !driver.Background && d.isUnfeatured(driver.Number) {
			d.full.Setup.Drivers = slices.Clone(d.full.Setup.Drivers)
			d.full.Setup.Drivers[i].Background = true
		}
	}
}

// watchScene keeps the director off the scenes, and quiet, while the operator has one of their own on program.
func (d *Director) watchScene() {
	scene := d.stage.Serving(sequence.IntentSwitchScene).Scene
	d.full.Scene = scene
	d.foreign = scene != "" && scene != d.ourScene && !stage.HasRole(&d.full, &d.plan.Style, scene)
	if scene != "" {
		d.shot.Scene, d.shot.Inset = scene, ""
	}
	if d.rig = d.full; d.foreign {
		d.rig = d.full.Without(sequence.IntentSwitchScene, sequence.IntentCompose, sequence.IntentAnnounce, sequence.IntentReplay)
	}
}

// request describes this instant. Its history is the loop's own, and must be copied before it leaves the loop.
func (d *Director) request() executor.Request {
	r := executor.Request{
		Race: d.race, Plan: d.plan, Rig: d.rig, Library: d.library, History: d.history, Feedback: d.feedback, Seed: d.opts.Seed,
	}
	r.Race.Time = d.pictureTime()
	r.Ahead, r.AheadSec = d.feed.Ahead()
	return r
}

func (d *Director) nextID() string {
	d.ids++
	return fmt.Sprintf("%s_%07d", d.idPrefix, d.ids)
}
