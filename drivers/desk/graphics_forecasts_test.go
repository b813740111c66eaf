package desk

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// season is twoClasses with names and a league. Car 4 is on air and chasing car 3, and car 5 is in the pits.
func season(changes ...func(*director.View)) director.View {
	v := twoClasses()
	v.Program.Car, v.Race.LeaderLap, v.Race.LapSec = "4", 7, 90
	v.Race.Session = phase.Session{Type: phase.Race, Name: "Race 2", Track: "Harbour Ring", TotalLaps: 20}
	for i, name := range []string{"Ada Quill", "Ben Orrow", "Cleo Marsh", "Dev Anand", "Eva Lindqvist"} {
		c := &v.Race.Cars[i]
		c.Driver, c.Position, c.ClassPosition, c.BestLapSec = name, i+1, []int{1, 1, 2, 3, 2}[i], []float64{80, 90, 90.5, 91, 81}[i]
		c.Gained, c.Stops, c.Tyres = []int{0, 2, -1, -1, 0}[i], i%2, []string{"Soft", "Medium"}[i%2]
	}
	v.Outlook = forecast.Outlook{
		Chases:  []forecast.Chase{{Car: "4", Target: "3", Place: 2, Gaps: []float64{13.2, 11.4, 9.6}, Laps: 8}},
		Rejoins: []forecast.Rejoin{{Car: "5", Place: 2, Behind: "1"}},
	}
	v.Rig.Setup.League = &league.League{Points: []float64{25, 18, 15}, Entries: []league.Entry{
		{Number: "2", Name: "Ben Orrow", Class: "GT", Points: 60}, {Number: "3", Name: "Cleo Marsh", Class: "GT", Points: 20},
		{Number: "4", Name: "Dev Anand", Class: "GT", Points: 66, Note: "Won here last year."},
	}}
	for _, change := range changes {
		change(&v)
	}
	return v
}

func inThePits(v *director.View) { v.Program.Car = "5" }

// onALap has car 4 a minute into a qualifying lap, and a quarter of a second down.
func onALap(v *director.View) {
	v.Race.Session, v.Outlook = phase.Session{Type: phase.Qualify}, forecast.Outlook{}
	v.Race.Cars[3].Flying, v.Race.Cars[3].DeltaSec = true, 0.25
	v.Race.Laps = []phase.Lap{{Car: "4", Lap: 5, Time: 437.5, Seconds: 91}}
}

func lapped(car string, seconds float64) func(*director.View) {
	return func(v *director.View) {
		v.Program.Car, v.Race.Laps = car, []phase.Lap{{Car: car, Lap: 5, Time: 498, Seconds: seconds}}
	}
}

func allHome(v *director.View) {
	v.Race.State, v.Race.Stage = phase.Checkered, phase.Final
	for i := range v.Race.Cars {
		v.Race.Cars[i].Status = phase.Finished
	}
}

// betweenRaces has the evening's second race on the grid.
func betweenRaces(v *director.View) {
	first, qualifying := season(allHome), season(onALap, allHome)
	first.Race.Session.Name, first.Race.Cars[0].Driver = "", "Finn Okoro"
	v.Evening = league.Evening{}.Record(1, &qualifying.Race).Record(2, &first.Race)
	v.Race.State, v.Outlook, v.SessionID = phase.Grid, forecast.Outlook{}, 3
	v.Evening = v.Evening.Record(3, &v.Race)
}

// A telling is a moment, and what some graphic should then read.
type telling struct {
	name, id string
	view     director.View
	steps    []sequence.Step
	element  string
	want     string
}

