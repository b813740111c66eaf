package desk

import (
	"fmt"
	"math"
	"testing"

	"github.com/director/director/phase"
)

func TestTapeGlidesOverTheLineAndOverAStall(t *testing.T) {
	var tape Tape
	for time, pct := range []float64{0.96, 0.98, 0.98, 0.98, 0.04} {
		tape.Race(phase.RaceContext{Time: 100 + float64(time), Cars: []phase.Car{{Number: "7", Pct: pct}, {Number: "8", Status: phase.Gone}}})
	}
	for time, want := range map[float64]float64{100.5: 0.97, 103: 0.02, 105: 0.04} {
		if got := tape.at(time); len(got) != 1 || math.Abs(got[0].Pct-want) > 1e-5 {
			t.Errorf("at %g the field is %+v; want car 7 at %g", time, got, want)
		}
	}
	tape.Race(phase.RaceContext{Time: 200, Session: phase.Session{Type: phase.Qualify}, Cars: []phase.Car{{Number: "7"}}})
	if got := tape.at(101); got != nil {
		t.Errorf("a new session replays %+v", got)
	}
}

func TestTapeForgetsTheOldestOnceFull(t *testing.T) {
	var tape Tape
	cars := make([]phase.Car, 64)
	for i := range cars {
		cars[i].Number = fmt.Sprint(i)
	}
	const end = 3 * 3600
	for time := 0.0; time < end; time += 0.4 {
		cars[0].Pct = math.Mod(time/90, 1)
		tape.Race(phase.RaceContext{Time: time, Cars: cars})
	}
	if tape.spots > maxTapeSpots || tape.at(60) != nil || len(tape.at(end-100*60)) != len(cars) {
		t.Errorf("the tape holds %d spots, from %g s", tape.spots, tape.samples[0].time)
	}
}
