package main

import (
	"errors"

	"github.com/director/director/drivers/rig"
	"github.com/director/director/phase/league"
)

// keepStandings is -standings. Call the function that it returns once the race has been rehearsed.
func (s *settings) keepStandings(h *rig.Rehearsal) (finish func() error, err error) {
	l := h.Options.Config.League
	if s.standings != "" && (!l.HasChampionship() || len(l.Entries) == 0) {
		return nil, errors.New("-standings needs -entries, and a -config with points under [league]")
	}
	write, err := h.Create("-standings", s.standings)
	var evening league.Evening
	h.Options.OnEvening = func(e league.Evening) { evening = e }
	return func() error { return write(l.After(evening).WriteCSV) }, err
}
