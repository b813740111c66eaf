package timing_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

var races = flag.Uint64("races", 50, "how many generated races to check against the truth")

// TestOrderAndResultsMatchTheTruth follows generated races whose line, grid, pit
// lane and joining moment vary, and compares each snapshot with the generator's
// own standings, and the journal with its truth. It then disturbs the feed. The seed in a subtest's name decides everything about it.
func TestOrderAndResultsMatchTheTruth(t *testing.T) {
	// These meet rare cases: cars hidden at the flag, a late frame on joining, and a step of the clock just after one.
	seeds := []uint64{121, 195, 823, 853, 1030, 1336, 1340, 1422}
	for seed := range *races {
		seeds = append(seeds, seed)
	}
	for _, seed := range slices.Compact(slices.Sorted(slices.Values(seeds))) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			a := &audit{T: t, options: drawRace(seed), cars: map[string]*carAudit{}, failed: map[string]bool{}}
			a.follow()
			a.checkResult()
			a.checkEvents()
			a.checkJournal()
			a.checkDisturbed(rand.New(rand.NewPCG(seed, 1)))
			if t.Failed() {
				t.Logf("%+v\nthe winner is %+v", a.options, a.truth[0])
			}
		})
	}
}

func drawRace(seed uint64) racegen.Options {
	rng := rand.New(rand.NewPCG(seed, 0))
	chance := func(p float64) bool { return rng.Float64() < p }
	moved := func() float64 { return []float64{0, 80, 500}[rng.IntN(3)] * (2*rng.Float64() - 1) }
	o := racegen.Options{
		Seed: seed, Cars: 6 + rng.IntN(11), Classes: 1 + rng.IntN(4), Laps: 4 + rng.IntN(6), Hz: []float64{2, 4, 10}[rng.IntN(3)],
		LineM: moved(), GridM: moved(), PitLaneM: moved(), RollingStart: chance(0.4), Oval: chance(0.2),
		Stops: rng.IntN(2), DriverSwaps: chance(0.5), Official: chance(0.6), NoGlitches: chance(0.3), Cautions: phase.FullCautions,
	}
	// Only the simulator's own grid can tell who is ahead in a row, or across half a lap.
	o.TwoWide, o.ClassGapM = o.Official && chance(0.5), 200*rng.Float64()
	if o.Official && !o.Oval && chance(0.5) {
		o.ClassGapM = 2600 / float64(max(1, o.Classes-1))
	}
	lapSec := 85.0
	if o.Oval {
		o.Laps, lapSec = 2*o.Laps, 33
	}
	if chance(0.5) {
		o.JoinSec = math.Round(rng.Float64() * float64(o.Laps-1) * lapSec)
	}
	if chance(0.3) {
		o.Laps, o.Minutes = 0, float64(o.Laps)*lapSec/60
	}
	return o
}

// pitJumpM is how far ahead of itself the generator reports a car at the pit entry.
const pitJumpM = 45

// An audit checks one race, and reports the first fault of each kind.
type audit struct {
	*testing.T
	options racegen.Options
	race    *racegen.Race
	now     phase.RaceContext
	truth   []racegen.Standing
	events  []phase.Event
	tape    racetest.Tape
	cars    map[string]*carAudit
	// sawGrid is set if timing began before the start.
	sawGrid bool
	failed  map[string]bool
}

// A carAudit holds what the frames allowed anyone to know about a car.
type carAudit struct {
	seen, present bool
	// towed lasts from leaving the world until just out of the pits; hiddenAt lists when telemetry lost it otherwise.
	towed, everTowed bool
	hiddenAt         []float64
	pitAt            float64
	// hazy is set if it crossed the finish hidden or by the pit entry, where its reported position is off.
	hazy bool
	// earlyLap is set if its lap counter was early in its first frame, and nothing else told its place.
	earlyLap bool
	// finalPlace is the class position that it had when first called final.
	finalPlace int
}

