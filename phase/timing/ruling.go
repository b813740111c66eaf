package timing

import (
	"slices"

	"github.com/director/director/phase"
)

const (
	// rulingSec after a car's last crossing, the simulator's position for it is taken to include that lap.
	rulingSec = 5
	// A finisher that is classified behind a car that it beat by over beatenSec has had a penalty. Less is a photo finish.
	beatenSec = 0.5
)

// verdicts are the rulings on a car that the journal has.
type verdicts struct {
	// demoted is set while the simulator has it behind a car that it beat.
	demoted bool
	// ruledPosition is the simulator's once the car's race is over, or zero.
	ruledPosition int
	// notedAs is the last penalty that was entered. finishID and retirement are the IDs of those events, or zero.
	notedAs              phase.Penalty
	finishID, retirement int
}

func (c *car) penalty() phase.Penalty {
	if c.demoted && c.sample.Penalty != phase.Disqualified {
		return phase.Demoted
	}
	return c.sample.Penalty
}

// isOver reports whether the session has had its flag, after which the simulator's positions are its result.
func (t *Tracker) isOver() bool {
	return t.finish.won || t.flagOut() && (!t.session.Type.IsRace() || t.frame.State == phase.Cooldown)
}

// hasRuling reports whether a car has a position from the simulator that could overrule ours.
func (t *Tracker) hasRuling(c *car) bool {
	return c.sample.Position > 0 && (c.sample.Penalty != phase.Disqualified || !c.finished && t.session.Type.IsRace())
}

// isRuled reports whether that position covers all that the car will do.
func (t *Tracker) isRuled(c *car) bool {
	last := c.lineAt
	if c.finished {
		last = c.finishedAt
	}
	done := c.finished || t.hasStopped(c) || !t.isAwaited(c) && (!t.session.Type.IsRace() || t.frame.State == phase.Cooldown)
	return t.hasRuling(c) && done && (t.frame.Time-last >= rulingSec || last <= t.began)
}

// applyRuling puts the cars that the simulator has classified in its order, in the places that they hold between them.
func (t *Tracker) applyRuling() {
	if !t.isOver() {
		return
	}
	var places []int
	var ruled []*car
	vacated := t.vacatedPositions()
	for i, c := range t.order {
		// The ruling on a car stands when it has left, and the simulator no longer lists it.
		if t.isRuled(c) {
			c.ruledPosition = c.sample.Position
			for _, position := range vacated {
				if c.ruledPosition >= position {
					c.ruledPosition++
				}
			}
		} else if c.sample.Position > 0 || c.sample.Penalty == phase.Disqualified {
			c.ruledPosition = 0
		}
		if c.ruledPosition > 0 {
			places, ruled = append(places, i), append(ruled, c)
		}
	}
	slices.SortStableFunc(ruled, func(a, b *car) int { return a.ruledPosition - b.ruledPosition })
	for i, c := range ruled {
		t.order[places[i]] = c
		c.demoted = slices.ContainsFunc(ruled[:i], c.beat)
	}
}

// vacatedPositions lists in order those of the cars that have left, if the simulator has moved the rest up into them.
func (t *Tracker) vacatedPositions() (positions []int) {
	for _, c := range t.order {
		if c.ruledPosition > 0 && c.sample.Position == 0 {
			positions = append(positions, c.ruledPosition)
		}
	}
	if !slices.ContainsFunc(t.order, func(c *car) bool { return slices.Contains(positions, c.sample.Position) }) {
		return nil
	}
	slices.Sort(positions)
	return positions
}

// beat reports whether a finisher was seen to run more laps than another, or as many clearly sooner.
func (c *car) beat(other *car) bool {
	return c.finishSeen && other.finishSeen &&
		(c.finishedLaps > other.finishedLaps || c.finishedLaps == other.finishedLaps && c.finishedAt < other.finishedAt-beatenSec)
}

// awaitsRuling reports whether the simulator puts a car on the other side of some rival than we do.
func (t *Tracker) awaitsRuling(c *car) bool {
	return t.hasRuling(c) && slices.ContainsFunc(t.order, func(other *car) bool {
		return t.hasRuling(other) && other.class == c.class && other.sample.Position != c.sample.Position &&
			(other.place < c.place) != (other.sample.Position < c.sample.Position)
	})
}

// watchRulings enters penalties and retirements, and corrects the entries that a ruling has overtaken.
func (t *Tracker) watchRulings() {
	if t.settling() {
		return
	}
	amended := false
	amend := func(at int) *phase.Event {
		if !amended {
			amended = true
			t.amend()
		}
		return &t.events[at]
	}
	for _, c := range t.order {
		if penalty := c.penalty(); penalty != c.notedAs {
			if c.notedAs = penalty; penalty != "" {
				t.emit(phase.EventPenalty, t.frame.Time, c).Detail = string(penalty)
			}
		}
		retired := t.session.Type.IsRace() && c.started && t.out(c) && c.sample.Penalty != phase.Disqualified
		if retired && c.retirement == 0 {
			e := t.emit(phase.EventRetirement, max(t.began, c.movingAt, c.lineAt), c)
			c.retirement = e.ID
		} else if at := t.indexOf(c.retirement); !retired && c.retirement > 0 && at >= 0 {
			amend(at).Struck, c.retirement = true, 0
		}
		if at := t.indexOf(c.finishID); c.finishID > 0 && at >= 0 && (t.events[at].Place != c.classPlace || t.events[at].Position != c.place) {
			e := amend(at)
			e.Place, e.Position = c.classPlace, c.place
		}
	}
}
