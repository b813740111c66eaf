package desk

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

func twoClasses() director.View {
	return director.View{
		Health: []director.Health{{Name: "timing", OK: true}}, Program: sequence.Shot{Car: "3"},
		Race: phase.RaceContext{Time: 500, State: phase.Racing, Cars: []phase.Car{
			{Number: "1", Class: "P", Laps: 6, Pct: 0.5},
			{Number: "2", Class: "GT", Laps: 5, Pct: 0.9, GapSec: 50},
			{Number: "3", Class: "GT", Laps: 5, Pct: 0.89, GapSec: 0.6, ClassGapSec: 0.6},
			{Number: "4", Class: "GT", Laps: 5, Pct: 0.8, GapSec: 9, ClassGapSec: 9},
			{Number: "5", Class: "P", Laps: 5, Pct: 0.01, GapSec: 70, ClassGapSec: 129.6, LapsDown: 1, Status: phase.PitStop, StatusSec: 4.2},
		}, Events: []phase.Event{
			{Kind: phase.EventPitEntry, Car: "5", Time: 300}, {Kind: phase.EventPitStop, Car: "5", Time: 330, Seconds: 20},
			{Kind: phase.EventPitExit, Car: "5", Time: 340}, {Kind: phase.EventPitEntry, Car: "5", Time: 488},
		}},
	}
}

// A screen is an overlay whose clock the test moves.
type screen struct {
	*Overlay
	t     *testing.T
	order runningOrder
	now   time.Time
}

