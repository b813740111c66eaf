package director_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
)

// The aim for rejoinExact is 62, and is not met. Its floor only guards against a fall.
func TestTheRefereeOnForecasts(t *testing.T) {
	t.Parallel()
	python, referee, dir := testenv.Program(t, "python3"), testenv.Shared(t, "referee", "forecasts.py"), t.TempDir()
	races := slices.Concat(sharedRaces(t, "endurance"), sharedRaces(t, "long-races"))
	for _, path := range races {
		var lines []byte
		for call, err := range director.Forecasts(t.Context(), openRace(t, path), director.Config{}) {
			lines = append(append(lines, racetest.Must(json.Marshal(racetest.Must(call, err)(t)))(t)...), '\n')
		}
		if err := os.WriteFile(filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), ".jsonl.gz")+".forecasts.jsonl"), lines, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var got figures
	out := racetest.Must(exec.CommandContext(t.Context(), python, slices.Concat([]string{"-B", referee, "--json", "--forecasts", dir}, races)...).Output())(t)
	if err := json.Unmarshal(out, &got); err != nil {
		t.Fatal(err)
	}
	t.Log(got)
	got.want(t, figures{"rejoinCalled": 90, "rejoinNear": 85, "catchesTrue": 58, "chasesForeseen": 40, "rejoinExact": 55}, nil)
}

// talkShare is the percentage of a broadcast that its words fill, at 2.6 a second.
func (s *show) talkShare() float64 {
	var words int
	for _, a := range s.history {
		words += len(strings.Fields(strings.Join(a.Spoken, " ")))
	}
	return 100 * float64(words) / 2.6 / (s.history[len(s.history)-1].End - s.history[0].Start)
}

func TestTalkFillsAThirdToAHalfOfARealRace(t *testing.T) {
	testenv.WholeRaces(t)
	t.Parallel()
	for _, race := range [][]string{{"long-races", "f1-shanghai.jsonl.gz"}, {"endurance", "imsa-laguna-seca.jsonl.gz"}} {
		var s show
		s.history = racetest.Must(director.Rehearse(t.Context(), openRace(t, testenv.Shared(t, race...)), nil))(t)
		if t.Logf("%s: %.1f%%", race[1], s.talkShare()); s.talkShare() < 35 || s.talkShare() > 50 {
			t.Error("that is not from 35 to 50")
		}
		told := map[string]bool{}
		for _, a := range s.history {
			for _, line := range a.Spoken {
				if strings.Contains(line, "has made up") && told[line] || strings.Contains(line, "overtime") {
					t.Errorf("%q is told again, or is not so", line)
				}
				told[line] = true
			}
		}
	}
}

func TestQualifyingFollowsAndCallsTheLapsThatMatter(t *testing.T) {
	t.Parallel()
	var laps, followed, talk float64
	for seed := range uint64(5) {
		s := rehearse(t, demo(t, "qualify", seed+1), director.Options{Seed: seed + 1})
		talk += s.talkShare() / 5
		for _, lap := range s.races[len(s.races)-1].Laps {
			before, after := s.raceAt(lap.Time-1).Car(lap.Car), s.raceAt(lap.Time+2).Car(lap.Car)
			if after.BestLapSec == before.BestLapSec || after.Place() > 5 {
				continue
			}
			time := fmt.Sprintf("%.2f", after.BestLapSec-60)
			called := slices.ContainsFunc(s.said(after.Driver), func(l line) bool { return strings.Contains(l.text, time[:len(time)-1]) })
			if laps++; called && s.sees(lap.Time-1, lap.Time, lap.Car) {
				followed++
			}
		}
	}
	if t.Logf("%v of %v laps, and %.1f%% of talk", followed, laps, talk); followed < 0.8*laps || talk < 35 || talk > 50 {
		t.Error("too few laps, or not a third to a half of talk")
	}
}
