package iracing

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

const sampleText = `---
WeekendInfo:
 Encoding: ISO_8859_1
 TrackLength: 5.7536 km
 TrackLengthOfficial: 6.30 km
 TrackDisplayName: Elm Park
 TrackConfigName:
 SubSessionID: 71234567
 SimMode: full
 WeekendOptions:
  CourseCautions: off

SessionInfo:
 Sessions:
 - SessionNum: 0
   SessionLaps: unlimited
   SessionTime: 1800.0000 sec
   SessionType: Lone Qualify
   ResultsPositions:
   ResultsFastestLap:
   - CarIdx: 255
 - SessionNum: 1
   SessionLaps: 12
   SessionTime: unlimited
   SessionType: Race
   SessionName: HEAT 1
   ResultsPositions:
   - Position: 1
     CarIdx: 3
     LapsComplete: 4
     ReasonOutId: 0
   QualifyPositions:
   - Position: 0
     CarIdx: 9

CameraInfo:
 Groups:
 - GroupNum: 10
   GroupName: Scenic
   IsScenic: true
   Cameras:
   - CameraNum: 1
     CameraName: Tower
 - GroupNum: 18
   GroupName: TV1

DriverInfo:
 DriverSetupName: dry.sto
 Drivers:
 - CarIdx: 64
   UserName: Pace Car
   UserID: -1
   CarNumber: "0"
   CarIsPaceCar: 1
 - CarIdx: 3
   UserName: Ana Example
   UserID: 1003
   CarNumber: "07"
   CarNumberRaw: 2007
   CarClassID: 11
   CarClassShortName: GT3
   CarScreenName: Roadster
 - CarIdx: 0
   UserName: Bo Example
   CarNumber: "7"
   CarNumberRaw: 7
   CarClassID: 12
   CarClassShortName: GT4
 - CarIdx: 5
   CarNumber: "8"
   IsSpectator: 1

...
`

// parsed reads sampleText after replacing pairs of strings.
func parsed(t *testing.T, pairs ...string) *sessionInfo {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(sampleText, pairs[i]) {
			t.Fatalf("the sample has no %q", pairs[i])
		}
	}
	info, err := parseSession([]byte(strings.NewReplacer(pairs...).Replace(sampleText)))
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func diffInfo(want, got *sessionInfo) string {
	return cmp.Diff(want, got, cmp.AllowUnexported(sessionInfo{}, scheduled{}, result{}, gridPlace{}, driver{}, group{}))
}

func TestSessionTextIsRead(t *testing.T) {
	info := parsed(t)
	want := &sessionInfo{
		track: "Elm Park", trackLengthM: 5753.599999999999, subSession: 71234567, cautions: phase.NoCautions,
		sessions: []scheduled{
			{number: 0, kind: phase.Qualify, seconds: 1800},
			{number: 1, kind: phase.Race, name: "Heat 1", laps: 12, results: []result{{slot: 3, position: 1, laps: 4}}, grid: []gridPlace{{slot: 9, place: 1}}},
		},
		groups:  []group{{timing.CameraGroup{Number: 10, Name: "Scenic"}, true}, {timing.CameraGroup{Number: 18, Name: "TV1"}, false}},
		drivers: info.drivers,
	}
	if diff := diffInfo(want, info); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	cars := []car{
		{Entry: timing.Entry{Number: "7", Driver: "Bo Example", Class: "GT4"}, slot: 0, raw: 7},
		{Entry: timing.Entry{Number: "07", Driver: "Ana Example", Class: "GT3", Model: "Roadster", Account: "1003"}, slot: 3, raw: 2007},
	}
	if got := info.roster(); !slices.Equal(got, cars) {
		t.Errorf("roster: got %+v, want %+v", got, cars)
	}
}

func TestUnescapedTextIsKeptAsWritten(t *testing.T) {
	values := map[string]string{`"Already Quoted"`: "Already Quoted", ", ": ",", `""`: ""}
	for _, plain := range []string{
		"Apex: Blue", "Crew #9", "[AX] Racing", "@home", "*star", "&co", "!bang", "%off", "{curly", `"Fast" Friends`, `"`,
		"? ?", ",ff0000", "- wet.sto", `a\b`, "NO", "911", "off", "", "Ends with:", "...", "---", "O'Example",
	} {
		values[plain] = plain
	}
	for written, want := range values {
		ignored := "\n   TeamName: " + written + "\n   AbbrevName: " + written + "\n   Initials: " + written + "\n   CarDesignStr: " + written
		got := parsed(t, "Ana Example", written+ignored, "dry.sto", written)
		clean := parsed(t)
		clean.drivers[1].name, clean.drivers[1].team = want, want
		if diff := diffInfo(clean, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", written, diff)
		}
	}
}

