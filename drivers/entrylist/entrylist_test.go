package entrylist_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/director/director/drivers/entrylist"
	"github.com/director/director/phase/league"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func saved(t *testing.T, f *excelize.File) string {
	t.Helper()
	data, err := f.WriteToBuffer()
	check(t, err)
	return data.String()
}

func addSheet(t *testing.T, f *excelize.File, name string, heading []string, row ...any) int {
	t.Helper()
	index, err := f.NewSheet(name)
	check(t, err, f.SetSheetRow(name, "A2", &heading), f.SetSheetRow(name, "A3", &row))
	return index
}

func TestAWorkbookGivesItsValuesWhateverTheirFormat(t *testing.T) {
	f := excelize.NewFile()
	addSheet(t, f, "Old", []string{"No", "Driver"}, 1, "Hidden")
	addSheet(t, f, "Standings", []string{"No", "Driver", "Cust ID", "Total"}, 7, "Łucja Żak", 100019, 1234.5)
	padded, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("00")})
	check(t, err)
	grouped, err := f.NewStyle(&excelize.Style{CustomNumFmt: new("#,##0")})
	check(t, err, f.SetCellStyle("Standings", "A3", "A3", padded), f.SetCellStyle("Standings", "C3", "D3", grouped), f.SetSheetVisible("Old", false))

	s, err := entrylist.Read(strings.NewReader(saved(t, f)), "")
	if want := []league.Entry{{Number: "07", Name: "Łucja Żak", Account: "100019", Points: 1234.5}}; err != nil || !slices.Equal(s.Entries, want) {
		t.Errorf("got %+v, %v", s.Entries, err)
	}
	f.SetActiveSheet(addSheet(t, f, "Round 2", []string{"No", "Driver"}, 9, "Otto Ng"))
	if s, err = entrylist.Read(strings.NewReader(saved(t, f)), ""); err != nil || s.Entries[0].Number != "9" || !strings.Contains(s.Taken(), `sheet "Round 2"`) {
		t.Errorf("with another sheet open: %+v, %s, %v", s.Entries, s.Taken(), err)
	}
}

func TestAWorkbookThatCannotBeReadNamesTheCause(t *testing.T) {
	tall, packed := excelize.NewFile(), excelize.NewFile()
	check(t, tall.SetCellValue("Sheet1", "A100001", 1))
	packed.Pkg.Store("xl/media/image1.bmp", bytes.Repeat([]byte{0}, 17<<20))
	for says, file := range map[string]string{
		"rows":           saved(t, tall),
		"unzip size":     saved(t, packed),
		"limit of 4 MiB": "PK\x03\x04" + strings.Repeat("x", entrylist.MaxFileBytes),
		"save that as":   saved(t, tall)[:500],
		"old .xls":       "\xd0\xcf\x11\xe0",
		"UTF-8":          "Number,Name\n4,L\xe9a\n",
	} {
		if _, err := entrylist.Read(strings.NewReader(file), ""); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
