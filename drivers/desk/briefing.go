package desk

import "github.com/director/director/phase/forecast"

// A briefing gives the commentators the facts behind the graphics, for every car and not only the one on air.
// It is all of the picture's time, so it gives nothing away under a delay.
type briefing struct {
	forecast.Outlook
	Laps   []flyingLap  `json:"laps,omitempty"`
	Titles []titleFight `json:"titles,omitempty"`
	Next   *upNext      `json:"next,omitempty"`
	// Notes holds the entry list's note on the driver who is in each car, by car number.
	Notes map[string]string `json:"notes,omitempty"`
}

func (m *moment) briefing() briefing {
	b := briefing{Outlook: m.Outlook, Titles: m.titleFights(), Next: m.upNext(), Notes: map[string]string{}}
	for i, p := range m.plates {
		if lap := m.flyingLap(i); lap != nil && lap.Improves && lap.Place > 0 {
			b.Laps = append(b.Laps, *lap)
		}
		if note := m.Rig.Setup.League.Note(p.Number, p.Driver); note != "" {
			b.Notes[p.Number] = note
		}
	}
	return b
}
