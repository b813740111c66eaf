package stories

import (
	"math"
	"slices"

	"github.com/director/director/sequence"
)

// weigh applies what is true of any story: who is in it, and what the operator and the Executor want.
func (m *Ranking) weigh() {
	if m.Style.LockFeatured && slices.ContainsFunc(m.Featured, m.watchable) {
		m.Stories = slices.DeleteFunc(m.Stories, func(s sequence.Story) bool { return !s.Must && !m.features(&s) })
	}
	for i := range m.Stories {
		s := &m.Stories[i]
		for _, f := range m.factors(s) {
			s.Score *= f.Value
		}
		if (s.Place <= 3 || m.features(s)) && s.Score >= m.P.NewsScore && Pairing(s) && !s.Ahead {
			s.News = true
		}
	}
}

func (m *Ranking) watchable(number string) bool {
	car := m.Car(number)
	return car != nil && car.Status.Watchable() && !car.Away
}

// factors multiply a story's own worth. What must be shown, or is overdue, has none but 1.
func (m *Ranking) factors(s *sequence.Story) [6]sequence.Factor {
	f := [...]sequence.Factor{
		{Name: "featured", Value: 1}, {Name: "championship", Value: 1}, {Name: "style", Value: 1},
		{Name: "guidance", Value: 1}, {Name: "class share", Value: 1}, {Name: "feedback", Value: 1},
	}
	if s.Must {
		return f
	}
	if m.features(s) {
		f[0].Value = m.P.FeaturedBoost
	}
	if m.HasContender(s) {
		f[1].Value = m.P.ContenderBoost
	}
	f[2].Value, f[3].Value = weightOf(m.Style.Weights, s.Kind), weightOf(m.Guidance.Stories, s.Kind)
	for _, w := range m.Guidance.Cars {
		if slices.Contains(leads(s), w.Car) {
			f[3].Value *= w.Weight
		}
	}
	if s.Score < m.P.OverdueScore {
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
	if len(s.Cars) > 1 && (s.Kind == sequence.StoryReplay || TraitsOf(s.Kind).Pair) {
		return s.Cars[:2]
	}
	return s.Cars[:min(1, len(s.Cars))]
}

func (m *Ranking) features(s *sequence.Story) bool {
	return len(m.Featured) > 0 && slices.ContainsFunc(leads(s), m.IsFeatured)
}

// HasContender reports whether a story is about one of a championship's first three.
func (m *Ranking) HasContender(s *sequence.Story) bool {
	return len(m.Contenders) > 0 && slices.ContainsFunc(leads(s), func(number string) bool { return slices.Contains(m.Contenders, number) })
}

// taste is what the operator's likes, skips and overrides say about a story.
func (m *Ranking) taste(s *sequence.Story) float64 {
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
func (m *Ranking) Account(d *sequence.Decision) {
	if offered, found := m.Find(d.Story); found && d.Story.Score == 0 {
		d.Story.Score, d.Story.Place = offered.Score, offered.Place
	}
	if d.Story.Kind != "" {
		d.Story.Factors = m.explainScore(&d.Story)
	}
	for i := range m.Stories {
		if s := m.Stories[i]; !Same(&s, &d.Story) {
			s.Factors = m.explainScore(&s)
			d.RunnerUp = s
			return
		}
	}
}

func (m *Ranking) explainScore(s *sequence.Story) []sequence.Factor {
	factors := []sequence.Factor{{Name: "base", Value: s.Score}}
	for _, f := range m.factors(s) {
		if f.Value != 1 {
			factors[0].Value /= f.Value
			factors = append(factors, f)
		}
	}
	return factors
}
