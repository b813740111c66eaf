package racetest

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/internal/stage"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

// Setup has a scene for each role, and cars "4" and "5" featured with onboard scenes.
func Setup() sequence.Setup {
	return sequence.Setup{
		Scenes:  map[string]string{"main": "Main", "replay": "Again", "standings": "Table"},
		Drivers: []sequence.Driver{{Number: "4", Onboard: "Seat 4", Rig: "Rig A"}, {Number: "5", Onboard: "Seat 5", Name: "Eddie"}},
	}
}

// Rig has every kind of device, iRacing's usual cameras and the setup's scenes.
func Rig(setup sequence.Setup) sequence.Rig {
	devices := stage.WithCamera(stage.WithStudio(nil, setup, &sequence.Style{}, nil))
	rig := stage.New(devices).Rig(timing.Session{}, setup)
	rig.Scene = rig.SceneFor(sequence.SceneMain)
	return rig
}

// Board is a race that is only a leaderboard: car "1" leads, and each other car is its gap behind the last.
func Board(gaps ...float64) phase.RaceContext {
	race := phase.RaceContext{Time: 1000, LeaderLap: 10, LapsRemain: 20}
	for i, gap := range append([]float64{0}, gaps...) {
		race.Cars = append(race.Cars, phase.Car{Number: strconv.Itoa(i + 1), Driver: Name(i), Position: i + 1, GapSec: gap})
	}
	return race
}

var update = flag.Bool("update", false, "rewrite golden files")

// Golden compares text with a file in testdata, which -update rewrites.
func Golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s changed; read the difference, then run with -update (-want +got):\n%s", path, diff)
	}
}

// Must takes a call's results, and then the test to fail if there is an error.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