func tellings() []telling {
	ask := func(id string) []sequence.Step { return []sequence.Step{show(id)} }
	return []telling{
		{"intervals", "intervals", season(), ask("intervals"), "#standings", "Race 2 Gap to car ahead P 1 1 Quill Leader 2 5 Lindqvist Pit GT 1 2 Orrow Leader 2 3 Marsh +0.6 3 4 Anand +9.0"},
		{"gained", "places-gained", season(), ask("places-gained"), "#standings", "Orrow ▲ 2 2 3 Marsh ▼ 1"},
		{"stops", "stops", season(), ask("stops"), "#standings", "Orrow Medium 1 2 3 Marsh Soft 0"},
		{"chase", "chase", season(), nil, "#chase", "P2 3 Marsh Gap 9.0 P3 4 Anand Chase for P2 · GT Gap by lap 13.2 11.4 9.6 Forecast Within a second in 8 laps"},
		{"chase-on-the-target", "chase", season(func(v *director.View) { v.Program.Car = "3" }), []sequence.Step{show("chase", "4", "3")}, "#chase", "Marsh Gap 9.0 P3 4 Anand"},
		{"rejoin", "rejoin", season(inThePits), nil, "#pitStop", "Forecast Rejoins P2, behind Quill"},
		{"flying", "flying-lap", season(onALap), ask("driver"), "#flyingLap", "Lap time 1:02.5 To pole +0.25 Forecast On course for P2"},
		{"lap-for-pole", "flying-lap", season(onALap, lapped("2", 90)), nil, "#flyingLap", "1:30.000 To second −0.500 Good for P1"},
		{"slower-lap", "flying-lap", season(onALap, lapped("2", 90.2)), nil, "#flyingLap", "1:30.200 To pole +0.200 Stays P1"},
		{"title", "title-fight", season(), nil, "#titleFight", "Title fight · GT Points · As it stands 1 2 Orrow ▲ 1 85 2 4 Anand ▼ 1 81"},
		{"pole", "pole", season(onALap, allHome), nil, "#bestLap", "Pole position · P 1 Ada Quill 1:20.000"},
		{"next", "up-next", season(betweenRaces), nil, "#upNext", "Up next Race 2 20 laps · Harbour Ring Qualifying · Pole Ada Quill Race 1 · Winner Finn Okoro"},
		{"aside", "championship", season(), ask("championship"), "#results[data-aside]", "Ben Orrow 85"},
	}
}

// takeOf is what the pages are sent of a View.
func takeOf(t *testing.T, v director.View, steps ...sequence.Step) take {
	view := func() director.View { return v }
	c := composer{view: view, glance: view, opts: Options{Overlay: newScreen(t, Look{}, steps...).Overlay, Tape: &Tape{}}}
	return take{frame: c.compose(map[audience]bool{monitor: true, commentary: true}, true)}
}

// reads waits until an element shows some words, whatever their case and spacing.
func reads(p *browsertest.Page, selector, want string) {
	p.Wait(fmt.Sprintf(`(bare => bare(document.querySelector(%q)?.innerText ?? '').includes(bare(%q)))(s => s.toLowerCase().replace(/\s/g, ''))`, selector, want))
}

func TestEachGraphicReadsRightAndCanBeTurnedOff(t *testing.T) {
	screen := newProjector(t, takeOf(t, season()))
	p := browsertest.Open(t, screen.server.URL+"/monitor")
	p.Wait("document.head.appendChild(document.createElement('style')).textContent = '.graphic { transition: none !important }'")
	for _, c := range tellings() {
		screen.play(takeOf(t, c.view, c.steps...))
		reads(p, c.element+".up", c.want)
		p.Screenshot("graphic-" + c.name)
		on, off := after(t, c.view, c.steps...), newScreen(t, Look{Graphics: map[string]bool{c.id: false}}, c.steps...).watch(c.view, 0)
		if string(encode(on)) == string(encode(off)) {
			t.Errorf("%s: turning %s off changes nothing", c.name, c.id)
		}
	}
}

