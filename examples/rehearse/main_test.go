package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racetest"
)

func TestADemoSavedAndReplayedGivesTheSameBytes(t *testing.T) {
	inScratch(t, nil)
	demo := succeed(t, "", "-race", "demo:sprint", "-seed", "7", "-save", "race.jsonl.gz", "-cuts", "a.jsonl", "-report", "a.html")
	again := succeed(t, "", "-race", "race.jsonl.gz", "-seed", "7", "-cuts", "b.jsonl", "-report", "b.html")
	if demo != again || read(t, "a.jsonl") != read(t, "b.jsonl") || read(t, "a.html") != read(t, "b.html") {
		t.Error("the saved race was directed differently")
	}
	wantAll(t, demo.stdout, "TIME  PHASE", "Race Start", "says", "SCORECARD", "Passes live")
	wantAll(t, read(t, "a.html"), `class="camera" d="M`)
	wantAll(t, read(t, "a.jsonl"), `"template":"Race Start"`, `"replayOf":`)
}

func TestTheSeedAloneVariesTheCuts(t *testing.T) {
	race := shortRace(t)
	first, same, other := succeed(t, race, "-race", "-"), succeed(t, race, "-race", "-"), succeed(t, race, "-race", "-", "-seed", "2")
	if first != same || first.stdout == other.stdout {
		t.Errorf("same seed, same bytes: %t; another seed, same bytes: %t", first == same, first.stdout == other.stdout)
	}
}

func TestFlagsReachTheDirector(t *testing.T) {
	race := shortRace(t)
	inScratch(t, nil)
	score := func(args ...string) scorecard.Scorecard {
		return decode[scorecard.Scorecard](t, succeed(t, race, append(args, "-race", "-", "-json", "-cuts", "cuts.jsonl")...).stdout)
	}
	plain, cuts := score(), read(t, "cuts.jsonl")
	if lines := strings.Count(cuts, "\n"); plain.Holds.Shots < lines-1 || plain.Holds.Shots > lines {
		t.Errorf("the scorecard has %d shots and the cut list %d", plain.Holds.Shots, lines)
	}
	if score("-delay", "8s"); read(t, "cuts.jsonl") == cuts {
		t.Error("-delay changed nothing")
	}
	if got := score("-replays=false"); *got.Race.ReplayShare != 0 || strings.Contains(read(t, "cuts.jsonl"), "replayOf") {
		t.Error("-replays=false left a replay")
	}
	type cut struct{ T float64 }
	firstCut := func(list string) float64 { return decode[cut](t, list[:strings.Index(list, "\n")]).T }
	score("-camera-lag", "500ms")
	if late := firstCut(read(t, "cuts.jsonl")) - firstCut(cuts); late < 0.499 || late > 0.501 {
		t.Errorf("-camera-lag moved the first cut by %.3f s", late)
	}
	unseen := plain.Race.Cars[len(plain.Race.Cars)-1].Number
	inScratch(t, map[string]string{"rig.toml": "[style]\nlockFeatured = true\nfeatured = [\"" + unseen + "\"]\n"})
	if got := score("-config", "rig.toml").Race.Cars[0]; got.Number != unseen {
		t.Errorf("car %s is featured, and the most seen is %v", unseen, got)
	}
}

const ownSequence = `{"id":"own","name":"Own\u001b[2J Battle","metadata":{"applicability":{"conditions":{"stories":["battle"]}}},"steps":[
{"id":"wide","intent":"broadcast.showLiveCam","payload":{"carNum":"${targetDriver}","camGroup":"TV1"}},
{"id":"lights","intent":"studio.dimLights","payload":{}},
{"id":"hold","intent":"system.wait","payload":{"durationMs":9000}}]}`

func TestTheLibraryIsAccountedForByFileAndStep(t *testing.T) {
	race := shortRace(t)
	inScratch(t, map[string]string{
		"lib/own.json":   ownSequence,
		"lib/erase.json": `{"id":"erase","steps":[{"id":"wipe","intent":"broadcast.setReplayState","payload":{}}]}`,
	})
	own, erase := filepath.Join("lib", "own.json"), filepath.Join("lib", "erase.json")
	wantAll(t, succeed(t, race, "-race", "-", "-library", "lib").stdout, own+": aired ", own+": step lights: ", erase+": not used: ")

	asJSON := succeed(t, race, "-race", "-", "-library", "lib", "-json")
	decode[scorecard.Scorecard](t, asJSON.stdout)
	wantAll(t, asJSON.stderr, "warning: "+own+": step lights: ")
}

func TestNamesFromFilesStayText(t *testing.T) {
	race := regexp.MustCompile(`"(driver|number)":"`).ReplaceAllString(shortRace(t), `$0\u001b[1m\u009b\u202e`)
	inScratch(t, map[string]string{"lib/own.json": ownSequence, "rig.toml": `style.featured = ["\u001b[2J"]`})
	r := succeed(t, race, "-race", "-", "-library", "lib", "-config", "rig.toml")
	wantAll(t, r.stdout, "Own [2J Battle")
	wantAll(t, r.stderr, "warning: featured car")
	all := r.stdout + r.stderr + try("", "-race", "no\x1b[2Jfile").stderr + try("", "-no\x1b[2Jflag").stderr
	if at := strings.IndexFunc(all, func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }); at >= 0 {
		t.Errorf("a control character was printed: %q", all[max(0, at-30):at+5])
	}
}

