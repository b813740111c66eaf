package desk

import (
	"fmt"
	"strconv"

	"github.com/director/director/executor/scorecard"
)

type figure struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// figuresOf picks what an operator can act on, and leaves out what has not been measured yet.
func figuresOf(s scorecard.Scorecard) []figure {
	figures := []figure{}
	share := func(name string, percent *float64) {
		if percent != nil {
			figures = append(figures, figure{name, fmt.Sprintf("%.0f%%", *percent)})
		}
	}
	if r := s.Race; r != nil {
		share("Passes live", r.PassesLive)
		share("With replays", r.PassesShown)
		share("Incidents shown", r.IncidentsShown)
		share("On battles", r.BattleShare)
		share("Dead air", r.DeadAir)
	}
	if s.Holds.Shots > 0 {
		figures = append(figures, figure{"Mean shot", fmt.Sprintf("%.1f s", s.Holds.MeanSec)}, figure{"Templates", strconv.Itoa(s.Templates)})
	}
	if s.Fallbacks > 0 {
		figures = append(figures, figure{"Fallbacks", strconv.Itoa(s.Fallbacks)})
	}
	if s.FailedSteps > 0 {
		figures = append(figures, figure{"Failed steps", strconv.Itoa(s.FailedSteps)})
	}
	return figures
}
