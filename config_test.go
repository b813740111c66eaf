package director_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase/league"
)

func TestEachTypingMistakeGetsItsOwnAdvice(t *testing.T) {
	for line, advice := range map[string]string{
		`pace = 0,8`:                   "with a point",
		`pace = .8`:                    "digit before its point",
		`lockFeatured = True`:          "small letters",
		`lockFeatured = yes # I think`: "true or false",
		`transition = "C:\Users\Ann"`:  "single quotes",
		`transition = "D:\"`:           "single quotes",
		`transition = C:\Users`:        "single quotes",
		`transition = “Fade”`:          "curly",
		`transition = "Fade”`:          "curly",
		`featured = [‘4’]`:             "curly",
		`transition = Fade`:            "text needs quotes",
		`transition = Überblenden`:     "text needs quotes",
		`transitionMs = 8s`:            `"8s"`,
		`transition = "Fade`:           "no closing quote",
		`featured = [4, 07]`:           "leading zero",
		`featured = "4", "33"`:         "brackets",
		`featured = #07`:               "value is missing",
		`pace: 1`:                      "not a colon",
		`// quick cuts`:                "starts with #",
		`talk = "much"`:                "keep one",
		"pace = 1\rtone = 'neutral'":   "old Mac",
		"```":                          "remove the lines",
		"pace\u00a0= 1":                "no-break space",
		"\u00a0pace = 1":               "no-break space",
		`[scenes`:                      "a line is a [table]",
	} {
		_, err := director.ReadConfig(strings.NewReader("[style]\r\ntalk = 'little'\r\n"+line+"\r\n"), "f")
		if err == nil || !strings.HasPrefix(err.Error(), "f:3: ") || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: %v, want %q", line, err, advice)
		}
	}
}

func TestAConfigInAnotherEncodingIsRefused(t *testing.T) {
	_, err := director.ReadConfig(strings.NewReader("[[drivers]]\nnumber = 4\nname = 'In\xe9s'\n"), "rig.toml")
	if err == nil || !strings.Contains(err.Error(), "rig.toml: line 3 is not UTF-8 text; save it as UTF-8") {
		t.Error(err)
	}
}

func TestALeaguesEntriesAndPointsComeFromEitherLayer(t *testing.T) {
	with := func(l *league.League) (c director.Config) {
		c.League = l
		return c
	}
	ours, theirs := []league.Entry{{Number: "7", Name: "Ours"}}, []league.Entry{{Number: "7", Name: "Theirs"}}
	own := &league.League{Entries: ours, Points: []float64{25, 18}}
	for name, c := range map[string]struct{ over, base, want *league.League }{
		"neither":      {},
		"base only":    {nil, own, own},
		"over only":    {own, nil, own},
		"entries over": {&league.League{Entries: theirs}, own, &league.League{Entries: theirs, Points: own.Points}},
		"points over":  {&league.League{Points: []float64{10}}, own, &league.League{Entries: ours, Points: []float64{10}}},
	} {
		if diff := cmp.Diff(c.want, with(c.over).Over(with(c.base)).League); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestALeagueThatCannotBeRightIsRefused(t *testing.T) {
	_, err := director.ReadConfig(strings.NewReader("[[league.entries]]\nteam = 'Nobody'"), "f")
	if err == nil || !strings.HasPrefix(err.Error(), "f: league: ") {
		t.Errorf("got %v, want the league named", err)
	}
}

func TestASwitchThatAFileTurnsOffStaysOffOverAnotherConfig(t *testing.T) {
	read := func(text string) director.Config {
		return racetest.Must(director.ReadConfig(strings.NewReader(text), "f"))(t)
	}
	base := read("[style]\nlockFeatured = true\npracticeAsRace = true")
	if style := read("[Style]\nlock_featured = false").Over(base).Style; style.LockFeatured || !style.PracticeAsRace {
		t.Errorf("got %+v, want only practiceAsRace on", style)
	}
}

func TestASegmentsOccasionMayBeTypedAsWords(t *testing.T) {
	c := racetest.Must(director.ReadConfig(strings.NewReader("[[segments]]\nsequence = 'ad'\nwhen = 'Before start'"), "f"))(t)
	if when := c.Segments[0].When; when != "before-start" {
		t.Errorf("got %q", when)
	}
}
