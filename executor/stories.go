package executor

import (
	"cmp"
	"math"
	"slices"

	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	featuredBoost = 3
	// A story that has run for staleSec without a pass begins to lose value.
	staleSec = 45
)

// Stories ranks all that is worth showing, best first. Those that must be shown come before the rest.
func Stories(r Request) []sequence.Story { return look(&r).rank() }

func (m *moment) rank() []sequence.Story {
	if m.stories != nil {
		return m.stories
	}
	m.stories = make([]sequence.Story, 0, len(m.fights)+16)
	switch {
	case !m.race.Session.Type.IsRace():
		m.addFlyingLaps()
		m.addRivals()
		m.addQuiet()
	case m.phase == phase.PreGreen:
		m.addGrid()
	case m.phase == phase.Caution:
		m.addCaution()
		m.addBattles()
		m.addFinish()
	default:
		m.addGreenFlag()
		m.addBattles()
		m.addRivals()
		m.addFinish()
		m.addQuiet()
	}
	m.addIncidents()
	m.addPits()
	m.addReplays()
	if len(m.stories) == 0 {
		m.addAnyCar()
	}
	m.weigh()
	m.stories = bestFirst(m.stories, func(s *sequence.Story) float64 { return s.Score })
	return m.stories
}

// bestFirst returns the stories in order of worth, after those that must be shown.
// It sorts indexes, since moving the stories themselves costs more than finding them.
func bestFirst(stories []sequence.Story, worth func(*sequence.Story) float64) []sequence.Story {
	type rated struct {
		at    int
		worth float64
	}
	ratings := make([]rated, len(stories))
	for i := range stories {
		if ratings[i] = (rated{i, worth(&stories[i])}); stories[i].Must {
			ratings[i].worth = 1e6 + stories[i].Score
		}
	}
	slices.SortFunc(ratings, func(a, b rated) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.at-b.at) })
	sorted := make([]sequence.Story, len(stories))
	for i, r := range ratings {
		sorted[i] = stories[r.at]
	}
	return sorted
}

func (m *moment) add(kind sequence.StoryKind, score float64, cars ...string) *sequence.Story {
	m.stories = append(m.stories, sequence.Story{Kind: kind, Score: score, Cars: cars})
	return &m.stories[len(m.stories)-1]
}

// weigh applies what is true of any story: who is in it, its class's share, the Style and the operator's feedback.
func (m *moment) weigh() {
	locked := m.style.LockFeatured && slices.ContainsFunc(m.featured, func(number string) bool {
		car := m.car(number)
		return car != nil && car.Status.Watchable()
	})
	m.stories = slices.DeleteFunc(m.stories, func(s sequence.Story) bool { return locked && !s.Must && !m.features(s) })
	for i := range m.stories {
		s := &m.stories[i]
		if s.Must {
			continue
		}
		if m.features(*s) {
			s.Score *= featuredBoost
		}
		if at := slices.IndexFunc(m.style.Weights, func(w sequence.Weight) bool { return w.Story == s.Kind }); at >= 0 {
			s.Score *= m.style.Weights[at].Weight
		}
		s.Score *= m.classShare(s.Subject()) * m.taste(*s)
	}
}

func (m *moment) features(s sequence.Story) bool {
	if pairing(s) || s.Kind == sequence.StoryReplay {
		return slices.ContainsFunc(s.Cars[:min(2, len(s.Cars))], m.isFeatured)
	}
	return m.isFeatured(s.Subject())
}

// classShare favours a class that has had less than its due, which is halfway between an equal share and its share of the cars.
func (m *moment) classShare(number string) float64 {
	car := m.cars[number]
	if car == nil || len(m.classes) < 2 {
		return 1
	}
	due := (1/float64(len(m.classes)) + car.class.cars/float64(len(m.cars))) / 2
	const priorSec = 60
	had := (car.class.airSec + due*priorSec) / (m.airSec + priorSec)
	return max(0.6, min(2, math.Sqrt(due/had)))
}

// taste is what the operator's likes, skips and overrides say about a story.
func (m *moment) taste(s sequence.Story) float64 {
	factor := 1.0
	for i := range m.Feedback {
		f := &m.Feedback[i]
		verdict := 0.8
		if f.Kind == sequence.Like {
			verdict = 1.25
		}
		if f.Story.Kind == s.Kind && f.Kind != sequence.Override {
			factor *= math.Sqrt(verdict)
		}
		if subject := f.Story.Subject(); subject != "" && slices.Contains(s.Cars, subject) {
			factor *= verdict
		}
		if f.Wanted != "" && slices.Contains(s.Cars, f.Wanted) {
			factor *= 1.3
		}
	}
	return max(0.25, min(3, factor))
}

