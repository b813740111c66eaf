package timing_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// A disturbance spoils a tape from the frame with an index on, as a feed between a simulator and a director may.
type disturbance func(tape racetest.Tape, from int, rng *rand.Rand) racetest.Tape

var disturbances = []struct {
	name  string
	spoil disturbance
}{{"freeze", freeze}, {"bunch", bunch}, {"step", step}, {"drop", drop}, {"stale", stale}}

// span returns the index of the first frame that is some seconds after another.
func span(tape racetest.Tape, from int, seconds float64) int {
	to := from
	for to < len(tape)-1 && tape[to].Frame.Time < tape[from].Frame.Time+seconds {
		to++
	}
	return to
}

// freeze repeats one frame's cars while the clock runs.
func freeze(tape racetest.Tape, from int, rng *rand.Rand) racetest.Tape {
	for i, to := from, span(tape, from, 1+30*rng.Float64()); i < to; i++ {
		tape[i].Frame.Cars = tape[from].Frame.Cars
	}
	return tape
}

// bunch stamps some seconds of frames as they arrive together.
func bunch(tape racetest.Tape, from int, rng *rand.Rand) racetest.Tape {
	for i, to := from, span(tape, from, 1+7*rng.Float64()); i < to; i++ {
		tape[i].Frame.Time = tape[to].Frame.Time - 0.0001*float64(to-i)
	}
	return tape
}

// step sets the clock forward or back, by seconds or by an hour.
func step(tape racetest.Tape, from int, rng *rand.Rand) racetest.Tape {
	by := []float64{-3600, -20, -2, 2, 20, 3600}[rng.IntN(6)]
	for i := from; i < len(tape); i++ {
		tape[i].Frame.Time += by
	}
	return tape
}

// drop leaves one car off the roster for some seconds, and each finisher once it has left the world.
func drop(tape racetest.Tape, from int, rng *rand.Rand) racetest.Tape {
	var session timing.Session
	missing, to, listed := rng.IntN(len(tape[0].Frame.Cars)), span(tape, from, 20*rng.Float64()), 0
	for i := range tape {
		u := &tape[i]
		if u.Session != nil {
			session, listed = *u.Session, -1
		}
		roster, samples := session, []timing.Sample{}
		roster.Cars = nil
		for slot, s := range u.Frame.Cars {
			if left := !s.Present && u.Frame.State == phase.Cooldown && !s.Retired; !left && (slot != missing || i < from || i >= to) {
				roster.Cars, samples = append(roster.Cars, session.Cars[slot]), append(samples, s)
			}
		}
		if u.Frame.Cars = samples; len(samples) != listed || u.Frame.State == phase.Cooldown {
			u.Session, listed = &roster, len(samples)
		}
	}
	return tape
}

// stale begins the session with a second of the last frame of the one before.
func stale(tape racetest.Tape, _ int, _ *rand.Rand) racetest.Tape {
	var old racetest.Tape
	for i := range 4 {
		u := tape[0]
		u.Frame = tape[len(tape)-1].Frame
		u.Frame.Time = tape[0].Frame.Time - 1 + float64(i)/4
		old = append(old, u)
	}
	return append(old, tape...)
}

// checkDisturbed spoils the tape in each way, somewhere in the racing. The result must be the same, and no trouble be invented.
func (a *audit) checkDisturbed(rng *rand.Rand) {
	var racing []int
	for i, u := range a.tape {
		// The feed is whole again well before the flag, which nobody can time through a frozen one.
		flag := a.tape[span(a.tape, i, 45)].Frame
		if i > 0 && u.Frame.State == phase.Racing && flag.State == phase.Racing && u.Frame.Time > a.tape[0].Frame.Time+30 && a.tape[max(0, i-int(15*a.options.Hz))].Frame.State == phase.Racing {
			racing = append(racing, i)
		}
	}
	lines := func(r *phase.RaceContext) (lines []string) {
		for _, c := range r.Cars {
			if c.Status == phase.Finished {
				lines = append(lines, fmt.Sprint(c.Number, " ", c.Laps, " ", r.Stage))
			}
		}
		return lines
	}
	for _, d := range disturbances {
		if len(racing) == 0 {
			return
		}
		from := racing[rng.IntN(len(racing))]
		events, race := track(a.T, d.spoil(slices.Clone(a.tape), from, rng).Play())
		if diff := cmp.Diff(lines(&a.now), lines(&race)); diff != "" {
			a.fail(d.name, "from %.1f s, it changes the result:\n%s", a.tape[from].Frame.Time, diff)
		}
		for _, kind := range []phase.EventKind{phase.EventIncident, phase.EventCaution} {
			if got, most := eventsOf(events, kind, ""), max(len(eventsOf(a.events, kind, "")), len(a.race.Truth().Incidents)); len(got) > most {
				a.fail(d.name, "from %.1f s, it makes %d into %+v", a.tape[from].Frame.Time, most, got)
			}
		}
	}
}

