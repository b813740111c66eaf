package league_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/director/director/internal/loose"
	"github.com/director/director/phase/league"
)

func TestThePointsSoFarAreFoundAmongOthers(t *testing.T) {
	// Each sheet has 43 points so far. A question mark stands for a doubt.
	for file, want := range map[string]string{
		"No,Points (R1),Points (R2),Total\n7,18,25,43":                            "Total",
		"No,Points (R1),Points\n7,18,43":                                          "Points",
		"No,Points (R1)\n7,43":                                                    "Points (R1)?",
		"No,Current Points\n7,43":                                                 "Current Points",
		"No,Pts,Season Total,Total laps\n7,18,43,200":                             "Season Total",
		"No,SeasonPts,Penalty points,Team points\n7,43,2,80":                      "SeasonPts",
		"No,Previous points,Points,Points behind\n7,18,43,5":                      "Points",
		"No,Points,Bonus points,Total\n7,40,3,43":                                 "Total",
		"No,Points,Total\n7,43,15":                                                "Points?",
		"No,Scores points?,Points after round 3\n7,yes,43":                        "Points after round 3",
		"No,Points before weekend,Points earned,Points after weekend\n7,43,0,43":  "Points before weekend",
		"No,Points before weekend,Points after weekend\n7,43,":                    "Points before weekend",
		",,Round 1,,Round 2,,\nNo,Driver,Pos,Pts,Pos,Pts,Total\n7,A,2,18,1,25,43": "Total",
		",,Round 1,Round 2,Total\nNo,Driver,Pts,Pts,Pts\n7,A,18,25,43":            "Total Pts",
		"No,Driver,Round 1,,Season,\n,,Pos,Pts,Pos,Pts\n7,A,2,18,1,43":            "Season Pts",
		"Round 4,,12 March\nNo,Driver,Points\n7,A,43":                             "Points",
	} {
		s, err := league.ReadSheet(strings.NewReader(file), "")
		if err != nil {
			t.Errorf("%q: %v", file, err)
			continue
		}
		if got := s.Columns[6].Heading + strings.Repeat("?", len(s.Doubts)); got != want || s.Entries[0].Points != 43 {
			t.Errorf("%q gives %v from %q, want 43 from %q", file, s.Entries[0].Points, got, want)
		}
	}
}

func TestCarNumbersAreToldFromModelsAndRowCounts(t *testing.T) {
	for file, want := range map[string]string{
		"No.,Driver,Car\n1,A,720S\n2,B,M4 GT3":  "No.",
		"#,Driver,Car\n1,A,44\n2,B,7\n3,C,7":    "Car",
		"Car,Car #,Driver\n296,1,A\n911,2,B":    "Car #",
		"Driver,Team\nAnn Ash,Apex\nBob Elm,\n": "",
	} {
		if s, err := league.ReadSheet(strings.NewReader(file), ""); err != nil || s.Columns[0].Heading != want || len(s.Entries) < 2 {
			t.Errorf("%q gives %+v, %v; want the numbers from %q", file, s, err, want)
		}
	}
}

func TestAnAmbiguousColumnIsTheUsersToChoose(t *testing.T) {
	for _, c := range []struct{ file, says, choice string }{
		{"No,Points (R1),Points (R2)\n7,18,43", `["Points (R1)" "Points (R2)"]`, "points=points r2"},
		{"No,Pts,Pts\n7,18,43", `"Pts (column C)"`, "points=Pts (column C)"},
		{"No,Points before,Points after\n7,18,43", `-columns "points=Points after"`, "Points = C"},
		{"No,Points before round,Total\n7,43,61", "the points so far", "points=B; team=none"},
		{"No,Car,Pts\n7,296,43\n9,911,1", "the car numbers", "number=No"},
		{"Startnummer,Zähler\n7,43", "no row of headings", "number=Startnummer, points=Zähler"},
	} {
		s, err := league.ReadSheet(strings.NewReader(c.file), "")
		if err == nil || !strings.Contains(err.Error(), c.says) || len(s.Headings) < 2 || s.Entries != nil {
			t.Errorf("%q gives %+v, %v; want the headings and %s", c.file, s, err, c.says)
		}
		if s, err = league.ReadSheet(strings.NewReader(c.file), c.choice); err != nil || s.Entries[0] != (league.Entry{Number: "7", Points: 43}) || s.Doubts != nil {
			t.Errorf("%q with %q gives %+v, %v", c.file, c.choice, s, err)
		}
	}
	for choice, says := range map[string]string{"Total": "such as", "pionts=Total": `"points"?`, "points=Totl": `"Total"?`} {
		if _, err := league.ReadSheet(strings.NewReader("No,Total\n7,43"), choice); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q gives %v, want %s", choice, err, says)
		}
	}
}

