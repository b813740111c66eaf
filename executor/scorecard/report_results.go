package scorecard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/director/director/phase"
	"github.com/director/director/phase/league"
)

// topPlaces of each class are shown in the open.
const topPlaces = 10

// A resultReport is one session of the evening, after the stewards' rulings.
type resultReport struct {
	Heading, Note string
	Classes       []classResult
	Rulings       []rulingRow
	// Accounts are empty for a session that the Recorder did not see.
	Accounts []account
}

type classResult struct {
	// Name is empty in a session of one class.
	Name string
	// Top is shown in the open, and Rest on request.
	Top, Rest []phase.Placing
}

type rulingRow struct{ Car, Decision, Reason string }

// resultReports lists the sessions that have a result, the latest first.
func resultReports(e league.Evening, seen []*broadcast) (reports []resultReport) {
	for at := range slices.Backward(e) {
		result := e[at].Result()
		if result == nil {
			continue
		}
		r := resultReport{Classes: byClass(result), Rulings: rulingRows(e[at].Rulings, result)}
		stage := map[phase.Stage]string{phase.Provisional: "provisional result", phase.Final: "result"}[result.Stage]
		r.Heading = sessionName(e, at) + ": " + cmp.Or(stage, "the order before the flag")
		switch {
		case e[at].LeftOut:
			r.Note = "It is left out of the championship."
		case e.Void(at):
			r.Note = "It was given up or run again, and does not count."
		}
		if i := slices.IndexFunc(seen, func(b *broadcast) bool { return b.inEvening == at }); i >= 0 {
			r.Accounts = seen[i].accounts(result)
		}
		reports = append(reports, r)
	}
	return reports
}

// sessionName calls the only race of an evening "Race", and not "Race 1".
func sessionName(e league.Evening, at int) string {
	isRace := func(s league.Session) bool { return s.Session.Type.IsRace() }
	if name := e.Name(at); name != "Race 1" || slices.ContainsFunc(e[:at], isRace) || slices.ContainsFunc(e[at+1:], isRace) {
		return name
	}
	return "Race"
}

func byClass(result *phase.Result) (classes []classResult) {
	for _, p := range result.Cars {
		at := slices.IndexFunc(classes, func(k classResult) bool { return k.Top[0].Class == p.Class })
		if at < 0 {
			at, classes = len(classes), append(classes, classResult{Name: className(p.Class)})
		}
		if k := &classes[at]; len(k.Top) < topPlaces {
			k.Top = append(k.Top, p)
		} else {
			k.Rest = append(k.Rest, p)
		}
	}
	if len(classes) == 1 {
		classes[0].Name = ""
	}
	return classes
}

// rulingRows lists the rulings that stand. An investigation stands until the next ruling on its car.
func rulingRows(rulings []phase.Ruling, result *phase.Result) (rows []rulingRow) {
	for _, r := range rulings {
		followed := slices.ContainsFunc(rulings, func(next phase.Ruling) bool { return next.Car == r.Car && next.ID > r.ID && !next.Undone })
		if r.Undone || r.Kind == phase.Investigation && followed {
			continue
		}
		car := entry{number: r.Car}
		if at := slices.IndexFunc(result.Cars, func(p phase.Placing) bool { return p.Number == r.Car }); at >= 0 {
			car.driver = result.Cars[at].Driver
		}
		rows = append(rows, rulingRow{car.String(), decision(r), r.Reason})
	}
	return rows
}

func decision(r phase.Ruling) string {
	switch r.Kind {
	case phase.Investigation:
		return "Under investigation"
	case phase.SecondsAdded:
		return counted(r.Amount, "second") + " added"
	case phase.PlacesDropped:
		return counted(r.Amount, "place") + " dropped"
	case phase.PointsDocked:
		return counted(r.Amount, "point") + " docked"
	case phase.Disqualification:
		return "Disqualified"
	}
	return "No further action"
}

// A pointsTable is one class of the drivers' or the teams' championship.
type pointsTable struct {
	Title string
	// Sessions are those in which anybody scored. Each row has its Scores for them.
	Sessions []string
	Rows     []league.Standing
}

func pointsTables(l *league.League, e league.Evening) []pointsTable {
	drivers := l.Table(e)
	var scored []int
	var names []string
	for at := range e {
		if slices.ContainsFunc(drivers, func(s league.Standing) bool { return s.Scores[at] != 0 }) {
			scored, names = append(scored, at), append(names, sessionName(e, at))
		}
	}
	var tables []pointsTable
	add := func(who string, standings []league.Standing) {
		for i, s := range standings {
			if i == 0 || s.Class != standings[i-1].Class {
				tables = append(tables, pointsTable{Title: who, Sessions: names})
				if drivers[0].Class != drivers[len(drivers)-1].Class {
					tables[len(tables)-1].Title = fmt.Sprintf("%s: %s", who, className(s.Class))
				}
			}
			all, table := s.Scores, &tables[len(tables)-1]
			s.Scores = nil
			for _, at := range scored {
				s.Scores = append(s.Scores, all[at])
			}
			table.Rows = append(table.Rows, s)
		}
	}
	add("Drivers", drivers)
	add("Teams", league.Teams(drivers))
	return tables
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