// addQuiet offers the leaders, the featured drivers and the car that has waited longest, more as time passes.
func (m *moment) addQuiet() {
	var neglected *phase.Car
	var need float64
	led := map[string]bool{}
	for i := range m.race.Cars {
		car := &m.race.Cars[i]
		if !car.Status.Running() {
			continue
		}
		unseen := m.unseenSec(car.Number)
		switch {
		case m.isFeatured(car.Number):
			m.add(sequence.StoryFeatured, m.keepsUp(sequence.StoryFeatured, car, 1.2+min(5, unseen/15)), car.Number)
		case !led[car.Class] && m.place(car) == 1 && m.race.Session.Type.IsRace():
			m.add(sequence.StoryLeader, m.keepsUp(sequence.StoryLeader, car, 0.7+min(4.5, unseen/45)), car.Number)
		case m.telling(sequence.StoryField, car):
			m.add(sequence.StoryField, m.keepsUp(sequence.StoryField, car, 0.5), car.Number)
		default:
			if n := min(1.2, unseen/200) + 0.3*stake(m.place(car)) + 0.04*float64(max(0, min(10, car.Gained))); n > need {
				neglected, need = car, n
			}
		}
		led[car.Class] = true
	}
	if neglected == nil {
		return
	}
	m.add(sequence.StoryField, 0.6+need, neglected.Number)
	if m.phase == phase.Rhythm && len(m.History) > 3 && !m.airedWithin(sequence.StoryScenic, 240) {
		m.add(sequence.StoryScenic, 2.4, neglected.Number)
	}
}

// telling reports whether a story of this kind about this car is on air.
func (m *moment) telling(kind sequence.StoryKind, car *phase.Car) bool {
	return m.last != nil && m.last.Story.Kind == kind && m.last.Story.Subject() == car.Number
}

// keepsUp stops a story that was chosen for being overdue from losing its worth the moment that it airs.
func (m *moment) keepsUp(kind sequence.StoryKind, car *phase.Car, score float64) float64 {
	if m.telling(kind, car) && m.toldSec(m.last.Story) < 10 {
		return max(score, 2)
	}
	return score
}

func (m *moment) airedWithin(kind sequence.StoryKind, seconds float64) bool {
	for i := len(m.History) - 1; i >= 0 && m.now-m.endOf(&m.History[i]) < seconds; i-- {
		if m.History[i].Story.Kind == kind {
			return true
		}
	}
	return false
}

// addAnyCar keeps a picture up when nothing is running: the car that moves, or failing that any in the world.
func (m *moment) addAnyCar() {
	var best *phase.Car
	for i := range m.race.Cars {
		if car := &m.race.Cars[i]; car.Status != phase.Gone && (best == nil || car.Speed > best.Speed+1) {
			best = car
		}
	}
	if best != nil {
		m.add(sequence.StoryField, 0.1, best.Number)
	}
}

// addFlyingLaps values a lap by how near it is to the line and to the best time.
func (m *moment) addFlyingLaps() {
	for i := range m.race.Cars {
		car := &m.race.Cars[i]
		// A lap far off the pace has been given up.
		if !car.Flying || car.DeltaSec > max(1, 0.03*m.race.LapSec) {
			continue
		}
		threat := 1 / (1 + math.Exp((car.DeltaSec-0.1)/0.12))
		if car.DeltaSec == 0 {
			threat = 0.3
		}
		score := 2.5 + min(1, m.unseenSec(car.Number)/200) + 12*threat*car.Pct*car.Pct
		if m.race.Session.Type == phase.Qualify {
			score += 50 * threat * car.Pct * car.Pct * car.Pct
		}
		if m.telling(sequence.StoryFlyingLap, car) && m.toldSec(m.last.Story) < 2*staleSec {
			score += 2
		}
		m.add(sequence.StoryFlyingLap, score, car.Number)
	}
	// A lap that was followed to the line is held just past it, for the time to come up.
	if m.last != nil && m.last.Story.Kind == sequence.StoryFlyingLap {
		if car := m.car(m.last.Story.Subject()); car != nil && car.Status.Running() && car.LastLapSec > 0 && car.Pct*car.LastLapSec < 2 {
			m.add(sequence.StoryFlyingLap, 40, car.Number)
		}
	}
}
