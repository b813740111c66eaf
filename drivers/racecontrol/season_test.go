package racecontrol_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/executor"
	"github.com/director/director/executor/scorecard"
	"github.com/director/director/internal/harness/racegen"
	"github.com/director/director/phase/league"
	"github.com/director/director/sequence"
)

// rehearse directs a short race through a client, which shares the scorecard that it returns.
func rehearse(t *testing.T, c *client.Client, opts director.Options) *scorecard.Recorder {
	t.Helper()
	race, err := racegen.Custom(racegen.Options{Seed: 1, Cars: 6, Laps: 2, Hz: 2})
	check(t, err)
	score := &scorecard.Recorder{}
	c.ShareScorecard(score)
	opts.Control, opts.OnRace, opts.OnAired = c, score.Race, score.Aired
	_, err = director.Rehearse(t.Context(), race, &opts)
	check(t, err)
	return score
}

func airedAs(ids ...string) (r director.Report) {
	for _, id := range ids {
		a := sequence.Aired{End: 5, Ending: sequence.Completed}
		a.Sequence.ID, a.Sequence.Metadata.TemplateID = id, "template-of-"+id
		r.Aired = append(r.Aired, a)
	}
	return r
}

func report(t *testing.T, c *client.Client, r director.Report) director.Orders {
	t.Helper()
	orders, err := c.Report(t.Context(), r)
	check(t, err)
	return orders
}

func TestASessionIsLiveAndThenCompleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		session := s.newSession(nil)
		path := "/api/sessions/" + session
		is := func(status string) {
			t.Helper()
			s.send("GET "+path, nil).want(200, `"status":"`+status+`"`)
			s.send("GET /api/sessions", nil).want(200, `"status":"`+status+`"`)
		}
		is("planned")
		first := s.client(session, client.Options{Name: "First"})
		checkIn(t, first, rigBrief())
		is("active")
		report(t, first, airedAs("a"))
		check(t, first.Wrap(t.Context()))
		is("completed")

		t.Log("a restarted rig joins again, and is then killed")
		time.Sleep(time.Second)
		second := s.client(session, client.Options{Name: "Second"})
		checkIn(t, second, rigBrief())
		is("active")
		report(t, second, airedAs("b", "c"))
		time.Sleep(time.Minute)
		is("completed")

		broadcasts := read[[]struct{ ID, Rig string }](s.send("GET "+path+"/broadcasts", nil).want(200))
		records := read[[]struct{ Broadcast string }](s.send("GET "+path+"/history", nil).want(200))
		if len(broadcasts) != 2 || broadcasts[0].Rig != "Second" || records[0].Broadcast != broadcasts[1].ID || records[2].Broadcast != broadcasts[0].ID {
			t.Fatalf("the broadcasts are %v, and the history's are %v", broadcasts, records)
		}
		s.send("GET "+path+"/scorecard?broadcast="+broadcasts[0].ID, nil).want(200, `"sequences":2`)
		s.send("GET "+path+"/scorecard", nil).want(200, `"sequences":3`)

		s.edit(path, object{"status": "planned"})
		is("planned")
		s.edit(path, object{"status": "completed"})
		if _, err := s.client(session, client.Options{}).CheckIn(t.Context(), rigBrief()); err == nil {
			t.Error("a session that a person closed admits a rig")
		}
	})
}

func TestADemoNeverPassesForARace(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(nil)
	path := "/api/sessions/" + session
	rehearse(t, s.client(session, client.Options{Demo: true}), director.Options{})
	s.send("GET "+path, nil).want(200, `"status":"planned"`)
	s.send("GET "+path+"/history", nil).want(200).without("sequence")
	s.send("GET "+path+"/scorecard", nil).want(200, `"sequences":0`).without("result")
	s.send("GET /api/lessons", nil).want(200).without("templateId")
	s.send("GET "+path+"/history?demo=true", nil).want(200, `"ending":"completed"`)

	demo, race := s.client(session, client.Options{Demo: true}), s.client(session, client.Options{Name: "Race PC"})
	checkIn(t, demo, rigBrief())
	s.send("GET "+path, nil).want(200, `"status":"planned"`, `"demo":true`)
	checkIn(t, race, rigBrief())
	if _, err := demo.Report(t.Context(), airedAs("a")); err == nil || !strings.Contains(err.Error(), "Race PC is directing") {
		t.Errorf("a demo keeps a race out: %v", err)
	}
}

