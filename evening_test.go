package director_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

func pointsOf(table []league.Standing) string {
	var rows []string
	for _, s := range table {
		rows = append(rows, fmt.Sprintf("#%s %v", s.Number, s.Points))
	}
	return strings.Join(rows, ", ")
}

func TestTheChampionshipsOfTheReferenceCases(t *testing.T) {
	for name, want := range map[string]string{
		"absent-leader": "#9 90, #1 40, #2 26, #3 14, #4 8", "non-starter": "#1 11, #2 7, #3 1, #4 1", "two-races": "#1 50, #9 45",
	} {
		path := strings.TrimSuffix(testenv.Shared(t, "cases", "results", name+".csv"), ".csv")
		l := racetest.Must(league.Read(strings.NewReader(string(racetest.Must(os.ReadFile(path+".csv"))(t))), name))(t)
		config := racetest.Must(director.ReadConfig(strings.NewReader(string(racetest.Must(os.ReadFile(path+".toml"))(t))), name))(t)
		config.League.Entries = l.Entries
		var evening league.Evening
		s := rehearse(t, openRace(t, path+".jsonl.gz"), director.Options{Config: config, OnEvening: func(e league.Evening) { evening = e }})
		onAir := config.League.During(evening, evening[len(evening)-1].ID).Standings(s.races[len(s.races)-1])
		if got := pointsOf(config.League.Table(evening)); !strings.Contains(got, want) || pointsOf(onAir) != got {
			t.Errorf("%s: %s, and on air %s; want %s", name, got, pointsOf(onAir), want)
		}
	}
}

func TestAnEveningOutlastsARestartAndAPenaltyChangesItsWinner(t *testing.T) {
	race := racetest.NewScript(4, 200)
	race.Session.TotalLaps = 6
	tape := racetest.Record(race, 0)
	from := func(seconds int) racetest.Tape {
		rest := append(racetest.Tape{}, tape[5*seconds:]...)
		rest[0].Session = new(*tape[0].Session)
		// An adapter that starts again may give the race a new id.
		rest[0].Session.ID = "new"
		return rest
	}
	l := &league.League{Points: []float64{10, 6, 4}, Entries: []league.Entry{{Number: "1", Points: 5}, {Number: "2"}, {Number: "3"}}}
	var evening league.Evening
	run := func(part racetest.Tape) *show {
		return rehearse(t, part.Play(), director.Options{Config: director.Config{Setup: sequence.Setup{League: l}}, Evening: evening, OnEvening: func(e league.Evening) { evening = e }})
	}
	run(tape[:5*60])
	evening = racetest.Must(evening.Amend(league.Amendment{Session: evening[0].ID, Ruling: &phase.Ruling{Car: "1", Kind: phase.SecondsAdded, Amount: 5}}, 0))(t)
	s := run(from(70)[:5*110])
	if len(s.said("Ben Orrow wins"))+len(s.said("win goes to Ben Orrow")) != 1 || len(s.said("Ada Quill wins"))+len(s.said("win goes to Ada")) > 0 {
		t.Error(s.rundown())
	}
	// The rig starts a third time, after the flag.
	s = run(from(185))
	if got := pointsOf(l.Table(evening)); len(evening) != 1 || got != "#1 11, #2 10, #3 4" || s.races[len(s.races)-1].Cars[0].Number != "2" {
		t.Errorf("%d sessions give %s", len(evening), got)
	}
	// The race is then run again from the start, and given up.
	if run(tape[:5*60]); len(evening) != 2 || pointsOf(l.Table(evening)) != "#1 11, #2 10, #3 4" {
		t.Errorf("%d sessions give %s", len(evening), pointsOf(l.Table(evening)))
	}
}
