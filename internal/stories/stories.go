// Package stories finds what is worth showing, and scores it. Each kind of story is
// one type, which says how it is found, how it behaves and how it is explained.
// kinds.go lists them, and params.go holds the numbers that steer them.
//
// Some clients send a bare leaderboard, with no events and no places on the lap. Each kind makes do with what it has.
package stories

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/internal/moment"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// A Ranking is a moment and its stories, best first.
type Ranking struct {
	*moment.Moment
	P       Params
	Stories []sequence.Story
	// clearSec is how long the camera is free before a known pass or an overdue leader needs it.
	clearSec float64
}

// Rank finds and scores the stories of a request.
func Rank(r *moment.Request) *Ranking {
	m := &Ranking{Moment: moment.Of(r), P: ParamsFor(&r.Plan.Style), clearSec: math.Inf(1)}
	m.Stories = make([]sequence.Story, 0, len(m.Fights)+8)
	for _, k := range builtIn {
		k.find(m)
	}
	custom{}.find(m)
	if len(m.Stories) == 0 {
		m.addAnyCar()
	}
	m.weigh()
	m.sort(m.Stories, func(s *sequence.Story) float64 { return s.Score })
	return m
}

// sort orders stories by worth, after those that must be shown.
// It sorts indexes, since moving the stories about costs more than finding them.
func (*Ranking) sort(stories []sequence.Story, worth func(*sequence.Story) float64) {
	type rated struct {
		at    int
		worth float64
	}
	ratings := make([]rated, len(stories))
	for i := range stories {
		if ratings[i] = (rated{i, worth(&stories[i])}); stories[i].Must {
			ratings[i].worth = 1e9 + stories[i].Score
		}
	}
	slices.SortFunc(ratings, func(a, b rated) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.at-b.at) })
	for i := range ratings {
		from := ratings[i].at
		for from < i {
			from = ratings[from].at
		}
		stories[i], stories[from], ratings[i].at = stories[from], stories[i], from
	}
}

// add offers a story about the first car's place. The result is valid until the next add.
func (m *Ranking) add(kind sequence.StoryKind, score float64, cars ...string) *sequence.Story {
	s := sequence.Story{Kind: kind, Score: score, Cars: cars}
	if car := m.Car(cars[0]); car != nil {
		s.Place = m.Place(car)
	}
	m.Stories = append(m.Stories, s)
	return &m.Stories[len(m.Stories)-1]
}

// addEvent offers a story that tells of an event.
func (m *Ranking) addEvent(kind sequence.StoryKind, score float64, e phase.Event) *sequence.Story {
	cars := []string{e.Car}
	if e.Other != "" {
		cars = append(cars, e.Other)
	}
	s := m.add(kind, score, cars...)
	s.Event, s.Time, s.Place = e.Kind, e.Time, cmp.Or(e.Place, s.Place)
	return s
}

// addAnyCar keeps a picture up when nothing is running: the car that moves, or failing that any in the world.
func (m *Ranking) addAnyCar() {
	var best *phase.Car
	for i := range m.Race.Cars {
		if car := &m.Race.Cars[i]; car.Status != phase.Gone && (best == nil || car.Speed > best.Speed+1 || best.Away && !car.Away) {
			best = car
		}
	}
	if best != nil {
		m.add(sequence.StoryField, 0.1, best.Number)
	}
}

// stake is what a class position is worth beside the lead.
func (m *Ranking) stake(place int) float64 {
	return math.Exp(-m.P.StakePower * math.Log(float64(max(1, place))))
}

// racing reports whether this is a race, under green.
func (m *Ranking) racing() bool {
	return m.Race.Session.Type.IsRace() && m.Phase != phase.PreGreen && m.Phase != phase.Caution
}

// WithFollower returns a car's number and that of the next car in its class, if one is running.
func (m *Ranking) WithFollower(car *phase.Car) []string {
	if next := m.Neighbour(car, +1); next != nil {
		return []string{car.Number, next.Number}
	}
	return []string{car.Number}
}

// Find returns a story as it stands now, and whether the race still offers it.
func (m *Ranking) Find(s sequence.Story) (sequence.Story, bool) {
	for i := range m.Stories {
		if Same(&m.Stories[i], &s) {
			return m.Stories[i], true
		}
	}
	return s, false
}

// Preferred orders the stories for the end of a sequence. A live one keeps the
// camera unless clearly beaten; a quiet one gives way to another car.
func (m *Ranking) Preferred() []sequence.Story {
	if m.Last == nil {
		return m.Stories
	}
	bound := !m.Timeless() && (m.PlaceSec() < m.P.StaySec || m.PayingOff())
	stories := slices.Clone(m.Stories)
	m.sort(stories, func(s *sequence.Story) float64 {
		same := Same(s, &m.Last.Story)
		switch {
		case same && TraitsOf(s.Kind).Once:
			return 0
		case bound && (same || m.Near(s)):
			return s.Score + m.P.MajorScore
		case m.CanWait(s) && s.Subject() == m.Last.Story.Subject():
			return s.Score / 3
		case same && m.Timeless():
			// With no clock to measure a story by, variety is the only guide.
			return s.Score / 2
		case same || !m.CanWait(s) && m.Near(s):
			return s.Score*m.P.StayMargin + m.P.StayScore
		}
		return s.Score
	})
	return stories
}

// CanWait reports whether a story is filler, which takes the camera only between sequences.
func (m *Ranking) CanWait(s *sequence.Story) bool {
	return TraitsOf(s.Kind).Quiet && s.Score < m.P.UrgentScore
}
