package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/internal/chance"
)

const terms = len(chance.Signs{})

// fit finds the most likely weights for the first few signs by Newton's method. A slight pull towards zero keeps a sign that never shows from running away.
func fit(samples []sample, signs int) chance.Model {
	const rounds, pull = 12, 1.0
	var model chance.Model
	weights := &model.Weights
	for range rounds {
		var slope chance.Signs
		var curve [terms]chance.Signs
		for i := range terms {
			slope[i], curve[i][i] = -pull*weights[i], pull
		}
		for _, s := range samples {
			p := chance.FromOdds(model.Odds(&s.signs))
			for i := range signs {
				slope[i] += (s.outcome() - p) * s.signs[i]
				for j := range signs {
					curve[i][j] += p * (1 - p) * s.signs[i] * s.signs[j]
				}
			}
		}
		for i, step := range solve(curve, slope) {
			weights[i] += step
		}
	}
	return model
}

// solve returns x where a·x = b, by elimination. The matrix is positive definite, so it needs no pivoting.
func solve(a [terms]chance.Signs, b chance.Signs) chance.Signs {
	for i := range terms {
		for row := range terms {
			if row == i {
				continue
			}
			factor := a[row][i] / a[i][i]
			for j := range terms {
				a[row][j] -= factor * a[i][j]
			}
			b[row] -= factor * b[i]
		}
	}
	for i := range terms {
		b[i] /= a[i][i]
	}
	return b
}

// A rating is a sample's chance by a model that never saw its race.
type rating struct{ chance, outcome float64 }

// leaveEachOut rates each race with a model fitted on the others.
func leaveEachOut(races [][]sample, train func([]sample) chance.Model) (ratings []rating) {
	for i, race := range races {
		model := train(slices.Concat(slices.Concat(races[:i]...), slices.Concat(races[i+1:]...)))
		for _, s := range race {
			ratings = append(ratings, rating{chance.FromOdds(model.Odds(&s.signs)), s.outcome()})
		}
	}
	return ratings
}

// averagePrecision is the mean, over the passes, of the share of the samples rated as highly that were passes too.
func averagePrecision(ratings []rating) float64 {
	slices.SortStableFunc(ratings, func(a, b rating) int { return cmp.Compare(b.chance, a.chance) })
	var passes, sum float64
	for i, r := range ratings {
		passes += r.outcome
		sum += r.outcome * passes / float64(i+1)
	}
	return sum / max(1, passes)
}

// calibration tabulates ratings against what happened.
func calibration(ratings []rating) string {
	limits := []float64{0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 1}
	bins := make([]struct{ count, rated, passed float64 }, len(limits))
	for _, r := range ratings {
		at, _ := slices.BinarySearch(limits, r.chance)
		bins[at].count, bins[at].rated, bins[at].passed = bins[at].count+1, bins[at].rated+r.chance, bins[at].passed+r.outcome
	}
	var table strings.Builder
	table.WriteString("up to  samples  rated  happened\n")
	for i, b := range bins {
		if b.count > 0 {
			fmt.Fprintf(&table, "%5.2f %8.0f %6.3f %9.3f\n", limits[i], b.count, b.rated/b.count, b.passed/b.count)
		}
	}
	return table.String()
}