func (c *carAudit) hiddenBetween(from, to float64) bool {
	return slices.ContainsFunc(c.hiddenAt, func(at float64) bool { return at >= from && at <= to })
}

func (a *audit) fail(kind, format string, args ...any) {
	a.Helper()
	if !a.failed[kind] {
		a.failed[kind] = true
		a.Errorf("%s, at %.1f s: %s", kind, a.now.Time, fmt.Sprintf(format, args...))
	}
}

func (a *audit) follow() {
	a.race = racetest.Must(racegen.Custom(a.options))(a.T)
	var tracker timing.Tracker
	var roster []timing.Entry
	for frames, checkedAt := 0, math.Inf(-1); ; frames++ {
		u, err := a.race.Next(a.Context())
		if err != nil {
			a.now = tracker.Snapshot()
			return
		}
		if u.Session != nil {
			roster = u.Session.Cars
			if err := tracker.SetSession(*u.Session); err != nil {
				a.Fatal(err)
			}
		}
		a.truth = a.race.Standings()
		a.observe(roster, &u)
		u.Frame.Cars = slices.Clone(u.Frame.Cars)
		a.tape = append(a.tape, u)
		a.events = append(a.events, racetest.Must(tracker.Update(u.Frame))(a.T)...)
		green := a.now.State.BeforeStart() && !u.Frame.State.BeforeStart()
		if !green && u.Frame.Time-checkedAt < 0.5 {
			continue
		}
		a.now, checkedAt = tracker.Snapshot(), u.Frame.Time
		switch {
		case u.Frame.State.BeforeStart():
			a.sawGrid = true
			a.checkGrid("order on the grid")
		case green:
			a.checkGrid("order at the green")
		case frames == 0:
			a.checkOrder("order on joining")
		default:
			a.checkOrder("order in the race")
		}
		for _, s := range a.truth {
			a.checkCar(s, frames == 0)
		}
	}
}

// observe notes what a frame shows of each car. Finishers leave the world a few
// seconds after the flag, as they do online.
func (a *audit) observe(roster []timing.Entry, u *sim.Update) {
	now := u.Frame.Time
	for _, s := range a.truth {
		if a.cars[s.Car] == nil {
			a.cars[s.Car] = &carAudit{pitAt: math.Inf(-1)}
		}
		c := a.cars[s.Car]
		sample := &u.Frame.Cars[slices.IndexFunc(roster, func(e timing.Entry) bool { return e.Number == s.Car })]
		if s.FinishedAt > 0 && now > s.FinishedAt+5*float64(s.Grid) {
			sample.Present = false
		}
		// A car that is lost on track and found in the pits looks just like one that was towed.
		c.towed = c.towed || c.seen && !c.present && sample.Present && sample.Pit
		c.earlyLap = !c.seen && sample.Position == 0 && sample.Pct > 0.98 && float64(sample.Laps) > s.Distance
		c.present, c.seen = sample.Present, c.seen || sample.Present
		c.towed = s.Away || c.towed && (s.InPits || !c.present || now < c.pitAt+2)
		if c.everTowed = c.everTowed || c.towed; !c.present && !s.Away {
			c.hiddenAt = append(c.hiddenAt, now)
		}
		if s.InPits {
			c.pitAt = now
		}
		if s.FinishedAt > 0 && now < s.FinishedAt+4 {
			c.hazy = c.hazy || c.hiddenBetween(s.FinishedAt-1, now) || c.pitAt > s.FinishedAt
		}
	}
}

func (a *audit) checkGrid(kind string) {
	grid := map[string]int{}
	for _, s := range a.truth {
		grid[s.Car] = s.Grid
	}
	var got []int
	for _, c := range a.now.Cars {
		if a.cars[c.Number].seen {
			got = append(got, grid[c.Number])
		}
	}
	if !slices.IsSorted(got) {
		a.fail(kind, "the grid positions run %v", got)
	}
}

