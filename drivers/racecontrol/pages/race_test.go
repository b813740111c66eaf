package pages_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/director/director"
	"github.com/director/director/drivers/llm/gemini"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/internal/harness/browsertest"
	"github.com/director/director/internal/harness/geminitest"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/internal/stage"
	"github.com/director/director/planner"
	"github.com/director/director/sequence"
)

// joinRig directs a synthetic race through the server, until stop or the end of the test.
func joinRig(t *testing.T, url, session, name string) (d *director.Director, stop func()) {
	const speed = 20
	control, err := racecontrol.NewClient(url, session, adminToken, &client.Options{Name: name})
	check(t, err)
	race, err := racegen.Custom(racegen.Options{Seed: 1, Cars: 8, Minutes: 120, Hz: 2})
	check(t, err)
	d, err = director.New(sim.Paced(race, speed), &director.Options{Control: control, Speed: speed, Devices: stage.WithCamera(nil)})
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- d.Run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		check(t, <-done)
	})
	t.Cleanup(stop)
	return d, stop
}

// answer writes a summary, or a plan with one template that a rig can play and one that it cannot.
func answer(r geminitest.Request) string {
	if r.Schema == nil {
		return "## Session Narrative\nCars 4 and 33 are **level on points**."
	}
	template := func(name, camera string) object {
		return object{
			"name": name, "category": "battle", "description": "A fight for a place " + markup, "priority": "normal", "narrative": object{},
			"conditions": object{"stories": []string{"battle"}, "lapsRemainingMax": 5}, "durationRange": object{"min": 8000, "max": 16000},
			"steps": []object{
				{"intent": sequence.IntentShowLiveCam, "payload": []object{{"key": "carNum", "value": "${targetDriver}"}, {"key": "camGroup", "value": camera}}},
				{"intent": sequence.IntentWait, "narrativePurpose": "action", "holdHint": object{"minMs": 9000, "maxMs": 15000}},
			},
		}
	}
	plan, _ := json.Marshal(object{
		"style":     object{"pace": 0.8, "openings": []object{{"when": "caution", "camera": "Blimp", "holdMs": 15000}}},
		"templates": []object{template("Duel "+markup, "role:aerial"), template("Drone Show", "Drone")},
	})
	return string(plan)
}

