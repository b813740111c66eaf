// Package schedule finds the best run of the camera over the next seconds. It knows
// nothing of racing: it is given offers, who sees what, and the two costs of moving.
package schedule

import "math"

const (
	// HorizonSec is how far ahead a run is planned, a second at a time.
	HorizonSec = 24
	// fadeSec is the time in which what is only expected loses most of its weight, since the race will have changed.
	fadeSec = 12
	// An arrival buildUpSec before a Whole offer is worth buildUpShare more than one at the last moment.
	buildUpSec, buildUpShare = 3, 0.1
)

// A Timing says how an offer's value is earned.
type Timing uint8

// The timings.
const (
	// Open pays for each second between From and Until. A camera that stays for the whole horizon earns about its Value.
	Open Timing = iota
	// Whole pays its Value to a camera that is there from From to Until, and otherwise nothing.
	Whole
	// Movable takes Stay seconds away from the live picture, at any time from From on, and pays its Value for that.
	Movable
)

// An Offer is what a camera can earn. Its times are in seconds from now.
type Offer struct {
	Value       float64
	Timing      Timing
	From, Until float64
	// Stay is the least time for which the camera stays once it has come for this offer.
	Stay float64
	// Forced is taken without waiting for the stay on air to end.
	Forced bool
}

// A Problem is one instant's choice. Offers are named by their index.
type Problem struct {
	Offers []Offer
	// Places are the offers that the camera may be sent to.
	Places []int
	// Sees reports whether a camera that was sent to one offer earns another, or the same.
	Sees func(place, offer int) bool
	// Near reports whether a cut between two places keeps the viewer in one part of the track.
	Near func(a, b int) bool
	// OnAir is where the camera is, which need not be one of the Places, or -1 at the very start.
	OnAir int
	// Nothing cuts the shot on air for ShotSec, and only a Forced offer for HoldSec. Its place is not
	// left for BriefSec. Only a Whole offer, which cannot wait, has it left within StaySec or its story changed within StorySec.
	ShotSec, HoldSec, BriefSec, StaySec, StorySec float64
	// LeftSec is the time until its sequence ends.
	LeftSec float64
	// LagSec is how long a cut takes to reach the screen.
	LagSec float64
	// JumpCost is paid for each cut that is not Near, and AbandonCost for leaving a sequence before it ends.
	JumpCost, AbandonCost float64
}

// A Move is the first step of the best run: go to Place in InSec seconds. Place is -1 to stay throughout.
type Move struct {
	Place int
	InSec float64
}

// weights holds the weight of each second to come, and in sums their running total, which ends at 1.
var weights, sums = func() (weights, sums [HorizonSec + 1]float64) {
	for t := range weights {
		if weights[t] = math.Exp(-float64(t) / fadeSec); t > 0 {
			sums[t] = sums[t-1] + weights[t-1]
		}
	}
	for t := range sums {
		sums[t] /= sums[HorizonSec]
	}
	return weights, sums
}()

// A place is what a camera earns in one place.
type place struct {
	offer int
	// earned is the running total of its Open offers.
	earned [HorizonSec + 1]float64
	prizes []prize
	// best is the value of the best run that arrives here at each second, and onward that of the best that leaves.
	best, onward [HorizonSec + 1]float64
	// stayed is the most that earned and onward add up to, at each second or later.
	stayed [HorizonSec + 1]float64
}

// A prize is a Whole offer, in seconds: arrive by the first, and do not leave before the second.
type prize struct {
	by, until int
	value     float64
}

func second(t float64) int { return int(max(0, min(HorizonSec, math.Ceil(t-1e-6)))) }

func (p *Problem) survey(at int) place {
	pl := place{offer: at}
	var steady float64
	for i := range p.Offers {
		o := &p.Offers[i]
		switch {
		case o.Timing == Movable || o.From >= HorizonSec || o.Until <= 1e-6 || !p.Sees(at, i):
		case o.Timing == Whole:
			// It is too late to go to one that has begun, but a camera that is there may change its story.
			if by := math.Floor(o.From - p.LagSec); by >= 0 || p.OnAir >= 0 && p.Sees(p.OnAir, i) {
				pl.prizes = append(pl.prizes, prize{int(max(0, by)), second(o.Until), o.Value})
			}
		case o.From <= 0 && o.Until >= HorizonSec:
			steady += o.Value
		default:
			for t, from, until := 0, second(o.From), second(o.Until); t <= HorizonSec; t++ {
				pl.earned[t] += o.Value * max(0, sums[min(t, until)]-sums[from])
			}
		}
	}
	for t := range pl.earned {
		pl.earned[t] += steady * sums[t]
	}
	return pl
}

