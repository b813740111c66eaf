package league

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A PointsTable is what each place scores, the winner first.
type PointsTable []float64

// UnmarshalJSON reads a list of numbers, or text as [ParsePoints] does.
func (t *PointsTable) UnmarshalJSON(data []byte) (err error) {
	var typed string
	if json.Unmarshal(data, &typed) != nil {
		return json.Unmarshal(data, (*[]float64)(t))
	}
	*t, err = ParsePoints(typed)
	return err
}

// ParsePoints reads a points table as a person types it, the winner first:
// "25, 18, 12.5", "25 18 15", "25-18-15" or, with a decimal comma, "25; 18; 12,5".
func ParsePoints(s string) ([]float64, error) {
	s = dashBetween.ReplaceAllString(width.Fold.String(s), "$1 ")
	words := strings.FieldsFunc(s, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
	fractions := slices.Clone(words)
	for i, word := range words {
		if decimalComma.MatchString(word) && strings.Contains(s, ";") {
			words[i] = strings.Replace(word, ",", ".", 1)
			fractions[i] = words[i]
		} else if likelyFraction.MatchString(word) && len(words) > 1 {
			fractions[i] = strings.Replace(word, ",", ".", 1)
		}
	}
	// Without semicolons, "12,5" is two places or one. Often only one reading has the winner first.
	table, err := parsePlaces(words)
	other, otherErr := parsePlaces(fractions)
	switch {
	case err != nil && otherErr == nil:
		return other, nil
	case err == nil && otherErr == nil && !slices.Equal(table, other):
		return nil, errors.New("a comma in the points table could end a place or begin a fraction; put semicolons between the places, as in 25; 18; 12,5")
	}
	return table, err
}

var (
	dashBetween    = regexp.MustCompile(`(\d)(?:[-–]| [-–] )`)
	decimalComma   = regexp.MustCompile(`^\d+,\d+$`)
	likelyFraction = regexp.MustCompile(`^\d+,(\d|25|50|75),?$`)
)

// parsePlaces reads words that each hold a place, or several with commas between them.
func parsePlaces(words []string) ([]float64, error) {
	var l League
	for word := range strings.FieldsFuncSeq(strings.Join(words, ","), func(r rune) bool { return r == ',' }) {
		p, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil, fmt.Errorf("%.20q in the points table is not a number; write a table such as 25, 18, 15", word)
		}
		if n := len(l.Points); n > 0 && p > l.Points[n-1] {
			return nil, fmt.Errorf("the points table gives place %d more than place %d; put the winner first, and write a fraction as 12.5", n+1, n)
		}
		l.Points = append(l.Points, p)
	}
	if err := l.Validate(); err != nil {
		return nil, err
	}
	return l.Points, nil
}

var (
	// ambiguousTotal is over a thousand in one country and under a thousand in another.
	ambiguousTotal = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	groupedByComma = regexp.MustCompile(`^[-+]?\d{1,3}(,\d{3})+\.\d+$`)
	groupedByStop  = regexp.MustCompile(`^[-+]?\d{1,3}(\.\d{3})+,\d+$`)
	groupedBySpace = regexp.MustCompile(`^[-+]?\d{1,3}([ '’]\d{3})+([.,]\d+)?$`)
	plainNumber    = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

// parseTotal reads a cell of points, with a decimal point or a decimal comma.
func parseTotal(cell string) (float64, error) {
	s := strings.TrimPrefix(strings.ReplaceAll(width.Fold.String(cell), "−", "-"), "'")
	switch {
	case s == "" || s == "-" || s == "–" || s == "—" || strings.EqualFold(s, "n/a"):
		return 0, nil
	case ambiguousTotal.MatchString(s):
		return 0, fmt.Errorf("%q points could be a thousands separator or a fraction; write it with no separator, or with at most two decimals", cell)
	case groupedByComma.MatchString(s):
		s = strings.ReplaceAll(s, ",", "")
	case groupedByStop.MatchString(s):
		s = strings.ReplaceAll(s, ".", "")
	case groupedBySpace.MatchString(s):
		s = strings.NewReplacer(" ", "", "'", "", "’", "").Replace(s)
	}
	s = strings.Replace(s, ",", ".", 1)
	points, err := strconv.ParseFloat(s, 64)
	if err != nil || !plainNumber.MatchString(s) {
		return 0, fmt.Errorf("%.20q is not a number of points; write one such as 43 or 12.5, or leave the cell empty", cell)
	}
	return points, nil
}
