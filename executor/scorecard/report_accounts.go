package scorecard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/phase"
)

const (
	// Shots of a car with less than awaySec between them are one appearance. The longest mostAppearances are listed.
	awaySec, mostAppearances = 10, 6
)

// An account is one driver's session, in short.
type account struct {
	phase.Placing
	// Grid is a place in class, or 0 when the start was not seen.
	Grid, Passes int
	Seconds      float64
	OnScreen     string
}

func (b *broadcast) accounts(result *phase.Result) []account {
	seconds, appearances := map[string]float64{}, map[string]spans{}
	for i := range b.shots {
		s := &b.shots[i]
		shown, seen := s.span, appearances[s.Car]
		if n := len(seen); n > 0 && shown.from-seen[n-1].to < awaySec {
			shown.from = seen[n-1].to
		}
		seen.extend(shown)
		seconds[s.Car], appearances[s.Car] = seconds[s.Car]+s.seconds(), seen
	}
	accounts := make([]account, len(result.Cars))
	for i, p := range result.Cars {
		accounts[i] = account{Placing: p, Passes: b.passes[p.Number], Seconds: seconds[p.Number], OnScreen: listAppearances(appearances[p.Number])}
		if b.sawStart && result.Type.IsRace() && !p.NonStarter {
			accounts[i].Grid = p.ClassPosition + p.Gained
		}
	}
	return accounts
}

func listAppearances(all spans) string {
	var times []string
	for _, s := range largest(all, mostAppearances, func(s *span) float64 { return s.seconds() }) {
		times = append(times, clock(s.from)+"–"+clock(s.to))
	}
	if more := len(all) - len(times); more > 0 {
		times = append(times, fmt.Sprintf("and %d shorter", more))
	}
	return strings.Join(times, ", ")
}

// largest returns the n largest items, in the order that they had.
func largest[T any](items []T, n int, size func(*T) float64) []T {
	if len(items) <= n {
		return items
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(&items[b]), size(&items[a])) })
	kept := make([]T, 0, n)
	for _, i := range slices.Sorted(slices.Values(order[:n])) {
		kept = append(kept, items[i])
	}
	return kept
}
