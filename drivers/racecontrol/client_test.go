package racecontrol_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/director/director"
	"github.com/director/director/drivers/racecontrol"
	"github.com/director/director/drivers/racecontrol/client"
	"github.com/director/director/drivers/racecontrol/internal/wire"
	"github.com/director/director/drivers/sim"
	"github.com/director/director/drivers/sim/synthetic"
	"github.com/director/director/executor"
	"github.com/director/director/internal/harness/testenv"
	"github.com/director/director/sequence"
)

// A comparing Control checks each of the server's decisions against the rules given the whole request.
type comparing struct {
	*client.Client
	t                     *testing.T
	asked, sent, unpacked int
}

func (c *comparing) Next(ctx context.Context, r executor.Request) (sequence.Decision, error) {
	encode := func(value any) string {
		data, err := json.Marshal(value)
		check(c.t, err)
		return string(data)
	}
	got, err := c.Client.Next(ctx, r)
	want, _ := executor.Rules{}.Next(ctx, r)
	if diff := cmp.Diff(encode(want), encode(got)); err != nil || diff != "" {
		c.t.Errorf("at %.0f s the server decides otherwise (%v): %s", r.Race.Time, err, diff)
	}
	c.asked, c.sent, c.unpacked = c.asked+1, max(c.sent, len(encode(wire.Ask(r)))), max(c.unpacked, len(encode(r)))
	return got, err
}

func TestTheServerDecidesAsTheRigWould(t *testing.T) {
	s := newSite(t, nil)
	session := s.newSession(nil)
	control := &comparing{Client: s.client(session, client.Options{}), t: t}
	source, err := synthetic.New("duo", 1)
	check(t, err)
	config := director.Config{
		Setup: sequence.Setup{Drivers: []sequence.Driver{{Number: "4", Onboard: "Rig 1"}}},
		Style: sequence.Style{Talk: sequence.TalkLittle, Scenes: []sequence.SceneRule{{Scene: "Rig 1", MinIntervalSec: 400}}},
	}
	aired, err := director.Rehearse(t.Context(), source, &director.Options{Control: control, Config: config, Seed: 1<<63 + 1})
	check(t, err)
	t.Logf("%d requests of at most %d bytes, from %d", control.asked, control.sent, control.unpacked)
	if control.asked < 10 || control.sent*3 > control.unpacked {
		t.Error("too few requests, or too large")
	}
	wantHistory(t, s.history(session), aired)
	s.send("GET /api/sessions/"+session, nil).want(200).without("checkin")
}

func wantHistory(t *testing.T, stored, aired []sequence.Aired) {
	t.Helper()
	ids := func(history []sequence.Aired) (ids []string) {
		for _, a := range history {
			if !a.Unconfirmed {
				ids = append(ids, a.Sequence.ID)
			}
		}
		slices.Sort(ids)
		return ids
	}
	if diff := cmp.Diff(ids(aired), ids(stored)); diff != "" || len(aired) == 0 {
		t.Errorf("the server's history is not what aired: %s", diff)
	}
}

func TestALiveRigFollowsTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		session := s.newSession(object{"name": "x", "style": object{"pace": 2}})
		source, err := synthetic.New("duo", 1)
		check(t, err)
		var aired []sequence.Aired
		d, err := director.New(sim.Paced(source, 1), &director.Options{
			Control: s.client(session, client.Options{Name: "Rig PC"}), OnAired: func(a sequence.Aired) { aired = append(aired, a) },
			Config: director.Config{Style: sequence.Style{Featured: []string{"4"}}},
		})
		check(t, err)
		ctx, stop := context.WithCancel(t.Context())
		done := make(chan error)
		// The server is down when the rig starts, and again for longer than the lease.
		s.down.Store(true)
		go func() { done <- d.Run(ctx) }()
		time.Sleep(20 * time.Second)
		s.down.Store(false)
		time.Sleep(20 * time.Second)
		s.send("GET /api/sessions/"+session, nil).want(200, `"displayName":"Rig PC"`)
		s.down.Store(true)
		time.Sleep(time.Minute)
		s.edit("/api/sessions/"+session, object{"style": object{"featured": "33", "lockFeatured": true}})
		s.send("POST /api/library", sequenceFile("signature")).want(200)
		s.down.Store(false)
		time.Sleep(30 * time.Second)
		check(t, d.Like())
		check(t, d.Fire("signature"))
		time.Sleep(time.Minute)
		stop()
		check(t, <-done)

		wantHistory(t, s.history(session), aired)
		s.send("GET /api/sessions/"+session+"/feedback", nil).want(200, `"kind":"like"`)
		for i, a := range aired[1:] {
			if gap := a.Start - aired[i].End; gap > 0.5 {
				t.Errorf("nothing was on air for %.1f s at %.0f s", gap, a.Start)
			}
			if a.Start > aired[0].Start+110 && (a.Fallback != "" || !slices.Contains(a.Story.Cars, "33")) {
				t.Errorf("at %.0f s the rig tells %+v (%s), against the server's Style", a.Start, a.Story, a.Fallback)
			}
		}
	})
}

