// Command fitchance fits the weights of stories.Signs.Chance to recorded races:
//
//	go run ./internal/cmd/fitchance RACE...
//
// It prints the weights for all the races together. It also fits without each race
// in turn, and prints how well those fits foretell the race that they never saw.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/feed"
	"github.com/director/director/internal/stories"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, paths []string, out io.Writer) error {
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
	_, err := fmt.Fprintf(out, "weights %.2f\n%s", fit(slices.Concat(races...)), calibrate(races))
	return err
}

// A sample is one fight at one moment, and whether its cars went on to change places.
type sample struct {
	signs  stories.Signs
	passed bool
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
			for i := len(samples) - 1; e.Kind == phase.EventPass && i >= 0 && sightings[i].time >= e.Time-stories.ChanceSec; i-- {
				s := sightings[i]
				if s.time < e.Time-stories.ChanceLeadSec && (s.behind == e.Car && s.ahead == e.Other || s.behind == e.Other && s.ahead == e.Car) {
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
			samples, sightings = append(samples, sample{signs: stories.SignsOf(&b)}), append(sightings, sighting{race.Time, b.Ahead, b.Behind})
		}
	}
}