// checkOrder compares each pair of cars that are clearly apart.
func (a *audit) checkOrder(kind string) {
	const clearM = pitJumpM + 25 // the order may be 0.3 s old
	for i, ahead := range a.truth {
		for _, behind := range a.truth[i+1:] {
			x, y := a.now.Car(ahead.Car), a.now.Car(behind.Car)
			lead := ahead.Distance - behind.Distance
			if x != nil && y != nil && x.Position > y.Position && lead > clearM/a.now.Session.TrackLengthM+a.doubt(ahead)+a.doubt(behind) {
				a.fail(kind, "#%s is P%d and #%s P%d, but the first leads by %.3f laps:\n%+v\n%+v", x.Number, x.Position, y.Number, y.Position, lead, ahead, behind)
			}
		}
	}
}

// doubt is how many laps out a fair estimate of a car's distance may be.
func (a *audit) doubt(s racegen.Standing) float64 {
	switch c := a.cars[s.Car]; {
	case c.hazy, c.earlyLap, !c.seen && !a.options.Official:
		return math.Inf(1)
	case s.FinishedAt > 0 && !c.hiddenBetween(s.FinishedAt-1, s.FinishedAt+1):
		return 0
	case c.towed:
		return 1.2
	case c.hiddenBetween(a.now.Time-0.5, a.now.Time):
		return math.Inf(1)
	}
	return 0
}

func (a *audit) checkCar(s racegen.Standing, first bool) {
	c, got, now := a.cars[s.Car], a.now.Car(s.Car), a.now.Time
	if got == nil {
		if c.seen || a.options.Official && s.Distance > 1 {
			a.fail("listing", "#%s takes part but is not listed", s.Car)
		}
		return
	}
	if got.Driver != s.Driver {
		a.fail("driver", "#%s is driven by %s, want %s", s.Car, got.Driver, s.Driver)
	}
	if first && a.options.Official && got.BestLapSec != s.BestLapSec {
		a.fail("best lap on joining", "#%s has %g s, want %g", s.Car, got.BestLapSec, s.BestLapSec)
	}
	if want := a.classGrid(s) - got.ClassPosition; (a.options.Official || a.sawGrid) && len(a.now.Cars) == len(a.truth) && got.Gained != want {
		a.fail("places gained", "#%s has gained %d, want %d", s.Car, got.Gained, want)
	}
	// A car that is under tow at the flag is not coming back either.
	if got.Out && !s.Retired && (!s.Away || a.truth[0].FinishedAt == 0) && s.FinishedAt == 0 && a.now.State != phase.Cooldown {
		a.fail("out too soon", "#%s is Out, but will come back: %+v", s.Car, s)
	}
	finished, waitSec := got.Status == phase.Finished, 1.0
	for _, other := range a.cars {
		if other.hiddenBetween(s.FinishedAt, s.FinishedAt+1) {
			waitSec = 5 // for a hidden car that may have crossed first
		}
	}
	byTheLine := (math.Ceil(s.Distance)-s.Distance)*a.now.Session.TrackLengthM < pitJumpM
	switch {
	case finished && s.FinishedAt == 0 && !c.towed && !byTheLine && c.pitAt < now-10 && c.present:
		a.fail("finished too soon", "#%s is Finished: %+v", s.Car, s)
	case !finished && s.FinishedAt > 0 && now > s.FinishedAt+waitSec && !c.hazy && !a.cars[a.truth[0].Car].hazy:
		a.fail("not finished", "#%s is %s, but took the flag at %.1f s", s.Car, got.Status, s.FinishedAt)
	case finished && got.Out:
		a.fail("out after finishing", "#%s is both Finished and Out", s.Car)
	case c.finalPlace > 0 && (got.ClassPosition != c.finalPlace || got.Provisional):
		a.fail("final too soon", "#%s was final in P%d, and is now %+v", s.Car, c.finalPlace, *got)
	case finished && !got.Provisional && !slices.ContainsFunc(a.truth, a.unsure):
		c.finalPlace = got.ClassPosition
	}
}

