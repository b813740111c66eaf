package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
)

func TestTheJournalIsWrittenAsJSONOrAsALapTable(t *testing.T) {
	dir, race := t.TempDir(), shortRace(t)
	evening, laps := filepath.Join(dir, "evening.json"), filepath.Join(dir, "laps.CSV")
	var card scorecard.Scorecard
	var journals []phase.Journal
	// A race that is abandoned and run again is two sessions, which begin alike.
	abandoned := strings.Join(strings.SplitAfter(race, "\n")[:strings.Count(race, "\n")/2], "")
	if err := json.Unmarshal([]byte(succeed(t, abandoned+race, "-race", "-", "-json", "-journal", evening).stdout), &card); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(racetest.Must(os.ReadFile(evening))(t), &journals); err != nil || len(journals) != 2 {
		t.Fatalf("there are %d sessions: %v", len(journals), err)
	}
	if got, want := journals[1].Result.Cars[1], card.Result.Cars[1]; got != want {
		t.Errorf("the journal has %+v, and the scorecard %+v", got, want)
	}
	succeed(t, race, "-race", "-", "-highlights", "30s", "-journal", laps)
	if rows := strings.Count(string(racetest.Must(os.ReadFile(laps))(t)), "\n"); rows != 1+len(journals[1].Laps) || rows < 20 {
		t.Errorf("the table has %d rows for %d laps", rows, len(journals[1].Laps))
	}
}

func TestForecastsAreWrittenAsJSONLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "forecasts.jsonl")
	succeed(t, "", "-race", "demo:multiclass", "-highlights", "30s", "-forecasts", path)
	var rejoins int
	for line := range strings.Lines(string(racetest.Must(os.ReadFile(path))(t))) {
		var call forecast.Call
		if err := json.Unmarshal([]byte(line), &call); err != nil || call.Time <= 0 || call.Car == "" {
			t.Fatalf("%s: %v", line, err)
		}
		if call.Kind == "rejoin" && call.Place > 0 {
			rejoins++
		}
	}
	if rejoins < 10 {
		t.Errorf("%d rejoins were forecast", rejoins)
	}
}
