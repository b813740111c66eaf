package director_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

func lastJournal(t *testing.T, src sim.Source) (last phase.Journal) {
	for journal, err := range director.Journals(t.Context(), src, director.Config{}) {
		last = racetest.Must(journal, err)(t)
	}
	return last
}

func holds(reel sequence.Edit, time, marginSec float64) bool {
	return slices.ContainsFunc(reel.Clips, func(c sequence.Clip) bool { return c.From <= time-marginSec && time <= c.To })
}

func TestEveryDriverOfTheRealRacesGetsTheirOwnReel(t *testing.T) {
	for _, path := range slices.Concat(sharedRaces(t, "races"), sharedRaces(t, "long-races")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			journal := lastJournal(t, openRace(t, path))
			reels := racetest.Must(director.Edits(t.Context(), openRace(t, path), time.Minute, nil, director.EveryCar))(t)
			var finishes, passes, passesHeld, quiet int
			for _, p := range journal.Result.Cars {
				at := slices.IndexFunc(reels, func(e sequence.Edit) bool { return e.Car == p.Number })
				if at < 0 {
					if !p.NonStarter {
						t.Errorf("no reel for %+v", p)
					}
					continue
				}
				reel, missed, before := reels[at], 0, passes
				wantASoundEdit(t, reel, time.Minute)
				for i, c := range reel.Clips {
					if c.Car != p.Number || i > 0 && c.From < reel.Clips[i-1].To-0.001 {
						t.Errorf("#%s has the clip %+v", p.Number, c)
					}
				}
				for _, e := range journal.Events {
					switch {
					case e.Car != p.Number || e.Struck:
					case e.Kind == phase.EventFinish:
						if finishes++; !holds(reel, e.Time, 3) {
							t.Errorf("#%s finishes at %.1f, outside %+v", p.Number, e.Time, reel.Clips)
						}
					case e.Kind == phase.EventPass && holds(reel, e.Time, 1):
						passes, passesHeld = passes+1, passesHeld+1
					case e.Kind == phase.EventPass:
						passes, missed = passes+1, missed+1
					}
				}
				// A pass may be left out only when the reel is full of the start, the ending and other passes.
				filler := slices.ContainsFunc(reel.Clips[:len(reel.Clips)-1], func(c sequence.Clip) bool {
					return c.Event != phase.EventPass && c.Event != phase.EventStart
				})
				if missed > 0 && filler {
					t.Errorf("#%s lacks %d passes in %+v", p.Number, missed, reel.Clips)
				}
				if passes == before {
					quiet++
				}
			}
			t.Logf("%d reels, %d with no pass; %d finishes; %d of %d passes", len(reels), quiet, finishes, passesHeld, passes)
		})
	}
}

func shortRace(t *testing.T, seed uint64) *racegen.Race {
	return racetest.Must(racegen.Custom(racegen.Options{Seed: seed, Cars: 6, Laps: 4, Hz: 4}))(t)
}

func TestAReelRunsFromTheGridToTheFlagAtAnyLength(t *testing.T) {
	for _, length := range []time.Duration{30 * time.Second, time.Minute, 3 * time.Minute} {
		race := shortRace(t, 3)
		reels := racetest.Must(director.Edits(t.Context(), race, length, nil, director.EveryCar))(t)
		for i, truth := range race.Standings() {
			reel := reels[i]
			wantASoundEdit(t, reel, length)
			if reel.Car != truth.Car || !strings.Contains(reel.Clips[0].Caption, " starts ") || truth.FinishedAt > 0 && !holds(reel, truth.FinishedAt, 3) {
				t.Errorf("%+v has the reel %+v", truth, reel)
			}
		}
	}
}

func TestAMistypedCarCostsNoOtherItsReel(t *testing.T) {
	car := lastJournal(t, shortRace(t, 3)).Result.Cars[1].Number
	reels, err := director.Edits(t.Context(), shortRace(t, 3), time.Minute, nil, "999", car)
	if len(reels) != 1 || reels[0].Car != car || err == nil || !strings.Contains(err.Error(), `"999"; choose from`) {
		t.Errorf("%+v, %v", reels, err)
	}
}

func TestEditsFollowTheStewards(t *testing.T) {
	j := lastJournal(t, shortRace(t, 3))
	first, second := j.Result.Cars[0].Number, j.Result.Cars[1].Number
	opts := &director.Options{Evening: league.Evening{{
		ID: 1, Session: j.Session, Timed: j.Result, Renamed: "Feature", Rulings: []phase.Ruling{{ID: 1, Car: first, Kind: phase.PlacesDropped, Amount: 1}},
	}}}
	reels := racetest.Must(director.Edits(t.Context(), shortRace(t, 3), time.Minute, opts, first, second))(t)
	for i, want := range []struct{ car, ending string }{{second, " wins"}, {first, " finishes second"}} {
		if r := reels[i]; r.Name != "Feature" || r.Car != want.car || !strings.HasSuffix(r.Clips[len(r.Clips)-1].Caption, want.ending) {
			t.Errorf("want %v, got %+v", want, r)
		}
	}
}

func TestEveryRaceOfARunKeepsItsHighlights(t *testing.T) {
	evening := func() sim.Source { return &inTurn{shortRace(t, 3), shortRace(t, 4)} }
	edits := racetest.Must(director.Edits(t.Context(), evening(), time.Minute, nil))(t)
	last := racetest.Must(director.Highlights(t.Context(), evening(), time.Minute, nil))(t)
	if len(edits) != 2 || edits[0].Name != "Race 1" || edits[1].Name != "Race 2" || !slices.Equal(last.Clips, edits[1].Clips) || slices.Equal(last.Clips, edits[0].Clips) {
		t.Errorf("the edits are %+v, and the highlights %+v", edits, last)
	}
}

// inTurn plays sources one after another.
type inTurn []sim.Source

func (s *inTurn) Next(ctx context.Context) (sim.Update, error) {
	u, err := (*s)[0].Next(ctx)
	if errors.Is(err, io.EOF) && len(*s) > 1 {
		*s = (*s)[1:]
		return s.Next(ctx)
	}
	return u, err
}
