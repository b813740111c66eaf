package rig

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/phase/timing"
	"github.com/director/director/sequence"
)

const (
	leagueList   = "Number,Name,Team,Points\n1,Ada Quill,Ash,80\n2,Ben Orrow,Ash,70\n3,Cy Tamsin,Yew,90\n4,Di Falk,Yew,10\n"
	leagueConfig = onTrack + "entries = 'list.csv'\nreport = 'report.html'\nreplays = false\n[look.graphics]\nwinner = false\n[league]\npoints = [25, 18, 15, 12]\n"
)

// A programme is a server that runs each session at once when it is told to, and then stands on its last frame.
type programme struct {
	*track
	// closed is set while nobody is on the server.
	closed atomic.Bool

	mu   sync.Mutex
	tape racetest.Tape
	last timing.Frame
	runs int
}

func newProgramme() *programme {
	p := &programme{}
	p.track = &track{race: p}
	return p
}

func (p *programme) Next(ctx context.Context) (sim.Update, error) {
	for {
		p.mu.Lock()
		u, err := p.tape.Next(ctx)
		if err == nil {
			p.last = u.Frame
		} else if p.last.Cars != nil && !p.closed.Load() {
			p.last.Time += 0.1
			u.Frame = p.last
		}
		p.mu.Unlock()
		if err != nil {
			err = sequence.WallClock().WaitUntil(ctx, time.Second/10)
		}
		if err != nil || u.Frame.Cars != nil {
			return u, err
		}
	}
}

// run has cars finish in an order, three seconds apart, and waits for the rig to have the result.
func (p *programme) run(n night, kind phase.SessionType, name, order string) {
	n.t.Helper()
	p.runs++
	script := racetest.NewScript(4, 200)
	script.Hz, script.Session.ID, script.Session.Type, script.Session.Name, script.Session.TotalLaps = 2, strconv.Itoa(p.runs), kind, name, 6
	for i, number := range strings.Fields(order) {
		script.Session.Cars[i] = timing.Entry{Number: number}
	}
	script.Edit = func(f *timing.Frame) {
		for i := range f.Cars {
			f.Cars[i].BestLapSec = 79 + float64(i+p.runs)/100
		}
		if f.Time > 180 {
			f.State = phase.Cooldown
		}
	}
	tape := racetest.Record(script, 0)
	p.mu.Lock()
	p.tape = tape
	p.mu.Unlock()
	p.closed.Store(false)
	eventually(n.t, "the end of "+name, func() bool {
		race := n.live.Load().director.Glance().Race
		return race.Session.ID == script.Session.ID && race.Time > 199
	})
}

func startLeague(t *testing.T, p *programme) night {
	home := t.TempDir()
	save(t, filepath.Join(home, "rig.toml"), leagueConfig)
	save(t, filepath.Join(home, "list.csv"), leagueList)
	return startNightAt(t, p.track, home)
}

func (n night) home() string { return filepath.Dir(n.file) }

func (n night) export() string { return n.request(http.MethodGet, "standings", nil).Body.String() }

// wantPoints checks the exported standings of cars 1 to 4.
func (n night) wantPoints(want ...float64) {
	n.t.Helper()
	var got []float64
	for _, e := range racetest.Must(league.Read(strings.NewReader(n.export()), "the export"))(n.t).Entries {
		got = append(got, e.Points)
	}
	if !slices.Equal(got, want) {
		n.t.Fatalf("the export has %v, want %v", got, want)
	}
}

