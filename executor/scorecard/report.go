package scorecard

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/director/director/internal/sight"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

//go:embed report.html
var reportHTML string

const (
	// maxReportBytes is what Race Control takes.
	maxReportBytes = 2 << 20
	// A session is told in up to mostDetail shots, moments and sequences: halved until the report fits, but to no fewer than leastDetail.
	mostDetail, leastDetail = 2048, 16
)

// WriteReport writes one HTML page that needs no other file and runs no script:
// every session's result with the stewards' rulings, the championship, the figures
// and, for each of the last 12 sessions, each driver's account, the highlights,
// a lap chart with the camera's path, the shot timeline, and the passes seen and
// missed. Where OBS was recording, it adds YouTube chapters and highlights by the
// recording's clock. A long broadcast is charted in less detail, to stay within 2 MiB.
func (r *Recorder) WriteReport(w io.Writer) error {
	page, err := template.New("report").Funcs(template.FuncMap{
		"clock": clock, "percent": percent, "counted": counted[int], "lapTime": phase.LapTime, "decimal": decimal,
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	whole := newReport(r.snapshot())
	for detail := mostDetail; ; detail /= 2 {
		var out bytes.Buffer
		if err := page.Execute(&out, whole.charted(detail)); err != nil {
			return err
		}
		if out.Len() <= maxReportBytes || detail == leastDetail {
			_, err := out.WriteTo(w)
			return err
		}
	}
}

// A snapshot is a copy of what the Recorder holds.
type snapshot struct {
	card     Scorecard
	sessions []*broadcast
	evening  league.Evening
	league   *league.League
}

// The types below are what report.html shows.

type report struct {
	Title      string
	Card       Scorecard
	Results    []resultReport
	Tables     []pointsTable
	Groups     [][]Figure
	Sessions   []sessionReport
	Recordings []recordingReport
	Cars       []carBar

	broadcasts []*broadcast
	classes    []string
}

type sessionReport struct {
	Title  string
	Charts []chart
	// Classes and Cautions complete the charts' legend.
	Classes    []line
	Cautions   bool
	Highlights []momentRow
	Misses     []momentRow
	Moments    []momentRow
	Sequences  []sequenceRow
	// Seen and Replays are of AllMoments. Abridged is set when not all is drawn and listed.
	Seen, Replays, AllMoments int
	Abridged                  bool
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

// newReport has all but the Sessions, which charted adds.
func newReport(s snapshot) report {
	card := s.card
	r := report{Title: "Broadcast report", Card: card, Tables: pointsTables(s.league, s.evening), broadcasts: s.sessions}
	for _, f := range card.Figures() {
		if n := len(r.Groups); n == 0 || r.Groups[n-1][0].Group != f.Group {
			r.Groups = append(r.Groups, nil)
		}
		r.Groups[len(r.Groups)-1] = append(r.Groups[len(r.Groups)-1], f)
	}
	if card.Race != nil {
		for _, class := range card.Race.Classes {
			r.classes = append(r.classes, class.Class)
		}
		for _, car := range card.Race.Drivers {
			r.Cars = append(r.Cars, carBar{car, tenths(100 * ratio{car.Seconds, card.Race.Drivers[0].Seconds}.value()), tint(r.classes, car.Class)})
		}
	}
	for _, b := range s.sessions {
		if b.develop(); b.inEvening >= 0 {
			b.name = sessionName(s.evening, b.inEvening)
		}
		r.Title = b.title()
	}
	if card.Result != nil {
		r.Title = sessionTitle("", card.Result.Type, card.Result.Track)
	}
	r.Results, r.Recordings = resultReports(s.evening, s.sessions), recordings(s.sessions)
	return r
}

// charted returns the report with each session told in so many shots, moments and sequences at most.
func (r report) charted(detail int) report {
	for _, b := range r.broadcasts {
		r.Sessions = append(r.Sessions, b.report(r.classes, detail))
	}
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

func (b *broadcast) report(classes []string, detail int) sessionReport {
	told := b.abridged(detail)
	s := sessionReport{
		Title: b.title(), Charts: told.charts(classes, b), Cautions: len(b.laps.cautions) > 0, Highlights: b.highlights(),
		AllMoments: len(b.moments), Abridged: max(len(b.shots), len(b.history), len(b.moments)) > detail,
	}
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
	s.Moments = largest(s.Moments, detail, func(m *momentRow) float64 { return m.weight })
	slices.SortStableFunc(s.Misses, func(x, y momentRow) int { return cmp.Compare(y.weight, x.weight) })
	s.Misses = s.Misses[:min(biggestMisses, len(s.Misses))]
	for i := range told.history {
		a := &told.history[i]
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
