package league

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"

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

// Read reads an entry list as [ReadSheet] does, with no choice of columns. Errors
// begin with name. The file has no points table: set [League.Points] afterwards.
func Read(r io.Reader, name string) (*League, error) {
	s, err := ReadSheet(r, "")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &League{Entries: s.Entries}, nil
}

// ReadSheet reads an entry list that was saved from a spreadsheet as CSV, with
// commas, semicolons or tabs between its cells, or iRacing's export of a result.
//
// A row of headings names the columns, in any order and any letter case:
//
//	Number,Name,Account,Spoken,Team,Class,Points
//	7,Siobhán Ng,100019,Shiv-awn Ing,Apex Racing,Pro,43
//
// Number, Name or Account is needed, and one other column. Usual synonyms such as
// "Car No.", "Driver" and "Season Total" are understood, and other columns are
// ignored. The drivers of a shared car go in rows with the same number, or in
// columns "Driver 1", "Driver 2" and so on.
//
// Where two columns could be meant, the error names them, and the Sheet has no
// Entries but still its Headings. Then columns chooses, by heading or by letter,
// as in "points=Total; number=B; class=none". It is empty to choose nothing.
func ReadSheet(r io.Reader, columns string) (Sheet, error) {
	var saved bytes.Buffer
	data, err := text.ReadAll(io.TeeReader(r, &saved), MaxFileBytes)
	if errors.Is(err, text.ErrEncoding) {
		if _, err := saved.ReadFrom(io.LimitReader(r, MaxFileBytes)); err != nil {
			return Sheet{}, err
		}
		if exportHeadings.Match(saved.Bytes()) {
			data, err = text.ReadAll(charmap.Windows1252.NewDecoder().Reader(&saved), MaxFileBytes)
		}
	}
	if err != nil {
		return Sheet{}, err
	}
	// Spreadsheets on a Mac may end their lines with a carriage return alone.
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	return readTables([]table{splitAt(data, ','), splitAt(data, ';'), splitAt(data, '\t')}, columns)
}

// exportHeadings matches the headings of an export as iRacing wrote it, which is in Windows-1252 if
// not in UTF-8. A spreadsheet that saves it again drops the quotes, and may use any code page.
var exportHeadings = regexp.MustCompile(`(?m)^"Fin Pos",.*"Cust ?(ID|id)"`)

// splitAt returns the rows up to the first that cannot be read.
func splitAt(data []byte, separator rune) (t table) {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		cells, err := r.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				t.err = err
			}
			return t
		}
		line, _ := r.FieldPos(0)
		for _, c := range cells {
			// A quote that is never closed takes the rows after it into its cell.
			if _, rest, ok := strings.Cut(c, "\n"); ok && len(cells) > 1 && strings.ContainsRune(rest, separator) && len(t.rows) > 0 && len(cells) < len(t.rows[len(t.rows)-1].cells) {
				t.err = fmt.Errorf("line %d: a quotation mark is not closed", line)
				return t
			}
		}
		t.add(line, cells)
	}
}
