package stories

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/director/director/internal/moment"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

const (
	featuredBoost = 3
	// A story that has run for staleSec without a pass begins to lose value.
	staleSec = 45
)

// Limits that the reflex shares.
const (
	MinStorySec, NearM, SettleSec                                  = 4.3, 100, 10
	minStorySec, nearM, settleSec                                  = MinStorySec, NearM, SettleSec
	stayMargin, stayScore                                          = 1.3, 1.5
	IncidentScore, OverlapSec, PassClearSec, PassLeadSec, RunInSec = incidentScore, overlapSec, passClearSec, passLeadSec, runInSec
)

// A Ranking is a moment and its stories, best first.
type Ranking struct {
	*moment.Moment
	Stories []sequence.Story
}

// Rank finds and scores the stories of a moment.
func Rank(at *moment.Moment) *Ranking {
	m := &Ranking{Moment: at}
	m.Stories = make([]sequence.Story, 0, len(m.Fights)+16)
	switch {
	case !m.Race.Session.Type.IsRace():
		m.addFlyingLaps()
		m.addRivals()
		m.addQuiet()
	case m.Phase == phase.PreGreen:
		m.addGrid()
	case m.Phase == phase.Caution:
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
	if len(m.Stories) == 0 {
		m.addAnyCar()
	}
	m.weigh()
	m.Stories = bestFirst(m.Stories, func(s *sequence.Story) float64 { return s.Score })
	return m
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

func (m *Ranking) add(kind sequence.StoryKind, score float64, cars ...string) *sequence.Story {
	m.Stories = append(m.Stories, sequence.Story{Kind: kind, Score: score, Cars: cars})
	return &m.Stories[len(m.Stories)-1]
}

// weigh applies what is true of any story: who is in it, its class's share, the Style and the operator's feedback.
func (m *Ranking) weigh() {
	locked := m.Style.LockFeatured && slices.ContainsFunc(m.Featured, func(number string) bool {
		car := m.Car(number)
		return car != nil && car.Status.Watchable()
	})
	m.Stories = slices.DeleteFunc(m.Stories, func(s sequence.Story) bool { return locked && !s.Must && !m.features(s) })
	for i := range m.Stories {
		s := &m.Stories[i]
		if s.Must {
			continue
		}
		if m.features(*s) {
			s.Score *= featuredBoost
		}
		if at := slices.IndexFunc(m.Style.Weights, func(w sequence.Weight) bool { return w.Story == s.Kind }); at >= 0 {
			s.Score *= m.Style.Weights[at].Weight
		}
		s.Score *= m.ClassShare(s.Subject()) * m.taste(*s)
	}
}

func (m *Ranking) features(s sequence.Story) bool {
	if Pairing(s) || s.Kind == sequence.StoryReplay {
		return slices.ContainsFunc(s.Cars[:min(2, len(s.Cars))], m.IsFeatured)
	}
	return m.IsFeatured(s.Subject())
}

// taste is what the operator's likes, skips and overrides say about a story.
func (m *Ranking) taste(s sequence.Story) float64 {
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
func (m *Ranking) addQuiet() {
	var neglected *phase.Car
	var need float64
	led := map[string]bool{}
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		if !car.Status.Running() {
			continue
		}
		unseen := m.UnseenSec(car.Number)
		switch {
		case m.IsFeatured(car.Number):
			m.add(sequence.StoryFeatured, m.keepsUp(sequence.StoryFeatured, car, 1.2+min(5, unseen/15)), car.Number)
		case !led[car.Class] && m.Place(car) == 1 && m.Race.Session.Type.IsRace():
			m.add(sequence.StoryLeader, m.keepsUp(sequence.StoryLeader, car, 0.7+min(4.5, unseen/45)), car.Number)
		case m.Telling(sequence.StoryField, car):
			m.add(sequence.StoryField, m.keepsUp(sequence.StoryField, car, 0.5), car.Number)
		default:
			if n := min(1.2, unseen/200) + 0.3*stake(m.Place(car)) + 0.04*float64(max(0, min(10, car.Gained))); n > need {
				neglected, need = car, n
			}
		}
		led[car.Class] = true
	}
	if neglected == nil {
		return
	}
	m.add(sequence.StoryField, 0.6+need, neglected.Number)
	if m.Phase == phase.Rhythm && len(m.History) > 3 && !m.AiredWithin(sequence.StoryScenic, 240) {
		m.add(sequence.StoryScenic, 2.4, neglected.Number)
	}
}

// keepsUp stops a story that was chosen for being overdue from losing its worth the moment that it airs.
func (m *Ranking) keepsUp(kind sequence.StoryKind, car *phase.Car, score float64) float64 {
	if m.Telling(kind, car) && m.ToldSec(m.Last.Story) < 10 {
		return max(score, 2)
	}
	return score
}

// addAnyCar keeps a picture up when nothing is running: the car that moves, or failing that any in the world.
func (m *Ranking) addAnyCar() {
	var best *phase.Car
	for i := range m.Race.Cars {
		if car := &m.Race.Cars[i]; car.Status != phase.Gone && (best == nil || car.Speed > best.Speed+1) {
			best = car
		}
	}
	if best != nil {
		m.add(sequence.StoryField, 0.1, best.Number)
	}
}

// addFlyingLaps values a lap by how near it is to the line and to the best time.
func (m *Ranking) addFlyingLaps() {
	for i := range m.Race.Cars {
		car := &m.Race.Cars[i]
		// A lap far off the pace has been given up.
		if !car.Flying || car.DeltaSec > max(1, 0.03*m.Race.LapSec) {
			continue
		}
		threat := 1 / (1 + math.Exp((car.DeltaSec-0.1)/0.12))
		if car.DeltaSec == 0 {
			threat = 0.3
		}
		score := 2.5 + min(1, m.UnseenSec(car.Number)/200) + 12*threat*car.Pct*car.Pct
		if m.Race.Session.Type == phase.Qualify {
			score += 50 * threat * car.Pct * car.Pct * car.Pct
		}
		if m.Telling(sequence.StoryFlyingLap, car) && m.ToldSec(m.Last.Story) < 2*staleSec {
			score += 2
		}
		m.add(sequence.StoryFlyingLap, score, car.Number)
	}
	// A lap that was followed to the line is held just past it, for the time to come up.
	if m.Last != nil && m.Last.Story.Kind == sequence.StoryFlyingLap {
		if car := m.Car(m.Last.Story.Subject()); car != nil && car.Status.Running() && car.LastLapSec > 0 && car.Pct*car.LastLapSec < 2 {
			m.add(sequence.StoryFlyingLap, 40, car.Number)
		}
	}
}

// Pairing reports whether a story is about two cars together, whichever of them leads.
func Pairing(s sequence.Story) bool {
	switch s.Kind {
	case sequence.StoryBattle, sequence.StoryRivals, sequence.StoryPass, sequence.StoryFinalLap, sequence.StoryFinish:
		return len(s.Cars) > 1
	}
	return false
}

// Same reports whether two stories are one, perhaps at different stages.
func Same(a, b sequence.Story) bool {
	switch {
	case Pairing(a) && Pairing(b):
		return a.Cars[0] == b.Cars[0] && a.Cars[1] == b.Cars[1] || a.Cars[0] == b.Cars[1] && a.Cars[1] == b.Cars[0]
	case a.Kind != b.Kind:
		return false
	case a.Kind == sequence.StoryStart || a.Kind == sequence.StoryRestart || a.Kind == sequence.StoryLineUp:
		return true
	}
	return a.Subject() == b.Subject() && (a.Kind != sequence.StoryReplay || a.Time == b.Time)
}

// ToldSec is how long a story has been on air without a break.
func (m *Ranking) ToldSec(s sequence.Story) float64 {
	since := m.Now
	for i := len(m.History) - 1; i >= 0 && Same(m.History[i].Story, s); i-- {
		since = m.History[i].Start
	}
	return m.Now - since
}

// stake is what a class position is worth beside the lead.
func stake(place int) float64 { return 1 / math.Sqrt(float64(max(1, place))) }

func Quiet(kind sequence.StoryKind) bool {
	switch kind {
	case sequence.StoryField, sequence.StoryLeader, sequence.StoryFeatured, sequence.StoryScenic, sequence.StoryGrid,
		sequence.StoryCaution, sequence.StoryVictory:
		return true
	}
	return false
}

// Reason says in a few words why a story is worth the camera. It tells nothing of what is to come.
func (m *Ranking) Reason(s sequence.Story) string {
	car := m.Car(s.Subject())
	if car == nil {
		return string(s.Kind)
	}
	place := m.PlaceName(car, m.Place(car))
	if b := m.Fight(s.Cars); b != nil && s.Kind != sequence.StoryPass && Pairing(s) {
		why := fmt.Sprintf("#%s is %.2f s behind #%s for %s", b.Behind, b.GapSec, b.Ahead, m.PlaceName(car, b.Place))
		if b.Trend != "" {
			why += ", " + string(b.Trend)
		}
		if s.Kind == sequence.StoryFinalLap || s.Kind == sequence.StoryFinish {
			why += ", on the last lap"
		}
		return why
	}
	cars := "#" + strings.Join(s.Cars[:min(2, len(s.Cars))], " and #")
	switch s.Kind {
	case sequence.StoryReplay:
		return fmt.Sprintf("the %s of %s was missed %.0f s ago", s.Event, cars, m.Now-s.Time)
	case sequence.StoryPass:
		return fmt.Sprintf("#%s has taken %s from #%s", s.Cars[0], place, s.Cars[len(s.Cars)-1])
	case sequence.StoryBattle, sequence.StoryRivals:
		return cars + " are together"
	case sequence.StoryIncident:
		if s.Time > m.Now {
			return cars + " is one to watch"
		}
		return cars + " in trouble"
	case sequence.StoryFlyingLap:
		return fmt.Sprintf("#%s is on a flying lap, %+.2f s to the best", car.Number, car.DeltaSec)
	case sequence.StoryField, sequence.StoryLeader, sequence.StoryFeatured:
		return fmt.Sprintf("%s: #%s in %s, unseen for %.0f s", s.Kind, car.Number, place, m.UnseenSec(car.Number))
	}
	return fmt.Sprintf("%s: #%s in %s", s.Kind, car.Number, place)
}

// Preferred orders the stories for the end of a sequence. A live one keeps the
// camera unless clearly beaten; a quiet one gives way to another car.
func (m *Ranking) Preferred() []sequence.Story {
	if m.Last == nil {
		return m.Stories
	}
	return bestFirst(m.Stories, func(s *sequence.Story) float64 {
		switch {
		case Quiet(s.Kind) && s.Subject() == m.Last.Story.Subject():
			return s.Score / 3
		case Same(*s, m.Last.Story) && m.Timeless():
			// With no clock to measure a story by, variety is the only guide.
			return s.Score / 2
		case Same(*s, m.Last.Story) || !Quiet(s.Kind) && m.Near(*s):
			return s.Score*stayMargin + stayScore
		}
		return s.Score
	})
}

// Near reports whether a story is in the part of the track that is on screen.
func (m *Ranking) Near(s sequence.Story) bool {
	shot := m.Shot()
	return s.Kind != sequence.StoryReplay && !shot.Replay() && m.MetresApart(shot.Car, s.Subject()) < nearM
}

// PlaceSec is how long the viewer has been in this part of the track.
func (m *Ranking) PlaceSec() float64 {
	since := m.Last.Start
	for i := len(m.History) - 1; i > 0 && m.Now-since < settleSec; i-- {
		a, before := m.History[i].Story, m.History[i-1].Story
		if a.Kind == sequence.StoryReplay || before.Kind == sequence.StoryReplay || before.Kind == sequence.StoryScenic ||
			a.Kind == sequence.StoryScenic || m.MetresApart(a.Subject(), before.Subject()) > nearM/2 {
			break
		}
		since = m.History[i-1].Start
	}
	return m.Now - since
}
