package scorecard

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// Lengths are in the SVG's units, which are pixels on a desktop.
const (
	leftMargin, rightMargin, topMargin = 104, 170, 30
	pageWidth, pageSec, maxPages       = 920, 1080, 12
	rowHeight, laneHeight              = 15, 18
	// tickSpace is the least room for a label on an axis.
	tickSpace = 46
)

// A chart is the lap chart over the shot timeline, on one axis of time.
type chart struct {
	Width, Height, Left, Right float64
	// The lap chart runs from Top to Foot, and the timeline on to Bottom.
	Top, Foot, Bottom float64
	Labels            []label
	Grid              []float64
	Cautions, Shots   []box
	Lanes             []box
	Lines             []line
	// Camera follows the car on screen, and Cuts joins its pieces.
	Camera, Cuts string
	Marks        []mark
	Radius       float64

	span
}

type label struct {
	X, Y        float64
	Text, Class string
}

type box struct {
	X, Y, Width  float64
	Class, Title string
}

type line struct {
	Path, Title string
	Tint        int
}

type mark struct {
	X, Y           float64
	Incident       bool
	Verdict, Title string
}

func (c *chart) x(time float64) float64 {
	return tenths(c.Left + (c.Right-c.Left)*max(0, min(1, (time-c.from)/max(1, c.seconds()))))
}

func (c *chart) y(position float64) float64 { return tenths(c.Top + (position-0.5)*rowHeight) }

// charts cuts the session into equal pages, each short enough for single shots to be made out.
// The time in each lane is that of the unabridged session.
func (b *broadcast) charts(classes []string, unabridged *broadcast) []chart {
	whole := span{unabridged.history[0].Start, unabridged.history[len(unabridged.history)-1].End}
	pages := max(1, min(maxPages, math.Ceil(whole.seconds()/pageSec)))
	var charts []chart
	for page := range int(pages) {
		from := whole.from + whole.seconds()*float64(page)/pages
		charts = append(charts, b.chart(span{from, from + whole.seconds()/pages}, page == int(pages)-1, classes, unabridged))
	}
	return charts
}

func (b *broadcast) chart(during span, last bool, classes []string, unabridged *broadcast) chart {
	c := chart{Left: leftMargin, Right: leftMargin + pageWidth, Width: leftMargin + pageWidth + rightMargin, Top: topMargin, Foot: topMargin, span: during}
	shots := b.shotsDuring(during)
	if columns := b.laps.around(during); len(columns) > 0 {
		c.drawOrder(b, columns, classes)
		c.drawNames(b, columns, last, classes)
		c.drawCamera(b, columns, shots)
		c.drawMoments(b)
	}
	c.drawTimeline(b, shots, unabridged.shotsDuring(during))
	c.drawLaps(b)
	c.drawClock()
	return c
}

func (b *broadcast) shotsDuring(during span) (shots []airedShot) {
	for _, s := range b.shots {
		if s.within(during).seconds() > 0 {
			shots = append(shots, s)
		}
	}
	return shots
}

// A pen draws a path, leaving out the points along a level run.
type pen struct {
	strings.Builder
	down, owed bool
	x, y       float64
}

func (p *pen) to(x, y float64) {
	switch {
	case !p.down:
		fmt.Fprintf(p, "M%g %g", x, y)
	case y == p.y:
		p.owed = true
	default:
		p.lift()
		fmt.Fprintf(p, "L%g %g", x, y)
	}
	p.down, p.x, p.y = true, x, y
}

func (p *pen) lift() {
	if p.owed {
		fmt.Fprintf(p, "H%g", p.x)
	}
	p.down, p.owed = false, false
}

func (c *chart) drawOrder(b *broadcast, columns []column, classes []string) {
	for i, e := range b.laps.entries {
		var p pen
		for _, column := range columns {
			if position := column.position(i); position > 0 {
				p.to(c.x(column.time), c.y(position))
				c.Foot = max(c.Foot, c.y(position+0.5))
			} else {
				p.lift()
			}
		}
		if p.lift(); p.Len() > 0 {
			c.Lines = append(c.Lines, line{p.String(), e.String(), tint(classes, e.class)})
		}
	}
	for _, caution := range b.laps.cautions {
		if caution.within(c.span).seconds() > 0 {
			c.Cautions = append(c.Cautions, box{X: c.x(caution.from), Width: tenths(c.x(caution.to) - c.x(caution.from))})
		}
	}
}