func TestTheScorecardIsTheRigs(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(nil)
	path := "/api/sessions/" + session
	want := rehearse(t, s.client(session, client.Options{}), director.Options{}).Scorecard()
	got := read[struct {
		scorecard.Scorecard
		Broadcast struct {
			ID    string
			Names map[string]string
		}
	}](s.send("GET "+path+"/scorecard", nil).want(200, "Passes live", "Incidents shown", `"hasReport":true`))
	if diff := cmp.Diff(want.Result, got.Result); diff != "" || want.Result == nil || len(got.Race.Cars) != 6 {
		t.Fatalf("the result is not the rig's: %s", diff)
	}
	if winner := want.Result.Cars[0]; got.Broadcast.Names[winner.Number] != winner.Driver {
		t.Errorf("the broadcast's names are %v", got.Broadcast.Names)
	}
	if a := s.send("GET "+path+"/broadcasts/"+got.Broadcast.ID+"/report", nil).want(200, "doctype"); a.Header().Get("Content-Type") != "application/json" {
		t.Error("a browser would run the rig's page as the server's own")
	}
}

func TestTheSequenceOnAirIsInTheHistory(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(nil)
	c := s.client(session, client.Options{})
	checkIn(t, c, rigBrief())
	ended := airedAs("a")
	onAir := ended.Aired[0]
	onAir.Ending = ""
	report(t, c, director.Report{OnAir: &onAir})
	if h := s.history(session); len(h) != 1 || h[0].Unconfirmed || h[0].Ending != "" {
		t.Fatalf("the history is %+v", h)
	}
	ended.OnAir = &onAir
	report(t, c, ended)
	if h := s.history(session); len(h) != 1 || h[0].Ending != sequence.Completed {
		t.Fatalf("the history is %+v", h)
	}
}

func TestSessionsAreDatedFoundAndCopied(t *testing.T) {
	s := newSite(t, nil)
	last := s.newSession(object{
		"name": "Round 3, Spa", "raceDate": "2027-03-19", "simulator": "ACC", "summary": "Wet.", "points": []int{25, 18},
		"style": object{"pace": 2}, "drivers": []object{{"carNumber": "4", "displayName": "Siobhán Ng"}},
	})
	s.send("PUT /api/sessions/"+last+"/entries", "Number,Name\n4,Siobhán Ng\n").want(200)
	s.send("POST /api/sessions/"+last+"/history", airedAs("a")).want(204)
	s.edit("/api/sessions/"+last, object{"status": "completed"})
	s.send("POST /api/sessions", object{"name": "x", "raceDate": "19/03/2027"}).want(400, "2027-03-19")
	s.send("POST /api/sessions", object{"name": "x", "simulator": "iracing; echo"}).want(400, "iracing or acc")
	for i := range 120 {
		s.newSession(object{"name": fmt.Sprint("Heat ", i)})
	}
	for search, want := range map[string]int{"spa+ROUND": 1, "2027-03": 1, "SIOBH%C3%81N": 1, "spa+heat": 0, "heat&limit=7": 7, "%25": 0} {
		if found := read[[]object](s.send("GET /api/sessions?q="+search, nil).want(200)); len(found) != want {
			t.Errorf("%s finds %d sessions, want %d", search, len(found), want)
		}
	}

	copied := s.send("POST /api/sessions", object{"copyOf": last}).
		want(201, `"name":"Round 3, Spa (copy)"`, `"status":"planned"`, "Wet.", "Siobhán", `"pace":2`, `"points":[25,18]`, `"entries":1`, "./rig -sim acc ")
	copied.without("raceDate")
	s.send("DELETE /api/sessions/"+last, nil).want(204)
	s.send("GET /api/sessions/"+copied.text("raceSessionId")+"/entries", nil).want(200, "Siobhán")
	s.send("GET /api/sessions/"+copied.text("raceSessionId")+"/history", nil).want(200, "[]")
	s.send("POST /api/sessions", object{"copyOf": copied.text("raceSessionId"), "name": "Round 4", "summary": "Dry."}).want(201, `"Round 4"`, "Dry.")
	s.send("POST /api/sessions", object{"copyOf": last}).want(404)
	_, theirs, err := s.handler.AddCenter(t.Context(), "Next door")
	check(t, err)
	s.as(theirs).send("POST /api/sessions", object{"copyOf": copied.text("raceSessionId")}).want(404)
}

func TestARepeatedCreateMakesOneSession(t *testing.T) {
	s := newSite(t, nil)
	create := func(key string, fields object) answer {
		return s.send("POST /api/sessions", fields, "Idempotency-Key", key)
	}
	var racing sync.WaitGroup
	for range 8 {
		racing.Go(func() { create("k", object{"name": "Final", "summary": "First words"}) })
	}
	racing.Wait()
	id := create("k", object{"name": "Final", "summary": "Second thoughts"}).want(201, "Second thoughts").text("raceSessionId")
	if all := read[[]object](s.send("GET /api/sessions", nil)); len(all) != 1 {
		t.Fatalf("there are %d sessions", len(all))
	}
	create("another", object{"name": "Final"}).want(201).without(id)
}

