package scorecard

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

//go:embed report.html
var reportHTML string

// WriteReport writes one HTML page that needs no other file and runs no script:
// the result, the figures and, for each of the last 12 sessions, the highlights,
// a lap chart with the camera's path, the shot timeline, and the passes seen and
// missed. Where OBS was recording, it adds YouTube chapters and highlights by the
// recording's clock.
func (r *Recorder) WriteReport(w io.Writer) error {
	card, sessions := r.snapshot()
	page, err := template.New("report").Funcs(template.FuncMap{"clock": clock, "percent": percent, "counted": counted, "lapTime": phase.LapTime}).Parse(reportHTML)
	if err != nil {
		return err
	}
	return page.Execute(w, newReport(card, sessions))
}

// A broadcast is a copy of one session, which the Recorder will not change.
type broadcast struct {
	about   phase.Session
	laps    lapChart
	moments []moment
	events  []phase.Event
	history []sequence.Aired
	swaps   []*phase.Event
	shots   []airedShot
}

// An airedShot is a stretch and the sequence that it belongs to.
type airedShot struct {
	stretch
	of *sequence.Aired
}

func (r *Recorder) snapshot() (Scorecard, []*broadcast) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var sessions []*broadcast
	for i, s := range r.sessions {
		history := r.history
		if i+1 < len(r.sessions) {
			history = history[:max(0, r.sessions[i+1].first-r.forgotten)]
		}
		if history = history[max(0, s.first-r.forgotten):]; len(history) > 0 {
			sessions = append(sessions, &broadcast{
				about: s.about, laps: s.laps.clone(), moments: slices.Concat(s.settled, s.pending()), history: slices.Clone(history),
				events: s.latest.Events,
			})
		}
	}
	return r.scorecard(), sessions
}

// develop lists the shots, and puts the rest in order.
func (b *broadcast) develop() {
	var film reel
	for i := range b.history {
		for _, s := range film.play(&b.history[i]) {
			if n := len(b.shots); n > 0 && b.shots[n-1].Shot == s.Shot && b.shots[n-1].to == s.from {
				b.shots[n-1].to = s.to
			} else {
				b.shots = append(b.shots, airedShot{s, &b.history[i]})
			}
		}
	}
	for i := range b.events {
		if b.events[i].Kind == phase.EventDriverSwap {
			b.swaps = append(b.swaps, &b.events[i])
		}
	}
	slices.SortStableFunc(b.moments, func(x, y moment) int { return cmp.Compare(x.Time, y.Time) })
	if len(b.laps.columns) > 0 {
		b.laps.sample()
	}
}

func (b *broadcast) title() string { return sessionTitle(b.about.Type, b.about.Track) }

func sessionTitle(session phase.SessionType, track string) string {
	kind := "Race"
	switch session {
	case phase.Practice:
		kind = "Practice"
	case phase.Qualify:
		kind = "Qualifying"
	}
	if track == "" {
		return kind
	}
	return kind + " at " + track
}

func (b *broadcast) entry(number string) entry {
	if at, known := b.laps.index[number]; known {
		return b.laps.entries[at]
	}
	return entry{number: number}
}

// entryThen is a car with the driver that an event names.
func (b *broadcast) entryThen(number, driver string) entry {
	e := b.entry(number)
	e.driver = cmp.Or(driver, e.driver)
	return e
}

func (b *broadcast) multiclass() bool {
	return slices.ContainsFunc(b.laps.entries, func(e entry) bool { return e.class != b.laps.entries[0].class })
}

func (e entry) String() string { return strings.TrimSpace("#" + e.number + " " + e.driver) }

// describe words a moment, as in "#7 Ana Reis passes #12 Tom Vale for P3".
func (b *broadcast) describe(m *moment) string {
	car, place := b.entryThen(m.Car, m.Driver), ""
	if m.Place > 0 {
		place = fmt.Sprintf("P%d", m.Place)
		if b.multiclass() && car.class != "" {
			place += " in " + car.class
		}
	}
	switch {
	case m.Kind == phase.EventPass:
		return fmt.Sprintf("%s passes %s for %s", car, b.entryThen(m.Other, m.OtherDriver), cmp.Or(place, "a place"))
	case place == "":
		return fmt.Sprintf("Trouble for %s", car)
	}
	return fmt.Sprintf("Trouble for %s, running %s", car, place)
}

// driverAt returns who drove a car at a time, if that is not its last driver.
func (b *broadcast) driverAt(number string, time float64) string {
	for _, e := range b.swaps {
		if e.Car == number && e.Time > time {
			return e.OtherDriver
		}
	}
	return ""
}

// subjectOf words what a shot shows.
func (b *broadcast) subjectOf(s *airedShot) string {
	subject := "no car"
	if s.Car != "" {
		subject = b.entryThen(s.Car, b.driverAt(s.Car, s.showing().from)).String()
	}
	if s.Replay() {
		subject += ", replay of " + clock(s.ReplayOf)
	}
	return subject
}

// The types below are what report.html shows.

type report struct {
	Title      string
	Card       Scorecard
	Result     *resultReport
	Groups     [][]Figure
	Sessions   []sessionReport
	Recordings []recordingReport
	Cars       []carBar
}

// A resultReport has the Result's cars class by class.
type resultReport struct {
	Heading string
	Classes []classResult
}

