package league_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/director/director/phase/league"
)

func TestOneClassTypedInSeveralWaysStaysOneClass(t *testing.T) {
	l, err := league.Read(strings.NewReader("Number,Class\n1,Pro-Am\n2,pro am.\n3,Ｐｒｏ/Ａｍ\n4,A\n5,A+\n6,A-\n"), "entries.csv")
	if err != nil {
		t.Fatal(err)
	}
	var classes []string
	for _, e := range l.Entries {
		classes = append(classes, e.Class)
	}
	if want := []string{"Pro-Am", "Pro-Am", "Pro-Am", "A", "A+", "A-"}; !slices.Equal(classes, want) {
		t.Errorf("the classes are %q, want %q", classes, want)
	}
}

func TestAnEntryListReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := []league.Entry{{Number: "07", Name: "Léa Stone", Class: "Pro", Points: 12.5}, {Number: "7", Name: "Otto Ng", Class: "Pro"}}
	for name, file := range map[string]string{
		"plain":              "Number,Name,Class,Points\n07,Léa Stone,Pro,12.5\n7,Otto Ng,Pro,\n",
		"Windows":            "\ufeffNumber,Name,Class,Points\r\n07,Léa Stone,Pro,12.5\r\n\r\n7,Otto Ng,Pro,0\r\n,,,\r\n",
		"semicolons":         "Car No.;Driver;Division;Pts\n'07;Léa Stone;Pro;12,5\n7;Otto Ng;PRO;-\n",
		"tabs":               "POINTS\tCLASS\tNAME\t#\r12.5\tPro\tLéa Stone\t#07\r\tPro\tOtto Ng\t7.0\r",
		"a title and a sum":  "Round 4 entries\n\nNumber,Name,Class,Points\n07,Léa Stone,Pro,12.5\nReserves\n7,Otto Ng,Pro,n/a\nTotal,,,12.5\n",
		"a sum of numbers":   "Name,Number,Class,Points\nLéa Stone,07,Pro,12.5\nOtto Ng,7,Pro,\nTotal,14,,12.5\n",
		"a column of makes":  "Car,No,First name,Last name,Class,Points (so far)\nCoupe GT3,07,Léa,Stone,Pro,12.5\nSaloon GT3,7,Otto,Ng,Pro,\n",
		"full-width numbers": "Number,Name,Class,Points\n０７,Léa Stone,Pro,１２.５\n７,Otto Ng,Pro,\n",
	} {
		if l, err := league.Read(strings.NewReader(file), name); err != nil {
			t.Error(err)
		} else if !slices.Equal(l.Entries, want) {
			t.Errorf("%s gives %+v", name, l.Entries)
		}
	}
}

func TestAFaultyEntryListNamesTheCause(t *testing.T) {
	const headings = "Number,Name,Points\n"
	for file, says := range map[string]string{
		"":                                 "no row of headings",
		headings:                           "no cars under the headings",
		headings + "4,L\xe9a,1\n":          "UTF-8",
		headings + "4,Ada,#REF!\n":         `line 2: "#REF!" is not a number`,
		headings + "4,Ada,1.234\n":         "thousands separator",
		headings + "4,Stone, Ada,1\n":      "4 cells under 3 headings",
		headings + "4,Ada,1\n,Otto,2\n":    `line 3: "Otto" has no car number`,
		headings + "4,\"Ada,1\n5,Otto,2\n": "line 2: a quotation mark is not closed",
	} {
		if _, err := league.Read(strings.NewReader(file), "entries.csv"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gives %v; want %q", file, err, says)
		}
	}
}

func FuzzEntryList(f *testing.F) {
	f.Add("Number,Name,Class,Points\n07,Léa Stone,Pro,12.5\n7,Otto Ng,Pro,\n")
	f.Add("Round 3\r\n\r\nCar No.;Driver;Pts\r\n'07;\"Stone; Léa\";1.234,5\r\n")
	f.Fuzz(func(t *testing.T, file string) {
		l, err := league.Read(strings.NewReader(file), "entries.csv")
		if err != nil && !strings.Contains(err.Error(), "entries.csv") {
			t.Errorf("the error does not name the file: %v", err)
		}
		if invalid := l.Validate(); err == nil && invalid != nil {
			t.Errorf("it accepted a list that is not valid: %v", invalid)
		}
	})
}