func TestNoLabelStaysEnglish(t *testing.T) {
	translated := sequence.Wordings{}
	for name := range englishLabels() {
		translated["label-"+name] = []string{"ж"}
	}
	// The names are digits, so any Latin letter on screen is a label's.
	nameless := func(v *director.View) {
		v.Rig.Setup.Wordings, v.Race.Session.Track, v.Rig.Setup.League = translated, "", &league.League{Points: []float64{3, 2}}
		for i := range v.Race.Cars {
			c := &v.Race.Cars[i]
			c.Driver, c.Class, c.Tyres = c.Number, fmt.Sprint(len(c.Class)), "1"
			v.Rig.Setup.League.Entries = append(v.Rig.Setup.League.Entries, league.Entry{Number: c.Number, Class: c.Class, Points: 9})
		}
		for _, s := range v.Evening {
			if s.Timed != nil {
				s.Timed.Cars[0].Driver = "1"
			}
		}
	}
	ruled := func(v *director.View) {
		v.Race.Rulings = []phase.Ruling{{Car: "2", Kind: phase.SecondsAdded, Amount: 5}, {Car: "3", Kind: phase.Investigation}, {Car: "4", Kind: phase.PointsDocked, Amount: 1}}
	}
	all := append(tellings(), telling{view: season(allHome)}, telling{view: season(ruled)},
		telling{view: season(allHome, func(v *director.View) { v.Ended = true })}, telling{view: season(func(v *director.View) { v.Program.Speed = 1 })},
		telling{view: season(func(v *director.View) { v.Program.Car = "2" })}, telling{view: season(func(v *director.View) { v.Program.Car = "1" })})
	p := browsertest.Open(t, newProjector(t, take{}).server.URL+"/overlay")
	p.Wait("import('./web/labels.js').then(({label}) => label('race') == 'Race')")
	for i, c := range all {
		nameless(&c.view)
		faults := sightsOf(p, []take{takeOf(t, c.view, c.steps...)})[0].Faults
		read := browsertest.Eval[string](p, "[...document.querySelectorAll('.graphic.up')].map(e => e.textContent).join(' ')")
		if len(faults) > 0 || !strings.Contains(read, "ж") || strings.ContainsFunc(strings.ToLower(read), func(r rune) bool { return r >= 'a' && r <= 'z' }) {
			t.Errorf("moment %d reads %q, with the faults %q", i, read, faults)
		}
	}
}

