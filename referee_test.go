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

// cutLists directs each race with each of some options, and returns a folder of cut lists for each. A race is decoded once.
func cutLists(t *testing.T, races []string, runs ...director.Options) (folders []string) {
	for range runs {
		folders = append(folders, t.TempDir())
	}
	t.Run("directing", func(t *testing.T) {
		for _, path := range races {
			name := strings.TrimSuffix(filepath.Base(path), ".jsonl.gz")
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				tape := racetest.Record(openRace(t, path), 0)
				for i := range runs {
					s := show{cuts: sequence.Cuts(racetest.Must(director.Rehearse(t.Context(), tape.Play(), &runs[i]))(t))}
					if err := os.WriteFile(filepath.Join(folders[i], name+".cuts.jsonl"), []byte(s.cutList(t)), 0o600); err != nil {
						t.Fatal(err)
					}
				}
			})
		}
	})
	return folders
}

// judged returns the referee's figures for some races, pooled over folders of cut lists.
func judged(t *testing.T, races, folders []string) figures {
	args := []string{"-B", testenv.Shared(t, "referee", "referee.py"), "--json"}
	for _, folder := range folders {
		args = append(args, "--cuts", folder)
	}
	var rows map[string]figures
	out := racetest.Must(exec.CommandContext(t.Context(), testenv.Program(t, "python3"), append(args, races...)...).Output())(t)
	if err := json.Unmarshal(out, &rows); err != nil {
		t.Fatal(err)
	}
	t.Log(rows["ours"])
	return rows["ours"]
}

// fiveSeeds returns some options with each of the seeds that are pooled.
func fiveSeeds(opts director.Options) (runs []director.Options) {
	for opts.Seed = 1; opts.Seed <= 5; opts.Seed++ {
		runs = append(runs, opts)
	}
	return runs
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
	t.Parallel()
	races := slices.Concat(sharedRaces(t, "races"), sharedRaces(t, "long-races"))
	live, delayed := fiveSeeds(director.Options{}), fiveSeeds(director.Options{Delay: 8 * time.Second})
	folders := cutLists(t, races, slices.Concat(live, delayed)...)
	for name, c := range map[string]struct {
		folders                       []string
		least, most, floors, ceilings figures
	}{
		"live": {
			folders: folders[:len(live)],
			least:   figures{"topTenShown": 93, "podiumShown": 95}, most: figures{"jumpsPerMin": 2.4},
			floors: figures{"passesShown": 66, "replayWorth": 58, "passesLive": 40, "frontShare": 50}, ceilings: figures{"leaderGapSec": 190},
		},
		"with a delay": {
			folders: folders[len(live):],
			least:   figures{"topTenShown": 96, "podiumShown": 97}, most: figures{"jumpsPerMin": 2.3, "leaderGapSec": 150},
			floors: figures{"passesShown": 80, "replayWorth": 54, "passesLive": 63, "frontShare": 50},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := judged(t, races, c.folders)
			got.want(t, figures{"incidentsShown": 90, "driversSeen": 95, "payoff": 95, "battleShare": 62},
				figures{"deadAir": 0.5, "replayShare": 15, "shortStories": 3, "flashCuts": 3})
			got.want(t, c.least, c.most)
			got.want(t, c.floors, c.ceilings)
		})
	}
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
