package forecast_test

import (
	"math"
	"slices"
	"testing"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/timing"
)

// at times a script, and returns the race as it stands at each of some times.
func at(t *testing.T, s *racetest.Script, times ...float64) (races []phase.RaceContext) {
	var tracker timing.Tracker
	for _, u := range racetest.Record(s, 0) {
		if u.Session != nil {
			if err := tracker.SetSession(*u.Session); err != nil {
				t.Fatal(err)
			}
		}
		if racetest.Must(tracker.Update(u.Frame))(t); len(races) < len(times) && u.Frame.Time >= times[len(races)] {
			races = append(races, tracker.Snapshot())
		}
	}
	return races
}

// stopping is a race of eight cars, 3 s apart, in which some spend 18 s in the pits from a time, and lose 14 s.
func stopping(stops map[int]float64) *racetest.Script {
	s := racetest.NewScript(8, 1300)
	s.Session.TotalLaps = 40
	for i, from := range stops {
		s.Gain[s.Session.Cars[i].Number] = racetest.Sum(racetest.Ramp(from, from+4, -100), racetest.Halt(from+4, from+14), racetest.Ramp(from+14, from+18, -100))
	}
	s.Edit = func(f *timing.Frame) {
		for i, from := range stops {
			f.Cars[i].Pit = f.Time >= from && f.Time < from+18
		}
	}
	return s
}

func TestTheCostOfAStopIsLearntAndGivesTheRejoin(t *testing.T) {
	races := at(t, stopping(map[int]float64{7: 400, 0: 700}), 390, 701, 730)
	if _, known := forecast.StopCost(&races[0], ""); known {
		t.Error("a cost is known before any stop")
	}
	cost, _ := forecast.StopCost(&races[1], "")
	rejoin := new(forecast.Of(&races[1])).Rejoin("1")
	if math.Abs(cost-14) > 0.2 || rejoin == nil || rejoin.Place != races[2].Car("1").Place() || rejoin.Behind != "5" {
		t.Errorf("a stop costs %.1f s, and car 1 should rejoin %+v; it came out %d", cost, rejoin, races[2].Car("1").Place())
	}
}

func TestARoundOfStopsSaysWhoIsReallyLeading(t *testing.T) {
	race := at(t, stopping(map[int]float64{0: 700, 2: 706, 4: 790}), 900)[0]
	if new(forecast.Of(&race)).Strategy("") != nil {
		t.Error("a race that was joined late has a round, though no run was seen whole")
	}
	race.Events = append([]phase.Event{{Kind: phase.EventStart}}, race.Events...)
	s := new(forecast.Of(&race)).Strategy("")
	if s == nil || race.Cars[0].Number != "2" || !slices.Equal(s.Order[:3], []string{"1", "2", "3"}) || !slices.Equal(s.ToStop, []string{"2", "4", "6", "7", "8"}) {
		t.Errorf("car %s is in front, and the round is %+v", race.Cars[0].Number, s)
	}
	if race.LapsRemain = 2; new(forecast.Of(&race)).Strategy("") != nil {
		t.Error("cars are expected to stop with two laps left")
	}
	one := at(t, stopping(map[int]float64{0: 700}), 900)[0]
	if one.Events = append([]phase.Event{{Kind: phase.EventStart}}, one.Events...); new(forecast.Of(&one)).Strategy("") != nil {
		t.Error("one stop makes a round")
	}
}

func TestAnUndercutIsJudgedOnceBothHaveStopped(t *testing.T) {
	for gainedM, worked := range map[float64]bool{50: false, 250: true} {
		s := stopping(map[int]float64{0: 800, 1: 640})
		s.Gain["2"] = racetest.Sum(s.Gain["2"], racetest.Ramp(670, 790, gainedM))
		race := at(t, s, 830)[0]
		if u, tried := forecast.UndercutOf(&race, race.Car("1")); !tried || u != (forecast.Undercut{Car: "2", Rival: "1", Worked: worked}) {
			t.Errorf("after gaining %v m: %+v, %v", gainedM, u, tried)
		}
		race.Events = append(race.Events, phase.Event{Kind: phase.EventPitEntry, Car: "1", Time: 825}, phase.Event{Kind: phase.EventPitExit, Car: "1", Time: 829})
		if u, tried := forecast.UndercutOf(&race, race.Car("1")); tried {
			t.Errorf("a drive-through is taken for %+v", u)
		}
	}
}

func TestAChaseIsJudgedLapAgainstLap(t *testing.T) {
	s := racetest.NewScript(6, 500)
	s.Session.TotalLaps = 40
	// Car 2 gains half a second a lap from 8 s back. Car 5 gains a second in each lap's first half, and loses it in the second.
	for _, number := range []string{"3", "4", "6"} {
		s.Gain[number] = func(float64) float64 { return -500 }
	}
	s.Gain["2"] = func(t float64) float64 { return -250 + 25*t/80 }
	s.Gain["5"] = func(t float64) float64 { return -500 + 25*math.Sin(2*math.Pi*t/80) }
	race := at(t, s, 420)[0]
	chases := forecast.Chases(&race)
	if len(chases) != 1 || chases[0].Car != "2" || chases[0].Target != "1" || math.Abs(chases[0].GainSec-0.5) > 0.03 || chases[0].Laps < 9 || chases[0].Laps > 14 {
		t.Fatalf("%+v", chases)
	}
	if race.LapsRemain = 4; len(forecast.Chases(&race)) > 0 {
		t.Error("a catch is forecast for after the flag")
	}
}

func TestWhatAFlyingLapWouldEarn(t *testing.T) {
	for delta, want := range map[float64]forecast.Lap{-0.1: {Place: 1, Improves: true}, 0.3: {Place: 2, Improves: true}, 2: {Place: 3}} {
		race := racetest.Board(0, 0, 0)
		race.LapSec, race.Laps = 90, []phase.Lap{{Car: "3", Time: race.Time - 40}}
		for i := range race.Cars {
			race.Cars[i].BestLapSec = 90 + 0.5*float64(i)
		}
		car := &race.Cars[2]
		car.Flying, car.DeltaSec, want.DeltaSec, want.ElapsedSec = true, delta, delta, 40
		if got, _ := forecast.FlyingLap(&race, car); got != want {
			t.Errorf("%+v, want %+v", got, want)
		}
	}
}
