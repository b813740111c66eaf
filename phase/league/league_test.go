package league_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
)

func TestANilLeagueChangesNothing(t *testing.T) {
	var l *league.League
	s := timing.Session{Cars: []timing.Entry{{Number: "7", Driver: "Driver 7"}}}
	if l.Validate() != nil || !cmp.Equal(l.Apply(s), s) || l.Spoken("7", "Driver 7") != "" || l.Standings(phase.RaceContext{}) != nil {
		t.Error("a nil League had an effect")
	}
}

func TestApplyRenamesListedCars(t *testing.T) {
	l := &league.League{Entries: []league.Entry{
		{Number: "7", Name: "Seven", Spoken: "Sev-en", Team: "Apex", Class: "Pro"},
		{Number: "8", Name: "Eight", Spoken: "Ate"},
		{Number: "9", Class: "Am", Spoken: "Nine"},
	}}
	s := timing.Session{Cars: []timing.Entry{
		{Number: "07", Driver: "guest"}, {Number: "7", Driver: "a", Class: "GT3"}, {Number: "008", Driver: "b", Class: "GT3"}, {Number: "9", Driver: "c"},
	}}
	want := []timing.Entry{
		{Number: "07", Driver: "guest"}, {Number: "7", Driver: "Seven", Team: "Apex", Class: "Pro"},
		{Number: "008", Driver: "Eight", Class: "GT3"}, {Number: "9", Driver: "c", Class: "Am"},
	}
	got := l.Apply(s)
	if d := cmp.Diff(want, got.Cars); d != "" {
		t.Error(d)
	}
	if !cmp.Equal(l.Apply(got), got) || s.Cars[1].Driver != "a" {
		t.Error("Apply changed its argument, or a session that it had already renamed")
	}
	for i, want := range []string{"", "Sev-en", "Ate", "Nine"} {
		if e := got.Cars[i]; l.Spoken(e.Number, e.Driver) != want {
			t.Errorf("car %s is spoken as %q, want %q", e.Number, l.Spoken(e.Number, e.Driver), want)
		}
	}
}

func TestASharedCarFollowsItsDriver(t *testing.T) {
	l := &league.League{Entries: []league.Entry{
		{Number: "7", Name: "Zoë Example", Spoken: "Zo-ee"},
		{Number: "7", Name: "Max Example", Spoken: "Max"},
		{Number: "7", Name: "Kim Sample"},
	}}
	for sim, want := range map[string][2]string{
		"Zoe Example2":  {"Zoë Example", "Zo-ee"},
		"M. Example":    {"Max Example", "Max"},
		"SAMPLE, Kim J": {"Kim Sample", ""},
		"Example":       {"Example", ""},
		"Ann Sample":    {"Ann Sample", ""},
		"Max Other":     {"Max Other", ""},
		"":              {"", ""},
	} {
		name := l.Apply(timing.Session{Cars: []timing.Entry{{Number: "7", Driver: sim}}}).Cars[0].Driver
		if got := [2]string{name, l.Spoken("7", name)}; got != want {
			t.Errorf("with %q driving: got %q, want %q", sim, got, want)
		}
	}
}

func TestStandings(t *testing.T) {
	l := &league.League{Points: []float64{10, 6, 4}, Entries: []league.Entry{
		{Number: "1", Name: "One", Class: "Pro", Points: 20},
		{Number: "5", Name: "Five", Class: "Am"},
		{Number: "2", Name: "Two", Class: "Pro", Points: 15},
		{Number: "2", Name: "Deux", Points: 3},
		{Number: "3", Name: "Absent", Class: "Pro", Points: 24},
		{Number: "6", Name: "No start", Class: "Am"},
	}}
	race := phase.RaceContext{Cars: []phase.Car{
		{Number: "02", Class: "Pro", ClassPosition: 1}, {Number: "99", Class: "Pro", ClassPosition: 2}, {Number: "1", Class: "Pro", ClassPosition: 3},
		{Number: "5", Class: "Am", ClassPosition: 1}, {Number: "6", Class: "Am", ClassPosition: 2, Status: phase.Gone},
	}}
	want := []league.Standing{
		{Number: "02", Name: "Two / Deux", Class: "Pro", PointsBefore: 15, Points: 25, PlaceBefore: 3, Place: 1, Racing: true, Results: "P1"},
		{Number: "1", Name: "One", Class: "Pro", PointsBefore: 20, Points: 24, PlaceBefore: 2, Place: 2, Racing: true, Results: "P3"},
		{Number: "3", Name: "Absent", Class: "Pro", PointsBefore: 24, Points: 24, PlaceBefore: 1, Place: 3},
		{Number: "5", Name: "Five", Class: "Am", Points: 10, Place: 1, Racing: true, Results: "P1"},
		{Number: "6", Name: "No start", Class: "Am", Place: 2, Racing: true},
	}
	if d := cmp.Diff(want, l.Standings(race)); d != "" {
		t.Error(d)
	}
	qualifying, grid := race, race
	qualifying.Session.Type, grid.State = phase.Qualify, phase.Grid
	for _, s := range append(l.Standings(qualifying), l.Standings(grid)...) {
		if s.Points != s.PointsBefore || s.Place != s.PlaceBefore {
			t.Errorf("scored outside a race: %+v", s)
		}
	}
}

func TestValidateNamesTheCause(t *testing.T) {
	for want, l := range map[string]league.League{
		"not a car number": {Entries: []league.Entry{{Number: "<b>"}}},
		"100 characters":   {Entries: []league.Entry{{Number: "1", Team: strings.Repeat("é", 101)}}},
		"1000 drivers":     {Entries: make([]league.Entry, 1001)},
		"for place 2":      {Points: []float64{1, math.NaN()}},
	} {
		if err := l.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func Example() {
	l, err := league.Read(strings.NewReader("Number,Name,Points\n7,Driver A,43\n12,Driver B,40\n"), "entries.csv")
	if err != nil {
		fmt.Println(err)
		return
	}
	l.Points = []float64{25, 18, 15}
	race := phase.RaceContext{Cars: []phase.Car{{Number: "12", Position: 1}, {Number: "7", Position: 2}}}
	for _, s := range l.Standings(race) {
		fmt.Println(s.Place, s.Name, s.Points, "was", s.PlaceBefore)
	}
	// Output:
	// 1 Driver B 65 was 2
	// 2 Driver A 61 was 1
}
