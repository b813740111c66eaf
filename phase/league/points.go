package league

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// ParsePoints reads a points table as a person types it, the winner first:
// "25, 18, 15" or "25 18 15". A fraction takes a full stop, as in 12.5.
func ParsePoints(s string) ([]float64, error) {
	var l League
	for _, word := range strings.FieldsFunc(s, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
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
	plainTotal     = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

// parseTotal reads a cell of points, with a decimal point or a decimal comma.
func parseTotal(cell string) (float64, error) {
	s := strings.TrimPrefix(strings.ReplaceAll(cell, "−", "-"), "'")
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
	if err != nil || !plainTotal.MatchString(s) {
		return 0, fmt.Errorf("%.20q is not a number of points; write one such as 43 or 12.5, or leave the cell empty", cell)
	}
	return points, nil
}
