package racegen

import (
	"math"
	"math/rand/v2"

	"github.com/director/director/phase/timing"
)

const (
	blinkEverySec = 900 // for each car
	stallEverySec = 400
	pitJumpM      = 45
)

// A feed reports the race as a simulator's telemetry would. It has random
// numbers of its own, so its glitches leave the racing alone.
type feed struct {
	rng     *rand.Rand // nil for clean telemetry
	hz      float64
	frames  int
	due     float64 // time of the coming frame
	samples []timing.Sample
	blinks  []blink
}

type blink struct{ from, to float64 }

func newFeed(o Options) feed {
	f := feed{hz: o.Hz, samples: make([]timing.Sample, o.Cars)}
	f.frames, f.due = int(o.JoinSec*o.Hz), o.JoinSec
	if !o.NoGlitches {
		f.rng, f.blinks = rand.New(rand.NewPCG(o.Seed, 2)), make([]blink, o.Cars)
		for i := range f.blinks {
			f.blinks[i] = f.nextBlink()
		}
	}
	return f
}

// nextBlink is mostly a moment, and now and then over two minutes.
func (f *feed) nextBlink() blink {
	from := f.due + f.rng.ExpFloat64()*blinkEverySec
	longest := 2.5
	if f.rng.IntN(12) == 0 {
		longest = 140
	}
	x := f.rng.Float64()
	return blink{from, from + 0.25*math.Pow(longest/0.25, x*x)}
}

// sample reports the field at f.due, which lies within the race's last step,
// and schedules the next frame.
func (f *feed) sample(r *Race) []timing.Sample {
	lap, behind := r.track.lengthM, r.now-f.due
	for i := range r.cars {
		c := &r.cars[i]
		s := &f.samples[c.slot]
		*s = timing.Sample{}
		if r.opts.Official {
			*s = c.official()
		}
		if c.mode == away || f.blinking(c.slot) {
			continue
		}
		s.Present, s.Laps, s.Pit = true, c.laps, c.onPitRoad()
		s.OffTrack = c.wide || c.mode == spinning && c.speed < 2*crawl || c.mode == stranded
		if !r.opts.Type.IsRace() {
			s.LastLapSec, s.BestLapSec = c.lastLap, c.bestLap
		}
		pos := c.pos - c.speed*behind
		if f.rng != nil {
			pos += pitJump(c, r.track)
		}
		if pos < 0 {
			pos, s.Laps = pos+lap, s.Laps-1
		} else if pos >= lap {
			pos, s.Laps = pos-lap, s.Laps+1
		}
		if f.rng != nil && pos+c.speed/f.hz >= lap && f.rng.IntN(3) == 0 {
			// The lap counter ticks early; very near the line the distance goes with it.
			if s.Laps++; lap-pos < 0.0005*lap {
				pos -= lap
			}
		}
		s.Pct = math.Floor(pos/lap*1e6) / 1e6
		if r.state.BeforeStart() {
			s.Laps = -1 // wherever the car stands, as in iRacing
		}
	}
	f.schedule()
	return f.samples
}

func (f *feed) blinking(slot int) bool {
	if f.rng == nil || f.due < f.blinks[slot].from {
		return false
	}
	if f.due < f.blinks[slot].to {
		return true
	}
	f.blinks[slot] = f.nextBlink()
	return false
}

// pitJump is how far ahead of itself a car is reported once it leaves the track
// for the pit entry. The error has faded by its stall.
func pitJump(c *car, t *track) float64 {
	switch {
	case c.mode == running && c.pitting && t.ahead(c.pos, t.pitEntry()+20) < 110:
		return pitJumpM
	case c.mode == laneIn:
		return pitJumpM * max(0, 1-t.inLane(c.pos)/c.stall)
	}
	return 0
}

// schedule makes one frame in twenty a little late, and a few up to 2.8 s.
func (f *feed) schedule() {
	f.frames++
	late := 0.0
	if f.rng != nil {
		switch x := f.rng.Float64(); {
		case x < 1/(stallEverySec*f.hz):
			f.frames += int(f.rng.Float64() * (2.8*f.hz - 1))
		case x < 0.05:
			late = 0.5 * f.rng.Float64()
		}
	}
	f.due = math.Round((float64(f.frames)+late)/f.hz*1000) / 1000
}
