package director

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/director/director/internal/text"
	"github.com/director/director/phase"
)

// WriteLaps writes every lap of some sessions as a CSV table for a spreadsheet. No name in it can be taken for a formula.
func WriteLaps(w io.Writer, journals []phase.Journal) error {
	// Without a byte order mark, Excel misreads accents.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	// The writer keeps its first error for the end.
	_ = out.Write([]string{"Session", "Type", "Car", "Driver", "Account", "Lap", "Time", "Seconds", "Place", "Position", "Pit", "Caution", "Invalid", "Tyres"})
	yes := map[bool]string{true: "1", false: "0"}
	for i := range journals {
		j := &journals[i]
		for _, l := range j.Laps {
			seconds := ""
			if l.Seconds > 0 {
				seconds = strconv.FormatFloat(l.Seconds, 'f', 3, 64)
			}
			_ = out.Write([]string{
				strconv.Itoa(i + 1), string(j.Session.Type), text.Cell(l.Car), text.Cell(l.Driver), text.Cell(l.Account), strconv.Itoa(l.Lap),
				strconv.FormatFloat(l.Time, 'f', 3, 64), seconds, strconv.Itoa(l.Place), strconv.Itoa(l.Position),
				yes[l.Pit], yes[l.Caution], yes[l.Invalid], text.Cell(l.Tyres),
			})
		}
	}
	out.Flush()
	return out.Error()
}
