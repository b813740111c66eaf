// Package racegen makes up races, and knows what really happened in them, so
// that tests can judge whatever reads the frames. Package synthetic is its public face.
//
// Cars brake for corners, tow each other down straights, attack, defend, make
// mistakes and stop in the pits. Their frames have the glitches of real telemetry.
package racegen

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// Options describe a session for [Custom]. Hz, NoGlitches, JoinSec and Official
// change only how it is reported, never what happens in it.
type Options struct {
	// Seed picks one of the sessions that fit the other options.
	Seed uint64
	// Type is the kind of session. Empty means a race.
	Type phase.SessionType
	// Cars is the size of the field, up to [timing.MaxCars]. Zero means 20.
	Cars int
	// Classes is the number of car classes, up to 4. Zero means one.
	Classes int
	// Laps is the length of a race that is not timed.
	Laps int
	// Minutes is the length of a timed session. Zero means 15, unless Laps is set.
	Minutes float64
	// Hz is the number of frames a second, from 1 to 60. Zero means 10.
	Hz float64
	// Oval replaces the road course with a 2.4 km oval, where cars run in packs.
	Oval bool
	// RollingStart puts a pace lap before the race. Ovals always have one.
	RollingStart bool
	// Stops is the number of pit stops that each car plans in a race.
	Stops int
	// DriverSwaps changes a car's driver, and so the roster, at each stop.
	DriverSwaps bool
	// Cautions is the rule for accidents in a race. Empty means local yellows.
	Cautions phase.Cautions
	// NoGlitches gives clean telemetry at an even rate.
	NoGlitches bool

	// LineM moves the timing line this many metres along the road, up to 500
	// either way. The corners, the grid and the pit lane stay where they are.
	LineM float64
	// GridM moves the grid along the road, up to 500 m either way. Unmoved, pole
	// is 10 m before the line, and a rolling start goes green 150 m before it.
	GridM float64
	// PitLaneM moves the pit lane along the road, up to 500 m either way.
	// Unmoved, it runs from 220 m before the line to 220 m after.
	PitLaneM float64
	// TwoWide sets a standing start out in rows of two, with the second car of
	// each row a nose ahead of the first.
	TwoWide bool
	// ClassGapM is the space between classes at the start. The spaces may add up to 60% of a lap.
	ClassGapM float64

	// JoinSec is the session time of the first frame, as when timing connects late.
	JoinSec float64
	// Official adds what a simulator's own timing knows: the grid, each car's
	// position and lap times as of its last crossing of the line, tyres and retirements.
	Official bool
	// NoTruth leaves the lists of [Race.Truth] empty, so that a race of any length runs in constant memory.
	NoTruth bool
}

// maxMoveM is the furthest that the line, the grid or the pit lane can be moved.
const maxMoveM = 500

type preset struct {
	name    string
	options Options
	friends bool
}

func presets() []preset {
	return []preset{
		{name: "sprint"},
		{name: "multiclass", options: Options{Cars: 40, Classes: 3, Minutes: 45, Stops: 1, RollingStart: true}},
		{name: "oval", options: Options{Cars: 28, Laps: 60, Oval: true, Stops: 1, Cautions: phase.FullCautions}},
		{name: "duo", options: Options{Cars: 18, Minutes: 20}, friends: true},
		{name: "practice", options: Options{Type: phase.Practice, Minutes: 20}},
		{name: "qualify", options: Options{Type: phase.Qualify}},
	}
}

// Names lists the sessions that [New] knows.
func Names() []string {
	var names []string
	for _, p := range presets() {
		names = append(names, p.name)
	}
	return names
}

// New starts a named session, which the seed varies.
func New(name string, seed uint64) (*Race, error) {
	for _, p := range presets() {
		if strings.EqualFold(p.name, strings.TrimSpace(name)) {
			p.options.Seed = seed
			return start(p)
		}
	}
	return nil, fmt.Errorf("no synthetic race is named %q; want one of %s", text.Line(name, 40), strings.Join(Names(), ", "))
}

// Custom starts the session that o describes.
func Custom(o Options) (*Race, error) { return start(preset{name: "custom", options: o}) }

func (o Options) withDefaults() Options {
	o.Type = cmp.Or(o.Type, phase.Race)
	o.Cars = cmp.Or(o.Cars, 20)
	o.Classes = cmp.Or(o.Classes, 1)
	o.Hz = cmp.Or(o.Hz, 10)
	o.Cautions = cmp.Or(o.Cautions, phase.LocalCautions)
	o.RollingStart = o.RollingStart || o.Oval
	if o.Laps == 0 {
		o.Minutes = cmp.Or(o.Minutes, 15)
	}
	if !o.Type.IsRace() {
		o.Cautions, o.Stops = phase.NoCautions, 0
	}
	return o
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]phase.SessionType{phase.Practice, phase.Qualify, phase.Race}, o.Type):
		return fmt.Errorf("unknown Type %q; want practice, qualify or race", text.Line(string(o.Type), 40))
	case !slices.Contains([]phase.Cautions{phase.NoCautions, phase.LocalCautions, phase.FullCautions}, o.Cautions):
		return fmt.Errorf("unknown Cautions %q; want none, local or full", text.Line(string(o.Cautions), 40))
	case o.Laps != 0 && o.Minutes != 0:
		return fmt.Errorf("both Laps (%d) and Minutes (%g) are set; choose one", o.Laps, o.Minutes)
	case o.Laps != 0 && !o.Type.IsRace():
		return fmt.Errorf("a %s session is timed; set Minutes and not Laps", o.Type)
	}
	return cmp.Or(
		within("Cars", float64(o.Cars), 1, timing.MaxCars),
		within("Classes", float64(o.Classes), 1, float64(min(len(roadClasses), o.Cars))),
		within("Laps", float64(o.Laps), 0, 10000),
		within("Minutes", o.Minutes, 0, 7*24*60),
		within("Hz", o.Hz, 1, 60),
		within("Stops", float64(o.Stops), 0, 1000),
		within("LineM", o.LineM, -maxMoveM, maxMoveM),
		within("GridM", o.GridM, -maxMoveM, maxMoveM),
		within("PitLaneM", o.PitLaneM, -maxMoveM, maxMoveM),
		within("ClassGapM", o.ClassGapM, 0, math.Floor(0.6*o.lapM()/float64(max(1, o.Classes-1)))),
		within("JoinSec", o.JoinSec, 0, 7*24*60*60),
	)
}

func within(field string, x, least, most float64) error {
	if x >= least && x <= most {
		return nil
	}
	return fmt.Errorf("%s is %g; want %g to %g", field, x, least, most)
}
