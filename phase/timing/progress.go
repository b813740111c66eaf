package timing

import "github.com/director/director/phase"

// earlyFlagSec is the longest that a flag comes before the lap that it is for.
const earlyFlagSec = 20

// restartLagSec is the longest that a field takes to follow its leaders up to speed.
const restartLagSec = 8

// progress is where a race stands between its start and its finish.
type progress struct {
	// startAt is the start of the race, and greenAt the last start or restart.
	startAt, greenAt float64
	// redAt and yellowAt are the last times that those flags were out.
	redAt, yellowAt float64
	// wet is the track as the journal last had it.
	wet         bool
	neutralised bool
	// oneToGreenAt is when that flag last came out.
	oneToGreenAt float64
	// standing is set while a field that was joined on its grid has yet to move, though the simulator calls it racing.
	standing bool
}

func (t *Tracker) start() {
	now := t.frame.Time
	t.progress.startAt, t.progress.greenAt = now, now
	t.emit(phase.EventStart, now, nil)
}

// watchForLaunch finds a standing start from the cars alone, when the timing begins too late to show the state before it.
func (t *Tracker) watchForLaunch() {
	// No grid reaches gridLaps past the line.
	const gridLaps = 0.1
	p := &t.progress
	if leader := t.leader(); leader == nil || leader.dist > gridLaps {
		return
	}
	var timed, moving int
	for _, c := range t.order {
		if c.sample.Present && c.speedKnown {
			if timed++; c.speed > crawlSpeed {
				moving++
			}
		}
	}
	switch {
	case timed > 1 && 4*moving < timed:
		p.standing = true
	case p.standing && moving > 0:
		t.start()
	}
}

func (t *Tracker) watchFlags(before Frame) {
	now, p := t.frame.Time, &t.progress
	if before.State.BeforeStart() && !t.frame.State.BeforeStart() && t.session.Type.IsRace() {
		t.lineUp()
		t.start()
	}
	if p.startAt == never && !t.frame.State.BeforeStart() && t.session.Type.IsRace() {
		t.watchForLaunch()
	}
	t.noteFlags(before.Flags)
	if t.frame.Flags.OneToGreen && !before.Flags.OneToGreen {
		p.oneToGreenAt = now
	}
	neutralised := t.neutralised() && !t.frame.State.BeforeStart()
	switch {
	case neutralised && !p.neutralised:
		cause := t.causeOfCaution()
		t.emit(phase.EventCaution, now, nil).Cause = cause
	case p.neutralised && !neutralised && !t.flagOut():
		p.greenAt = now
		at := now
		if !before.Flags.Caution && !before.Flags.Red {
			// With no flag, the restart was when the front of the field went.
			at = max(t.field.heldAt, now-restartLagSec)
		}
		t.emit(phase.EventRestart, at, nil)
	}
	p.neutralised = neutralised
}

// oneToGreen reports whether the next crossing of the line starts the racing. The flag
// comes out just before the crossing that begins that lap, and simulators also raise it
// on the grid, in qualifying and after the finish.
func (t *Tracker) oneToGreen() bool {
	f, leader := t.frame, t.leader()
	early := leader != nil && fraction(leader.dist) > 0.75 && f.Time-t.progress.oneToGreenAt < earlyFlagSec && f.Flags.Caution
	return f.Flags.OneToGreen && !early && !t.flagOut() && (f.Flags.Caution || f.State == phase.Pacing)
}

func (t *Tracker) flagOut() bool { return t.frame.flagOut() }

func (f *Frame) flagOut() bool {
	return f.State == phase.Checkered || f.State == phase.Cooldown || f.Flags.Checkered
}

// noteFlags enters the flags that have just come out, and a track that has turned wet or dry.
func (t *Tracker) noteFlags(before phase.Flags) {
	// A local yellow that comes again within sameYellowSec is the same one.
	const sameYellowSec = 30
	now, p, f := t.frame.Time, &t.progress, t.frame.Flags
	note := func(name string, out bool) {
		if out {
			t.emit(phase.EventFlag, now, nil).Detail = name
		}
	}
	note("yellow", f.Yellow && now-p.yellowAt > sameYellowSec)
	note("red", f.Red && !before.Red)
	note("white", f.White && !before.White)
	note("checkered", f.Checkered && !before.Checkered)
	if f.Yellow {
		p.yellowAt = now
	}
	if f.Red {
		p.redAt = now
	}
	if t.frame.Wet != p.wet && !t.settling() {
		p.wet = t.frame.Wet
		t.emit(phase.EventTrack, now, nil).Detail = map[bool]string{true: "wet", false: "dry"}[p.wet]
	}
}

// leader is the first car in the order that has been seen, or nil. It passes over hidden cars, unless all are.
func (t *Tracker) leader() (hidden *car) {
	for _, c := range t.order {
		if c.known && !c.unsure() {
			return c
		}
		if c.known && hidden == nil {
			hidden = c
		}
	}
	return hidden
}
