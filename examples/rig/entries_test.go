package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/director/director/internal/harness/browsertest"
)

func TestCheckShowsHowTheEntryListWasUnderstood(t *testing.T) {
	race := writeFile(t, "race.jsonl", `{"format":1,"session":{"cars":[{"number":"08"},{"number":"9"},{"number":"10"}]}}
{"t":1,"laps":[1,1,1],"pct":[0.5,0.4,0.3]}
`)
	entries := writeFile(t, "entries.csv", "Number,Name,Class\n8,Ann,Pro\n9,Bo,pro\n11,Cy,Por\n")
	check := start(t, "-check", "-sim", race, "-entries", entries).succeeds().stderr.String()
	wantText(t, check, `drivers: 3; in "Por": 1; in "Pro": 2`, "classes: #10\n", "Warnings: 1.")
}

func TestMarkupInAnyCellOfTheEntryListStaysText(t *testing.T) {
	const markup = `<u id=injected>`
	entries := "Number,Name,Spoken,Team,Class,Points\n"
	for _, number := range []string{"63", "43", "07", "71", "28", "007", "91", "7"} {
		entries += number + strings.Repeat(","+markup+"x", 4) + ",10\n"
	}
	report := filepath.Join(t.TempDir(), "report.html")
	rig := start(t, "-listen", anyPort, "-sim", shortRace(t), "-speed", "3", "-report", report,
		"-entries", writeFile(t, "entries.csv", entries), "-config", writeFile(t, "rig.toml", "[league]\npoints = [3, 2, 1]\n"))
	page := browsertest.Open(t, "about:blank")
	wantAsText := func(url string) {
		t.Helper()
		page.Goto(url)
		page.Wait(`document.body.textContent.toLowerCase().includes('id=injected>')`)
		if browsertest.Eval[bool](page, `Boolean(document.getElementById('injected'))`) {
			t.Errorf("a cell became an element of %s", url)
		}
	}
	for _, path := range []string{"/overlay", "/", "/commentary", "/setup/"} {
		wantAsText(rig.desk().base + path)
	}
	page.Goto("about:blank")
	rig.awaitSequences(1)
	rig.stop()
	wantAsText("file://" + report)
}