// checkJournal compares the laps, stops, swaps and result with the generator's, as far as the frames showed them.
func (a *audit) checkJournal() {
	truth, journal := a.race.Truth(), a.now.Journal()
	// A crossing is hazy if the car was hidden, towed, or by the pit entry, where its reported position is off.
	clear := func(car string, at float64) bool {
		c := a.cars[car]
		return at > a.options.JoinSec+2 && !c.hiddenBetween(at-6, at+6) && !c.hazy && !c.everTowed
	}
	for _, want := range truth.Laps {
		at := slices.IndexFunc(journal.Laps, func(l phase.Lap) bool { return l.Car == want.Car && l.Lap == want.Number })
		if !clear(want.Car, want.Time) || a.cars[a.truth[0].Car].hazy {
			continue
		}
		tolerance := 0.05 + 0.5/a.options.Hz
		if !a.options.NoGlitches {
			tolerance = 3
		}
		if at < 0 {
			a.fail("lap", "%+v is not in the journal", want)
			continue
		}
		got := journal.Laps[at]
		swapped := slices.ContainsFunc(truth.Swaps, func(s racegen.Swap) bool { return s.Car == want.Car && math.Abs(s.Time-want.Time) < 1 })
		timed := want.Number > 1 && want.Seconds > 0 && clear(want.Car, want.Time-want.Seconds)
		if math.Abs(got.Time-want.Time) > tolerance || timed && math.Abs(got.Seconds-want.Seconds) > 2*tolerance || a.options.NoGlitches && got.Driver != want.Driver && !swapped {
			a.fail("lap", "got %+v, want %+v", got, want)
		}
	}
	for _, want := range truth.Stops {
		if want.Left == 0 || want.Left > a.truth[0].FinishedAt || !clear(want.Car, want.Entered) || a.cars[want.Car].hiddenBetween(want.Entered, want.Left+6) {
			continue
		}
		tolerance := 1.0
		if !a.options.NoGlitches {
			tolerance = 3.5
		}
		if !slices.ContainsFunc(journal.Stops, func(s phase.Stop) bool {
			return s.Car == want.Car && math.Abs(s.In-want.Entered) < tolerance && math.Abs(s.Out-want.Left) < tolerance && math.Abs(s.StoodSec-want.Seconds) < 1+tolerance
		}) {
			a.fail("stop", "%+v is not among %+v", want, journal.Stops)
		}
	}
	var got, want []string
	for _, e := range eventsOf(journal.Events, phase.EventDriverSwap, "") {
		got = append(got, fmt.Sprint(e.Car, e.OtherDriver, e.Driver))
	}
	for _, s := range truth.Swaps {
		finished := slices.ContainsFunc(a.truth, func(c racegen.Standing) bool { return c.Car == s.Car && c.FinishedAt > 0 && c.FinishedAt < s.Time+1 })
		if s.Time > a.tape[0].Frame.Time && (a.options.NoGlitches && !finished || slices.Contains(got, fmt.Sprint(s.Car, s.From, s.To))) {
			want = append(want, fmt.Sprint(s.Car, s.From, s.To))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		a.fail("swaps", "%s", diff)
	}
	if !a.options.Official {
		return
	}
	got, want = nil, nil
	for _, p := range journal.Result.Cars {
		if p.Laps > 0 {
			got = append(got, fmt.Sprint(p.Number, " ", p.Driver, " ", p.Laps))
		}
	}
	for _, f := range truth.Result {
		if f.Laps > 0 {
			want = append(want, fmt.Sprint(f.Car, " ", f.Driver, " ", f.Laps))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || journal.Result.Stage != phase.Final {
		a.fail("the journal's result", "it is %s:\n%s", journal.Result.Stage, diff)
	}
}