func TestLayoutOdditiesChangeNothing(t *testing.T) {
	for name, pairs := range map[string][]string{
		"line break in a value":  {"dry.sto", "a\\b\nc.sto"},
		"colon after that break": {"Ana Example", "Ana Example\n   AbbrevName: a\nc: d"},
		"CRLF":                   {"\n", "\r\n"},
		"space after a bare key": {":\n", ": \n"},
		"unknown keys":           {"   UserID: 1003\n", "   Extras:\n   - CarIdx: 9\n     UserName: Other\n   UserID: 1003\n"},
		"no encoding":            {" Encoding: ISO_8859_1\n", ""},
		"unlimited as numbers":   {"SessionLaps: unlimited", "SessionLaps: 32767", "SessionTime: unlimited", "SessionTime: 604800.0000 sec"},
	} {
		if diff := diffInfo(parsed(t), parsed(t, pairs...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestNamesAreDecodedAsTheTextDeclares(t *testing.T) {
	for _, c := range []struct{ encoding, written, want string }{
		{"ISO_8859_1", "Ren\xe9 \x8aimon\x92s \x80", "René Šimon’s €"},
		{"ISO_8859_1", "A\x81\x8d\x8f\x90\x9d\x01\x1b\x7fna", "Ana"},
		{"ISO_8859_1", "Ã©", "ÃƒÂ©"},
		{"UTF8", "René 例", "René 例"},
		{"UTF8", "A\xff\x07na", "Ana"},
	} {
		if got := parsed(t, "ISO_8859_1", c.encoding, "Ana Example", c.written).drivers[1].name; got != c.want {
			t.Errorf("%q as %s: got %q, want %q", c.written, c.encoding, got, c.want)
		}
	}
}

func TestSessionTypesAndCautionRules(t *testing.T) {
	for written, want := range map[string]phase.SessionType{
		"Practice": phase.Practice, "Warmup": phase.Practice, "Offline Testing": phase.Practice, "Open Qualify": phase.Qualify, "Race": phase.Race,
	} {
		if got := parsed(t, "Lone Qualify", written).session(0).kind; got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
	for written, want := range map[string]phase.Cautions{"local": phase.LocalCautions, "advisory": phase.LocalCautions, "full": phase.FullCautions, "new": ""} {
		if got := parsed(t, "Cautions: off", "Cautions: "+written).cautions; got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func TestClassesAreKeyedByID(t *testing.T) {
	for want, pairs := range map[[2]string][]string{
		{"Class 12", "Class 11"}: {"GT3", "", "GT4", ""},
		{"GT3 12", "GT3 11"}:     {"GT4", "GT3"},
		{"GT3", "GT3"}:           {"GT4", "", "CarClassID: 12", "CarClassID: 11"},
		{"", ""}:                 {"GT3", "", "GT4", "", "CarClassID: 12", "CarClassID: 11"},
	} {
		if cars := parsed(t, pairs...).roster(); [2]string{cars[0].Class, cars[1].Class} != want {
			t.Errorf("got %+v, want classes %q", cars, want)
		}
	}
}

func TestRepeatedCarNumbersAreToldApart(t *testing.T) {
	cars := parsed(t, `"07"`, `"7"`, "2007", "7").roster()
	if cars[0].Number != "7" || cars[1].Number != "7-3" || !cars[0].shared || !cars[1].shared {
		t.Errorf("roster: %+v", cars)
	}
}

func TestUnfinishedOrOversizedTextIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "not finished",
		"---\n...\n":                   "not finished",
		sampleText[:len(sampleText)-9]: "not finished",
		"Drivers:\n" + strings.Repeat("- CarIdx: 1\n", maxItems+1) + "...": "limit",
	} {
		_, err := parseSession([]byte(text))
		wantError(t, err, want)
	}
}

func FuzzSessionText(f *testing.F) {
	f.Add([]byte(sampleText))
	f.Add([]byte(strings.NewReplacer("ISO_8859_1", "UTF8", `"07"`, `"7"`, "CarIdx: 64", "CarIdx: -1").Replace(sampleText)))
	f.Fuzz(func(t *testing.T, text []byte) {
		info, err := parseSession(text)
		if err != nil {
			return
		}
		var r race
		r.describe(info, false)
		if err := new(timing.Tracker).SetSession(*r.session); err != nil {
			t.Fatal(err)
		}
		for _, c := range r.session.Cars {
			if all := c.Number + c.Driver + c.Class + c.Model; !utf8.ValidString(all) || strings.ContainsFunc(all, unicode.IsControl) {
				t.Fatalf("unclean text in %+v", c)
			}
		}
	})
}

func TestASessionIsNamedWhenThatSaysMoreThanItsType(t *testing.T) {
	for written, want := range map[string]string{"RACE": "", "": "", "HEAT 1": "Heat 1", "FEATURE": "Feature", "B-MAIN": "B-Main", "GT sprint": "GT sprint"} {
		var r race
		r.now.session = 1
		r.describe(parsed(t, "HEAT 1", written), false)
		if got := r.session.Name; got != want {
			t.Errorf("%q is named %q, want %q", written, got, want)
		}
	}
}
