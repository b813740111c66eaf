package desk

import (
	"slices"
	"time"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

const (
	gridRows, gridPageLasts   = 10, 5 * time.Second
	boardRows, boardPageLasts = 14, 10 * time.Second
)

// A board is a table too long for the screen. The browser turns its pages, so that they go on turning when the rig has gone.
type board struct {
	Track  string      `json:"track,omitempty"`
	PageMs int64       `json:"pageMs"`
	Pages  []boardPage `json:"pages"`
	// Aside makes it a narrow one at the edge of the screen, which leaves the racing in view.
	Aside bool `json:"aside,omitempty"`
}

// A boardPage holds part of one class.
type boardPage struct {
	// Kind is the id of the graphic: grid, results or championship.
	Kind        string            `json:"kind"`
	Type        phase.SessionType `json:"type,omitempty"`
	Provisional bool              `json:"provisional,omitempty"`
	Rows        []boardRow        `json:"rows"`
	// Name is the session's, on its result. Teams marks the teams' championship.
	Name  string `json:"name,omitempty"`
	Teams bool   `json:"teams,omitempty"`
}

type boardRow struct {
	plate
	// Fastest marks the best lap of the class.
	Fastest bool `json:"fastest,omitempty"`
	// Points is the championship total, and Scored this race's share of it.
	Points float64 `json:"points,omitempty"`
	Scored float64 `json:"scored,omitempty"`
}

// pagesOf lays plates out class by class, on pages like the one given.
func pagesOf(plates []plate, size int, like boardPage) []boardPage {
	var pages []boardPage
	for _, class := range byClass(plates) {
		fastest := fastestOf(class)
		rows := make([]boardRow, len(class))
		for i, p := range class {
			rows[i] = boardRow{plate: p, Fastest: fastest != nil && fastest.Number == p.Number}
		}
		for _, like.Rows = range evenPages(rows, size) {
			pages = append(pages, like)
		}
	}
	return pages
}

// grid runs through the starting order once before the start. It can be asked for again until the race has started.
func (o *runningOrder) grid(m *moment) *board {
	if m.off[overlayGrid] || !m.Race.Session.Type.IsRace() || !m.Race.State.BeforeStart() || m.wants(overlayResults) || m.wants(overlayChampionship) {
		return nil
	}
	pages := pagesOf(m.plates, gridRows, boardPage{Kind: overlayGrid})
	if o.spend("grid") >= gridPageLasts*time.Duration(len(pages)) && !m.wants(overlayGrid) {
		return nil
	}
	return &board{m.Race.Session.Track, gridPageLasts.Milliseconds(), pages, false}
}

// results returns what has been asked for or, once the session is over, its results and then the championship.
func (m *moment) results() *board {
	due := func(id string) bool {
		return m.wants(id) || isOver(m.View) && !m.off[id] && !m.wants(overlayResults) && !m.wants(overlayChampionship)
	}
	var pages []boardPage
	if due(overlayResults) {
		pages = pagesOf(m.plates, boardRows, boardPage{Kind: overlayResults, Type: m.Race.Session.Type, Name: sessionName(&m.Race), Provisional: m.Race.Stage != phase.Final})
	}
	if due(overlayChampionship) {
		pages = append(pages, m.championship()...)
	}
	if len(pages) == 0 {
		return nil
	}
	return &board{m.Race.Session.Track, boardPageLasts.Milliseconds(), pages, showsRacing(m.View)}
}

// championship gives the drivers' table as it stands, and then the teams' if any team has several cars.
func (m *moment) championship() []boardPage {
	table := m.Rig.Setup.League.Standings(m.Race)
	like := boardPage{Kind: overlayChampionship, Provisional: m.Race.Session.Type.IsRace() && !m.Race.State.BeforeStart() && m.Race.Stage != phase.Final}
	pages, teams := m.tablePages(table, like), league.Teams(table)
	if inTeams := slices.DeleteFunc(table, func(s league.Standing) bool { return s.Team == "" }); len(teams) < len(inTeams) {
		like.Teams = true
		pages = append(pages, m.tablePages(teams, like)...)
	}
	return pages
}

// tablePages lays standings out class by class, on pages like the one given.
func (m *moment) tablePages(table []league.Standing, like boardPage) (pages []boardPage) {
	severalClasses := slices.ContainsFunc(table, func(s league.Standing) bool { return s.Class != table[0].Class })
	var class []boardRow
	for i, s := range table {
		row := boardRow{plate: plate{Number: s.Number, standing: standing{Place: s.Place}}, Points: s.Points, Scored: round(s.Points-s.PointsBefore, 2)}
		row.Driver, row.Class, row.Colour = s.Name, max(0, slices.Index(m.roster.Classes, s.Class)), m.classColours[text.Squash(s.Class)]
		if s.Team != s.Name {
			row.Team = s.Team
		}
		if severalClasses {
			row.ClassName = s.Class
		}
		if s.PlaceBefore > 0 {
			row.Gained = s.PlaceBefore - s.Place
		}
		if s.Place > 0 {
			class = append(class, row)
		}
		if i == len(table)-1 || table[i+1].Class != s.Class {
			for _, like.Rows = range evenPages(class, boardRows) {
				pages = append(pages, like)
			}
			class = nil
		}
	}
	return pages
}
