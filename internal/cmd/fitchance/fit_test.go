package main

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/chance"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
)

// made draws samples whose log odds are given by a function of three random signs.
func made(odds func(*chance.Signs) float64) []sample {
	rng, samples := rand.New(rand.NewPCG(1, 1)), make([]sample, 20000)
	for i := range samples {
		signs := chance.Signs{1, rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		samples[i] = sample{signs, rng.Float64() < chance.FromOdds(odds(&signs))}
	}
	return samples
}

func TestAFitFindsTheWeightsThatMadeItsSamples(t *testing.T) {
	want := chance.Model{Weights: chance.Signs{-1, 0.8, 0, 1.2}}
	for i, got := range fit(made(want.Odds), terms).Weights {
		if math.Abs(got-want.Weights[i]) > 0.07 {
			t.Errorf("weight %d is %.2f, want %.2f", i, got, want.Weights[i])
		}
	}
}

func TestTreesFindWhatWeightsCannot(t *testing.T) {
	samples := made(func(s *chance.Signs) float64 { return 1 - 3*math.Abs(s[1]) })
	halves := [][]sample{samples[:10000], samples[10000:]}
	straight := averagePrecision(leaveEachOut(halves, func(s []sample) chance.Model { return fit(s, 4) }))
	bent := averagePrecision(leaveEachOut(halves, func(s []sample) chance.Model { return boost(fit(s, 4), s, 20) }))
	if bent < 1.5*straight {
		t.Errorf("the precision is %.2f with weights alone, and %.2f with trees", straight, bent)
	}
}

func TestTheChanceOfAPassIsNotOverconfidentOnRealRaces(t *testing.T) {
	var rated, passed float64
	for _, path := range racetest.Must(filepath.Glob(filepath.Join(testenv.Shared(t, "races"), "*.jsonl.gz")))(t) {
		src := racetest.Must(recording.Open(path, nil))(t)
		defer src.Close()
		for _, s := range racetest.Must(samplesOf(t.Context(), src))(t) {
			if rating := chance.Rate(&s.signs); rating > 0.1 {
				if rated += rating; s.passed {
					passed++
				}
			}
		}
	}
	if passed < 100 || math.Abs(rated/passed-1) > 0.25 {
		t.Errorf("the likely passes add up to %.0f, and %.0f happened", rated, passed)
	}
}