// leagueReader is an Executor that notes the league that it is given.
type leagueReader struct {
	seen *atomic.Pointer[league.League]
}

func (l leagueReader) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	l.seen.Store(r.Rig.Setup.League)
	return executor.Rules{}.Next(ctx, r)
}

func TestAnEntryListReachesTheRigAndTheExecutor(t *testing.T) {
	var seen atomic.Pointer[league.League]
	s := newSite(t, &racecontrol.Options{NewExecutor: func() director.Executor { return leagueReader{&seen} }})
	session := s.newSession(object{"name": "x", "points": []int{25, 18}})
	entries := "PUT /api/sessions/" + session + "/entries"
	want := &league.League{Entries: []league.Entry{{Number: "4", Name: "Zoë <b>${x}</b>", Team: "=1+1", Points: 43}}, Points: []float64{25, 18}}
	const clean = "Number,Name,Team,Points\n4,Zoë <b>${x}</b>,=1+1,43\n"
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(clean, ",", "\t"))) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	c := s.client(session, client.Options{})
	checkIn(t, c, rigBrief())
	for _, file := range []string{clean, "\ufeff" + strings.NewReplacer("\n", "\r\n\r\n", ",", ";").Replace(clean), wide} {
		s.send(entries, file).want(200)
		if diff := cmp.Diff(want, report(t, c, director.Report{}).Config.League); diff != "" {
			t.Errorf("%q: %s", file, diff)
		}
	}
	s.send(entries, "Number,Name\n4,Zo\xeb\n").want(400, "UTF-8")
	s.send(entries, "Number,Points\n4,many\n").want(400, "line 2")
	s.send(entries, strings.Repeat("x", 1<<20+1)).want(400, "limit")
	s.send(entries, strings.Repeat("x", 4<<20+1)).want(413)
	check(t, c.Wrap(t.Context()))

	own := director.Options{Config: director.Config{Setup: sequence.Setup{League: &league.League{Entries: []league.Entry{{Number: "9", Name: "The rig's"}}}}}}
	rehearse(t, c, own)
	if diff := cmp.Diff(want, seen.Load()); diff != "" {
		t.Errorf("the session's league does not outrank the rig's: %s", diff)
	}
	s.send("DELETE /api/sessions/"+session+"/entries", nil).want(204)
	rehearse(t, s.client(s.newSession(nil), client.Options{}), own)
	if diff := cmp.Diff(own.Config.League, seen.Load()); diff != "" {
		t.Errorf("the rig's league is lost: %s", diff)
	}
}

func TestSettingsThatMatchNothingAreNamed(t *testing.T) {
	s := newSite(t, nil)
	s.send("GET /api/center", nil).want(200).without("warnings")
	s.send("PATCH /api/center", object{
		"obsScenes": object{"s1": "Race_Director"}, "sceneRoles": object{"mian": "s1", "replay": "Replays"},
		"style": object{"bannedCameras": []object{{"camera": "Blmp"}}},
	}).want(200, `\"mian\" under the scene roles is no role`, `lists no scene \"Replays\"`, `\"Blmp\"; did you mean \"Blimp\"`)
	s.send("PATCH /api/center", object{"sceneRoles": object{}, "style": object{}}).want(200).without("warnings")

	session := s.newSession(object{"name": "x", "drivers": []object{
		{"carNumber": "07"}, {"carNumber": "44"}, {"carNumber": "45", "background": true}, {"carNumber": "4", "obsSceneId": "Rig 1 Onboard"},
	}})
	path := "/api/sessions/" + session
	s.send("PUT "+path+"/entries", "Number,Name\n4,A\n7,B\n").want(200)
	s.send("GET "+path, nil).want(200, `\"44\" is not on the entry list`, `\"45\" is not on the entry list`, `lists no scene \"Rig 1 Onboard\"`).without(`\"07\" is not`)
	brief := rigBrief()
	brief.Rig.Capabilities.Drivers = []sequence.Competitor{{CarNumber: "4"}, {CarNumber: "44"}, {CarNumber: "45"}}
	checkIn(t, s.client(session, client.Options{}), brief)
	if got := read[struct{ Warnings []string }](s.send("GET "+path, nil)).Warnings; len(got) != 1 || !strings.Contains(got[0], `"07" is not in this session`) {
		t.Errorf("with a rig checked in, the warnings are %q", got)
	}
}
