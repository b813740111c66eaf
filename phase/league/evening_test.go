package league_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

// session is one that was run to its end. Its cars are in the order given, 2 s apart, and the last has the best lap.
func session(id int64, kind phase.SessionType, name, order string) league.Session {
	s := league.Session{ID: id, To: 600, Session: phase.Session{Type: kind, Name: name}, Timed: &phase.Result{Type: kind, Stage: phase.Final}}
	for i, number := range strings.Fields(order) {
		p := phase.Placing{Position: i + 1, ClassPosition: i + 1, Number: number, Laps: 10, Finished: true, IntervalSec: 2 * float64(min(i, 1)), BestLapSec: 90 - float64(i) + float64(id)/10}
		if !kind.IsRace() {
			p.BestLapSec = 90 + float64(i)
		}
		s.Timed.Cars = append(s.Timed.Cars, p)
	}
	return s
}

func night() (*league.League, league.Evening) {
	l := &league.League{
		Entries: []league.Entry{{Number: "1", Team: "Ash", Points: 80}, {Number: "2", Team: "Ash", Points: 70}, {Number: "3", Team: "Yew", Points: 90}},
		Points:  []float64{25, 18, 15}, Scoring: league.Scoring{Races: map[string]league.PointsTable{"heat": {10, 6, 4}}},
	}
	return l, league.Evening{
		session(1, phase.Practice, "", "3 2 1"), session(2, phase.Qualify, "", "2 1 3"),
		session(3, phase.Race, "HEAT1", "1 2 3"), session(4, phase.Race, "Heat 2", "1 3 2"), session(5, phase.Race, "Feature", "2 3 1"),
	}
}

func written(table []league.Standing) string {
	var rows []string
	for _, s := range table {
		rows = append(rows, fmt.Sprintf("%d:%s%s=%v", s.Place, s.Number, s.Name, s.Points))
	}
	return strings.Join(rows, " ")
}

