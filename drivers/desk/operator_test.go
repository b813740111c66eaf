package desk

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/director/director"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

func airing(name string, by sequence.Decider) *sequence.Aired {
	return &sequence.Aired{Decision: sequence.Decision{Sequence: long(name), By: by}}
}

func TestADoubleClickIsOnePress(t *testing.T) {
	v := bigField("1")
	v.Mode, v.Suggested, v.OnAir, v.Shot = director.Suggest, true, airing("Duel", sequence.ByRules), sequence.Shot{Car: "20", Camera: "TV3"}
	s := newStage(t, v, nil)
	p := browsertest.Open(t, s.url)
	p.WaitText("#air .tag", "Suggested")
	for _, c := range [][2]string{{"#next", "accept?camera=TV3&car=20"}, {"#hold", "hold?"}, {`#tower [data-car="5"] .star`, "feature?car=5"}, {"#skip", "skip?"}} {
		p.DoubleClick(c[0])
		s.nextCall(t, p, c[1])
	}
	v.Suggested, v.OnAir = false, airing("Duel", sequence.ByOperator)
	s.set(v)
	p.WaitText("#air .by", "your choice")
	p.WaitText("#next", "Accept")
}

func TestListsHoldStillUnderTheMouse(t *testing.T) {
	v := bigField("1")
	v.Race.Events = []phase.Event{{ID: 1, Kind: phase.EventIncident, Car: "9", Time: v.Race.Time - 9}}
	s := newStage(t, v, nil)
	p := browsertest.Open(t, s.url)
	for i, selector := range []string{`#tower [data-car="5"] .line`, `#events [data-kind="incident"]`} {
		s.set(v)
		p.WaitText("#air .driver", "Driver 1")
		p.Wait("document.querySelectorAll('#events button').length == 1")
		// The page's clock stands still, so that a slow machine does not outlast the aim.
		middle := fmt.Sprintf("(performance.now = () => %d, (box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getBoundingClientRect()))", (i+1)*1e6, selector)
		at := browsertest.Eval[[2]float64](p, middle)
		browsertest.Run(p, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
		moved := bigField("2")
		moved.OnAir, moved.Race.Events = airing("Other", sequence.ByRules), append(v.Race.Events[:1:1], phase.Event{ID: 2, Kind: phase.EventPass, Car: "3", Other: "4", Time: v.Race.Time - 1})
		moved.OnAir.Sequence.ID = "other"
		moved.Race.Cars[4].Number, moved.Race.Cars[20].Number = "21", "5"
		s.set(moved)
		p.WaitText("#air .template", "Other")
		if now := browsertest.Eval[[2]float64](p, middle); now != at {
			t.Errorf("%s moved from %v to %v", selector, at, now)
		}
	}
}

func TestTheEndOfAHoldIsSaidAsItIs(t *testing.T) {
	s := newStage(t, bigField("1"), nil)
	p := browsertest.Open(t, s.url)
	for _, c := range []struct {
		mode    director.Mode
		leftSec float64
		caution bool
		want    string
	}{
		{director.Auto, 30, true, "The caution has ended the hold. The director is cutting again."},
		{director.Off, 0.4, false, "The hold has run out."},
		{director.Auto, 30, false, "The hold has ended early. The director is cutting again."},
	} {
		v := bigField("1")
		v.Mode, v.HeldSec, v.OnAir = c.mode, c.leftSec, airing("Duel", sequence.ByOperator)
		s.set(v)
		p.WaitText("#air .left", "Held")
		if v.HeldSec, v.OnAir = 0, airing("Next", sequence.ByReflex); c.caution {
			v.Phase, v.Race.Flags.Caution = phase.Caution, true
		}
		s.set(v)
		p.Wait(fmt.Sprintf("document.getElementById('notice').textContent == %q", c.want))
	}
}

func TestAGraphicThatShowsNothingIsNotLitAndSaysWhy(t *testing.T) {
	s := newStage(t, bigField("1"), &Options{Look: Look{Graphics: map[string]bool{"results": false}}})
	if err := s.opts.Overlay.Do(t.Context(), show("grid")); err != nil {
		t.Fatal(err)
	}
	p := browsertest.Open(t, s.url)
	p.WaitText("#air .driver", "Driver 1")
	p.Keys("g")
	for id, why := range map[string]string{"grid": "before a race starts", "championship": "no championship", "results": "turned off"} {
		p.WaitText(`[data-graphic="`+id+`"][aria-pressed="false"]`, why)
	}
	p.Screenshot("graphics")
}

func TestAnInterviewHasItsPlateAndNoBoard(t *testing.T) {
	v := finished()
	v.Interview = v.Race.Cars[1].Number
	theme := loadTheme(Look{})
	g := new(runningOrder).graphicsAt(time.Now(), newMoment(&v, rosterOf(&v, theme, &shortNames{}), nil, theme))
	if g.Driver == nil || g.Driver.Number != v.Interview || g.Driver.Place == 0 || g.Results != nil || g.Winner != nil {
		t.Errorf("the graphics are %s", encode(g))
	}
}

// cutOff lists the text that runs out of its box with no ellipsis to say so.
const cutOff = `[...document.querySelectorAll('main *')].filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType == 3 && n.data.includes('Wolfe'))).filter(e => {
	const style = getComputedStyle(e), box = e.getBoundingClientRect();
	return box.right > e.closest('.panel').getBoundingClientRect().right + 1 || e.scrollWidth > e.clientWidth + 1 && style.textOverflow != 'ellipsis';
}).map(e => e.parentNode.className + ' > ' + e.className)`

func TestSmallScreensShowProblemsEventsAndWhereANameIsCut(t *testing.T) {
	v := bigField("1")
	v.Race.Cars = v.Race.Cars[:8]
	for i := range v.Race.Cars {
		v.Race.Cars[i].Driver = "Hubert " + strings.Repeat("Wolfeschlegelsteinhausen", 3) + fmt.Sprint(i)
	}
	replay := sequence.Story{Kind: sequence.StoryReplay, Cars: []string{"2", "3"}, Event: phase.EventPass, Time: v.Race.Time - 9}
	v.Stories, v.Likely, v.OnAir = []sequence.Story{replay}, &replay, airing("Duel", sequence.ByRules)
	v.Race.Events = []phase.Event{{ID: 1, Kind: phase.EventPass, Car: "2", Other: "3", Time: replay.Time}}
	v.Health = append(v.Health, director.Health{Name: "obs", Problem: "OBS is not running"})
	s := newStage(t, v, nil)
	p := browsertest.Open(t, s.url)
	for page, selector := range map[string]string{"/": "#problems li", "/commentary": "#events .item"} {
		p.Goto(s.url + page)
		for _, size := range [][2]int{{1366, 600}, {1280, 530}, {1024, 560}, {390, 844}, {375, 667}} {
			p.Resize(size[0], size[1])
			p.WaitText(selector, "")
			p.Screenshot(fmt.Sprint("small-", len(page), "-", size[0]))
			if !browsertest.Eval[bool](p, fmt.Sprintf("(e => (box => e.contains(document.elementFromPoint(box.x + 30, box.bottom - 4)))(e.getBoundingClientRect()))(document.querySelector(%q))", selector)) {
				t.Errorf("%s at %v hides %s", page, size, selector)
			}
			if cut := browsertest.Eval[[]string](p, cutOff); len(cut) > 0 {
				t.Errorf("%s at %v cuts off %q", page, size, cut)
			}
			if browsertest.Eval[bool](p, "document.documentElement.scrollWidth > innerWidth") {
				t.Errorf("%s at %v scrolls sideways", page, size)
			}
		}
	}
}
