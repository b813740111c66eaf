package director

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/feed"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
)

// Journals times a source without directing it, and yields the journal of each session: as soon as its
// result is final, or else when the session ends. If the simulator then rules otherwise, the session is
// yielded again with the same Number. It reads as fast as src delivers, until that or ctx
// ends, and stops at the first error. Of c it uses the league's names and classes, and PracticeAsRace.
func Journals(ctx context.Context, src sim.Source, c Config) iter.Seq2[phase.Journal, error] {
	return func(yield func(phase.Journal, error) bool) {
		var told *phase.Result
		number := 1
		err := follow(ctx, src, c, func(race *phase.RaceContext, over bool) bool {
			if race.Stage != phase.Final && !over {
				return true
			}
			result := race.Result()
			if told == nil || result == nil || !sameResult(told, result) {
				journal := race.Journal()
				if journal.Number = number; !yield(journal, nil) {
					return false
				}
			}
			if told = result; over {
				told, number = nil, number+1
			}
			return true
		})
		if err != nil {
			yield(phase.Journal{}, err)
		}
	}
}

// Forecasts times a source as [Journals] does, and yields each forecast of a rejoin or a catch as it is first made.
func Forecasts(ctx context.Context, src sim.Source, c Config) iter.Seq2[forecast.Call, error] {
	return func(yield func(forecast.Call, error) bool) {
		var before forecast.Outlook
		err := follow(ctx, src, c, func(race *phase.RaceContext, _ bool) bool {
			now := forecast.Of(race)
			calls := now.Since(&before, race.Time)
			before = now
			return !slices.ContainsFunc(calls, func(call forecast.Call) bool { return !yield(call, nil) })
		})
		if err != nil {
			yield(forecast.Call{}, err)
		}
	}
}

func sameResult(a, b *phase.Result) bool {
	return slices.EqualFunc(a.Cars, b.Cars, func(x, y phase.Placing) bool {
		return x.Number == y.Number && x.Laps == y.Laps && x.BestLapSec == y.BestLapSec && x.Summary == y.Summary
	})
}

// follow reads a source to its end. It shows the race to look once a second, and when a session is over, until look returns false.
func follow(ctx context.Context, src sim.Source, c Config, look func(race *phase.RaceContext, over bool) bool) error {
	f, lookedAt := feed.Feed{League: c.League, Drivers: c.Drivers}, 0.0
	for ctx.Err() == nil {
		u, err := src.Next(ctx)
		if errors.Is(err, io.EOF) {
			if race := f.Snapshot(); len(race.Cars) > 0 {
				look(&race, true)
			}
			return nil
		}
		if err == nil {
			err = f.Push(u, 0, &c.Style)
		}
		if err != nil {
			return err
		}
		change, err := f.Release()
		if err != nil {
			return err
		}
		if change.Ended != nil && !look(change.Ended, true) {
			return nil
		}
		if change.NewSession || f.Time()-lookedAt >= 1 {
			if lookedAt = f.Time(); !look(new(f.Snapshot()), false) {
				return nil
			}
		}
	}
	return ctx.Err()
}
