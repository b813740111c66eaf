package league

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/director/director/internal/text"
)

// Load reads an entry list from a file, as [Read] does.
func Load(path string) (*League, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return Read(f, path)
}

// Read reads an entry list that was saved from a spreadsheet as CSV, with
// commas, semicolons or tabs between its cells. Errors begin with name.
//
// A row of headings names the columns, in any order and any letter case:
//
//	Number,Name,Spoken,Team,Class,Points
//	7,Siobhán Ng,Shiv-awn Ing,Apex Racing,Pro,43
//
// Number and one other column are needed. Usual synonyms such as "Car No.",
// "Driver" and "Pts" are understood, and other columns are ignored. The drivers
// of a shared car go in rows with the same number, or in columns "Driver 1",
// "Driver 2" and so on. The file has no points table: set [League.Points] afterwards.
func Read(r io.Reader, name string) (*League, error) {
	l, err := read(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return l, nil
}

func read(r io.Reader) (*League, error) {
	data, err := text.ReadAll(r, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	for _, separator := range ",;\t" {
		rows, err := readRows(data, separator)
		for i, heading := range rows {
			if cols, ok := findColumns(heading, rows[i+1:]); ok {
				if err != nil {
					return nil, err
				}
				return readEntries(cols, heading, rows[i+1:])
			}
		}
	}
	return nil, errors.New(`no row of headings was found; save the sheet as CSV, with a column "Number" and any of "Name", "Spoken", "Team", "Class" and "Points"`)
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

// readRows returns the rows up to the first that cannot be read.
func readRows(data []byte, separator rune) ([]row, error) {
	// Spreadsheets on a Mac may end their lines with a carriage return alone.
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	var rows []row
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return rows, err
		}
		line, _ := r.FieldPos(0)
		for i, c := range cells {
			// A quote that is never closed takes the rows after it into its cell.
			if _, rest, ok := strings.Cut(c, "\n"); ok && len(cells) > 1 && strings.ContainsRune(rest, separator) && len(rows) > 0 && len(cells) < len(rows[len(rows)-1].cells) {
				return rows, fmt.Errorf("line %d: a quotation mark is not closed", line)
			}
			cells[i] = text.Line(c, MaxText+1)
		}
		if slices.ContainsFunc(cells, func(c string) bool { return c != "" }) {
			rows = append(rows, row{line, cells})
		}
	}
}

func readEntries(cols columns, heading row, rows []row) (*League, error) {
	l := &League{}
	classes := map[string]string{} // the first spelling of each class
	for _, r := range rows {
		if slices.Equal(r.cells, heading.cells) || cols.isRemark(r) {
			continue
		}
		entries, err := cols.entries(r)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		for _, e := range entries {
			key := classKey(e.Class)
			if classes[key] == "" {
				classes[key] = e.Class
			}
			e.Class = classes[key]
			if err := e.check(); err != nil {
				return nil, fmt.Errorf("line %d: %w", r.line, err)
			}
			if slices.Contains(l.Entries, e) {
				continue
			}
			if l.Entries = append(l.Entries, e); len(l.Entries) > MaxEntries {
				return nil, l.Validate()
			}
		}
	}
	if len(l.Entries) == 0 {
		return nil, fmt.Errorf("there are no cars under the headings in line %d", heading.line)
	}
	return l, nil
}
