// Package moment works out, once for each decision, the facts that the stories and the casting both need.
package moment

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/phase/forecast"
	"github.com/director/director/sequence"
)

// A Request has the fields of executor.Request, where they are explained, so that one converts to the other.
type Request struct {
	ID            string
	Race          phase.RaceContext
	Ahead         []phase.Event
	AheadSec      float64
	Plan          sequence.Plan
	Rig           sequence.Rig
	Library       []sequence.PortableSequence
	History       []sequence.Aired
	Feedback      []sequence.Feedback
	Notes         string
	Summary       string
	Story         sequence.Story
	CustomStories []sequence.Story
	Guidance      sequence.Guidance
	Airtime       sequence.Airtime
	Outlook       forecast.Outlook
	MaxMs         int
	Seed          uint64
}

// Gate returns the gate for a sequence that tells a story within a range.
func (r *Request) Gate(story sequence.Story, within sequence.DurationRange) *sequence.Gate {
	return &sequence.Gate{
		Rig: r.Rig, Style: r.Plan.Style, Race: r.Race, History: r.History, Library: r.Library, Story: story, Range: within,
	}
}

// A Moment is a Request with what every rule needs worked out once.
type Moment struct {
	// Request is the one that was given, with what it lacked worked out.
	*Request
	given    *Request
	Style    *sequence.Style
	Now      float64
	Phase    phase.Phase
	Fights   []phase.Battle
	Featured []string
	// Contenders are the first three of each class's championship, before this race or as it stands.
	Contenders []string
	// Last is what is on air, or what was last. It is nil at the start.
	Last *sequence.Aired
	// Shot is the picture on air.
	Shot    sequence.Shot
	cars    map[string]*exposure
	classes []*class
	airSec  float64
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
	// shareSec is the span over which cars and classes share the airtime.
	shareSec = 360
	// NearM is the furthest that a cut can go and still feel like the same place.
	NearM = 55
	// LookSec is the shortest look at a car that tells the viewer anything.
	LookSec = 9
)

// Of works out a request's moment.
func Of(given *Request) *Moment {
	r := completed(given)
	m := &Moment{
		Request: r, given: given, Style: &r.Plan.Style, Now: r.Race.Time, Featured: r.Rig.Featured(&r.Plan.Style),
		cars: make(map[string]*exposure, len(r.Race.Cars)),
	}
	m.Fights, m.Phase = m.Race.Fights(), phase.Derive(r.Race)
	exposures := make([]exposure, len(m.Race.Cars))
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		at := slices.IndexFunc(m.classes, func(c *class) bool { return c.name == car.Class })
		if at < 0 {
			at, m.classes = len(m.classes), append(m.classes, &class{name: car.Class})
		}
		m.classes[at].cars++
		exposures[i] = exposure{car, m.classes[at], never}
		m.cars[car.Number] = &exposures[i]
	}
	m.Shot.Time = never
	for i := range r.History {
		if m.Last = &r.History[i]; len(m.Last.Shots) > 0 {
			m.Shot = m.Last.Shots[len(m.Last.Shots)-1]
		}
		if m.Now-m.EndOf(m.Last) < shareSec {
			m.count(m.Last)
		}
	}
	for _, s := range r.Rig.Setup.League.Standings(r.Race) {
		if s.Racing && s.PointsBefore > 0 && min(s.Place, s.PlaceBefore) <= 3 {
			m.Contenders = append(m.Contenders, s.Number)
		}
	}
	return m
}

func (m *Moment) count(a *sequence.Aired) {
	if a.Story.Kind == sequence.StoryReplay {
		return
	}
	end, cast := m.EndOf(a), a.Story.Cars[:min(2, len(a.Story.Cars))]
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
		if e.seenAt = end; i == 0 && end > a.Start {
			e.class.airSec += end - a.Start
			m.airSec += end - a.Start
		}
	}
}

// EndOf returns when a sequence left the air, or the present if it has not.
func (m *Moment) EndOf(a *sequence.Aired) float64 {
	if a.Ending == "" {
		return m.Now
	}
	return a.End
}

// Car returns the car with a number, or nil.
func (m *Moment) Car(number string) *phase.Car {
	if e := m.cars[number]; e != nil {
		return e.Car
	}
	return nil
}

// UnseenSec is how long a car has been off screen, counting at most from the start of the history.
func (m *Moment) UnseenSec(number string) float64 {
	if e := m.cars[number]; e != nil && e.seenAt > never {
		return m.Now - e.seenAt
	}
	if len(m.History) == 0 {
		return 60
	}
	return 60 + m.Now - m.History[0].Start
}

// IsFeatured reports whether the operator features a car.
func (m *Moment) IsFeatured(number string) bool { return slices.Contains(m.Featured, number) }

// Time is the session time that the request gave.
func (m *Moment) Time() float64 { return m.given.Race.Time }

// LapSec is a typical racing lap.
func (m *Moment) LapSec() float64 { return cmp.Or(m.Race.LapSec, usualLapSec) }

