package chance_test

import (
	"testing"

	"github.com/director/director/internal/chance"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
)

func TestWhatMakesAPassLikely(t *testing.T) {
	rate := func(gap, closing float64) float64 {
		race := racetest.Board(gap)
		return chance.Of(&race, &phase.Battle{Ahead: "1", Behind: "2", GapSec: gap, Closing: closing})
	}
	loose, tight, closing, level := rate(0.9, 0), rate(0.2, 0), rate(0.2, 0.1), rate(0.02, 0.3)
	if loose > 0.02 || tight < 2*loose || closing <= tight || level <= closing || level > 0.35 {
		t.Errorf("%.3f when loose, %.3f when tight, %.3f when closing too, and %.3f when nearly level", loose, tight, closing, level)
	}
}
