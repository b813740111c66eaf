// Package synthetic makes up races, so that a director can be tried, tuned and
// tested with no simulator.
//
// Cars fight, make mistakes and stop in the pits, and their frames have the
// glitches of real telemetry. A race gives ten frames for each of its seconds,
// as fast as they are read; [sim.Paced] plays it in real time. The same seed
// gives the same frames on the same processor architecture, but a later version
// may race differently: save a recording to keep a race for good.
package synthetic

import (
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
)

// Names lists the sessions that [New] knows.
func Names() []string { return racegen.Names() }

// New starts a named session, which the seed varies.
//
//	sprint      20 cars, 15 minutes, standing start, local yellows
//	multiclass  40 cars in 3 classes, 45 minutes, rolling start, one stop
//	oval        28 cars, 60 laps, full-course cautions
//	duo         18 cars, 20 minutes; friends "4" and "33" run together and spin a lot
//	practice    20 cars, 20 minutes of long runs
//	qualify     20 cars, 15 minutes of out laps and flying laps
func New(name string, seed uint64) (sim.Source, error) { return source(racegen.New(name, seed)) }

// Options give the size of a race for [Custom].
type Options struct {
	// Seed picks one of the races of that size.
	Seed uint64
	// Cars is the size of the field, up to 256. Zero means 20.
	Cars int
	// Laps is the length of a race that is not timed.
	Laps int
	// Minutes is the length of a timed race. Zero means 15, unless Laps is set.
	Minutes float64
}

// Custom starts a road race of one class. However long it is, it runs in constant memory.
func Custom(o Options) (sim.Source, error) {
	return source(racegen.Custom(racegen.Options{Seed: o.Seed, Cars: o.Cars, Laps: o.Laps, Minutes: o.Minutes, NoTruth: true}))
}

// source keeps a nil race from becoming a Source that is not nil.
func source(race *racegen.Race, err error) (sim.Source, error) {
	if err != nil {
		return nil, err
	}
	return race, nil
}
