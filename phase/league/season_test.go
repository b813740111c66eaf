package league_test

import (
	"fmt"
	"testing"

	"github.com/director/director/phase/league"
)

func TestPointsFollowTheirDriverToANewList(t *testing.T) {
	earlier := []league.Entry{
		{Number: "1", Name: "Ada Quill", Points: 50, Results: "P1 P1"}, {Number: "2", Name: "B. Orrow", Account: "22", Points: 36},
		{Number: "3", Name: "Cy Tamsin", Points: 30}, {Number: "4", Points: 24}, {Number: "5", Name: "Ed Norrin", Points: 20},
	}
	l := &league.League{Entries: []league.Entry{
		{Number: "3", Name: "Flo Vance", Points: 2}, {Number: "11", Name: "ada quill", Points: 50}, {Number: "2", Name: "Benjamin", Account: "22"},
		{Number: "4", Name: "Di Falk"}, {Number: "5", Name: "Ed Norrin", Points: 1},
	}}
	continued, absent := l.Continuing(earlier)
	var points []float64
	for _, e := range continued.Entries {
		points = append(points, e.Points)
	}
	if fmt.Sprint(points) != "[2 50 36 24 20]" || continued.Entries[1].Results != "P1 P1" || len(absent) != 1 || absent[0].Name != "Cy Tamsin" {
		t.Errorf("the points are %v, and %v are absent", points, absent)
	}
	if l.Entries[4].Points != 1 || earlier[0].Number != "1" {
		t.Error("a list was changed")
	}
}
