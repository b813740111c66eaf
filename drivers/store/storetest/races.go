package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/docstore"
)

const racers = 50

// race starts all the racers' calls together and returns their errors.
func race(call func(racer int) error) []error {
	errs := make([]error, racers)
	start := make(chan struct{})
	var running sync.WaitGroup
	for i := range racers {
		running.Go(func() {
			<-start
			errs[i] = call(i)
		})
	}
	close(start)
	running.Wait()
	return errs
}

// winner returns the only racer that succeeded. All others must have lost this way.
func (s subject) winner(errs []error, loss error) int {
	s.Helper()
	var winners []int
	for i, err := range errs {
		if err == nil {
			winners = append(winners, i)
		} else if !errors.Is(err, loss) {
			s.Fatalf("racer %d: %v, want %v", i, err, loss)
		}
	}
	if len(winners) != 1 {
		s.Fatalf("racers %v won, want exactly one", winners)
	}
	return winners[0]
}

func racingPuts(s subject) {
	s.put(nil, doc("held", 0, `0`), expiring(doc("lapsed", 0, `0`), -time.Second))
	for id, version := range map[string]int64{"new": 0, "held": 1, "lapsed": 0} {
		won := s.winner(race(func(i int) error {
			return s.store.Put(s.Context(), doc(id, version, fmt.Sprint(i)))
		}), store.ErrConflict)
		s.has(doc(id, version+1, fmt.Sprint(won)))
	}

	// The losers of a race leave none of their other documents behind.
	won := s.winner(race(func(i int) error {
		return s.store.Put(s.Context(), doc(fmt.Sprint("claim", i), 0, `1`), doc("prize", 0, `1`))
	}), store.ErrConflict)
	s.lists(everything(), fmt.Sprint("claim", won), "held", "lapsed", "new", "prize")
}

func racingDeletes(s subject) {
	for _, version := range []int64{1, store.AnyVersion} {
		s.put(nil, doc("command", 0, `1`))
		s.winner(race(func(int) error {
			return s.store.Delete(s.Context(), key("command"), version)
		}), store.ErrNotFound)
		s.lacks(key("command"))
	}
}

func racingUpdates(s subject) {
	counters := docstore.Table[int]{Store: s.store, Kind: "kind", Center: "c", Session: "s"}
	errs := race(func(int) error {
		if err := s.store.Put(s.Context(), doc("blind", store.AnyVersion, `1`)); err != nil {
			return err
		}
		_, err := counters.Update(s.Context(), "count", func(n *int, _ bool) error {
			*n++
			return nil
		})
		return err
	})
	if err := errors.Join(errs...); err != nil {
		s.Fatal(err)
	}
	s.has(doc("blind", racers, `1`))
	s.has(doc("count", racers, fmt.Sprint(racers)))
}

// crossingPuts writes the same documents in different orders, amid sweeps. None
// may deadlock, and no listing may show part of a write.
func crossingPuts(s subject) {
	ids := []string{"a", "b", "c", "d", "e"}
	errs := race(func(racer int) error {
		var docs []store.Document
		for i := range ids {
			id := ids[(racer+i)%len(ids)]
			docs = append(docs, doc(id, store.AnyVersion, fmt.Sprint(racer)),
				expiring(doc("lapsed "+id, store.AnyVersion, `1`), -time.Second))
		}
		if err := errors.Join(s.store.Put(s.Context(), docs...), s.store.Sweep(s.Context())); err != nil {
			return err
		}
		seen, err := s.store.List(s.Context(), everything())
		differs := func(d store.Document) bool { return !bytes.Equal(d.Body, seen[0].Body) }
		if err == nil && (len(seen) != len(ids) || slices.ContainsFunc(seen, differs)) {
			return fmt.Errorf("listed part of a write: %v", seen)
		}
		return err
	})
	if err := errors.Join(errs...); err != nil {
		s.Fatal(err)
	}
	for _, d := range s.lists(everything(), ids...) {
		if d.Version != racers {
			s.Errorf("%s is at version %d after %d writes", d.ID, d.Version, racers)
		}
	}
}
