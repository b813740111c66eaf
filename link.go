package director

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/director/director/executor"
	"github.com/director/director/phase"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

const (
	// grace is how long the last shot stays up for an answer before the rules decide.
	// It is real time, up to maxGrace of a race that runs faster.
	grace, maxGrace = 400 * time.Millisecond, 3 * time.Second
	// An executor slower than quick is asked ahead, by maxLead at most.
	quick, maxLead = 150 * time.Millisecond, 8 * time.Second
	// These bound Control calls in real time.
	nextWithin, reportWithin, planWithin = 15 * time.Second, 10 * time.Second, 5 * time.Minute
	// Plans come no faster than this; a model's, which cost money, more slowly still.
	replanEvery, modelReplanEvery = 3 * time.Second, time.Minute
	reportEvery                   = time.Second
	planAttempts                  = 3
	// An outage keeps maxUnreported sequences, about a day's, and sends them maxBatch at a time.
	maxUnreported, maxBatch = 8000, 25
)

// link is the Director's dealings with its Control.
type link struct {
	// builtin is the plan to fall back on, and planned the Control's.
	builtin, planned sequence.Plan
	briefed          string
	replan, planning bool
	replanAt         time.Duration
	checkedIn        bool
	planFailures     int

	// asking is set while a Next is out; wanted is its id while its answer is still of use.
	asking bool
	wanted string
	answer *answer
	// lead is how long before a sequence ends its successor is asked for.
	lead time.Duration
	// With nothing on air, the loop waits for an answer until waitUntil, and for a car until idleUntil.
	waitUntil, idleUntil time.Duration

	reporting  bool
	reportAt   time.Duration
	unreported Report

	ordered         Config
	orderedLibrary  []PortableSequence
	libraryRevision int

	modelUsed bool
	// These say what is wrong, or are empty.
	frameTrouble, planTrouble, reportTrouble, decisionTrouble string
}

// An answer is a Control's decision, and the race that it was asked about.
type answer struct {
	decision sequence.Decision
	err      error
	race     phase.RaceContext
}

// call runs a Control call off the loop, and applies its result on it. A
// rehearsal makes the call at once and holds the result back by the latency that it reports.
func call[T any](d *Director, within time.Duration, do func(context.Context) (T, error), latency func(T) int, apply func(T, error)) {
	run := func() (value T, err error) {
		ctx, cancel := context.WithTimeout(d.ctx, within)
		defer cancel()
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("the planner, executor or control panicked: %v", fault)
			}
		}()
		return do(ctx)
	}
	if !d.rehearsing {
		d.workers.Go(func() {
			value, err := run()
			d.mu.Lock()
			defer d.mu.Unlock()
			apply(value, err)
			d.step()
		})
		return
	}
	value, err := run()
	if ms := latency(value); ms > 0 {
		d.timers = append(d.timers, timer{d.now + time.Duration(ms)*time.Millisecond, func() { apply(value, err) }})
		slices.SortStableFunc(d.timers, func(a, b timer) int { return cmp.Compare(a.at, b.at) })
	} else {
		apply(value, err)
	}
}

func (d *Director) brief() planner.Brief {
	return planner.Brief{
		Session: d.feed.Session(), Rig: d.full, Library: d.library, Style: d.config.Style, Rain: d.race.Rain, RedFlag: d.race.Flags.Red,
	}
}

// sync checks in and reports when either is due.
func (d *Director) sync() {
	if d.replan && !d.planning && d.now >= d.replanAt && len(d.race.Cars) > 0 {
		d.replan, d.planning, d.checkedIn = false, true, true
		brief := d.brief()
		call(d, planWithin, func(ctx context.Context) (sequence.Plan, error) { return d.opts.Control.CheckIn(ctx, brief) },
			func(p sequence.Plan) int { return p.Usage.LatencyMs }, d.checkedInWith)
	}
	if d.checkedIn && !d.reporting && d.now >= d.reportAt {
		d.reporting = true
		batch := d.batch()
		call(d, reportWithin, func(ctx context.Context) (Orders, error) { return d.opts.Control.Report(ctx, batch) },
			func(Orders) int { return 0 }, func(orders Orders, err error) { d.reported(batch, orders, err) })
	}
}

