package league

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// A pointsRank is how surely a heading means the points scored before this race.
type pointsRank int

const (
	notPoints   pointsRank = iota
	extraPoints            // "Bonus points": a part of some total, and never taken
	somePoints             // "Points (R1)", "Previous points", or with words that are not known here
	namedPoints            // "League points", "Score"
	plainPoints            // "Points"
	plainTotal             // "Total"
	seasonTotal            // "Season total", "Current points", "Points before weekend"
	pointsSoFar
)

// The words of headings.
var (
	headingWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\pL+|\d+`)

	pointsWords = strings.Fields("points point pts pt pnts punkte pkt puntos punti pontos punten")
	totalWords  = strings.Fields("total totals tot sum overall cumulative gesamt totale totaal")
	seasonWords = strings.Fields("season championship champ standings standing current running net date ytd accumulated")
	whenWords   = strings.Fields("before after into entering carried starting")
	roundWords  = strings.Fields("r rd rnd round race heat feature sprint week wk event stage last previous prev prior old")
	extraWords  = strings.Fields("bonus earned gained penalty penalties pen deducted deduction dropped pole fastest fl quali qualifying")
	// otherWords make them points of another kind, or another's points.
	otherWords  = strings.Fields("licence license incident incidents inc safety gap behind diff difference interval avg average per max club team teams")
	fillerWords = strings.Fields("league driver drivers series grand to the of so far")
)

func headingWords(heading string) []string {
	words := headingWord.FindAllString(width.Fold.String(heading), -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

func hasAny(words, of []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(of, w) })
}

func rankPoints(heading string) pointsRank {
	switch headingKey(heading) {
	case "pointssofar":
		return pointsSoFar
	case "totalpoints", "pointstotal", "championshippoints":
		// These may be written as one word.
		_, remark, _ := strings.Cut(heading, "(")
		heading = "total points " + remark
	}
	words := headingWords(heading)
	has := func(of ...string) bool { return hasAny(words, of) }
	points, total := has(pointsWords...) || has("score"), has(totalWords...)
	if !points && !total {
		return notPoints
	}
	known := slices.Concat(pointsWords, totalWords, seasonWords, whenWords, roundWords, fillerWords, []string{"score", "drop", "drops"})
	strange := slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(known, w) && (w[0] < '0' || w[0] > '9') })
	switch {
	case has(otherWords...) && headingKey(heading) != "points", !points && strange && headingKey(heading) != "total":
		return notPoints
	case has(whenWords...) || has("far"):
		return seasonTotal
	case has(extraWords...) && !has("incl", "including", "with"), has("last", "previous") && has("season", "year"):
		return extraPoints
	case has(roundWords...):
		return somePoints
	case has(seasonWords...) || points && total:
		return seasonTotal
	case total:
		return plainTotal
	case len(words) == 1 && !has("score"):
		return plainPoints
	case !strange && !strings.ContainsAny(heading, "0123456789"):
		return namedPoints
	}
	return somePoints
}

// findPoints returns the column with the points scored before this race. It never guesses between two that differ.
func (l *layout) findPoints() (int, error) {
	var ranked [pointsSoFar + 1][]int
	var before []int
	for i, title := range l.titles {
		rank := rankPoints(title)
		if rank == notPoints || rank != plainPoints && l.holdsOnlyWords(i) {
			continue
		}
		if ranked[rank] = append(ranked[rank], i); rank == seasonTotal && slices.Contains(headingWords(title), "before") {
			before = append(before, i)
		}
	}
	// Beside "Points" and nothing else that could be added to it, "Total" may be of anything.
	if len(ranked[plainPoints]) == 1 && len(ranked[somePoints])+len(ranked[extraPoints]) == 0 && len(ranked[plainTotal]) > 0 && len(ranked[seasonTotal]) == 0 {
		l.doubt("the points so far are taken from %q, and not from %q", l.labels[ranked[plainPoints][0]], l.labels[ranked[plainTotal][0]])
		ranked[plainTotal] = nil
	}
	rank := pointsSoFar
	for rank > somePoints && len(ranked[rank]) == 0 {
		rank--
	}
	rivals := ranked[rank]
	if len(rivals) == 0 {
		return -1, nil
	}
	// Only the user knows whether a sheet with "before" and a total was made for the last race or for this one.
	if rank == seasonTotal && len(before) == len(rivals) {
		rivals = slices.Concat(rivals, ranked[plainTotal], ranked[plainPoints])
	}
	column := rivals[0]
	switch distinct := l.distinctTotals(rivals); {
	case len(distinct) > 1:
		return -1, l.ambiguous(pointsField, "the points so far", distinct)
	case len(distinct) == 1:
		column = distinct[0]
	case len(l.distinctTotals(slices.Concat(ranked[somePoints:]...))) > 0:
		l.doubt("the points so far are taken from %q, which holds none", l.labels[column])
	}
	if rank == somePoints || l.isExport() {
		l.doubt("the points so far are taken from %q, which may hold only one round's", l.labels[column])
	}
	return column, nil
}

// distinctTotals drops the columns that hold no points, or the same as an earlier one.
func (l *layout) distinctTotals(columns []int) (distinct []int) {
	seen := map[string]bool{"": true}
	for _, column := range columns {
		var key []byte
		for i, cell := range l.values(column) {
			if points, err := parseTotal(cell); points != 0 || err != nil {
				key = fmt.Append(key, i, points, ";")
			}
		}
		if !seen[string(key)] {
			seen[string(key)], distinct = true, append(distinct, column)
		}
	}
	return distinct
}

// holdsOnlyWords reports whether a column has text and no number, as one headed "Scores points?" does.
func (l *layout) holdsOnlyWords(column int) bool {
	cells := strings.Join(l.values(column), "")
	// A spreadsheet's errors, such as #REF!, stand for numbers.
	return cells != "" && !strings.ContainsAny(width.Fold.String(cells), "0123456789#")
}
