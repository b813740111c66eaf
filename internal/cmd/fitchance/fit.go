package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/internal/stories"
)

const terms = len(stories.Signs{})

// fit finds the most likely weights by Newton's method. A slight pull towards zero keeps a sign that never shows from running away.
func fit(samples []sample) stories.Signs {
	const rounds, pull = 12, 1.0
	var weights stories.Signs
	for range rounds {
		var slope stories.Signs
		var curve [terms]stories.Signs
		for i := range terms {
			slope[i], curve[i][i] = -pull*weights[i], pull
		}
		for _, s := range samples {
			chance := s.signs.Weigh(weights)
			miss := -chance
			if s.passed {
				miss++
			}
			for i := range terms {
				slope[i] += miss * s.signs[i]
				for j := range terms {
					curve[i][j] += chance * (1 - chance) * s.signs[i] * s.signs[j]
				}
			}
		}
		for i, step := range solve(curve, slope) {
			weights[i] += step
		}
	}
	return weights
}

// solve returns x where a·x = b, by elimination. The matrix is positive definite, so it needs no pivoting.
func solve(a [terms]stories.Signs, b stories.Signs) stories.Signs {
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

// calibrate rates each race with weights fitted on the others, and tabulates the ratings against what happened.
func calibrate(races [][]sample) string {
	limits := []float64{0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 1}
	bins := make([]struct{ count, rated, passed float64 }, len(limits))
	for i, race := range races {
		weights := fit(slices.Concat(slices.Concat(races[:i]...), slices.Concat(races[i+1:]...)))
		for _, s := range race {
			chance := s.signs.Weigh(weights)
			at, _ := slices.BinarySearch(limits, chance)
			bins[at].count++
			if bins[at].rated += chance; s.passed {
				bins[at].passed++
			}
		}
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