// after returns the time on the loop's clock that is a span of real time away.
func (d *Director) after(span time.Duration) time.Duration {
	return d.now + time.Duration(float64(span)*d.opts.Speed)
}

func (d *Director) checkedInWith(plan sequence.Plan, err error) {
	d.planning, d.replanAt = false, d.after(replanEvery)
	if plan.Usage != (sequence.Usage{}) || plan.Fallback != "" {
		d.replanAt = d.after(modelReplanEvery)
	}
	d.trouble(&d.planTrouble, "check-in failed; the built-in plan is on air", err)
	if err != nil {
		d.replan = true
		return
	}
	if plan.Fallback == "" {
		d.planFailures = 0
	} else if d.planFailures++; d.planFailures < planAttempts {
		d.replan = true
	}
	if plan.Fallback != "" && d.planned.Fallback == "" && d.planned.Usage != (sequence.Usage{}) && d.planned.SessionType == plan.SessionType {
		d.opts.Logger.Warn("replanning failed; the last plan stays", "cause", plan.Fallback)
		return
	}
	d.usePlan(plan)
}

func (d *Director) usePlan(plan sequence.Plan) {
	if d.stopped {
		return
	}
	if err := plan.Style.Validate(); err != nil {
		d.opts.Logger.Warn("the plan's Style is ignored", "cause", err)
		plan.Style = sequence.Style{}
	}
	d.planned, d.modelUsed = plan, d.modelUsed || plan.Usage != (sequence.Usage{})
	d.adoptPlan()
	d.watchScene()
	if d.opts.OnPlan != nil {
		d.opts.OnPlan(plan)
	}
}

// trouble keeps the latest outcome of a kind of call, and logs each new failure once.
func (d *Director) trouble(last *string, what string, err error) {
	if err == nil {
		*last = ""
	} else if cause := err.Error(); cause != *last && !d.stopped {
		*last = cause
		d.opts.Logger.Warn(what, "cause", cause)
	}
}

func (d *Director) batch() Report {
	u := d.unreported
	return Report{Aired: slices.Clip(u.Aired[:min(len(u.Aired), maxBatch)]), Feedback: slices.Clip(u.Feedback[:min(len(u.Feedback), maxBatch)])}
}

func (d *Director) acknowledge(batch Report) {
	u := &d.unreported
	for len(batch.Aired) > 0 && len(u.Aired) > 0 && slices.ContainsFunc(batch.Aired, func(a sequence.Aired) bool { return a.Sequence.ID == u.Aired[0].Sequence.ID }) {
		u.Aired = u.Aired[1:]
	}
	u.Feedback = u.Feedback[len(batch.Feedback):]
}

func (d *Director) reported(batch Report, orders Orders, err error) {
	d.reporting, d.reportAt = false, d.after(reportEvery)
	if d.trouble(&d.reportTrouble, "report failed; it will be sent again", err); err != nil {
		return
	}
	if d.acknowledge(batch); len(batch.Aired) == maxBatch {
		d.reportAt = d.now
	}
	if d.stopped {
		return
	}
	d.replan = d.replan || orders.Replan
	if orders.Library != nil {
		d.orderedLibrary = orders.Library
		d.libraryRevision++
	}
	if orders.Config != nil && orders.Config.Validate() == nil {
		d.ordered = *orders.Config
	}
	if orders.Library != nil || orders.Config != nil {
		d.refit()
	}
	if orders.Plan != nil {
		d.usePlan(*orders.Plan)
	}
	for _, command := range orders.Commands {
		if err := d.command(command, "a command from Race Control"); err != nil {
			d.opts.Logger.Warn("command refused", "cause", err)
		}
	}
}

