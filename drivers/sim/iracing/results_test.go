package iracing

import (
	"slices"
	"strings"
	"testing"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func TestTheGridComesFromQualifyingOrTheHeat(t *testing.T) {
	const heatGrid = "   QualifyPositions:\n   - Position: 0\n     CarIdx: 3\n\nQualifyResultsInfo:"
	for name, c := range map[string]struct {
		kind  phase.SessionType
		edits []string
		want  []int
	}{
		"race":                {kind: phase.Race, want: []int{3, 1, 2}},
		"practice":            {kind: phase.Practice, want: []int{0, 0, 0}},
		"heat":                {phase.Race, []string{"\nQualifyResultsInfo:", heatGrid}, []int{0, 1, 0}},
		"heat without a grid": {phase.Race, []string{" SimMode:", " HeatRacing: 1\n SimMode:"}, []int{0, 0, 0}},
	} {
		w := newWorld("1", "2", "3")
		w.session.Type, w.EditText = c.kind, strings.NewReplacer(c.edits...).Replace
		for i, grid := range []int{3, 1, 2} {
			w.session.Cars[i].Grid = grid
		}
		w.publish()
		var got []int
		for _, car := range updateOf(t, w.mem).Session.Cars {
			got = append(got, car.Grid)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the grid is %v, want %v", name, got, c.want)
		}
	}
}

func TestATeamIsNotTheDriversOwnName(t *testing.T) {
	w := newWorld("1", "2")
	w.session.Cars[0].Team = "Apex: Blue"
	w.publish()
	if cars := updateOf(t, w.mem).Session.Cars; cars[0].Team != "Apex: Blue" || cars[1].Team != "" {
		t.Errorf("roster: %+v", cars)
	}
}

func TestResultsDescribeACarThatIsNotInTheWorld(t *testing.T) {
	const results = "ResultsPositions:\n   - Position: 1\n     CarIdx: 2\n     FastestTime: 60.0000\n     LastTime: -1.0000\n     LapsComplete: 4\n     ReasonOutId: 32\n"
	for saved, want := range map[bool]timing.Sample{false: {Position: 1, Laps: 4, BestLapSec: 60, Retired: true}, true: {}} {
		w := newWorld("1")
		w.Saved, w.absent, w.EditText = saved, []string{"1"}, strings.NewReplacer("ResultsPositions:\n", results).Replace
		w.publish()
		if got := updateOf(t, w.mem).Frame.Cars[0]; got != want {
			t.Errorf("saved replay %v: got %+v, want %+v", saved, got, want)
		}
	}
}

func TestARealRaceHasAWholeGridAndOrder(t *testing.T) {
	image, _ := realImage(t, "sebring-61-cars")
	u := updateOf(t, image)
	var grid, order []int
	for i, car := range u.Session.Cars {
		grid, order = append(grid, car.Grid), append(order, u.Frame.Cars[i].Position)
	}
	slices.Sort(grid)
	slices.Sort(order)
	for i := range grid {
		if grid[i] != i+1 || order[i] != i+1 {
			t.Fatalf("the grid has %v and the order %v; want each place once", grid, order)
		}
	}
}

func TestHeaderVersionsOneAndTwoAreRead(t *testing.T) {
	image := fullField()
	put(image, atVersion, 1)
	if cars := updateOf(t, image).Session.Cars; len(cars) != 64 {
		t.Errorf("version 1 gave %d cars", len(cars))
	}
	put(image, atVersion, 3)
	_, err := openImage(image, nil)
	wantError(t, err, "not an image")
}