func newScreen(t *testing.T, look Look, steps ...sequence.Step) *screen {
	t.Helper()
	s := &screen{Overlay: NewOverlay(), t: t, now: time.Unix(1e9, 0)}
	s.theme.Store(loadTheme(look))
	for _, step := range steps {
		if err := s.Do(t.Context(), step); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// watch returns what is up once the View has stood for a while.
func (s *screen) watch(v director.View, d time.Duration) (g graphics) {
	for end := s.now.Add(d); !s.now.After(end); s.now = s.now.Add(tickEvery) {
		theme := s.theme.Load()
		g = s.order.graphicsAt(s.now, newMoment(&v, rosterOf(&v, theme, &shortNames{}), s.requests(), theme))
	}
	return g
}

func after(t *testing.T, v director.View, steps ...sequence.Step) graphics {
	t.Helper()
	return newScreen(t, Look{}, steps...).watch(v, 0)
}

// up names the graphics that are on screen.
func up(t *testing.T, g graphics) string {
	t.Helper()
	var parts map[string]json.RawMessage
	if err := json.Unmarshal(encode(g), &parts); err != nil {
		t.Fatal(err)
	}
	return strings.Join(slices.Sorted(maps.Keys(parts)), " ")
}

func TestStandingsAreByClass(t *testing.T) {
	var got []standing
	for _, row := range after(t, twoClasses(), show("Standings")).Standings.Rows {
		got = append(got, row.standing)
	}
	want := []standing{
		{Place: 1}, {Place: 2, Status: phase.PitStop, Interval: 129.6, LapsDown: 1},
		{Place: 1}, {Place: 2, Interval: 0.6, Gap: 0.6}, {Place: 3, Interval: 9, Gap: 9.6},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestQualifyingComparesBestLaps(t *testing.T) {
	r := phase.RaceContext{Session: phase.Session{Type: phase.Qualify}, Cars: []phase.Car{{BestLapSec: 90, Laps: 9}, {BestLapSec: 90.25}, {BestLapSec: 91}, {}}}
	want := []standing{{Place: 1}, {Place: 2, Interval: 0.25, Gap: 0.25}, {Place: 3, Interval: 0.75, Gap: 1}, {}}
	if diff := cmp.Diff(want, standingsOf(&r)); diff != "" {
		t.Error(diff)
	}
}

func TestBattleGap(t *testing.T) {
	for _, c := range []struct {
		cars          []string
		ahead, behind string
		gap           float64
	}{
		{[]string{"4", "2"}, "2", "4", 9.6},
		{[]string{"2", "3"}, "2", "3", 0.6},
		{[]string{"2"}, "2", "3", 0.6},
		{nil, "2", "3", 0.6},
		{[]string{"3", "1"}, "1", "3", 50.6},
	} {
		v := twoClasses()
		if c.cars != nil {
			v.Program.Car = c.cars[0]
		}
		if b := after(t, v, show("battle", c.cars...)).Battle; b.Ahead.Number != c.ahead || b.Behind.Number != c.behind || b.GapSec != c.gap {
			t.Errorf("cars %v give %+v", c.cars, b)
		}
	}
	if b := after(t, twoClasses(), show("battle", "3", "left")).Battle; b == nil || b.Ahead.Number != "2" {
		t.Errorf("a rival that has left gives %+v; want the fight that the car on air is in", b)
	}
}

func TestPitStopTimesTheLatestVisit(t *testing.T) {
	v := twoClasses()
	v.Program.Car = "5"
	if p := after(t, v, show("pit_stop", "5")).PitStop; p.LaneSec != 12 || p.StopSec != 4.2 {
		t.Errorf("in the stall: %+v", p)
	}
	v.Race.Time, v.Race.Cars[4].Status = 530, phase.Running
	v.Race.Events = append(v.Race.Events, phase.Event{Kind: phase.EventPitStop, Car: "5", Seconds: 8.5}, phase.Event{Kind: phase.EventPitExit, Car: "5", Time: 515})
	if p := after(t, v, show("pit-stop", "5")).PitStop; p.LaneSec != 27 || p.StopSec != 8.5 {
		t.Errorf("back on track: %+v", p)
	}
}

// finished is twoClasses once every car has taken the flag.
func finished() director.View {
	v := twoClasses()
	v.Race.State, v.Race.Flags.Checkered, v.Race.Stage = phase.Checkered, true, phase.Final
	for i := range v.Race.Cars {
		v.Race.Cars[i].Status = phase.Finished
	}
	return v
}

func TestWhatIsUp(t *testing.T) {
	caption := sequence.NewStep(sequence.IntentShowOverlay, map[string]string{"overlayId": "Caption", "text": "Back soon"})
	for name, c := range map[string]struct {
		change func(*director.View)
		steps  []sequence.Step
		want   string
	}{
		"a fight":        {want: "battle flag standings"},
		"hidden":         {steps: []sequence.Step{hide("standings"), hide("flag")}, want: "battle flag standings"},
		"asked":          {steps: []sequence.Step{show("battle"), show("driver")}, want: "driver flag standings"},
		"a caption":      {steps: []sequence.Step{caption}, want: "caption flag standings"},
		"early results":  {steps: []sequence.Step{show("results")}, want: "flag results standings"},
		"no winner yet":  {steps: []sequence.Step{show("winner")}, want: "battle flag standings"},
		"by hand":        {change: func(v *director.View) { v.Mode, v.Program.Car = director.Off, "1" }, want: "driver flag standings"},
		"only suggested": {change: func(v *director.View) { v.Suggested, v.Shot.Speed = true, 1 }, want: "battle flag standings"},
		"a caution":      {change: func(v *director.View) { v.Race.Flags.Caution, v.Race.Battles = true, nil }, steps: []sequence.Step{show("battle")}, want: "driver flag standings"},
		"a slowed field": {change: func(v *director.View) { v.Race.Slowed, v.Race.Battles = true, nil }, steps: []sequence.Step{show("battle")}, want: "driver flag standings"},
		"a stop":         {change: func(v *director.View) { v.Program.Car = "5" }, want: "flag pitStop standings"},
		"a replay":       {change: func(v *director.View) { v.Program.Speed = 1 }, want: "replay"},
		"a seek":         {change: func(v *director.View) { v.Program.Speed, v.Seeking = 1, true }, want: "replay wipe"},
		"highlights":     {change: func(v *director.View) { *v = finished(); v.Highlights = true }, want: "replay"},
		"timing lost":    {change: func(v *director.View) { v.Health[0].OK = false }, want: ""},
		"the grid":       {change: func(v *director.View) { v.Race.State = phase.Grid }, want: "driver flag grid standings"},
		"the finish":     {change: func(v *director.View) { *v = finished() }, want: "flag standings winner"},
		"the end":        {change: func(v *director.View) { *v = finished(); v.Ended, v.Health = true, nil }, want: "flag lasting results standings"},
	} {
		v := twoClasses()
		if c.change != nil {
			c.change(&v)
		}
		if got := up(t, after(t, v, c.steps...)); got != c.want {
			t.Errorf("%s: %q are up; want %q", name, got, c.want)
		}
		off := Look{Graphics: map[string]bool{}}
		for _, id := range OverlayIDs() {
			off.Graphics[id] = false
		}
		if got := up(t, newScreen(t, off, c.steps...).watch(v, 0)); got != "" {
			t.Errorf("%s: %q are up though all are turned off", name, got)
		}
	}
}

func TestAnUnknownGraphicReachesTheStatus(t *testing.T) {
	o := NewOverlay()
	if err := o.Do(t.Context(), show("weather")); err == nil || !strings.Contains(err.Error(), "standings") || !strings.Contains(o.Status().Problem, `"weather"`) {
		t.Errorf("the error is %v, and the status %+v", err, o.Status())
	}
}

func TestANameRespeltForTheVoiceIsNotShown(t *testing.T) {
	v := twoClasses()
	v.Race.Cars[0].Driver = "Siobhán Ash"
	v.Rig.Setup.Drivers = []sequence.Driver{{Number: "1", Name: "Shiv-awn Ash"}}
	if e := rosterOf(&v, loadTheme(Look{}), &shortNames{}).Entries["1"]; e.Driver != "Siobhán Ash" {
		t.Errorf("car 1 is shown as %+v", e)
	}
}

func TestThePlateNamesTheCarOnScreen(t *testing.T) {
	v := twoClasses()
	v.Program.Car = "4"
	if g := after(t, v, show("battle", "2", "3")); g.Battle != nil || g.Driver.Number != "4" {
		t.Errorf("with the camera moved to car 4, %s", encode(g))
	}
}

func TestTheWipeCoversEachJumpInTime(t *testing.T) {
	s, live, replay := newScreen(t, Look{}), twoClasses(), twoClasses()
	replay.Program = sequence.Shot{Time: 500, Car: "3", Speed: 1, ReplayOf: 480}
	earlier := replay
	earlier.Program.ReplayOf = 300
	s.watch(live, time.Second)
	for i, v := range []director.View{replay, earlier, live} {
		if !s.watch(v, 0).Wipe || s.watch(v, time.Second).Wipe {
			t.Errorf("jump %d has no wipe, or one that stays", i)
		}
	}
}

func TestTheTowerPagesThroughEveryCarAndKeepsThoseThatMatter(t *testing.T) {
	for _, classes := range []int{1, 2, 3, 5, 8} {
		for _, cars := range []int{classes, 20, 21, 64} {
			v := twoClasses()
			v.Race.Cars, v.Program.Car = nil, fmt.Sprint(cars-1)
			for i := range cars {
				v.Race.Cars = append(v.Race.Cars, phase.Car{Number: fmt.Sprint(i), Class: fmt.Sprint(i % classes), GapSec: 5, ClassGapSec: 5})
			}
			s, listed := newScreen(t, Look{}), map[string]bool{}
			for range time.Minute / (towerPageLasts / 2) {
				rows := s.watch(v, towerPageLasts/2).Standings.Rows
				for _, row := range rows {
					listed[row.Number] = true
				}
				if rows[0].Number != "0" || len(rows) > towerLines+1 || !slices.ContainsFunc(rows, func(p plate) bool { return p.OnAir }) {
					t.Fatalf("%d cars in %d classes give %s", cars, classes, encode(rows))
				}
			}
			if len(listed) != cars {
				t.Errorf("a minute lists %d of %d cars in %d classes", len(listed), cars, classes)
			}
		}
	}
}

func TestABestLapIsShownOnceAndWaitsOutAReplay(t *testing.T) {
	for kind, pole := range map[phase.SessionType]bool{phase.Race: false, phase.Qualify: true} {
		v := twoClasses()
		v.Race.Session.Type, v.Race.Cars[3].BestLapSec = kind, 88
		v.Race.Events = append(v.Race.Events, phase.Event{Kind: phase.EventFastestLap, Car: "4", Time: 499, Seconds: 88})
		s, replay := newScreen(t, Look{}), v
		replay.Program.Speed = 1
		s.watch(replay, 2*bestLapLasts)
		if lap := s.watch(v, time.Second).BestLap; lap == nil || lap.Car.Number != "4" || lap.Pole != pole || lap.Provisional != pole {
			t.Errorf("%s: the lap is %+v", kind, lap)
		}
		if lap := s.watch(v, bestLapLasts).BestLap; lap != nil {
			t.Errorf("%s: the lap stays up", kind)
		}
	}
}

func TestWinnersThenResultsByClassThenTheChampionship(t *testing.T) {
	v := finished()
	v.Rig.Setup.League = &league.League{Points: []float64{25, 18}, Entries: []league.Entry{
		{Number: "2", Name: "Ada", Points: 10}, {Number: "3", Name: "Bo", Points: 15}, {Number: "9", Name: "Absent", Class: "GT", Points: 34},
	}}
	for i, place := range []int{1, 1, 2, 3, 2} {
		v.Race.Cars[i].ClassPosition = place
	}
	s := newScreen(t, Look{})
	for _, want := range []string{"1", "2"} {
		if w := s.watch(v, winnerLasts-time.Second).Winner; w == nil || w.Number != want {
			t.Fatalf("the winner is %+v; want %s", w, want)
		}
	}
	tell := func(b *board) (told []string) {
		for _, page := range b.Pages {
			line := fmt.Sprint(page.Kind, " ", page.Provisional)
			for _, row := range page.Rows {
				line += fmt.Sprintf(" %s:%g:%d", row.Number, row.Points, row.Gained)
			}
			told = append(told, line)
		}
		return told
	}
	want := []string{"results false 1:0:0 5:0:0", "results false 2:0:0 3:0:0 4:0:0", "championship false 2:35:2 9:34:-1 3:33:-1"}
	if diff := cmp.Diff(want, tell(s.watch(v, winnerLasts).Results)); diff != "" {
		t.Error(diff)
	}
	v.Race.Cars[2].Provisional, v.Race.Stage = true, phase.Provisional
	if got := tell(s.watch(v, 0).Results); strings.Count(strings.Join(got, ""), "true") != 3 {
		t.Errorf("with a place unsettled the pages are %q", got)
	}
}

func TestShortNames(t *testing.T) {
	want := map[string]string{
		"Apex Racing Team": "Apex", "Coanda Racing Team": "Coanda", "Racing Team": "Racing Team", "Driver 9": "Driver 9",
		"Ada van der Berg": "van der Berg", "Sam Field Jr.": "Field Jr.", "Kim Lake2": "Lake", "Moss, Ida": "Moss", "Max V.": "Max V.",
		"Ana Stone": "A. Stone", "Ben Stone": "B. Stone", "Cal Reed": "Cal Reed", "Cy Reed": "Cy Reed", "Solo": "Solo", "": "", "山田 太郎": "太郎",
	}
	if diff := cmp.Diff(want, new(shortNames).of(slices.Collect(maps.Keys(want)))); diff != "" {
		t.Error(diff)
	}
}

func TestEveryPartEncodesWhateverTheRace(t *testing.T) {
	broken := twoClasses()
	broken.Race.Cars[2].Pct, broken.Race.Cars[2].ClassGapSec = math.NaN(), math.Inf(1)
	d, _ := idle(t, nil)
	overlay := newScreen(t, Look{}, show("results"), show("battle")).Overlay
	for _, v := range []director.View{broken, d.View()} {
		view := func() director.View { return v }
		c := composer{view: view, glance: view, opts: Options{Overlay: overlay, Tape: &Tape{}}}
		for name, part := range c.compose(map[audience]bool{operator: true, monitor: true}, true) {
			if strings.Contains(string(part), "null") {
				t.Errorf("%s is %s", name, part)
			}
		}
	}
}
