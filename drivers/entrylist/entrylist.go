// Package entrylist reads a league's entry list from an Excel workbook or a CSV
// file. It is apart from package league so that the core needs no Excel reader.
package entrylist

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/director/director/internal/host"
	"github.com/director/director/phase/league"
)

// MaxFileBytes is the size of the largest workbook. A CSV file's is [league.MaxFileBytes].
const MaxFileBytes = 4 << 20

// A small workbook can unpack into a very large one, so these count for all its sheets together.
const (
	maxUnpackedBytes = 16 << 20
	maxCells         = 500_000
	maxRows          = 100_000
)

// The first bytes of a zip archive, and of the container of old and of locked workbooks.
const zipMark, compoundMark = "PK\x03\x04", "\xd0\xcf\x11\xe0"

// Load reads an entry list from a file, as [Read] does. Errors name the file.
func Load(path, columns string) (league.Sheet, error) {
	f, err := os.Open(path)
	if err != nil {
		return league.Sheet{}, err
	}
	defer func() { _ = f.Close() }()
	s, err := Read(f, columns)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return s, err
}

// Read is [league.ReadSheet] for an .xlsx workbook as well as for CSV. The list is on the
// sheet that was open when the workbook was saved, or else on the first visible one with its headings.
func Read(r io.Reader, columns string) (league.Sheet, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	switch {
	case err != nil:
		return league.Sheet{}, err
	case bytes.HasPrefix(data, []byte(compoundMark)):
		return league.Sheet{}, errors.New("this workbook is in the old .xls format, or has a password; save it as .xlsx with none")
	case !bytes.HasPrefix(data, []byte(zipMark)):
		return league.ReadSheet(bytes.NewReader(data), columns)
	case len(data) > MaxFileBytes:
		return league.Sheet{}, fmt.Errorf("larger than the limit of %d MiB; copy the list into a workbook of its own", MaxFileBytes>>20)
	}
	sheets, err := host.Guarded(func() ([]league.Cells, error) { return worksheets(data) })
	if err != nil {
		return league.Sheet{}, fmt.Errorf("the workbook cannot be read (%w); copy the list into a new one, and save that as .xlsx", err)
	}
	return league.ReadCells(sheets, columns)
}

// worksheets returns the visible sheets, the open one first.
func worksheets(data []byte) ([]league.Cells, error) {
	// With both limits the same, nothing is unpacked to disk.
	f, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	book, open := workbook{File: f}, f.GetSheetName(f.GetActiveSheetIndex())
	var sheets []league.Cells
	for _, name := range f.GetSheetList() {
		if visible, err := f.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		rows, err := book.values(name)
		if err != nil {
			return nil, err
		}
		at := len(sheets)
		if name == open {
			at = 0
		}
		sheets = slices.Insert(sheets, at, league.Cells{Name: name, Rows: rows})
	}
	if len(sheets) == 0 {
		return nil, errors.New("it has no sheet of Excel's")
	}
	return sheets, nil
}

// A workbook counts what has been read from it.
type workbook struct {
	*excelize.File
	rows, cells int
}

// values returns a sheet's cells as they are stored, since a format may round points
// or group their digits. Only a format's leading zeros are kept, as in car 07.
func (w *workbook) values(sheet string) ([][]string, error) {
	stored, err := w.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stored.Close() }()
	shown, err := w.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer func() { _ = shown.Close() }()
	var rows [][]string
	for stored.Next() && shown.Next() {
		cells, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		formatted, shownErr := shown.Columns()
		if err := errors.Join(storedErr, shownErr); err != nil {
			return nil, err
		}
		if w.rows, w.cells = w.rows+1, w.cells+len(cells); w.rows > maxRows || w.cells > maxCells {
			return nil, fmt.Errorf("it has more than the limit of %d rows or %d cells", maxRows, maxCells)
		}
		for i := range min(len(cells), len(formatted)) {
			if strings.TrimLeft(formatted[i], "0") == strings.TrimLeft(cells[i], "0") && formatted[i] != "" {
				cells[i] = formatted[i]
			}
		}
		rows = append(rows, cells)
	}
	return rows, stored.Error()
}
