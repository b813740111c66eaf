// Package loop is the on-air loop as a state machine. It takes events (a frame,
// the clock moving on, an answer, a step that a device took) and gives back
// [Effect]s for its driver to carry out. It has no locks, goroutines, logging or
// I/O, so the same events always give the same broadcast.
package loop

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/executor"
	"github.com/director/director/internal/feed"
	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/stage"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// Options are what a Machine is given once.
type Options struct {
	Delay     time.Duration
	NoReplays bool
	Seed      uint64
	// Speed is how many times faster than real time the race runs. It must be above zero.
	Speed  float64
	Reflex func(executor.Request) executor.Verdict
	// Stories and CarData are the program's own, or nil.
	Stories func(phase.RaceContext) []sequence.Story
	CarData func(phase.Car) map[string]string
	// Highlights is the length of the edit that plays after a race, or zero.
	Highlights time.Duration
	// Wall gives the time of day for ids and records. It is nil when the race does not run in real time.
	Wall func() time.Time
}

// A Machine alone starts, extends and ends sequences. It is not safe for concurrent use.
type Machine struct {
	opts Options

	clock      timeline
	set        setting
	air        air
	desk       desk
	editor     editor
	planning   planning
	reports    reports
	voice      voice
	interludes interludes
	evening    evening
	troubles   Troubles
	// custom are the program's stories as of the last look, and told those that this session has had.
	custom, told []sequence.Story

	// delayPossibleAt is when the simulator could last hold its picture back.
	delayPossibleAt time.Duration

	effects  []Effect
	idPrefix string
	ids      int
	stopped  bool
}

// New returns a Machine for the devices of a stage. Its driver polls the stage; the Machine only reads it.
func New(devices *stage.Stage, opts Options) *Machine {
	m := &Machine{opts: opts, idPrefix: "seq_0"}
	if opts.Wall != nil {
		m.idPrefix = fmt.Sprintf("seq_%013d", opts.Wall().UnixMilli())
	}
	m.clock = timeline{feed: &feed.Feed{Delay: opts.Delay}, realTime: opts.Wall != nil}
	m.set.stage, m.desk.Mode = devices, Auto
	m.air.newSession(false)
	return m
}

// Now is the time on the Machine's clock, which starts at zero and only moves forward.
func (m *Machine) Now() time.Duration { return m.clock.now }

// Frame takes an update as it arrives. It returns the time to [Machine.Advance] to.
func (m *Machine) Frame(u sim.Update) (time.Duration, error) {
	at := m.clock.arrive(u.Frame.Time)
	err := m.clock.feed.Push(u, at, &m.set.plan.Style)
	if problem := m.clock.feed.Problem(); problem != m.troubles.Telemetry {
		if m.troubles.Telemetry = problem; problem != "" {
			m.emit(Warning{"the telemetry cannot be directed", problem})
		}
	}
	return at, err
}

// WatchDelay takes the simulator's word on whether it can hold its picture back. Once it
// has been unable to for a few seconds, the picture comes back to the live edge for good.
func (m *Machine) WatchDelay(possible bool) {
	const patience = 3 * time.Second
	if possible {
		m.delayPossibleAt = m.clock.now
	}
	if m.clock.now-m.delayPossibleAt < patience {
		return
	}
	m.clock.feed.DropDelay(m.clock.now)
	m.opts.Delay, m.air.offLive = 0, true
	m.end(sequence.Interrupted)
	m.editor.forget()
	m.Refit()
	m.emit(Warning{"the delay is off", "the simulator could not hold its picture back"})
}

// Delay is how far the picture runs behind the telemetry.
func (m *Machine) Delay() time.Duration { return m.opts.Delay }

// Advance moves the clock towards a time, and stops early if something is due.
// The driver then calls [Machine.Look] if look is set, and [Machine.Step] in any
// case. The error is that of a frame that had to be skipped.
func (m *Machine) Advance(to time.Duration) (look bool, err error) {
	c := &m.clock
	next := max(c.now, min(to, m.nextDue()))
	m.air.elapse(next - c.now)
	c.now = next
	for c.frameIsDue() {
		change, failed := c.release()
		if failed != nil {
			err = failed
			continue
		}
		look = look || change.Urgent
		m.follow(change)
	}
	return look || c.now-c.lookedAt >= lookEvery, err
}

// nextDue is the first time at which there is work, if no frame comes before it.
func (m *Machine) nextDue() time.Duration {
	now := m.clock.now
	next := now + time.Hour
	if due, ok := m.clock.feed.Due(); ok {
		next = due
	}
	for _, at := range [...]time.Duration{now + m.air.untilWake(), m.editor.waitUntil} {
		if at > now {
			next = min(next, at)
		}
	}
	return next
}

func (m *Machine) follow(change feed.Change) {
	if change.NewSession {
		m.end(sequence.Stopped)
		m.editor.forget()
		if change.Ended != nil && m.evening.current != 0 {
			m.recordResult(change.Ended, true)
		}
		m.evening.current = 0
		m.clock.latest, m.voice, m.interludes = m.clock.feed.Time(), voice{freeAt: m.clock.feed.Time()}, interludes{}
		m.told = nil
		m.air.newSession(m.opts.Delay > 0)
	}
	if len(change.Events) > 0 {
		m.emit(Happened{change.Events})
	}
	if change.Roster {
		m.clock.race = m.clock.feed.Snapshot()
		m.judge()
		m.Refit()
	}
}