func TestOrdersAreGivenOnce(t *testing.T) {
	s := newSite(t, nil)
	s.edit("/api/center", object{"obsScenes": object{"s1": "Rig 1 Onboard", "s2": "Programme"}, "sceneRoles": object{"main": "s2"}, "style": object{"pace": 0.5, "talk": "much"}})
	session := s.newSession(object{"name": "x", "style": object{"pace": 2}, "drivers": []object{{"carNumber": "4", "obsSceneId": "s1", "displayName": "Lando"}, {"rigId": "empty"}}})
	c := s.client(session, client.Options{})
	checkIn(t, c, rigBrief())
	report := func() director.Orders {
		orders, err := c.Report(t.Context(), director.Report{})
		check(t, err)
		return orders
	}
	want := director.Orders{Config: &director.Config{
		Setup: sequence.Setup{Scenes: map[string]string{"main": "Programme"}, Drivers: []sequence.Driver{{Number: "4", Name: "Lando", Onboard: "Rig 1 Onboard"}}},
		Style: sequence.Style{Pace: 2, Talk: sequence.TalkMuch},
	}}
	if diff := cmp.Diff(want, report()); diff != "" {
		t.Error(diff)
	}

	s.send("POST /api/library", sequenceFile("signature")).want(200)
	s.send("POST /api/director/v1/sessions/"+session+"/commands", object{"intent": "overlay.show", "payload": object{"overlayId": "standings"}}).want(422, "cannot run overlay.show")
	s.send("POST /api/director/v1/sessions/"+session+"/commands", object{"intent": "system.log", "payload": object{"message": "Hello"}}).want(201)
	s.deaf.Store(true)
	if _, err := c.Report(t.Context(), director.Report{}); err == nil {
		t.Fatal("the reply was not lost")
	}
	s.deaf.Store(false)
	if o := report(); len(o.Commands) != 1 || o.Commands[0].Steps[0].Intent != "system.log" || len(o.Library) != 1 || o.Plan == nil || o.Plan.Templates[0].ID != "signature" {
		t.Errorf("after a lost reply there are %d commands and %d sequences", len(o.Commands), len(o.Library))
	}
	if diff := cmp.Diff(director.Orders{}, report()); diff != "" {
		t.Error(diff)
	}
	s.send("DELETE /api/library/signature", nil).want(204)
	if o := report(); o.Library == nil || len(o.Library) > 0 {
		t.Errorf("the library is %v, want an empty one", o.Library)
	}
}

func TestRigsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, nil)
		session := s.newSession(nil)
		refused := func(err error, holder string) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), holder+" is directing") {
				t.Fatalf("got %v, want a refusal that names %s", err, holder)
			}
		}
		first, second := s.client(session, client.Options{Name: "First"}), s.client(session, client.Options{Name: "Second"})
		checkIn(t, first, rigBrief())
		beat(t, first, time.Minute)
		_, err := second.CheckIn(t.Context(), rigBrief())
		refused(err, "First")
		_, err = second.Next(t.Context(), executor.Request{})
		refused(err, "First")

		time.Sleep(21 * time.Second)
		beat(t, second, time.Second)
		_, err = first.Report(t.Context(), director.Report{})
		refused(err, "Second")
		check(t, second.Wrap(t.Context()))
		beat(t, first, time.Second)

		// Force acts once, so two rigs cannot take a session back and forth.
		third := s.client(session, client.Options{Name: "Third", Force: true})
		checkIn(t, third, rigBrief())
		checkIn(t, s.client(session, client.Options{Name: "Fourth", Force: true}), rigBrief())
		_, err = third.Report(t.Context(), director.Report{})
		refused(err, "Fourth")
		check(t, third.Wrap(t.Context()))
		s.send("GET /api/sessions/"+session, nil).want(200, "Fourth")
	})
}

func TestClientErrorsNameTheCause(t *testing.T) {
	for _, args := range [][3]string{{"localhost:7071", "s", "t"}, {"http://me:secret@host", "s", "t"}, {"http://host", "", "t"}, {"http://host", "s", " "}, {"http://host", "s", "se\ncret"}} {
		if _, err := racecontrol.NewClient(args[0], args[1], args[2], nil); err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("%q: %v", args, err)
		}
	}
	s := newSite(t, nil)
	control, other := httptest.NewServer(s.handler), httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer control.Close()
	defer other.Close()
	for phrase, args := range map[string][3]string{
		"no such session":        {control.URL, "ses_typo", adminToken},
		"token is not known":     {control.URL, s.newSession(nil), "wrong"},
		"check the server's URL": {other.URL, "s", adminToken},
	} {
		c, err := racecontrol.NewClient(args[0], args[1], args[2], nil)
		check(t, err)
		if _, err := c.CheckIn(t.Context(), rigBrief()); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %s", err, phrase)
		}
		check(t, c.Wrap(t.Context()))
	}
}

func TestTheClientCompilesNoneOfTheServer(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "list", "-deps", "./client").Output()
	check(t, err)
	for _, heavy := range []string{"huma", "prometheus", "oidc", "sqlite", "pgx", "genai"} {
		if strings.Contains(string(out), heavy) {
			t.Errorf("the client depends on %s", heavy)
		}
	}
}
