package stories

import (
	"math"
	"strings"

	"github.com/director/director/internal/words"
	"github.com/director/director/phase"
	"github.com/director/director/sequence"
)

// custom is every kind that a program adds. The program scores it, and it is told once, to its end.
type custom struct{}

func (custom) traits() Traits { return Traits{Once: true} }

func (custom) offer(m *Board) {
	for _, s := range m.CustomStories {
		told := m.Aired(func(a *sequence.Aired) bool { return Same(&a.Story, &s) && (a.Ending == "" || WasTold(a)) })
		if s.Kind.Custom() && s.Score > 0 && m.watchable(s.Subject()) && !told {
			s.Factors = nil
			m.offers = append(m.offers, offer{Story: s, until: math.Inf(1), sudden: s.Score >= newsPoints})
		}
	}
}

// WasTold reports whether a sequence ran for long enough that its story need not be told again.
func WasTold(a *sequence.Aired) bool {
	return a.Ending != "" && (a.Ending != sequence.Interrupted || a.End-a.Start >= 1.5*staySec)
}

func (custom) explain(m *Board, s *sequence.Story, car *phase.Car) string {
	if s.Kind == "" {
		return m.runs(car)
	}
	return m.who(car.Number) + ": " + strings.TrimPrefix(string(s.Kind), "custom:")
}

func (custom) cue(*Board, *sequence.Story, *phase.Car) words.Cue { return words.Cue{} }