// Look reads the race and the devices, and lets the reflex judge what is on
// air. The arguments are what polling the stage has just returned.
func (m *Machine) Look(devicesChanged, changedByHand bool) {
	if before, fresh := m.clock.look(); fresh {
		race := &m.clock.race
		m.planning.due = m.planning.due || (race.Rain || race.Wet) != (before.Rain || before.Wet) || race.Flags.Red && !before.Flags.Red
		m.recordResult(race, false)
		m.judge()
		m.clock.foresee(&before)
		m.addOwn(race)
		m.noteSeen()
		m.air.noteAirtime(race)
		m.noteSegments()
		m.emit(Looked{race})
	}
	m.watchTape()
	if devicesChanged {
		m.Refit()
	} else if m.set.sceneChanged() {
		m.watchScene()
	}
	if changedByHand {
		m.yield()
	}
	m.react()
	m.speak()
	m.mend()
	m.playAsides()
}

// addOwn asks the program for its own data and stories.
func (m *Machine) addOwn(race *phase.RaceContext) {
	if m.opts.CarData != nil {
		race.CarData = make(map[string]map[string]string, len(race.Cars))
		for _, car := range race.Cars {
			if data := m.opts.CarData(car); len(data) > 0 {
				race.CarData[car.Number] = maps.Clone(data)
			}
		}
	}
	if m.opts.Stories == nil {
		return
	}
	var fault error
	m.custom = slices.DeleteFunc(slices.Clone(m.opts.Stories(*race)), func(s sequence.Story) bool {
		if !s.Kind.Valid() || !s.Kind.Custom() || race.Car(s.Subject()) == nil || !finite(s.Score) {
			fault = fmt.Errorf("%q about car %q needs a kind that begins with \"custom:\", a car of this session first, and a finite score", s.Kind, s.Subject())
			return true
		}
		return slices.ContainsFunc(m.told, func(told sequence.Story) bool { return stories.Same(&told, &s) })
	})
	m.trouble(&m.troubles.Stories, "a story of the program's is ignored", fault)
}

// watchTape learns from the simulator whether it is seeking, and how long that and a cut take.
func (m *Machine) watchTape() {
	s, status := &m.set, m.set.stage.Serving(sequence.IntentShowLiveCam)
	s.full.CutSec, s.full.SeekSec, s.rig.CutSec, s.rig.SeekSec = status.CutSec, status.SeekSec, status.CutSec, status.SeekSec
	if m.air.seeking = status.Seeking; !status.Seeking {
		m.air.sought = 0
	}
}

// Step does whatever is due at this instant. It may be called at any time.
func (m *Machine) Step() {
	if m.stopped || m.checkIn() {
		// A plan that comes at once is used for the very next decision.
		return
	}
	m.report()
	switch r := m.air.current; {
	case r == nil:
		if m.hasPicture() && m.desk.Mode != Off && m.clock.now >= max(m.desk.yieldUntil, m.editor.idleUntil) {
			m.decide()
		}
	case m.editor.leaving != nil:
		if m.editor.answer != nil || m.clock.now >= m.editor.waitUntil {
			m.leave()
		}
	case r.due() && r.cued:
		m.end(r.cuedEnding)
		m.decide()
	case r.due():
		if r.wakeAt < r.total || !m.cueAtEnd(r) {
			m.wake(r)
		}
	case m.editor.lead > 0 && r.total-r.elapsed <= m.editor.lead && m.editor.answer == nil && !r.asked && len(m.interludes.clips) == 0:
		m.askAhead(r)
	}
}

// Stop ends the broadcast. It returns the steps that leave the simulator live and on a sensible shot.
func (m *Machine) Stop() sequence.PortableSequence {
	m.stopped = true
	m.recordResult(new(m.clock.feed.Snapshot()), true)
	// The last frames may have come since the last look.
	m.rejudge()
	m.end(sequence.Stopped)
	m.air.shot.Speed = 0
	return m.signOff()
}

func (m *Machine) hasPicture() bool {
	return m.clock.fresh() && m.set.rig.Serves(sequence.IntentShowLiveCam)
}

// request describes this instant. Its history and airtime are the Machine's own; see [owned].
func (m *Machine) request() executor.Request {
	r := executor.Request{
		Race: m.clock.race, Plan: m.set.plan, Rig: m.set.rig, Library: m.set.library,
		History: m.air.history, Feedback: m.desk.feedback, Seed: m.opts.Seed, CustomStories: m.custom, Airtime: m.air.airtime, Outlook: m.clock.outlook,
	}
	if m.clock.now < m.editor.guidedUntil {
		r.Guidance = m.editor.guidance
	}
	r.Guidance.Lines = m.voice.script.keptLines()
	if due := m.interludes.due; len(due) > 0 {
		r.CustomStories = slices.Concat(m.custom, due)
	}
	r.Race.Time = m.clock.pictureTime()
	r.Ahead, r.AheadSec = m.clock.feed.Ahead()
	return r
}

// owned returns a request that shares nothing that the Machine will change.
func owned(r executor.Request) executor.Request {
	r.History, r.Airtime = slices.Clone(r.History), sequence.Airtime{Cars: maps.Clone(r.Airtime.Cars), Leads: maps.Clone(r.Airtime.Leads)}
	return r
}

// board holds the offers of this instant. It is valid until the Machine next changes.
func (m *Machine) board() *stories.Board { return stories.Survey(new(moment.Request(m.request()))) }

func (m *Machine) phase() phase.Phase { return phase.Derive(m.clock.race) }

// after returns the time on the clock that is a span of real time away.
func (m *Machine) after(span time.Duration) time.Duration {
	return m.clock.now + time.Duration(float64(span)*m.opts.Speed)
}

func (m *Machine) nextID() string {
	m.ids++
	return fmt.Sprintf("%s_%07d", m.idPrefix, m.ids)
}
