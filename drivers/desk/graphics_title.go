package desk

import (
	"slices"
	"time"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase/league"
)

// Of the time that contenders are on air, their strip is up for titleLasts in each titleEvery.
const (
	titleLasts, titleEvery = 12 * time.Second, 2 * time.Minute
	maxContenders          = 3
)

// A titleFight is the top of a class's championship, as it would stand if the race ended now.
type titleFight struct {
	Rows []boardRow `json:"rows"`
}

// titleFight returns the strip that has been asked for, or else that of a contender on air.
func (o *runningOrder) titleFight(m *moment) *titleFight {
	if m.off[overlayTitleFight] {
		return nil
	}
	asked := m.wants(overlayTitleFight)
	for _, fight := range m.titleFights() {
		inClass := fight.Rows[0].Class == m.classOf(m.Program.Car)[0].Class
		onAir := slices.ContainsFunc(fight.Rows, func(row boardRow) bool { return row.OnAir })
		if asked && inClass || onAir && o.spend("title")%titleEvery < titleLasts {
			return &fight
		}
	}
	return nil
}

// titleFights has one for each class in which a win's points cover the first two. There is none in a season's first race.
func (m *moment) titleFights() (fights []titleFight) {
	l := m.Rig.Setup.League
	if l == nil || len(l.Points) == 0 || !m.Race.Session.Type.IsRace() || m.Race.State.BeforeStart() {
		return nil
	}
	table := l.Standings(m.Race)
	for i, leader := range table {
		if i > 0 && table[i-1].Class == leader.Class || leader.PlaceBefore == 0 {
			continue
		}
		var fight titleFight
		for _, s := range table[i:min(len(table), i+maxContenders)] {
			if s.Class == leader.Class && leader.Points-s.Points <= l.Points[0] {
				fight.Rows = append(fight.Rows, m.contender(s))
			}
		}
		if len(fight.Rows) > 1 {
			fights = append(fights, fight)
		}
	}
	return fights
}

func (m *moment) contender(s league.Standing) boardRow {
	row := boardRow{plate: plate{Number: s.Number, standing: standing{Place: s.Place}}, Points: round(s.Points, 2)}
	row.Short, row.Class, row.Colour = s.Name, max(0, slices.Index(m.roster.Classes, s.Class)), m.classColours[text.Squash(s.Class)]
	if at := m.indexOf(s.Number); at >= 0 && s.Racing {
		if row.OnAir = m.plates[at].OnAir; m.plates[at].Driver == s.Name {
			row.Short = m.plates[at].Short
		}
	}
	if len(m.roster.Classes) > 0 {
		row.ClassName = s.Class
	}
	row.Gained = s.PlaceBefore - s.Place
	return row
}
