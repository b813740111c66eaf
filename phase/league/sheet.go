package league

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
)

// A Sheet is an entry list, and how its columns were understood.
type Sheet struct {
	Entries []Entry `json:"-"`
	// Name is that of the workbook's sheet. A CSV file has none.
	Name string `json:"name,omitempty"`
	// Headings names every column of the file, no two alike. A choice of columns is made from them.
	Headings []string `json:"headings,omitempty"`
	// Columns says which was taken for the number, name, account, spoken name, team, class and points.
	Columns []Column `json:"columns,omitempty"`
	// Doubts are what the user should check. Choosing the column ends the doubt.
	Doubts []string `json:"doubts,omitempty"`
}

// A Column is the heading that was taken for one part of an [Entry].
type Column struct {
	// For is number, name, account, spoken, team, class or points.
	For string `json:"for"`
	// Heading is empty when there is none. A name may come from several, joined with " + ".
	Heading string `json:"heading,omitempty"`
}

// Taken says which column was taken for what, in one line.
func (s Sheet) Taken() string {
	var parts []string
	if s.Name != "" {
		parts = append(parts, fmt.Sprintf("sheet %q", s.Name))
	}
	for _, c := range s.Columns {
		if c.Heading != "" {
			parts = append(parts, fmt.Sprintf("%s from %q", c.For, c.Heading))
		} else if c.For == fieldNames[pointsField] {
			parts = append(parts, "no points so far")
		}
	}
	return strings.Join(parts, ", ")
}

// Cells are one sheet of a workbook.
type Cells struct {
	Name string
	Rows [][]string
}

// ReadCells reads an entry list as [ReadSheet] does, from the first of a workbook's sheets that has its headings.
func ReadCells(sheets []Cells, columns string) (Sheet, error) {
	tables := make([]table, len(sheets))
	for i, sheet := range sheets {
		tables[i].name = sheet.Name
		for line, cells := range sheet.Rows {
			tables[i].add(line+1, cells)
		}
	}
	return readTables(tables, columns)
}

// Columns further right than this are ignored.
const maxColumns = 1000

// A table is a sheet of a workbook, or a CSV file split at one kind of separator.
type table struct {
	name string
	rows []row
	// err is why the rows stop short.
	err error
}

// add keeps a row unless it is empty.
func (t *table) add(line int, cells []string) {
	cells = cells[:min(len(cells), maxColumns)]
	r := row{line, make([]string, len(cells))}
	for i, c := range cells {
		r.cells[i] = text.Line(c, MaxText+1)
	}
	if len(r.filled()) > 0 {
		t.rows = append(t.rows, r)
	}
}

// A row is a line of the file that is not empty.
type row struct {
	line  int
	cells []string
}

// cell returns the text in a column, or "" when there is no such column.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(s string) bool { return s == "" })
}

func readTables(tables []table, columns string) (Sheet, error) {
	choices, err := parseChoices(columns)
	if err != nil {
		return Sheet{}, err
	}
	// Headings with a car number come first, since a block above the list may have a name and a class too.
	for _, key := range []field{numberField, nameField, accountField} {
		for _, t := range tables {
			for i := range t.rows {
				if !headsAList(t.rows[i], key, choices) {
					continue
				}
				if t.err != nil {
					return Sheet{}, t.err
				}
				s, err := newLayout(t.rows, i).read(choices)
				s.Name = t.name
				return s, err
			}
		}
	}
	var widest row
	for _, t := range tables {
		for _, r := range t.rows {
			if len(r.filled()) > len(widest.filled()) {
				widest = r
			}
		}
	}
	return newLayout([]row{widest}, 0).sheet(), errors.New(`no row of headings was found; the sheet needs a column "Number" or "Name", and another of those or of "Account", "Spoken", "Team", "Class" and "Points"`)
}

// read takes the columns, and then the entries.
func (l *layout) read(choices map[field]string) (Sheet, error) {
	err := l.take(choices)
	var entries []Entry
	if err == nil {
		entries, err = l.entries()
	}
	s := l.sheet()
	s.Entries = entries
	return s, err
}

func (l *layout) sheet() Sheet {
	s := Sheet{Headings: slices.DeleteFunc(slices.Clone(l.labels), func(s string) bool { return s == "" }), Doubts: l.doubts}
	// What an entry already includes is only ever under the heading that WriteCSV gives it.
	for f, name := range fieldNames[:includesField] {
		from := []int{l.at[f]}
		if field(f) == nameField {
			from = slices.Concat(from, []int{l.first, l.last}, l.coDrivers)
		} else if field(f) == teamField && l.at[f] < 0 && l.hasTeamRows() {
			from = []int{l.at[nameField]}
		}
		s.Columns = append(s.Columns, Column{For: name, Heading: strings.Join(l.labelsOf(from), " + ")})
	}
	return s
}
