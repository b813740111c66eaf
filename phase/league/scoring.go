package league

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// Scoring is what a league awards besides its usual points table.
type Scoring struct {
	// Races gives some races a table of their own, by their name or its first words: "Heat" is for Heat 1 and Heat 2.
	Races map[string]PointsTable `json:"races,omitempty"`
	// PoleBonus goes to the first of each class in qualifying, and FastestLapBonus to its best lap of each race.
	PoleBonus       float64 `json:"poleBonus,omitempty"`
	FastestLapBonus float64 `json:"fastestLapBonus,omitempty"`
	// MinDistancePercent is the share of its class winner's laps that a car must run to score.
	MinDistancePercent float64 `json:"minDistancePercent,omitempty"`
}

// HasChampionship reports whether the league has a points table.
func (l *League) HasChampionship() bool { return l != nil && len(l.Points)+len(l.Races) > 0 }

// tableFor returns the points table of a race: that of the longest name that its own begins with, or else the usual one.
func (l *League) tableFor(name string) PointsTable {
	table, longest, words := l.Points, 0, nameWords(name)
	for _, key := range slices.Sorted(maps.Keys(l.Races)) {
		if start := nameWords(key); len(start) > longest && len(start) <= len(words) && slices.Equal(start, words[:len(start)]) {
			table, longest = l.Races[key], len(start)
		}
	}
	return table
}

// nameWords splits "HEAT_1" and "Heat1" alike.
func nameWords(name string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if stem := strings.TrimRightFunc(word, unicode.IsDigit); stem != "" && stem != word {
			words, word = append(words, stem), word[len(stem):]
		}
		words = append(words, word)
	}
	return words
}

// A score is what one car takes from one session. Its place is zero unless it was classified in a race.
type score struct {
	points float64
	place  int
}

// scores returns a score for each car of a judged result. Unless the result counts, they hold only the points that were docked.
func (l *League) scores(result *phase.Result, table PointsTable, counts bool) []score {
	scores, fastest, winnersLaps := make([]score, len(result.Cars)), map[string]int{}, map[string]int{}
	for i := range result.Cars {
		p, s := &result.Cars[i], &scores[i]
		if s.points = 0 - p.Sanction.Points; p.ClassPosition == 1 {
			winnersLaps[p.Class] = p.Laps
		}
		tooShort := (p.Out || p.Finished || result.Stage == phase.Final) && float64(100*p.Laps) < l.MinDistancePercent*float64(winnersLaps[p.Class])
		switch {
		case !counts || p.Penalty == phase.Disqualified:
		case result.Type == phase.Qualify && p.ClassPosition == 1 && p.BestLapSec > 0:
			s.points += l.PoleBonus
		case !result.Type.IsRace() || p.NonStarter || p.Out && p.Laps == 0 || tooShort:
		default:
			if s.place = p.ClassPosition; s.place >= 1 && s.place <= len(table) {
				s.points += table[s.place-1]
			}
			if best, found := fastest[p.Class]; p.BestLapSec > 0 && (!found || p.BestLapSec < result.Cars[best].BestLapSec) {
				fastest[p.Class] = i
			}
		}
	}
	for _, i := range fastest {
		scores[i].points += l.FastestLapBonus
	}
	return scores
}

// counts reports whether the places of the session at an index score. Of several qualifying sessions in a row, only the last does.
func (e Evening) counts(at int) bool {
	if e[at].Session.Type.IsRace() || e.Void(at) {
		return e[at].Flagged() && !e.Void(at)
	}
	for i := at + 1; i < len(e); i++ {
		if kind := e[i].Session.Type; kind != phase.Practice && !e[i].LeftOut {
			return kind != phase.Qualify
		}
	}
	return e[at].Flagged()
}

func fieldOf(result *phase.Result) []timing.Entry {
	field := make([]timing.Entry, len(result.Cars))
	for i := range result.Cars {
		p := &result.Cars[i]
		field[i] = timing.Entry{Number: p.Number, Driver: p.Driver, Account: p.Account, Class: p.Class, Team: p.Team}
	}
	return field
}

// A tally is one car's evening.
type tally struct {
	*car
	// scores has one for each session, and last is the car in the latest that it took part in, or nil.
	scores []score
	last   *phase.Placing
}

// tallies scores each car of the entry list in every session but the one at an index.
func (l *League) tallies(e Evening, skipped int) []tally {
	listed, results, lineups := l.identities(), make([]*phase.Result, len(e)), make([]*lineup, len(e))
	var seats [][]int
	for at := range e {
		if results[at] = e[at].Result(); results[at] != nil {
			_, lineups[at] = l.settle(listed, fieldOf(results[at]))
			seats = append(seats, lineups[at].seatOf)
		}
	}
	var tallies []tally
	for _, c := range l.cars(newLineup(listed, nil), seats) {
		tallies = append(tallies, tally{car: c, scores: make([]score, len(e))})
	}
	for at, result := range results {
		if result == nil || e[at].LeftOut {
			continue
		}
		scores := l.scores(result, l.tableFor(e.Name(at)), e.counts(at))
		for i, c := range l.cars(lineups[at], seats) {
			if c.racing < 0 {
				continue
			}
			if tallies[i].last = &result.Cars[c.racing]; at != skipped {
				tallies[i].scores[at] = scores[c.racing]
			}
		}
	}
	return tallies
}

// total returns a car's points and results, with those that it brought to the evening.
func (t *tally) total() (points float64, results string) {
	points, results = t.points, t.results
	for _, s := range t.scores {
		if points = added(points, s.points); s.place > 0 {
			results = strings.TrimSpace(results + " P" + strconv.Itoa(s.place))
		}
	}
	return points, results
}

// added rounds a sum, which keeps totals with fractions level when they should be.
func added(a, b float64) float64 { return math.Round((a+b)*1e6) / 1e6 }

// After returns the league as an evening leaves it: the same, with each entry's points and results carried on.
// It is the league to begin the next evening with.
func (l *League) After(e Evening) *League { return l.carried(e, -1) }

// During returns the league for one session of an evening, whose [League.Standings] hold every other session's points too.
func (l *League) During(e Evening, id int64) *League {
	at := e.Find(id)
	during := l.carried(e, at)
	if at < 0 || !l.HasChampionship() {
		return during
	}
	if during.Points, during.Races = l.tableFor(e.Name(at)), nil; e.Void(at) || len(during.Points) == 0 {
		during.Points, during.Scoring = PointsTable{0}, Scoring{}
	}
	return during
}

func (l *League) carried(e Evening, skipped int) *League {
	if !l.HasChampionship() {
		return l
	}
	l = l.before(e)
	next, tallies := *l, l.tallies(e, skipped)
	next.Entries = slices.Clone(l.Entries)
	var classes []string
	for _, t := range tallies {
		if t.last != nil && !slices.Contains(classes, t.last.Class) {
			classes = append(classes, t.last.Class)
		}
	}
	for _, t := range tallies {
		for _, row := range t.rows {
			entry := &next.Entries[row]
			if skipped < 0 && len(e) > 0 {
				entry.Includes = t.share(e[len(e)-1].ID).String()
			}
			// A car must stay in its class's table when it misses a race.
			if entry.Points, entry.Results = t.total(); t.last != nil && len(classes) > 1 {
				entry.Class = cmp.Or(entry.Class, t.last.Class)
			}
		}
	}
	return &next
}