// unsure reports whether the frames leave a car's result in doubt.
func (a *audit) unsure(s racegen.Standing) bool { return math.IsInf(a.doubt(s), 1) }

func (a *audit) classGrid(s racegen.Standing) int {
	place := 1
	for _, other := range a.truth {
		if other.Class == s.Class && other.Grid < s.Grid {
			place++
		}
	}
	return place
}

func (a *audit) checkResult() {
	if a.cars[a.truth[0].Car].hazy {
		return
	}
	classLaps := map[string]float64{}
	for i, s := range a.truth {
		classLaps[s.Class] = max(classLaps[s.Class], math.Floor(s.Distance))
		got := a.now.Car(s.Car)
		if got != nil && s.Retired && !got.Out {
			a.fail("not out", "#%s retired but is not Out: %+v", s.Car, *got)
		}
		if got == nil || s.FinishedAt == 0 || a.cars[s.Car].hazy {
			continue
		}
		if down := int(classLaps[s.Class] - s.Distance); got.Laps != int(s.Distance) || got.LapsDown != down {
			a.fail("laps", "#%s ran %d laps and is %d down, want %g and %d", s.Car, got.Laps, got.LapsDown, s.Distance, down)
		}
		if got.Provisional {
			a.fail("still provisional", "#%s is provisional after the cool-down", s.Car)
		}
		if got.Away == a.cars[s.Car].present && a.now.Time > s.FinishedAt+5*float64(s.Grid)+5 {
			a.fail("away", "#%s has left, but is not Away", s.Car)
		}
		for _, behind := range a.truth[i+1:] {
			other := a.now.Car(behind.Car)
			tie := behind.Distance == s.Distance && behind.FinishedAt-s.FinishedAt < 0.02
			if other != nil && behind.FinishedAt > 0 && !a.cars[behind.Car].hazy && !tie && other.Position < got.Position {
				a.fail("result", "#%s is ahead of #%s:\n%+v\n%+v", behind.Car, s.Car, behind, s)
			}
		}
		finishes := eventsOf(a.events, phase.EventFinish, s.Car)
		if len(finishes) != 1 || math.Abs(finishes[0].Time-s.FinishedAt) > 0.25 || i == 0 && finishes[0].Place != 1 {
			a.fail("finish event", "#%s took the flag at %.2f s in P%d, and has %+v", s.Car, s.FinishedAt, i+1, finishes)
		}
	}
}

func (a *audit) checkEvents() {
	truth := a.race.Truth()
	for _, s := range a.truth {
		for _, e := range eventsOf(a.events, phase.EventIncident, s.Car) {
			if !slices.ContainsFunc(truth.Incidents, func(i racegen.Incident) bool { return i.Car == s.Car && math.Abs(i.Time-e.Time) < 6 }) {
				a.fail("invented incident", "%+v", e)
			}
		}
		// A stop must be counted if it was seen whole, and may be if it was seen in part.
		least, most := 0, 0
		for _, stop := range truth.Stops {
			from, to := stop.Time-20, stop.Time+stop.Seconds+5
			if stop.Car == s.Car && to > a.options.JoinSec {
				most++
				if from > a.options.JoinSec && !a.cars[s.Car].hiddenBetween(from, to) && to < a.truth[0].FinishedAt {
					least++
				}
			}
		}
		if got, told := a.now.Car(s.Car), len(eventsOf(a.events, phase.EventPitStop, s.Car)); got != nil && (min(got.Stops, told) < least || max(got.Stops, told) > most) {
			a.fail("pit stops", "#%s has %d stops and %d events, want %d to %d", s.Car, got.Stops, told, least, most)
		}
	}
}
