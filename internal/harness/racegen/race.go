package racegen

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// stepSec is the step of the physics, whatever the rate of frames.
const stepSec = 0.1

// A Race is a made-up session. It is a [sim.Source] that runs as fast as it is
// read; [sim.Paced] plays it in real time. It is for one goroutine.
type Race struct {
	opts  Options
	track *track
	rng   *rand.Rand

	session, delivered *timing.Session

	steps int
	now   float64
	cars  []car  // in grid order
	order []*car // furthest first
	road  []*car // by place on the lap, from the line onwards

	control
	spinDue float64 // car-seconds of racing until the next spin
	truth   truthLog
	// scoreboardStale is set when a car has crossed the line in this step.
	scoreboardStale bool
	feed            feed
}

func start(p preset) (*Race, error) {
	o := p.options.withDefaults()
	if err := o.check(); err != nil {
		return nil, fmt.Errorf("synthetic race: %w", err)
	}
	r := &Race{opts: o, track: o.track(), rng: rand.New(rand.NewPCG(o.Seed, 1))}
	r.enter(p)
	for i := range r.cars {
		r.order, r.road = append(r.order, &r.cars[i]), append(r.road, &r.cars[i])
	}
	r.open()
	r.sortRoad()
	r.planSpin()
	r.feed = newFeed(o)
	return r, nil
}

// Next returns the next frame, and io.EOF after the cool-down.
func (r *Race) Next(ctx context.Context) (sim.Update, error) {
	at := r.feed.due
	for ctx.Err() == nil && r.now < at && !r.over() {
		r.step()
	}
	if err := ctx.Err(); err != nil {
		return sim.Update{}, err
	}
	if r.now < at {
		return sim.Update{}, io.EOF
	}
	u := sim.Update{Frame: timing.Frame{
		Time: at, State: r.state, Flags: r.flags(), LapsRemain: r.lapsRemain(), TimeRemainSec: r.timeRemain(at),
		Cars: r.feed.sample(r), TimesLaps: r.opts.Official || !r.opts.Type.IsRace(),
	}}
	if r.session != r.delivered {
		u.Session, r.delivered = r.session, r.session
	}
	return u, nil
}

func (r *Race) step() {
	r.steps++
	r.now = float64(r.steps) / (1 / stepSec)
	r.officiate()
	if r.state == phase.Grid {
		return
	}
	for i, c := range r.road {
		r.drive(c, i)
	}
	for _, c := range r.road {
		r.move(c)
	}
	r.sortRoad()
	r.sortOrder()
	r.updateScoreboard()
}

// move advances a car, and times its lap at the line.
func (r *Race) move(c *car) {
	c.pos += c.speed * stepSec
	switch {
	case c.pos < 0:
		c.pos += r.track.lengthM
		c.laps--
	case c.pos >= r.track.lengthM:
		c.pos -= r.track.lengthM
		c.laps++
		r.crossLine(c, r.now-c.pos/c.speed)
	}
}

// place puts a car at a distance from the start line, which may be negative.
func (r *Race) place(c *car, dist float64) {
	laps := math.Floor(dist / r.track.lengthM)
	c.laps, c.pos = int(laps), dist-laps*r.track.lengthM
}

func (r *Race) dist(c *car) float64 { return float64(c.laps)*r.track.lengthM + c.pos }

// Both orders change little in a step, which suits an insertion sort.
func (r *Race) sortRoad() {
	for i := range r.road {
		for ; i > 0 && r.road[i].pos < r.road[i-1].pos; i-- {
			r.road[i], r.road[i-1] = r.road[i-1], r.road[i]
		}
	}
}

func (r *Race) sortOrder() {
	for i := range r.order {
		for ; i > 0 && r.dist(r.order[i]) > r.dist(r.order[i-1]); i-- {
			r.notePass(r.order[i], r.order[i-1])
			r.order[i], r.order[i-1] = r.order[i-1], r.order[i]
		}
	}
}

func (r *Race) between(least, most float64) float64 { return least + (most-least)*r.rng.Float64() }

func (r *Race) chance(p float64) bool { return r.rng.Float64() < p }
