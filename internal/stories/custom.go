package stories

import (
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
		told := m.Aired(func(a *sequence.Aired) bool {
			return Same(&a.Story, &s) && WasTold(a, m.Style)
		})
		if s.Kind.Valid() && s.Score > 0 && m.watchable(s.Subject()) && !told {
			s.News, s.Factors = s.News || s.Score >= m.P.MajorScore, nil
			m.Stories = append(m.Stories, s)
		}
	}
}

// WasTold reports whether a sequence ran for long enough that its story need not be told again.
func WasTold(a *sequence.Aired, style *sequence.Style) bool {
	return a.Ending != "" && (a.Ending != sequence.Interrupted || a.End-a.Start >= ParamsFor(style).StaySec)
}

func (custom) explain(m *Ranking, s *sequence.Story, car *phase.Car) string {
	if s.Kind == "" {
		return m.runs(car)
	}
	return m.who(car.Number) + ": " + strings.TrimPrefix(string(s.Kind), "custom:")
}

func (custom) cue(*Ranking, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }
