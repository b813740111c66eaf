package desk

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/director/director"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// A stage serves the pages of a View that the test writes, and notes the calls that they make.
type stage struct {
	*Desk
	url   string
	calls chan string
	mu    sync.Mutex
	view  director.View
}

func newStage(t *testing.T, v director.View, opts *Options) *stage {
	t.Helper()
	s := &stage{view: v, calls: make(chan string, 100)}
	_, s.Desk = idle(t, opts)
	view := func() director.View {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.view
	}
	s.hub.compose = (&composer{view: view, glance: view, opts: s.opts}).compose
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || r.ParseForm() != nil {
			s.ServeHTTP(w, r)
			return
		}
		if !r.PostForm.Has("before") {
			t.Errorf("%s has no deadline", r.URL.Path)
		}
		r.PostForm.Del("before")
		s.calls <- strings.TrimPrefix(r.URL.Path, "/api/") + "?" + r.PostForm.Encode()
	}))
	s.url = server.URL
	t.Cleanup(func() {
		s.Close()
		server.Close()
	})
	return s
}

func (s *stage) set(v director.View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.view = v
	s.hub.nudge()
}

// nextCall waits for the page's next call, which shows too that it made no other before.
func (s *stage) nextCall(t *testing.T, p *browsertest.Page, want string) {
	t.Helper()
	p.Wait("performance.getEntriesByType('resource').some(e => e.name.includes('/api/') && !e.name.includes('links'))")
	browsertest.Eval[bool](p, "performance.clearResourceTimings() ?? true")
	if got := <-s.calls; got != want {
		t.Errorf("the page called %s; want %s", got, want)
	}
}

// bigField has 60 cars in one class, with the camera on the given one.
func bigField(onAir string) director.View {
	v := twoClasses()
	v.Mode, v.Race.Cars, v.Race.Events, v.Program.Car = director.Auto, nil, nil, onAir
	for i := range 60 {
		v.Race.Cars = append(v.Race.Cars, phase.Car{Number: fmt.Sprint(i + 1), Driver: fmt.Sprint("Driver ", i+1), Pct: 0.95 - float64(i)/70, GapSec: 2, ClassGapSec: 2})
	}
	return v
}

func TestAPressTakesWhatWasUnderItThoughThatMoves(t *testing.T) {
	s := newStage(t, bigField("1"), nil)
	p := browsertest.Open(t, s.url)
	p.Click("#swap")
	for _, selector := range []string{`#tower [data-car="5"] .line`, `#map [data-car="5"] .badge`} {
		s.set(bigField("1"))
		p.WaitText(`#tower [data-car="5"] .place`, "5")
		p.Wait("document.getAnimations().length == 0")
		middle := fmt.Sprintf("(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getBoundingClientRect())", selector)
		at := browsertest.Eval[[2]float64](p, middle)
		mouse := func(event input.DispatchMouseEventType) {
			browsertest.Run(p, chromedp.MouseEvent(event, at[0], at[1], chromedp.ButtonLeft, chromedp.ClickCount(1)))
		}
		mouse(input.DispatchMouseEventTypeMousePressed)
		moved := bigField("1")
		cars := moved.Race.Cars
		cars[4].Number, cars[20].Number = cars[20].Number, cars[4].Number
		s.set(moved)
		p.Wait(fmt.Sprintf("Math.hypot(%[1]s[0] - %[2]f, %[1]s[1] - %[3]f) > 50", middle, at[0], at[1]))
		mouse(input.DispatchMouseEventTypeMouseReleased)
		s.nextCall(t, p, "take?car=5")
	}
}

func TestKeysDoOnlyWhatWasMeant(t *testing.T) {
	v := bigField("1")
	v.Library = []sequence.PortableSequence{{ID: "grid-walk", Name: "Grid Walk"}, {ID: "sponsor-one", Name: "A word from them"}}
	v.Rig.Capabilities.CameraGroups = sim.UsualCameras()
	s := newStage(t, v, nil)
	p := browsertest.Open(t, s.url)
	p.WaitText("#air .driver", "Driver 1")

	p.Click("#browse")
	p.Keys("\r")
	p.Type("#search", "Sponsor one\r")
	s.nextCall(t, p, "fire?id=sponsor-one")
	p.Wait("document.activeElement == document.body")
	p.Keys("\r4")
	p.Wait("document.getElementById('number').value == '4'")
	pause := func() {
		browsertest.Eval[bool](p, "(now => (performance.now = () => now() + 5000, true))(performance.now.bind(performance))")
	}
	pause()
	p.Keys("12")
	pause()
	p.Keys("f")
	s.nextCall(t, p, "feature?car=12")
	p.Keys("7c")
	p.Type("#cameras input", "o\r")
	s.nextCall(t, p, "take?camera=role%3Aonboard&car=7")
	p.Keys("c")
	p.Type("#cameras input", "tv2\r")
	s.nextCall(t, p, "take?camera=TV2&car=")
	p.Keys("7i")
	s.nextCall(t, p, "interview?car=7")
}

func TestSmallScreensKeepWhatIsOnAirInView(t *testing.T) {
	s := newStage(t, bigField("58"), nil)
	p := browsertest.Open(t, s.url)
	inside := func(inner, outer string) {
		t.Helper()
		p.Wait(fmt.Sprintf(`((a, b) => a.height > 10 && a.top >= b.top && a.bottom <= Math.min(b.bottom, innerHeight) + 1)(...[%q, %q].map(s => document.querySelector(s).getBoundingClientRect()))`, inner, outer))
	}
	p.Resize(820, 1180)
	p.Keys("m")
	for _, car := range []string{"58", "2", "30"} {
		s.set(bigField(car))
		inside(`#tower [data-car="`+car+`"][data-tally]`, "#tower")
	}
	p.Wait("(box => box.width > 700 && box.height > 300)(document.getElementById('map').getBoundingClientRect())")
	p.Screenshot("upright-map")
	const contrast = `(([ink, ground]) => (ink + 0.05) / (ground + 0.05))([getComputedStyle(document.querySelector('.car .star')).color, getComputedStyle(document.getElementById('tower')).backgroundColor]
		.map(colour => colour.match(/\d+/g).map(v => ((v / 255 + 0.055) / 1.055) ** 2.4)).map(([r, g, b]) => 0.2126 * r + 0.7152 * g + 0.0722 * b))`
	if ratio := browsertest.Eval[float64](p, contrast); ratio < 4.5 {
		t.Errorf("a star has a contrast of %.1f to 1", ratio)
	}

	p.Goto(s.url + "/commentary")
	for _, size := range [][2]int{{844, 390}, {667, 375}, {390, 844}, {375, 667}} {
		p.Resize(size[0], size[1])
		inside("#air .subject", "#air")
		inside("#air .steps", "#air")
		p.Screenshot(fmt.Sprint("phone-", size[0]))
	}
}

func TestPagesShowWhatIsRealAndOnlyWhatIsSettled(t *testing.T) {
	v := bigField("7")
	s := newStage(t, v, nil)
	desk := browsertest.Open(t, s.url)
	booth := desk.Open(s.url + "/commentary")
	replay := sequence.NewStep(sequence.IntentReplay, sequence.Replay{SessionTime: 480, CarNum: "9"})
	v.OnAir = &sequence.Aired{Decision: sequence.Decision{Sequence: long("Duel"), Reason: "stale", By: sequence.ByReflex}}
	v.Next = &sequence.Decision{Sequence: long("Again", replay), Story: sequence.Story{Kind: sequence.StoryReplay, Cars: []string{"9"}, Time: 480}}
	v.Reason, v.Stories = "as it is now", []sequence.Story{{Kind: sequence.StoryLeader, Cars: []string{"7"}}, {Kind: sequence.StoryLeader, Cars: []string{"1"}}}
	s.set(v)
	desk.WaitText("#air .reason", "As it is now")
	desk.WaitText("#air .next", "Best elsewhereLeader#1\u00a0")
	booth.WaitText("#air .reason", "As it is now")
	booth.WaitText("#countdown", "No replay is due")
	if by, next := browsertest.Eval[string](desk, "document.querySelector('.by').textContent"), booth.Text("#air .next"); by+next != "" {
		t.Errorf("the desk says %q, and the commentators are promised %q", by, next)
	}

	v.Likely, v.LikelyInSec = &sequence.Story{Kind: sequence.StoryBattle, Cars: []string{"3", "2"}}, 4
	s.set(v)
	desk.WaitText("#air .next", "Likely in 4 sBattle#3")
	booth.WaitText("#air .next", "Likely in 4 sBattle#3")

	v.NextInSec = 4
	s.set(v)
	desk.WaitText("#air .next", "Next in 4 sReplay#9")
	booth.WaitText("#countdown .due", "Replay in4 s#9")

	v.NextInSec, v.Held, v.HeldSec = 0, true, 0.4
	s.set(v)
	desk.WaitText("#air .left[data-ending]", "Held 1 s")
	v.Held, v.HeldSec = false, 0
	s.set(v)
	desk.WaitText("#notice", "The hold has run out")

	v.Mode, v.Suggested, v.Shot = director.Suggest, true, sequence.Shot{Car: "20", Camera: "TV3"}
	s.set(v)
	desk.WaitText("#air .next", "Driver 20 · TV3")
	desk.WaitText(`#air[data-tally="live"] .driver`, "Driver 7")
	desk.WaitGone("#timeline .clip")
	desk.Screenshot("suggest")
	desk.Keys("n")
	s.nextCall(t, desk, "accept?camera=TV3&car=20")
}

func TestTheEndOfARaceShowsItsResult(t *testing.T) {
	v := finished()
	v.Race.Cars[0].Driver = "Ada Stone"
	s := newStage(t, v, nil)
	// The winner's ten seconds begin with the first page that shows graphics.
	screen := browsertest.Open(t, s.url+"/monitor")
	screen.WaitText("#winner", "Ada Stone")
	booth, desk := screen.Open(s.url+"/commentary"), screen.Open(s.url)
	desk.WaitText(`#tower [data-status="finished"] .gap`, "Winner")
	booth.WaitText("#air .tally", "On air")
	v.Ended, v.Health = true, []director.Health{{Name: "timing", Problem: "no timing is arriving"}}
	s.set(v)
	for _, p := range []*browsertest.Page{desk, booth, screen} {
		p.Allow("status of 503")
	}
	s.Close()
	for _, p := range []*browsertest.Page{desk, booth, screen} {
		p.Wait("performance.getEntriesByType('resource').filter(e => e.name.includes('/events/')).length > 1")
	}
	for _, p := range []*browsertest.Page{desk, booth} {
		p.WaitText("#lost", "This is the result")
		p.WaitText("#air .next", "Won by#1\u00a0Stone in P")
		p.WaitText(".flag", "Checkered")
	}
	screen.WaitText("#results.up", "Race result")
	screen.WaitGone("#slate")
	desk.WaitText(`.lamp[data-level="ok"]`, "Timing")
	desk.Screenshot("ended")
}

func TestALeagueDressesTheOverlayAndItsWordsStayText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b>`
	write := func(name, content string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	v := twoClasses()
	v.Rig.Setup.League = &league.League{Points: []float64{25}, Entries: []league.Entry{{Number: "3", Name: "Name " + markup, Team: "Team " + markup, Points: 4}}}
	for i := range v.Race.Cars {
		v.Race.Cars[i].Driver, v.Race.Cars[i].Team, v.Race.Cars[i].ClassPosition = "Name "+markup, "Team "+markup, i+1
	}
	s := newStage(t, v, &Options{Token: "a token"})
	p := browsertest.Open(t, s.Links(s.url).Monitor)
	p.WaitText("#standings", "Leader")
	look := Look{
		Title: "Title " + markup, Accent: "#FF8000", Background: "fff", Classes: map[string]string{"gt": "#102080"},
		Logo:       write("logo.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="80"><rect width="200" height="80" rx="20" fill="#ff8000"/></svg>`),
		Stylesheet: write("ours.css", "\ufeff#standings {\r\n  left: 40px;\r\n}\r\n"),
	}
	if err := s.SetLook(look); err != nil {
		t.Fatal(err)
	}
	style := func(selector, property, want string) {
		t.Helper()
		p.Wait(fmt.Sprintf("getComputedStyle(document.querySelector(%q)).%s == %q", selector, property, want))
	}
	style(".heading", "backgroundColor", "rgb(255, 128, 0)")
	style(`#standings [data-car="1"] .name`, "color", "rgb(11, 13, 17)")
	style(`#standings [data-car="2"] .badge`, "backgroundColor", "rgb(16, 32, 128)")
	style("#standings", "left", "40px")
	p.Wait("(logo => logo.naturalWidth == 200 && document.elementFromPoint(logo.x + 20, logo.y + 20) == logo)(document.getElementById('logo'))")

	for id, selector := range map[string]string{"championship": `#results[data-kind="championship"]`, "results": `#results[data-kind="results"]`} {
		if err := s.opts.Overlay.Do(t.Context(), show(id)); err != nil {
			t.Fatal(err)
		}
		for _, words := range []string{"Name ", "Team ", "Title "} {
			p.WaitText(selector, words+markup)
		}
		p.WaitText(selector+" .mark", "")
		p.Screenshot("look-" + id)
	}
	if n := browsertest.Eval[int](p, "document.querySelectorAll('img').length"); n != 2 {
		t.Errorf("the page has %d pictures; want the logo, alone and in the wipe", n)
	}
	if err := s.SetLook(Look{Logo: write("logo.png", "words")}); err == nil || !strings.Contains(err.Error(), "not a picture") {
		t.Errorf("a logo that is no picture gives %v", err)
	}
}

func TestAProgramsOwnStoryIsListedAmongManyReplays(t *testing.T) {
	v := bigField("1")
	for i := range 20 {
		v.Stories = append(v.Stories, sequence.Story{Kind: sequence.StoryReplay, Cars: []string{"1"}, Event: phase.EventPass, Time: float64(i)})
	}
	v.Stories = append(v.Stories, sequence.Story{Kind: "custom:wing-damage", Cars: []string{"9"}})
	s := newStage(t, v, nil)
	p := browsertest.Open(t, s.url)
	p.WaitText("#air .next", "Best elsewhereWing damage#9")
	p.WaitText(".story:last-child", "Wing damage#9")
	p.Click(".story:last-child")
	s.nextCall(t, p, "story?car=9&kind=custom%3Awing-damage")
}
