package phase_test

import (
	"strings"
	"testing"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
)

// finished is a race of ten laps. Cars 2 and 3 are each 2 s behind the last, car 4 is a lap down with car 5 a second behind it, and car 6 is out.
func finished() phase.RaceContext {
	race := racetest.Board(2, 2, 70, 1, 0)
	race.Stage = phase.Final
	for i := range race.Cars {
		c := &race.Cars[i]
		c.Status, c.StatusSec, c.Laps, c.LapsDown, c.ClassGapSec = phase.Finished, 60, 10-i/3, i/3, c.GapSec
	}
	race.Cars[5].Status, race.Cars[5].Out = phase.Gone, true
	return race
}

func TestWhatRulingsDoToAResult(t *testing.T) {
	seconds := func(car string, amount float64) phase.Ruling {
		return phase.Ruling{Car: car, Kind: phase.SecondsAdded, Amount: amount}
	}
	places := func(car string, amount float64) phase.Ruling {
		return phase.Ruling{Car: car, Kind: phase.PlacesDropped, Amount: amount}
	}
	for want, rulings := range map[string][]phase.Ruling{
		"1 10 laps, 2 +1.000, 3 +3.000, 4 +1 lap, 5 +1 lap, 6 Out":       {seconds("1", 1)},
		"2 10 laps, 1 +1.000, 3 +2.000, 4 +1 lap, 5 +1 lap, 6 Out":       {seconds("1", 1), seconds("1", 2)},
		"2 10 laps, 3 +2.000, 1 +1:58.000, 4 +1 lap, 5 +1 lap, 6 Out":    {seconds("1", 120)},
		"1 10 laps, 2 +2.000, 3 +4.000, 5 +1 lap, 4 +1 lap, 6 Out":       {seconds("4", 5)},
		"3 10 laps, 1 Penalty, 2 Penalty, 4 +1 lap, 5 +1 lap, 6 Out":     {places("1", 1), places("2", 1)},
		"2 10 laps, 3 +2.000, 4 +1 lap, 5 +1 lap, 6 Out, 1 Disqualified": {{Car: "1", Kind: phase.Disqualification}},
		"1 10 laps, 2 +2.000, 3 +4.000, 4 +1 lap, 5 +1 lap, 6 Out":       {{Car: "1", Kind: phase.Disqualification, Undone: true}, {Car: "2", Kind: phase.Investigation}},
	} {
		race := finished()
		judged := race.Classified(race.Result().Judged(rulings))
		var got []string
		for i, p := range judged.Result().Cars {
			if got = append(got, p.Number+" "+p.Summary); judged.Cars[i].Number != p.Number || judged.Cars[i].Place() != i+1 || p.ClassPosition != i+1 {
				t.Errorf("%s: the race has %+v where the result has %+v", want, judged.Cars[i], p)
			}
		}
		if strings.Join(got, ", ") != want || race.Cars[0].Number != "1" {
			t.Errorf("%+v: %q, want %s", rulings, got, want)
		}
	}
}

func TestSecondsCarryACarPastOneThatTheSimulatorHasDemoted(t *testing.T) {
	race := finished()
	race.Cars[1].Penalty = phase.Demoted
	if cars := race.Result().Judged([]phase.Ruling{{Car: "1", Kind: phase.SecondsAdded, Amount: 5}}).Cars; cars[0].Number != "3" || cars[2].Number != "1" {
		t.Errorf("%+v", cars)
	}
}

func TestAnInvestigationLastsUntilTheNextRuling(t *testing.T) {
	rulings := []phase.Ruling{{ID: 2, Car: "4", Kind: phase.NoAction}, {ID: 1, Car: "4", Kind: phase.Investigation}}
	closed := phase.SanctionOf(rulings, "4")
	if rulings[0].Undone = true; closed.Investigated || !phase.SanctionOf(rulings, "4").Investigated {
		t.Errorf("%+v, and with no action undone %+v", closed, phase.SanctionOf(rulings, "4"))
	}
}

func TestACarWithSecondsToServeIsNotTheWinnerUntilTheyHavePassed(t *testing.T) {
	race := finished()
	race.Cars[0].StatusSec = 0.5
	if judged := race.Classified(race.Result().Judged([]phase.Ruling{{Car: "1", Kind: phase.SecondsAdded, Amount: 1.9}})); !judged.Cars[0].Provisional {
		t.Errorf("%+v", judged.Cars[0])
	}
}

func TestMorePlacesThanThereAreDropACarToLast(t *testing.T) {
	race := finished()
	// These add up to the largest int, as a request from outside could.
	rulings := []phase.Ruling{{Car: "2", Kind: phase.PlacesDropped, Amount: 1<<63 - 1024}, {Car: "2", Kind: phase.PlacesDropped, Amount: 1023}}
	if cars := race.Result().Judged(rulings).Cars; cars[5].Number != "2" {
		t.Errorf("%+v", cars)
	}
}