func TestAccountsSurviveASpreadsheet(t *testing.T) {
	s, err := league.ReadSheet(strings.NewReader("No;iRacing ID\n1;100019\n2;100,019\n3;100019.0\n4;n/a\n5;7,65612E+16\n"), "")
	var accounts []string
	for _, e := range s.Entries {
		accounts = append(accounts, e.Account)
	}
	if err != nil || !slices.Equal(accounts, []string{"100019", "100019", "100019", "", ""}) || !strings.Contains(fmt.Sprint(s.Doubts), "rounded") {
		t.Errorf("the accounts are %q, with %q, %v", accounts, s.Doubts, err)
	}
}

func TestAnIRacingExportLoadsUntouched(t *testing.T) {
	export := `"Start Time","Track"` + "\r\n\"x\",\"Aut\xf3dromo\"\r\n\r\n" + `"Fin Pos","Car","Car Class","Team ID","Cust ID","Name","Car #"
"1","296","Hosted","-50","-50","Elm Racing","07"
"1","296","Hosted","-50","11","L` + "\xe9" + `a Stone","07"
"1","296","Hosted","-50","12","Otto Ng","07"
"2","911","Hosted","-60","-60","No Show","8"
`
	want := []league.Entry{
		{Number: "07", Account: "11", Name: "Léa Stone", Team: "Elm Racing"}, {Number: "07", Account: "12", Name: "Otto Ng", Team: "Elm Racing"}, {Number: "8", Team: "No Show"},
	}
	for _, file := range []string{export, strings.NewReplacer("\xe9", "é", "\xf3", "ó").Replace(export)} {
		if s, err := league.ReadSheet(strings.NewReader(file), ""); err != nil || !slices.Equal(s.Entries, want) {
			t.Errorf("got %+v, %v", s.Entries, err)
		}
	}
	if _, err := league.ReadSheet(strings.NewReader(strings.ReplaceAll(export, `"`, "")), ""); err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("an export that was saved again in some code page gives %v", err)
	}
}

func TestAPointsTableMayBeTextInAConfig(t *testing.T) {
	for _, typed := range []string{`"12,5; 9"`, `[12.5, 9]`} {
		var strict, lenient league.League
		data := []byte(`{"points": ` + typed + `}`)
		err := errors.Join(json.Unmarshal(data, &strict), loose.DecodeJSON(data, &lenient, true))
		if got := fmt.Sprint(strict.Points, lenient.Points); err != nil || got != "[12.5 9] [12.5 9]" {
			t.Errorf("%s gives %s, %v", typed, got, err)
		}
	}
}

func TestAPointsTableReadsAsItWasMeant(t *testing.T) {
	for typed, want := range map[string]string{
		"12,5; 9": "[12.5 9]", "25;18;12,5;": "[25 18 12.5]", "25 18; 15": "[25 18 15]", "25,18,15": "[25 18 15]", "25,18, 15": "[25 18 15]",
		"12,5 9": "[12.5 9]", "25, 12,5, 9": "[25 12.5 9]", "25-18-15": "[25 18 15]", "12.5, 9": "[12.5 9]", "10,6": "[10 6]", "": "[]",
		"12,5 4": "semicolons", "9, 12": "winner first", "9, x": "not a number", "9, -1": "use 0 to",
	} {
		if table, err := league.ParsePoints(typed); !strings.Contains(fmt.Sprint(table, err), want) || (err == nil) != (want[0] == '[') {
			t.Errorf("%q gives %v, %v; want %s", typed, table, err, want)
		}
	}
}
