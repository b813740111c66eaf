package stories

import (
	"slices"
	"strings"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// custom is every kind that a program adds. The program scores it, and it is told once, to its end.
type custom struct{}

func (custom) traits() Traits { return Traits{Whole: true, Once: true} }

func (custom) find(m *Ranking) {
	for _, s := range m.CustomStories {
		told := slices.ContainsFunc(m.History, func(a sequence.Aired) bool {
			return Same(&a.Story, &s) && a.Ending != "" && (a.Ending != sequence.Interrupted || a.End-a.Start >= m.P.StaySec)
		})
		if s.Kind.Valid() && s.Score > 0 && m.watchable(s.Subject()) && !told {
			s.News, s.Factors = s.News || s.Score >= m.P.IncidentScore, nil
			m.Stories = append(m.Stories, s)
		}
	}
}

func (custom) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	if s.Kind == "" {
		return m.runs(car)
	}
	return m.who(car.Number) + ": " + strings.TrimPrefix(string(s.Kind), "custom:")
}

func (custom) cue(*Ranking, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }
