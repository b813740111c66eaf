package main

import (
	"math"
	"slices"

	"github.com/director/director/internal/chance"
)

// boost adds trees to a model, each fitted to what the model so far gets wrong. With so few passes to
// learn from, the trees are small, learn slowly, and leave a leaf with little evidence near zero.
func boost(model chance.Model, samples []sample, trees int) chance.Model {
	const bins, rate, pull = 16, 0.1, 40.0
	var limits [terms][]float64
	binOf := make([][terms]uint8, len(samples))
	for sign := range terms {
		values := make([]float64, len(samples))
		for i := range samples {
			values[i] = samples[i].signs[sign]
		}
		slices.Sort(values)
		for b := 1; b < bins; b++ {
			limits[sign] = append(limits[sign], math.Round(values[len(values)*b/bins]*1e3)/1e3)
		}
		for i := range samples {
			bin, _ := slices.BinarySearch(limits[sign], samples[i].signs[sign])
			binOf[i][sign] = uint8(bin)
		}
	}
	odds, leafOf := make([]float64, len(samples)), make([]int, len(samples))
	for i := range samples {
		odds[i] = model.Odds(&samples[i].signs)
	}
	type sums struct{ slope, curve float64 }
	errs := make([]sums, len(samples))
	for range trees {
		var tree chance.Tree
		for i := range samples {
			p := chance.FromOdds(odds[i])
			errs[i], leafOf[i] = sums{samples[i].outcome() - p, p * (1 - p)}, 0
		}
		for level := range chance.Depth {
			var histogram [terms][1 << chance.Depth][bins]sums
			for i := range samples {
				for sign, bin := range binOf[i] {
					h := &histogram[sign][leafOf[i]][bin]
					h.slope, h.curve = h.slope+errs[i].slope, h.curve+errs[i].curve
				}
			}
			best := -1.0
			for sign := range terms {
				for split := range bins - 1 {
					gain := 0.0
					for leaf := range 1 << level {
						var sides [2]sums
						for bin, h := range histogram[sign][leaf] {
							side := &sides[min(1, max(0, bin-split))]
							side.slope, side.curve = side.slope+h.slope, side.curve+h.curve
						}
						gain += sides[0].slope*sides[0].slope/(sides[0].curve+pull) + sides[1].slope*sides[1].slope/(sides[1].curve+pull)
					}
					if gain > best {
						best, tree.Signs[level], tree.Limits[level] = gain, sign, limits[sign][split]
					}
				}
			}
			for i := range samples {
				if samples[i].signs[tree.Signs[level]] > tree.Limits[level] {
					leafOf[i] |= 1 << level
				}
			}
		}
		var leaves [1 << chance.Depth]sums
		for i, leaf := range leafOf {
			leaves[leaf].slope, leaves[leaf].curve = leaves[leaf].slope+errs[i].slope, leaves[leaf].curve+errs[i].curve
		}
		for leaf, s := range leaves {
			tree.Leaves[leaf] = math.Round(rate*s.slope/(s.curve+pull)*1e4) / 1e4
		}
		for i, leaf := range leafOf {
			odds[i] += tree.Leaves[leaf]
		}
		model.Trees = append(model.Trees, tree)
	}
	return model
}
