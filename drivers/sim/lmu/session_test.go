package lmu

import (
	"math"
	"testing"

	"github.com/director/director/phase"
)

func TestLapsTurnWhereTheDistanceDoes(t *testing.T) {
	type at struct {
		counter int
		metres  float64
		laps    float64
	}
	for name, path := range map[string][]at{
		"an early counter":    {{2, 4000, 2.8}, {3, 4700, 2.94}, {3, 50, 3.01}, {3, 1000, 3.2}},
		"a late counter":      {{2, 4000, 2.8}, {2, 4950, 2.99}, {2, 300, 3.06}, {3, 350, 3.07}},
		"a negative distance": {{2, 4000, 2.8}, {2, -300, 2.94}, {3, -100, 2.98}, {3, 100, 3.02}},
		"a tow to the pits":   {{2, 2000, 2.4}, {2, 4950, 2.99}, {2, 50, 3.01}, {3, 150, 3.03}},
		"rolling back":        {{2, 4000, 2.8}, {3, 50, 3.01}, {3, 4950, 2.99}, {3, 50, 3.01}},
	} {
		s := newScript("RACE1")
		for _, p := range path {
			s.info.Time += 8
			if c := s.next(row{Laps: p.counter, DistanceM: p.metres}).Cars[0]; math.Abs(float64(c.Laps)+c.Pct-p.laps) > 1e-9 {
				t.Errorf("with %s, %+v is read as lap %d and %v", name, p, c.Laps, c.Pct)
			}
		}
	}
}

func TestACarBehindTheLineHasNotRunALap(t *testing.T) {
	s := newScript("RACE1")
	s.info.Phase = phaseFormation
	s.next(row{DistanceM: 3000}, row{Slot: 1, DistanceM: 1290, InGarage: true})
	s.info.Phase = phaseGreen
	f := s.next(row{DistanceM: 4200}, row{Slot: 1, DistanceM: 4900, Pitting: true}, row{Slot: 2, DistanceM: 4800, LapBeganAt: 1})
	want(t, "the laps from the grid, from the garage, and of a car just met", []int{f.Cars[0].Laps, f.Cars[1].Laps, f.Cars[2].Laps}, []int{-1, -1, -1})
}

func TestStatesAndFlags(t *testing.T) {
	s := newScript("RACE1")
	for _, step := range []struct {
		phase         int
		first, second string
		state         phase.State
		flags         phase.Flags
	}{
		{phaseGridWalk, "", "", phase.Grid, phase.Flags{}},
		{phaseLights, "", "", phase.Grid, phase.Flags{}},
		{phaseFormation, "", "", phase.Pacing, phase.Flags{}},
		{phaseLights, "", "", phase.Pacing, phase.Flags{}},
		{77, "", "", phase.Pacing, phase.Flags{}},
		{phaseFullYellow, "", "FSTAT_NEW", phase.Racing, phase.Flags{Caution: true}},
		{phaseStopped, "", "", phase.Racing, phase.Flags{Red: true}},
		{phaseOver, "", "FSTAT_DNF", phase.Racing, phase.Flags{}},
		{phaseOver, "FSTAT_CHECKERED", "", phase.Checkered, phase.Flags{Checkered: true}},
		{phaseOver, "FSTAT_FINISHED", "FSTAT_DQ", phase.Cooldown, phase.Flags{Checkered: true}},
	} {
		s.info.Phase = step.phase
		if f := s.next(row{Finish: step.first}, row{Slot: 1, Finish: step.second}); f.State != step.state || f.Flags != step.flags {
			t.Errorf("%+v gives %s with %+v", step, f.State, f.Flags)
		}
	}
	s = newScript("QUALIFY1")
	s.info.Phase = phaseOver
	want(t, "qualifying with a car on its last lap", s.next(row{Grid: 4}).State, phase.Checkered)
	want(t, "its grid", s.published.Cars[0].Grid, 0)
}

func TestOnlyANewContactOfOneKnownDriverCounts(t *testing.T) {
	s := newScript("RACE1")
	s.info.Time = 100
	rows := []row{{Driver: "Al#1"}, {Slot: 1, Driver: "Bo"}, {Slot: 2, Driver: "Twin"}, {Slot: 3, Driver: "Twin"}}
	s.next(rows...)
	var list []contact
	for _, step := range []struct {
		what string
		add  contact
		hit  []int
	}{
		{"one from before the director came", contact{101, "Bo", "Immovable"}, nil},
		{"a new one", contact{102, "Al", "Bo"}, []int{0, 1}},
		{"an old one", contact{20, "Bo", "Immovable"}, nil},
		{"one with a shared name", contact{104, "Twin", "Al#1"}, []int{0}},
	} {
		list = append(list, step.add)
		s.takeContacts(list)
		var hit []int
		for i, c := range s.next(rows...).Cars {
			if c.Accident {
				hit = append(hit, i)
			}
		}
		want(t, step.what, hit, step.hit)
	}
}
