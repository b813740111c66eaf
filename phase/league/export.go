package league

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/director/director/internal/text"
)

// WriteCSV writes the entry list as a spreadsheet that [Load] reads back whole. That of [League.After] is next week's list.
func (l *League) WriteCSV(w io.Writer) error {
	// The byte order mark tells Excel that the file is UTF-8.
	rows := [][]string{{"\ufeffNumber", "Name", "Spoken", "Account", "Team", "Class", "Points", "Results so far", "Commentary", "Already includes"}}
	if l != nil {
		for _, e := range l.Entries {
			rows = append(rows, []string{
				digitsCell(e.Number), text.Cell(e.Name), text.Cell(e.Spoken), digitsCell(e.Account), text.Cell(e.Team), text.Cell(e.Class),
				pointsCell(e.Points), text.Cell(e.Results), text.Cell(e.Note), text.Cell(e.Includes),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// fragileDigits are those that a spreadsheet would change: it drops a leading zero, and rounds a long number.
var fragileDigits = regexp.MustCompile(`^(0\d+|\d{12,}|\d+[eE]\d+)$`)

func digitsCell(s string) string {
	if fragileDigits.MatchString(s) {
		return `="` + s + `"`
	}
	return text.Cell(s)
}

// pointsCell avoids three decimals, which could be read as thousands.
func pointsCell(points float64) string {
	s := strconv.FormatFloat(points, 'f', -1, 64)
	if ambiguousTotal.MatchString(s) {
		s += "0"
	}
	return s
}

// uncelled takes off the apostrophe that keeps a spreadsheet from taking text for a formula.
func uncelled(cell string) string {
	if bare := strings.TrimPrefix(cell, "'"); text.Cell(bare) == cell {
		return bare
	}
	return cell
}
