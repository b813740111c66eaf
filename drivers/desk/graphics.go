package desk

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/director/director"
	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// Go decides what is up, and the browser only draws it. To add a graphic:
//
//  1. Give it an id in ids.go and list that in internal/graphic, so that a step can ask for it and a look can turn it off.
//  2. Add a field to graphics, and fill it in graphicsAt. Nil means that it is down.
//  3. In web/graphics, write a function that builds it in an element and returns its update function, as caption does
//     in captions.js. List it in index.js under the field's JSON name. Set words with text, never as HTML, and take
//     them from internal/words/labels.toml with label.
//  4. Place it in web/graphics/graphics.css, add a case to TestWhatIsUp, and list it in docs/graphics.md.
//  5. Run the tests below, which need Chromium. The first fails if graphics overlap or leave the screen at any moment
//     of four races. The second saves pictures for you to judge.
//
//	go test ./drivers/desk -run EveryMoment
//	DIRECTOR_SCREENSHOTS=$PWD/shots go test ./drivers/desk -run MonitorScreenshots

// graphics is what is up on the overlay. Each field's JSON name is a graphic in web/graphics/index.js.
type graphics struct {
	lowerThird
	Flag       *progress      `json:"flag,omitempty"`
	Standings  *tower         `json:"standings,omitempty"`
	BestLap    *bestLap       `json:"bestLap,omitempty"`
	Winner     *plate         `json:"winner,omitempty"`
	Grid       *board         `json:"grid,omitempty"`
	Results    *board         `json:"results,omitempty"`
	TitleFight *titleFight    `json:"titleFight,omitempty"`
	UpNext     *upNext        `json:"upNext,omitempty"`
	Caption    *caption       `json:"caption,omitempty"`
	Replay     *caption       `json:"replay,omitempty"`
	Ruling     *rulingCaption `json:"ruling,omitempty"`
	Wipe       bool           `json:"wipe,omitempty"`
	// Lasting tells the page that these stay true, and so stay up, when the rig has gone.
	Lasting bool `json:"lasting,omitempty"`
}

type caption struct {
	Text   string `json:"text"`
	Detail string `json:"detail,omitempty"`
}

// A moment is all that the graphics are made from at one tick.
type moment struct {
	*director.View
	*theme
	roster roster
	asked  map[string]request
	// plates holds one for each of Race.Cars, in their order.
	plates []plate
}

func newMoment(v *director.View, r roster, asked map[string]request, t *theme) *moment {
	m := &moment{View: v, theme: t, roster: r, asked: asked}
	m.plates = m.platesOf(&v.Race)
	return m
}

func (m *moment) labels() words.Labels { return words.LabelsOf(m.Rig.Setup.Wordings) }

// englishLabels are for the desk and the other pages of the crew.
var englishLabels = sync.OnceValue(func() words.Labels { return words.LabelsOf(nil) })

// wants reports whether a graphic has been asked for, and is not turned off.
func (m *moment) wants(id string) bool {
	_, asked := m.asked[id]
	return asked && !m.off[id]
}

// A runningOrder decides what is up. It remembers how long each graphic that
// comes and goes has been on screen, so one that a replay interrupts is not lost.
type runningOrder struct {
	session phase.Session
	// last is the previous tick, and step the time since.
	last    time.Time
	step    time.Duration
	airtime map[string]time.Duration
	// picture is the shot of the previous tick, and jumpedAt when one last jumped in time.
	picture  sequence.Shot
	jumpedAt time.Time
	docket   docket
}

