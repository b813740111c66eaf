package stories

import (
	"math"
	"slices"

	"github.com/director/director/internal/schedule"
	"github.com/director/director/sequence"
)

// weigh applies what is true of any story: who is in it, and what the operator and the Executor want.
func (m *Board) weigh() {
	locked := m.Style.LockFeatured && slices.ContainsFunc(m.Featured, m.watchable)
	m.offers = slices.DeleteFunc(m.offers, func(o offer) bool {
		return locked && !o.Must && o.Kind != sequence.StorySegment && !m.features(&o.Story) || m.hasHadItsTurn(&o)
	})
	for i := range m.offers {
		o := &m.offers[i]
		for _, f := range m.factors(&o.Story) {
			o.Score *= f.Value
		}
		o.News = o.Score >= newsPoints && o.timing != schedule.Movable
	}
}

// hasHadItsTurn reports whether an offer is filler whose sequence has just ended.
func (m *Board) hasHadItsTurn(o *offer) bool {
	return o.traits.Quiet && !o.Must && o.Score < fightPoints && m.Last != nil && m.Last.Ending == sequence.Completed &&
		m.Last.Story.Subject() == o.Subject() && TraitsOf(m.Last.Story.Kind).Quiet && !m.wanted(o.Subject())
}

func (m *Board) watchable(number string) bool {
	car := m.Car(number)
	return car != nil && car.Status.Watchable() && !car.Away
}

// factors multiply a story's own worth. What must be shown has none but 1, and what is overdue only what the operator asks for.
func (m *Board) factors(s *sequence.Story) [6]sequence.Factor {
	f := [...]sequence.Factor{
		{Name: "featured", Value: 1}, {Name: "championship", Value: 1}, {Name: "style", Value: 1},
		{Name: "guidance", Value: 1}, {Name: "class share", Value: 1}, {Name: "feedback", Value: 1},
	}
	if s.Must || s.Kind == sequence.StorySegment {
		return f
	}
	if m.features(s) {
		f[0].Value = featuredBoost
	}
	if m.HasContender(s) {
		f[1].Value = contenderBoost
	}
	f[2].Value, f[3].Value = weightOf(m.Style.Weights, s.Kind), weightOf(m.Guidance.Stories, s.Kind)
	for _, w := range m.Guidance.Cars {
		if slices.Contains(leads(s), w.Car) {
			f[3].Value *= w.Weight
		}
	}
	if s.Score < mustPoints/5 {
		f[4].Value, f[5].Value = m.ClassShare(s.Subject()), m.taste(s)
	}
	return f
}

func weightOf(weights []sequence.Weight, kind sequence.StoryKind) float64 {
	for _, w := range weights {
		if w.Story == kind {
			return w.Weight
		}
	}
	return 1
}

// leads returns the cars that a story is really about.
func leads(s *sequence.Story) []string {
	if len(s.Cars) > 1 && (s.Event != "" && TraitsOf(s.Kind).Away || TraitsOf(s.Kind).Pair) {
		return s.Cars[:2]
	}
	return s.Cars[:min(1, len(s.Cars))]
}

func (m *Board) features(s *sequence.Story) bool {
	return len(m.Featured) > 0 && slices.ContainsFunc(leads(s), m.IsFeatured)
}

// HasContender reports whether a story is about one of a championship's first three.
func (m *Board) HasContender(s *sequence.Story) bool {
	return len(m.Contenders) > 0 && slices.ContainsFunc(leads(s), func(number string) bool { return slices.Contains(m.Contenders, number) })
}

// taste is what the operator's likes, skips and overrides say about a story.
func (m *Board) taste(s *sequence.Story) float64 {
	const liked, skipped, wanted, least, most = 1.25, 0.8, 1.3, 0.25, 3
	factor := 1.0
	for i := range m.Feedback {
		f := &m.Feedback[i]
		verdict := skipped
		if f.Kind == sequence.Like {
			verdict = liked
		}
		if f.Story.Kind == s.Kind && f.Kind != sequence.Override {
			factor *= math.Sqrt(verdict)
		}
		if subject := f.Story.Subject(); subject != "" && slices.Contains(s.Cars, subject) {
			factor *= verdict
		}
		if f.Wanted != "" && slices.Contains(s.Cars, f.Wanted) {
			factor *= wanted
		}
	}
	return max(least, min(most, factor))
}

// Account records in a decision the factors of its story's score, and the best story that was passed over.
func (m *Board) Account(d *sequence.Decision) {
	if offered, found := m.Find(d.Story); found && d.Story.Score == 0 {
		d.Story.Score, d.Story.Place = offered.Score, offered.Place
	}
	if d.Story.Kind != "" {
		d.Story.Factors = m.explainScore(&d.Story)
	}
	for _, s := range m.Preferred() {
		if !Same(&s, &d.Story) {
			s.Factors = m.explainScore(&s)
			d.RunnerUp = s
			return
		}
	}
}

func (m *Board) explainScore(s *sequence.Story) []sequence.Factor {
	factors := []sequence.Factor{{Name: "base", Value: s.Score}}
	for _, f := range m.factors(s) {
		if f.Value != 1 {
			factors[0].Value /= f.Value
			factors = append(factors, f)
		}
	}
	return factors
}
