package lmu

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/lmutest"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func endurance(seed uint64) lmutest.Options {
	return lmutest.Options{Race: racegen.Options{Seed: seed, Cars: 12, Classes: 3, Minutes: 9, Stops: 1, DriverSwaps: true, RollingStart: seed%2 == 1}}
}

// journalOf times a session to its final result.
func journalOf(t *testing.T, game *lmutest.Game) phase.Journal {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Minute)
	defer cancel()
	for journal, err := range director.Journals(ctx, connect(t, game, Options{}), director.Config{}) {
		must(t, err)
		return journal
	}
	t.Fatal("the session has no journal")
	return phase.Journal{}
}

func eventsOf(j phase.Journal, kind phase.EventKind, describe func(phase.Event) string) (lines []string) {
	for _, e := range j.Events {
		if e.Kind == kind {
			lines = append(lines, describe(e))
		}
	}
	return lines
}

// wantResult compares by driver, since the game does not show the generator's numbers.
func wantResult(t *testing.T, result *phase.Result, truth racegen.Truth) {
	t.Helper()
	classes := map[string]string{"Prototype": "Hypercar", "Sport": "LMP2 ELMS", "GT": "GT3"}
	var got, wanted []string
	for _, p := range result.Cars {
		got = append(got, fmt.Sprint(p.Driver, " ", p.Class, " ", p.Laps, " ", p.Finished, p.Penalty))
	}
	for _, f := range truth.Result {
		wanted = append(wanted, fmt.Sprint(f.Driver, " ", classes[f.Class], " ", f.Laps, " ", f.Flagged))
	}
	want(t, "the result", got, wanted)
	want(t, "its stage", result.Stage, phase.Final)
}

func TestARaceReachesTheJournal(t *testing.T) {
	t.Parallel()
	for _, seed := range []uint64{1, 2} {
		synctest.Test(t, func(t *testing.T) {
			game := lmutest.New(t, endurance(seed))
			grid := game.Timing().Cars
			game.Set(lmutest.Conditions{Edit: func(timing *lmutest.Timing) {
				// The wetness wavers about the point where the track turns wet.
				if now := timing.Info.Time; now > 200 && now < 400 {
					timing.Info.Wetness = 0.3 + 0.05*math.Sin(now)
				}
				if now := timing.Info.Time; now > 100 && now < 130 {
					timing.Cars[2].Penalties = 1
				}
			}})
			time.AfterFunc(110*time.Second, func() { game.Touch(grid[1].Driver, grid[4].Driver) })
			j := journalOf(t, game)
			truth := game.Truth()
			wantResult(t, j.Result, truth)

			detail := func(e phase.Event) string { return e.Driver + " " + e.Detail }
			want(t, "the track", eventsOf(j, phase.EventTrack, detail), []string{" wet", " dry"})
			want(t, "the penalties", eventsOf(j, phase.EventPenalty, detail), []string{grid[2].Driver + " black"})
			incidents := eventsOf(j, phase.EventIncident, func(e phase.Event) string { return fmt.Sprint(e.Car, " ", math.Abs(e.Time-110) < 10) })
			if !slices.Contains(incidents, "33 true") || !slices.Contains(incidents, "33-2 true") || len(incidents) > 2+len(truth.Incidents) {
				t.Errorf("the incidents are %q; want the contact and %v", incidents, truth.Incidents)
			}

			var swaps, stops []string
			for _, s := range truth.Swaps {
				swaps = append(swaps, s.From+" to "+s.To)
			}
			got := eventsOf(j, phase.EventDriverSwap, func(e phase.Event) string { return e.OtherDriver + " to " + e.Driver })
			want(t, "the swaps", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(swaps)))
			for _, s := range truth.Stops {
				if !slices.ContainsFunc(j.Stops, func(got phase.Stop) bool {
					return math.Abs(got.In-s.Entered) < 1 && math.Abs(got.Out-s.Left) < 1 && math.Abs(got.StoodSec-s.Seconds) < 2
				}) {
					stops = append(stops, fmt.Sprint(s))
				}
			}
			want(t, "the stops that are missed", stops, nil)
			if stood := eventsOf(j, phase.EventPitStop, detail); len(stood) != len(truth.Stops) || len(swaps) < 10 {
				t.Errorf("%d stops and %d swaps were made, and the journal has the stops %q", len(truth.Stops), len(swaps), stood)
			}
			wantLapsAndFinishes(t, j, truth)
			wantGained(t, j.Result, grid, game.Timing().Cars)
		})
	}
}

func wantLapsAndFinishes(t *testing.T, j phase.Journal, truth racegen.Truth) {
	t.Helper()
	want(t, "the laps", len(j.Laps), len(truth.Laps))
	for _, lap := range truth.Laps {
		if !lap.Towed && !slices.ContainsFunc(j.Laps, func(got phase.Lap) bool {
			return got.Lap == lap.Number && math.Abs(got.Time-lap.Time) < 0.1 && (lap.Seconds == 0 || math.Abs(got.Seconds-lap.Seconds) < 0.1)
		}) {
			t.Errorf("the journal lacks %+v", lap)
		}
		final := func(f racegen.Finish) bool { return f.Car == lap.Car && f.Flagged && f.Laps == lap.Number }
		if slices.ContainsFunc(truth.Result, final) && !slices.ContainsFunc(j.Events, func(e phase.Event) bool {
			return e.Kind == phase.EventFinish && e.Driver == lap.Driver && math.Abs(e.Time-lap.Time) < 0.1
		}) {
			t.Errorf("the journal lacks the finish %+v", lap)
		}
	}
}