// graphicsAt returns what is up now. Timing graphics are down in a replay and while timing is lost, when they would be false.
func (o *runningOrder) graphicsAt(now time.Time, m *moment) graphics {
	o.advance(now, m)
	g := graphics{Ruling: o.docket.caption(now, o.step, m)}
	g.Wipe = !m.off[overlayWipe] && !m.Ended && (m.Seeking || now.Sub(o.jumpedAt) < leastWipe || o.askedWipe(m))
	if m.wants(overlayCaption) {
		g.Caption = &caption{m.asked[overlayCaption].text, m.asked[overlayCaption].detail}
	}
	inThePast := m.Program.Replay() || m.Highlights
	if !m.off[overlayReplay] && (inThePast || m.wants(overlayReplay)) {
		g.Replay = m.replayCaption()
	}
	if inThePast || !hasTiming(m.View) && !isOver(m.View) {
		return g
	}
	if g.UpNext = m.upNext(); len(m.plates) == 0 {
		return g
	}

	if !m.off[sequence.OverlayFlag] {
		g.Flag = new(progressOf(&m.Race))
	}
	if !m.off[sequence.OverlayStandings] {
		g.Standings = m.tower(int(o.spend("tower") / towerPageLasts))
	}
	if m.Interview != "" && !m.wants(overlayResults) && !m.wants(overlayChampionship) {
		// No board comes up by itself to cover an interview.
		g.UpNext = nil
		if g.Caption == nil {
			g.lowerThird = m.plateOfKind(sequence.OverlayDriver, m.Interview, "")
		}
		return g
	}
	g.Grid, g.Winner, g.BestLap = o.grid(m), o.winner(m), o.finalPole(m)
	if g.Winner == nil && g.BestLap == nil {
		g.Results = m.results()
	}
	if g.Winner == nil && g.BestLap == nil && g.Results == nil {
		g.BestLap, g.TitleFight = o.bestLap(m), o.titleFight(m)
		if g.Caption == nil {
			g.lowerThird = m.lowerThird()
		}
	}
	if g.BestLap != nil || g.Results != nil {
		g.UpNext = nil
	}
	g.Lasting = m.Ended && g.Results != nil
	return g
}

// leastWipe covers a seek that is over between two ticks, or that the simulator does not report.
const leastWipe = 500 * time.Millisecond

// askedWipe reports whether a wipe that was asked for is up. It fills the screen, so over racing it only passes.
func (o *runningOrder) askedWipe(m *moment) bool {
	if !m.wants(overlayWipe) || !showsRacing(m.View) {
		delete(o.airtime, overlayWipe)
		return m.wants(overlayWipe)
	}
	return o.spend(overlayWipe) < 2*leastWipe
}

func (o *runningOrder) advance(now time.Time, m *moment) {
	if s := m.Race.Session; o.airtime == nil || s.ID != o.session.ID || s.Type != o.session.Type {
		o.session, o.airtime = s, map[string]time.Duration{}
	}
	// A longer pause means that no page was open.
	const longestStep = 2 * time.Second
	since, is, was := now.Sub(o.last), m.Program, o.picture
	jumped := is.Replay() != was.Replay() || math.Abs(is.Showing(is.Time)-was.Showing(is.Time)) > 1
	if jumped && since < longestStep {
		o.jumpedAt = now
	}
	o.last, o.step, o.picture = now, min(since, longestStep), is
}

// spend counts this tick as airtime of the named thing, and returns what it had had before.
func (o *runningOrder) spend(name string) time.Duration {
	had, seen := o.airtime[name]
	if seen {
		had += o.step
	}
	o.airtime[name] = had
	return had
}

// replayCaption labels the picture as the past, and says who and what it shows.
func (m *moment) replayCaption() *caption {
	c := &caption{Text: m.labels().Text("replay", 0), Detail: m.roster.Entries[m.Program.Car].Driver}
	if m.Highlights {
		c.Text = m.labels().Text("highlights", 0)
	}
	if m.OnAir != nil && !m.Suggested && m.OnAir.Caption != "" {
		c.Detail = m.OnAir.Caption
	}
	return c
}

// byClass splits plates into their classes, in the order of the class leaders.
func byClass(plates []plate) [][]plate {
	var classes [][]plate
	for _, p := range plates {
		at := slices.IndexFunc(classes, func(class []plate) bool { return class[0].ClassName == p.ClassName })
		if at < 0 {
			at, classes = len(classes), append(classes, nil)
		}
		classes[at] = append(classes[at], p)
	}
	return classes
}

// evenPages splits rows into the fewest pages of at most size, as even in length as they can be.
func evenPages[T any](rows []T, size int) [][]T {
	if len(rows) == 0 {
		return nil
	}
	pages := (len(rows) + size - 1) / size
	return slices.Collect(slices.Chunk(rows, (len(rows)+pages-1)/pages))
}
