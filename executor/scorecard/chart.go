package scorecard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// Lengths are in the SVG's units, which are pixels on a desktop.
const (
	leftMargin, rightMargin, topMargin = 104, 170, 30
	// A session of up to an hour fits the page; a longer one scrolls.
	pageWidth, pageSec, maxPages = 920, 3600, 12
	rowHeight, laneHeight        = 15, 18
	// tickSpace is the least room for a label on an axis.
	tickSpace = 46
)

// A chart is the lap chart over the shot timeline, on one axis of time.
type chart struct {
	Width, Height, Left, Right float64
	// The lap chart runs from Top to Foot, and the timeline on to Bottom.
	Top, Foot, Bottom float64
	Scrolls           bool
	Labels            []label
	Grid              []float64
	Cautions, Shots   []box
	Lanes             []box
	Lines             []line
	// Camera follows the car on screen, and Cuts joins its pieces.
	Camera, Cuts string
	Marks        []mark
	Radius       float64
	Classes      []line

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

func (b *broadcast) chart(classes []string) chart {
	c := chart{Left: leftMargin, Top: topMargin, span: span{b.history[0].Start, b.history[len(b.history)-1].End}}
	pages := max(1, min(maxPages, c.seconds()/pageSec))
	c.Right, c.Scrolls = math.Round(c.Left+pageWidth*pages), pages > 1
	rows := 0.0
	for _, column := range b.laps.columns {
		for entry := range column.positions {
			rows = max(rows, column.position(entry))
		}
	}
	c.Width, c.Foot = c.Right+rightMargin, c.Top+max(rows, float64(len(b.laps.latest)))*rowHeight
	if len(b.laps.columns) > 0 {
		c.drawOrder(b, classes)
		c.drawCamera(b)
		c.drawMoments(b)
	}
	c.drawTimeline(b)
	c.drawLaps(b)
	c.drawClock()
	return c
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

func (c *chart) drawOrder(b *broadcast, classes []string) {
	for i, e := range b.laps.entries {
		var p pen
		for _, column := range b.laps.columns {
			if position := column.position(i); position > 0 {
				p.to(c.x(column.time), c.y(position))
			} else {
				p.lift()
			}
		}
		p.lift()
		colour := tint(classes, e.class)
		c.Lines = append(c.Lines, line{p.String(), e.String(), colour})
		if start := b.laps.columns[0].position(i); start > 0 {
			c.Labels = append(c.Labels, label{c.Left - 6, c.y(start), "#" + text.Line(e.number, 6), fmt.Sprintf("end tint%d", colour)})
		}
		if legend := (line{Title: className(e.class), Tint: colour}); b.multiclass() && !slices.Contains(c.Classes, legend) {
			c.Classes = append(c.Classes, legend)
		}
	}
	for i, car := range b.laps.latest {
		y := c.y(float64(i + 1))
		c.Labels = append(c.Labels, label{c.Right + 22, y, strconv.Itoa(i + 1), "end faint"},
			label{c.Right + 28, y, text.Line(b.entry(car.Number).String(), 22), fmt.Sprintf("tint%d", tint(classes, car.Class))})
	}
	for _, caution := range b.laps.cautions {
		c.Cautions = append(c.Cautions, box{X: c.x(caution.from), Width: tenths(c.x(caution.to) - c.x(caution.from))})
	}
}

func (c *chart) drawCamera(b *broadcast) {
	var camera, cuts pen
	columns := b.laps.columns
	for i := range b.shots {
		s := &b.shots[i]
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
	// Crowded marks shrink, so as not to hide the lines.
	c.Radius = tenths(max(2.2, 4.2-6*float64(len(b.moments))/(c.Right-c.Left)))
	for i := range b.moments {
		m := &b.moments[i]
		if m.position == 0 || m.Time < c.from {
			continue
		}
		// A pass is marked where the two lines cross.
		position, incident := float64(m.position), m.Kind == phase.EventIncident
		if !incident {
			position += 0.5
		}
		c.Marks = append(c.Marks, mark{c.x(m.Time), c.y(position), incident, m.verdict.String(),
			fmt.Sprintf("%s %s (%s)", clock(m.Time), b.describe(m), m.verdict)})
	}
}

// A lane is a row of the timeline.
type lane struct {
	order       int
	name, class string
}

func laneOf(s *airedShot) lane {
	if s.Replay() || s.of.Story.Kind == sequence.StoryReplay {
		return lane{4, "Replays", "replay"}
	}
	switch s.of.Story.Kind {
	case sequence.StoryGrid, sequence.StoryStart, sequence.StoryRestart, sequence.StoryFinalLap, sequence.StoryVictory, sequence.StoryFinish:
		return lane{0, "Start, finish", "flag"}
	case sequence.StoryBattle, sequence.StoryPass, sequence.StoryRivals:
		return lane{1, "Battles", "battle"}
	case sequence.StoryFlyingLap:
		return lane{2, "Flying laps", "battle"}
	case sequence.StoryIncident:
		return lane{3, "Incidents", "incident"}
	case sequence.StoryCaution, sequence.StoryLineUp:
		return lane{5, "Caution", "caution"}
	case sequence.StoryPit, sequence.StoryRejoin:
		return lane{6, "Pit stops", "pit"}
	}
	if s.of.By == sequence.ByOperator {
		return lane{8, "Operator", "flag"}
	}
	return lane{7, "Leader, field", "field"}
}

func (c *chart) drawTimeline(b *broadcast) {
	var lanes []lane
	for i := range b.shots {
		if l := laneOf(&b.shots[i]); !slices.Contains(lanes, l) {
			lanes = append(lanes, l)
		}
	}
	slices.SortFunc(lanes, func(x, y lane) int { return cmp.Compare(x.order, y.order) })
	top := func(row int) float64 { return c.Foot + float64(row+1)*laneHeight }
	for row, l := range lanes {
		c.Lanes = append(c.Lanes, box{X: c.Left, Y: top(row), Width: c.Right - c.Left})
		c.Labels = append(c.Labels, label{c.Left - 6, top(row) + 7, l.name, "end"})
	}
	seconds := make([]float64, len(lanes))
	for i := range b.shots {
		s := &b.shots[i]
		row := slices.Index(lanes, laneOf(s))
		seconds[row] += s.seconds()
		// A hairline between shots shows the cut.
		width := c.x(s.to) - c.x(s.from)
		c.Shots = append(c.Shots, box{c.x(s.from), top(row), tenths(max(0.5, width-min(1, width/5))), lanes[row].class,
			fmt.Sprintf("%s %s, %s, %.1f s (%s)", clock(s.from), b.subjectOf(s), s.Camera, s.seconds(), templateName(s.of))})
	}
	for row := range lanes {
		c.Labels = append(c.Labels, label{c.Right + 8, top(row) + 7, clock(seconds[row]), "faint"})
	}
	c.Bottom = top(len(lanes))
	c.Height = c.Bottom + 26
}

func (c *chart) drawLaps(b *broadcast) {
	laps := b.laps.laps
	if len(laps) == 0 {
		return
	}
	c.Labels = append(c.Labels, label{c.Left - 6, c.Top - 12, "Lap", "end faint"})
	every := int(roundStep(float64(len(laps))*tickSpace/2/(c.Right-c.Left), 1, 2, 5, 10, 20, 50))
	for _, start := range laps {
		if x := c.x(start.time); start.lap%every == 0 || start.lap == 1 && every > 2 {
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