func TestARaceNight(t *testing.T) {
	t.Parallel()
	service := geminitest.Start(t, answer)
	model := service.Model(t, gemini.DefaultPlannerModel)
	s := newSite(t, &racecontrol.Options{Planner: planner.NewModel(model, nil), Drafts: model, ReplanEvery: time.Millisecond})
	p := s.open("#/centre")

	p.WaitText(".notes", "The model that plans the broadcast reads these notes")
	p.write("[name=directorNotes]", "## Pacing\nHold a battle **until it is settled**.\n\n- Open every caution from the air\n- No onboard in the pit lane\n\nStay text: "+markup)
	p.WaitText(".preview strong", "until it is settled")
	p.WaitText(".preview p", markup)
	p.save()
	p.look("notes")

	p.follow(`[href="#/centre/settings"]`)
	p.write("fieldset > .panel [name=name]", "Pit Straight")
	scene := p.addRow("obsScenes")
	p.write(scene("name"), "Rig 1 Onboard")
	p.write(scene("key"), "s1")
	p.write(p.addRow("obsScenes")("name"), "Race_Director")
	role := p.addRow("sceneRoles")
	p.write(role("key"), "main")
	p.write(role("name"), "Race_Director")
	p.save()
	s.want("/api/center", "obsScenes", object{"s1": "Rig 1 Onboard", "Race_Director": "Race_Director"})
	s.want("/api/center", "sceneRoles", object{"main": "Race_Director"})
	p.look("scenes")

	const name = `Final'; $(echo x) "&" ` + markup
	p.follow(`[href="#/sessions"]`)
	p.follow(`[href="#/sessions/new"]`)
	p.write("[name=name]", name)
	p.write("[name=summary]", "The last round.")
	p.Click(".drafting summary")
	p.write("[name=points]", "4 and 33 tied")
	p.Click(".draft")
	p.WaitText(".preview strong", "level on points")
	driver := p.addRow("drivers")
	p.write(driver("carNumber"), "#07")
	p.write(driver("displayName"), markup)
	p.write(driver("obsSceneId"), "Rig 1 Onboard")
	p.look("new-session")
	p.follow(".submit")
	p.WaitText("main h1", name)
	p.WaitText(".checkin", "No rig")
	p.look("session-empty")

	id := browsertest.Eval[string](p.Page, `location.hash.split("/")[2]`)
	s.want("/api/sessions/"+id, "drivers", []object{{"carNumber": "07", "displayName": markup, "obsSceneId": "s1"}})
	command := strings.Fields(p.Text(".copyable code"))
	if want := []string{"./rig", "-sim", "iracing", "-server", s.url, "-session", id}; !slices.Equal(command, want) {
		t.Fatalf("the command is %q, want %q", command, want)
	}
	rig, stopRig := joinRig(t, command[4], command[6], "Broadcast PC")
	p.WaitText(".checkin", "Broadcast PC")
	p.WaitText(".tally", "Live")

	p.WaitText(".templates h3", "Duel "+markup)
	for _, words := range []string{"Model", "Story: battle", "Laps left: 5 or fewer", "Aerial", "9–15 s", "Main car · action"} {
		p.WaitText(".templates .entry:first-child", words)
	}
	p.WaitText(".templates .source", "Built-in")
	p.WaitText(".dropped", `no camera "Drone"`)
	p.WaitText(".pairs", "When: Caution · Camera: Blimp · First hold: 15 s")
	p.look("plan")
	asked := service.Requests(geminitest.Generate)
	if !strings.Contains(asked[0].Text, "4 and 33 tied") {
		t.Errorf("the points are not in the draft's prompt: %s", asked[0].Text)
	}
	for _, words := range []string{"Hold a battle **until it is settled**.", "The last round.", "**level on points**"} {
		if !strings.Contains(asked[1].Text, words) {
			t.Errorf("%q is not in the planner's prompt", words)
		}
	}
	p.write(".filter", "DUEL <")
	p.Wait(`document.querySelectorAll(".templates .entry").length === 1`)
	p.look("plan-dropped")
	service.SetFault(geminitest.Blocked)
	p.Click(".replan")
	p.WaitText(".warning", "The model’s plan was not used")

	p.follow(`[href$="/history"]`)
	p.Wait(`document.querySelectorAll(".history .entry:not([data-unconfirmed])").length >= 4`)
	p.WaitText(".history .shot", "#")
	p.look("history")
	p.follow(`[href$="/scorecard"]`)
	p.WaitText(".figures", "Mean hold")
	p.look("scorecard")
	p.follow(`[href$="/setup"]`)
	p.waitValue("[name=displayName]", markup)
	p.waitValue("[name=obsSceneId]", "Rig 1 Onboard")
	p.look("setup")
	p.follow(`nav [href$="/style"]`)
	p.write("[name=pace]", "1.5")
	p.save()
	until(t, "the Style reaches the rig", func() bool { return rig.View().Plan.Style.Pace == 1.5 })

	s.newSession(object{"name": "Sunday endurance"})
	s.newSession(object{"name": "Club night, round 3", "status": "completed"})
	p.follow(`[href="#/sessions"]`)
	p.WaitText(".listing tr", "Broadcast PC")
	p.look("sessions")
	stopRig()
	p.WaitGone(`.tally[data-state="live"]`)

	p.follow(`[href="#/sessions/` + id + `"]`)
	p.follow(`[href$="/setup"]`)
	s.want("/api/sessions/"+id, "status", "completed")
	p.choose("[name=status]", "Canceled")
	p.save()
	s.want("/api/sessions/"+id, "status", "canceled")
	// A refresh that is under way may meet the deleted session.
	p.Allow("status of 404")
	p.Click(".delete")
	p.follow("#agree")
	p.Wait(`document.querySelectorAll(".listing a").length === 2`)
}

func TestALongHistoryIsPaged(t *testing.T) {
	t.Parallel()
	s := newSite(t, nil)
	id := s.newSession(object{"name": "Long"})
	aired := make([]sequence.Aired, 52)
	for i := range aired {
		a := &aired[i]
		a.Sequence.ID, a.Sequence.Name, a.Reason, a.Spoken = string(rune('A'+i)), markup, markup, []string{markup}
		a.Start, a.End, a.Ending = float64(10*i), float64(10*i+10), sequence.Completed
		a.Shots = []sequence.Shot{{Time: a.Start, Car: "7", Camera: "TV1"}, {Time: a.Start + 4, Car: "7", Camera: "Blimp", Speed: 1}}
	}
	ask[object](s, "POST /api/sessions/"+id+"/history", object{"aired": aired})
	p := s.open("#/sessions/" + id + "/history")
	p.WaitText(".entry:first-of-type time", "8:30")
	p.WaitText(".entry:first-of-type [data-replay]", "#7 · Replay · Blimp6 s")
	p.WaitText(".entry:first-of-type", "“"+markup+"”")
	p.Click(".older")
	p.WaitText(".entry:first-of-type time", "0:10")
	p.WaitGone(".older")
	p.Click(".newer")
	p.WaitText(".entry:first-of-type time", "8:30")
}