// CallsNews reports whether the request comes from a Director, which calls the start, cautions and the winner by itself.
func (m *Moment) CallsNews() bool { return m.given.Airtime.Cars != nil }

// Leaders returns the first car of each class that a camera could show, the overall leader first.
func Leaders(race *phase.RaceContext) (leaders []*phase.Car) {
	for i := range race.Cars {
		car := &race.Cars[i]
		// Under a red flag the whole field stands, and the leader with it.
		visible := car.Status.Watchable() || car.Status != phase.Gone && race.Flags.Red
		if visible && !slices.ContainsFunc(leaders, func(c *phase.Car) bool { return c.Class == car.Class }) {
			leaders = append(leaders, car)
		}
	}
	return leaders
}

// Speaker words what is true at this moment.
func (m *Moment) Speaker() words.Speaker {
	return words.Speaker{Race: &m.Race, Rig: &m.Rig, Style: m.Style, History: m.History}
}

// MetresApart is the distance on the road between two cars, or infinity when it is unknown.
func (m *Moment) MetresApart(a, b string) float64 { return Metres(&m.Race, m.Car(a), m.Car(b)) }

// Metres is [Moment.MetresApart] for any race.
func Metres(race *phase.RaceContext, a, b *phase.Car) float64 {
	switch {
	case a == nil || b == nil:
		return math.Inf(1)
	case a == b:
		return 0
	case a.Status == phase.Gone || b.Status == phase.Gone:
		return math.Inf(1)
	}
	laps := a.Pct - b.Pct
	return math.Abs(laps-math.RoundToEven(laps)) * cmp.Or(race.Session.TrackLengthM, usualLapSec*usualSpeed)
}

// FirstRunning returns the best-placed car that is really on track, or nil.
func (m *Moment) FirstRunning() *phase.Car {
	var waiting *phase.Car
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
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

// Neighbour returns the nearest running car of the same class behind (+1) or ahead (-1), or nil.
func (m *Moment) Neighbour(of *phase.Car, direction int) *phase.Car {
	cars := m.Race.Cars
	at := slices.IndexFunc(cars, func(c phase.Car) bool { return c.Number == of.Number })
	for i := at + direction; i >= 0 && i < len(cars); i += direction {
		if cars[i].Class == of.Class && cars[i].Status.Running() {
			return &cars[i]
		}
	}
	return nil
}

// Fight returns the battle between two cars, whichever leads, or nil.
func (m *Moment) Fight(cars []string) *phase.Battle { return FightAmong(m.Fights, cars) }

// FightAmong is [Moment.Fight] for any list of battles.
func FightAmong(fights []phase.Battle, cars []string) *phase.Battle {
	for i := range fights {
		b := &fights[i]
		if len(cars) > 1 && (b.Behind == cars[0] && b.Ahead == cars[1] || b.Behind == cars[1] && b.Ahead == cars[0]) {
			return b
		}
	}
	return nil
}

// FlagIsOut reports whether a flag that a template may ask for is being shown.
func (m *Moment) FlagIsOut(flag string) bool {
	switch flag {
	case "green":
		return !m.Race.Neutralised() && !m.Race.State.BeforeStart()
	case "caution":
		return m.Race.Neutralised()
	case "white":
		return m.Race.Flags.White || m.Race.LapsRemain == 1
	case "checkered":
		return m.Race.Flags.Checkered || m.Race.State == phase.Checkered
	}
	return false
}

// AiredWithin reports whether a kind of story has been on air in the last few seconds.
func (m *Moment) AiredWithin(kind sequence.StoryKind, seconds float64) bool {
	for i := len(m.History) - 1; i >= 0 && m.Now-m.EndOf(&m.History[i]) < seconds; i-- {
		if m.History[i].Story.Kind == kind {
			return true
		}
	}
	return false
}

// Aired reports whether any sequence of the history is one that matches.
func (m *Moment) Aired(matches func(*sequence.Aired) bool) bool {
	for i := range m.History {
		if matches(&m.History[i]) {
			return true
		}
	}
	return false
}

// Telling reports whether a story of this kind about this car is on air.
func (m *Moment) Telling(kind sequence.StoryKind, car *phase.Car) bool {
	return m.Last != nil && m.Last.Story.Kind == kind && m.Last.Story.Subject() == car.Number
}

// Classes counts the classes in the race.
func (m *Moment) Classes() int { return len(m.classes) }

// ClassShare favours a class that has had less than its due, which is halfway between an equal share and its share of the cars.
func (m *Moment) ClassShare(number string) float64 {
	car := m.cars[number]
	if car == nil || len(m.classes) < 2 {
		return 1
	}
	due := (1/float64(len(m.classes)) + car.class.cars/float64(len(m.cars))) / 2
	const priorSec = 60
	had := (car.class.airSec + due*priorSec) / (m.airSec + priorSec)
	return max(0.5, min(2.5, due/had))
}