func TestARecordingCutOffPlaysWithAWarning(t *testing.T) {
	race := shortRace(t)
	r := succeed(t, race[:len(race)-20], "-race", "-", "-json")
	if wantAll(t, r.stderr, "warning: "); decode[scorecard.Scorecard](t, r.stdout).Sequences == 0 {
		t.Error("nothing aired")
	}
}

func TestBadInput(t *testing.T) {
	race := shortRace(t)
	lines := strings.SplitAfter(race, "\n")
	files := map[string]string{
		"race.jsonl": race, "old.jsonl": "an earlier file", "empty.jsonl": "", "roster.jsonl": lines[0],
		"broken.jsonl": lines[0] + lines[1] + "{\"t\":\"soon\"}\n" + lines[2],
		"bad.toml":     "[style]\npace = fast\n", "typo.toml": "[style]\npase = 1\n", "good.toml": "[style]\npace = 1\n",
		"lib/bad.json": "{\n\"id\": \"x\",\n\"steps\": [}\n", "long.txt": strings.Repeat("é", 20_001),
	}
	for args, c := range map[string]struct {
		status int
		says   string
	}{
		"":                                     {misused, "-race is missing"},
		"race.jsonl":                           {misused, `"race.jsonl" is not a flag`},
		"-race race.jsonl -replays false":      {misused, "-replays=false"},
		"-race race.jsonl -delay 8":            {misused, "-delay"},
		"-race race.jsonl -compare":            {misused, "needs a -model"},
		"-race race.jsonl -seek-lag -1s":       {misused, "from 0 to 1m"},
		"-race race.jsonl -delay 2m":           {failed, "from 0s to 1m"},
		"-race demo:rally":                     {failed, "sprint"},
		"-race nowhere.jsonl -cuts old.jsonl":  {failed, "nowhere.jsonl"},
		"-race empty.jsonl -save old.jsonl":    {failed, "empty.jsonl"},
		"-race roster.jsonl":                   {failed, "roster.jsonl"},
		"-race broken.jsonl -cuts old.jsonl":   {failed, "broken.jsonl:3: "},
		"-race race.jsonl -config bad.toml":    {failed, "bad.toml:2: "},
		"-race race.jsonl -config typo.toml":   {failed, `"pace"`},
		"-race race.jsonl -library lib":        {failed, "bad.json:3: "},
		"-race race.jsonl -notes long.txt":     {failed, "20000 characters"},
		"-race race.jsonl -model gpt":          {failed, "gemini or openai"},
		"-race race.jsonl -cuts no/dir.jsonl":  {failed, "the cut list: "},
		"-race race.jsonl -report lib":         {failed, "the report: "},
		"-race race.jsonl -save ./race.jsonl":  {failed, "the recording would overwrite"},
		"-race race.jsonl -cuts race.jsonl":    {failed, "the cut list would overwrite"},
		"-race race.jsonl -cuts x -report ./x": {failed, "the cut list would overwrite"},

		"-race race.jsonl -config good.toml -report good.toml": {failed, "the report would overwrite"},
	} {
		t.Run(args, func(t *testing.T) {
			inScratch(t, files)
			r := try("", append([]string{"-json"}, strings.Fields(args)...)...)
			if r.status != c.status || r.stdout != "" || !strings.Contains(r.stderr, c.says) {
				t.Errorf("got %+v, want status %d and %q", r, c.status, c.says)
			}
			for name, content := range files {
				if read(t, name) != content {
					t.Errorf("%s was changed", name)
				}
			}
			if left, _ := os.ReadDir("."); len(left) != len(files) {
				t.Errorf("the directory now holds %v", left)
			}
		})
	}
}

func TestTheStandingsAreWrittenButNeverOverTheEntryList(t *testing.T) {
	script := racetest.NewScript(3, 180)
	script.Session.TotalLaps = 6
	var race strings.Builder
	w := recording.NewWriter(&race)
	for _, u := range racetest.Record(script, 0) {
		if err := w.Write(u); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	inScratch(t, map[string]string{"list.csv": "Number,Name,Points\n1,Ada,80\n2,Ben,3\n", "rig.toml": "[league]\npoints = [25, 18]\n"})
	args := []string{"-race", "-", "-config", "rig.toml", "-entries"}
	succeed(t, race.String(), append(args, "list.csv", "-standings", "round1.csv")...)
	succeed(t, race.String(), append(args, "round1.csv", "-standings", "round2.csv")...)
	wantAll(t, read(t, "round2.csv"), "1,Ada,,,,,130,P1 P1,", "2,Ben,,,,,39,P2 P2,")
	wantAll(t, try(race.String(), append(args, "list.csv", "-standings", "list.csv")...).stderr, "would overwrite list.csv")
	wantAll(t, try(race.String(), "-race", "-", "-standings", "x.csv").stderr, "needs -entries")
}
