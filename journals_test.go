package director_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

func journalsOf(t *testing.T, src sim.Source) (journals []phase.Journal) {
	t.Helper()
	for j, err := range director.Journals(t.Context(), src, director.Config{}) {
		if err != nil {
			t.Fatal(err)
		}
		journals = append(journals, j)
	}
	return journals
}

// sprint is a race that car 1 wins at 152 s.
func sprint(id string, seconds float64, edit func(*timing.Frame)) *racetest.Script {
	s := racetest.NewScript(3, seconds)
	s.Session.ID, s.Session.TotalLaps, s.Edit = id, 6, edit
	return s
}

// demoteTheWinner has the simulator drop car 1 to last at a time.
func demoteTheWinner(at float64) func(*timing.Frame) {
	return func(f *timing.Frame) {
		for i := range f.Cars {
			if f.Cars[i].Position = i + 1; f.Time >= at {
				f.Cars[i].Position = (i+2)%3 + 1
			}
		}
	}
}

func TestJournalsYieldsEachSessionOnceAndAgainWhenOverruled(t *testing.T) {
	evening := sources{sprint("heat", 200, nil), sprint("abandoned", 50, nil), sprint("feature", 200, demoteTheWinner(180))}
	var got []string
	for _, j := range journalsOf(t, &evening) {
		got = append(got, fmt.Sprint(j.Number, " ", j.Session.ID, " ", j.Result.Stage, " #", j.Result.Cars[0].Number, " at ", int(j.To)/10*10))
	}
	want := []string{"1 heat final #1 at 150", "2 abandoned unfinished #1 at 50", "3 feature final #1 at 150", "3 feature final #2 at 180"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestJournalsEndsWithTheSourcesError(t *testing.T) {
	broken := errors.New("broken")
	var got []error
	for _, err := range director.Journals(t.Context(), sourceFunc(func(context.Context) (sim.Update, error) { return sim.Update{}, broken }), director.Config{}) {
		got = append(got, err)
	}
	if len(got) != 1 || !errors.Is(got[0], broken) {
		t.Errorf("got %v", got)
	}
}

func TestAWinThatIsOverruledIsTakenBack(t *testing.T) {
	var said []string
	for _, a := range rehearse(t, sprint("", 220, demoteTheWinner(180)), director.Options{}).history {
		said = append(said, slices.DeleteFunc(slices.Clone(a.Spoken), func(line string) bool { return !strings.Contains(line, " win") })...)
	}
	if len(said) != 3 || !strings.Contains(said[0], "Ada") || !strings.Contains(said[1], "Ada Quill loses") || !strings.Contains(said[2], "Ben") {
		t.Errorf("the voice says %q", said)
	}
}

func TestNamesStayTextInTheLapTable(t *testing.T) {
	race := sprint("", 200, nil)
	race.Session.Cars[0].Driver, race.Session.Cars[1].Driver = `=HYPERLINK("x"),1`, " \t@Zoë\nYew"
	var table strings.Builder
	if err := director.WriteLaps(&table, journalsOf(t, race)); err != nil {
		t.Fatal(err)
	}
	rows := racetest.Must(csv.NewReader(strings.NewReader(table.String())).ReadAll())(t)
	if len(rows) != 7 || rows[1][3] != `'=HYPERLINK("x"),1` || rows[2][3] != "'@Zoë Yew" || rows[4][7] != "80.000" {
		t.Errorf("the table is %q", rows)
	}
}

func TestTheJournalAndTheReportOfARealRaceHaveOneResult(t *testing.T) {
	for _, set := range []string{"races", "long-races", "endurance"} {
		for _, path := range racetest.Must(filepath.Glob(filepath.Join(testenv.Shared(t, set), "*.gz")))(t) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				file := racetest.Must(recording.Open(path, nil))(t)
				defer file.Close()
				tape := racetest.Record(file, 0)
				journals, aired := journalsOf(t, tape.Play()), rehearseBriefly(t, tape.Play(), director.Options{Delay: time.Second})
				lines := func(r *phase.Result) (lines []string) {
					for _, p := range r.Cars {
						lines = append(lines, fmt.Sprint(p.Number, " ", p.ClassPosition, " ", p.Laps, " ", p.Summary))
					}
					return lines
				}
				if diff := cmp.Diff(lines(journals[len(journals)-1].Result), lines(aired.Result)); diff != "" {
					t.Errorf("(-journal +report):\n%s", diff)
				}
			})
		}
	}
}

func TestJournalsTellsSessionsApartThatHaveOneHeader(t *testing.T) {
	for name, c := range map[string]struct {
		kind phase.SessionType
		next phase.State
	}{"a second heat": {phase.Race, phase.Racing}, "qualifying is run again": {phase.Qualify, phase.Grid}} {
		t.Run(name, func(t *testing.T) {
			s := sprint("", 230, func(f *timing.Frame) {
				if f.Time > 200 {
					f.State = c.next
					for i := range f.Cars {
						f.Cars[i].Laps = 0
					}
				} else if f.Time > 170 {
					f.State = phase.Cooldown
				}
			})
			s.Session.Type = c.kind
			if got := journalsOf(t, s); len(got) != 2 || got[0].Result.Stage != phase.Final || got[1].From < 200 {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestJournalsHasNoResultFromTheSessionBefore(t *testing.T) {
	got := journalsOf(t, sprint("", 200, func(f *timing.Frame) {
		if f.Time < 6 {
			f.State = phase.Cooldown
		}
	}))
	if len(got) != 1 || got[0].To < 150 {
		t.Errorf("got %+v", got)
	}
}

func TestAFinalJournalHasTheLastLap(t *testing.T) {
	// The simulator gives each lap's time 4 s after the line.
	got := journalsOf(t, sprint("", 200, func(f *timing.Frame) {
		for i := range f.Cars {
			c := &f.Cars[i]
			f.TimesLaps, c.LastLapSec = true, 80+math.Floor(float64(c.Laps)+c.Pct-0.05)/1000
		}
	}))
	if laps := got[0].Laps; len(got) != 1 || len(laps) != 6 || laps[5].Seconds != 80.006 {
		t.Errorf("got %+v", got)
	}
}

func TestACarThatHasStoppedIsOutInTheLastJournal(t *testing.T) {
	// One that has gone is out as soon as the rest are home. One that is parked could still drive to the flag.
	for gone, want := range map[bool]int{true: 1, false: 2} {
		s := sprint("", 200, func(f *timing.Frame) {
			if f.Cars[2].Present = !gone || f.Time < 110; f.Time > 180 {
				f.State = phase.Cooldown
			}
		})
		s.Gain["3"] = racetest.Halt(100, 200)
		if got := journalsOf(t, s); len(got) != want || got[want-1].Result.Cars[2].Summary != "Out" {
			t.Errorf("with gone %t, got %+v", gone, got)
		}
	}
}
