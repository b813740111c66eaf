package director_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// A show is a rehearsed broadcast, with the race as the director saw it.
type show struct {
	history []sequence.Aired
	cuts    []sequence.Cut
	races   []phase.RaceContext
	events  []phase.Event
	card    scorecard.Scorecard
}

func rehearse(t testing.TB, src sim.Source, opts director.Options) *show {
	t.Helper()
	s := &show{}
	var recorder scorecard.Recorder
	opts.OnAired = recorder.Aired
	opts.OnRace = func(r phase.RaceContext) {
		recorder.Race(r)
		s.races, s.events = append(s.races, r), r.Events
	}
	s.history = racetest.Must(director.Rehearse(t.Context(), src, &opts))(t)
	s.cuts, s.card = sequence.Cuts(s.history), recorder.Scorecard()
	return s
}

// rehearseBriefly keeps only the scorecard, for a race that is too long to hold.
func rehearseBriefly(t testing.TB, src sim.Source, opts director.Options) scorecard.Scorecard {
	t.Helper()
	var recorder scorecard.Recorder
	opts.OnRace, opts.OnAired = recorder.Race, recorder.Aired
	racetest.Must(director.Rehearse(t.Context(), src, &opts))(t)
	return recorder.Scorecard()
}

func demo(t testing.TB, name string, seed uint64) sim.Source {
	testenv.WholeRaces(t)
	return racetest.Must(synthetic.New(name, seed))(t)
}

// shotAt returns the picture at a time.
func (s *show) shotAt(time float64) sequence.Shot {
	at, _ := slices.BinarySearchFunc(s.cuts, time, func(c sequence.Cut, t float64) int { return int(math.Copysign(1, c.Time-t-1e-6)) })
	return s.cuts[max(0, at-1)].Shot
}

func (s *show) airedAt(time float64) sequence.Aired {
	at, _ := slices.BinarySearchFunc(s.history, time, func(a sequence.Aired, t float64) int { return int(math.Copysign(1, a.Start-t-1e-6)) })
	return s.history[max(0, at-1)]
}

func (s *show) raceAt(time float64) *phase.RaceContext {
	at, _ := slices.BinarySearchFunc(s.races, time, func(r phase.RaceContext, t float64) int { return int(math.Copysign(1, r.Time-t-1e-6)) })
	return &s.races[max(0, at-1)]
}

// sees reports whether the live picture is on one of the cars throughout a span.
func (s *show) sees(from, to float64, cars ...string) bool {
	for t := from; t <= to; t += 0.2 {
		if shot := s.shotAt(t); shot.Replay() || !slices.Contains(cars, shot.Car) {
			return false
		}
	}
	return true
}

// share is the part of the broadcast for which a condition holds, of that for which it applies.
func (s *show) share(judge func(r *phase.RaceContext, shot sequence.Shot) (applies, holds bool)) float64 {
	var all, some float64
	for i := range s.races {
		if applies, holds := judge(&s.races[i], s.shotAt(s.races[i].Time)); applies {
			if all++; holds {
				some++
			}
		}
	}
	return some / all
}

func (s *show) told(kind sequence.StoryKind) []sequence.Aired {
	return slices.DeleteFunc(slices.Clone(s.history), func(a sequence.Aired) bool { return a.Story.Kind != kind })
}

func (s *show) happened(kind phase.EventKind) []phase.Event {
	return slices.DeleteFunc(slices.Clone(s.events), func(e phase.Event) bool { return e.Kind != kind })
}

// A line is something that was said, and the sequence that it was said over.
type line struct {
	text string
	at   float64
	over *sequence.Aired
}

func (s *show) lines() (lines []line) {
	for i := range s.history {
		a := &s.history[i]
		for j, text := range a.Spoken {
			lines = append(lines, line{text, a.SpokenAt[j], a})
		}
	}
	return lines
}

func (s *show) said(text string) []line {
	return slices.DeleteFunc(s.lines(), func(l line) bool { return !strings.Contains(l.text, text) })
}

// rundown is the broadcast as a reviewer reads it.
func (s *show) rundown() string {
	var text strings.Builder
	for _, a := range s.history {
		fmt.Fprintf(&text, "%5.1f %-8s %-20s %s\n", a.Start, a.Phase, a.Sequence.Name, a.Reason)
		for i, said := range a.Spoken {
			fmt.Fprintf(&text, "%13.1f  %q\n", a.SpokenAt[i], said)
		}
	}
	return text.String()
}

func (s *show) cutList(t testing.TB) string {
	var list bytes.Buffer
	if err := sequence.WriteCuts(&list, s.cuts); err != nil {
		t.Fatal(err)
	}
	return list.String()
}

func between(from, to float64, edit func(*timing.Frame)) func(*timing.Frame) {
	return func(f *timing.Frame) {
		if f.Time >= from && f.Time < to {
			edit(f)
		}
	}
}

// overtake has a scripted car sit half a second behind the one ahead, and then pass it at a time, in about four seconds.
func overtake(at float64) func(float64) float64 {
	return racetest.Sum(racetest.Ramp(-1, 0, 125), racetest.Ramp(at-2, at+6, 100))
}

// sources plays one race after another.
type sources []sim.Source

func (s sources) Next(ctx context.Context) (u sim.Update, err error) {
	for _, src := range s {
		if u, err = src.Next(ctx); !errors.Is(err, io.EOF) {
			break
		}
	}
	return u, err
}
