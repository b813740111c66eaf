package racegen

import (
	"math"
	"slices"
)

const (
	binM      = 2  // resolution of the speed profile
	braking   = 13 // m/s², on an ordinary lap
	pitLimit  = 22 // m/s
	pitHalfM  = 220
	approachM = 260 // an attack is launched this long before the braking point
	exitM     = 130

	roadCourseM, ovalM = 4400, 2414
)

// A corner is taken at a constant speed from its start to its end.
type corner struct {
	from, to float64
	speed    float64
	// passing is how inviting an attack is here, from 0 to 1.
	passing float64
}

// A zone is what a driver is doing at a point of the lap.
type zone uint8

const (
	straight zone = iota
	approach
	brakes
	turn
	exit
)

type spot struct {
	speed   float64
	passing float64 // of the corner that this spot leads to
	zone    zone
}

// racecraft is how cars race each other on a kind of track. Paces are shares of
// the reference speed.
type racecraft struct {
	spread     float64 // of skill, best to worst
	wobble     float64 // of pace, from corner to corner
	mistakes   float64 // chance of one in each corner
	draft      float64 // gain on a straight, nose to tail
	dirtyAir   float64 // loss in a corner, nose to tail
	concertina float64 // gain under braking and loss on the exit, nose to tail
	wakeSec    float64 // how far back these are felt
	headwaySec float64 // the closest that a car follows
	boldness   float64 // chance of attacking where it is most inviting
	lunge      float64 // typical gain of an attack under braking
	spinEvery  float64 // car-seconds of racing between spins
}

// A track is a lap at the reference speed. Points on it are metres past the timing line.
type track struct {
	racecraft
	name    string
	lengthM float64
	lapSec  float64
	spots   []spot
	// gridM is the start line, and pitM the middle of the pit lane, which runs
	// pitHalfM either side of it. Both are below zero before the timing line.
	gridM, pitM float64
}

func (o Options) lapM() float64 {
	if o.Oval {
		return ovalM
	}
	return roadCourseM
}

// track builds the circuit, with its line, grid and pit lane where the options put them.
func (o Options) track() *track {
	build := roadCourse
	if o.Oval {
		build = oval
	}
	t := build()
	line := int(t.wrap(o.LineM)/binM) % len(t.spots)
	t.spots = slices.Concat(t.spots[line:], t.spots[:line])
	t.gridM, t.pitM = o.GridM-o.LineM, o.PitLaneM-o.LineM
	return t
}

func roadCourse() *track {
	craft := racecraft{
		spread: 0.035, wobble: 0.012, mistakes: 0.012, draft: 0.042, dirtyAir: 0.016, concertina: 0.11, wakeSec: 1,
		headwaySec: 0.1, boldness: 0.68, lunge: 0.05, spinEvery: 4800,
	}
	return newTrack("Alder Ridge", roadCourseM, craft, []corner{
		{620, 690, 21, 1}, {930, 1030, 36, 0.1}, {1220, 1290, 27, 0.3}, {1560, 1720, 45, 0.05},
		{2520, 2570, 17, 1}, {2860, 2960, 34, 0.15}, {3130, 3230, 40, 0.05}, {3680, 3750, 24, 0.6}, {3950, 4060, 35, 0.1},
	})
}

func oval() *track {
	craft := racecraft{
		spread: 0.012, wobble: 0.004, mistakes: 0.006, draft: 0.018, dirtyAir: 0.003, wakeSec: 1.5,
		headwaySec: 0.09, boldness: 0.3, lunge: 0.03, spinEvery: 17000,
	}
	return newTrack("Cinder Flats Speedway", ovalM, craft, []corner{{380, 830, 66, 1}, {1590, 2040, 66, 1}})
}

// traction is the acceleration at a speed, in m/s².
func traction(speed float64) float64 { return max(0.3, 9*(1-speed/82)) }

func newTrack(name string, lengthM float64, craft racecraft, corners []corner) *track {
	t := &track{racecraft: craft, name: name, lengthM: lengthM, spots: make([]spot, int(lengthM/binM))}
	n := len(t.spots)
	at := func(bin int) *spot { return &t.spots[(bin+n)%n] }
	for i := range t.spots {
		t.spots[i].speed = math.Inf(1)
	}
	for _, c := range corners {
		for i := int(c.from / binM); i < int(c.to/binM); i++ {
			*at(i) = spot{speed: c.speed, passing: c.passing, zone: turn}
		}
	}
	for i := range 2 * n {
		v := at(i - 1).speed
		at(i).speed = min(at(i).speed, math.Sqrt(v*v+2*traction(v)*binM))
	}
	for _, c := range corners {
		for i := int(c.to / binM); i < int((c.to+exitM)/binM) && at(i).zone == straight; i++ {
			at(i).zone = exit
		}
		i := int(c.from/binM) - 1
		for ; ; i-- {
			v := at(i + 1).speed
			if v = math.Sqrt(v*v + 2*braking*binM); v >= at(i).speed {
				break
			}
			*at(i) = spot{speed: v, passing: c.passing, zone: brakes}
		}
		for last := i - approachM/binM; i > last && at(i).zone == straight; i-- {
			at(i).zone, at(i).passing = approach, c.passing
		}
	}
	for _, s := range t.spots {
		t.lapSec += binM / s.speed
	}
	return t
}

func (t *track) at(pos float64) *spot { return &t.spots[min(int(pos/binM), len(t.spots)-1)] }

// wrap returns the point of the lap that lies a distance from the line, which may be negative.
func (t *track) wrap(metres float64) float64 { return math.Mod(metres+t.lengthM, t.lengthM) }

// ahead is the distance along the road from one point of the lap to another.
func (t *track) ahead(from, to float64) float64 {
	if to < from {
		return to - from + t.lengthM
	}
	return to - from
}
