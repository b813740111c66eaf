package words

import (
	"slices"
	"strings"

	"github.com/director/director/phase"
)

// corner names where a cue's event happened or, without one, where a car is. It is "" for a place with no name.
func (s Speaker) corner(car *phase.Car, cue Cue) string {
	track := s.Rig.Track(&s.Race.Session)
	switch {
	case cue.Event != nil && cue.Event.Involves(car.Number):
		return Plain(track.At(cue.Event.Pct), 60)
	case car.Status.InPits() || !car.Status.Watchable():
		return ""
	}
	return Plain(track.At(car.Pct), 60)
}

// inTurn orders a topic's wordings from the one that variety picks. Those that name a corner come first, since they are seldom whole.
func inTurn(wordings []string, variety int) []string {
	var placed, plain []string
	for _, wording := range wordings {
		if strings.Contains(wording, ".corner") {
			placed = append(placed, wording)
		} else {
			plain = append(plain, wording)
		}
	}
	from := func(all []string) []string {
		first := variety % max(1, len(all))
		return slices.Concat(all[first:], all[:first])
	}
	return append(from(placed), from(plain)...)
}