type classResult struct {
	// Name is empty in a session of one class.
	Name string
	// Top is shown in the open, and Rest on request.
	Top, Rest []phase.Placing
}

// topPlaces of each class open the report.
const topPlaces = 10

func newResultReport(result *phase.Result) *resultReport {
	r := &resultReport{}
	r.Heading = map[phase.Stage]string{phase.Unfinished: "The order when the broadcast ended", phase.Provisional: "Provisional result", phase.Final: "Result"}[result.Stage]
	for _, p := range result.Cars {
		at := slices.IndexFunc(r.Classes, func(k classResult) bool { return k.Top[0].Class == p.Class })
		if at < 0 {
			at, r.Classes = len(r.Classes), append(r.Classes, classResult{Name: className(p.Class)})
		}
		if k := &r.Classes[at]; len(k.Top) < topPlaces {
			k.Top = append(k.Top, p)
		} else {
			k.Rest = append(k.Rest, p)
		}
	}
	if len(r.Classes) == 1 {
		r.Classes[0].Name = ""
	}
	return r
}

type sessionReport struct {
	Title  string
	Charts []chart
	// Classes and Cautions complete the charts' legend.
	Classes       []line
	Cautions      bool
	Highlights    []momentRow
	Misses        []momentRow
	Moments       []momentRow
	Sequences     []sequenceRow
	Seen, Replays int
}

type momentRow struct {
	Time          float64
	Lap           int
	What, Verdict string
	// Instead is what was on air at a moment that was not shown live.
	Instead string
	weight  float64
}

type sequenceRow struct {
	*sequence.Aired
	Template, Pictures string
}

type carBar struct {
	CarShare
	// Width is a percentage of the longest bar.
	Width float64
	Tint  int
}

// biggestMisses are listed in the open.
const biggestMisses = 8

func newReport(card Scorecard, sessions []*broadcast) report {
	r := report{Title: "Broadcast report", Card: card}
	for _, f := range card.Figures() {
		if n := len(r.Groups); n == 0 || r.Groups[n-1][0].Group != f.Group {
			r.Groups = append(r.Groups, nil)
		}
		r.Groups[len(r.Groups)-1] = append(r.Groups[len(r.Groups)-1], f)
	}
	var classes []string
	if card.Race != nil {
		for _, class := range card.Race.Classes {
			classes = append(classes, class.Class)
		}
		for _, car := range card.Race.Drivers {
			r.Cars = append(r.Cars, carBar{car, tenths(100 * ratio{car.Seconds, card.Race.Drivers[0].Seconds}.value()), tint(classes, car.Class)})
		}
	}
	for _, b := range sessions {
		b.develop()
		r.Title, r.Sessions = b.title(), append(r.Sessions, b.report(classes))
	}
	if card.Result != nil {
		r.Title, r.Result = sessionTitle(card.Result.Type, card.Result.Track), newResultReport(card.Result)
	}
	r.Recordings = recordings(sessions)
	return r
}

// tints is the number of class colours in report.html, besides 0 for a race of one class.
const tints = 5

func tint(classes []string, class string) int {
	if len(classes) < 2 {
		return 0
	}
	return 1 + max(0, slices.Index(classes, class))%tints
}

func (b *broadcast) report(classes []string) sessionReport {
	s := sessionReport{Title: b.title(), Charts: b.charts(classes), Cautions: len(b.laps.cautions) > 0, Highlights: b.highlights()}
	for _, e := range b.laps.entries {
		if legend := (line{Title: className(e.class), Tint: tint(classes, e.class)}); b.multiclass() && !slices.Contains(s.Classes, legend) {
			s.Classes = append(s.Classes, legend)
		}
	}
	for i := range b.moments {
		m := &b.moments[i]
		row := momentRow{Time: m.Time, Lap: b.laps.lapAt(m.Time), What: b.describe(m), Verdict: m.verdict.String(), weight: b.about.Worth(&m.Event)}
		if shot := b.shotAt(m.Time); shot != nil && m.verdict != sight.Live {
			row.Instead = templateName(shot.of) + ": " + b.subjectOf(shot)
		}
		s.Moments = append(s.Moments, row)
		switch m.verdict {
		case sight.Missed:
			s.Misses = append(s.Misses, row)
		case sight.Replayed:
			s.Replays++
		case sight.Live:
			s.Seen++
		}
	}
	slices.SortStableFunc(s.Misses, func(x, y momentRow) int { return cmp.Compare(y.weight, x.weight) })
	s.Misses = s.Misses[:min(biggestMisses, len(s.Misses))]
	for i := range b.history {
		a := &b.history[i]
		var pictures []string
		for _, shot := range a.Shots {
			if shot.Car == "" {
				pictures = append(pictures, cmp.Or(shot.Camera, "no car"))
			} else {
				pictures = append(pictures, shot.Camera+" on #"+shot.Car)
			}
		}
		s.Sequences = append(s.Sequences, sequenceRow{a, templateName(a), strings.Join(pictures, ", ")})
	}
	return s
}

// shotAt returns the shot on screen at a time, or nil.
func (b *broadcast) shotAt(time float64) *airedShot {
	at, _ := slices.BinarySearchFunc(b.shots, time, func(s airedShot, t float64) int { return cmp.Compare(s.to, t) })
	if at == len(b.shots) || b.shots[at].from > time {
		return nil
	}
	return &b.shots[at]
}