func TestTheTowerTakesTurnsAtWhatHasSomethingToTell(t *testing.T) {
	lastLap := func(v *director.View) { v.Race.LapsRemain, v.Race.Flags.White = 1, true }
	for name, c := range map[string]struct {
		view director.View
		want []string
	}{
		"a race":          {season(), []string{"", "intervals", "places-gained", "stops", ""}},
		"nothing changed": {twoClasses(), []string{"", "intervals", ""}},
		"the last lap":    {season(lastLap), []string{""}},
		"qualifying":      {season(onALap), []string{""}},
	} {
		var turns []string
		for s := newScreen(t, Look{}); len(turns) < 70; {
			turns = append(turns, s.watch(c.view, time.Second).Standings.Column)
		}
		if diff := cmp.Diff(c.want, slices.Compact(turns)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestWhatIsNotKnownIsNotShown(t *testing.T) {
	if g := after(t, season(func(v *director.View) { v.Outlook.Chases = nil }), show("chase", "4", "3")); g.Chase != nil || g.Driver == nil {
		t.Errorf("a chase that has ended gives %s", up(t, g))
	}
	if lap := after(t, season(onALap, lapped("4", 89))).FlyingLap; lap.Done {
		t.Errorf("a deleted lap gives %+v", lap)
	}
	if g := after(t, season(onALap, allHome, func(v *director.View) { v.Race.Stage = phase.Provisional })); g.BestLap != nil {
		t.Errorf("an unsettled qualifying gives %+v", g.BestLap)
	}
	if g := after(t, season(betweenRaces, func(v *director.View) { v.Race.State = phase.Pacing }), show("up-next")); g.UpNext != nil {
		t.Errorf("a race on its pace lap is still next")
	}
	if g := after(t, season(func(v *director.View) { v.Rig.Setup.League.Entries[2].Points = 99 }), show("title-fight")); g.TitleFight != nil {
		t.Errorf("a lead of more than a win gives %s", encode(g.TitleFight))
	}
}

func TestGraphicsThatPassMakeWay(t *testing.T) {
	if g := newScreen(t, Look{}).watch(season(), titleLasts+time.Second); g.TitleFight != nil {
		t.Error("the title fight stays up")
	}
	if g := newScreen(t, Look{}).watch(season(onALap, allHome), 2*winnerLasts+time.Second); g.BestLap != nil || g.Results == nil {
		t.Errorf("after the two poles, %s", up(t, g))
	}
}

func TestNothingFillsTheScreenOverRacing(t *testing.T) {
	// The simulator has ended the session, which brings up the result, but cars are still on their way to the line.
	stragglers := season(func(v *director.View) { v.Race.State, v.Race.Stage = phase.Cooldown, phase.Provisional })
	if !after(t, stragglers).Results.Aside || !after(t, season(), show("results")).Results.Aside {
		t.Error("a board hides racing")
	}
	if newScreen(t, Look{}).watch(season(allHome), time.Minute).Results.Aside {
		t.Error("the final result is kept small")
	}
	s := newScreen(t, Look{}, show("wipe"))
	if !s.watch(season(), 0).Wipe || s.watch(season(), 2*time.Second).Wipe || !s.watch(season(betweenRaces), time.Minute).Wipe {
		t.Error("a wipe that is asked for should pass over racing, and stay over the grid")
	}
}

func TestAWholeQualifyingTimesItsLapsAndEndsOnPole(t *testing.T) {
	testenv.WholeRaces(t)
	var running, done, poles int
	var was *flyingLap
	takes := record(t, "qualify", time.Second, director.Options{}, viewers)
	for _, tk := range takes {
		lap := tk.graphics.FlyingLap
		if lap != nil && !lap.Done && lap.Seconds > 0 && lap.Place > 0 {
			running++
		}
		if lap != nil && was != nil && lap.Done && !was.Done && was.Seconds > 0 && lap.Car.Number == was.Car.Number {
			if done++; math.Abs(lap.Seconds-was.Seconds) > 2 {
				t.Errorf("at %.0f s the clock stood at %g, and a second later the lap was %g", tk.time, was.Seconds, lap.Seconds)
			}
		}
		if was = lap; tk.graphics.BestLap != nil && !tk.graphics.BestLap.Provisional {
			if poles++; tk.graphics.BestLap.Car.Number != takes[len(takes)-1].graphics.Results.Pages[0].Rows[0].Number {
				t.Errorf("at %.0f s pole is given to %+v", tk.time, tk.graphics.BestLap.Car)
			}
		}
	}
	t.Logf("of %d s, %d have a lap's clock and place, and %d the final pole; %d laps end on screen", len(takes), running, poles, done)
	if running == 0 || done == 0 || poles == 0 {
		t.Error("a graphic never came up")
	}
}

func TestCommentatorsAreBriefed(t *testing.T) {
	screen := newProjector(t, takeOf(t, season(func(v *director.View) {
		v.Outlook.Strategies = []forecast.Strategy{{Class: "GT", CostSec: 31.4, ToStop: []string{"2"}, Order: []string{"3", "4", "2"}}}
	})))
	p := browsertest.Open(t, screen.server.URL+"/commentary")
	reads(p, "#facts", "Chase #4 Anand on #3 Marsh for P2: 13.2 › 11.4 › 9.6. Should be within a second in 8 laps "+
		"Title, GT As it stands: Orrow 85, Anand 81 Note #4 Anand: Won here last year. Stop #5 Lindqvist should rejoin P2, behind #1 Quill "+
		"Strategy, GT Once all have stopped it should be #3 Marsh, #4 Anand, #2 Orrow. A stop costs 31 s. Yet to stop: #2 Orrow")
	p.Screenshot("briefing")
	screen.play(takeOf(t, season(onALap)))
	reads(p, "#facts", "#4 Anand is on course for P2, +0.25 to pole")
	screen.play(takeOf(t, season(betweenRaces)))
	reads(p, "#facts", "Next Race 2, 20 laps Qualifying Ada Quill took pole Race 1 Finn Okoro won")
}
