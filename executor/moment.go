package executor

import (
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A moment is a Request with what every rule needs worked out once.
type moment struct {
	*Request
	race     *phase.RaceContext
	style    *sequence.Style
	now      float64
	phase    phase.Phase
	fights   []phase.Battle
	featured []string
	// last is what is on air, or what was last. It is nil at the start.
	last    *sequence.Aired
	cars    map[string]*exposure
	classes []*class
	airSec  float64
	stories []sequence.Story
}

// An exposure is a car and when it was last on screen.
type exposure struct {
	*phase.Car
	class  *class
	seenAt float64
}

// A class is its size and its recent airtime.
type class struct {
	name         string
	cars, airSec float64
}

const (
	never = -1e12
	// shareSec is the span over which classes share the airtime.
	shareSec = 360
)

func look(r *Request) *moment {
	m := &moment{
		Request: r, race: &r.Race, style: &r.Plan.Style, now: r.Race.Time, featured: r.Rig.Featured(&r.Plan.Style),
		cars: make(map[string]*exposure, len(r.Race.Cars)),
	}
	m.fights, m.phase = m.race.Fights(), phase.Derive(r.Race)
	exposures := make([]exposure, len(m.race.Cars))
	for i := range m.race.Cars {
		car := &m.race.Cars[i]
		at := slices.IndexFunc(m.classes, func(c *class) bool { return c.name == car.Class })
		if at < 0 {
			at, m.classes = len(m.classes), append(m.classes, &class{name: car.Class})
		}
		m.classes[at].cars++
		exposures[i] = exposure{car, m.classes[at], never}
		m.cars[car.Number] = &exposures[i]
	}
	for i := range r.History {
		m.last = &r.History[i]
		m.count(m.last)
	}
	return m
}

func (m *moment) count(a *sequence.Aired) {
	if a.Story.Kind == sequence.StoryReplay {
		return
	}
	end, cast := m.endOf(a), a.Story.Cars[:min(2, len(a.Story.Cars))]
	for i := range a.Shots {
		if car := a.Shots[i].Car; !slices.Contains(cast, car) && m.cars[car] != nil {
			m.cars[car].seenAt = end
		}
	}
	for i, number := range cast {
		e := m.cars[number]
		if e == nil {
			continue
		}
		if e.seenAt = end; i == 0 && m.now-end < shareSec && end > a.Start {
			e.class.airSec += end - a.Start
			m.airSec += end - a.Start
		}
	}
}

func (m *moment) endOf(a *sequence.Aired) float64 {
	if a.Ending == "" {
		return m.now
	}
	return a.End
}

func (m *moment) car(number string) *phase.Car {
	if e := m.cars[number]; e != nil {
		return e.Car
	}
	return nil
}

// unseenSec is how long a car has been off screen, counting at most from the start of the history.
func (m *moment) unseenSec(number string) float64 {
	if e := m.cars[number]; e != nil && e.seenAt > never {
		return m.now - e.seenAt
	}
	if len(m.History) == 0 {
		return 60
	}
	return 60 + m.now - m.History[0].Start
}

func (m *moment) isFeatured(number string) bool { return slices.Contains(m.featured, number) }

// shot returns the picture on air.
func (m *moment) shot() sequence.Shot {
	for i := len(m.History) - 1; i >= 0; i-- {
		if shots := m.History[i].Shots; len(shots) > 0 {
			return shots[len(shots)-1]
		}
	}
	return sequence.Shot{Time: never}
}

// place is a car's class position, taken from the order of the leaderboard when it gives none.
func (m *moment) place(car *phase.Car) int {
	if place := car.Place(); place > 0 {
		return place
	}
	return 1 + slices.IndexFunc(m.race.Cars, func(c phase.Car) bool { return c.Number == car.Number })
}

// stake is what a class position is worth beside the lead.
func stake(place int) float64 { return 1 / math.Sqrt(float64(max(1, place))) }

// metresApart is the distance on the road between two cars, or infinity when it is unknown.
func (m *moment) metresApart(a, b string) float64 {
	first, second := m.car(a), m.car(b)
	switch {
	case first == nil || second == nil:
		return math.Inf(1)
	case a == b:
		return 0
	case m.race.Session.TrackLengthM == 0 || first.Pct == 0 && second.Pct == 0:
		return math.Inf(1)
	}
	return math.Abs(math.Remainder(first.Pct-second.Pct, 1)) * m.race.Session.TrackLengthM
}

// firstRunning returns the best-placed car that is really on track, or nil.
func (m *moment) firstRunning() *phase.Car {
	var waiting *phase.Car
	for i := range m.race.Cars {
		car := &m.race.Cars[i]
		if !car.Status.Running() {
			continue
		}
		// A car that stays put while one behind it drives has stalled.
		if car.Speed > 8 && waiting != nil && waiting.Speed < 0.5 || car.Speed > 0.5 && waiting == nil {
			return car
		}
		if waiting == nil {
			waiting = car
		}
	}
	return waiting
}

// neighbour returns the nearest running car of the same class behind (+1) or ahead (-1), or nil.
func (m *moment) neighbour(of *phase.Car, direction int) *phase.Car {
	cars := m.race.Cars
	at := slices.IndexFunc(cars, func(c phase.Car) bool { return c.Number == of.Number })
	for i := at + direction; i >= 0 && i < len(cars); i += direction {
		if cars[i].Class == of.Class && cars[i].Status.Running() {
			return &cars[i]
		}
	}
	return nil
}

// fight returns the battle between two cars, whichever leads, or nil.
func (m *moment) fight(cars []string) *phase.Battle {
	for i := range m.fights {
		b := &m.fights[i]
		if len(cars) > 1 && (b.Behind == cars[0] && b.Ahead == cars[1] || b.Behind == cars[1] && b.Ahead == cars[0]) {
			return b
		}
	}
	return nil
}

// pairing reports whether a story is about two cars together, whichever of them leads.
func pairing(s sequence.Story) bool {
	switch s.Kind {
	case sequence.StoryBattle, sequence.StoryRivals, sequence.StoryPass, sequence.StoryFinalLap, sequence.StoryFinish:
		return len(s.Cars) > 1
	}
	return false
}

// same reports whether two stories are one, perhaps at different stages.
func same(a, b sequence.Story) bool {
	switch {
	case pairing(a) && pairing(b):
		return a.Cars[0] == b.Cars[0] && a.Cars[1] == b.Cars[1] || a.Cars[0] == b.Cars[1] && a.Cars[1] == b.Cars[0]
	case a.Kind != b.Kind:
		return false
	case a.Kind == sequence.StoryStart || a.Kind == sequence.StoryRestart || a.Kind == sequence.StoryLineUp:
		return true
	}
	return a.Subject() == b.Subject() && (a.Kind != sequence.StoryReplay || a.Time == b.Time)
}

// toldSec is how long a story has been on air without a break.
func (m *moment) toldSec(s sequence.Story) float64 {
	since := m.now
	for i := len(m.History) - 1; i >= 0 && same(m.History[i].Story, s); i-- {
		since = m.History[i].Start
	}
	return m.now - since
}
