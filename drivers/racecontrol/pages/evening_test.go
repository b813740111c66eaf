package pages_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/director/director/drivers/sim/recording"
	"github.com/director/director/drivers/store"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/racetest"
	"github.com/director/director/phase"
	"github.com/director/director/phase/timing"
)

// scripted is a session whose cars run in this order, three seconds apart. Outside a race, the first has the best lap.
func scripted(kind phase.SessionType, name string, order ...int) racetest.Tape {
	s := racetest.NewScript(len(order), 100)
	s.Session.ID, s.Session.Type, s.Session.Name, s.Session.TotalLaps = fmt.Sprint(kind, name), kind, name, 5
	for i, car := range order {
		s.Session.Cars[i] = timing.Entry{Number: fmt.Sprint(car), Driver: racetest.Name(car - 1)}
	}
	if !kind.IsRace() {
		s.Sec, s.Session.TotalLaps, s.Gain[fmt.Sprint(order[0])] = 170, 0, racetest.Ramp(80, 140, 100)
	}
	return racetest.Record(s, 0)
}

// runRig runs the rig program on some sessions to their end. It remembers nothing of an earlier run.
func (s *site) runRig(folder, session string, tapes ...racetest.Tape) {
	var all racetest.Tape
	for _, tape := range tapes {
		all = append(all, tape...)
	}
	home := s.t.TempDir()
	file, err := recording.Create(filepath.Join(home, "race.jsonl.gz"))
	check(s.t, err)
	for recorded := recording.Tee(all.Play(), file); !errors.Is(err, io.EOF); {
		check(s.t, err)
		_, err = recorded.Next(s.t.Context())
	}
	check(s.t, file.Close())
	rig := exec.CommandContext(s.t.Context(), filepath.Join(folder, "rig"), "-sim", "race.jsonl.gz", "-server", s.url, "-session", session, "-speed", "40", "-listen", "127.0.0.1:0")
	rig.Dir, rig.Stderr, rig.Env = home, s.t.Output(), append(os.Environ(), "DIRECTOR_TOKEN="+adminToken, "DIRECTOR_HOME="+home)
	check(s.t, rig.Run())
}

// wantRows waits for a table to have these rows, with a space between cells.
func (p page) wantRows(selector string, rows ...string) {
	p.t.Helper()
	cells := `[...document.querySelectorAll("` + selector + ` tbody tr")].map(row => [...row.cells].slice(1).map(cell => cell.textContent).join(" ").trim()).join("|")`
	defer func() {
		if p.t.Failed() {
			p.t.Log(browsertest.Eval[string](p.Page, cells))
		}
	}()
	p.Wait(fmt.Sprintf("%s === %q", cells, strings.Join(rows, "|")))
}