// flush reports what is left once the loop has stopped.
func (d *Director) flush(ctx context.Context) error {
	for {
		d.mu.Lock()
		batch := d.batch()
		d.mu.Unlock()
		if len(batch.Aired)+len(batch.Feedback) == 0 {
			return nil
		}
		if _, err := d.opts.Control.Report(ctx, batch); err != nil {
			return err
		}
		d.mu.Lock()
		d.acknowledge(batch)
		d.mu.Unlock()
	}
}

// ask sends for the next sequence, unless an earlier question is still out.
func (d *Director) ask() bool {
	if d.asking {
		return false
	}
	r, askedAt := d.request(), d.now
	r.ID, r.History = d.nextID(), slices.Clone(r.History)
	d.asking, d.wanted = true, r.ID
	call(d, nextWithin, func(ctx context.Context) (sequence.Decision, error) { return d.opts.Control.Next(ctx, r) },
		func(decision sequence.Decision) int { return decision.Usage.LatencyMs },
		func(decision sequence.Decision, err error) {
			d.asking, d.modelUsed = false, d.modelUsed || decision.Usage != (sequence.Usage{})
			// The lead follows a slow answer at once, and a quick one by degrees.
			if d.lead = d.lead * 4 / 5; d.now-askedAt > quick {
				d.lead = min(maxLead, max(d.lead, (d.now-askedAt)*5/4+quick))
			} else if d.lead < quick {
				d.lead = 0
			}
			if decision.Sequence.ID = r.ID; d.wanted == r.ID {
				d.answer = &answer{decision, err, r.Race}
			}
		})
	return true
}

// decide fills an empty air with the Control's answer or, failing that, the rules'.
func (d *Director) decide() {
	if d.answer == nil && d.waitUntil == 0 {
		if d.waitUntil = min(d.after(grace), d.now+maxGrace); !d.ask() && d.wanted == "" {
			d.waitUntil = d.now
		}
	}
	a := d.answer
	if a == nil && d.now < d.waitUntil {
		return
	}
	d.answer, d.waitUntil = nil, 0
	if a == nil {
		a = &answer{err: errors.New("the answer was late")}
	}
	decision, refused, refusal := d.vet(a)
	if refusal == nil {
		d.decisionTrouble = decision.Fallback
		d.playCast(decision, a.race, sequence.Completed)
		d.onAir().Failed = refused
		return
	}
	decision, err := d.byRules(sequence.Story{})
	if err != nil {
		// There is nothing to show, so asking again at once would not help.
		d.idleUntil, d.wanted = d.now+grace, ""
		return
	}
	decision.Usage, decision.Fallback = a.decision.Usage, a.decision.Fallback
	if a.err != nil || a.decision.By != sequence.ByRules {
		decision.Fallback = refusal.Error()
	} else {
		decision.Sequence.ID = a.decision.Sequence.ID
	}
	if a.err != nil || a.decision.Fallback != "" {
		d.decisionTrouble = decision.Fallback
	}
	d.play(decision, sequence.Completed)
}

// vet checks an answer against the race as it now stands, and passes it through
// the gate. It describes the steps that the gate refused.
func (d *Director) vet(a *answer) (decision sequence.Decision, refused []string, err error) {
	decision, r := a.decision, d.request()
	if a.err != nil {
		return decision, nil, a.err
	}
	if decision.By == sequence.ByRules && r.Race.Time-a.race.Time > 1 {
		return decision, nil, errors.New("the rules can do better now")
	}
	if why := executor.Review(r, decision); why != "" {
		return decision, nil, errors.New("overtaken by the race: " + why)
	}
	s, faults, err := r.Gate(decision.Story, decision.Range).Sanitize(decision.Sequence)
	for _, fault := range faults {
		if fault.Invalid {
			refused = append(refused, fault.Error())
			d.opts.Logger.Warn("step refused", "sequence", s.Name, "cause", fault)
		}
	}
	decision.Sequence, decision.Time, decision.Phase = s, a.race.Time, phase.Derive(r.Race)
	return decision, refused, err
}
