package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/internal/schedule"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// mostPlaces are the best offers that the scheduler may send the camera to. The rest still count where they are in the picture.
const mostPlaces = 10

// A plan is the scheduler's problem for a board, with the story on air as one more offer.
type plan struct {
	*Board
	schedule.Problem
	// all are the board's offers, and then the story on air if there is one.
	all []*offer
	// cameras holds the car that the live camera follows at each of them, or nil.
	cameras []*phase.Car
}

// pose sets the problem. In mid-sequence, leaving has its cost and the shot its holds.
func (m *Board) pose(midSequence bool) *plan {
	p := &plan{Board: m, all: make([]*offer, len(m.offers), len(m.offers)+1), cameras: make([]*phase.Car, len(m.offers)+1)}
	for i := range m.offers {
		if p.all[i] = &m.offers[i]; !p.all[i].traits.Away {
			p.cameras[i] = p.all[i].first
		}
	}
	p.OnAir, p.LagSec = -1, m.Rig.CutSec
	p.JumpCost, p.AbandonCost = costs(m.Style)
	if m.Last != nil {
		p.OnAir, p.all = len(p.all), append(p.all, m.onAirOffer(midSequence))
		if !p.all[p.OnAir].traits.Away && !m.Shot.Replay() {
			p.cameras[p.OnAir] = m.Car(m.Shot.CameraCar)
		}
		placeSec := m.placeSec()
		p.BriefSec, p.StaySec = 2*shotSec-placeSec, staySec-placeSec
	}
	if midSequence {
		p.ShotSec, p.LeftSec = max(shotSec, float64(m.Style.TransitionMs)/1000)-(m.Now-m.Shot.Time), m.leftSec()
		p.StorySec, p.HoldSec = 2*shotSec-(m.Now-m.Last.Start), m.styleHoldSec()
	}
	p.Offers = make([]schedule.Offer, len(p.all))
	for i, o := range p.all {
		p.Offers[i] = schedule.Offer{Value: o.Score, Timing: o.timing, From: o.from, Until: o.until, Stay: staySec, Forced: o.Must || o.sudden}
		if o.timing == schedule.Movable {
			p.Offers[i].Stay = o.until - o.from
		}
		// A story that is on air in mid-sequence is told already.
		told := i == p.OnAir || midSequence && o.tells(&m.Last.Story, p.all[p.OnAir].first) && p.sees(p.OnAir, i)
		if !told && o.isPlace() && o.from < schedule.HorizonSec {
			p.Places = append(p.Places, i)
		}
	}
	slices.SortStableFunc(p.Places, func(a, b int) int { return cmp.Compare(p.all[b].Score, p.all[a].Score) })
	// Filler is not the story to tell of a picture that holds a better one.
	ranked := p.Places
	p.Places = make([]int, 0, mostPlaces)
	for rank := 0; rank < len(ranked) && len(p.Places) < mostPlaces; rank++ {
		i := ranked[rank]
		if !p.all[i].traits.Quiet || !slices.ContainsFunc(ranked[:rank], func(j int) bool { return !p.all[j].traits.Quiet && p.all[j].isDue() && p.sees(i, j) }) {
			p.Places = append(p.Places, i)
		}
	}
	p.Sees, p.Near = p.sees, p.isNear
	return p
}

// onAirOffer is what the sequence on air is worth by itself, beside the offers that its camera sees.
func (m *Board) onAirOffer(midSequence bool) *offer {
	o := &offer{Story: m.Last.Story, until: math.Inf(1)}
	m.lookUp(o)
	o.Must = false
	switch {
	case midSequence && !m.hasPicture():
		o.Score = -mustPoints
	case midSequence && o.traits.Once && m.find(&o.Story) < 0:
		// It plays to its end, though the race may stop offering it.
		o.Score = max(o.Score, newsPoints*oneIf(!o.traits.Quiet))
		o.whole(0, m.leftSec())
	default:
		o.Score = 0
	}
	return o
}

// hasPicture reports whether the story on air is still worth a camera.
func (m *Board) hasPicture() bool {
	story, car := &m.Last.Story, m.Car(m.Shot.CameraCar)
	switch traits := TraitsOf(story.Kind); {
	case traits.Away:
		return true
	case m.find(story) >= 0:
		return car == nil || m.Shot.Car == "" || car.Status.Watchable() || slices.Contains(story.Cars[:1], car.Number)
	case car == nil:
		return m.Shot.CameraCar == ""
	case !car.Status.Watchable() || car.Away || m.Last.Phase != m.Phase && m.Last.Phase == phase.Caution:
		return false
	default:
		return traits.Once || !traits.Brief && (story.Kind == "" || !car.Status.InPits() || m.Last.Story.Must)
	}
}

// isNear reports whether a cut is free. Filler soon moves on, so it costs a jump wherever it begins.
func (p *plan) isNear(from, to int) bool {
	return !p.all[to].traits.Quiet && moment.Metres(&p.Race, p.cameras[from], p.cameras[to]) < moment.NearM
}

func (p *plan) sees(place, i int) bool {
	o, at, camera := p.all[i], p.all[place], p.cameras[place]
	switch {
	case place == i || i == p.OnAir:
		return place == i
	case o.tells(&at.Story, at.first) && (place != p.OnAir || o.reachM != ownCar):
		return true
	case o.reachM == 0 || camera == nil:
		return false
	}
	return moment.Metres(&p.Race, camera, o.first) < o.reachM || o.traits.Pair && moment.Metres(&p.Race, camera, o.second) < o.reachM ||
		slices.Contains(o.near, camera.Number)
}

// Preferred orders the stories for the end of a sequence, by the best run that begins with each.
func (m *Board) Preferred() []sequence.Story {
	if m.preferred != nil {
		return m.preferred
	}
	p := m.pose(false)
	_, values := p.Solve()
	offers := m.listed()
	for _, o := range offers {
		o.run = -1e6 + o.Score
		for i, place := range p.Places {
			if p.all[place].tells(&o.Story, o.first) {
				// Among stories that share a picture, the biggest is the one to tell.
				o.run = max(o.run, values[i]+min(o.Score, newsPoints)/100)
			}
		}
		o.run += 1e7 * oneIf(o.Must)
	}
	slices.SortStableFunc(offers, func(a, b *offer) int { return cmp.Compare(b.run, a.run) })
	m.preferred = storiesOf(offers)
	return m.preferred
}

// Coming returns the story that is likely to follow the one on air, and the seconds until it does. It is false when none is.
func (m *Board) Coming() (story sequence.Story, inSec float64, likely bool) {
	// What would follow a sequence changes too often to be named before its last nearEndSec.
	const nearEndSec = 5
	if m.Last == nil || m.Last.Ending != "" {
		return story, 0, false
	}
	p := m.pose(true)
	if rest := m.Reel(&m.Last.Story); len(rest) > 0 {
		return rest[0], p.LeftSec, true
	}
	if move, _ := p.Solve(); move.Place >= 0 && move.InSec <= p.LeftSec {
		story, inSec = p.all[move.Place].Story, move.InSec
	} else if p.LeftSec <= nearEndSec && len(m.Preferred()) > 0 {
		story, inSec = m.Preferred()[0], p.LeftSec
	}
	return story, inSec, story.Kind != "" && !Same(&story, &m.Last.Story)
}
