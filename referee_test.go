package director_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// figures are the referee's, by column.
type figures map[string]float64

// judged directs each race of a folder, and returns the referee's figures for them all.
func judged(t *testing.T, folder string, opts director.Options) figures {
	python, referee, races, dir := testenv.Program(t, "python3"), testenv.Shared(t, "referee", "referee.py"), sharedRaces(t, folder), t.TempDir()
	for _, path := range races {
		s := show{cuts: sequence.Cuts(racetest.Must(director.Rehearse(t.Context(), openRace(t, path), &opts))(t))}
		list := filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), ".jsonl.gz")+".cuts.jsonl")
		if err := os.WriteFile(list, []byte(s.cutList(t)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var rows map[string]figures
	out := racetest.Must(exec.CommandContext(t.Context(), python, slices.Concat([]string{"-B", referee, "--json", "--cuts", dir}, races)...).Output())(t)
	if err := json.Unmarshal(out, &rows); err != nil {
		t.Fatal(err)
	}
	t.Log(rows["ours"])
	return rows["ours"]
}

func (f figures) want(t *testing.T, least, most figures) {
	t.Helper()
	for column, bound := range least {
		if f[column] < bound {
			t.Errorf("%s is %v, under %v", column, f[column], bound)
		}
	}
	for column, bound := range most {
		if got, measured := f[column]; got > bound || !measured {
			t.Errorf("%s is %v, over %v", column, got, bound)
		}
	}
}

// TestTheRefereeOnRealRaces holds the director to the aims of docs/measurements.md. An aim
// that is not met yet is listed there, and has a floor here that only guards against a fall.
func TestTheRefereeOnRealRaces(t *testing.T) {
	const delay = 8 * time.Second
	for name, c := range map[string]struct {
		folder       string
		delay        time.Duration
		jumps        float64
		aims, floors figures
	}{
		"short": {"races", 0, 3.4, figures{"payoff": 88, "podiumShown": 85, "frontShare": 45}, figures{"passesLive": 29, "passesShown": 43, "battleShare": 54}},
		"long":  {"long-races", 0, 2.6, figures{"payoff": 88, "podiumShown": 92, "frontShare": 52, "battleShare": 68}, figures{"passesLive": 52, "passesShown": 70}},
		"short with a delay": {
			"races", delay, 2.6, figures{"payoff": 92, "podiumShown": 85, "frontShare": 45}, figures{"passesLive": 52, "passesShown": 63, "battleShare": 54},
		},
		"long with a delay": {
			"long-races", delay, 2.2, figures{"payoff": 92, "podiumShown": 96, "frontShare": 52, "battleShare": 68, "passesLive": 77, "passesShown": 85}, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := judged(t, c.folder, director.Options{Seed: 1, Delay: c.delay})
			got.want(t, c.aims, figures{"jumpsPerMin": c.jumps, "leaderGapSec": 150})
			got.want(t, figures{"replayWorth": 70, "incidentsShown": 75}, figures{"deadAir": 0.5, "replayShare": 15, "shortStories": 3, "flashCuts": 3})
			got.want(t, c.floors, nil)
		})
	}
}

// The aim is 50, and is not met. This floor lies above all that the usual pace reaches.
func TestAQuickPaceCatchesMorePassesOfRealRaces(t *testing.T) {
	t.Parallel()
	got := judged(t, "races", director.Options{Seed: 1, NoReplays: true, Config: director.Config{Style: sequence.Style{Pace: 2}}})
	got.want(t, figures{"passesLive": 46, "incidentsShown": 75}, figures{"deadAir": 0.5, "flashCuts": 3})
}

// crawling judges a field by its speed alone, and not by what the timing made of it.
func crawling(race *phase.RaceContext) bool {
	var speeds []float64
	for _, car := range race.Cars {
		speeds = append(speeds, car.Speed)
	}
	slices.Sort(speeds)
	return !race.State.BeforeStart() && !race.Flags.Checkered && speeds[len(speeds)*3/4] < 25
}

func TestASlowedFieldIsNotToldAsFights(t *testing.T) {
	for _, path := range sharedRaces(t, "races") {
		s, slowed, fights := rehearse(t, openRace(t, path), director.Options{Seed: 1}), 0.0, 0.0
		for _, a := range s.history {
			if !crawling(s.raceAt(a.Start-20)) || !crawling(s.raceAt(a.Start+1)) {
				continue
			}
			if slowed++; a.Story.Kind == sequence.StoryBattle {
				fights++
			}
		}
		if t.Logf("%s: %v of %v", filepath.Base(path), fights, slowed); slowed > 6 && fights > 0.15*slowed || strings.Contains(path, "miami") && slowed < 5 {
			t.Error("too many fights, or no slowed field")
		}
	}
}
