package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/director/director/sequence"
)

func TestHighlightsPrintTheEditAndWriteItsCutList(t *testing.T) {
	race := shortRace(t)
	inScratch(t, nil)
	printed := succeed(t, race, "-race", "-", "-highlights", "1m", "-cuts", "edit.jsonl").stdout
	edit := decode[sequence.Edit](t, succeed(t, race, "-race", "-", "-highlights", "1m", "-json").stdout)
	lines := strings.Split(strings.TrimSpace(read(t, "edit.jsonl")), "\n")
	if len(lines) != len(edit.Clips) || math.Abs(edit.Duration().Seconds()-60) > 6 {
		t.Fatalf("%d cuts for %d clips that last %s", len(lines), len(edit.Clips), edit.Duration())
	}
	at := 0.0
	for i, clip := range edit.Clips {
		cut := decode[struct{ T, ReplayOf *float64 }](t, lines[i])
		if cut.T == nil || cut.ReplayOf == nil || math.Abs(*cut.T-at) > 0.01 || math.Abs(*cut.ReplayOf-clip.From) > 0.01 {
			t.Errorf("the clip %+v at %v s is %s", clip, at, lines[i])
		}
		at += clip.To - clip.From
		wantAll(t, printed, clip.Caption)
	}
	wantAll(t, printed, "The start", " wins", "The edit lasts")
	wantAll(t, succeed(t, race, "-race", "-", "-highlights", "1h").stdout, "Too little happened to fill 1h")
}

func TestACarGetsItsOwnReel(t *testing.T) {
	race := shortRace(t)
	inScratch(t, nil)
	edit := []string{"-race", "-", "-highlights", "60s"}
	car := decode[sequence.Edit](t, succeed(t, race, append(edit, "-json")...).stdout).Clips[0].Car
	wantAll(t, succeed(t, race, append(edit, "-car", " #"+car)...).stdout, "Race 1, #"+car+" ", " starts first", "The edit lasts 1m0s")
	reels := strings.Count(succeed(t, race, append(edit, "-car", "All", "-cuts", "reels.jsonl")...).stdout, "The edit lasts")
	wantAll(t, read(t, "reels.jsonl"), fmt.Sprintf(`"session":%d`, reels-1))
	wantAll(t, try(race, append(edit, "-car", "999")...).stderr, `"999"; choose from`, car)
}

func TestHighlightsNameWhatIsWrong(t *testing.T) {
	const oneFrame = `{"format":1,"session":{"cars":[{"number":"7"}]}}` + "\n" + `{"t":1,"laps":[1],"pct":[0.5]}` + "\n"
	for says, args := range map[string][]string{
		"from 30s to 1h":   {"-highlights", "5s"},
		"takes no -report": {"-highlights", "5m", "-report", "report.html"},
		"needs the length": {"-car", "4"},
		"holds no start":   {"-highlights", "5m"},
	} {
		if r := try(oneFrame, append(args, "-race", "-")...); r.status == 0 || !strings.Contains(r.stderr, says) {
			t.Errorf("%q ended with %d and said %q", args, r.status, r.stderr)
		}
	}
}

func TestPrintedWordingsCanBeEditedAndUsed(t *testing.T) {
	race, builtIn := shortRace(t), succeed(t, "", "-print-wordings").stdout
	inScratch(t, map[string]string{
		"league/de.toml":  strings.ReplaceAll(builtIn, `"${target.name} wins"`, `"${target.name} gewinnt"`),
		"league/rig.toml": "[rig]\nwordings = 'de.toml'\n[wordings]\ncaption-start = 'Der Start'\n",
		"start.toml":      "[wordings]\ncaption-start = 'Der Start'\n",
		"win.toml":        "caption-win = '${target.name} gagne'\n",
		"wrong.toml":      "caption-wins = 'Sieg'\n",
	})
	edit := []string{"-race", "-", "-highlights", "1m"}
	wantAll(t, succeed(t, race, append(edit, "-config", "league/rig.toml")...).stdout, " gewinnt", "The start")
	wantAll(t, succeed(t, race, append(edit, "-config", "start.toml", "-wordings", "win.toml")...).stdout, " gagne", "Der Start")
	wantAll(t, try(race, append(edit, "-wordings", "wrong.toml")...).stderr, "wrong.toml", `"caption-win"`)
	wantAll(t, try(race, append(edit, "-wordings", "win.toml", "-cuts", "win.toml")...).stderr, "would overwrite")
}

func TestASegmentInTheConfigFileAirsWhole(t *testing.T) {
	inScratch(t, map[string]string{
		"rig.toml": "[rig]\nlibrary = 'sponsor.json'\n[[segments]]\nsequence = 'sponsor'\nevery_min = 4\n",
		"sponsor.json": `{"id": "sponsor", "name": "Sponsor break", "steps": [
			{"intent": "broadcast.showLiveCam", "payload": {"carNum": "${targetDriver}", "camGroup": "Blimp"}},
			{"intent": "system.wait", "payload": {"durationMs": 20000}}]}`,
	})
	printed := succeed(t, "", "-race", "demo:sprint", "-config", "rig.toml").stdout
	airings := strings.Split(printed, "A scheduled segment\n")[1:]
	if len(airings) < 2 {
		t.Fatalf("the segment aired %d times:\n%s", len(airings), printed)
	}
	for _, airing := range airings {
		shot, _, _ := strings.Cut(airing, "\n")
		wantAll(t, shot, "Blimp", "20.0 s")
	}
}
