package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/director/director/internal/harness/browsertest"
)

func TestCheckShowsHowTheEntryListWasUnderstood(t *testing.T) {
	race := writeFile(t, "race.jsonl", `{"format":1,"session":{"cars":[{"number":"08"},{"number":"9"},{"number":"10"}]}}
{"t":1,"laps":[1,1,1],"pct":[0.5,0.4,0.3]}
`)
	entries := writeFile(t, "entries.csv", "Number,Name,Class\n8,Ann,Pro\n9,Bo,pro\n11,Cy,Por\n")
	check := start(t, "-check", "-sim", race, "-entries", entries).succeeds().stderr.String()
	wantText(t, check, `drivers: 3; in "Por": 1; in "Pro": 2`, `number from "Number", name from "Name", class from "Class", no points so far`, "classes: #10\n", "Warnings: 1.")
}

func TestThePageAsksWhichColumnIsMeant(t *testing.T) {
	home := t.TempDir()
	rig := startAt(t, home)
	page := newcomer{browsertest.Open(t, rig.desk().base+"/setup/")}
	page.Resize(1000, 2500)
	page.Allow("status of 409")
	page.WaitText("#sim-status", "20 cars")
	file := writeFile(t, "rounds.csv", "No,Driver,Nick,Points (R1),Points (R2)\n7,Ann Ash,Annie,18,43\n")
	browsertest.Run(page.Page, chromedp.SetUploadFiles("[data-upload=entries]", []string{file}))
	page.WaitText("#league output", "could be under any of")
	page.Wait(`document.querySelector("[data-column=name]")?.value === "Driver"`)
	page.choose("[data-column=points]", "Points (R2)")
	page.WaitText("#entries", "Drivers on the list: 1.")

	page.Goto(rig.desk().base + "/setup/")
	page.Wait(`document.querySelector("[data-column=points]")?.value === "Points (R2)"`)
	page.choose("[data-column=name]", "Nick")
	page.enter("#points", "12,5; 9")
	page.Wait(`document.querySelector("#points").value === "12.5, 9"`)
	page.Screenshot("setup-columns")
	page.Goto("about:blank")
	rig.stop()
	wantText(t, start(t, "-home", home, "-check").succeeds().stderr.String(), `name from "Nick", points from "Points (R2)"`)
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
