package main

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/internal/stories"
)

func TestAFitFindsTheWeightsThatMadeItsSamples(t *testing.T) {
	rng, want := rand.New(rand.NewPCG(1, 1)), stories.Signs{-1, 0.8, 0, 1.2}
	samples := make([]sample, 20000)
	for i := range samples {
		signs := stories.Signs{1, rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		samples[i] = sample{signs, rng.Float64() < signs.Weigh(want)}
	}
	for i, got := range fit(samples) {
		if math.Abs(got-want[i]) > 0.07 {
			t.Errorf("weight %d is %.2f, want %.2f", i, got, want[i])
		}
	}
}

func TestTheChanceOfAPassIsNotOverconfidentOnRealRaces(t *testing.T) {
	var rated, passed float64
	for _, path := range racetest.Must(filepath.Glob(filepath.Join(testenv.Shared(t, "races"), "*.jsonl.gz")))(t) {
		src := racetest.Must(recording.Open(path, nil))(t)
		defer src.Close()
		for _, s := range racetest.Must(samplesOf(t.Context(), src))(t) {
			if chance := s.signs.Chance(); chance > 0.1 {
				if rated += chance; s.passed {
					passed++
				}
			}
		}
	}
	if passed < 100 || math.Abs(rated/passed-1) > 0.25 {
		t.Errorf("the likely passes add up to %.0f, and %.0f happened", rated, passed)
	}
}