func TestAnEveningAddsUpAndNextWeekStartsFromIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	id := s.newSession(object{"name": "Round 1"})
	p, folder := s.open("#/sessions/"+id+"/entries"), buildRig(t)
	upload := func(content string) {
		check(t, os.WriteFile(filepath.Join(folder, "list.csv"), []byte(content), 0o600))
		browsertest.Run(p.Page, chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{filepath.Join(folder, "list.csv")}))
	}
	upload("Number,Name,Team,Points\n1,Ada Quill,Apex,80\n2,Ben Orrow,Coanda,70\n3,Cy Tamsin,Apex,60\n4,Di Falk,Coanda,0")
	p.WaitText(".entries", "Di Falk")
	p.write("[name=points]", "25 18 15 12")
	p.write("[name=poleBonus]", "1")
	field := p.addRow("races")
	p.write(field("race"), "Heat")
	p.write(field("table"), "10; 6; 4; 2")
	p.save()
	p.look("scoring")

	t.Log("the rig is restarted in the second heat")
	secondHeat := scripted(phase.Race, "Heat 2", 4, 1, 2, 3)
	s.runRig(folder, id, scripted(phase.Practice, "", 2, 1, 3, 4), scripted(phase.Qualify, "", 3, 1, 2, 4), scripted(phase.Race, "Heat 1", 1, 2, 3, 4), secondHeat[:5*20])
	secondHeat[5*25].Session = secondHeat[0].Session
	s.runRig(folder, id, secondHeat[5*25:], scripted(phase.Race, "", 1, 2, 3, 4))
	p.Allow("ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "status of 409")
	s.stop()
	s.start()
	p.follow(`[href$="/results"]`)
	p.wantRows(".drivers", "Ada Quill 80 0 10 6 25 121", "Ben Orrow 70 0 6 4 18 98", "Cy Tamsin 60 1 4 2 15 82", "Di Falk 0 0 2 10 12 24")
	p.write(".session [name=name]", "Feature")
	p.Click(".session .rename")
	p.Wait(`[...document.querySelectorAll(".session h2")].map(h => h.textContent.split(" · ")[0]).join() === "Feature,Heat 2,Heat 1,Qualifying,Practice"`)

	t.Log("next week's session is made, and only then does a steward rule")
	p.follow(".duplicate")
	p.follow(`[href$="/results"]`)
	p.WaitText(".carried", "Round 1")
	steward := page{browsertest.Open(t, s.url+"/"), t}
	steward.signIn(ask[struct{ Token string }](s, "POST /api/tokens", object{"name": "Stewards", "role": "Steward"}).Token)
	steward.ready()
	steward.follow(`[href*="` + id + `"]`)
	for _, ruling := range []string{"Disq", "Seconds"} {
		steward.choose(".session [name=car]", "1")
		if steward.choose(".session [name=kind]", ruling); ruling == "Seconds" {
			steward.write(".session [name=amount]", "5")
		}
		steward.write(".session [name=reason]", markup)
		steward.Click(".session .rule")
		steward.WaitText(".session .undo", "Undo")
		if ruling == "Disq" {
			steward.Click(".session .undo")
			steward.WaitText(".session .rulings", "Undone")
		}
	}
	steward.WaitText(".session .rulings", "#1 5 seconds added: "+markup)
	steward.wantRows(".session:first-child", "Ben Orrow Coanda 5 laps", "Ada Quill Apex +2.000 5 seconds added", "Cy Tamsin Apex +3.000", "Di Falk Coanda +6.000")
	steward.wantRows(".drivers", "Ada Quill 80 0 10 6 18 114", "Ben Orrow 70 0 6 4 25 105", "Cy Tamsin 60 1 4 2 15 82", "Di Falk 0 0 2 10 12 24")
	steward.wantRows(".teams", "Apex 140 1 14 8 33 196", "Coanda 70 0 8 14 37 129")
	steward.WaitGone(".leave-out")
	steward.look("stewards")
	p.wantRows(".drivers", "Ada Quill 114 114", "Ben Orrow 105 105", "Cy Tamsin 82 82", "Di Falk 24 24")

	t.Log("a list from before the penalty does not undo it unasked")
	p.follow(`[href$="/entries"]`)
	upload("Number,Name,Points\n1,Ada Quill,121\n2,Ben Orrow,98")
	p.WaitText("#question", "Replace the list of 4 drivers")
	p.Click("#agree")
	p.WaitText(".results .warning", "121 points, and the earlier rounds 114")
	p.Click(".keep-carried")
	p.wantRows(".entries", "1     114", "2     105")

	t.Log("a race is left out")
	p.Goto(s.url + "/#/sessions/" + id)
	p.Click(".session .leave-out")
	p.wantRows(".teams", "Apex 140 1 14 8 163", "Coanda 70 0 8 14 92")
	p.look("results")
}

func TestAnOpenPageFollowsARestoredDatabase(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	id := s.newSession(object{"name": "As backed up"})
	key := store.Key{Kind: "session", Center: ask[struct{ ID string }](s, "GET "+centre, nil).ID, ID: id}
	backup := racetest.Must(s.store.Get(t.Context(), key))(t)
	p := s.open("#/sessions/" + id + "/setup")
	p.write("[name=name]", "Saved since")
	p.save()
	backup.Version = store.AnyVersion
	check(t, s.store.Put(t.Context(), backup))
	p.waitValue("[name=name]", "As backed up")

	field := p.addRow("segments")
	p.write(field("sequence"), "sponsor")
	p.choose(field("when"), "In each")
	p.save()
	s.want("/api/sessions/"+id, "segments", []object{{"sequence": "sponsor", "when": "caution"}})
}
