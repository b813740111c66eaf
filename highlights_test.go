package director_test

import (
	"encoding/json"
	"errors"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func wantASoundEdit(t *testing.T, e sequence.Edit, length time.Duration) {
	t.Helper()
	if off := e.Duration().Seconds()/length.Seconds() - 1; math.Abs(off) > 0.1 {
		t.Errorf("it lasts %s", e.Duration())
	}
	for i, c := range e.Clips {
		if c.To-c.From < 6 || c.Caption == "" || i > 0 && c.Time < e.Clips[i-1].Time {
			t.Errorf("%+v", c)
		}
	}
}

func TestAnEditRunsFromTheStartToTheWinner(t *testing.T) {
	race := racetest.Must(racegen.Custom(racegen.Options{Seed: 3, Cars: 14, Laps: 8, Hz: 4}))(t)
	e := racetest.Must(director.Highlights(t.Context(), race, 2*time.Minute, nil))(t)
	wantASoundEdit(t, e, 2*time.Minute)
	winner := race.Standings()[0]
	last := e.Clips[slices.IndexFunc(e.Clips, func(c sequence.Clip) bool { return c.Event == phase.EventFinish })]
	if e.Clips[0].Event != phase.EventStart || last.Car != winner.Car || last.From > winner.FinishedAt-3 || last.To < winner.FinishedAt+1 {
		t.Errorf("%+v won, and the edit is %+v", winner, e.Clips)
	}
	if cuts := e.Cuts(); cuts[0].Time != 0 || slices.ContainsFunc(cuts, func(c sequence.Cut) bool { return !c.Replay() }) {
		t.Errorf("%+v", cuts)
	}
}

func TestARaceWithNothingInItHasNoHighlights(t *testing.T) {
	race := racetest.NewScript(3, 60)
	race.Session.Type = phase.Practice
	if _, err := director.Highlights(t.Context(), race, time.Minute, nil); !errors.Is(err, director.ErrNoHighlights) {
		t.Error(err)
	}
}

// judgeEdit prints, by the referee's reading of a race, how much of what decided it is in some clips.
const judgeEdit = `
import json, sys
sys.path.insert(0, sys.argv[1])
import race, story
r, clips = race.Race(sys.argv[2]), json.loads(sys.argv[3])
def shown(cars, k, metres):
    return any(c["from"] <= r.time(k) - 1 and r.time(k) + 1 <= c["to"] and any(r.metres_apart(c["car"], car, k) <= metres for car in cars) for c in clips)
podium = [m for m in r.passes if story.place(r, m.cars[0], m.tick) <= 3 and r.dist[m.cars[0]][m.tick] >= 1]
first = next(k for k in range(r.ticks) if r.live[k])
# Some cars' data ends just short of the line, so the winner is the first to come within 1% of a lap of the full distance.
laps = max(int(d + 0.01) for dist in r.dist.values() for d in dist if d)
flag, winner = min((k, car) for car, dist in r.dist.items() for k, d in enumerate(dist) if d and d + 0.01 >= laps)
print(json.dumps({
    "podium": len(podium), "shown": sum(shown(m.cars, m.tick, race.IN_FRAME_M) for m in podium),
    "start": clips[0]["from"] <= r.time(first) + 2, "finish": shown([winner], flag, 0)}))
`

func TestEditsOfTheLongRacesHoldWhatDecidedThem(t *testing.T) {
	python, referee := testenv.Program(t, "python3"), testenv.Shared(t, "referee")
	for _, path := range sharedRaces(t, "long-races") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			e := racetest.Must(director.Highlights(t.Context(), openRace(t, path), 5*time.Minute, nil))(t)
			wantASoundEdit(t, e, 5*time.Minute)
			var got struct {
				Podium, Shown float64
				Start, Finish bool
			}
			clips := string(racetest.Must(json.Marshal(e.Clips))(t))
			if err := json.Unmarshal(racetest.Must(exec.CommandContext(t.Context(), python, "-B", "-c", judgeEdit, referee, path, clips).Output())(t), &got); err != nil {
				t.Fatal(err)
			}
			if t.Logf("%+v in %d clips and %s", got, len(e.Clips), e.Duration()); !got.Start || !got.Finish || got.Shown < 0.8*got.Podium {
				t.Error(clips)
			}
		})
	}
}
