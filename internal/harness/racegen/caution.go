package racegen

import (
	"math"

	"github.com/director/director/phase"
)

const (
	paceSpeed = 31  // m/s
	queueGapM = 14  // between cars behind the pace car
	restartM  = 150 // the green flag falls this far before the line
)

// The paceCar is never in a frame, but nobody on track may pass it.
type paceCar struct {
	out   bool
	pos   float64
	speed float64
	legs  []leg // still to drive
	plan  [3]leg
}

// A leg ends at the line; the last one at the restart.
type leg struct{ metres, speed float64 }

func (r *Race) leadPaceLap() {
	p := &r.paceCar
	p.out, p.pos = true, r.order[0].pos+queueGapM
	p.plan[0] = leg{r.track.lengthM - p.pos - restartM + r.track.gridM, 0.8 * paceSpeed}
	p.legs = p.plan[:1]
}

// showYellow answers a car that has come to rest.
func (r *Race) showYellow(c *car) {
	switch {
	case r.opts.Cautions == phase.NoCautions || r.paceCar.out:
	case r.opts.Cautions == phase.FullCautions && (r.opts.Oval || c.fate >= towed) && r.timeForCaution():
		r.throwCaution()
	case c.fate != rejoins:
		r.yellowTil = max(r.yellowTil, c.until+3)
	}
}

// timeForCaution keeps a race from ending behind the pace car.
func (r *Race) timeForCaution() bool {
	if r.opts.Laps > 0 {
		return r.lapsRemain() > 6
	}
	return r.timeRemain(r.now) > 3*r.track.lengthM/paceSpeed+2*r.track.lapSec
}

// throwCaution follows the timing of a real caution on a 2.4 km oval: the field
// is gathered at 94 s, one lap to green comes at 175 s and green at 253 s. On
// the longer road course the middle lap is left out.
func (r *Race) throwCaution() {
	p, lap := &r.paceCar, r.track.lengthM
	p.out, p.pos = true, math.Mod(r.leader().pos+120, lap)
	gather := lap - p.pos
	if gather < 0.75*lap {
		gather += lap
	}
	if r.opts.Oval {
		p.plan = [3]leg{{gather, gather / 94}, {lap, lap / 81}, {lap - restartM, (lap - restartM) / 78}}
		p.legs = p.plan[:]
	} else {
		p.plan = [3]leg{{gather, paceSpeed}, {lap - restartM, paceSpeed}}
		p.legs = p.plan[:2]
	}
}

// pitsOpen holds for the one lap on which the field reaches the pit entry at the end of the first leg.
func (r *Race) pitsOpen() bool {
	p, lap := &r.paceCar, r.track.lengthM
	if &p.legs[0] == &p.plan[0] {
		return p.legs[0].metres < 0.6*lap
	}
	return r.opts.Oval && len(p.legs) == 2 && p.legs[0].metres > 0.6*lap
}

func (r *Race) drivePaceCar() {
	p := &r.paceCar
	p.speed = min(p.legs[0].speed, r.track.at(p.pos).speed)
	p.pos = math.Mod(p.pos+p.speed*stepSec, r.track.lengthM)
	if p.legs[0].metres -= p.speed * stepSec; p.legs[0].metres > 0 {
		return
	}
	if p.legs = p.legs[1:]; len(p.legs) == 0 {
		r.goGreen()
	}
}

// queueSpeed closes c up to the car ahead, or to the pace car.
func (r *Race) queueSpeed(c *car, i int, here *spot) float64 {
	metres, speed := r.track.ahead(c.pos, r.paceCar.pos), r.paceCar.speed
	for n := 1; n < len(r.road); n++ {
		other, d := r.carAhead(i, n)
		if d > metres {
			break
		}
		if other.mode == running && (r.now >= other.slowTil || r.now < c.slowTil) {
			metres, speed = d, other.speed
			break
		}
	}
	room := metres - min(queueGapM, r.track.lengthM/2/float64(len(r.cars)))
	if r.state == phase.Pacing && c.grid > 0 && r.cars[c.grid-1].class != c.class {
		room -= r.opts.ClassGapM
	}
	closing := room / 2
	if room > 24 {
		closing = math.Sqrt(6 * room)
	}
	return max(0, min(0.85*here.speed, speed+closing))
}
