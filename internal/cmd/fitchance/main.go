// Command fitchance fits the model of internal/chance to recorded races:
//
//	go run ./internal/cmd/fitchance RACE... >internal/chance/model.json.new
//
// It tries each kind of model with each race left out in turn, and tells how well each foretells the race
// that it never saw. It prints the best kind, fitted on all the races.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/chance"
	"github.com/director/director/internal/feed"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, paths []string, out, log io.Writer) error {
	if len(paths) < 2 {
		return errors.New("name at least two recordings, so that one can be left out")
	}
	races := make([][]sample, len(paths))
	for i, path := range paths {
		src, err := recording.Open(path, nil)
		if err != nil {
			return err
		}
		races[i], err = samplesOf(ctx, src)
		if err = errors.Join(err, src.Close()); err != nil {
			return err
		}
	}
	var best candidate
	var bestRatings []rating
	for _, c := range candidates() {
		ratings := leaveEachOut(races, c.train)
		fmt.Fprintf(log, "average precision %.3f: %s\n", averagePrecision(ratings), c.name)
		if averagePrecision(ratings) > averagePrecision(bestRatings) || best.train == nil {
			best, bestRatings = c, ratings
		}
	}
	fmt.Fprint(log, calibration(bestRatings))
	return json.NewEncoder(out).Encode(best.train(slices.Concat(races...)))
}

// A candidate is a kind of model.
type candidate struct {
	name  string
	train func([]sample) chance.Model
}

func candidates() []candidate {
	const trees = 60
	return []candidate{
		{"the gap alone", func(s []sample) chance.Model { return fit(s, chance.GapSigns) }},
		{"every sign", func(s []sample) chance.Model { return fit(s, terms) }},
		{"the gap, and trees", func(s []sample) chance.Model { return boost(fit(s, chance.GapSigns), s, trees) }},
		{"every sign, and trees", func(s []sample) chance.Model { return boost(fit(s, terms), s, trees) }},
	}
}

// A sample is one fight at one moment, and whether its cars went on to change places.
type sample struct {
	signs  chance.Signs
	passed bool
}

func (s *sample) outcome() float64 {
	if s.passed {
		return 1
	}
	return 0
}

// samplesOf looks at each fight of a race once a second. It leaves out the first lap, where recorded positions are least to be trusted.
func samplesOf(ctx context.Context, src sim.Source) ([]sample, error) {
	type sighting struct {
		time          float64
		ahead, behind string
	}
	var (
		f         feed.Feed
		style     sequence.Style
		samples   []sample
		sightings []sighting
		next      float64
	)
	for {
		u, err := src.Next(ctx)
		if errors.Is(err, io.EOF) {
			return samples, nil
		}
		if err == nil {
			err = f.Push(u, 0, &style)
		}
		if err != nil {
			return nil, err
		}
		change, err := f.Release()
		if err != nil {
			return nil, err
		}
		for _, e := range change.Events {
			for i := len(samples) - 1; e.Kind == phase.EventPass && i >= 0 && sightings[i].time >= e.Time-chance.WithinSec; i-- {
				s := sightings[i]
				if s.time < e.Time-chance.LeadSec && (s.behind == e.Car && s.ahead == e.Other || s.behind == e.Other && s.ahead == e.Car) {
					samples[i].passed = true
				}
			}
		}
		if f.Time() < next && !change.NewSession {
			continue
		}
		race := f.Snapshot()
		if next = race.Time + 1; race.LeaderLap <= 1 {
			continue
		}
		for _, b := range race.Fights() {
			samples, sightings = append(samples, sample{signs: chance.SignsOf(&race, &b)}), append(sightings, sighting{race.Time, b.Ahead, b.Behind})
		}
	}
}
