package director

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/edit"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// ErrNoHighlights means that nothing worth a clip happened in the timing that was read.
var ErrNoHighlights = errors.New("the timing holds no start, pass, incident or finish to make highlights of")

// EveryCar asks [Edits] for a reel of each car that drove.
const EveryCar = "all"

func checkHighlights(length time.Duration) error {
	if length < edit.Shortest || length > edit.Longest {
		return fmt.Errorf("highlights cannot be %s long; ask for %s to %s", length, edit.Shortest, edit.Longest)
	}
	return nil
}

// Highlights returns the last of the [Edits] of a source: the highlights of its last race.
func Highlights(ctx context.Context, src sim.Source, length time.Duration, opts *Options) (sequence.Edit, error) {
	edits, err := Edits(ctx, src, length, opts)
	if err != nil {
		return sequence.Edit{}, err
	}
	return edits[len(edits)-1], nil
}

// Edits reads a source to its end, as fast as it delivers, and edits each of its races, or with none its
// last session, to a length from 30 seconds to an hour. Of opts it uses the Config, and the names and rulings in the Evening.
//
// Given no cars, it makes each race's highlights: the start, the passes and crashes that decided it, and
// the finish. They are shorter only when too little happened.
//
// Given car numbers, or [EveryCar], it makes a reel of each car's own race, which is shorter only when the car
// drove for less. If some of those cars never drove, the error names them and comes with the others' reels.
func Edits(ctx context.Context, src sim.Source, length time.Duration, opts *Options, cars ...string) ([]sequence.Edit, error) {
	o := cmp.Or(opts, &Options{})
	if err := errors.Join(checkHighlights(length), o.Config.Validate(), o.Evening.Validate()); err != nil {
		return nil, err
	}
	e := editor{opts: o, length: length, cars: cars}
	if err := follow(ctx, src, o.Config, e.look); err != nil {
		return nil, err
	}
	var missing []string
	for _, car := range cars {
		if car != EveryCar && !slices.ContainsFunc(e.edits, func(made sequence.Edit) bool { return made.Car == car }) {
			missing = append(missing, fmt.Sprintf("%.20q", car))
		}
	}
	switch {
	case len(missing) > 0 && len(e.drove) > 0:
		return e.edits, fmt.Errorf("no car drove with the number %s; choose from %s", strings.Join(missing, " or "), strings.Join(e.drove, ", "))
	case len(e.edits) == 0:
		return nil, ErrNoHighlights
	}
	return e.edits, nil
}

// An editor edits each session as it ends.
type editor struct {
	opts   *Options
	length time.Duration
	cars   []string

	log edit.Log
	// seen are the sessions so far, and drove the numbers of their cars.
	seen  league.Evening
	drove []string
	// raced is set once edits are of races.
	edits []sequence.Edit
	raced bool
}

func (e *editor) look(race *phase.RaceContext, over bool) bool {
	if len(e.cars) > 0 {
		e.log.Watch(race)
	}
	if !over {
		return true
	}
	e.seen = e.seen.Record(e.seen.NextID(0), race)
	name := e.seen.Name(len(e.seen) - 1)
	if at := ruledOn(e.opts.Evening, race); at >= 0 {
		name, race = e.opts.Evening.Name(at), new(race.Classified(race.Result().Judged(e.opts.Evening[at].Rulings)))
	}
	if isRace := race.Session.Type.IsRace(); isRace || !e.raced {
		for i, made := range e.edit(race) {
			if i == 0 && !e.raced {
				e.edits, e.raced = nil, isRace
			}
			made.Name = name
			e.edits = append(e.edits, made)
		}
	}
	e.log = edit.Log{}
	return true
}

func (e *editor) edit(race *phase.RaceContext) (edits []sequence.Edit) {
	s := words.Speaker{Race: race, Rig: &sequence.Rig{Setup: e.opts.Config.Setup}, Style: &e.opts.Config.Style}
	if len(e.cars) == 0 {
		edits = append(edits, edit.Highlights(s, e.length))
	}
	for i := range race.Cars {
		number := race.Cars[i].Number
		if e.log.Drove(race, number) && !slices.Contains(e.drove, number) {
			e.drove = append(e.drove, number)
		}
		if slices.Contains(e.cars, number) || slices.Contains(e.cars, EveryCar) {
			edits = append(edits, e.log.Reel(s, number, e.length))
		}
	}
	return slices.DeleteFunc(edits, func(made sequence.Edit) bool { return len(made.Clips) == 0 })
}

// ruledOn finds a finished race in an evening that timed it before, or returns -1. Races with one header are told apart by their winner's laps.
func ruledOn(evening league.Evening, race *phase.RaceContext) int {
	// A replay that is wound through gives lap times within offSec.
	const offSec = 0.15
	result := race.Result()
	if result == nil || !result.Stage.Flagged() {
		return -1
	}
	return slices.IndexFunc(evening, func(s league.Session) bool {
		if !s.Flagged() || !(timing.Session{Session: s.Session}).Continues(timing.Session{Session: race.Session}) {
			return false
		}
		then, now := s.Timed.Cars[0], result.Cars[0]
		return then.Number == now.Number && then.Laps == now.Laps && math.Abs(then.BestLapSec-now.BestLapSec) < offSec
	})
}