// drawNames labels both ends of the lines. The last page lists the cars that have gone too.
func (c *chart) drawNames(b *broadcast, columns []column, last bool, classes []string) {
	for i, e := range b.laps.entries {
		colour := fmt.Sprintf("tint%d", tint(classes, e.class))
		if start := columns[0].position(i); start > 0 {
			c.Labels = append(c.Labels, label{c.Left - 6, c.y(start), "#" + text.Line(e.number, 6), "end " + colour})
		}
		end := columns[len(columns)-1].position(i)
		if last {
			end = float64(1 + slices.IndexFunc(b.laps.latest, func(car phase.Car) bool { return car.Number == e.number }))
		}
		if end > 0 {
			c.Foot = max(c.Foot, c.y(end+0.5))
			c.Labels = append(c.Labels, label{c.Right + 22, c.y(end), strconv.Itoa(int(end)), "end faint"},
				label{c.Right + 28, c.y(end), text.Line(e.String(), 22), colour})
		}
	}
}

func (c *chart) drawCamera(b *broadcast, columns []column, shots []airedShot) {
	var camera, cuts pen
	for _, s := range shots {
		s.span = s.within(c.span)
		entry, known := b.laps.index[s.Car]
		if !known || s.Replay() || b.laps.positionAt(entry, s.from) == 0 {
			camera.lift()
			continue
		}
		follow := func(time float64) {
			if position := b.laps.positionAt(entry, time); position > 0 {
				camera.to(c.x(time), c.y(position))
			}
		}
		if y := c.y(b.laps.positionAt(entry, s.from)); camera.down && (y != camera.y || c.x(s.from) != camera.x) {
			cuts.to(camera.x, camera.y)
			cuts.to(c.x(s.from), y)
			cuts.lift()
			camera.lift()
		}
		follow(s.from)
		for len(columns) > 0 && columns[0].time < s.to {
			if columns[0].time > s.from {
				follow(columns[0].time)
			}
			columns = columns[1:]
		}
		follow(s.to)
	}
	camera.lift()
	c.Camera, c.Cuts = camera.String(), cuts.String()
}

func (c *chart) drawMoments(b *broadcast) {
	for i := range b.moments {
		m := &b.moments[i]
		if m.Position == 0 || m.Time < c.from || m.Time >= c.to {
			continue
		}
		// A pass is marked where the two lines cross.
		position, incident := float64(m.Position), m.Kind == phase.EventIncident
		if !incident {
			position += 0.5
		}
		c.Marks = append(c.Marks, mark{c.x(m.Time), c.y(position), incident, m.verdict.String(),
			fmt.Sprintf("%s %s (%s)", clock(m.Time), b.describe(m), m.verdict)})
	}
	// Crowded marks shrink, so as not to hide the lines.
	c.Radius = tenths(max(2.2, 4.2-float64(len(c.Marks))/150))
}

func (c *chart) drawLaps(b *broadcast) {
	// The lap under way is labelled at the left edge.
	current := b.laps.lapAt(c.from)
	laps := slices.DeleteFunc(slices.Clone(b.laps.laps), func(s lapStart) bool { return s.lap < current || s.time > c.to })
	if len(laps) == 0 {
		return
	}
	c.Labels = append(c.Labels, label{c.Left - 6, c.Top - 12, "Lap", "end faint"})
	every := int(roundStep(float64(len(laps))*tickSpace/2/(c.Right-c.Left), 1, 2, 5, 10, 20, 50))
	for i, start := range laps {
		x := c.x(start.time)
		if crowded := i == 0 && len(laps) > 1 && every == 1 && c.x(laps[1].time)-x < tickSpace/2; start.lap%every == 0 && !crowded {
			c.Grid, c.Labels = append(c.Grid, x), append(c.Labels, label{x + 3, c.Top - 12, strconv.Itoa(start.lap), "faint"})
		}
	}
}

func (c *chart) drawClock() {
	c.Labels = append(c.Labels, label{c.Left - 22, c.Bottom + 10, "Session time", "end faint"})
	every := roundStep(c.seconds()*tickSpace*1.5/(c.Right-c.Left), 10, 30, 60, 120, 300, 600, 1800)
	for time := math.Ceil(c.from/every) * every; time <= c.to; time += every {
		c.Labels = append(c.Labels, label{c.x(time), c.Bottom + 10, clock(time), "middle faint"})
	}
}

// roundStep returns the first of the steps that is large enough, or else a multiple of the last.
func roundStep(least float64, steps ...float64) float64 {
	for _, step := range steps {
		if step >= least {
			return step
		}
	}
	last := steps[len(steps)-1]
	return math.Ceil(least/last) * last
}