func TestPointsAddUpThroughAnEvening(t *testing.T) {
	rule := func(at int, r phase.Ruling) func(*league.League, league.Evening) {
		return func(_ *league.League, e league.Evening) { e[at].Rulings = []phase.Ruling{r} }
	}
	for name, c := range map[string]struct {
		edit func(*league.League, league.Evening)
		want string
	}{
		"as it was run":     {func(*league.League, league.Evening) {}, "1:3=118 2:1=115 3:2=105"},
		"with bonuses":      {func(l *league.League, _ league.Evening) { l.PoleBonus, l.FastestLapBonus = 3, 0.5 }, "1:3=118.5 2:1=115.5 3:2=108.5"},
		"a heat left out":   {func(_ *league.League, e league.Evening) { e[2].LeftOut = true }, "1:3=114 2:1=105 3:2=99"},
		"a heat abandoned":  {func(_ *league.League, e league.Evening) { e[2].Timed.Stage = phase.Unfinished }, "1:3=114 2:1=105 3:2=99"},
		"a heat seen twice": {func(_ *league.League, e league.Evening) { e[3].Session, e[3].Timed = e[2].Session, e[2].Timed }, "1:3=112 2:1=105 3:2=101"},
		"and under a new id": {func(_ *league.League, e league.Evening) {
			e[3].Session.Name, e[3].Session.ID, e[3].Timed = "HEAT1", "offline-2", e[2].Timed
		}, "1:3=112 2:1=105 3:2=101"},
		"a heat renamed":     {func(_ *league.League, e league.Evening) { e[2].Renamed = "Sprint" }, "1:1=130 2:3=129 3:2=117"},
		"a non-starter":      {func(_ *league.League, e league.Evening) { e[4].Timed.Cars[2].NonStarter = true }, "1:3=118 2:2=105 3:1=100"},
		"too few laps":       {func(l *league.League, e league.Evening) { l.MinDistancePercent, e[4].Timed.Cars[2].Laps = 75, 7 }, "1:3=118 2:2=105 3:1=100"},
		"a changed winner":   {rule(4, phase.Ruling{Car: "2", Kind: phase.SecondsAdded, Amount: 3}), "1:3=125 2:1=115 3:2=98"},
		"disqualified":       {rule(4, phase.Ruling{Car: "3", Kind: phase.Disqualification}), "1:1=118 2:2=105 3:3=100"},
		"level, on two wins": {rule(0, phase.Ruling{Car: "3", Kind: phase.PointsDocked, Amount: 3}), "1:1=115 2:3=115 3:2=105"},
	} {
		l, evening := night()
		c.edit(l, evening)
		if got := written(l.Table(evening)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
		if got := written(l.After(evening).Table(nil)); got != c.want {
			t.Errorf("%s: next week begins with %s, want %s", name, got, c.want)
		}
	}
	l, evening := night()
	if got := written(league.Teams(l.Table(evening))); got != "1:Ash=220 2:Yew=118" {
		t.Error(got)
	}
}

func TestTwoDriversWithOneNumberScoreApartOnceBothHaveRaced(t *testing.T) {
	l := &league.League{Points: []float64{10, 6}, Entries: []league.Entry{{Number: "9", Name: "Ada Quill"}, {Number: "9", Name: "Ben Orrow"}}}
	evening := league.Evening{session(1, phase.Race, "", "09"), session(2, phase.Race, "", "9 09")}
	evening[0].Timed.Cars[0].Driver, evening[1].Timed.Cars[0].Driver, evening[1].Timed.Cars[1].Driver = "Ada Quill", "Ben Orrow", "Ada Quill"
	if got := written(l.Table(evening)); got != "1:09Ada Quill=16 2:9Ben Orrow=10" {
		t.Error(got)
	}
}

func TestRulingsInAnyOrderAndTheirUndoingNeverLoseOrDoublePoints(t *testing.T) {
	racetest.Check(t, func(t *rapid.T) {
		l, evening := night()
		made := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) league.Amendment {
			r := phase.Ruling{Car: rapid.SampledFrom([]string{"1", "2", "3"}).Draw(t, "car")}
			r.Kind = rapid.SampledFrom([]phase.RulingKind{phase.SecondsAdded, phase.PlacesDropped, phase.PointsDocked, phase.Disqualification, phase.Investigation}).Draw(t, "kind")
			if r.Kind != phase.Disqualification && r.Kind != phase.Investigation {
				r.Amount = float64(rapid.IntRange(1, 5).Draw(t, "amount"))
			}
			return league.Amendment{Session: rapid.Int64Range(3, 5).Draw(t, "session"), Ruling: &r}
		}), 1, 8).Draw(t, "rulings")
		amend := func(e league.Evening, a league.Amendment) league.Evening {
			e, err := e.Amend(a, 0)
			if err != nil {
				t.Fatal(err)
			}
			return e
		}
		// The rig makes them in one order. Two other places each make some in another, and sometimes both do.
		inTurn, here, there, docked := evening, evening, evening, 0.0
		for i, a := range made {
			a.Ruling.ID = int64(i + 1)
			if inTurn = amend(inTurn, a); a.Ruling.Kind == phase.PointsDocked {
				docked += a.Ruling.Amount
			}
		}
		for _, a := range rapid.Permutation(made).Draw(t, "order") {
			where := rapid.IntRange(0, 2).Draw(t, "where")
			if where != 0 {
				here = amend(here, a)
			}
			if where != 1 {
				there = amend(there, a)
			}
		}
		merged := here.Merge(there)
		if diff := cmp.Diff(l.Table(inTurn), l.Table(merged)) + cmp.Diff(merged, there.Merge(here)); diff != "" {
			t.Fatal(diff)
		}
		total := docked
		for _, s := range l.Table(merged) {
			total += s.Points
		}
		disqualifies := slices.ContainsFunc(made, func(a league.Amendment) bool { return a.Ruling.Kind == phase.Disqualification })
		if awarded := 118.0 + 115 + 105; total > awarded || total < awarded && !disqualifies {
			t.Fatalf("there are %v points in all", total)
		}
		for _, a := range rapid.Permutation(made).Draw(t, "undoing") {
			merged = amend(merged, league.Amendment{Session: a.Session, Undo: a.Ruling.ID})
		}
		if diff := cmp.Diff(l.Table(evening), l.Table(inTurn.Merge(merged))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestAnAmendmentThatCannotBeRightIsRefused(t *testing.T) {
	_, evening := night()
	for cause, a := range map[string]league.Amendment{
		"no session":     {Session: 9},
		`the number "7"`: {Session: 3, Ruling: &phase.Ruling{Car: "7", Kind: phase.NoAction}},
		"seconds to add": {Session: 3, Ruling: &phase.Ruling{Car: "1", Kind: phase.SecondsAdded, Amount: -5}},
		"whole number":   {Session: 3, Ruling: &phase.Ruling{Car: "1", Kind: phase.PlacesDropped, Amount: 1.5}},
		"cannot be":      {Session: 3, Ruling: &phase.Ruling{Car: "1", Kind: "ban"}},
		"limited to 200": {Session: 3, Ruling: &phase.Ruling{Car: "1", Kind: phase.NoAction, Reason: strings.Repeat("x", 201)}},
		"no ruling":      {Session: 3, Undo: 4},
	} {
		if _, err := evening.Amend(a, 0); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestAnExportedListIsTextToASpreadsheetAndReadsBackWhole(t *testing.T) {
	want := []league.Entry{
		{Number: "07", Name: "=1+1", Spoken: "@home", Account: "76561198000000001", Team: "-Dash, \"Inc\"", Class: "+Pro", Points: 1.125, Results: "P1 P6", Note: "=A1"},
		{Number: "7", Name: "Siobhán Ng", Points: -3},
	}
	var file bytes.Buffer
	if err := (&league.League{Entries: want}).WriteCSV(&file); err != nil {
		t.Fatal(err)
	}
	for _, formula := range []string{",=1", ",@", `,"-D`, ",+", ",=A"} {
		if strings.Contains(file.String(), formula) {
			t.Errorf("a cell begins %s in %s", formula, &file)
		}
	}
	if diff := cmp.Diff(want, racetest.Must(league.Read(&file, "export"))(t).Entries); diff != "" {
		t.Error(diff)
	}
}

func TestAnExportThatIsLoadedOnItsOwnEveningCountsItOnce(t *testing.T) {
	l, evening := night()
	l.FastestLapBonus, l.Entries[0].Results = 0.125, "P4"
	for i := range evening {
		evening[i].ID += 1_800_000_000_000
	}
	exported := func(l *league.League, e league.Evening) *league.League {
		var file bytes.Buffer
		if err := l.After(e).WriteCSV(&file); err != nil {
			t.Fatal(err)
		}
		return &league.League{Entries: racetest.Must(league.Read(&file, "export"))(t).Entries, Points: l.Points, Scoring: l.Scoring}
	}
	judged := racetest.Must(evening.Amend(league.Amendment{Session: evening[2].ID, Ruling: &phase.Ruling{Car: "1", Kind: phase.Disqualification}}, 0))(t)
	// It may have been made at any time in the evening, and before a ruling.
	for sessions := range len(evening) + 1 {
		again := exported(exported(l, evening[:sessions]), evening)
		if diff := cmp.Diff(l.Table(judged), again.Table(judged)) + cmp.Diff(l.During(judged, judged[4].ID), again.During(judged, judged[4].ID)); diff != "" {
			t.Errorf("exported after %d sessions: %s", sessions, diff)
		}
	}
	nextWeek := league.Evening{session(1_900_000_000_000, phase.Race, "", "1 2 3")}
	if got := written(exported(l, evening).Table(nextWeek)); got != "1:1=140.125 2:3=133.25 3:2=123.125" {
		t.Error(got)
	}
}

func TestARaceIsResumedUnderANewIDOnlyIfItsCarsAgree(t *testing.T) {
	each := func(edit func(*phase.Car)) func(*phase.RaceContext) {
		return func(r *phase.RaceContext) {
			for i := range r.Cars {
				edit(&r.Cars[i])
			}
		}
	}
	for name, c := range map[string]struct {
		stage   phase.Stage
		edit    func(*phase.RaceContext)
		resumed bool
	}{
		"a lap later":           {phase.Unfinished, each(func(c *phase.Car) { c.Laps, c.BestLapSec = 11, 89 }), true},
		"with no best laps yet": {phase.Unfinished, each(func(c *phase.Car) { c.BestLapSec = 0 }), true},
		"with slower best laps": {phase.Unfinished, each(func(c *phase.Car) { c.BestLapSec++ }), false},
		"with fewer laps":       {phase.Unfinished, each(func(c *phase.Car) { c.Laps = 3 }), false},
		"with other drivers":    {phase.Unfinished, each(func(c *phase.Car) { c.Driver += " II" }), false},
		"under another name":    {phase.Unfinished, func(r *phase.RaceContext) { r.Session.Name = "Heat 2" }, false},
		"much later":            {phase.Unfinished, func(r *phase.RaceContext) { r.Time += 3600 }, false},
		"on the grid":           {phase.Unfinished, func(r *phase.RaceContext) { r.State = phase.Grid }, false},
		"after its flag":        {phase.Final, func(*phase.RaceContext) {}, true},
		"after a quicker race":  {phase.Final, each(func(c *phase.Car) { c.BestLapSec-- }), false},
	} {
		race := racetest.Board(2, 2)
		race.Session.ID, race.Stage = "offline-1", c.stage
		each(func(c *phase.Car) { c.Laps, c.BestLapSec = 10, 90+float64(c.Position) })(&race)
		evening := league.Evening{}.Record(7, &race)
		race.Session.ID, race.Time = "offline-2", race.Time+100
		if c.edit(&race); (evening.Resumes(&race) == 7) != c.resumed {
			t.Errorf("%s: resumed should be %v", name, c.resumed)
		}
	}
}
