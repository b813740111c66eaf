package pages_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/phase"
)

// buildRig returns a folder that holds the rig, as a release archive does.
func buildRig(t *testing.T) (folder string) {
	folder = t.TempDir()
	build := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "build", "-buildvcs=false", "-o", folder, "../../../examples/rig")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return folder
}

// unpackRelease adds a recorded race to such a folder.
func unpackRelease(t *testing.T, raceFile string) (folder string, cars []string) {
	folder = buildRig(t)
	race, err := racegen.Custom(racegen.Options{Seed: 2, Cars: 8, Laps: 3, Hz: 4})
	check(t, err)
	file, err := recording.Create(filepath.Join(folder, raceFile))
	check(t, err)
	for recorded := recording.Tee(race, file); err == nil; {
		var update sim.Update
		if update, err = recorded.Next(t.Context()); update.Session != nil && cars == nil {
			for _, car := range update.Session.Cars {
				cars = append(cars, car.Number)
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	check(t, file.Close())
	return folder, cars
}

func TestLastWeeksSessionIsCopiedJoinedAndCompleted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the page's command is run by sh")
	}
	t.Parallel()
	s := newSite(t, nil)
	s.newSession(object{"name": "Sunday endurance"})
	p := s.open("#/sessions")
	const raceFile = "round 4's race.jsonl.gz"
	folder, cars := unpackRelease(t, raceFile)
	last := s.newSession(object{"name": "Club night, round 3", "raceDate": "2027-03-12", "status": "completed", "drivers": []object{{"carNumber": cars[2]}}})

	t.Log("last week's session is found, and gets its entry list")
	p.write(".filter", "round 3")
	p.Wait(`document.querySelectorAll(".listing a").length === 1 && document.querySelector(".listing").textContent.includes("2027")`)
	p.follow(".listing a")
	p.follow(`[href$="/entries"]`)
	entries := "Car No.;Driver;Team;Pts\r\n"
	for i, car := range cars {
		entries += fmt.Sprintf("%s;%s;%s;%d\r\n", car, fmt.Sprint("<i>Léa</i> ", i), markup, i)
	}
	upload := func(name, content string) {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
		browsertest.Run(p.Page, chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{filepath.Join(folder, name)}))
	}
	p.Allow("status of 400", "status of 409")
	upload("old.csv", "Number,Name\n4,L\xe9a\n")
	p.WaitText(".results .warning", "UTF-8")
	upload("rounds.csv", "No,Heat points,Feature points\n4,18,4321\n")
	p.WaitText(".results .warning", "could be under any of")
	p.choose("[name=column-points]", "F")
	p.WaitText(".entries", "4321")
	upload("entries.csv", "\ufeff"+entries)
	p.Click("#agree")
	p.WaitText(".entries", markup)
	p.waitValue("[name=column-points]", "Pts")
	p.write("[name=points]", "25 18; 12,5")
	p.save()
	p.waitValue("[name=points]", "25, 18, 12.5")
	p.look("entries")

	t.Log("it is copied")
	p.follow(".duplicate")
	p.waitValue("[name=name]", "Club night, round 3 (copy)")
	p.write("[name=name]", "Club night, round 4")
	p.choose("[name=raceDate]", "03192027")
	p.save()
	p.WaitText(".tally", "Planned")
	id := browsertest.Eval[string](p.Page, `location.hash.split("/")[2]`)
	s.want("/api/sessions/"+id, "raceDate", "2027-03-19")
	s.want("/api/sessions/"+id, "points", []float64{25, 18, 12.5})
	s.want("/api/sessions/"+last, "name", "Club night, round 3")

	t.Log("the page's own command joins it")
	p.choose("[name=system]", "Windows")
	p.WaitText(".copyable code", `.\rig.exe -sim iracing -server `)
	p.follow(`[href$="/history"]`)
	p.write("[name=recording]", "$(race)")
	p.WaitText(".copyable code", "./rig -sim FILE ")
	p.write("[name=recording]", raceFile)
	p.WaitText(".copyable code", raceFile)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	rig := exec.CommandContext(ctx, "sh", "-c", "exec "+p.Text(".copyable code")+" -speed 25 -listen 127.0.0.1:0")
	rig.Dir, rig.Stderr, rig.Env = folder, t.Output(), append(os.Environ(), "DIRECTOR_TOKEN="+adminToken, "DIRECTOR_HOME="+t.TempDir())
	check(t, rig.Start())
	p.WaitText(".tally", "Live")
	p.WaitText(".entry[data-on-air]", "On air")
	p.WaitText(".history .car", "<i>Léa</i> ")
	p.Screenshot("control-live")
	check(t, rig.Wait())

	t.Log("it completes, and shows its result")
	p.WaitText(".tally", "Completed")
	p.follow(`.checkin a`)
	card := ask[scorecard.Scorecard](s, "GET /api/sessions/"+id+"/scorecard", nil)
	if card.Result == nil || card.Result.Stage != phase.Final || len(card.Result.Cars) != len(cars) {
		t.Fatalf("the result is %+v", card.Result)
	}
	for i, car := range card.Result.Cars {
		p.WaitText(fmt.Sprintf(".result tbody tr:nth-child(%d)", i+1), car.Driver+" "+markup+car.Summary)
		if !strings.HasPrefix(car.Driver, "<i>Léa</i> ") {
			t.Errorf("%s is not from the entry list", car.Driver)
		}
	}
	p.WaitText(".own-drivers", "#"+cars[2]+" <i>Léa</i> 2")
	p.WaitText(".figures", "Incidents shown")
	p.WaitText(".report", "report")
	p.look("result")
	p.follow(`[href$="/history"]`)
	p.WaitGone(".entry[data-on-air]")
	p.look("history-named")
}