// between is what a camera earns that arrives at one second and leaves at another.
func (pl *place) between(from, until int) float64 {
	value := pl.earned[until] - pl.earned[from]
	for _, w := range pl.prizes {
		if from <= w.by && until >= w.until {
			value += w.value * (1 - buildUpShare*max(0, 1-float64(w.by-from)/buildUpSec))
		}
	}
	return value
}

// Solve returns the first move of the best run, and for each of the Places the value of the best run that goes there first.
func (p *Problem) Solve() (Move, []float64) {
	places := make([]place, len(p.Places))
	for i, at := range p.Places {
		places[i] = p.survey(at)
	}
	p.planOnward(places)
	move, best := Move{Place: -1}, math.Inf(-1)
	var here place
	if p.OnAir >= 0 {
		here = p.survey(p.OnAir)
		best = here.between(0, HorizonSec)
	}
	values := make([]float64, len(places))
	for i := range places {
		values[i] = math.Inf(-1)
		for t, cost := p.earliest(places[i].offer); t < HorizonSec; t++ {
			paid := cost
			if float64(t) < p.LeftSec {
				paid += p.AbandonCost
			}
			// Of two runs that are worth the same, the one that moves later keeps its options.
			value := here.between(0, t) + places[i].best[t] - paid*weights[t] + 1e-9*float64(t)
			if t == 0 {
				values[i] = value
			}
			if value > best && places[i].offer != p.OnAir {
				move, best = Move{places[i].offer, float64(t)}, value
			}
		}
	}
	return move, values
}

// earliest returns the first second at which the camera may go to an offer, and the cost of the cut.
func (p *Problem) earliest(offer int) (at int, cost float64) {
	if p.OnAir < 0 {
		return 0, 0
	}
	hold, stay := p.HoldSec, p.BriefSec
	if p.Offers[offer].Timing != Whole {
		hold, stay = max(hold, p.StorySec), p.StaySec
	}
	if !p.Near(p.OnAir, offer) {
		hold, cost = max(hold, stay), p.JumpCost
	}
	if p.Offers[offer].Forced {
		hold = 0
	}
	return second(max(p.ShotSec, hold)), cost
}

// planOnward works back from the horizon. Only a run's first move may be to a Movable offer, so that none is counted twice.
func (p *Problem) planOnward(places []place) {
	costs := make([]float64, len(places)*len(places))
	for i := range places {
		places[i].stayed[HorizonSec] = places[i].earned[HorizonSec]
		for j := range places {
			switch cost := &costs[i*len(places)+j]; {
			case i == j || p.Offers[places[j].offer].Timing == Movable:
				*cost = math.Inf(1)
			case !p.Near(places[i].offer, places[j].offer):
				*cost = p.JumpCost
			}
		}
	}
	for t := HorizonSec - 1; t >= 0; t-- {
		for i := range places {
			places[i].best[t] = p.arrive(&places[i], t)
		}
		for i := range places {
			onward := math.Inf(-1)
			for j := range places {
				if value := places[j].best[t] - costs[i*len(places)+j]*weights[t]; value > onward {
					onward = value
				}
			}
			pl := &places[i]
			pl.onward[t], pl.stayed[t] = onward, max(pl.stayed[t+1], pl.earned[t]+onward)
		}
	}
}

// arrive is the value of the best run that comes to a place at a second.
func (p *Problem) arrive(pl *place, t int) float64 {
	o := &p.Offers[pl.offer]
	leave := min(HorizonSec, t+max(1, second(o.Stay)))
	if o.Timing == Movable {
		if float64(t) < o.From {
			return math.Inf(-1)
		}
		return o.Value*weights[t] + max(pl.onward[leave], -p.JumpCost)
	}
	// The best time to leave is the best one after the stay, or after one of the prizes.
	after := func(until int) float64 { return pl.between(t, until) - pl.earned[until] + pl.stayed[until] }
	best := after(leave)
	for _, w := range pl.prizes {
		if w.until > leave {
			best = max(best, after(w.until))
		}
	}
	return best
}
