package executor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/internal/ask"
	"github.com/director/director/phase"
)

const (
	// The prompt lists at most listedEvents of the last recentSec, and listedForecasts of each kind.
	listedEvents, recentSec = 6, 180
	listedForecasts         = 3
)

// A fact is a line of the prompt that a model may speak of, and the cars that it names.
type fact struct {
	text string
	cars []string
}

// inTheNews returns the cars that the prompt's events and forecasts name.
func (m consultation) inTheNews() (cars []string) {
	for _, f := range slices.Concat(m.events, m.forecasts) {
		cars = append(cars, f.cars...)
	}
	return cars
}

// recentEvents lists the latest of the journal, oldest first. In a busy spell it keeps those about the front and about the stories on offer.
func (m consultation) recentEvents() (facts []fact) {
	const front = 5
	var near, far []*phase.Event
	for e := range m.Race.Recent(recentSec) {
		switch {
		case e.Kind == phase.EventPitEntry || e.Kind == phase.EventPitStop:
			// The leaderboard shows a car in the pits, and its exit is listed.
		case e.Place <= front || m.isOffered(e.Car) || m.IsFeatured(e.Car) || e.Kind == phase.EventRetirement:
			near = append(near, e)
		default:
			far = append(far, e)
		}
	}
	events := append(near, far...)
	events = events[:min(len(events), listedEvents)]
	slices.SortFunc(events, func(a, b *phase.Event) int { return a.ID - b.ID })
	for _, e := range events {
		facts = append(facts, fact{m.describe(e), e.Cars()})
	}
	return facts
}

// describe puts an event in a few words.
func (m consultation) describe(e *phase.Event) string {
	parts := []string{fmt.Sprintf("%.0f s ago, %s", m.Now-e.Time, e.Kind)}
	add := func(given bool, format string, args ...any) {
		if given {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.Car != "", "%s", ask.Quote(e.Car))
	add(e.Other != "" && e.Kind == phase.EventIncident, "with %s", ask.Quote(e.Other))
	add(e.Other != "" && e.Kind != phase.EventIncident, "over %s", ask.Quote(e.Other))
	add(e.Place > 0, "P%d", e.Place)
	add(e.Seconds > 0, "%.1f s", e.Seconds)
	add(e.Detail != "", "%s", ask.Quote(e.Detail))
	add(m.track.At(e.Pct) != "", "at %s", ask.Quote(m.track.At(e.Pct)))
	return strings.Join(parts, " ")
}

// likely lists the forecasts.
func (m consultation) likely() (facts []fact) {
	o := &m.Outlook
	for _, s := range first(o.Strategies, listedForecasts) {
		toStop, order := first(s.ToStop, listedForecasts), first(s.Order, listedForecasts)
		line := fmt.Sprintf("a stop costs %.0f s; %d yet to stop, first [%s]; then the order is [%s]", s.CostSec, len(s.ToStop), ask.QuoteAll(toStop), ask.QuoteAll(order))
		facts = append(facts, fact{line, slices.Concat(toStop, order)})
	}
	for _, r := range first(o.Rejoins, listedForecasts) {
		facts = append(facts, fact{fmt.Sprintf("%s rejoins P%d", ask.Quote(r.Car), r.Place), []string{r.Car}})
	}
	for _, c := range first(o.Chases, listedForecasts) {
		line := fmt.Sprintf("%s gains %.1f s a lap, and catches %s for P%d in %d laps", ask.Quote(c.Car), c.GainSec, ask.Quote(c.Target), c.Place, c.Laps)
		facts = append(facts, fact{line, []string{c.Car, c.Target}})
	}
	return facts
}

func first[T any](all []T, n int) []T { return all[:min(n, len(all))] }

func writeFacts(p *ask.Page, title string, facts []fact) {
	if len(facts) > 0 {
		p.Section(title)
	}
	for _, f := range facts {
		p.Line("- %s", f.text)
	}
}