// wantGained checks that places gained count from the game's grid.
func wantGained(t *testing.T, result *phase.Result, grid, atEnd []lmutest.Car) {
	t.Helper()
	for _, p := range result.Cars {
		slot := slices.IndexFunc(atEnd, func(c lmutest.Car) bool { return plainName(c.Driver) == p.Driver })
		ahead := slices.DeleteFunc(slices.Clone(grid), func(c lmutest.Car) bool { return c.Class != grid[slot].Class || c.Grid >= grid[slot].Grid })
		want(t, "the places gained by "+p.Driver, p.Gained, len(ahead)+1-p.ClassPosition)
	}
}

// wonAt plays a race apart, to learn when its winner finishes.
func wonAt(t *testing.T, o lmutest.Options) (at float64) {
	o.FromSec = 2000
	truth := lmutest.New(t, o).Truth()
	for _, lap := range truth.Laps {
		if lap.Car == truth.Result[0].Car {
			at = lap.Time
		}
	}
	return at
}

func TestAGameThatIsSilentAtTheFlagStillGivesItsResult(t *testing.T) {
	t.Parallel()
	for _, silence := range []time.Duration{8 * time.Second, 50 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			race := endurance(1)
			race.FromSec = wonAt(t, race) - 100
			game := lmutest.New(t, race)
			time.AfterFunc(98*time.Second, func() { game.Set(lmutest.Conditions{Down: true}) })
			time.AfterFunc(98*time.Second+silence, func() { game.Set(lmutest.Conditions{}) })
			wantResult(t, journalOf(t, game).Result, game.Truth())
		})
	}
}

func TestTheGamesRulingsDecideTheResult(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		race := endurance(1)
		race.FromSec = wonAt(t, race) - 30
		game := lmutest.New(t, race)
		game.Set(lmutest.Conditions{Edit: func(timing *lmutest.Timing) {
			for i := range timing.Cars {
				switch c := &timing.Cars[i]; {
				case timing.Info.Time < race.FromSec+30:
				case c.Position <= 2:
					c.Position = 3 - c.Position // seconds are added to the first car home
				case c.Position == 12:
					c.Finish = "FSTAT_DQ"
				}
			}
		}})
		cars := journalOf(t, game).Result.Cars
		truth := game.Truth().Result
		want(t, "the first two", []string{cars[0].Driver, cars[1].Driver}, []string{truth[1].Driver, truth[0].Driver})
		want(t, "the penalties", []phase.Penalty{cars[0].Penalty, cars[1].Penalty, cars[11].Penalty}, []phase.Penalty{"", phase.Demoted, phase.Disqualified})
	})
}

func TestQualifyingIsRankedByTheGamesLapTimes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		game := lmutest.New(t, lmutest.Options{Race: racegen.Options{Type: phase.Qualify, Seed: 1, Cars: 6, Minutes: 6}})
		j := journalOf(t, game)
		for i, f := range game.Truth().Result {
			if p := j.Result.Cars[i]; p.Driver != f.Driver || p.BestLapSec != f.BestLapSec || j.Result.Stage != phase.Final {
				t.Errorf("place %d is %+v, %s; want %+v", i+1, p, j.Result.Stage, f)
			}
		}
	})
}

func TestADirectorPutsARaceOnAir(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		game := lmutest.New(t, endurance(1))
		s := connect(t, game, Options{})
		var cuts []sequence.Cut
		var log strings.Builder
		d, err := director.New(s, &director.Options{
			Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn})),
			OnCut:  func(c sequence.Cut) { cuts = append(cuts, c) },
		})
		must(t, err)
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- d.Run(ctx) }()

		// Whichever shots are chosen, the game must show them whenever no wipe hides it.
		var wrong, looks int
		for asked := false; d.Glance().Race.Stage != phase.Final && looks < 2000; looks++ {
			time.Sleep(time.Second + time.Millisecond)
			asked = asked || d.Replay() == nil
			synctest.Wait()
			if shown := s.Picture(); len(cuts) > 0 && !s.Status().Seeking {
				cut := cuts[len(cuts)-1]
				if shown.Car != cut.CameraCar || shown.Camera != cut.Camera || game.Screen().Replaying != cut.Replay() {
					wrong++
				}
			}
		}
		race := d.Glance().Race
		stop()
		<-ended
		must(t, s.Close())

		wantResult(t, race.Result(), game.Truth())
		screen, replays := game.Screen(), slices.DeleteFunc(slices.Clone(cuts), func(c sequence.Cut) bool { return !c.Replay() })
		if len(replays) == 0 || !slices.Contains(screen.Seeks, int(replays[0].ReplayOf)) || screen.Replaying {
			t.Errorf("the replays are %+v, and the game is left on %+v", replays, screen)
		}
		// A look can fall between a cut and its reading back.
		if wrong > looks/50 || len(cuts) < looks/30 || s.Status().Manual > 0 || log.Len() > 0 {
			t.Errorf("%d of %d looks found another shot, in %d cuts, with the status %+v and the log:\n%s", wrong, looks, len(cuts), s.Status(), &log)
		}
	})
}