func TestALeaguesNightFromPracticeToNextWeek(t *testing.T) {
	p := newProgramme()
	var serving atomic.Pointer[Rig]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serving.Load().ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	n := startLeague(t, p)
	serving.Store(n.Rig)
	restart := func(meanwhile func()) {
		n.stop()
		meanwhile()
		n = startNightAt(t, p.track, n.home())
		serving.Store(n.Rig)
	}
	open := func(page *browsertest.Page) *browsertest.Page {
		page.Allow("status of 503", "status of 409")
		return page
	}
	setup := open(browsertest.Open(t, server.URL+"/setup/"))
	setup.WaitText("#entries", "4")
	setup.Type("#races", "Heat: 10, 6, 4, 2\t")
	setup.Type(`[data-scoring="poleBonus"]`, "3\t")
	eventually(t, "the bonus", func() bool { return n.state().Config.League.PoleBonus == 3 })

	p.run(n, phase.Practice, "", "4 3 2 1")
	p.run(n, phase.Qualify, "", "2 1 3 4")
	p.run(n, phase.Race, "Heat 1", "1 2 3 4")
	restart(func() {})
	eventually(t, "the first heat again", func() bool { return n.live.Load().director.Glance().SessionID != 0 })
	p.run(n, phase.Race, "Heat 2", "1 3 2 4")
	p.run(n, phase.Race, "Feature", "3 1 2 4")
	n.wantPoints(80+10+10+18, 70+3+6+4+15, 90+4+6+25, 10+2+2+12)

	overlay, stewards := open(setup.Open(server.URL+"/overlay")), open(setup.Open(server.URL+"/stewards"))
	overlay.WaitText("#standings .session", "Feature")
	stewards.WaitText(`.sessions [aria-pressed="true"]`, "#3 Cy Tamsin")
	stewards.Click(".result button")
	stewards.Type(`[name="kind"]`, "Add")
	stewards.Type(`[name="amount"]`, "5")
	stewards.Type(`[name="reason"]`, "<b>Contact</b>\r")
	stewards.WaitText(`.sessions [aria-pressed="true"]`, "#1 Ada Quill")
	stewards.Screenshot("stewards")
	overlay.WaitText("#ruling", "#3 Cy Tamsin: 5 s penalty<b>Contact</b>")
	overlay.WaitText(`#standings [data-car="3"][data-place="2"] .sanction`, "+5s")
	overlay.Screenshot("ruling")

	// By hand: 80+10+10+25, 70+3+6+4+15, 90+4+6+18 and 10+2+2+12.
	const table = "1 125, 3 118, 2 98, 4 26"
	n.wantPoints(125, 98, 118, 26)
	showTable := func() {
		must(t, n.live.Load().overlay.Do(t.Context(), sequence.NewStep(sequence.IntentShowOverlay, sequence.ShowOverlay{OverlayID: "championship"})))
	}
	onAir := func(want string) {
		t.Helper()
		overlay.Wait(fmt.Sprintf(`[...document.querySelectorAll('#results.up[data-kind=championship] .plate')].map(row =>
			(row.dataset.car || row.querySelector('.name').textContent) + ' ' + row.querySelector('.total').textContent).join(', ') == %q`, want))
	}
	showTable()
	onAir(table)
	overlay.Screenshot("championship")
	onAir("Ash 223, Yew 144")

	desk := open(setup.Open(server.URL + "/"))
	desk.Click("#show-evening")
	desk.Wait(`[...document.querySelectorAll('.sessions b')].map(b => b.textContent).join() == 'Practice,Qualifying,Heat 1,Heat 2,Feature'`)
	desk.Click(".sessions button:nth-child(3)")
	desk.Click(`[name="counts"]`)
	desk.WaitText(".sessions", "Left out")
	n.wantPoints(115, 92, 114, 24)
	desk.Click(`[name="counts"]`)
	desk.Type(`.session-form [name="name"]`, "Heat A\r")
	desk.WaitText(".sessions", "Heat A")
	desk.Type(`.ruling-form [name="car"]`, "1")
	desk.Type(`[name="kind"]`, "Disq")
	desk.Click(".rule")
	desk.WaitText(".result .sanction", "DSQ")
	desk.Screenshot("evening")
	n.wantPoints(115, 102, 120, 28)
	desk.Click(".undo")
	desk.WaitGone(".undo")

	setup.WaitText("#sessions", "Heat A, Heat 2, Feature")
	setup.Screenshot("standings")
	export := browsertest.Eval[string](setup, `fetch(document.getElementById('standings-link').href).then(answer => answer.text())`)
	n.do("upload?kind=entries&name=standings.csv", export)
	n.wantPoints(125, 98, 118, 26)

	restart(func() {
		report := setup.Open("file://" + filepath.ToSlash(filepath.Join(n.home(), "report.html")))
		for _, row := range []string{"#1 Ada Quill 80 0 10 10 25 125", "#3 Cy Tamsin 90 0 4 6 18 118", "#2 Ben Orrow 70 3 6 4 15 98"} {
			report.WaitText(".standing", row)
		}
		report.WaitText("h2", "Heat A")
		kept := filepath.Join(n.home(), n.evening.name)
		lastWeek := time.Now().AddDate(0, 0, -7).Format(`"at":"` + time.RFC3339 + `"`)
		save(t, kept, regexp.MustCompile(`"at":"[^"]+"`).ReplaceAllString(read(t, kept), lastWeek))
		p.closed.Store(true)
	})
	n.wantPoints(125, 98, 118, 26)
	p.run(n, phase.Race, "Feature", "4 3 2 1")
	n.wantPoints(125+12, 98+15, 118+18, 26+25)
	showTable()
	onAir("1 137, 3 136, 2 113, 4 51")
	if read(t, filepath.Join(n.home(), "list.csv")) != leagueList {
		t.Error("the league's own file has changed")
	}
}

func TestAnEveningEndsWithTheNightOrWhenAskedAndItsStandingsStay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProgramme()
		n := startLeague(t, p)
		p.run(n, phase.Race, "", "1 2 3 4")
		n.do("upload?kind=entries&name=standings.csv", n.export())
		n.do("evening", "")
		time.Sleep(time.Minute)
		// The simulator still shows the race.
		if n.wantPoints(105, 88, 105, 22); len(n.state().Evening.Sessions) > 0 {
			t.Fatalf("the new evening has %v", n.state().Evening.Sessions)
		}
		p.run(n, phase.Race, "", "4 3 2 1")
		n.wantPoints(117, 103, 123, 47)
		p.closed.Store(true)
		n.evening.mu.Lock()
		n.evening.kept.At = n.evening.kept.At.Add(time.Minute - forgetAfter)
		n.evening.mu.Unlock()
		time.Sleep(2 * time.Minute)
		if n.wantPoints(117, 103, 123, 47); len(n.live.Load().director.Glance().Evening) > 0 {
			t.Error("a rig that was left on has kept last night's sessions")
		}
		if file := n.state().Evening.File; read(t, file) != n.export() {
			t.Errorf("%s is not the export", file)
		}
	})
}

func TestOnlyALiveRaceAddsToTheEvening(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProgramme()
		n := startLeague(t, p)
		p.run(n, phase.Race, "Sprint", "1 2 3 4")
		p.saved.Store(true)
		p.run(n, phase.Race, "Last year", "4 3 2 1")
		synctest.Wait() // the session is left out beside the loop, and the whole race has taken no time
		if v := n.live.Load().director.Glance(); !v.Evening[1].LeftOut {
			t.Error("the saved replay scores on air")
		}
		n.do("save", `{"rig": {"sim": "demo:sprint"}}`)
		n.do("reconnect", "")
		time.Sleep(2 * time.Minute)
		if v := n.live.Load().director.Glance(); len(v.Evening) != 1 || v.Evening[0].Flagged() {
			t.Errorf("the demo's evening is %v", v.Evening)
		}
		n.stop()
		n = startNightAt(t, p.track, n.home())
		if n.wantPoints(105, 88, 105, 22); len(n.evening.evening()) != 1 {
			t.Errorf("the evening is %v", n.state().Evening.Sessions)
		}
	})
}

func TestADamagedEveningIsPutAside(t *testing.T) {
	set, said := NewSettings(), &screen{}
	set.Home = t.TempDir()
	name := newKeeper(set, "evening", "").name
	must(t, os.WriteFile(filepath.Join(set.Home, name), []byte(`{"evening": [{"id"`), 0o600))
	recallEvening(set, NewLogger(said)).close()
	wantText(t, said.String(), "cannot be read")
	wantText(t, read(t, filepath.Join(set.Home, "damaged-"+name)), `"id"`)
}

func TestASaveKeepsTheLeaguesScoring(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := startNight(t, newTrack(t), onTrack+"[league]\npole_bonus = 1\nminDistancePercent = 75\n[league.races]\n'Heat 1' = [10, 6]\nB-Main = '3; 1,5'\n")
		n.do("save", `{"points": ""}`)
		n.do("save", `{"fastestLapBonus": "0.5"}`)
		want := func(scoring string) {
			t.Helper()
			if got := fmt.Sprint(racetest.Must(n.settings.Load().read(n.file, nil))(t).Config.League.Scoring); got != scoring {
				t.Errorf("the file has %s, want %s", got, scoring)
			}
		}
		want("{map[B-Main:[3 1.5] Heat 1:[10 6]] 1 0.5 75}")
		for change, cause := range map[string]string{
			`{"races": "10, 6"}`: "a colon", `{"races": "Heat: 1\nHeat: 2"}`: "two tables", `{"races": "Heat: ten"}`: "not a number",
			`{"poleBonus": "NaN"}`: "a bonus", `{"minDistancePercent": "0.75"}`: "percentage",
		} {
			wantText(t, n.refusal("save", change), cause)
		}
		n.do("save", `{"races": " Sprint = 8-4\r\n\r\n", "poleBonus": ""}`)
		want("{map[Sprint:[8 4]] 0 0.5 75}")
	})
}
